// The parts of the C and C++ libraries that hold or hand on handles, names and arrays.
import { times } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Api, Call, Result } from "../../trace/previous/api";
import { perform } from "../../trace/previous/calls";
import type { Machine } from "../../trace/previous/machine";
import { bareOf, elementOf, isSmartPointer, lastName, libraryNameOf, pointerTo } from "../../trace/previous/types";
import {
  type ObjectValue,
  type Value,
  isNull,
  numberValue,
  quantityOf,
  unknownValue,
} from "../../trace/previous/values";

/** Where the size in bytes is among the arguments. */
const allocators: Readonly<Record<string, number>> = {
  malloc: 0,
  valloc: 0,
  alloca: 0,
  _aligned_malloc: 0,
  _mm_malloc: 0,
  realloc: 1,
  memalign: 1,
  aligned_alloc: 1,
};

function allocate(call: Call, machine: Machine): Value | undefined {
  const [first, second] = call.args.map(({ value }) => quantityOf(value));
  if (call.name === "calloc") {
    const cleared = first && second && machine.newObject(call.place, { bytes: times(first, second) });
    if (cleared) machine.memory.setBlank(cleared, true);
    return cleared;
  }
  const bytes = Object.hasOwn(allocators, call.name) ? [first, second][allocators[call.name] ?? 0] : undefined;
  return bytes && machine.newObject(call.place, { bytes });
}

function constructVector(call: Call, machine: Machine): Value {
  const element = elementOf(call.type);
  const [first] = call.args;
  if (call.isBraced || !first) return machine.newList(call.place, call.args, element);
  const kind = bareOf(first.type)?.kind;
  if (first.value.kind === "object" && call.args.length === 1) return first.value;
  const isCount = kind === "scalar" || kind === "enum" || first.value.kind === "number";
  return machine.newObject(call.place, { element, count: isCount ? quantityOf(first.value) : undefined });
}

function makeOwned(call: Call, machine: Machine, type: Type): Result {
  const bare = bareOf(type);
  if (bare?.kind === "array") {
    const count = quantityOf(call.args[0]?.value);
    return {
      value: machine.newObject(call.place, { element: bare.element, count }),
      type: call.type ?? pointerTo(bare.element),
    };
  }
  const path = bare && "name" in bare ? bare.name : "";
  const { value } = perform(machine, {
    ...call,
    name: lastName(path),
    path,
    typeArguments: [],
    form: "new",
    type: pointerTo(type),
  });
  return { value, type: call.type ?? pointerTo(type) };
}

function containerMethod(
  call: Call,
  machine: Machine,
  container: Result,
  object: ObjectValue,
): Result | Value | undefined {
  const { memory } = machine;
  const [first] = call.args;
  const element = elementOf(container.type) ?? object.element;
  const count = memory.countOf(object);
  switch (call.name) {
    case "size":
      return numberValue(count);
    case "reserve":
      return unknownValue();
    case "data":
    case "begin":
    case "cbegin":
      return { value: { ...object, element }, type: element && pointerTo(element) };
    case "at":
    case "front":
      return machine.elementAt(container, first?.value ?? 0, element);
    case "back":
      return machine.itemsOf(object)?.at(-1) ?? machine.elementAt(container, unknownValue(), element);
    case "emplace_back":
    case "push_back":
    case "append": {
      const isMade = call.name === "emplace_back" && element && bareOf(first?.type) !== bareOf(element);
      const item = isMade ? makeOwned({ ...call, receiver: undefined }, machine, element) : first;
      memory.append(object, item?.value ?? unknownValue(), machine.keyAt(call.place));
      return unknownValue();
    }
    case "resize":
      memory.setCount(object, first?.value ?? unknownValue());
      return unknownValue();
    case "clear":
      memory.setCount(object, numberValue(0));
      return unknownValue();
    case "assign":
    case "insert":
    case "erase":
    case "pop_back":
      memory.setCount(object, unknownValue());
      if (call.name === "insert" || call.name === "erase")
        memory.write(memory.element(object, unknownValue()), unknownValue());
      return unknownValue();
    default:
      return undefined;
  }
}

function method(call: Call, machine: Machine, receiver: Result): Result | Value | undefined {
  const bare = bareOf(receiver.type);
  const isText = /string$/i.test(bare && "name" in bare ? bare.name : "") || receiver.value.kind === "text";
  if (call.name === "c_str" || (isText && /^(data|constData|to(StdString|Latin1|Utf8))$/.test(call.name)))
    return receiver.value;
  if (isSmartPointer(bare)) {
    if (call.name === "reset" && receiver.cell)
      machine.memory.write(receiver.cell, call.args[0]?.value ?? { kind: "null" });
    const element = elementOf(bare);
    return { value: call.name === "get" ? receiver.value : unknownValue(), type: element && pointerTo(element) };
  }
  if (isText && receiver.cell && /^(append|assign|replace|insert|erase)$/.test(call.name)) {
    machine.memory.write(receiver.cell, unknownValue());
  }
  const isContainer = bare?.kind === "array" || (bare?.kind === "library" && bare.role === "container");
  const [object, other] = isContainer && !isText ? machine.objectsOf(receiver.value) : [];
  return object && !other ? containerMethod(call, machine, receiver, object) : undefined;
}

/** `name = ...` is followed; a name that is printed into a buffer is not. */
const overwritesText = /^(sn?printf|strn?(cpy|cat))(_s)?$/;

export const standardLibrary: Api = {
  call(call, machine) {
    const [first, second] = call.args;
    if (call.receiver) return method(call, machine, call.receiver);
    if (call.form !== "call")
      return libraryNameOf(call.type) === "std::vector" ? constructVector(call, machine) : undefined;
    if (call.callee) return undefined;
    const [made] = call.typeArguments;
    if (/^make_(shared|unique)$/.test(call.name) && typeof made === "object") return makeOwned(call, machine, made);
    if (!first) return undefined;
    if (/^(std::)?(move|forward|c?ref|as_const)$/.test(call.path))
      return { value: first.value, type: first.type, cell: first.cell };
    if (/^std::(begin|data|size)$/.test(call.path)) return method({ ...call, args: [] }, machine, first);
    if (/^(std::addressof|(glm::)?value_ptr)$/.test(call.path) && first.cell)
      return { kind: "pointer", cell: first.cell };
    if (call.name === "memset" && first.value.kind === "object" && second && isNull(second.value)) {
      // Only a flat array is watched for later writes.
      machine.memory.setBlank(first.value, bareOf(first.value.element)?.kind === "scalar");
      return first.value;
    }
    if (overwritesText.test(call.name) && first.cell) {
      machine.memory.write(first.cell, call.name === "strcpy" && second ? second.value : unknownValue());
      return unknownValue();
    }
    if (call.name === "swap" && first.cell && second?.cell) {
      machine.memory.write(first.cell, second.value);
      machine.memory.write(second.cell, first.value);
      return unknownValue();
    }
    return allocate(call, machine);
  },
};
