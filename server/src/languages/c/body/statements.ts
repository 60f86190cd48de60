import type { BlockStatement, Expression, JumpStatement, Statement } from "../../../model/syntax";
import { readExpression } from "./expressions";
import { declare, declareParameters, readDeclaration } from "./locals";
import { containedType, pointeeOf } from "./members";
import { childAt, type Outline } from "./outline";
import type { BodyReading } from "./body-reading";

export function readBlock(
  reading: BodyReading,
  node: Outline,
  children: readonly Outline[] = node.children,
): BlockStatement {
  const statements = children.flatMap((child) => readStatements(reading, child));
  return { kind: "block", ...reading.at(node), statements };
}

function single(reading: BodyReading, node: Outline, statements: Statement[]): Statement {
  return statements.length === 1 && statements[0] ? statements[0] : { kind: "block", ...reading.at(node), statements };
}

/** The statement that an `if` or a loop controls. */
function readBody(reading: BodyReading, parent: Outline, node: Outline | undefined): Statement {
  return single(reading, node ?? parent, node ? reading.inNewScope(() => readStatements(reading, node)) : []);
}

function optional(reading: BodyReading, node: Outline | undefined): Expression | undefined {
  return node && readExpression(reading, node, reading.returns);
}

/** C++ may declare in a condition: `if (setup; T v = f())`. */
function readCondition(reading: BodyReading, parent: Outline): { setup: Statement[]; condition: Expression } {
  const clause = childAt(parent, "condition");
  const value = clause?.children.at(-1);
  if (!clause || !value || clause.isBroken) return { setup: [], condition: reading.other(clause ?? parent) };
  const first = childAt(clause, "initializer")?.children ?? [];
  const setup = first.flatMap((child) => readStatements(reading, child));
  if (value.type !== "declaration") return { setup, condition: readExpression(reading, value) };
  const condition: Expression = { kind: "other", ...reading.at(value), mentions: [] };
  return { setup: [...setup, ...readDeclaration(reading, value)], condition };
}

function readIf(reading: BodyReading, node: Outline): Statement {
  const { setup, condition } = readCondition(reading, node);
  const whenTrue = readBody(reading, node, childAt(node, "consequence"));
  const otherwise = childAt(node, "alternative");
  const whenFalse = otherwise && readBody(reading, otherwise, otherwise.children[0]);
  return single(reading, node, [...setup, { kind: "if", ...reading.at(node), condition, whenTrue, whenFalse }]);
}

function readWhile(reading: BodyReading, node: Outline): Statement {
  const head = readCondition(reading, node);
  return { kind: "loop", ...reading.at(node), ...head, body: readBody(reading, node, childAt(node, "body")) };
}

function readFor(reading: BodyReading, node: Outline): Statement {
  const first = childAt(node, "initializer");
  let setup: Statement[] = [];
  if (first?.type === "declaration") setup = readDeclaration(reading, first);
  else if (first) setup = [{ kind: "expression", ...reading.at(first), expression: readExpression(reading, first) }];
  const condition = optional(reading, childAt(node, "condition"));
  const step = optional(reading, childAt(node, "update"));
  const body = readBody(reading, node, childAt(node, "body"));
  return { kind: "loop", ...reading.at(node), setup, condition, step, body };
}

function readRangeFor(reading: BodyReading, node: Outline): Statement {
  const range = childAt(node, "right");
  const over = range && readExpression(reading, range);
  const setup = readDeclaration(reading, node, reading.valueType(pointeeOf(over?.type) ?? containedType(over?.type)));
  return { kind: "loop", ...reading.at(node), setup, over, body: readBody(reading, node, childAt(node, "body")) };
}

function readSwitch(reading: BodyReading, node: Outline): Statement {
  const { setup, condition: subject } = readCondition(reading, node);
  const branches = (childAt(node, "body")?.children ?? []).flatMap((child) => readStatements(reading, child));
  return single(reading, node, [...setup, { kind: "branches", ...reading.at(node), subject, branches }]);
}

function readTry(reading: BodyReading, node: Outline): Statement {
  const body = readBody(reading, node, childAt(node, "body"));
  const branches = node.children.slice(1).map((handler) =>
    reading.inNewScope(() => {
      declareParameters(reading, reading.piece(handler.first).start + 1);
      return readBody(reading, handler, childAt(handler, "body"));
    }),
  );
  return single(reading, node, [body, { kind: "branches", ...reading.at(node), branches }]);
}

export function readLambda(reading: BodyReading, node: Outline): Expression {
  const { returns } = reading;
  return reading.inNewScope(() => {
    const parameters = declareParameters(reading, reading.scanner.after(reading.piece(node.first).start));
    reading.returns = undefined;
    const body = readBody(reading, node, childAt(node, "body"));
    reading.returns = returns;
    return { kind: "lambda", ...reading.at(node), parameters, body };
  });
}

/** Each has a scope of its own. */
const compound: Readonly<Record<string, (reading: BodyReading, node: Outline) => Statement>> = {
  compound_statement: readBlock,
  if_statement: readIf,
  while_statement: readWhile,
  do_statement: readWhile,
  for_statement: readFor,
  for_range_loop: readRangeFor,
  switch_statement: readSwitch,
  try_statement: readTry,
};

const jumps: Readonly<Record<string, JumpStatement["jump"]>> = {
  return_statement: "return",
  throw_statement: "throw",
  break_statement: "break",
  continue_statement: "continue",
  goto_statement: "goto",
};

export function readStatements(reading: BodyReading, node: Outline): Statement[] {
  const piece = reading.piece(node.first);
  const [child] = node.children;
  if (node.first === node.last) {
    if (piece.role === "definition") declare(reading, piece.start, piece.end);
    return piece.role === "definition" || piece.role === "syntax" ? [] : [reading.otherStatement(node)];
  }
  if (node.type === "declaration") {
    const declared = readDeclaration(reading, node);
    return node.isBroken ? [...declared, reading.otherStatement(node)] : declared;
  }
  if (node.isBroken && node.type !== "compound_statement" && node.type !== "case_statement") {
    return [reading.otherStatement(node)];
  }
  const read = compound[node.type];
  if (read) return [reading.inNewScope(() => read(reading, node))];
  const at = reading.at(node);
  const jump = jumps[node.type];
  if (jump) return [{ kind: "jump", ...at, jump, value: jump === "goto" ? undefined : optional(reading, child) }];
  if (node.type === "case_statement") return [readBlock(reading, node)];
  if (node.type === "labeled_statement") {
    return [{ kind: "jump", ...at, jump: "label" }, ...readBlock(reading, node, node.children.slice(1)).statements];
  }
  if (node.type !== "expression_statement" || !child) return [reading.otherStatement(node)];
  return [{ kind: "expression", ...at, expression: readExpression(reading, child) }];
}
