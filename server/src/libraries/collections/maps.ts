// Maps on the heap: elements by key, and an attribute that lists the keys in the order in which they were added. The list
// is a value, so that a function can go through a map that another one filled.
import { tracingLimits } from "../../base/limits/tracing";
import type { Place } from "../../base/source";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Interpreter, Operand } from "../../trace/library";
import { type Handle, integerOf, keyOf, optionsOf, type Single, singleOf, type Value } from "../../trace/values";
import { underUnknownKey } from "../opencl";
import { itemAt, putItem } from "./lists";

function keyList(keys: readonly Single[]): Handle {
  return { kind: "handle", sort: "keys", key: `keys ${keys.map(keyOf).join()}`, data: keys, isData: true };
}

function listedIn(value: Single): readonly Single[] | undefined {
  return value.kind === "handle" && value.sort === "keys" ? (value.data as readonly Single[]) : undefined;
}

function exactKey(key: Value): Single | undefined {
  const single = singleOf(key);
  return single?.kind === "text" || single?.kind === "symbol" || integerOf(single) !== undefined ? single : undefined;
}

export function clearMap({ heap }: Interpreter, map: Cell): void {
  heap.store(heap.attribute(map, "keys"), keyList([]));
}

export function newMap(interpreter: Interpreter, type: Type): Cell {
  const map = interpreter.heap.allocate(type);
  clearMap(interpreter, map);
  return map;
}

/** What tells its keys, or why they are not known. */
export function keyListOf({ heap }: Interpreter, map: Cell): Value {
  const forgotten =
    map.value && optionsOf(map.value).find(({ value }) => value.kind === "unknown" && value.isForgotten);
  if (forgotten) return forgotten.value;
  return heap.load(heap.attribute(map, "keys"));
}

/** A map that one function makes empty and another fills is taken to be read when it is full. */
export function keysOf(interpreter: Interpreter, map: Cell): readonly Single[] | undefined {
  const value = keyListOf(interpreter, map);
  const lists = optionsOf(value).map((option) => listedIn(option.value));
  const full =
    value.kind === "choice" && value.isShared && lists.length > 1 ? lists.filter((keys) => keys?.length !== 0) : lists;
  return full.length === 1 ? full[0] : undefined;
}

export function entriesOf(interpreter: Interpreter, map: Cell): Operand[] | undefined {
  return keysOf(interpreter, map)?.map((key) => ({ ...itemAt(interpreter, map, key), key }));
}

/** Undefined unless it is certain. */
export function hasKey(interpreter: Interpreter, map: Cell, key: Value): boolean | undefined {
  const [all, exact] = [keyListOf(interpreter, map), exactKey(key)];
  const keys = all.kind === "choice" ? undefined : listedIn(all);
  if (!keys || !exact) return undefined;
  if (keys.some((one) => keyOf(one) === keyOf(exact))) return true;
  // Two symbols may name one thing.
  return [exact, ...keys].some(({ kind }) => kind === "symbol") ? undefined : false;
}

export function forgetKeys(interpreter: Interpreter, map: Cell, cause: readonly Value[], place: Place): void {
  const { heap } = interpreter;
  heap.store(heap.attribute(map, "keys"), interpreter.unknown("the keys of a map are not known", place, cause));
}

function changeKeys(
  interpreter: Interpreter,
  map: Cell,
  key: Value,
  place: Place,
  change: (keys: readonly Single[], key: Single) => readonly Single[],
): void {
  const { heap } = interpreter;
  const [before, exact] = [keyListOf(interpreter, map), exactKey(key)];
  if (!exact) return forgetKeys(interpreter, map, [key], place);
  // The keys that other functions added must be known before this one is listed after them.
  if (before.kind === "unknown" && before.isPending) interpreter.demand(before, "optional");
  const after = interpreter.map(before, (option) => {
    const keys = listedIn(option);
    const changed = keys && change(keys, exact);
    if (!changed || changed.length === keys.length) return option;
    return changed.length > tracingLimits.items.most
      ? interpreter.unknown("a map has many keys", place)
      : keyList(changed);
  });
  if (after !== before) heap.store(heap.attribute(map, "keys"), after);
}

export function putEntry(interpreter: Interpreter, map: Cell, key: Value, item: Operand, place: Place): void {
  // What lies under a key that is not known may or may not be what a later reader asks for, unless it is code.
  const isCode = optionsOf(item.value).some(
    ({ value }) => value.kind === "pointer" || (value.kind === "handle" && value.isTracked),
  );
  const isExact = optionsOf(key).every(({ value }) => exactKey(value));
  const doubt =
    isExact || isCode ? undefined : interpreter.unknown("the key under which it is kept is not known", place, [key]);
  putItem(
    interpreter,
    map,
    key,
    doubt ? { value: interpreter.anyOf([underUnknownKey(interpreter, item).value, doubt]) } : item,
  );
  changeKeys(interpreter, map, key, place, (keys, added) =>
    keys.some((one) => keyOf(one) === keyOf(added)) ? keys : [...keys, added],
  );
}

export function removeEntry(interpreter: Interpreter, map: Cell, key: Value, place: Place): void {
  changeKeys(interpreter, map, key, place, (keys, removed) => keys.filter((one) => keyOf(one) !== keyOf(removed)));
}

/** The item, or where the map may lack the key, the fallback too. */
export function entryOr(interpreter: Interpreter, map: Cell, key: Value, fallback: Operand): Operand {
  const isPresent = hasKey(interpreter, map, key);
  if (isPresent === false) return fallback;
  const item = itemAt(interpreter, map, key);
  if (isPresent) return item;
  return { value: interpreter.anyOf([item.value, fallback.value]), type: item.type };
}
