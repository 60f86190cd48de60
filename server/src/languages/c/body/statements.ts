// Reads a body's statements into a typed tree.
import type { BlockStatement, Expression, JumpStatement, Statement } from "../../../model/syntax";
import { readExpression } from "./expressions";
import { declare, declareParameters, readDeclaration } from "./locals";
import { containedType, pointeeOf } from "./members";
import { childAt, type Outline } from "./outline";
import type { BodyReading } from "./body-reading";

function readBlock(reading: BodyReading, node: Outline): BlockStatement {
  const statements = node.children.flatMap((child) => readStatements(reading, child));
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

function readSetup(reading: BodyReading, parent: Outline): Statement[] {
  const setup = childAt(parent, "initializer");
  return setup ? readStatements(reading, setup) : [];
}

/** C++ may declare in a condition: `if (setup; T v = f())`. */
function readCondition(reading: BodyReading, parent: Outline): { setup: Statement[]; condition: Expression } {
  const setup = readSetup(reading, parent);
  const value = childAt(parent, "condition");
  if (value?.type !== "declaration")
    return { setup, condition: value ? readExpression(reading, value) : reading.other(parent) };
  const condition: Expression = { kind: "other", ...reading.at(value), mentions: [] };
  return { setup: [...setup, ...readDeclaration(reading, value)], condition };
}

function readIf(reading: BodyReading, node: Outline): Statement {
  const { setup, condition } = readCondition(reading, node);
  const whenTrue = readBody(reading, node, childAt(node, "consequence"));
  const otherwise = childAt(node, "alternative");
  const whenFalse = otherwise && readBody(reading, node, otherwise);
  return single(reading, node, [...setup, { kind: "if", ...reading.at(node), condition, whenTrue, whenFalse }]);
}

function readWhile(reading: BodyReading, node: Outline): Statement {
  const head = readCondition(reading, node);
  return { kind: "loop", ...reading.at(node), ...head, body: readBody(reading, node, childAt(node, "body")) };
}

function readFor(reading: BodyReading, node: Outline): Statement {
  const setup = readSetup(reading, node);
  const condition = optional(reading, childAt(node, "condition"));
  const step = optional(reading, childAt(node, "update"));
  const body = readBody(reading, node, childAt(node, "body"));
  return { kind: "loop", ...reading.at(node), setup, condition, step, body };
}

function readRangeFor(reading: BodyReading, node: Outline): Statement {
  const before = readSetup(reading, node);
  const [element, range] = [childAt(node, "element"), childAt(node, "range")];
  const over = range && readExpression(reading, range);
  const type = reading.valueType(pointeeOf(over?.type) ?? containedType(over?.type));
  const setup = [
    ...before,
    ...(element?.type === "declaration"
      ? readDeclaration(reading, element, type)
      : [reading.otherStatement(element ?? node)]),
  ];
  return { kind: "loop", ...reading.at(node), setup, over, body: readBody(reading, node, childAt(node, "body")) };
}

function readSwitch(reading: BodyReading, node: Outline): Statement {
  const { setup, condition: subject } = readCondition(reading, node);
  const body = childAt(node, "body");
  const branches = (body?.type === "compound_statement" ? body.children : body ? [body] : []).flatMap((child) =>
    readStatements(reading, child),
  );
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

export function readStatements(reading: BodyReading, node: Outline): Statement[] {
  const piece = reading.piece(node.first);
  const [child] = node.children;
  if (node.type === "definition") declare(reading, piece.start, piece.end);
  if (node.type === "definition" || node.type === "empty_statement") return [];
  if (node.type === "declaration") {
    const declared = readDeclaration(reading, node);
    return node.isBroken ? [...declared, reading.otherStatement(node)] : declared;
  }
  if (node.isBroken) return [reading.otherStatement(node)];
  const read = compound[node.type];
  if (read) return [reading.inNewScope(() => read(reading, node))];
  const at = reading.at(node);
  if (node.type === "jump_statement") {
    return [
      {
        kind: "jump",
        ...at,
        jump: reading.textOf(node.first) as JumpStatement["jump"],
        value: optional(reading, child),
      },
    ];
  }
  if (node.type === "case_statement") return [readBlock(reading, node)];
  if (node.type === "labeled_statement") {
    return [{ kind: "jump", ...at, jump: "label" }, ...readBlock(reading, node).statements];
  }
  if (node.type !== "expression_statement" || !child) return [reading.otherStatement(node)];
  return [{ kind: "expression", ...at, expression: readExpression(reading, child) }];
}
