// Reads a body's expressions into a typed tree.
import type { Expression, Item } from "../../../model/syntax";
import { scalar, withoutAliases, type Type } from "../../../model/types";
import { binaryType, conditionalType, unaryType } from "./arithmetic";
import { calleeParameters, callType } from "./calls";
import { readList } from "./lists";
import { literalOf } from "./literals";
import { elementOf, memberOf, pointeeOf } from "./members";
import { readName, writtenName } from "./names";
import { childAt, type Outline, type OutlineType } from "./outline";
import type { BodyReading } from "./body-reading";
import { operatorOf } from "../preprocess/operator-words";
import type { Piece } from "./render";
import { readLambda } from "./statements";

type Reader = (reading: BodyReading, node: Outline, expected?: Type) => Expression | undefined;

function readAtom(reading: BodyReading, node: Outline): Expression | undefined {
  const piece = reading.piece(node.first);
  if (piece.role === "name") return readName(reading, node);
  if (piece.role === "type" && piece.text === "new int") return readNew(reading, node);
  if (piece.role === "sizeof") {
    const of = reading.typeIn(piece.start + 2, piece.end - 1);
    return { kind: "sizeof", ...reading.at(node), type: scalar("size_t"), of };
  }
  const literal = piece.role === "literal" ? literalOf(reading, reading.tokensOf(node)) : undefined;
  return literal && { kind: "literal", ...reading.at(node), ...literal };
}

function readGroup(reading: BodyReading, node: Outline): Expression {
  const items = node.isBroken
    ? [reading.other(node)]
    : node.children.map((operand) => readExpression(reading, operand));
  return { kind: "group", ...reading.at(node), type: items.at(-1)?.type, items };
}

function readArguments(reading: BodyReading, node: Outline | undefined, type?: Type): readonly Item[] {
  if (node?.type === "initializer_list") return readList(reading, node, type).items;
  if (node?.isBroken) return [{ value: reading.other(node) }];
  return node?.children.map((argument) => ({ value: readExpression(reading, argument) })) ?? [];
}

/** `piece` is the type with its parentheses. */
function cast(reading: BodyReading, node: Outline, piece: Piece, read: (type?: Type) => Expression): Expression {
  const type = reading.typeIn(piece.start + 1, piece.end - 1);
  const typePlace = reading.placeOfTokens(piece.start + 1, piece.end - 1);
  return { kind: "cast", ...reading.at(node), type, typePlace, operand: read(type) };
}

function readCast(reading: BodyReading, node: Outline): Expression | undefined {
  const piece = reading.piece(node.first);
  const value = childAt(node, "value");
  if (!value) return undefined;
  if (piece.role === "type") return cast(reading, node, piece, (type) => readExpression(reading, value, type));
  return piece.role === "name" ? construct(reading, node, reading.typeIn(piece.start, piece.end), value) : undefined;
}

function construct(reading: BodyReading, node: Outline, type: Type | undefined, args: Outline): Expression {
  const typeName = writtenName(reading, reading.piece(node.first)).name;
  const isBraced = args.type === "initializer_list";
  const at = reading.at(node);
  return {
    kind: "construct",
    ...at,
    type,
    typeName,
    form: "value",
    isBraced,
    args: readArguments(reading, args, type),
  };
}

function readNew(reading: BodyReading, node: Outline): Expression {
  const { scanner } = reading;
  const { start: keyword, end } = reading.piece(node.first);
  const start = scanner.text(keyword + 1) === "(" ? scanner.after(keyword + 1) : keyword + 1;
  const element = reading.typeIn(start, end);
  const type: Type | undefined = element && { kind: "pointer", to: element };
  const base = { kind: "construct", ...reading.at(node), typeName: writtenName(reading, { start, end }).name } as const;
  const declarator = childAt(node, "declarator");
  const length = declarator && childAt(declarator, "length");
  if (length) {
    const args = [{ value: readExpression(reading, length) }];
    return { ...base, type: declarator.children.length === 1 ? type : undefined, form: "new-array", args };
  }
  const args = childAt(node, "arguments");
  const isBraced = args?.type === "initializer_list";
  return { ...base, type, form: "new", isBraced, args: readArguments(reading, args, element) };
}

function readCall(reading: BodyReading, node: Outline): Expression | undefined {
  const [target, argumentList] = node.children;
  if (!target || !argumentList) return undefined;
  const piece = reading.piece(target.first);
  const isOnePiece = target.first === target.last;
  const operand = (): Expression => readGroup(reading, argumentList);
  if (isOnePiece && piece.role === "type") return cast(reading, node, piece, operand);
  if (isOnePiece && reading.scanner.isCpp && piece.role === "name") {
    if (/^(static|reinterpret|const|dynamic|addrspace)_cast$/.test(reading.textOf(target.first))) {
      const [type] = writtenName(reading, piece).args ?? [];
      const typePlace = reading.placeOfTokens(piece.start + 2, piece.end - 1);
      const known = typeof type === "object" ? reading.valueType(type) : undefined;
      return { kind: "cast", ...reading.at(node), type: known, typePlace, operand: operand() };
    }
    const type = reading.typeIn(piece.start, piece.end);
    if (type) return construct(reading, node, type, argumentList);
  }
  const callee = readExpression(reading, target);
  const args = readArguments(reading, argumentList);
  const parameters = calleeParameters(reading, callee);
  return { kind: "call", ...reading.at(node), type: callType(reading, callee, args), callee, parameters, args };
}

function readMember(reading: BodyReading, node: Outline): Expression | undefined {
  const [left] = node.children;
  const piece = reading.piece(node.last);
  if (!left || piece.role !== "name" || left.last + 2 !== node.last) return undefined;
  const object = readExpression(reading, left);
  const isArrow = reading.textOf(left.last + 1) === "->";
  const written = writtenName(reading, piece);
  const member = memberOf(isArrow ? reading.valueType(pointeeOf(object.type)) : object.type, written.name);
  const namePlace = reading.placeOfTokens(piece.start, piece.start + 1);
  const type = reading.valueType(member.type);
  return { kind: "member", ...reading.at(node), ...written, ...member, type, object, namePlace, isArrow };
}

function readIndex(reading: BodyReading, node: Outline): Expression | undefined {
  const [left, right] = node.children;
  if (!left || !right) return undefined;
  const object = readExpression(reading, left);
  const index = readExpression(reading, right);
  return { kind: "index", ...reading.at(node), type: reading.valueType(elementOf(object.type)), object, index };
}

function readUnary(reading: BodyReading, node: Outline): Expression | undefined {
  const [child] = node.children;
  if (!child) return undefined;
  const isPostfix = child.first === node.first;
  const { start } = reading.piece(isPostfix ? node.last : node.first);
  const operator = node.type === "pack_expansion" ? "..." : operatorOf(reading.scanner.text(start));
  if (operator === "throw") return undefined;
  const operand = readExpression(reading, child);
  const at = reading.at(node);
  if (operator === "sizeof") return { kind: "sizeof", ...at, type: scalar("size_t"), of: operand.type, operand };
  const type =
    operator === "*"
      ? reading.valueType(pointeeOf(operand.type))
      : unaryType(operator, operand.type, reading.unit.language);
  return { kind: "unary", ...at, type, operator, operand };
}

function readBinary(reading: BodyReading, node: Outline): Expression | undefined {
  const [first, second] = node.children;
  if (!first || !second) return undefined;
  if (reading.piece(first.last + 1).text === ".*") return undefined;
  const operator = operatorOf(reading.textOf(first.last + 1));
  const left = readExpression(reading, first);
  const right = readExpression(reading, second, left.type);
  const at = reading.at(node);
  if (node.type === "assignment_expression") {
    return { kind: "assign", ...at, type: left.type, operator, target: left, value: right };
  }
  const type = binaryType(operator, left.type, right.type, reading.unit.language);
  return { kind: "binary", ...at, type, operator, left, right };
}

function readConditional(reading: BodyReading, node: Outline): Expression | undefined {
  const [condition, whenTrue, whenFalse] = node.children.map((child) => readExpression(reading, child));
  if (!condition || !whenTrue || !whenFalse) return undefined;
  const type = conditionalType(condition.type, whenTrue.type, whenFalse.type, reading.unit.language);
  return { kind: "conditional", ...reading.at(node), type, condition, whenTrue, whenFalse };
}

const readers: Partial<Record<OutlineType, Reader>> = {
  parenthesized_expression: readGroup,
  comma_expression: readGroup,
  cast_expression: readCast,
  new_expression: readNew,
  call_expression: readCall,
  field_expression: readMember,
  subscript_expression: readIndex,
  unary_expression: readUnary,
  pack_expansion: readUnary,
  binary_expression: readBinary,
  assignment_expression: readBinary,
  conditional_expression: readConditional,
  initializer_list: (reading, node, expected) => readList(reading, node, expected),
  lambda_expression: (reading, node) => readLambda(reading, node),
};

/** `expected` is the type that a brace list would initialise. */
export function readExpression(reading: BodyReading, node: Outline, expected?: Type): Expression {
  const reader = node.first === node.last ? readAtom : readers[node.type];
  return (node.isBroken ? undefined : reader?.(reading, node, expected)) ?? reading.other(node);
}

/** The value of `T v(a, b)`, `T v{a, b}`, `T v = a`, or a constructor's `member(a, b)`. */
export function readInitializer(
  reading: BodyReading,
  node: Outline,
  type: Type | undefined,
  typeName: string,
): Expression {
  const bare = type && withoutAliases(type);
  const isBraced = node.type === "initializer_list";
  const hasConstructor =
    bare?.kind === "record" ? bare.hasConstructor : bare?.kind === "library" && bare.role === "handle";
  if (node.type !== "argument_list" && !(isBraced && hasConstructor)) return readExpression(reading, node, type);
  const args = readArguments(reading, node, type);
  const isPlain =
    bare?.kind === "scalar" || bare?.kind === "pointer" || bare?.kind === "enum" || bare?.kind === "vector";
  if (isPlain && args.length === 1 && args[0]) return args[0].value;
  return { kind: "construct", ...reading.at(node), type, typeName, form: "value", isBraced, args };
}
