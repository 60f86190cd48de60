// Conversion, assignment and construction. A value always ends up with the declared type of what holds it.
import { tracingLimits } from "../base/limits/tracing";
import type { Place } from "../base/source";
import type { Field, Type } from "../model/types";
import { isFloating } from "../model/vectors";
import { calculateUnary } from "./arithmetic";
import { argumentTypesOf, callResolved, newCall } from "./calls";
import type { Cell } from "./cell";
import { inline } from "./inlining";
import type { Call, Operand } from "./library";
import { decay, fieldOf, isClass } from "./locations";
import type { Machine } from "./machine";
import { withCell, withType } from "./operands";
import { skip } from "./skipping";
import { bareOf, elementTypeOf, isCharacter, isPrimitive, lastName, libraryNameOf } from "./types";
import {
  integerOf,
  isNull,
  nullValue,
  numberValue,
  optionsOf,
  type Single,
  type UnknownValue,
  type Value,
} from "./values";

function isSameClass(machine: Machine, from: Type | undefined, to: Type): boolean {
  return isClass(machine, from) && machine.program.derivesFrom(from, to);
}

/** An object of one of the program's classes that a framework hands back holds what the program stores in such objects. */
function asExisting(machine: Machine, pointer: UnknownValue, type: Type): UnknownValue {
  if (pointer.path || pointer.gap.cause !== "missing-code") return pointer;
  if (!isClass(machine, machine.program.complete(type, machine.frame.callable))) return pointer;
  const key = `${pointer.key}*`;
  return { ...pointer, key, path: { origin: "caller", key } };
}

function convertPrimitive(machine: Machine, operand: Operand, to: Type): Value {
  const bare = bareOf(to);
  if (bare?.kind === "pointer") {
    const { value: given, type } = decay(machine, operand);
    const value = given.kind === "unknown" ? asExisting(machine, given, bare.to) : given;
    // The pointee keeps the type that it had, also behind a `void *`; untyped memory takes the new one.
    const pointee = elementTypeOf(type) ?? (isCharacter(bare.to) ? undefined : elementTypeOf(to));
    const isAddress = optionsOf(value).some(
      (option) => option.value.kind === "pointer" || option.value.kind === "unknown",
    );
    if (pointee && isAddress && libraryNameOf(type) === undefined) {
      machine.heap.pointee(value, machine.program.complete(pointee, machine.frame.callable));
    }
    return machine.map(value, (option) => (option.kind === "number" && isNull(option) ? nullValue : option));
  }
  if (bare?.kind !== "scalar") return operand.value;
  if (bare.name === "bool")
    return calculateUnary(machine.values, "!", calculateUnary(machine.values, "!", operand.value));
  return machine.map(operand.value, (option): Single => {
    if (isFloating(bare)) return option.kind === "number" ? { kind: "real", isZero: isNull(option) } : option;
    if (option.kind !== "real") return option;
    return option.isZero ? numberValue(0) : machine.unknown("a value is calculated at run time", operand.place);
  });
}

function callConversion(machine: Machine, operand: Operand, to: Type): Operand | undefined {
  const from = machine.frame.callable;
  const args = argumentTypesOf([operand]);
  const found = machine.program.resolve({ target: { kind: "conversion", to }, args, typeArguments: [], from });
  const [first] = found;
  if (!first) return undefined;
  const receiver = withCell(operand, machine.locate(operand));
  return callResolved(machine, newCall(machine, first.name, [], operand.place ?? first.place, receiver), found);
}

export function convert(machine: Machine, operand: Operand, to: Type | undefined): Operand {
  if (!to || to === operand.type) return operand;
  const { place, provenance, items } = operand;
  const from = operand.type;
  if (isPrimitive(to) && items) return convert(machine, items[0] ?? { value: numberValue(0), place }, to);
  const isPlain = isPrimitive(to) && (isPrimitive(from) || !from);
  const answer = isPlain || items ? undefined : machine.ask((library) => library.convert?.(operand, to, machine));
  if (answer) return { ...answer, type: answer.type ?? to, place, provenance };
  if (isClass(machine, to) && (isSameClass(machine, from, to) || (!items && !bareOf(from))))
    return withType(operand, to);
  const converted = !isPlain && isClass(machine, from) ? callConversion(machine, operand, to) : undefined;
  if (converted)
    return {
      ...(isPrimitive(converted.type) ? convert(machine, converted, to) : converted),
      type: to,
      place,
      provenance,
    };
  if (isPrimitive(to)) return { value: convertPrimitive(machine, operand, to), type: to, place, provenance };
  if (!items && !isClass(machine, to)) return withType(operand, to);
  const cell = machine.heap.allocate(to);
  construct(
    machine,
    cell,
    items ?? [operand],
    place ?? machine.frame.callable.place,
    items ? "braces" : "construction",
  );
  return { value: machine.heap.load(cell), type: cell.type, cell, place, provenance };
}

/** Copies without converting. */
function storeOperand(machine: Machine, target: Cell, source: Operand): void {
  const { cell, value, provenance } = source;
  if (cell && !isPrimitive(source.type)) machine.heap.copy(target, cell);
  else machine.heap.overwrite(target, value);
  target.provenance = provenance;
}

export function assign(machine: Machine, target: Cell, source: Operand, type: Type | undefined = target.type): void {
  const converted = convert(machine, source, type);
  const bare = bareOf(type);
  if (bare?.kind === "array" && bare.length === undefined && converted.cell?.type) target.type = converted.cell.type;
  if (converted.items) fillElements(machine, target, converted.items, undefined);
  else storeOperand(machine, target, converted);
}

/** Gives an array, a list or a map its items. */
export function fillElements(
  machine: Machine,
  container: Cell,
  items: readonly Operand[],
  type: Type | undefined,
): void {
  const { heap } = machine;
  let [next, length] = [0, 0];
  for (const item of items.slice(0, tracingLimits.items.most)) {
    next = integerOf(item.key) ?? next;
    assign(machine, heap.element(container, item.key ?? next, type), item, type);
    length = Math.max(length, ++next);
  }
  length = Math.max(length, items.length);
  heap.store(heap.attribute(container, "length"), numberValue(length));
  const bare = bareOf(container.type);
  if (bare?.kind === "array" && bare.length === undefined) container.type = { ...bare, length };
}

/** Whether an item initialises the whole of a member, and is not the first of several whose braces were left out. */
function fillsWhole(machine: Machine, item: Operand, type: Type | undefined): boolean {
  const bare = bareOf(type);
  const isAggregate = bare?.kind === "array" || (bare?.kind === "record" && !bare.hasConstructor);
  const isText = bare?.kind === "array" && item.value.kind === "text";
  return !isAggregate || isText || item.items !== undefined || !isPrimitive(item.type) || isClass(machine, item.type);
}

function fillFields(
  machine: Machine,
  object: Cell,
  fields: readonly Field[],
  items: readonly Operand[],
  place: Place,
): void {
  let next = 0;
  for (const item of items) {
    if (item.name !== undefined) next = fields.findIndex(({ name }) => name === item.name);
    const name = item.name ?? fields[next]?.name;
    const member = name ? fieldOf(machine, machine.read(object), name) : undefined;
    if (!member || !fillsWhole(machine, item, member.type)) {
      // `{0}` clears any struct.
      if (items.length === 1 && isNull(item.value)) return;
      machine.heap.store(object, machine.unknown("an initialiser leaves out its inner braces", place));
      return;
    }
    if (member.isReference) machine.heap.store(member.cell, { kind: "pointer", cell: machine.locate(item) });
    else assign(machine, member.cell, item, member.type);
    next++;
  }
}

/** A `std::array` may have a second pair of braces. They hold whole elements, where an element's own hold its parts. */
function withoutOuterBraces(args: readonly Operand[], element: Type): readonly Operand[] {
  const inner = args.length === 1 ? args[0]?.items : undefined;
  const isElement = ({ type }: Operand): boolean =>
    isPrimitive(element) || (libraryNameOf(element) !== undefined && libraryNameOf(type) === libraryNameOf(element));
  return inner?.length && inner.every(isElement) ? inner : args;
}

/** `type` is the object's own, or that of the base whose constructor is meant. */
export function construct(
  machine: Machine,
  object: Cell,
  args: readonly Operand[],
  place: Place,
  form: Call["form"],
  type: Type | undefined = object.type,
  spread?: Operand,
): void {
  const { heap, program } = machine;
  const [first] = args;
  const bare = bareOf(type);
  if (bare?.kind === "array")
    return fillElements(machine, object, withoutOuterBraces(args, bare.element), bare.element);
  if (isPrimitive(type)) return assign(machine, object, first ?? { value: numberValue(0) }, type);
  const path = libraryNameOf(type) ?? (bare?.kind === "record" ? bare.within + bare.name : "");
  const receiver = { value: heap.load(object), type, cell: object, provenance: selfProvenance(machine, object) };
  const call: Call = { ...newCall(machine, lastName(path), args, place, receiver), path, form, spread };
  const answer = machine.ask((library) => library.call?.(call, machine));
  if (answer) return answer.cell === object ? undefined : storeOperand(machine, object, answer);
  const isOne = first !== undefined && args.length === 1 && !first.items && first.name === undefined;
  if (!isClass(machine, type)) {
    if (isOne && libraryNameOf(first.type) === libraryNameOf(type)) storeOperand(machine, object, first);
    else if (first) heap.store(object, skip(machine, { ...call, receiver: undefined }, []).value);
    return;
  }
  const query = { target: { kind: "constructor", type }, args: argumentTypesOf(args), typeArguments: [] } as const;
  const found = program.resolve({ ...query, from: machine.frame.callable });
  const isCopy = isOne && bareOf(first.type)?.kind !== "pointer" && isSameClass(machine, first.type, type);
  // A copy constructor of the program's own hands on the same handles as a plain copy would.
  if (isCopy) storeOperand(machine, object, first);
  else if (found.length > 0) callResolved(machine, call, found);
  else if (bare?.kind === "record" && !bare.hasConstructor) {
    // The members that the list leaves out have their defaults.
    const defaults =
      args.length < bare.fields.length ? program.resolve({ ...query, args: [], from: machine.frame.callable }) : [];
    if (defaults[0]) inline(machine, defaults[0], { ...call, args: [] });
    fillFields(machine, object, bare.fields, args, place);
  } else if (first) skip(machine, call, []);
}

/** A base's constructor works on the same object as the one that calls it. */
function selfProvenance({ frame }: Machine, object: Cell): Operand["provenance"] {
  const self = frame.self?.value;
  return self?.kind === "pointer" && self.cell === object ? frame.self?.provenance : undefined;
}
