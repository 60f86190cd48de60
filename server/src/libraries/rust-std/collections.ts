// Arrays, tuples, vectors, iterators and maps. An iterator is the list of its items, so its adapters run at once.
import { precisionLimits } from "../../base/limits/tracing";
import type { Place } from "../../base/source";
import { lengthOf as declaredLength } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, libraryNameOf, pointerType } from "../../trace/types";
import { integerOf, keyOf, nullValue, numberValue, optionsOf, pointerTo, type Value } from "../../trace/values";
import {
  anyItemIn,
  append,
  appendMany,
  itemAt,
  itemsIn,
  lengthOf,
  newList,
  setLength,
  shuffle,
} from "../collections/lists";
import { entriesOf, forgetKeys, hasKey, newMap, putEntry } from "../collections/maps";
import { type Model, typeArgument } from "./model";

const listType: Type = { kind: "library", name: "Vec", args: [], role: "container" };
const mapType: Type = { ...listType, name: "HashMap" };

export function countOf(interpreter: Interpreter, list: Operand): Value {
  const cell = interpreter.locate(list);
  const array = [bareOf(list.type), bareOf(cell.type)].find((type) => type?.kind === "array");
  const declared = array && declaredLength(array);
  return declared ? numberValue(declared) : lengthOf(interpreter, cell);
}

/** Undefined if their number is not known. */
export function itemsOf(interpreter: Interpreter, list: Operand): readonly Operand[] | undefined {
  return integerOf(countOf(interpreter, list)) === undefined
    ? undefined
    : (itemsIn(interpreter, interpreter.locate(list)) ?? interpreter.itemsOf(list));
}

function listOf(interpreter: Interpreter, items: readonly Operand[], type: Type = listType): Operand {
  return interpreter.read(newList(interpreter, type, items));
}

/** So many items, of which any may be that one. */
function listLike(
  interpreter: Interpreter,
  item: Operand,
  length: Value,
  { place }: Call,
  type: Type = listType,
): Operand {
  const list = interpreter.heap.allocate(type);
  appendMany(interpreter, list, item, [], place);
  setLength(interpreter, list, length);
  return interpreter.read(list);
}

function unknownList(interpreter: Interpreter, length: Value | undefined, call: Call, from: readonly Value[]): Cell {
  const unknown = interpreter.unknown("the items are not known", call.place, from);
  const list = interpreter.heap.allocate(listType, unknown);
  if (length) setLength(interpreter, list, length);
  return list;
}

/** The list of what `change` makes of each item. It has at most `limit` of them. */
function mapped(
  interpreter: Interpreter,
  list: Operand,
  call: Call,
  change: (item: Operand, index: Value) => Operand,
  limit?: Value,
): Operand {
  const own = countOf(interpreter, list);
  const isCut = limit !== undefined && keyOf(limit) !== keyOf(own);
  const [items, length] = isCut
    ? [undefined, interpreter.unknown("the number of items is not known", call.place)]
    : [itemsOf(interpreter, list), own];
  if (items && (items.length <= precisionLimits.mappedItems.most || items.some(({ value }) => value.kind === "text")))
    return listOf(
      interpreter,
      items.map((item, index) => change(item, numberValue(index))),
    );
  const index = interpreter.unknown("the number of items is not known", call.place, [length]);
  return listLike(
    interpreter,
    change(anyItemIn(interpreter, interpreter.locate(list), call.place), index),
    length,
    call,
  );
}

function entryOf(interpreter: Interpreter, map: Operand, key: Operand): Operand {
  const cell = interpreter.locate(map);
  return hasKey(interpreter, cell, key.value) === false ? { value: nullValue } : itemAt(interpreter, cell, key.value);
}

/** The keys of a map that several functions fill could be in any order, so they are not listed. */
function insert(interpreter: Interpreter, map: Cell, key: Value, item: Operand, place: Place): void {
  if (map.whole.birth === 0) forgetKeys(interpreter, map, [], place);
  putEntry(interpreter, map, key, item, place);
}

function collect([list]: readonly [Operand, ...Operand[]], call: Call, interpreter: Interpreter): Operand {
  const name = libraryNameOf(typeArgument(call, 1)) ?? "Vec";
  if (!name.endsWith("Map"))
    return name === "Vec" ? list : { value: interpreter.unknown("what `collect` makes is not followed", call.place) };
  const [map, items] = [newMap(interpreter, mapType), itemsOf(interpreter, list)];
  if (!items) return interpreter.read(unknownList(interpreter, undefined, call, [countOf(interpreter, list)]));
  for (const pair of items.map((item) => interpreter.locate(item)))
    putEntry(interpreter, map, itemAt(interpreter, pair, 0).value, itemAt(interpreter, pair, 1), call.place);
  return interpreter.read(map);
}

/** The items of a map, as `for` takes them. */
export function pairsOf(interpreter: Interpreter, map: Operand): readonly Operand[] | Operand {
  const cell = interpreter.locate(map);
  const pair = (item: Operand): Operand =>
    listOf(interpreter, [
      { value: item.key ?? interpreter.unknown("the keys of a map are not known", map.place) },
      item,
    ]);
  return entriesOf(interpreter, cell)?.map(pair) ?? pair(anyItemIn(interpreter, cell, map.place));
}

export const collectionModels: Readonly<Record<string, Model>> = {
  "a list": (_, call, interpreter) => listOf(interpreter, call.args, typeArgument(call)),
  "a repetition": ([item, count], call, interpreter) =>
    listLike(interpreter, item, count.value, call, typeArgument(call)),
  "a range": ([start, end], call, interpreter) => {
    const length = call.args.length > 1 ? interpreter.calculate("-", end.value, start.value) : undefined;
    const [first, count = Infinity] = [integerOf(start.value), integerOf(length)];
    if (first === undefined || count > precisionLimits.mappedItems.most)
      return interpreter.read(unknownList(interpreter, length, call, [start.value, end.value]));
    return listOf(
      interpreter,
      Array.from({ length: count }, (_, index) => ({ value: numberValue(first + index), type: start.type })),
    );
  },
  "a slice": ([list, start, end], call, interpreter) => {
    if (call.args.length < 3 && integerOf(start.value) === 0) return list;
    const length = interpreter.calculate(
      "-",
      call.args.length < 3 ? countOf(interpreter, list) : end.value,
      start.value,
    );
    return interpreter.read(unknownList(interpreter, length, call, []));
  },

  "Vec.new with_capacity": (_, __, interpreter) => listOf(interpreter, []),
  "Vec.push push_back": ([list, item], { place }, interpreter) =>
    append(interpreter, interpreter.locate(list), item, place),
  "Vec.resize": ([list, length], { place }, interpreter) => {
    shuffle(interpreter, interpreter.locate(list), place);
    setLength(interpreter, interpreter.locate(list), length.value);
  },
  "slice.copy_from_slice": ([list, other], _, interpreter) =>
    interpreter.heap.copy(interpreter.locate(list), interpreter.locate(other)),
  "Vec.into_boxed_slice": () => undefined,
  "slice.as_slice as_mut_slice as_ref as_mut to_vec iter iter_mut par_iter par_iter_mut into_iter into_par_iter": () =>
    undefined,
  "slice.len": ([list], _, interpreter) => countOf(interpreter, list),
  "slice.first": ([list], _, interpreter) => itemAt(interpreter, interpreter.locate(list), 0),
  "slice.last": ([list], { place }, interpreter) =>
    itemsOf(interpreter, list)?.at(-1) ?? anyItemIn(interpreter, interpreter.locate(list), place),
  "slice.get get_mut": ([list, index], _, interpreter) => itemAt(interpreter, interpreter.locate(list), index.value),
  "slice.as_ptr as_mut_ptr": ([list], call, interpreter) => {
    const [element, length] = [typeArgument(call), countOf(interpreter, list)];
    // A vector that is empty may have room all the same.
    const isEmpty = optionsOf(length).some(({ value }) => integerOf(value) === 0);
    const cell = isEmpty ? unknownList(interpreter, undefined, call, []) : interpreter.locate(list);
    return { value: pointerTo(interpreter.heap.element(cell, 0, element)), type: pointerType(element) };
  },

  "Iter.into_iter into_par_iter copied cloned": () => undefined,
  "Iter.rev filter step_by skip take": ([list], call, interpreter) => {
    const length = interpreter.unknown("the number of items is not known", call.place);
    return listLike(interpreter, anyItemIn(interpreter, interpreter.locate(list), call.place), length, call);
  },
  "Iter.enumerate": ([list], call, interpreter) =>
    mapped(interpreter, list, call, (item, index) => listOf(interpreter, [{ value: index }, item])),
  "Iter.map for_each": ([list, change], call, interpreter) =>
    mapped(interpreter, list, call, (item) => interpreter.invoke(change, [item], call)),
  "Iter.zip": ([list, other], call, interpreter) =>
    mapped(
      interpreter,
      list,
      call,
      (item, index) => listOf(interpreter, [item, itemAt(interpreter, interpreter.locate(other), index)]),
      countOf(interpreter, other),
    ),
  "Iter.collect": collect,

  "HashMap.new default with_capacity": (_, __, interpreter) => interpreter.read(newMap(interpreter, mapType)),
  "HashMap.insert": ([map, key, item], { place }, interpreter) => {
    insert(interpreter, interpreter.locate(map), key.value, item, place);
    return interpreter.unknown("what a map held before is not followed", place);
  },
  "HashMap.get get_mut": ([map, key], _, interpreter) => entryOf(interpreter, map, key),
  "HashMap.contains_key": ([map, key], { place }, interpreter) => {
    const isPresent = hasKey(interpreter, interpreter.locate(map), key.value);
    return isPresent === undefined
      ? interpreter.unknown("the keys of a map are not known", place)
      : numberValue(Number(isPresent));
  },
  "HashMap.values values_mut": ([map], call, interpreter) => {
    const [cell, length] = [
      interpreter.locate(map),
      interpreter.unknown("the keys of a map are not known", call.place),
    ];
    const entries = entriesOf(interpreter, cell);
    return entries
      ? listOf(
          interpreter,
          entries.map((entry) => ({ ...entry, key: undefined })),
        )
      : listLike(interpreter, anyItemIn(interpreter, cell, call.place), length, call);
  },
  "HashMap.entry": ([map, key], _, interpreter) => ({ ...map, cell: interpreter.locate(map), items: [key] }),
  "Entry.or_insert or_insert_with": ([{ cell, items }, given], call, interpreter) => {
    const key = items?.[0]?.value;
    if (!cell || !key) return interpreter.skip(call);
    if (!hasKey(interpreter, cell, key))
      insert(
        interpreter,
        cell,
        key,
        call.name === "or_insert" ? given : interpreter.invoke(given, [], call),
        call.place,
      );
    return itemAt(interpreter, cell, key);
  },
};
