// Blocks, branches, loops, closures and whole functions. Each is an expression, whose value goes through a variable.
import type { Place } from "../../../base/source";
import type { Expression, Parameter, Procedure, Statement } from "../../../model/ir";
import {
  assign,
  binary,
  block,
  conditional,
  constant,
  declaration,
  evaluate,
  read,
  symbol,
  unknownValue,
} from "../../parsing/ir-nodes";
import type { Instance } from "../declared-types";
import { isItem, parametersOf, takesSelf } from "../items";
import { type Attributed, compact, switchOf, type Syntax, withAttributes } from "../syntax";
import { argumentOf, fresh, headOf, named, open, reference, referenceIn, type Term } from "../terms";
import { lowerAs } from "./calls";
import { lowerExpression } from "./expressions";
import { after, type Lowering, type Mutable, type Typed } from "./lowering";
import { globalOf } from "./paths";
import { allOf, held, isBinding, matchPattern } from "./patterns";

function asExpression(statements: readonly Statement[], place: Place): Typed {
  return { ir: after(statements, unknownValue("a statement has no value", place)), type: fresh() };
}

/** Equal switches are equal conditions, and `not` is their opposite. */
function conditionOf(written: Syntax): Expression {
  const { place } = written;
  const negated = /^cfg\(not(\(.*\))\)$/.exec(compact(written))?.[1];
  return negated
    ? { kind: "unary", operator: "!", operand: symbol(`cfg${negated}`, place), place }
    : symbol(compact(written), place);
}

function lowerLet(lowering: Lowering, node: Syntax, isSwitched: boolean): Statement[] {
  const { place } = node;
  const [pattern = node, value, otherwise] = ["pattern", "value", "alternative"].map((role) => node.field(role));
  const type = node.field("type") ? lowering.types.typeOf(node.field("type"), lowering.context) : fresh();
  const ir = value && lowerAs(lowering, value, type);
  if (pattern.type === "identifier" && !otherwise) {
    // Another build may have another variable of that name.
    const rival = isSwitched ? lowering.variable(pattern.text, place) : undefined;
    const isInDoubt = rival !== undefined && headOf(rival.type)?.name !== headOf(type)?.name;
    const local = lowering.declare(pattern, isInDoubt ? open() : type, node.child("mutable_specifier") !== undefined);
    if (!ir || !isInDoubt) return [declaration(local, ir, place)];
    return [evaluate(ir), declaration(local, unknownValue(`\`${local.name}\` depends on a \`cfg\``, place), place)];
  }
  const { subject, setup } = held(lowering, { ir: ir ?? unknownValue("a variable has no value yet", place), type });
  const whenFalse = otherwise && evaluate(lowerExpression(lowering, otherwise).ir);
  const { test, bindings } = matchPattern(lowering, pattern, subject);
  const check: Statement[] =
    test && whenFalse ? [{ kind: "if", condition: test, whenTrue: block([], place), whenFalse, place }] : [];
  return [setup, ...check, ...bindings];
}

function lowerStatement(lowering: Lowering, written: Attributed): Statement[] {
  const { node } = written;
  const { place } = node;
  const switched = switchOf(written);
  if (node.type === "let_declaration") return lowerLet(lowering, node, switched !== undefined);
  const { ir } = lowerExpression(lowering, (node.type === "expression_statement" && node.parts[0]) || node);
  const statement: Statement = { kind: "evaluate", expression: ir, place };
  return [
    switched ? { kind: "if", condition: conditionOf(switched), whenTrue: block([statement], place), place } : statement,
  ];
}

/** Its variables stay in the scope that is open. */
export function lowerBlock(lowering: Lowering, node: Syntax, hint?: Term): Typed {
  const { place } = node;
  const parts = withAttributes(node.parts).filter((part) => !isItem(part.node));
  const last = parts.at(-1);
  const isTail =
    last &&
    last.node.type !== "let_declaration" &&
    !switchOf(last) &&
    !last.node.text.endsWith(";") &&
    node.parts.at(-1)?.type !== "empty_statement";
  const statements = block(
    parts.slice(0, isTail ? -1 : undefined).flatMap((part) => lowerStatement(lowering, part)),
    place,
  );
  if (!isTail) return { ...asExpression([statements], place), type: last && switchOf(last) ? open() : fresh() };
  const { ir, type } = lowerExpression(
    lowering,
    (last.node.type === "expression_statement" && last.node.parts[0]) || last.node,
    hint,
  );
  return { ir: after(statements.statements.length > 0 ? [statements] : [], ir, place), type };
}

interface Arm {
  /** Absent for the last. */
  readonly test?: Expression;
  readonly value: Expression;
}

/** A `&mut` must stay the same location. Any other value is copied, with its parts. */
function chooseAmong(lowering: Lowering, arms: readonly Arm[], type: Term, place: Place): Typed {
  const isLocation = referenceIn(type)?.isMutable === true;
  const result = lowering.temporary(type, place);
  const taken = ({ value }: Arm): Expression =>
    isLocation ? value : { kind: "store", target: read(result), value, place };
  const chain = arms.reduceRight(
    (whenFalse: Expression, arm): Expression =>
      arm.test ? conditional(arm.test, taken(arm), whenFalse, place) : taken(arm),
    constant(0, place),
  );
  return { ir: isLocation ? chain : after([declaration(result), evaluate(chain)], read(result)), type };
}

/** What a `let` in it binds stays in the scope that is open. */
function lowerCondition(lowering: Lowering, node: Syntax): Expression {
  const { place } = node;
  if (node.type === "let_chain")
    return allOf(node.parts.map((part) => lowerCondition(lowering, part))) ?? constant(1, place);
  const [pattern, value] = [node.field("pattern"), node.field("value")];
  if (node.type !== "let_condition" || !pattern || !value) return lowerExpression(lowering, node).ir;
  const { subject, setup } = held(lowering, lowerExpression(lowering, value));
  const { test, bindings } = matchPattern(lowering, pattern, subject);
  return after([setup, ...bindings], test ?? constant(1, place));
}

function resultType(hint: Term | undefined): Term {
  return headOf(hint) ?? fresh();
}

export function lowerIf(lowering: Lowering, node: Syntax, hint?: Term): Typed {
  const type = resultType(hint);
  const arms: Arm[] = [];
  let rest: Syntax | undefined = node;
  for (; rest?.type === "if_expression"; rest = rest.field("alternative")?.parts[0]) {
    const [condition, consequence] = [rest.field("condition"), rest.field("consequence")];
    if (!condition || !consequence) return lowering.unlowered(node);
    arms.push(
      lowering.inScope(() => ({
        test: lowerCondition(lowering, condition),
        value: lowerAs(lowering, consequence, type),
      })),
    );
  }
  return chooseAmong(lowering, rest ? [...arms, { value: lowerAs(lowering, rest, type) }] : arms, type, node.place);
}

export function lowerMatch(lowering: Lowering, node: Syntax, hint?: Term): Typed {
  const { subject, setup } = held(lowering, lowerExpression(lowering, node.field("value")));
  const type = resultType(hint);
  const written = withAttributes(node.field("body")?.parts ?? []);
  const arms = written.map(({ node: arm }, index) =>
    lowering.inScope((): Arm => {
      const [pattern, value] = [arm.field("pattern"), arm.field("value")];
      if (!pattern || !value) return { test: lowering.unlowered(arm).ir, value: constant(0, arm.place) };
      const { test, bindings } = matchPattern(lowering, pattern.parts[0] ?? pattern, subject);
      const guard = pattern.field("condition");
      const all = allOf([test, guard && after(bindings, lowerCondition(lowering, guard))]);
      return {
        test: index < written.length - 1 ? all : undefined,
        value: after(bindings, lowerAs(lowering, value, type)),
      };
    }),
  );
  const chosen = chooseAmong(lowering, arms, type, node.place);
  return { ir: after([setup], chosen.ir), type };
}

/** `make` gives the loop around the body. */
function lowerLoopBody(
  lowering: Lowering,
  body: Syntax | undefined,
  place: Place,
  make: (body: Statement) => Statement[],
): Typed {
  const [outer, type] = [lowering.loop, fresh()];
  const local = lowering.temporary(type, place);
  lowering.loop = { result: { ir: read(local), type } };
  const statements = make(evaluate(lowerExpression(lowering, body).ir));
  lowering.loop = outer;
  return { ir: after([declaration(local), ...statements], read(local)), type };
}

export function lowerLoop(lowering: Lowering, node: Syntax): Typed {
  const { place } = node;
  return lowering.inScope(() => {
    const written = node.field("condition");
    const condition = written
      ? lowerCondition(lowering, written)
      : unknownValue("it is not known when the loop ends", place);
    return lowerLoopBody(lowering, node.field("body"), place, (body) => [{ kind: "loop", condition, body, place }]);
  });
}

export function lowerEach(
  lowering: Lowering,
  items: Typed,
  pattern: Syntax | undefined,
  body: Syntax | undefined,
  place: Place,
): Typed {
  const type = lowering.types.itemTypeOf(items.type);
  const local = lowering.temporary(type, place, true);
  return lowering.inScope(() => {
    const bindings = pattern
      ? matchPattern(lowering, pattern.field("pattern") ?? pattern, { ir: read(local), type }).bindings
      : [];
    return lowerLoopBody(lowering, body, place, (inner) => [
      { kind: "each", local, container: items.ir, body: block([...bindings, inner], place), place },
    ]);
  });
}

export function lowerFor(lowering: Lowering, node: Syntax): Typed {
  const { place } = node;
  const [pattern, value, body] = ["pattern", "value", "body"].map((role) => node.field(role));
  const [start, dots, end] = value?.type === "range_expression" ? value.parts : [];
  if (!pattern || !start || !end) return lowerEach(lowering, lowerExpression(lowering, value), pattern, body, place);
  const type = fresh();
  const [counter, limit] = [lowering.temporary(type, place), lowering.temporary(type, place)];
  const setup = [
    declaration(counter, lowerAs(lowering, start, type)),
    declaration(limit, lowerAs(lowering, end, type)),
  ];
  const condition = binary(dots?.type === "..=" ? "<=" : "<", read(counter), read(limit), place);
  const step: Expression = { kind: "store", operator: "+", target: read(counter), value: constant(1, place), place };
  return lowering.inScope(() => {
    const { bindings } = matchPattern(lowering, pattern, { ir: read(counter), type });
    return lowerLoopBody(lowering, body, place, (inner) => [
      ...setup,
      { kind: "loop", condition, step, body: block([...bindings, inner], place), place },
    ]);
  });
}

/** A function is taken to succeed, so the path on which it returns an error ends there. */
function returning(lowering: Lowering, value: Syntax | undefined, place: Place): Statement[] {
  const ir = value && lowerAs(lowering, value, lowering.returns);
  const isError = value?.type === "call_expression" && value.field("function")?.text === "Err";
  return ir && isError ? [evaluate(ir), { kind: "throw", place }] : [{ kind: "return", value: ir, place }];
}

export function lowerJump(lowering: Lowering, node: Syntax): Typed {
  const { place } = node;
  const value = node.parts.find(({ type }) => type !== "label");
  if (node.type === "return_expression") return asExpression(returning(lowering, value, place), place);
  const result = lowering.loop?.result;
  // One that leaves a labelled block is not followed.
  if (!result) return lowering.unlowered(node);
  const stores = value ? [assign(result.ir, lowerAs(lowering, value, result.type), place)] : [];
  return asExpression([...stores, { kind: node.type === "break_expression" ? "break" : "continue", place }], place);
}

function lowerProcedure(
  lowering: Lowering,
  parameters: readonly (readonly [Syntax, Term])[],
  body: Syntax | undefined,
  returns: Term,
  place: Place,
): Procedure {
  const outer = [lowering.returns, lowering.loop] as const;
  [lowering.returns, lowering.loop] = [returns, undefined];
  const procedure = lowering.inScope((): Mutable<Procedure> => {
    const bindings: Statement[] = [];
    const locals = parameters.map(([written, type]): Parameter => {
      const pattern = written.field("pattern") ?? written;
      if (isBinding(pattern)) return lowering.declare(pattern, type, written.child("mutable_specifier") !== undefined);
      const local = lowering.typed<Parameter>({ name: pattern.text, place: pattern.place, isReference: true }, type);
      bindings.push(...matchPattern(lowering, pattern, { ir: read(local), type }).bindings);
      return local;
    });
    return { parameters: locals, body: block([...bindings, ...returning(lowering, body, place)], place) };
  });
  [lowering.returns, lowering.loop] = outer;
  lowering.later(() => {
    procedure.returns = lowering.valueType(returns);
    procedure.returnsReference = referenceIn(returns) !== undefined;
  });
  return procedure;
}

export function lowerClosure(lowering: Lowering, node: Syntax, hint?: Term): Typed {
  const { types, context } = lowering;
  const typeAt = (written: Syntax | undefined, position: number): Term => {
    if (written) return types.typeOf(written, context);
    return hint && headOf(hint)?.name === "fn" ? argumentOf(hint, "fn", position) : fresh();
  };
  const parameters = (node.field("parameters")?.parts ?? []).map(
    (one, index) => [one, typeAt(one.type === "parameter" ? one.field("type") : undefined, index + 1)] as const,
  );
  const returns = typeAt(node.field("return_type"), 0);
  const procedure = lowerProcedure(lowering, parameters, node.field("body"), returns, node.place);
  return {
    ir: { kind: "closure", procedure, place: node.place },
    type: named("fn", returns, ...parameters.map(([, type]) => type)),
  };
}

/** A constant's or a static's is the store of its first value. */
export function lowerItem(lowering: Lowering, instance: Instance): Procedure {
  const { types } = lowering;
  const { item } = instance;
  const { node } = item;
  const returns = types.resultType(instance);
  types.applyBounds(instance);
  if (item.kind !== "function") {
    const target: Expression = { kind: "global", global: globalOf(lowering, item, returns), place: node.place };
    return {
      parameters: [],
      body: assign(target, lowerAs(lowering, node.field("value") ?? node, returns), node.place),
    };
  }
  const typesOfParameters = types.parameterTypes(instance);
  const parameters = parametersOf(item).map((one, index) => [one, typesOfParameters[index] ?? open()] as const);
  const [written, own] = (takesSelf(item) && parameters.shift()) || [];
  const isBorrowed = written?.text.includes("&");
  lowering.self = own && isBorrowed ? reference(own, /\bmut\b/.test(written?.text ?? "")) : own;
  return lowerProcedure(lowering, parameters, node.field("body"), returns, node.place);
}
