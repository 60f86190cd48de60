// From an operand to the location that it leads to: through a pointer, to a member, or to an element.
import { tracingLimits } from "../base/limits/tracing";
import type { Place } from "../base/source";
import { constantOf, lengthOf } from "../model/quantity";
import { scalar, type Type } from "../model/types";
import { truthOf } from "./arithmetic";
import { callMethod, callOperator } from "./calls";
import type { Cell } from "./cell";
import { negate } from "./guards";
import type { Operand, Provenance } from "./library";
import type { Machine } from "./machine";
import { withCell, withPlace, withProvenance, withType } from "./operands";
import { bareOf, elementTypeOf, isPrimitive, libraryNameOf, pointerType, typeArgumentOf } from "./types";
import { integerOf, numberValue, optionsOf, pointerTo, type Option, type Value } from "./values";

/** Keeps where an operand came from, for a part of it. */
export function partProvenance({ provenance }: Operand): Provenance | undefined {
  return provenance?.role === "receiver"
    ? { call: provenance.call, argument: provenance.argument, role: "member" }
    : provenance;
}

function readPart(machine: Machine, cell: Cell, type: Type | undefined, provenance: Provenance | undefined): Operand {
  return { value: machine.heap.load(cell), type, cell, provenance: provenance ?? cell.provenance };
}

function completed(machine: Machine, type: Type | undefined): Type | undefined {
  return type && bareOf(type)?.kind === "incomplete" ? machine.program.complete(type, machine.frame.callable) : type;
}

export function isClass(machine: Machine, type: Type | undefined): type is Type {
  return type !== undefined && !isPrimitive(type) && machine.program.classIdOf(type) !== undefined;
}

/** The class of the object itself, which may be a subclass of what its operand is declared as. */
export function classOf(machine: Machine, { type, cell }: Pick<Operand, "type" | "cell">): Type | undefined {
  const actual = cell?.type;
  if (!actual || !bareOf(actual) || actual === type) return type;
  if (!bareOf(type)) return actual;
  return type && isClass(machine, actual) && machine.program.derivesFrom(actual, type) ? actual : type;
}

/** An array as a pointer to its first element. Any other operand stays. */
export function decay(machine: Machine, operand: Operand): Operand {
  const bare = bareOf(operand.type);
  if (bare?.kind !== "array") return operand;
  const { value, cell, place, provenance } = operand;
  const isText = optionsOf(value).every((option) => option.value.kind === "text");
  const pointer = isText && !cell ? value : pointerTo(machine.heap.element(machine.locate(operand), 0, bare.element));
  return { value: pointer, type: pointerType(bare.element), place, provenance };
}

export function dereference(machine: Machine, pointer: Operand): Operand {
  const { value, type, provenance } = decay(machine, pointer);
  // A smart pointer without a model still holds a pointer to its first type argument.
  const pointee = completed(machine, elementTypeOf(type) ?? typeArgumentOf(type, 0));
  const cell = machine.heap.pointee(value, pointee);
  return readPart(machine, cell, pointee ?? (type && cell.type), provenance);
}

function holdsPointer({ type, value }: Operand): boolean {
  const kind = bareOf(type)?.kind;
  if (kind !== undefined) return kind === "pointer";
  return optionsOf(value).some(
    (option) => option.value.kind === "pointer" || (!type && option.value.kind === "unknown"),
  );
}

/** A handle or a function is its own object, though a variable that may hold it is declared as a pointer. */
function isOwnObject(value: Value): boolean {
  const kinds = optionsOf(value).map((option) => option.value.kind);
  return (
    !kinds.includes("pointer") && kinds.some((kind) => kind === "handle" || kind === "closure" || kind === "method")
  );
}

/** The object whose member is meant, with pointers followed. It has a cell. */
export function objectOf(machine: Machine, operand: Operand, isArrow: boolean, place: Place): Operand {
  let object = withType(operand, completed(machine, operand.type));
  if (isArrow && isClass(machine, object.type)) object = callOperator(machine, "->", [object], place) ?? object;
  if (isArrow && libraryNameOf(object.type) !== undefined) {
    const given = object;
    object = machine.ask((library) => library.operator?.("->", [given], place, machine)) ?? dereference(machine, given);
  } else if (
    (holdsPointer(object) && (isArrow || !isOwnObject(object.value))) ||
    (isArrow && bareOf(object.type)?.kind === "array")
  ) {
    object = dereference(machine, object);
  }
  return withPlace(withCell(object, machine.locate(object)), operand.place);
}

export interface MemberLocation {
  readonly cell: Cell;
  readonly type?: Type;
  /** The cell holds a pointer to the object that the member names. */
  readonly isReference?: boolean;
}

/** Where a member is stored. A member that the class is not known to have is kept like any other. */
export function fieldOf(machine: Machine, object: Operand, name: string): MemberLocation {
  const owner = classOf(machine, object);
  const meaning = machine.program.memberOf(bareOf(owner) && owner, name);
  if (meaning?.kind === "global") return { cell: machine.globals.cellOf(meaning.global), type: meaning.global.type };
  const field = meaning?.kind === "field" ? meaning : undefined;
  const { type, isReference, storedAs } = field ?? {};
  const stored = isReference ? pointerType(type) : completed(machine, type);
  const cell = machine.heap.field(machine.locate(object), storedAs ?? name, stored, bareOf(owner) && owner);
  cell.isFinal = field?.isFinal === true;
  return { cell, type: stored, isReference };
}

export function readMember(machine: Machine, object: Operand, name: string, place: Place): Operand {
  const answer = machine.ask((library) => library.member?.(object, name, place, machine));
  if (answer) return withProvenance(answer, answer.provenance ?? partProvenance(object));
  const owner = classOf(machine, object);
  const meaning = machine.program.memberOf(bareOf(owner) && owner, name);
  const isStored = meaning?.kind !== "field" && object.cell?.children?.get(`.${name}`)?.isWritten === true;
  if (meaning?.kind === "getter" && !isStored) {
    const args = meaning.takesName ? [{ value: { kind: "text", text: name, place } as const, place }] : [];
    return callMethod(machine, meaning.callable, object, args, place);
  }
  if (!meaning && !isStored && isClass(machine, owner)) return { value: { kind: "method", receiver: object, name } };
  const { cell, type, isReference } = fieldOf(machine, object, name);
  const member = readPart(machine, cell, type, cell.provenance ?? partProvenance(object));
  return isReference ? dereference(machine, member) : member;
}

/** Of an element at a known position. */
export function indexOf({ path: { step } }: Cell): number | undefined {
  return step?.kind === "element" && step.isExact && Number.isInteger(Number(step.key)) ? Number(step.key) : undefined;
}

/** The pointer, moved on by so many elements. */
export function offsetPointer(machine: Machine, pointer: Operand, offset: Value): Value {
  if (integerOf(offset) === 0) return pointer.value;
  const { heap } = machine;
  const start = heap.pointee(pointer.value, completed(machine, elementTypeOf(pointer.type)));
  const moved = (start.aliases ?? [{ guard: [], value: start }]).map(({ guard, value: cell }): Option<Value> => {
    const { step } = cell.path;
    if (!cell.parent || step?.kind !== "element") {
      return { guard, value: machine.unknown("a pointer is moved past a single object", pointer.place) };
    }
    const from = step.isExact ? numberValue(Number(step.key)) : machine.unknown("an index is not known", undefined);
    return { guard, value: pointerTo(heap.element(cell.parent, machine.calculate("+", from, offset), cell.type)) };
  });
  return machine.values.choose(moved);
}

/** `object[index]` without a library's or a class's operator. A pointer with no declared type leads to a container. */
export function readElement(machine: Machine, object: Operand, index: Operand): Operand {
  const kind = bareOf(object.type)?.kind;
  const provenance = partProvenance(object);
  if (kind === "pointer") {
    const at = integerOf(index.value);
    if (object.value.kind === "text" && at !== undefined && at >= 0 && at <= object.value.text.length)
      return { value: numberValue(object.value.text.charCodeAt(at) || 0), type: elementTypeOf(object.type) };
    const element = dereference(machine, { value: offsetPointer(machine, object, index.value), type: object.type });
    return withProvenance(element, element.provenance ?? provenance);
  }
  const type = completed(machine, elementTypeOf(object.type));
  const key = flagAsIndex(machine, index) ?? textOrValue(machine, index);
  const cell = machine.heap.element(machine.locate(object), key, type);
  return readPart(machine, cell, object.type && (type ?? cell.type), cell.provenance ?? provenance);
}

/** `names[isFast]` goes together with a later `if (isFast)`. */
function flagAsIndex({ values }: Machine, { type, value }: Operand): Value | undefined {
  const truth = value.kind === "unknown" && bareOf(type) === scalar("bool") ? truthOf(value) : undefined;
  if (typeof truth !== "object") return undefined;
  return values.choose([negate(truth), truth].map((literal, at) => ({ guard: [literal], value: numberValue(at) })));
}

function textOrValue(machine: Machine, operand: Operand): Value {
  const text = textOf(machine, operand);
  return optionsOf(text).some(({ value }) => value.kind === "text") ? text : operand.value;
}

export function textOf(machine: Machine, { value }: Operand): Value {
  return machine.map(value, (option) => {
    if (option.kind !== "pointer") return option;
    const { cell } = option;
    const isFirst = cell.path.step?.kind === "element" && cell.path.step.key === "0";
    const whole = cell.parent && isFirst ? machine.heap.load(cell.parent) : undefined;
    return whole && whole.kind !== "unset" && cell.value === undefined ? whole : machine.heap.load(cell);
  });
}

/** The container itself, if the operand is only a pointer to it. */
export function containerOf(machine: Machine, operand: Operand): Operand {
  return holdsPointer(operand) && !isOwnObject(operand.value) ? dereference(machine, operand) : operand;
}

export function lengthOfContainer(machine: Machine, container: Operand): Value {
  const bare = bareOf(container.type ?? container.cell?.type);
  const declared = bare?.kind === "array" ? lengthOf(bare) : undefined;
  if (declared && constantOf(declared) !== undefined) return numberValue(declared);
  return machine.heap.load(machine.heap.attribute(machine.locate(container), "length"));
}

export function itemsOf(machine: Machine, operand: Operand): readonly Operand[] | undefined {
  if (operand.items) return operand.items;
  const container = containerOf(machine, operand);
  for (const library of machine.libraries) {
    const items = library.iterate?.(container, machine);
    if (items) return "value" in items ? undefined : items;
  }
  const length = integerOf(lengthOfContainer(machine, container));
  if (length === undefined || length > tracingLimits.items.most) return undefined;
  const located = withCell(container, machine.locate(container));
  return Array.from({ length }, (_, index) => readElement(machine, located, { value: numberValue(index) }));
}

/** What stands for any item of a container whose length is not known. */
export function anyItemOf(machine: Machine, operand: Operand, place: Place): Operand {
  const container = containerOf(machine, operand);
  for (const library of machine.libraries) {
    const item = library.iterate?.(container, machine);
    if (item && "value" in item) return item;
  }
  const index = machine.unknown("the number of items is not known", place, [lengthOfContainer(machine, container)]);
  return readElement(machine, container, { value: index });
}
