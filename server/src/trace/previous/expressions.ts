import { constant, over, sizeOf } from "../../model/quantity";
import type * as Syntax from "../../model/syntax";
import type { Type } from "../../model/types";
import type { Result } from "./api";
import { calculate, fromTruth, truthOf } from "./arithmetic";
import { evaluateCall, expandPack } from "./calls";
import { mayMatter } from "./effects";
import { type Machine, maxItems } from "./machine";
import { Cell } from "./memory";
import { evaluateName, memberOf } from "./names";
import * as types from "./types";
import { type Value, integerOf, joinAll, numberValue, unknownValue } from "./values";

/** The left side's truth that decides a logical operator. */
const decisiveTruths: ReadonlyMap<string, boolean> = new Map([
  ["&&", false],
  ["and", false],
  ["||", true],
  ["or", true],
]);

export function evaluate(machine: Machine, expression: Syntax.Expression): Result {
  machine.enter();
  const result = evaluateNode(machine, expression);
  machine.leave();
  if (expression.isDoubtful && (expression.kind === "literal" || expression.kind === "sizeof"))
    return { value: unknownValue() };
  if (result.value.kind === "text") machine.facts.noteText(result.value);
  return result.type || !expression.type ? result : { value: result.value, type: expression.type, cell: result.cell };
}

function evaluateNode(machine: Machine, node: Syntax.Expression): Result {
  switch (node.kind) {
    case "name":
      return evaluateName(machine, node);
    case "literal":
      return { value: literalValue(node) };
    case "member":
      return memberOf(machine, evaluate(machine, node.object), node);
    case "index": {
      const [object, index] = [evaluate(machine, node.object), evaluate(machine, node.index)];
      const type = types.isOpen(node.type) ? types.elementOf(object.type) : node.type;
      return machine.ask((api) => api.index?.(object, index, machine)) ?? machine.elementAt(object, index.value, type);
    }
    case "call":
    case "construct":
      return evaluateCall(machine, node);
    case "unary":
      return evaluateUnary(machine, node);
    case "binary":
      return evaluateBinary(machine, node);
    case "assign":
      return evaluateAssignment(machine, node);
    case "conditional":
      return evaluateConditional(machine, node);
    case "cast":
      return convert(evaluate(machine, node.operand), resolveType(machine, node.type));
    case "sizeof":
      return { value: evaluateSizeof(machine, node) };
    case "group":
      return node.items.map((item) => evaluate(machine, item)).at(-1) ?? { value: unknownValue() };
    case "list":
      return evaluateList(machine, node);
    case "lambda": {
      const value = { kind: "lambda", expression: node, frame: machine.frame } as const;
      if (mayMatter(machine, node)) machine.uncalledLambdas.set(node, value);
      return { value };
    }
    case "other":
      machine.spendOn(node.mentions.length);
      for (const name of node.mentions) forget(machine, name);
      return { value: unknownValue() };
  }
}

function forget(machine: Machine, name: string): void {
  const cell = machine.frame.local(name);
  if (!cell) machine.facts.unreadNames.add(name);
  if (!cell?.value) return;
  machine.facts.escape(cell.value);
  if (cell.value.kind === "number") machine.memory.set(cell, unknownValue());
}

function literalValue({ value, place }: Syntax.LiteralExpression): Value {
  if (value === null) return { kind: "null" };
  if (typeof value === "string") return { kind: "text", text: value, place };
  return typeof value !== "number" && Number.isSafeInteger(Number(value)) ? numberValue(Number(value)) : unknownValue();
}

/** Puts in the types that a template was called with, and completes those that were defined later. */
export function resolveType(machine: Machine, type: Type | undefined): Type | undefined {
  if (!type || !types.isOpen(type)) return type;
  const bare = types.bareOf(type);
  if (bare?.kind === "pointer") return types.pointerTo(resolveType(machine, bare.to) ?? bare.to);
  const { frame, surroundings } = machine;
  return frame.typeArguments.get(types.openNameOf(type) ?? "") ?? surroundings.program.complete(type, frame.routine);
}

/** A value as a variable, parameter or cast of that type holds it. */
export function convert({ value, type: from }: Result, to: Type | undefined): Result {
  const keepsType = types.isOpen(to) || (types.isRawPointer(to) && from !== undefined && value.kind !== "text");
  const type = keepsType || !to ? (from ?? to) : types.withoutReference(to);
  if (value.kind === "number" && types.isFloating(to)) return { value: unknownValue(), type };
  if (value.kind !== "object" || value.element || !(value.bytes ?? value.onTyped)) return { value, type };
  // Untyped memory takes its element type from the first typed pointer to it.
  const element = types.elementOf(type);
  const bare = types.bareOf(element);
  if (!element || !bare || bare.kind === "opaque") return { value, type };
  value.onTyped?.(element);
  return { value: { ...value, element, count: value.bytes && over(value.bytes, sizeOf(element)) }, type };
}

function evaluateSizeof(machine: Machine, node: Syntax.SizeofExpression): Value {
  const { operand } = node;
  const declared = resolveType(machine, node.of);
  const type = types.isOpen(declared) && operand ? machine.peek(() => evaluate(machine, operand).type) : declared;
  const bare = types.bareOf(type);
  const isSized = bare && bare.kind !== "incomplete" && (bare.kind !== "array" || typeof bare.length === "number");
  return type && isSized ? numberValue(sizeOf(types.withoutReference(type))) : unknownValue();
}

function evaluateUnary(machine: Machine, node: Syntax.UnaryExpression): Result {
  if (node.operator === "...") return expandPack(machine, node.operand)?.at(-1) ?? { value: unknownValue() };
  const operand = evaluate(machine, node.operand);
  const { value, type, cell } = operand;
  switch (node.operator) {
    case "&": {
      const pointer: Value = cell ? { kind: "pointer", cell } : machine.addressOf(operand);
      return { value: pointer, type: type && types.pointerTo(types.withoutReference(type)) };
    }
    case "*":
      return machine.dereference(operand);
    case "++":
    case "--": {
      const after = calculate(node.operator.slice(1), value, numberValue(1));
      if (cell) machine.memory.write(cell, after);
      return { value: node.isPostfix ? value : after, type };
    }
    case "!":
    case "not": {
      const truth = truthOf(value);
      return { value: fromTruth(truth === undefined ? undefined : !truth) };
    }
    case "-":
      return { value: calculate("-", numberValue(0), value) };
    default:
      return { value: unknownValue() };
  }
}

function evaluateBinary(machine: Machine, node: Syntax.BinaryExpression): Result {
  const left = evaluate(machine, node.left);
  const stopsAt = decisiveTruths.get(node.operator);
  if (stopsAt === undefined) return combine(machine, node.operator, left, evaluate(machine, node.right));
  const truth = truthOf(left.value);
  if (truth === stopsAt) return { value: fromTruth(stopsAt) };
  // The right side is run as if for certain: in `ok && set(i++)`, what follows matters only if it was.
  const right = truthOf(evaluate(machine, node.right).value);
  return { value: fromTruth(truth !== undefined || right === stopsAt ? right : undefined) };
}

function combine(machine: Machine, operator: string, left: Result, right: Result): Result {
  const answer = machine.ask((api) => api.binary?.(operator, left, right, machine));
  if (answer) return answer;
  const kind = types.bareOf(left.type)?.kind;
  const element = (kind === "pointer" || kind === "array") && operator === "+" ? types.elementOf(left.type) : undefined;
  if (!element) return { value: calculate(operator, left.value, right.value) };
  const { cell } = machine.elementAt(left, right.value);
  return { value: cell ? { kind: "pointer", cell } : unknownValue(), type: types.pointerTo(element) };
}

function evaluateConditional(machine: Machine, node: Syntax.ConditionalExpression): Result {
  const truth = truthOf(evaluate(machine, node.condition).value);
  if (truth !== undefined) return evaluate(machine, truth ? node.whenTrue : node.whenFalse);
  const results: Result[] = [];
  machine.either([node.whenTrue, node.whenFalse].map((arm) => () => results.push(evaluate(machine, arm))));
  return { value: joinAll(results.map(({ value }) => value)) };
}

function evaluateAssignment(machine: Machine, node: Syntax.AssignExpression): Result {
  const source = evaluate(machine, node.value);
  if (node.operator === "=") return assign(machine, node.target, source);
  const target = evaluate(machine, node.target);
  const { value } = combine(machine, node.operator.slice(0, -1), target, source);
  if (target.cell) machine.memory.write(target.cell, value);
  return { value, type: target.type };
}

export function assign(machine: Machine, target: Syntax.Expression, source: Result): Result {
  if (target.kind === "list" || (target.kind === "group" && target.items.length > 1)) {
    const targets = target.kind === "list" ? target.items.map(({ value }) => value) : target.items;
    const items = targets.map((_, index) => machine.elementAt(source, index));
    targets.forEach((part, index) => assign(machine, part, items[index] ?? source));
    return source;
  }
  const { frame } = machine;
  const isDynamic = frame.routine.language === "python";
  if (
    isDynamic &&
    target.kind === "name" &&
    !frame.routine.isModule &&
    !target.variable &&
    !frame.locals.has(target.name)
  ) {
    frame.locals.set(target.name, new Cell(unknownValue().key, undefined));
  }
  const { cell, type } = evaluate(machine, target);
  if (isDynamic && cell) cell.type = source.type;
  const stored = isDynamic ? source : copyOf(machine, convert(source, type), source, target);
  if (cell) machine.memory.write(cell, stored.value);
  else machine.facts.escape(stored.value);
  return { ...stored, cell };
}

/** In C and C++, a struct that is assigned from another lives on by itself. */
export function copyOf(
  machine: Machine,
  converted: Result,
  source: Result,
  at: Pick<Syntax.Expression, "place">,
): Result {
  const record = types.bareOf(converted.type);
  if (!source.cell || record?.kind !== "record" || source.value.kind === "one-of") return converted;
  const cells = machine.objectsOf(source.value).flatMap((original) => machine.memory.allCellsOf(original));
  if (!cells.some(({ value }) => value)) return converted;
  const copy = machine.newObject(at.place, { className: record.name });
  for (const { holder, value } of cells) {
    if (holder && value)
      machine.memory.write(machine.memory.member(copy, holder.name, types.fieldOf(record, holder.name)), value);
  }
  return { value: copy, type: converted.type };
}

function evaluateList(machine: Machine, node: Syntax.ListExpression): Result {
  const record = types.bareOf(node.type);
  if (node.items.length > maxItems) {
    return {
      value: machine.newObject(node.place, { element: types.elementOf(record), count: constant(node.items.length) }),
    };
  }
  const items = node.items.map((item) => evaluate(machine, item.value));
  const [first] = items;
  if (first && items.length === 1 && (record?.kind === "scalar" || record?.kind === "pointer"))
    return { value: first.value };
  if (record?.kind === "record" && !record.hasConstructor) {
    const object = machine.newObject(node.place, { className: record.name });
    let position = 0;
    node.items.forEach(({ name }, index) => {
      if (name !== undefined) position = record.fields.findIndex((field) => field.name === name);
      const [field, item] = [record.fields[position++], items[index]];
      if (field && item) machine.memory.write(machine.memory.member(object, field.name, field), item.value);
    });
    return { value: object };
  }
  if (node.items.every(({ key }) => !key)) {
    const list = machine.newList(node.place, items, types.elementOf(record));
    const length = record?.kind === "array" ? record.length : undefined;
    return { value: typeof length === "number" ? { ...list, count: constant(length) } : list };
  }
  const table = machine.newObject(node.place);
  node.items.forEach(({ key }, index) => {
    const slot = key ? evaluate(machine, key).value : unknownValue();
    machine.memory.write(machine.memory.element(table, integerOf(slot) ?? slot), items[index]?.value ?? unknownValue());
  });
  return { value: table };
}
