// Lists and tuples, and the builtins that go through them. An iterator is the list of its items.
import type { Place } from "../../base/source";
import { listType, tupleType } from "../../languages/python/builtin-types";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import { type Answer, argumentOf, type Call, type Interpreter, type Operand } from "../../trace/library";
import { integerOf, nullValue, numberValue, pointerTo, type Value } from "../../trace/values";
import { anyItemIn, append, appendMany, itemAt, itemsIn, lengthOf, newList } from "../collections/lists";
import { replaceItems, setLength, shuffle } from "../collections/lists";
import { keyListOf } from "../collections/maps";
import { dictIn, listOf, sequenceIn, tupleOf, unknownInteger } from "./values";

/** A longer range is not gone through item by item: no kernel has more parameters. */
const longestRange = 64;

/** All the items; or one that stands for any, with what would tell their number. */
export type Items = readonly Operand[] | { readonly any: Operand; readonly cause: readonly Value[] };

export function itemsOfIterable(interpreter: Interpreter, iterable: Operand, place: Place): Items {
  const items = interpreter.itemsOf(iterable);
  if (items) return items;
  const [list, dict] = [sequenceIn(interpreter, iterable), dictIn(interpreter, iterable)];
  if (list) return { any: anyItemIn(interpreter, list, place), cause: [lengthOf(interpreter, list)] };
  const cause = [dict ? keyListOf(interpreter, dict) : iterable.value];
  return { any: { value: interpreter.unknown("the items are not known", place, cause) }, cause };
}

export function extend(interpreter: Interpreter, list: Cell, items: Items, place: Place): void {
  if ("any" in items) appendMany(interpreter, list, items.any, items.cause, place);
  else for (const item of items) append(interpreter, list, item, place);
}

export function sequenceOf(interpreter: Interpreter, type: Type, items: Items, place: Place): Value {
  const list = newList(interpreter, type, "any" in items ? [] : items);
  if ("any" in items) extend(interpreter, list, items, place);
  return pointerTo(list);
}

export interface Slice {
  readonly bounds: readonly Value[];
}

export function sliceIn(value: Value): Slice | undefined {
  return value.kind === "handle" && value.sort === "slice" ? (value.data as Slice) : undefined;
}

/** Undefined unless all its bounds are known. */
export function indicesOf({ bounds }: Slice, length: number): number[] | undefined {
  if (bounds.some((bound) => bound.kind !== "null" && integerOf(bound) === undefined)) return undefined;
  const [start, stop, step = 1] = bounds.map(integerOf);
  const [least, most] = step > 0 ? [0, length] : [-1, length - 1];
  const clamp = (index: number): number => Math.min(most, Math.max(least, index < 0 ? index + length : index));
  const from = start === undefined ? (step > 0 ? least : most) : clamp(start);
  const to = stop === undefined ? (step > 0 ? most : least) : clamp(stop);
  const count = Math.max(0, Math.ceil((to - from) / step));
  return count <= 4096 ? Array.from({ length: count }, (_, index) => from + index * step) : undefined;
}

/** Undefined where the interpreter's own indexing does. */
export function indexSequence(interpreter: Interpreter, list: Cell, index: Value, place: Place): Answer {
  const [slice, position] = [sliceIn(index), integerOf(index)];
  const length = integerOf(lengthOf(interpreter, list));
  // A loop of unknown length has filled only the first places of the list.
  const isUnfilled = (): boolean =>
    length === undefined && list.whole.birth > 0 && itemAt(interpreter, list, index).value.kind === "unset";
  if (!slice && (position ?? 0) >= 0 && !isUnfilled()) return undefined;
  if (!slice)
    return length === undefined
      ? anyItemIn(interpreter, list, place)
      : itemAt(interpreter, list, length + (position ?? 0));
  const items = length === undefined ? undefined : indicesOf(slice, length)?.map((at) => itemAt(interpreter, list, at));
  const cause = [lengthOf(interpreter, list), ...slice.bounds];
  return sequenceOf(
    interpreter,
    list.type ?? listType,
    items ?? { any: anyItemIn(interpreter, list, place), cause },
    place,
  );
}

export function combineSequences(
  interpreter: Interpreter,
  operator: string,
  left: Operand,
  right: Operand,
  place: Place,
): Answer {
  const [first, second] = [sequenceIn(interpreter, left), sequenceIn(interpreter, right)];
  const list = first ?? second;
  if (!list || !["+", "+=", "*"].includes(operator) || [left, right].some(({ value }) => value.kind === "handle"))
    return undefined;
  if (operator === "+=" && first?.type === listType) {
    extend(interpreter, first, itemsOfIterable(interpreter, right, place), place);
    return left;
  }
  if (operator === "+=") return undefined;
  const result = newList(interpreter, list.type ?? listType, []);
  if (operator === "+") {
    for (const part of [left, right]) extend(interpreter, result, itemsOfIterable(interpreter, part, place), place);
    return pointerTo(result);
  }
  const [items, times] = [itemsIn(interpreter, list), (first ? right : left).value];
  const count = integerOf(times) ?? Infinity;
  if (items && items.length * count <= longestRange)
    replaceItems(interpreter, result, Array.from({ length: Math.max(count, 0) }, () => items).flat());
  else {
    appendMany(interpreter, result, anyItemIn(interpreter, list, place), [times], place);
    setLength(interpreter, result, interpreter.calculate("*", lengthOf(interpreter, list), times));
  }
  return pointerTo(result);
}

export function callOnSequence(call: Call, interpreter: Interpreter, list: Cell): Answer {
  const { name, place } = call;
  const [first, second] = call.args;
  if (name === "copy")
    return sequenceOf(interpreter, listType, itemsOfIterable(interpreter, { value: pointerTo(list) }, place), place);
  if (name === "index" || name === "count") return interpreter.unknown("a value is calculated at run time", place);
  if (name === "append" && first) append(interpreter, list, first, place);
  else if (name === "extend" && first) extend(interpreter, list, itemsOfIterable(interpreter, first, place), place);
  else if (name === "clear") setLength(interpreter, list, numberValue(0));
  else {
    const items = list.whole.birth > 0 ? itemsIn(interpreter, list) : undefined;
    const position = first ? integerOf(first.value) : -1;
    const removed = items && position !== undefined ? items.at(position) : anyItemIn(interpreter, list, place);
    if (items && name === "reverse") replaceItems(interpreter, list, items.toReversed());
    else if (items && position !== undefined && name === "pop")
      replaceItems(interpreter, list, items.toSpliced(position, 1));
    else if (items && position !== undefined && name === "insert" && second)
      replaceItems(interpreter, list, items.toSpliced(position, 0, second));
    else {
      if (second) append(interpreter, list, second, place);
      shuffle(interpreter, list, place);
    }
    if (name === "pop" && removed) return { value: removed.value };
  }
  return nullValue;
}

function range({ args, place }: Call, interpreter: Interpreter): Value {
  const numbers = args.map(({ value }) => integerOf(value) ?? NaN);
  const [start = 0, stop = NaN, step = 1] = numbers.length === 1 ? [0, ...numbers] : numbers;
  const count = Math.max(0, Math.ceil((stop - start) / step));
  if (count <= longestRange)
    return listOf(
      interpreter,
      Array.from({ length: count }, (_, index) => ({ value: numberValue(start + index * step) })),
    );
  const cause = args.map(({ value }) => value);
  const list = newList(interpreter, listType, []);
  appendMany(interpreter, list, { value: unknownInteger(interpreter, place, cause) }, cause, place);
  if (args.length === 1 && args[0]?.value.kind !== "handle" && Number.isNaN(count))
    setLength(interpreter, list, args[0]?.value ?? nullValue);
  return pointerTo(list);
}

/** The list of what `make` gives for the items at each position. */
function zipped(
  interpreter: Interpreter,
  iterables: readonly Operand[],
  place: Place,
  make: (row: Operand[], position: Value) => Operand,
): Value {
  const columns = iterables.map((iterable) => itemsOfIterable(interpreter, iterable, place));
  const known = columns.flatMap((column) => ("any" in column ? [] : [column]));
  if (known.length === columns.length) {
    const length = known.length === 0 ? 0 : Math.min(...known.map((column) => column.length));
    return listOf(
      interpreter,
      Array.from({ length }, (_, index) =>
        make(
          known.flatMap((column) => column[index] ?? []),
          numberValue(index),
        ),
      ),
    );
  }
  const cause = columns.flatMap((column) => ("any" in column ? column.cause : []));
  const row = columns.map((column) =>
    "any" in column ? column.any : { value: interpreter.anyOf(column.map(({ value }) => value)) },
  );
  return sequenceOf(
    interpreter,
    listType,
    { any: make(row, interpreter.unknown("the number of items is not known", place, cause)), cause },
    place,
  );
}

export function callSequenceFunction(call: Call, interpreter: Interpreter): Answer {
  const { path, args, place } = call;
  const [first, ...rest] = args;
  const items = (): Items => (first ? itemsOfIterable(interpreter, first, place) : []);
  switch (path) {
    case "list":
    case "iter":
    case "tuple":
      return sequenceOf(interpreter, path === "tuple" ? tupleType : listType, items(), place);
    case "range":
    case "xrange":
      return range(call, interpreter);
    case "reversed":
    case "sorted":
    case "set":
    case "frozenset":
    case "filter": {
      const all = path === "filter" && rest[0] ? itemsOfIterable(interpreter, rest[0], place) : items();
      if ("any" in all || all.length === 0) return sequenceOf(interpreter, listType, all, place);
      if (path === "reversed") return listOf(interpreter, all.toReversed());
      return sequenceOf(
        interpreter,
        listType,
        { any: { value: interpreter.anyOf(all.map(({ value }) => value)) }, cause: [] },
        place,
      );
    }
    case "enumerate": {
      const start = argumentOf(call, 1, "start")?.value ?? numberValue(0);
      return zipped(interpreter, args.slice(0, 1), place, (row, at) =>
        tupleOf(interpreter, [{ value: interpreter.calculate("+", start, at) }, ...row]),
      );
    }
    case "zip":
      return zipped(
        interpreter,
        args.filter(({ name }) => name === undefined),
        place,
        (row) => tupleOf(interpreter, row),
      );
    case "map":
      return first && zipped(interpreter, rest, place, (row) => interpreter.invoke(first, row, call));
    case "itertools.chain": {
      const list = newList(interpreter, listType, []);
      for (const part of args) extend(interpreter, list, itemsOfIterable(interpreter, part, place), place);
      return pointerTo(list);
    }
    default:
      return undefined;
  }
}
