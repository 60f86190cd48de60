// Python's own lists and functions, as far as they carry kernel arguments.
import { sizeOf } from "../../../model/quantity";
import type { Api, Call } from "../../flow/api";
import type { Machine } from "../../flow/machine";
import type { Value } from "../../flow/values";
import { numberValue, unknownValue } from "../../flow/values";
import { codedType } from "../scalars";
import { arrayOf, arrayValue, dtypeOf, unknownShape } from "./arrays";

function callOnList(call: Call, machine: Machine, list: Value): Value | undefined {
  if (list.kind !== "object" || list.className !== undefined) return undefined;
  const [item] = call.args;
  if (call.name === "append" && item) machine.memory.append(list, item.value, machine.keyAt(call.place));
  else if (/^(?:extend|insert|remove|pop|sort|reverse|clear)$/.test(call.name))
    machine.memory.setCount(list, unknownValue());
  else return undefined;
  return unknownValue();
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
        return array ? value : unknownValue();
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
