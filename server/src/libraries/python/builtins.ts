// Python's own lists and functions, as far as they carry kernel arguments.
import { alignUp } from "../../layout/scalars";
import { constant, sizeOf } from "../../model/quantity";
import type { Api, Call } from "../../trace/previous/api";
import type { Machine } from "../../trace/previous/machine";
import type { Value } from "../../trace/previous/values";
import { numberValue, unknownValue } from "../../trace/previous/values";
import { codedType } from "../../languages/python/scalars";
import { arrayOf, arrayValue, dtypeOf, shaped, unknownShape } from "./arrays";

function callOnList(call: Call, machine: Machine, list: Value): Value | undefined {
  if (list.kind !== "object" || list.className !== undefined) return undefined;
  const [item] = call.args;
  if (call.name === "append" && item) machine.memory.append(list, item.value, machine.keyAt(call.place));
  else if (/^(?:extend|insert|remove|pop|sort|reverse|clear)$/.test(call.name))
    machine.memory.setCount(list, unknownValue());
  else return undefined;
  return unknownValue();
}

const packedWidths: Readonly<Record<string, number>> = {
  x: 1,
  b: 1,
  c: 1,
  s: 1,
  "?": 1,
  h: 2,
  e: 2,
  i: 4,
  f: 4,
  q: 8,
  d: 8,
};

/** A native format aligns each item but pads no tail. Items whose width depends on the host give no size. */
function packedSize(format: string): number | undefined {
  let size = 0;
  for (const [, count, code = ""] of format.replace(/^[<>=!@]/, "").matchAll(/(\d*)(\S)/g)) {
    const width = packedWidths[code.toLowerCase()];
    if (!width) return undefined;
    size = alignUp(size, /^[<>=!]/.test(format) ? 1 : width) + width * Number(count || 1);
  }
  return size;
}

export const builtinsApi: Api = {
  call(call, machine) {
    if (call.receiver) return callOnList(call, machine, call.receiver.value);
    const [first] = call.args;
    if (!first || call.callee) return undefined;
    const { value } = first;
    const array = arrayOf(value);
    switch (call.path) {
      case "len": {
        const length = value.kind === "object" ? machine.memory.knownCountOf(value) : array?.shape?.[0];
        return length ? numberValue(length) : unknownValue();
      }
      case "int":
        return value.kind === "number" ? value : unknownValue();
      case "tuple":
      case "list": {
        const items = machine.itemsOf(value);
        return items ? machine.newList(call.place, items) : unknownValue();
      }
      case "bytes":
      case "bytearray":
      case "memoryview":
        return array ? arrayValue("bytes-array", array) : unknownValue();
      case "struct.pack": {
        const size = value.kind === "text" ? packedSize(value.text) : undefined;
        return size
          ? arrayValue("bytes-array", { ...shaped([constant(size)]), dtype: codedType("B") })
          : unknownValue();
      }
      case "ctypes.sizeof": {
        const type = array ? undefined : dtypeOf(first);
        return type ? numberValue(sizeOf(type)) : unknownValue();
      }
      case "array.array":
        return arrayValue("array", {
          ...unknownShape(),
          dtype: value.kind === "text" ? codedType(value.text) : undefined,
        });
      default:
        return undefined;
    }
  },

  binary(operator, left, right, machine) {
    if (left.value.kind !== "object") return undefined;
    const [before, after] = [machine.itemsOf(left.value), machine.itemsOf(right.value)];
    const place = { ...machine.frame.routine.place };
    return operator === "+" && before && after ? machine.newList(place, [...before, ...after]) : unknownValue();
  },
};
