// Lists on the heap, for every language whose lists are objects: elements by index, and a `length` attribute.
import { tracingLimits } from "../../base/limits/tracing";
import type { Place } from "../../base/source";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Interpreter, Operand } from "../../trace/library";
import { integerOf, numberValue, optionsOf, type Value } from "../../trace/values";

/** A list that one function makes empty and another replaces is taken to be read when it is full. */
export function lengthOf({ heap }: Interpreter, list: Cell): Value {
  const length = heap.load(heap.attribute(list, "length"));
  if (length.kind !== "choice" || !length.isShared) return length;
  const [only, other] = length.options.filter(({ value }) => integerOf(value) !== 0);
  return only && !other && integerOf(only.value) !== undefined ? only.value : length;
}

export function setLength({ heap }: Interpreter, list: Cell, length: Value): void {
  heap.store(heap.attribute(list, "length"), length);
}

/** An element has the type of the first item that is put there, as nothing declares one. */
export function putItem(interpreter: Interpreter, container: Cell, key: Value | number, item: Operand): void {
  interpreter.assign(interpreter.heap.element(container, key, item.type), item);
}

export function itemAt(interpreter: Interpreter, container: Cell, key: Value | number): Operand {
  return interpreter.read(interpreter.heap.element(container, key));
}

/** An index that may be any. One key serves all reads and one all stores, so a loop makes no new elements. */
function openIndex(interpreter: Interpreter, use: "read" | "store", place: Place | undefined): Value {
  return { ...interpreter.unknown("the number of items is not known", place), key: `any index to ${use}` };
}

/** Stands for any of the container's items. */
export function anyItemIn(interpreter: Interpreter, container: Cell, place: Place | undefined): Operand {
  const item = itemAt(interpreter, container, openIndex(interpreter, "read", place));
  if (item.value.kind !== "unset") return item;
  return { value: interpreter.unknown("the items are not known", place, [lengthOf(interpreter, container)]) };
}

/** Undefined if their number is not known. */
export function itemsIn(interpreter: Interpreter, list: Cell): Operand[] | undefined {
  const length = integerOf(lengthOf(interpreter, list));
  if (length === undefined || length > tracingLimits.items.most) return undefined;
  return Array.from({ length }, (_, index) => itemAt(interpreter, list, index));
}

export function newList(interpreter: Interpreter, type: Type, items: readonly Operand[]): Cell {
  const list = interpreter.heap.allocate(type);
  for (const [index, item] of items.slice(0, tracingLimits.items.most).entries())
    putItem(interpreter, list, index, item);
  setLength(interpreter, list, numberValue(items.length));
  return list;
}

/** Adds an unknown number of items like that one. `cause` tells why it is not known. */
export function appendMany(
  interpreter: Interpreter,
  list: Cell,
  item: Operand,
  cause: readonly Value[],
  place?: Place,
): void {
  const { heap } = interpreter;
  const rest = heap.element(list, openIndex(interpreter, "store", place), item.type);
  // A struct that is held by value has parts.
  if (item.cell?.children && item.value.kind === "unset")
    interpreter.maybe(() => heap.copy(rest, interpreter.locate(item)));
  else heap.store(rest, rest.value ? interpreter.anyOf([heap.load(rest), item.value]) : item.value);
  setLength(interpreter, list, interpreter.unknown("the number of items is not known", place, cause));
}

export function append(interpreter: Interpreter, list: Cell, item: Operand, place: Place): void {
  const { heap } = interpreter;
  const length = heap.load(heap.attribute(list, "length"));
  // Another function's list may be added to any number of times.
  const isKnown =
    !(length.kind === "choice" && length.isShared) &&
    optionsOf(length).every(({ value }) => integerOf(value) !== undefined);
  if (!isKnown)
    return appendMany(interpreter, list, item, length.kind === "unknown" && !length.isPending ? [length] : [], place);
  putItem(interpreter, list, length, item);
  setLength(interpreter, list, interpreter.calculate("+", length, numberValue(1)));
}

export function replaceItems(interpreter: Interpreter, list: Cell, items: readonly Operand[]): void {
  const copies = items.map(({ value, type, provenance }) => ({ value, type, provenance }));
  for (const [index, item] of copies.entries()) putItem(interpreter, list, index, item);
  setLength(interpreter, list, numberValue(items.length));
}

/** After a change that may move any item anywhere, and add or remove some. */
export function shuffle(interpreter: Interpreter, list: Cell, place: Place): void {
  const { heap } = interpreter;
  const { value } = anyItemIn(interpreter, list, place);
  const unknown = interpreter.unknown("the list is changed in a way that is not followed", place);
  const isOrdered = lengthOf(interpreter, list).kind !== "unknown";
  for (const element of isOrdered ? heap.elementsOf(list) : [])
    heap.store(element, interpreter.anyOf([value, unknown]));
  setLength(interpreter, list, unknown);
}
