// Arrays, spans, lists and dictionaries, with the part of LINQ that keeps the type of their items.
import { listClass, mapClass } from "../../languages/csharp/library-types";
import { builtInType, declarable } from "../../languages/csharp/types";
import { classType } from "../../languages/linking/lowered-file";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, elementTypeOf, pointerType, typeArgumentOf } from "../../trace/types";
import { nullValue, numberValue, optionsOf, pointerTo, type Value } from "../../trace/values";
import { arrayLength, blockOf } from "../collections/arrays";
import {
  anyItemIn,
  append,
  appendMany,
  itemsIn,
  lengthOf,
  newList,
  putItem,
  setLength,
  shuffle,
} from "../collections/lists";
import { unfollowedResult } from "../unknowns";
import { intType, typeOf } from "./types";

/** An array, a span or a list. */
export interface Sequence {
  /** It holds the items and their number. */
  readonly cell: Cell;
  readonly element?: Type;
  readonly length: Value;
}

function isCollection(type: Type | undefined, pattern: RegExp): boolean {
  return type?.kind === "incomplete" && type.within === "" && pattern.test(type.name);
}

/** Of a list or a dictionary, with pointers to it followed. */
export function collectionKindOf({ type, cell }: Operand): "list" | "map" | undefined {
  const own = cell?.type ?? type;
  return isCollection(own, listClass) ? "list" : isCollection(own, mapClass) ? "map" : undefined;
}

export function sequenceIn(interpreter: Interpreter, operand: Operand | undefined): Sequence | undefined {
  const type = typeOf(operand);
  const mayBeOne = type
    ? type.kind === "pointer"
    : operand && optionsOf(operand.value).some(({ value }) => value.kind === "pointer");
  if (!operand || !mayBeOne) return undefined;
  const target = interpreter.dereference({ ...operand, type });
  const actual = target.cell?.type ?? target.type;
  if (target.cell && collectionKindOf(target) === "list") {
    const element = declarable(typeArgumentOf(target.type, 0) ?? typeArgumentOf(actual, 0));
    return { cell: target.cell, element, length: lengthOf(interpreter, target.cell) };
  }
  const array = { ...operand, type: pointerType(actual) };
  const cell = actual?.kind === "incomplete" ? undefined : blockOf(interpreter, array);
  const element = isCollection(target.type, listClass) ? typeArgumentOf(target.type, 0) : elementTypeOf(type);
  return cell && { cell, element: declarable(element), length: arrayLength(interpreter, array) };
}

export function asArray({ heap }: Interpreter, { cell, element }: Pick<Sequence, "cell" | "element">): Operand {
  return { value: pointerTo(heap.element(cell, 0, element)), type: pointerType(element) };
}

/** An array of that many items, whose values are not followed. */
export function otherArray(
  interpreter: Interpreter,
  { place }: Call,
  element: Type | undefined,
  length: Value,
): Operand {
  const cell = interpreter.heap.allocate(undefined, interpreter.unknown("the items of a copy are not followed", place));
  setLength(interpreter, cell, length);
  return asArray(interpreter, { cell, element });
}

export function itemsOf(
  interpreter: Interpreter,
  { cell, element }: Pick<Sequence, "cell" | "element">,
): Operand[] | undefined {
  return itemsIn(interpreter, cell)?.map((item) => ({ ...item, type: element ?? item.type }));
}

export function anyItemOf(
  interpreter: Interpreter,
  { cell, element }: Pick<Sequence, "cell" | "element">,
  at: Pick<Operand, "place">,
): Operand {
  const item = anyItemIn(interpreter, cell, at.place);
  return { ...item, type: element ?? item.type };
}

function addAll(interpreter: Interpreter, list: Cell, source: Operand, call: Call): void {
  const from = sequenceIn(interpreter, source);
  const items = from && itemsOf(interpreter, from);
  for (const item of items ?? []) append(interpreter, list, item, call.place);
  const any = (): Operand => (from ? anyItemOf(interpreter, from, call) : { value: source.value });
  if (!items) appendMany(interpreter, list, any(), [from?.length ?? source.value], call.place);
}

function listOf(interpreter: Interpreter, element: Type | undefined, fill: (list: Cell) => void): Operand {
  const type = { ...classType("List", ""), args: element && [element] };
  const list = newList(interpreter, type, []);
  fill(list);
  return { value: pointerTo(list), type: pointerType(type) };
}

/** Some of a container's items, in any order. */
export function someOf(
  interpreter: Interpreter,
  from: Pick<Sequence, "cell" | "element">,
  at: Pick<Call, "place">,
): Operand {
  return listOf(interpreter, from.element, (list) =>
    appendMany(interpreter, list, anyItemOf(interpreter, from, at), [], at.place),
  );
}

export function constructList(call: Call, interpreter: Interpreter, list: Cell): void {
  const [first] = call.args;
  setLength(interpreter, list, numberValue(0));
  // A number is only the capacity.
  if (first && bareOf(first.type)?.kind !== "scalar") addAll(interpreter, list, first, call);
}

export function callOnSequence(call: Call, interpreter: Interpreter, object: Operand, sequence: Sequence): Answer {
  const { name, place, args } = call;
  const { cell, element, length } = sequence;
  const [first, second] = args;
  const unknown = (): Value => unfollowedResult(interpreter, call);
  const typed = (item: Operand): Operand => interpreter.convert(item, element);
  if (/^(?:ToArray|AsSpan|AsMemory|Slice|Clone|Pin)$/.test(name)) {
    if (!first) return asArray(interpreter, sequence);
    return otherArray(interpreter, call, element, second?.value ?? interpreter.calculate("-", length, first.value));
  }
  if (name === "ToList") return listOf(interpreter, element, (list) => addAll(interpreter, list, object, call));
  if (name === "ToDictionary" && first) {
    const map = interpreter.heap.allocate(classType("Dictionary", ""));
    for (const item of itemsOf(interpreter, sequence) ?? [anyItemOf(interpreter, sequence, call)])
      putItem(
        interpreter,
        map,
        interpreter.invoke(first, [item], call).value,
        second ? interpreter.invoke(second, [item], call) : item,
      );
    return interpreter.addressOf(map);
  }
  if (/^(?:Long)?Count$|^GetLength$/.test(name))
    return { value: first ? unknown() : length, type: name === "LongCount" ? builtInType("long") : intType };
  if (/^(?:Where|Take|Skip|OrderBy\w*|Distinct|Concat|GetRange|AsEnumerable)$/.test(name))
    return someOf(interpreter, sequence, call);
  if (/^(?:First|Last|Single|ElementAt)(?:OrDefault)?$|^(?:Find|Peek)$/.test(name))
    return { ...anyItemOf(interpreter, sequence, call), cell: undefined };
  if (/^(?:Sum|Min|Max)$/.test(name) && !first) return { value: unknown(), type: element };
  if (/^(?:Contains|IndexOf|Any|All|SequenceEqual)$/.test(name)) return unknown();
  if (name === "ForEach" && first) {
    const items = itemsOf(interpreter, sequence);
    for (const item of items ?? []) interpreter.invoke(first, [item], call);
    if (!items) interpreter.maybe(() => interpreter.invoke(first, [anyItemOf(interpreter, sequence, call)], call));
  } else if (!call.receiver || collectionKindOf(call.receiver) !== "list") return undefined;
  else if (/^(?:Add|AddLast|Enqueue)$/.test(name) && first) append(interpreter, cell, typed(first), place);
  else if (name === "AddRange" && first) addAll(interpreter, cell, first, call);
  else if (name === "Clear") setLength(interpreter, cell, numberValue(0));
  else if (/^(?:Insert|Remove|Push|Pop|Dequeue|Sort|Reverse|AddFirst)/.test(name)) {
    const taken = { ...anyItemOf(interpreter, sequence, call), cell: undefined };
    if (/^(?:Insert|Push|AddFirst)$/.test(name) && first) append(interpreter, cell, typed(second ?? first), place);
    shuffle(interpreter, cell, place);
    return /^(?:Pop|Dequeue)$/.test(name) ? taken : unknown();
  } else return undefined;
  return nullValue;
}

/** The place of an item of a list, or of a dictionary's value. */
export function entryOf(interpreter: Interpreter, container: Operand, key: Operand): Operand | undefined {
  const kind = collectionKindOf(container);
  if (!kind || !container.cell) return undefined;
  if (kind === "map" && key.value.kind === "unknown") interpreter.demand(key.value, "optional");
  const position = kind === "map" ? 1 : 0;
  const type = declarable(typeArgumentOf(container.type, position) ?? typeArgumentOf(container.cell.type, position));
  const cell = interpreter.heap.element(container.cell, key.value, type);
  return { ...interpreter.read(cell), type: type ?? cell.type };
}

export function callOnMap({ name, args: [key, second], place }: Call, interpreter: Interpreter, map: Operand): Answer {
  const entry =
    key && /^(?:Add|TryAdd|TryGetValue|GetValueOrDefault)$/.test(name) ? entryOf(interpreter, map, key) : undefined;
  if (entry && name === "GetValueOrDefault") return { ...entry, cell: undefined };
  const [target, source] =
    name === "TryGetValue" && second ? [interpreter.dereference(second), entry] : [entry, second];
  if (target?.cell && source) {
    if (name === "TryGetValue") target.cell.type ??= source.type;
    interpreter.assign(target.cell, source);
  }
  return entry || /^(?:Contains|Remove|Clear)/.test(name)
    ? interpreter.unknown("the keys of a map are not known", place)
    : undefined;
}
