// `cl::Buffer`, the transfers to and from it, and shared virtual memory.
import { sizeOf, times } from "../../model/quantity";
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, libraryNameOf } from "../../trace/types";
import { integerOf, numberValue, success, type Value } from "../../trace/values";
import {
  allocate,
  allocateShared,
  constantNamed,
  createBuffer,
  needCopyRanges,
  needRange,
  elementsBetween,
  mapMemory,
  transfer,
  transferRect,
} from "../opencl";
import { isMemory } from "../opencl/wrapper-classes";

function isIterator({ type, value }: Operand): boolean {
  const kind = bareOf(type)?.kind;
  return (
    kind === "pointer" || kind === "array" || value.kind === "pointer" || /iterator$/.test(libraryNameOf(type) ?? "")
  );
}

/** `([context or queue,] [properties,] flags, size, [host])`, or `([context or queue,] begin, end, ...)`. */
export function constructBuffer(call: Call, interpreter: Interpreter): Value {
  const [first] = call.args;
  if (first && isMemory(first)) return first.value;
  const isFlags =
    (first?.value.kind === "symbol" && first.value.path.startsWith("CL_")) ||
    first?.value.kind === "number" ||
    bareOf(first?.type)?.kind === "scalar" ||
    (!first?.type && call.args.length === 2);
  const rest = call.args.slice(first && (isFlags || isIterator(first)) ? 0 : 1);
  const [begin, second, third] = libraryNameOf(rest[0]?.type) === "std::vector" ? rest.slice(1) : rest;
  if (!begin || !second || !isIterator(begin)) return createBuffer(interpreter, call, [begin, second, third]);
  const elements = elementsBetween(interpreter, begin, second);
  const bytes = elements.type && elements.count && times(elements.count, sizeOf(elements.type));
  const isReadOnly = integerOf(third?.value) === 1;
  const flags = isReadOnly ? { value: numberValue(constantNamed("CL_MEM_READ_ONLY") ?? 0) } : undefined;
  const memory = allocate(interpreter, call, { size: bytes && { value: numberValue(bytes) }, flags });
  transfer(interpreter, call, { memory, direction: "upload", host: begin, elements });
  return memory;
}

/** `cl::copy([queue,] begin, end, buffer)` and `cl::copy([queue,] buffer, begin, end)`. */
export function copyRange(call: Call, interpreter: Interpreter): Answer {
  const [first, second, third] = call.args.slice(-3);
  if (!first || !second || !third) return undefined;
  const [buffer, begin, end] = isMemory(first) ? [first, second, third] : [third, first, second];
  const direction = buffer === first ? "download" : "upload";
  transfer(interpreter, call, {
    memory: buffer.value,
    direction,
    host: begin,
    elements: elementsBetween(interpreter, begin, end),
  });
  return success;
}

/** The queue's methods, and the free functions of the same names that use the default queue. */
export function enqueueTransfer(call: Call, interpreter: Interpreter): Answer {
  const [buffer, , offset, size, host] = call.args;
  if (call.name === "enqueueCopyBuffer") needCopyRanges(interpreter, call, call.args);
  if (call.name === "enqueueFillBuffer") needRange(interpreter, call, [buffer, offset, size]);
  if (call.name === "enqueueMapBuffer") needRange(interpreter, call, [buffer, size, host]);
  const [, verb, shape] = /^enqueue(Write|Read|Map)Buffer(Rect)?$/.exec(call.name) ?? [];
  if (!buffer || verb === undefined) return undefined;
  if (verb === "Map") return mapMemory(interpreter, call, buffer.value);
  const direction = verb === "Write" ? "upload" : "download";
  if (shape) transferRect(interpreter, call, buffer.value, direction, call.args.slice(5));
  else transfer(interpreter, call, { memory: buffer.value, direction, host, size, offset });
  return success;
}

export function allocateSvm({ typeArguments: [element] }: Call, interpreter: Interpreter): Answer {
  if (typeof element !== "object") return undefined;
  return {
    value: allocateShared(interpreter, undefined, element),
    type: { kind: "library", name: "std::unique_ptr", args: [element], role: "container" },
  };
}
