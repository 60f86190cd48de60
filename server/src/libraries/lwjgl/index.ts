// LWJGL 3, and LWJGL 2 where it is the same. Its functions are the C API's, but a buffer stands for both a pointer and a
// size: the bytes from its position to its limit. Handles are `long`s, and `clSetKernelArg1i` and its family name a type.
import type { Place } from "../../base/source";
import { variableType } from "../../languages/java/types";
import type { Transfer } from "../../model/host-facts";
import { sizeOf } from "../../model/quantity";
import { scalar, type Type } from "../../model/types";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, elementTypeOf as pointeeTypeOf } from "../../trace/types";
import { handlesIn, integerOf, isNull, nullValue, numberValue, success, type Value } from "../../trace/values";
import { cApi } from "../c-api";
import { isStaticCall, libraryClassOf } from "../java-lang";
import { arrayLength, isArray } from "../collections/arrays";
import { importsPackage } from "../java-lang/imports";
import {
  addressOf,
  bufferIn,
  bufferValue,
  elementTypeOf,
  nativeBuffer,
  originOf,
  remainingIn,
  unflippedIn,
} from "../java-nio/buffers";
import { allocate, bind, callSetter, createProgram, launch, mapMemory, numbersIn, transfer } from "../opencl";
import type { LibraryContext, LibrarySet } from "../registration";
import { callAllocator } from "./memory";

const suffixes: Readonly<Record<string, string>> = {
  b: "Byte",
  s: "Short",
  i: "Int",
  l: "Long",
  f: "Float",
  d: "Double",
  p: "Pointer",
};
const typedSetter = /^clSetKernelArg([1-4])([bsilfdp])$/;
const typedSetters = [1, 2, 3, 4].flatMap((lanes) =>
  Object.keys(suffixes).map((suffix) => `clSetKernelArg${lanes}${suffix}`),
);
const memoryType = variableType("cl_mem", "");
const nothing: Operand = { value: nullValue };

/** A buffer or an array, as the C API gets it. */
interface HostData {
  readonly pointer: Operand;
  readonly element?: Type;
  readonly count: Value;
  readonly onManagedHeap?: Place;
  readonly startsAfter?: Place;
}

function hostDataIn(interpreter: Interpreter, operand: Operand | undefined): HostData | undefined {
  const buffer = bufferIn(interpreter, operand);
  if (!operand || isNull(operand.value)) return undefined;
  if (!buffer)
    return isArray(operand)
      ? { pointer: operand, element: pointeeTypeOf(operand.type), count: arrayLength(interpreter, operand) }
      : undefined;
  const [count, onManagedHeap] = [remainingIn(interpreter, buffer), originOf(interpreter, buffer)?.onHeap];
  return {
    pointer: { ...operand, ...addressOf(interpreter, buffer), cell: undefined },
    element: elementTypeOf(buffer.kind),
    count,
    onManagedHeap,
    startsAfter: unflippedIn(interpreter, buffer),
  };
}

function bytesOf(interpreter: Interpreter, { element, count }: HostData): Operand {
  return {
    value: element
      ? interpreter.calculate("*", count, numberValue(sizeOf(element)))
      : interpreter.unknown("the size is not known", undefined),
  };
}

function copy(
  interpreter: Interpreter,
  call: Call,
  memory: Value,
  direction: Transfer["direction"],
  host: Operand | undefined,
  offset?: Operand,
): void {
  const data = hostDataIn(interpreter, host);
  if (data)
    transfer(interpreter, call, {
      memory,
      direction,
      host: data.pointer,
      size: bytesOf(interpreter, data),
      offset,
      onManagedHeap: data.onManagedHeap,
      startsAfter: direction === "upload" ? data.startsAfter : undefined,
    });
  else if (host) interpreter.demand(host.value, "optional");
}

/** What is as wide as a pointer is a memory object, unless it is known to be a number. */
function bindPointer(interpreter: Interpreter, call: Call, kernel: Value, index: Operand, value: Operand): void {
  const type = value.value.kind === "number" && !isNull(value.value) ? scalar("size_t") : memoryType;
  bind(interpreter, call, { kernel, index, value: { ...value, type }, sends: "value" });
}

function setTyped(call: Call, interpreter: Interpreter, lanes: number, kind: string): void {
  const [kernel, index, first] = call.args;
  const element = elementTypeOf(kind);
  if (!kernel || !index || !first || !element) return;
  if (kind === "Pointer" || (kind === "Long" && lanes === 1 && handlesIn(first.value).length > 0))
    return bindPointer(interpreter, call, kernel.value, index, first);
  // Only old releases have setters of three values, and whether they send a fourth is not established.
  const type: Type = lanes === 1 ? element : { kind: "array", element, length: lanes === 3 ? undefined : lanes };
  bind(interpreter, call, {
    kernel: kernel.value,
    index,
    value: first,
    sends: { kind: "data", type, numbers: numbersIn(first.value) },
  });
}

/** With a buffer, an array, the size of local memory, or in LWJGL 2 a memory object. */
function setArgument(call: Call, interpreter: Interpreter, kernel: Value, index: Operand, value: Operand): void {
  const data = hostDataIn(interpreter, value);
  const isObject =
    handlesIn(value.value).length > 0 || /^CL(?:Mem|Sampler)$/.test(libraryClassOf(interpreter, value) ?? "");
  if (data?.onManagedHeap)
    transfer(interpreter, call, {
      memory: nullValue,
      direction: "upload",
      host: data.pointer,
      onManagedHeap: data.onManagedHeap,
    });
  const first = data && interpreter.dereference(data.pointer);
  if (
    first &&
    integerOf(data.count) === 1 &&
    (data.element === elementTypeOf("Pointer") || handlesIn(first.value).length > 0)
  ) {
    bindPointer(interpreter, call, kernel, index, {
      ...value,
      value: first.value,
      provenance: first.provenance ?? value.provenance,
    });
  } else if (data?.element && !data.onManagedHeap) {
    interpreter.demand(data.count, "required");
    const length = integerOf(data.count);
    const type: Type = length === 1 ? data.element : { kind: "array", element: data.element, length };
    bind(interpreter, call, { kernel, index, value, size: bytesOf(interpreter, data), sends: { kind: "data", type } });
  } else if (isObject) bindPointer(interpreter, call, kernel, index, value);
  else if (bareOf(value.type)?.kind === "scalar" || value.value.kind === "number") {
    bind(interpreter, call, { kernel, index, value, size: value, sends: { kind: "null" } });
  } else bind(interpreter, call, { kernel, index, value: { ...value, type: undefined }, sends: "value" });
}

function createBuffer(call: Call, interpreter: Interpreter): Value {
  const given = call.args[2];
  const data = hostDataIn(interpreter, given);
  const memory = allocate(interpreter, call, { size: data ? undefined : given, flags: call.args[1] });
  if (data) copy(interpreter, call, memory, "upload", given);
  return memory;
}

function launchKernel(call: Call, interpreter: Interpreter): void {
  const [, kernel, dimensions] = call.args;
  const count = integerOf(dimensions?.value) ?? 0;
  const { heap } = interpreter;
  const [extents, local] = call.args.slice(4, 6).map((operand) => {
    const sizes = isNull(operand.value) ? undefined : bufferIn(interpreter, operand);
    return sizes && count > 0 && count <= 3
      ? Array.from({ length: count }, (_, index) => heap.load(heap.element(sizes.cell, index)))
      : undefined;
  });
  if (kernel) launch(interpreter, call, { kernel, extents, local });
}

function lwjgl(context: LibraryContext): Library {
  const api = cApi(context);

  function callApi(call: Call, interpreter: Interpreter): Answer {
    const { name, args } = call;
    const [first, second, third] = args;
    const [, lanes, suffix = ""] = typedSetter.exec(name) ?? [];
    if (lanes) setTyped(call, interpreter, Number(lanes), suffixes[suffix] ?? "");
    else if (name === "clSetKernelArg" && first && second && third && args.length === 3)
      setArgument(call, interpreter, first.value, second, third);
    else if (name === "clSetKernelArgSVMPointer" && first && second)
      bind(interpreter, call, {
        kernel: first.value,
        index: second,
        value: third,
        sends: { kind: "memory", keys: [] },
      });
    else if (name === "clEnqueueNDRangeKernel") launchKernel(call, interpreter);
    else if (/^clEnqueue(?:Read|Write)Buffer$/.test(name) && second)
      copy(interpreter, call, second.value, name.includes("Read") ? "download" : "upload", args[4], args[3]);
    else if (name === "clCreateBuffer") return createBuffer(call, interpreter);
    else if (name === "clCreateProgramWithSource") return createProgram(interpreter, call, second?.value);
    else if (name === "clEnqueueMapBuffer" || name === "clSVMAlloc") {
      if (name === "clEnqueueMapBuffer" && second) mapMemory(interpreter, call, second.value);
      return bufferValue(
        nativeBuffer(interpreter, call, "Byte", args[name === "clSVMAlloc" ? 2 : 5]?.value ?? nullValue),
      );
    } else {
      // The status goes to a buffer, where it is not followed.
      const inC =
        name === "clEnqueueTask"
          ? [...args, nothing]
          : name.startsWith("clCreate")
            ? [...args.slice(0, -1), nothing]
            : args;
      return api.call?.({ ...call, args: inC }, interpreter);
    }
    return success;
  }

  /** LWJGL 2's `CLKernel`. */
  function callOnKernel(call: Call, interpreter: Interpreter, kernel: Operand): Answer {
    const [index, value] = call.args;
    if (!index || !value) return undefined;
    if (call.name === "setArgSize" || bareOf(value.type)?.kind !== "scalar")
      setArgument(call, interpreter, kernel.value, index, value);
    else bind(interpreter, call, { kernel: kernel.value, index, value, sends: "value" });
    return kernel;
  }

  return {
    entryNames: [...(api.entryNames ?? []), ...typedSetters, "setArg", "setArgSize"],

    symbol(path, place, interpreter) {
      const name = path.replace(/^(?:\w+\.)*(?:CL\d\d|MemoryUtil|Pointer)\./, "");
      if (name === "POINTER_SIZE") return numberValue(sizeOf(scalar("size_t")));
      return name === "NULL" ? numberValue(0) : api.symbol?.(name, place, interpreter);
    },

    call(call, interpreter) {
      const { receiver, name } = call;
      if (call.form !== "call") return undefined;
      const isKernel =
        receiver &&
        (handlesIn(receiver.value, "kernel").length > 0 || libraryClassOf(interpreter, receiver) === "CLKernel");
      if (isKernel && /^setArg(?:Size)?$/.test(name)) return callOnKernel(call, interpreter, receiver);
      const isApi =
        /^cl[A-Z]/.test(name) &&
        isStaticCall(call) &&
        (importsPackage(call, "org.lwjgl.opencl") || call.path.startsWith("org.lwjgl."));
      const answer = isApi
        ? callApi(call, interpreter)
        : (callSetter(call, interpreter) ?? callAllocator(call, interpreter));
      return isApi && answer && "kind" in answer && answer.kind === "handle"
        ? { value: answer, type: elementTypeOf("Long") }
        : answer;
    },
  };
}

/** A game that only draws with LWJGL has none of these classes. */
const usedIf = ["CL10", "CL11", "CL12", "CL20", "CL21", "CL22", "CL30"];

export const lwjglLibrary: LibrarySet = { language: "java", usedIf, make: (context) => [lwjgl(context)] };
