// Expressions, from the outline to the IR.
import { withoutScopes } from "../../../base/name-words";
import type { Place } from "../../../base/source";
import { describeType } from "../../../model/describe";
import type { Expression } from "../../../model/ir";
import { scalar, withoutAliases } from "../../../model/types";
import { literalOf } from "../body/literals";
import { childAt, type Outline } from "../body/outline";
import { operatorOf } from "../preprocess/operator-words";
import { closingBracket } from "../brackets";
import { typeofKeywords } from "../keywords";
import { placeOfRange } from "../cursor";
import type { Token } from "../preprocess/token";
import { converted, lowerArguments, lowerCall, lowerConstruction, lowerNew } from "./calls";
import { lowerLambda } from "./lambdas";
import { callOf, evaluation, type Lowering } from "./lowering";
import { constant, lowerName, nameIn, qualifyingClass, type NameUse } from "./names";
import { lowerBlock } from "./statements";
import { declared } from "./types";
import { lowerFold } from "./unbound-packs";

type Lowerer = (lowering: Lowering, node: Outline, place: Place, use: NameUse) => Expression | undefined;

function lowerLiteral(lowering: Lowering, tokens: readonly Token[], place: Place): Expression | undefined {
  const { value, type } = literalOf(lowering.reading, tokens) ?? {};
  const doubt = tokens.find((token) => token.doubt)?.doubt;
  if (doubt) return { kind: "unknown", place, reason: doubt.reason };
  if (typeof value === "bigint") return constant(value, type, place);
  if (typeof value === "number") return { kind: "real", place, isZero: value === 0, type };
  return typeof value === "string" ? { kind: "constant", place, value, type } : undefined;
}

/** What the outline does not look into: `({ ... })`, a block as a macro's argument, and the operators that take a type. */
function lowerOpaque(lowering: Lowering, tokens: readonly Token[], place: Place): Expression | undefined {
  const [first, second] = tokens;
  if (first?.text === "{" || (first?.text === "(" && second?.text === "{")) {
    const braces = first.text === "{" ? tokens : tokens.slice(1, -1);
    const statements = lowering.reading.inNewScope(() => lowerBlock(lowering, braces));
    const last = statements.at(-1);
    if (last?.kind !== "evaluate")
      return { kind: "sequence", place, statements, result: constant(0n, undefined, place) };
    return { kind: "sequence", place, statements: statements.slice(0, -1), result: last.expression };
  }
  const isText = first?.kind === "string" || second?.kind === "string";
  const macro = isText ? tokens.find(({ kind }) => kind === "word") : undefined;
  const text =
    macro && macro === tokens.at(-1) && /^sv?$/.test(macro.text) && lowerLiteral(lowering, tokens.slice(0, -1), place);
  if (text) return converted(text, { kind: "library", name: "std::string", args: [], role: "container" }, place);
  if (macro) {
    // In `KERNEL_DIR "/blur.cl"`, the string still tells which file is meant.
    const tail = tokens.at(-1) === second ? lowerLiteral(lowering, tokens.slice(1), place) : undefined;
    return { kind: "unknown", place, reason: `\`${macro.text}\` is not defined`, touches: tail && [tail] };
  }
  const type = first?.text === "typeid" ? lowering.unit.readType(tokens.slice(2, -1), lowering.scope) : undefined;
  const bare = type && withoutAliases(lowering.settle(type));
  if (bare?.kind === "scalar" || bare?.kind === "record") return { kind: "constant", place, value: describeType(bare) };
  if (!/^(?:\w*(?:offsetof|[aA]lignof)\w*|sizeof)$/.test(first?.text ?? "")) return undefined;
  return constant(lowering.unit.evaluate(tokens, lowering.scope), scalar("size_t"), place);
}

const lowerAtom: Lowerer = (lowering, node, place, use) => {
  const { role, text, start, end } = lowering.reading.piece(node.first);
  const tokens = lowering.reading.tokensOf(node);
  if (role === "literal") return lowerLiteral(lowering, tokens, place);
  if (
    role === "sizeof" &&
    typeofKeywords.has(tokens[2]?.text ?? "") &&
    closingBracket(tokens, 3) === tokens.length - 2
  ) {
    const type = lowering.unit.readType(tokens.slice(4, -2), lowering.scope);
    if (!type) return sizeOf(lowerTokens(lowering, tokens.slice(4, -2)), place);
  }
  if (role === "sizeof") return { kind: "sizeof", place, type: declared(lowering.typeIn(start + 2, end - 1)).type };
  if (role === "type") return text === "new int" ? lowerNew(lowering, node) : undefined;
  if (role !== "name") return lowerOpaque(lowering, tokens, place);
  const name = nameIn(lowering, tokens);
  return name && lowerName(lowering, name, place, use);
};

const lowerGroup: Lowerer = (lowering, { children }, place, use) => {
  const [only] = children;
  if (only && children.length === 1) return lowerOperand(lowering, only, use);
  const operands = children.map((child) => lowerExpression(lowering, child));
  const isOverloaded = operands[0]?.kind !== "store" && lowering.unit.functionsNamed("operator,").length > 0;
  if (isOverloaded && operands.length > 0)
    return operands.reduce((left, right) => ({ kind: "binary", place, operator: ",", left, right }));
  const result = operands.pop();
  return result && { kind: "sequence", place, statements: operands.map(evaluation), result };
};

const lowerCast: Lowerer = (lowering, node, place) => {
  const { role, start, end } = lowering.reading.piece(node.first);
  const value = childAt(node, "value");
  if (!value) return undefined;
  const type = role === "type" ? lowering.typeIn(start + 1, end - 1) : lowering.typeIn(start, end);
  if (value.type === "initializer_list") return lowerConstruction(lowering, value, type, place);
  return converted(lowerExpression(lowering, value), type, place);
};

const lowerMember: Lowerer = (lowering, node, place) => {
  const { reading, linkage } = lowering;
  const [left] = node.children;
  const { start, end } = reading.piece(node.last);
  const name = nameIn(lowering, reading.tokens.slice(start, end));
  if (!left) return undefined;
  const object = lowerExpression(lowering, left);
  if (!name) return reading.textOf(node.last) === "~" ? { kind: "symbol", place, path: "delete" } : undefined;
  const owner = qualifyingClass(lowering, name);
  const last = name.parts.at(-1)?.text ?? "";
  return {
    kind: "member",
    place,
    object,
    name: owner && linkage.hasMethod(owner, last) ? linkage.pathOf(owner) + last : last,
    namePlace: reading.placeOfTokens(start, start + 1),
    isArrow: reading.textOf(left.last + 1) === "->" && object.kind !== "self",
  };
};

const lowerElement: Lowerer = (lowering, { children: [object, index] }, place) =>
  object &&
  index && {
    kind: "element",
    place,
    object: lowerExpression(lowering, object),
    index: lowerExpression(lowering, index),
  };

/** A name that nothing defines may be a type as well as a variable, and either way its size is not known. */
function sizeOf(operand: Expression, place: Place): Expression {
  if (operand.kind !== "symbol") return { kind: "sizeof", place, operand };
  const type = {
    kind: "incomplete",
    name: operand.path,
    within: "",
    isTag: false,
    args: operand.typeArguments,
  } as const;
  return { kind: "sizeof", place, type };
}

const lowerUnary: Lowerer = (lowering, node, place) => {
  const [child] = node.children;
  if (!child) return undefined;
  const isPostfix = child.first === node.first;
  const operator = operatorOf(lowering.reading.textOf(isPostfix ? node.last : node.first));
  const operand = lowerOperand(lowering, child, operator === "&" ? "location" : "value");
  switch (operator) {
    case "&":
      // A function's name is its address already.
      return operand.kind === "symbol" && lowering.unit.functionsNamed(withoutScopes(operand.path)).length > 0
        ? operand
        : { kind: "address", place, operand };
    case "*":
      return { kind: "dereference", place, operand };
    case "sizeof":
      return sizeOf(operand, place);
    case "delete":
      return callOf("delete", place, [operand]);
    case "throw":
      return { kind: "sequence", place, statements: [{ kind: "throw", place, value: operand }], result: operand };
    case "++":
    case "--": {
      const value = constant(1n, scalar("int"), place);
      return { kind: "store", place, target: operand, value, operator: operator[0], yieldsOldValue: isPostfix };
    }
    default:
      return { kind: "unary", place, operator, operand };
  }
};

const lowerBinary: Lowerer = (lowering, node, place) => {
  const [first, second] = node.children;
  if (!first || !second) return undefined;
  const operator = operatorOf(lowering.reading.textOf(first.last + 1));
  const [left, right] = [lowerExpression(lowering, first), lowerExpression(lowering, second)];
  if (node.type === "assignment_expression") {
    return { kind: "store", place, target: left, value: right, operator: operator.slice(0, -1) || undefined };
  }
  if (operator === "." || operator === "->") return lowering.unparsed(node, "a pointer to a member is not followed");
  if (operator === "&&" || operator === "||") return { kind: "logical", place, operator, left, right };
  return { kind: "binary", place, operator, left, right };
};

const lowerConditional: Lowerer = (lowering, node, place) => {
  const [condition, whenTrue, whenFalse] = node.children.map((child) => lowerExpression(lowering, child));
  if (!condition || !whenTrue) return undefined;
  // GNU's `a ?: b`.
  if (!whenFalse) return { kind: "logical", place, operator: "||", left: condition, right: whenTrue };
  return { kind: "conditional", place, condition, whenTrue, whenFalse, convertsNumbers: true };
};

const lowerers: Readonly<Record<string, Lowerer>> = {
  parenthesized_expression: lowerGroup,
  comma_expression: lowerGroup,
  cast_expression: lowerCast,
  new_expression: (lowering, node) => lowerNew(lowering, node),
  call_expression: (lowering, node) => lowerCall(lowering, node),
  field_expression: lowerMember,
  subscript_expression: lowerElement,
  unary_expression: lowerUnary,
  binary_expression: lowerBinary,
  assignment_expression: lowerBinary,
  conditional_expression: lowerConditional,
  pack_expansion: (lowering, node) => lowerFold(lowering, node),
  lambda_expression: (lowering, node) => lowerLambda(lowering, node),
  initializer_list: (lowering, node, place) => ({
    kind: "aggregate",
    place,
    items: lowerArguments(lowering, node),
    storage: "temporary",
  }),
};

export function lowerOperand(lowering: Lowering, node: Outline, use: NameUse): Expression {
  const lower = node.first === node.last ? lowerAtom : lowerers[node.type];
  return (node.isBroken ? undefined : lower?.(lowering, node, lowering.placeOf(node), use)) ?? lowering.unparsed(node);
}

export function lowerExpression(lowering: Lowering, node: Outline): Expression {
  return lowerOperand(lowering, node, "value");
}

/** Tokens from outside the outline: a default argument, a case's value, a capture's. */
export function lowerTokens(lowering: Lowering, tokens: readonly Token[]): Expression {
  return lowering.parse(tokens, "expression", ([node]) =>
    node
      ? lowerExpression(lowering, node)
      : { kind: "unknown", place: placeOfRange(tokens), reason: "a value is missing" },
  );
}
