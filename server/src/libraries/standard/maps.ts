// `std::map` and its kin. Each value is the element under its key. An iterator points at that element too, but under the
// type of an entry, whose `first` is the key and whose `second` is the element itself.
import { scalar, type Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Answer, Call, Interpreter, Library, Operand, Urgency } from "../../trace/library";
import { indexOf } from "../../trace/locations";
import { bareOf, libraryNameOf, pointerType, typeArgumentOf } from "../../trace/types";
import { integerOf, numberValue, optionsOf, pointerTo, unset, type Value } from "../../trace/values";
import { underUnknownKey } from "../opencl";
import { isMemory } from "../opencl/wrapper-classes";
import { familyOf, libraryType, unknownResult } from "./classes";
import { partOf } from "./tuples";

const entryClass = "std::map::value_type";

function entryType(map: Operand): Type {
  return libraryType(entryClass, [typeArgumentOf(map.type, 0), typeArgumentOf(map.type, 1)]);
}

/** For a map of structs, by the handles in them. */
function urgencyOfKey(type: Type | undefined): Urgency | undefined {
  const bare = bareOf(type);
  const names = bare?.kind === "record" ? bare.fields.map((field) => libraryNameOf(field.type)) : [];
  if (names.includes("cl_kernel") || names.includes("cl::Kernel")) return "required";
  return names.includes("cl_mem") || names.includes("cl::Buffer") ? "optional" : undefined;
}

function cellAt(interpreter: Interpreter, map: Operand, key: Operand | Value): Cell {
  const operand = "kind" in key ? { value: key } : key;
  const text = interpreter.textOf(operand);
  const value = optionsOf(text).some((option) => option.value.kind === "text") ? text : operand.value;
  const type = typeArgumentOf(map.type, 1);
  // Handles that are filed under unknown keys cannot be told apart again.
  const urgency = value.kind === "unknown" && !("kind" in key) ? urgencyOfKey(type) : undefined;
  if (urgency) interpreter.demand(value, urgency);
  return interpreter.heap.element(
    interpreter.locate(map),
    value,
    type && interpreter.program.complete(type, interpreter.frame.callable),
  );
}

function valueAt(interpreter: Interpreter, map: Operand, key: Operand): Operand {
  const cell = cellAt(interpreter, map, key);
  // A number that is looked up for the first time starts at zero.
  if (bareOf(cell.type)?.kind === "scalar" && interpreter.heap.load(cell).kind === "unset")
    interpreter.heap.store(cell, numberValue(0));
  return interpreter.read(cell);
}

function anyEntry(interpreter: Interpreter, map: Operand): Cell {
  return cellAt(interpreter, map, interpreter.unknown("it is not known which entry of a map is meant", map.place));
}

function isUnderUnknownKey({ parent, path: { step } }: Cell): boolean {
  return step?.kind === "element" && !step.isExact && familyOf(parent?.type) === "map";
}

/** After an entry has got its value. */
function noteFiled(interpreter: Interpreter, entry: Cell, key?: Operand): void {
  const held = interpreter.read(entry);
  const filed = isUnderUnknownKey(entry) ? underUnknownKey(interpreter, held) : held;
  if (filed === held) return;
  interpreter.heap.store(entry, filed.value);
  if (key) interpreter.demand(interpreter.textOf(key), "optional");
}

function insert(interpreter: Interpreter, map: Operand, entry: Operand): void {
  const [key, value] = entry.items ?? [partOf(interpreter, entry, 0), partOf(interpreter, entry, 1)];
  if (!key || !value) return;
  const cell = cellAt(interpreter, map, key);
  interpreter.assign(cell, value);
  noteFiled(interpreter, cell, key);
}

function method(call: Call, interpreter: Interpreter, map: Operand): Answer {
  const { name, args } = call;
  const [key, ...rest] = args;
  const iterator = (cell: Cell): Operand => ({ value: pointerTo(cell), type: pointerType(entryType(map)) });
  if (key && /^(?:at|value)$/.test(name)) return interpreter.read(cellAt(interpreter, map, key));
  if (key && name === "find") return iterator(cellAt(interpreter, map, key));
  if (/^c?begin$/.test(name)) return iterator(anyEntry(interpreter, map));
  if (name === "size") return unknownResult(call, interpreter, scalar("size_t"));
  // What is taken out is not used afterwards, so it may as well stay.
  if (/^(?:c?end|count|contains|empty|isEmpty|reserve|erase|remove|keys)$/.test(name))
    return unknownResult(call, interpreter);
  if (name === "clear") interpreter.heap.overwrite(interpreter.locate(map), unset);
  else if (key && name === "swap") interpreter.heap.swap(interpreter.locate(map), interpreter.locate(key));
  else if (key && /^(?:insert|emplace)$/.test(name) && rest.length === 0) insert(interpreter, map, key);
  else if (key && /^(?:insert|emplace|try_emplace|insert_or_assign)$/.test(name)) {
    const cell = cellAt(interpreter, map, key);
    interpreter.construct(cell, rest, call);
    noteFiled(interpreter, cell, key);
    const result = interpreter.heap.allocate(
      libraryType("std::pair", [pointerType(entryType(map)), scalar("bool")]),
      unknownResult(call, interpreter).value,
    );
    interpreter.heap.store(interpreter.heap.field(result, "first", pointerType(entryType(map))), pointerTo(cell));
    return interpreter.read(result);
  } else return interpreter.skipInert(call);
  return unknownResult(call, interpreter);
}

/** A declared iterator or entry has lost the type that `find` gave it, but its cell still lies in a map. */
function isMapEntry({ type, cell }: Operand, interpreter: Interpreter): boolean {
  if (libraryNameOf(type) === entryClass) return true;
  const [location] = cell ? interpreter.heap.locationsOf(cell) : [];
  return (
    location?.isElement === true &&
    familyOf(location.parent?.type) === "map" &&
    bareOf(location.type)?.kind !== "record" &&
    familyOf(location.type) !== "pair"
  );
}

function partOfEntry(entry: Operand, position: number, interpreter: Interpreter): Operand {
  const cell = interpreter.locate(entry);
  if (position === 1)
    return interpreter.read(
      cell,
      typeArgumentOf(libraryNameOf(entry.type) === entryClass ? entry.type : undefined, 1) ?? cell.type,
    );
  const value = keyOfEntry(cell) ?? interpreter.unknown("the key of a map's entry is not known", entry.place);
  return { value, type: typeArgumentOf(cell.parent?.type, 0) };
}

function keyOfEntry(entry: Cell): Value | undefined {
  const index = indexOf(entry);
  return index === undefined ? entry.mapKey : numberValue(index);
}

function orderOf(entry: Cell): number | string {
  return integerOf(keyOfEntry(entry)) ?? entry.mapKey?.text ?? "";
}

export const maps: Library = {
  call(call, interpreter) {
    const { receiver, args, form, path, typeArguments } = call;
    const [first] = args;
    if (
      path === "std::get" &&
      first &&
      typeof typeArguments[0] === "bigint" &&
      libraryNameOf(first.type) === entryClass
    ) {
      return partOfEntry(first, Number(typeArguments[0]), interpreter);
    }
    if (!receiver || familyOf(receiver.type) !== "map") return undefined;
    if (form === "call") return method(call, interpreter, receiver);
    if (first && familyOf(first.type) === "map") return first;
    for (const entry of form === "braces" ? args : (first?.items ?? [])) insert(interpreter, receiver, entry);
    return receiver;
  },

  member(object, name, _, interpreter) {
    const isPart = (name === "first" || name === "second") && isMapEntry(object, interpreter);
    return isPart ? partOfEntry(object, Number(name === "second"), interpreter) : undefined;
  },

  operator(operator, operands, _, interpreter) {
    const [target, source] = operands;
    if (operator === "=" && target?.cell && source && isUnderUnknownKey(target.cell) && isMemory(source)) {
      interpreter.assign(target.cell, source);
      noteFiled(interpreter, target.cell);
      return interpreter.read(target.cell);
    }
    const [map, key] = operands;
    return operator === "[]" && map && key && familyOf(map.type) === "map" ? valueAt(interpreter, map, key) : undefined;
  },

  iterate(map, interpreter) {
    if (familyOf(map.type) !== "map") return undefined;
    const entries = interpreter.heap.elementsOf(interpreter.locate(map));
    const areKnown = map.value.kind === "unset" && entries.every(keyOfEntry);
    const read = (cell: Cell): Operand =>
      interpreter.read(cell, libraryNameOf(map.type)?.startsWith("Q") ? cell.type : entryType(map));
    // Sorted, as a `std::map` is.
    const sorted = entries.toSorted((a, b) => (orderOf(a) < orderOf(b) ? -1 : 1));
    return areKnown ? sorted.map(read) : read(anyEntry(interpreter, map));
  },
};
