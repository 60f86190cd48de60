// JOCL has the C API's functions, so this only turns its `Pointer`s and `Sizeof`s into what the C model expects.
import { builtinType } from "../../layout/library-types";
import { storedLanes } from "../../layout/scalars";
import { sizeOf } from "../../model/quantity";
import type { Type } from "../../model/types";
import { scalar } from "../../model/types";
import type { Api, Call, Operand, Result } from "../../trace/previous/api";
import { cApi } from "../c/c-api";
import type { Machine } from "../../trace/previous/machine";
import { bareOf, elementOf, pointerTo } from "../../trace/previous/types";
import type { Value } from "../../trace/previous/values";
import { integerOf, keyOf, numberValue, unknownValue } from "../../trace/previous/values";
import { primitiveType } from "../../languages/java/types";
import { mappedBuffer, memoryOf, noteTransfer } from "./nio";

const addressType: Type = pointerTo({ kind: "opaque", name: "void" });

/** The size and the host pointer are arguments of these, and the buffer is an argument or the result. */
const transfers: Readonly<Record<string, { host: number; buffer?: number; isUpload: boolean }>> = {
  clCreateBuffer: { host: 3, isUpload: true },
  clEnqueueWriteBuffer: { host: 5, buffer: 1, isUpload: true },
  clEnqueueReadBuffer: { host: 5, buffer: 1, isUpload: false },
  clSetKernelArg: { host: 3, isUpload: true },
};

function pointerValue(target: Result, origin: Value): Value {
  return { kind: "custom", tag: "pointer", key: keyOf(origin), data: target, inner: origin };
}

function pointerToOperand(machine: Machine, operand: Operand): Value {
  const { value, type } = operand;
  const bare = bareOf(type);
  const memory = memoryOf(value);
  machine.facts.untraced(value);
  if (memory) return pointerValue({ value: memory }, value);
  if (bare?.kind === "array" || (value.kind === "object" && value.element)) return pointerValue({ value, type }, value);
  const isPointer =
    value.kind === "custom" ? value.tag === "pointer" : bare?.kind === "opaque" && bare.name === "Pointer";
  if (isPointer)
    return pointerValue(
      { value: machine.addressOf({ value: unwrapped(operand).value, type: addressType }) },
      unknownValue(),
    );
  if (value.kind === "buffer" || bare?.kind === "library")
    return pointerValue({ value: machine.addressOf(operand) }, value);
  // The static type of a NIO buffer that was not traced still tells its elements.
  const element =
    bare?.kind === "opaque" ? primitiveType(/^(\w+)Buffer$/.exec(bare.name)?.[1]?.toLowerCase() ?? "") : undefined;
  return element ? pointerValue({ value, type: pointerTo(element) }, value) : unknownValue();
}

function unwrapped(operand: Operand): Operand {
  const { value, expression, forwardedFrom } = operand;
  if (value.kind !== "custom" || value.tag !== "pointer") return operand;
  return { ...(value.data as Result), expression, forwardedFrom };
}

function callOpenCl(call: Call, machine: Machine): Result | Value | undefined {
  const answer = cApi.call?.({ ...call, args: call.args.map(unwrapped) }, machine);
  if (call.name === "clEnqueueMapBuffer") return mappedBuffer(call, machine, call.args[1]?.value ?? unknownValue());
  const transfer = transfers[call.name];
  const pointer = transfer && call.args[transfer.host]?.value;
  if (answer && "kind" in answer && pointer?.kind === "custom" && pointer.inner) {
    const buffer = transfer?.buffer === undefined ? answer : call.args[transfer.buffer]?.value;
    noteTransfer(machine, call, pointer.inner, buffer, transfer?.isUpload === true);
  }
  return answer;
}

/** A method that takes `T...` may be given the array itself. */
function arrayPassedAs(value: Value): Operand | undefined {
  const [only, second] = value.kind === "pack" ? value.items : [];
  return only && !second && (bareOf(only.type)?.kind ?? "array") === "array" && only.value.kind !== "buffer"
    ? only
    : undefined;
}

function sizeNamed(path: string): Type | undefined {
  const [, owner, name = ""] = /(?:(\w+)\.)?(\w+)$/.exec(path) ?? [];
  if (name === "BYTES") return primitiveType(owner === "Integer" ? "int" : (owner ?? "").toLowerCase());
  if (owner === "Sizeof" && (name === "size_t" || name === "POINTER")) return scalar("size_t");
  const isSize = (owner ?? "Sizeof") === "Sizeof" && name.startsWith("cl_");
  return isSize ? builtinType(name, "c", [], () => false) : undefined;
}

export const joclApi: Api = {
  call(call, machine) {
    const [first, second] = call.args;
    if (/^cl[A-Z]/.test(call.name)) return callOpenCl(call, machine);
    if (/(?:^|\.)Pointer\.to(?:Buffer)?$/.test(call.path))
      return first && !second ? pointerToOperand(machine, first) : unknownValue();
    const pointer = call.receiver?.value;
    if (call.name !== "withByteOffset" || pointer?.kind !== "custom" || pointer.tag !== "pointer") return undefined;
    const { value, type } = pointer.data as Result;
    const element = (value.kind === "object" ? value.element : undefined) ?? elementOf(type);
    return pointerValue({ value: unknownValue(), type: element && pointerTo(element) }, pointer.inner ?? value);
  },

  name(path) {
    const type = sizeNamed(path);
    // Java has no vectors, so a vector's size is only so many of its elements.
    const isVector = type?.kind === "library" && type.element && type.lanes;
    return (
      type &&
      numberValue(sizeOf(isVector ? { kind: "array", element: type.element, length: storedLanes(type.lanes) } : type))
    );
  },

  index({ value }, index, machine) {
    if (value.kind !== "pack") return undefined;
    const array = arrayPassedAs(value);
    return array
      ? machine.elementAt(array, index.value)
      : (value.items[integerOf(index.value) ?? -1] ?? unknownValue());
  },

  member(object, name, _, machine) {
    const { value } = arrayPassedAs(object.value) ?? object;
    if (value.kind === "pack") return name === "length" ? numberValue(value.items.length) : undefined;
    const [array, another] = name === "length" ? machine.objectsOf(value) : [];
    return array && !another ? numberValue(machine.memory.countOf(array)) : undefined;
  },
};
