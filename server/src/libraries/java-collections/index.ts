// Java's lists and maps. An enum's constant is a key by its name. A set or a queue is a list whose order is not relied on.
import { primitiveType, stringType } from "../../languages/java/types";
import { classType } from "../../languages/linking/lowered-file";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { isVoid, pointerType, typeArgumentOf } from "../../trace/types";
import { nullValue, numberValue, pointerTo, singleOf, type Value } from "../../trace/values";
import {
  anyItemIn,
  append,
  appendMany,
  itemAt,
  itemsIn,
  lengthOf,
  newList,
  putItem,
  setLength,
  shuffle,
} from "../collections/lists";
import { clearMap, entryOr, forgetKeys, hasKey, keyListOf, keysOf, newMap, putEntry } from "../collections/maps";
import { isStaticCall, libraryClassOf } from "../java-lang";
import { arrayLength, blockOf, isArray } from "../collections/arrays";
import { partOfEnumerator } from "../java-lang/enums";
import type { LibrarySet } from "../registration";
import { unfollowedResult } from "../unknowns";

const listClass =
  /^(?:(?:Array|Linked|CopyOnWriteArray)?List|Vector|Collection|Iterable|(?:Hash|LinkedHash|Tree)?Set|(?:Array)?Deque|Queue)$/;
const mapClass = /^(?:Hash|LinkedHash|Tree|Enum|ConcurrentHash|IdentityHash)?Map$|^Hashtable$/;
const listType = classType("List", "");

/** With the element type that the container is declared with. */
function typed(item: Operand, receiver: Operand, position: number): Operand {
  const declared = typeArgumentOf(receiver.type, position);
  return { ...item, cell: undefined, type: item.type ?? (isVoid(declared) ? undefined : declared) };
}

function listValue(list: Cell, element?: Type): Operand {
  return { value: pointerTo(list), type: pointerType({ ...listType, args: element && [element] }) };
}

function addAll(interpreter: Interpreter, list: Cell, source: Operand, { place }: Call): void {
  const from = isArray(source) ? blockOf(interpreter, source) : interpreter.heap.pointee(source.value);
  const items = from && itemsIn(interpreter, from);
  for (const item of items ?? []) append(interpreter, list, item, place);
  if (items) return;
  const length = from && !isArray(source) ? lengthOf(interpreter, from) : arrayLength(interpreter, source);
  appendMany(interpreter, list, from ? anyItemIn(interpreter, from, place) : source, [length], place);
}

function eachOf(
  interpreter: Interpreter,
  call: Call,
  items: readonly (readonly Operand[])[] | undefined,
  any: () => readonly Operand[],
): Value {
  const [action] = call.args;
  for (const item of items ?? []) if (action) interpreter.invoke(action, item, call);
  if (!items && action) interpreter.maybe(() => interpreter.invoke(action, any(), call));
  return nullValue;
}

/** Of a list of known strings. */
function hasText(interpreter: Interpreter, list: Cell, wanted: Value): Value | undefined {
  const text = singleOf(wanted);
  if (text?.kind !== "text") return undefined;
  const length = interpreter.heap.load(interpreter.heap.attribute(list, "length"));
  interpreter.demand(length, interpreter.frame.madeKernelAt > 0 ? "required" : "optional", "writers");
  const items = singleOf(length) && itemsIn(interpreter, list)?.map(({ value }) => singleOf(value));
  if (!items?.every((item) => item?.kind === "text")) return undefined;
  return numberValue(Number(items.some((item) => item.text === text.text)));
}

function callOnList(call: Call, interpreter: Interpreter, receiver: Operand, list: Cell): Answer {
  const { name, place } = call;
  const [first, second] = call.args;
  const unknown = (): Value => unfollowedResult(interpreter, call);
  if (name === "size") return { value: lengthOf(interpreter, list), type: primitiveType("int") };
  if (name === "get" && first) return typed(itemAt(interpreter, list, first.value), receiver, 0);
  if (name === "stream") return { value: pointerTo(list), type: receiver.type && pointerType(receiver.type) };
  if (name === "forEach") {
    const items = itemsIn(interpreter, list)?.map((item) => [typed(item, receiver, 0)]);
    return eachOf(interpreter, call, items, () => [typed(anyItemIn(interpreter, list, place), receiver, 0)]);
  }
  if (name === "contains" && first) return hasText(interpreter, list, first.value) ?? unknown();
  if (/^(?:isEmpty|indexOf|toString|hashCode|equals)$/.test(name)) return unknown();
  if (/^(?:add|addLast|offer)$/.test(name) && first && !second) append(interpreter, list, first, place);
  else if (name === "addAll" && first && !second) addAll(interpreter, list, first, call);
  else if (name === "set" && first && second) putItem(interpreter, list, first.value, second);
  else if (name === "clear") setLength(interpreter, list, numberValue(0));
  else {
    const { value } = anyItemIn(interpreter, list, place);
    if (/^(?:add|push)/.test(name)) append(interpreter, list, second ?? first ?? { value }, place);
    if (!/^(?:get|peek|iterator|toArray|subList)/.test(name)) shuffle(interpreter, list, place);
    if (/^(?:get|peek|poll|pop|remove)/.test(name)) return typed({ value }, receiver, 0);
    if (/^(?:iterator|toArray|subList)$/.test(name))
      return interpreter.skip({ ...call, receiver: undefined, args: [receiver] });
  }
  return unknown();
}

function keyIn(interpreter: Interpreter, key: Operand): Value {
  return interpreter.map(
    key.value,
    (option) => (option.kind === "pointer" && partOfEnumerator(interpreter, option.cell, "name")) || option,
  );
}

function callOnMap(call: Call, interpreter: Interpreter, receiver: Operand, map: Cell): Answer {
  const { name, place } = call;
  const [first, second] = call.args;
  const key = first && keyIn(interpreter, first);
  const unknown = (): Value => unfollowedResult(interpreter, call, [keyListOf(interpreter, map)]);
  if (key && (name === "get" || name === "getOrDefault")) {
    if (key.kind === "unknown") interpreter.demand(key, "optional");
    return typed(entryOr(interpreter, map, key, second ?? { value: nullValue }), receiver, 1);
  }
  if (key && first && second && /^(?:put|putIfAbsent|computeIfAbsent)$/.test(name)) {
    const isThere = name !== "put" && hasKey(interpreter, map, key) === true;
    if (!isThere)
      putEntry(
        interpreter,
        map,
        key,
        name === "computeIfAbsent" ? interpreter.invoke(second, [first], call) : second,
        place,
      );
    return name === "computeIfAbsent" ? typed(itemAt(interpreter, map, key), receiver, 1) : unknown();
  }
  if (key && name === "containsKey") {
    const isThere = hasKey(interpreter, map, key);
    return isThere === undefined ? unknown() : numberValue(Number(isThere));
  }
  if (name === "values" || name === "keySet") {
    const list = newList(interpreter, listType, []);
    const keys = keysOf(interpreter, map)?.filter(
      () => name === "keySet" && typeArgumentOf(receiver.type, 0) === stringType,
    );
    for (const one of keys ?? []) append(interpreter, list, { value: one, type: stringType }, place);
    if (!keys?.length)
      appendMany(
        interpreter,
        list,
        name === "values" ? itemAt(interpreter, map, unknown()) : { value: unknown() },
        [],
        place,
      );
    return listValue(list, typeArgumentOf(receiver.type, name === "values" ? 1 : 0));
  }
  if (name === "forEach")
    return eachOf(interpreter, call, undefined, () => [
      typed({ value: unknown() }, receiver, 0),
      typed(itemAt(interpreter, map, unknown()), receiver, 1),
    ]);
  if (/^(?:size|isEmpty|containsValue|toString)$/.test(name)) return unknown();
  forgetKeys(interpreter, map, [], place);
  return name === "clear" || name === "remove" ? unknown() : undefined;
}

function callStatic(call: Call, interpreter: Interpreter): Answer {
  const { path, args, place } = call;
  const [first, second] = args;
  if (/(?:^|\.)Collections\.(?:unmodifiable|synchronized)\w+$/.test(path)) return first;
  if (/(?:^|\.)(?:(?:List|Set|Stream)\.of|Arrays\.(?:asList|stream))$/.test(path)) {
    const isWhole = first && !second && isArray(first);
    const list = newList(interpreter, listType, isWhole ? [] : args);
    if (isWhole) addAll(interpreter, list, first, call);
    return listValue(list);
  }
  if (!/(?:^|\.)Map\.of$/.test(path)) return undefined;
  const map = newMap(interpreter, classType("Map", ""));
  for (const [index, item] of args.entries())
    if (index % 2 === 1) putEntry(interpreter, map, keyIn(interpreter, args[index - 1] ?? item), item, place);
  return pointerTo(map);
}

const javaCollections: Library = {
  call(call, interpreter) {
    const {
      receiver,
      args: [first],
    } = call;
    if (!receiver?.cell) return isStaticCall(call) ? callStatic(call, interpreter) : undefined;
    const name = libraryClassOf(interpreter, receiver) ?? "";
    const [isList, isMap] = [listClass.test(name), mapClass.test(name)];
    if (!isList && !isMap) return undefined;
    if (call.form === "call") return (isList ? callOnList : callOnMap)(call, interpreter, receiver, receiver.cell);
    const isCopy =
      first && first.value.kind !== "number" && first.value.kind !== "symbol" && first.type?.kind !== "alias";
    if (isMap && isCopy) return undefined;
    if (isMap) clearMap(interpreter, receiver.cell);
    else setLength(interpreter, receiver.cell, numberValue(0));
    if (isCopy) addAll(interpreter, receiver.cell, first, call);
    return receiver;
  },

  iterate(container, interpreter) {
    const { cell } = container;
    if (!cell || container.type?.kind === "array" || !listClass.test(libraryClassOf(interpreter, container) ?? ""))
      return undefined;
    return (
      itemsIn(interpreter, cell)?.map((item) => typed(item, container, 0)) ??
      typed(anyItemIn(interpreter, cell, container.place), container, 0)
    );
  },
};

export const javaCollectionsLibrary: LibrarySet = { language: "java", make: () => [javaCollections] };
