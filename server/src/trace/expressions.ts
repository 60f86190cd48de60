// Evaluates the IR's expressions.
import type { Place } from "../base/source";
import type * as Ir from "../model/ir";
import { sizeOf } from "../model/quantity";
import { scalar, type Type } from "../model/types";
import { calculateUnary } from "./arithmetic";
import { evaluateArguments, evaluateCall } from "./calls";
import type { Cell } from "./cell";
import type { Operand } from "./library";
import { decay, dereference, objectOf, readMember } from "./locations";
import type { Machine } from "./machine";
import { construct, convert, fillElements } from "./objects";
import { withProvenance, withType } from "./operands";
import { evaluateBinary, evaluateElement, evaluateStore, overloaded } from "./operators";
import { skipUnread } from "./skipping";
import { branch, execute } from "./statements";
import { bareOf, commonNumber, elementTypeOf, isPrimitive, isVoid, pointerType } from "./types";
import { nullValue, numberValue, pointerTo, type Option, type Value } from "./values";

export function evaluate(machine: Machine, expression: Ir.Expression): Operand {
  machine.enter(expression.place);
  const operand = evaluateNode(machine, expression);
  machine.leave();
  return operand;
}

/** With its place, as an argument or a receiver has it. */
export function evaluateAt(machine: Machine, expression: Ir.Expression): Operand {
  const { value, type, cell, wasReadFrom, items, provenance } = evaluate(machine, expression);
  return {
    value,
    type,
    cell,
    wasReadFrom,
    place: expression.place,
    name: undefined,
    key: undefined,
    items,
    provenance,
  };
}

function evaluateNode(machine: Machine, node: Ir.Expression): Operand {
  switch (node.kind) {
    case "constant":
      return { value: constantValue(machine, node), type: node.type };
    case "real":
      return { value: { kind: "real", isZero: node.isZero }, type: node.type };
    case "unknown":
      return skipUnread(
        machine,
        node,
        (node.touches ?? []).map((touched) => evaluateAt(machine, touched)),
      );
    case "local":
      return readLocal(machine, node.local);
    case "global":
      return machine.read(machine.globals.cellOf(node.global));
    case "self":
      return machine.frame.self ?? { value: machine.unknown("the object is not known", node.place) };
    case "symbol":
      return readSymbol(machine, node.path, node.place, node.typeArguments);
    case "member": {
      const object = evaluateAt(machine, node.object);
      if (object.value.kind === "symbol") return readSymbol(machine, `${object.value.path}.${node.name}`, node.place);
      return readMember(
        machine,
        objectOf(machine, object, node.isArrow === true, node.place),
        node.name,
        node.namePlace,
      );
    }
    case "element":
      return evaluateElement(machine, node);
    case "dereference": {
      const pointer = evaluateAt(machine, node.operand);
      if (pointer.value.kind === "symbol" || pointer.value.kind === "closure") return pointer;
      return overloaded(machine, "*", [pointer], node.place) ?? dereference(machine, pointer);
    }
    case "address":
      return addressOf(machine, evaluate(machine, node.operand));
    case "store":
      return evaluateStore(machine, node);
    case "convert":
      return evaluateCast(machine, node);
    case "construct":
      return evaluateConstruction(machine, node);
    case "aggregate":
      return evaluateAggregate(machine, node);
    case "call":
      return evaluateCall(machine, node);
    case "unary": {
      const operand = evaluateAt(machine, node.operand);
      const type = operand.type && (node.operator === "!" ? scalar("bool") : operand.type);
      const answer = overloaded(machine, node.operator, [operand], node.place);
      return answer ?? { value: calculateUnary(machine.values, node.operator, operand.value), type };
    }
    case "binary":
      return evaluateBinary(machine, node);
    case "logical":
      return evaluateLogical(machine, node);
    case "conditional": {
      const arm = (expression: Ir.Expression) => (): Operand => evaluate(machine, expression);
      const results = branch(machine, evaluate(machine, node.condition), arm(node.whenTrue), arm(node.whenFalse));
      const joined = joinOperands(machine, results);
      if (joined.type || !node.convertsNumbers) return joined;
      return withType(joined, commonNumber(results[0]?.value.type, results[1]?.value.type));
    }
    case "sequence":
      for (const statement of node.statements) execute(machine, statement);
      return evaluate(machine, node.result);
    case "sizeof":
      return evaluateSizeOf(machine, node);
    case "closure": {
      const value = { kind: "closure", closure: node, frame: machine.frame } as const;
      if (machine.muted === 0) machine.idleClosures.set(node, value);
      return { value };
    }
  }
}

function constantValue(machine: Machine, { value, place }: Ir.Constant): Value {
  if (typeof value !== "string") return value === null ? nullValue : numberValue(value);
  const text = { kind: "text", text: value, place } as const;
  for (const library of machine.libraries) library.sawText?.(text, machine);
  return text;
}

function readLocal(machine: Machine, local: Ir.Local): Operand {
  const { frame, heap } = machine;
  let variable = frame.variable(local);
  if (!variable) {
    frame.variables.set(local, (variable = { cell: heap.allocateBefore(local.type), type: local.type }));
    if (frame.enclosing?.isDetached)
      variable.cell.initial = machine.unknown(`the value of \`${local.name}\` is not known`, local.place);
  }
  const { cell, type, items } = variable;
  return { value: heap.load(cell), type, cell, items, provenance: variable.provenance ?? cell.provenance };
}

export function readSymbol(
  machine: Machine,
  path: string,
  place: Place,
  typeArguments?: Ir.SymbolExpression["typeArguments"],
): Operand {
  const answer = machine.ask((library) => library.symbol?.(path, place, machine));
  return answer ?? { value: { kind: "symbol", path, typeArguments, from: machine.frame.callable } };
}

function addressOf(machine: Machine, operand: Operand): Operand {
  if (operand.value.kind === "symbol" && !operand.cell) return operand;
  return { value: pointerTo(machine.locate(operand)), type: pointerType(operand.type), provenance: operand.provenance };
}

function evaluateCast(machine: Machine, node: Ir.Convert): Operand {
  const operand = evaluateAt(machine, node.operand);
  if (isVoid(node.type)) return operand;
  if (node.isReference) return withType(operand, node.type);
  const converted = convert(machine, operand, node.type);
  // A cast to `void *` only satisfies a prototype, and the API's model wants to know what was cast.
  const isErased = bareOf(node.type)?.kind === "pointer" && !elementTypeOf(node.type) && operand.type !== undefined;
  return isErased ? withType(converted, decay(machine, operand).type) : converted;
}

function placed(machine: Machine, cell: Cell, storage: string, type: Type | undefined): Operand {
  if (storage !== "heap") return { value: machine.heap.load(cell), type: cell.type, cell };
  return { value: pointerTo(cell), type: type && pointerType(type) };
}

function evaluateConstruction(machine: Machine, node: Ir.Construct): Operand {
  const { heap, frame } = machine;
  const type = machine.program.complete(node.type, frame.callable);
  if (node.count) {
    const block = heap.allocate({ kind: "array", element: type, length: undefined });
    heap.store(heap.attribute(block, "length"), evaluate(machine, node.count).value);
    return { value: pointerTo(heap.element(block, 0, type)), type: pointerType(type) };
  }
  const { args, spread } = evaluateArguments(machine, node.args);
  const cell = node.storage === "base" && frame.self ? heap.pointee(frame.self.value) : heap.allocate(type);
  construct(machine, cell, args, node.place, node.isBraced ? "braces" : "construction", type, spread);
  const provenance = args.length === 1 ? args[0]?.provenance : undefined;
  return withProvenance(placed(machine, cell, node.storage, type), provenance);
}

function evaluateAggregate(machine: Machine, node: Ir.Aggregate): Operand {
  const { heap } = machine;
  const { args, spread } = evaluateArguments(machine, node.items);
  const type = node.type && machine.program.complete(node.type, machine.frame.callable);
  if (!type && node.storage === "temporary" && !spread) return { value: { kind: "unset" }, items: args };
  const rest = spread && machine.unknown("a list of unknown length is spread", node.place, [spread.value]);
  const cell = heap.allocate(type, rest);
  if (type) construct(machine, cell, args, node.place, "braces");
  else fillElements(machine, cell, args, undefined);
  if (rest) heap.store(heap.attribute(cell, "length"), rest);
  return placed(machine, cell, node.storage, type);
}

function evaluateLogical(machine: Machine, node: Ir.Logical): Operand {
  const left = evaluate(machine, node.left);
  const truthOf = (operand: Operand): Operand => (operand.type ? convert(machine, operand, scalar("bool")) : operand);
  const right = (): Operand => truthOf(evaluate(machine, node.right));
  const decided = (truth: number) => (): Operand =>
    left.type
      ? { value: keepsAssumption(left.value, truth), type: scalar("bool") }
      : { value: machine.control.narrow(left.value) };
  const results =
    node.operator === "&&" ? branch(machine, left, right, decided(0)) : branch(machine, left, decided(1), right);
  return joinOperands(machine, results);
}

function keepsAssumption(condition: Value, truth: number): Value {
  return numberValue(truth, condition.kind === "number" && condition.assumesSuccess);
}

/** The result of whichever path was taken. */
export function joinOperands(machine: Machine, results: readonly Option<Operand>[]): Operand {
  const [first] = results;
  if (!first) return { value: { kind: "unset" } };
  if (results.length === 1) return first.value;
  const type = commonType(results.map(({ value }) => value.type));
  const provenance = results.find(({ value }) => value.provenance)?.value.provenance;
  if (results.every(({ value }) => value.cell) && results.every(({ value }) => bareOf(value.type) === bareOf(type))) {
    const cell = machine.heap.oneOf(results.map(({ guard, value }) => ({ guard, value: machine.locate(value) })));
    return {
      value: machine.values.choose(results.map(({ guard, value }) => ({ guard, value: value.value }))),
      type,
      cell,
      provenance,
    };
  }
  const decayed = results.map(({ guard, value }) => ({ guard, value: decay(machine, value).value }));
  const element = bareOf(type)?.kind === "array" ? elementTypeOf(type) : undefined;
  return { value: machine.values.choose(decayed), type: element ? pointerType(element) : type, provenance };
}

/** Two numbers of different types would be promoted, which is left unknown. A null takes the other's type. */
function commonType(types: readonly (Type | undefined)[]): Type | undefined {
  const known = types.filter((type) => type !== undefined);
  const others = known.filter(
    (type) => bareOf(type)?.kind !== "scalar" && !(isPrimitive(type) && !elementTypeOf(type)),
  );
  if (others.length > 0) return others[0];
  return known.length === types.length && known.every((type) => bareOf(type) === bareOf(known[0]))
    ? known[0]
    : undefined;
}

function typeOfOperand(machine: Machine, expression: Ir.Expression): Operand {
  machine.muted++;
  const operand = machine.control.hypothetically(() => evaluate(machine, expression));
  machine.muted--;
  // An array that was declared without a length has it from its initialiser.
  const isArray = bareOf(operand.type)?.kind === "array" && bareOf(operand.cell?.type)?.kind === "array";
  return isArray ? withType(operand, operand.cell?.type) : operand;
}

function evaluateSizeOf(machine: Machine, node: Ir.SizeOf): Operand {
  const operand = !node.type && node.operand ? typeOfOperand(machine, node.operand) : undefined;
  const written = node.type ?? operand?.type;
  const type = written && machine.program.complete(written, machine.frame.callable);
  const bare = bareOf(type);
  const isSized = bare && bare.kind !== "incomplete" && (bare.kind !== "array" || typeof bare.length === "number");
  if (type && isSized)
    return { value: numberValue(sizeOf(type)), type: scalar("size_t"), provenance: operand?.provenance };
  const reason = type?.kind === "unknown" ? type.reason : "the type under `sizeof` is not known";
  const needs = machine.root.isGeneric
    ? [{ kind: "caller" } as const]
    : machine.values.needsOf(operand ? [operand.value] : []);
  return {
    value: machine.values.fromGap({ cause: "unknown-type", reason, place: node.place }, needs),
    type: scalar("size_t"),
  };
}
