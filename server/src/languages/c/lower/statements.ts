// Statements, from the outline to the IR.
import type { Place } from "../../../base/source";
import type { Case, Expression, Jump, Local, Statement } from "../../../model/ir";
import { declare } from "../body/locals";
import { childAt, type Outline, type OutlineField } from "../body/outline";
import type { Token } from "../preprocess/token";
import { lowerExpression, lowerTokens } from "./expressions";
import { lowerParameters, parametersAt } from "./lambdas";
import { lowerDeclaration } from "./locals";
import { block, evaluation, type Lowering } from "./lowering";
import { constant } from "./names";

type Lowerer = (lowering: Lowering, node: Outline, place: Place) => Statement;

function single(place: Place, statements: readonly Statement[]): Statement {
  return statements.length === 1 && statements[0] ? statements[0] : block(place, statements);
}

/** The statement that an `if` or a loop controls. */
function lowerBody(lowering: Lowering, parent: Outline, field: OutlineField): Statement {
  const node = childAt(parent, field);
  return single(
    lowering.placeOf(node ?? parent),
    node ? lowering.reading.inNewScope(() => lowerStatements(lowering, node)) : [],
  );
}

function optional(lowering: Lowering, node: Outline | undefined): Expression | undefined {
  return node && lowerExpression(lowering, node);
}

function lowerSetup(lowering: Lowering, node: Outline): Statement[] {
  const setup = childAt(node, "initializer");
  return setup ? lowerStatements(lowering, setup) : [];
}

/** C++ may declare in a condition: `if (T v = f())`. */
function lowerCondition(lowering: Lowering, parent: Outline): Expression | undefined {
  const node = childAt(parent, "condition");
  if (node?.type !== "declaration") return optional(lowering, node);
  const statements = lowerDeclaration(lowering, node);
  const [first] = statements;
  const place = lowering.placeOf(node);
  const result: Expression =
    first?.kind === "declare" ? { kind: "local", place, local: first.local } : lowering.unparsed(node);
  return { kind: "sequence", place, statements, result };
}

const lowerIf: Lowerer = (lowering, node, place) => {
  const { reading, unit } = lowering;
  const setup = lowerSetup(lowering, node);
  const test = childAt(node, "condition");
  const isConstant = reading.scanner.text(reading.piece(node.first).start + 1) === "constexpr";
  const value = isConstant && test && unit.evaluate(reading.tokensOf(test), lowering.scope);
  // The other branch need not even make sense for these types.
  if (typeof value === "bigint") {
    return block(place, [...setup, lowerBody(lowering, node, value === 0n ? "alternative" : "consequence")]);
  }
  const condition = lowerCondition(lowering, node) ?? lowering.unparsed(node);
  const whenTrue = lowerBody(lowering, node, "consequence");
  const whenFalse = childAt(node, "alternative") && lowerBody(lowering, node, "alternative");
  return single(place, [...setup, { kind: "if", place, condition, whenTrue, whenFalse }]);
};

const lowerLoop: Lowerer = (lowering, node, place) => {
  const setup = lowerSetup(lowering, node);
  const condition = lowerCondition(lowering, node);
  const step = optional(lowering, childAt(node, "update"));
  const body = lowerBody(lowering, node, "body");
  const testsAfterBody = node.type === "do_statement";
  return single(place, [...setup, { kind: "loop", place, condition, step, body, testsAfterBody }]);
};

const lowerRangeLoop: Lowerer = (lowering, node, place) => {
  const setup = lowerSetup(lowering, node);
  const container = optional(lowering, childAt(node, "range")) ?? lowering.unparsed(node);
  const head = childAt(node, "element");
  if (head && head.type !== "declaration") {
    // A macro such as `BOOST_FOREACH` may use a variable that exists.
    const local: Local = { name: "", isReference: true, place };
    const target = lowerExpression(lowering, head);
    const store = evaluation({ kind: "store", place, target, value: { kind: "local", place, local } });
    return { kind: "each", place, local, container, body: block(place, [store, lowerBody(lowering, node, "body")]) };
  }
  const [element, ...parts] = head ? lowerDeclaration(lowering, head) : [];
  if (element?.kind !== "declare") return evaluation(lowering.unparsed(node));
  const body = single(place, [...parts, lowerBody(lowering, node, "body")]);
  return single(place, [...setup, { kind: "each", place, local: element.local, container, body }]);
};

function lowerCaseValue(lowering: Lowering, tokens: readonly Token[], place: Place): Expression {
  const value = lowering.unit.evaluate(tokens, lowering.scope);
  return typeof value === "bigint" ? constant(value, undefined, place) : lowerTokens(lowering, tokens);
}

/** Cases may stand in plain blocks, as a macro writes them. */
function inCaseOrder(nodes: readonly Outline[]): readonly Outline[] {
  const hasCase = (node: Outline): boolean =>
    node.type === "case_statement" || (node.type === "compound_statement" && node.children.some(hasCase));
  return nodes.flatMap((node) =>
    node.type === "compound_statement" && hasCase(node) ? inCaseOrder(node.children) : node,
  );
}

const lowerSwitch: Lowerer = (lowering, node, place) => {
  const before = lowerSetup(lowering, node);
  const subject = lowerCondition(lowering, node) ?? lowering.unparsed(node);
  const cases: (Case & { body: Statement[] })[] = [];
  const body = childAt(node, "body");
  for (const child of inCaseOrder(body ? [body] : [])) {
    if (child.type === "case_statement") {
      const [keyword, ...rest] = lowering.reading.tokensOf({ ...child, last: child.first });
      const isDefault = keyword?.text === "default";
      const values = isDefault ? [] : [lowerCaseValue(lowering, rest.slice(0, -1), lowering.placeOf(child))];
      cases.push({ values, isDefault, body: [] });
    }
    const statements = child.type === "case_statement" ? child.children : [child];
    (cases.at(-1)?.body ?? before).push(...statements.flatMap((one) => lowerStatements(lowering, one)));
  }
  return single(place, [...before, { kind: "switch", place, subject, cases }]);
};

const lowerTry: Lowerer = (lowering, node, place) => ({
  kind: "try",
  place,
  body: lowerBody(lowering, node, "body"),
  handlers: node.children.slice(1).map((handler) =>
    lowering.reading.inNewScope(() => {
      const caught = lowerParameters(lowering, parametersAt(lowering, lowering.reading.piece(handler.first).start + 1));
      const value: Expression = { kind: "unknown", place, reason: "it is an exception that was caught" };
      const declarations = caught.map((local): Statement => ({ kind: "declare", place, local, value }));
      return single(place, [...declarations, lowerBody(lowering, handler, "body")]);
    }),
  ),
});

/** Each has a scope of its own. */
const compound: Readonly<Record<string, Lowerer>> = {
  compound_statement: (lowering, node, place) =>
    block(
      place,
      node.children.flatMap((child) => lowerStatements(lowering, child)),
    ),
  if_statement: lowerIf,
  while_statement: lowerLoop,
  do_statement: lowerLoop,
  for_statement: lowerLoop,
  for_range_loop: lowerRangeLoop,
  switch_statement: lowerSwitch,
  try_statement: lowerTry,
};

export function lowerStatements(lowering: Lowering, node: Outline): Statement[] {
  const { start, end } = lowering.reading.piece(node.first);
  if (node.type === "declaration") return lowerDeclaration(lowering, node);
  if (node.type === "definition") declare(lowering.reading, start, end);
  if (node.type === "definition" || node.type === "empty_statement") return [];
  if (node.isBroken) return [evaluation(lowering.unparsed(node))];
  const place = lowering.placeOf(node);
  const lower = compound[node.type];
  if (lower) return [lowering.reading.inNewScope(() => lower(lowering, node, place))];
  const [child] = node.children;
  if (node.type === "labeled_statement" || node.type === "case_statement") {
    return [{ kind: "label", place }, ...node.children.flatMap((one) => lowerStatements(lowering, one))];
  }
  if (node.type === "jump_statement") {
    return [{ kind: lowering.reading.textOf(node.first) as Jump["kind"], place, value: optional(lowering, child) }];
  }
  return [{ kind: "evaluate", place, expression: child ? lowerExpression(lowering, child) : lowering.unparsed(node) }];
}

/** The statements between braces, in the present scope. */
export function lowerBlock(lowering: Lowering, tokens: readonly Token[]): Statement[] {
  return lowering.parse(tokens, "statements", (nodes) =>
    nodes
      .flatMap((node) => (node.type === "compound_statement" ? node.children : node))
      .flatMap((node) => lowerStatements(lowering, node)),
  );
}
