// Short ways to write the IR nodes that lowering makes up, and to visit or rewrite a tree of them.
import type { Place } from "../../base/source";
import type { Argument, Block, Constant, Expression, Local, Member, Procedure, Statement } from "../../model/ir";
import type { Type } from "../../model/types";

export type IrNode = Expression | Statement;

export function constant(value: Constant["value"], place: Place, type?: Type): Expression {
  return { kind: "constant", value, type, place };
}

export function unknownValue(reason: string, place: Place): Expression {
  return { kind: "unknown", reason, place };
}

export function symbol(path: string, place: Place): Expression {
  return { kind: "symbol", path, place };
}

export function read(local: Local, place: Place = local.place): Expression {
  return { kind: "local", local, place };
}

/** Undefined unless the expression is only a name. */
export function dottedName(expression: Expression | undefined): string | undefined {
  if (expression?.kind !== "member") return expression?.kind === "symbol" ? expression.path : undefined;
  const object = dottedName(expression.object);
  return object && `${object}.${expression.name}`;
}

export function member(object: Expression, name: string, place: Place): Member {
  return { kind: "member", object, name, namePlace: place, place };
}

export function call(callee: Expression, values: readonly Expression[], place: Place): Expression {
  return { kind: "call", callee, args: values.map((value) => ({ value })), place };
}

export function element(object: Expression, index: Expression, place: Place): Expression {
  return { kind: "element", object, index, place };
}

export function binary(operator: string, left: Expression, right: Expression, place: Place): Expression {
  if (operator === "&&" || operator === "||") return { kind: "logical", operator, left, right, place };
  return { kind: "binary", operator, left, right, place };
}

export function conditional(
  condition: Expression,
  whenTrue: Expression,
  whenFalse: Expression,
  place: Place,
): Expression {
  return { kind: "conditional", condition, whenTrue, whenFalse, place };
}

export function sequence(statements: readonly Statement[], result: Expression, place: Place): Expression {
  return { kind: "sequence", statements, result, place };
}

export function declaration(local: Local, value?: Expression, place: Place = local.place): Statement {
  return { kind: "declare", local, value, place };
}

export function evaluate(expression: Expression): Statement {
  return { kind: "evaluate", expression, place: expression.place };
}

export function assign(target: Expression, value: Expression, place: Place): Statement {
  return evaluate({ kind: "store", target, value, place });
}

export function block(statements: readonly Statement[], place: Place): Block {
  return { kind: "block", statements, place };
}

/** What holds nodes without being one. */
type Part = IrNode | Argument | Procedure | Extract<Statement, { kind: "switch" }>["cases"][number];

/** Every property of a part that holds other parts. */
const childKeys: ReadonlySet<string> = new Set(
  (
    "object index operand target value key args count items callee left right condition whenTrue whenFalse statements " +
    "result procedure touches expression step body container subject cases values handlers defaults"
  ).split(" "),
);

function isPart(value: unknown): value is Part {
  return typeof value === "object" && value !== null;
}

/** Visits each node before its children, closures included. Lowering bounds the depth. */
export function visitNodes(root: Part, visit: (node: IrNode) => void): void {
  if ("kind" in root) visit(root);
  for (const key in root) {
    if (!childKeys.has(key)) continue;
    const held: unknown = root[key as keyof Part];
    if (Array.isArray(held)) {
      for (const item of held) if (isPart(item)) visitNodes(item, visit);
    } else if (isPart(held)) visitNodes(held, visit);
  }
}

/** `replace` gives a node's replacement, in which it rewrites what it keeps, or undefined to have the children rewritten. */
export function rewriteNodes<Root extends Part>(root: Root, replace: (node: IrNode) => IrNode | undefined): Root {
  const replacement = "kind" in root ? replace(root) : undefined;
  if (replacement) return replacement as Root;
  const rewrite = (held: unknown): unknown => (isPart(held) ? rewriteNodes(held, replace) : held);
  const copy: Record<string, unknown> = { ...root };
  for (const key in copy) {
    const held = copy[key];
    if (childKeys.has(key)) copy[key] = Array.isArray(held) ? held.map(rewrite) : rewrite(held);
  }
  return copy as Root;
}

/** Unknown if a JavaScript number cannot hold it exactly. */
export function integerConstant(value: number, type: Type | undefined, place: Place): Expression {
  return Number.isSafeInteger(value)
    ? constant(value, place, type)
    : { kind: "unknown", reason: "the number is very large", type, place };
}

export function unreadTable(place: Place): Expression {
  return unknownValue("a long table of numbers is not read", place);
}

export function newArray(element: Type, count: Expression, place: Place): Expression {
  return { kind: "construct", type: element, args: [], storage: "heap", count, place };
}

/** Evaluates the value once. `use` may add statements, and gives the result. */
export function withTemporary(
  value: Expression,
  use: (held: Expression, statements: Statement[]) => Expression,
  place: Place = value.place,
): Expression {
  const local = { name: "", place };
  const statements = [declaration(local, value)];
  return sequence(statements, use(read(local), statements), place);
}
