// OpenCL.Net has the C API's functions as static methods of `Cl`, which pin whatever object they are given. Its generic
// overloads and extension methods count in elements, which they measure with `Marshal.SizeOf`.
import { handleType } from "../../languages/csharp/library-types";
import { declarable } from "../../languages/csharp/types";
import type { Type } from "../../model/types";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { argumentOf } from "../../trace/library";
import { bareOf, elementTypeOf, libraryNameOf } from "../../trace/types";
import { handlesIn, integerOf, isNull, numberValue, singleOf, success, type Value } from "../../trace/values";
import { cApi } from "../c-api";
import { typeArgument } from "../collections/arrays";
import { bindLocal, bindPointer, bindValue, bytesOf, callC, copyArray, nothing } from "../dotnet-opencl/operations";
import { allKernels, reportSuccess, type Target, typedBuffer } from "../dotnet-opencl/operations";
import { isOwnMethod } from "../dotnet";
import { intType, staticOwnerOf, typeOf } from "../dotnet/types";
import { createKernel, createProgram, launch } from "../opencl";
import type { LibraryContext, LibrarySet } from "../registration";

function typeOfSort(sort: string): Type | undefined {
  return handleType(sort === "memory" || sort === "image" ? "IMem" : sort.charAt(0).toUpperCase() + sort.slice(1));
}

/** With a type argument that is written out, an `int` is the length of an array in local memory. */
function isLength(call: Call, value: Operand): boolean {
  return call.typeArguments.length > 0 && value.type === intType;
}

function bindObject(interpreter: Interpreter, call: Call, target: Target, object: Operand): void {
  const isPointer = singleOf(object.value)?.kind === "null" || typeOf(object)?.kind === "pointer";
  if (isPointer && libraryNameOf(object.type) === undefined) bindPointer(interpreter, call, target, object);
  else bindValue(interpreter, call, target, object);
}

function buffer(interpreter: Interpreter, call: Call, flags: Operand | undefined, contents: Operand): Operand {
  const element = declarable(typeArgument(call)) ?? elementTypeOf(typeOf(contents));
  return {
    value: typedBuffer(interpreter, call, flags, contents, element, true),
    type: handleType("IMem", element && [element]),
  };
}

function copyElements(
  interpreter: Interpreter,
  call: Call,
  memory: Operand,
  [array, offset, length]: readonly (Operand | undefined)[],
): Value {
  const direction = call.name.includes("Read") ? "download" : "upload";
  const start =
    offset &&
    (isNull(offset.value) ? offset : bytesOf(interpreter, call, offset.value, elementTypeOf(typeOf(array)), true));
  const count = integerOf(length?.value) === -1 ? undefined : length?.value;
  copyArray(interpreter, call, { memory: memory.value, direction, array, offset: start, count, isMarshalled: true });
  return success;
}

function callOverload(call: Call, interpreter: Interpreter): Answer {
  const { name, args } = call;
  const [first, second, third, fourth] = args;
  if (first && !third && name === "CreateKernelsInProgram") return allKernels(interpreter, call, first.value);
  if (!first || !second || !third) return undefined;
  const target = { kernel: first.value, index: second };
  if (name === "SetKernelArg") {
    if (fourth) bindObject(interpreter, call, { ...target, size: third }, fourth);
    else if (!isLength(call, third)) bindValue(interpreter, call, target, third, true);
    else
      bindLocal(
        interpreter,
        call,
        { ...target, size: bytesOf(interpreter, call, third.value, typeArgument(call), true) },
        third,
      );
    return success;
  }
  if (
    name === "CreateBuffer" &&
    args.length === 4 &&
    (call.typeArguments.length > 0 || bareOf(typeOf(third))?.kind !== "scalar")
  ) {
    reportSuccess(interpreter, fourth);
    return buffer(interpreter, call, second, third);
  }
  if (!/^Enqueue(?:Read|Write)Buffer$/.test(name)) return undefined;
  if (args.length === 7) return copyElements(interpreter, call, second, [fourth]);
  // The overload that counts in bytes takes native integers.
  const isCounted = [fourth, args[4]].some((one) => one?.type?.kind === "alias" && !one.type.name.startsWith("n"));
  return isCounted || call.typeArguments.length > 0
    ? copyElements(interpreter, call, second, [args[5], fourth, args[4]])
    : undefined;
}

/** What `kernel.SetKernelArg(value)` gives, to bind the next argument with. */
interface Chain {
  readonly kernel: Value;
  readonly index: number;
}

function bindNext(interpreter: Interpreter, call: Call, object: Operand, value: Operand): Value {
  const chain = singleOf(object.value);
  const isFirst = libraryNameOf(object.type) === "cl_kernel" || handlesIn(object.value, "kernel").length > 0;
  const next =
    chain?.kind === "handle" && chain.sort === "chain"
      ? (chain.data as Chain)
      : isFirst
        ? { kernel: object.value, index: 0 }
        : undefined;
  const lost = interpreter.unknown("a chain of arguments is not followed", call.place, [object.value]);
  const target = next ?? {
    kernel: interpreter.anyOf([lost, ...handlesIn(object.value, "chain").map(({ data }) => (data as Chain).kernel)]),
    index: { value: lost },
  };
  if (isLength(call, value)) bindLocal(interpreter, call, target, value);
  else bindValue(interpreter, call, target, value, true);
  const data: Chain | undefined = next && { kernel: next.kernel, index: next.index + 1 };
  return data
    ? { kind: "handle", sort: "chain", key: `chain ${interpreter.keyAt(call.place)} ${data.index}`, data }
    : lost;
}

function callExtension(call: Call, interpreter: Interpreter, object: Operand): Answer {
  const { name, args } = call;
  const [first, second] = args;
  if (!first) return undefined;
  if (name === "SetKernelArg" && !second) return bindNext(interpreter, call, object, first);
  const owner = typeOf(object);
  if (owner && (owner.kind !== "opaque" || !/^(?:Context|CommandQueue)$/.test(owner.name))) return undefined;
  if (name === "CreateBuffer" && args.length <= 3)
    return buffer(interpreter, call, argumentOf(call, 1, "flags"), first);
  if (/^CompileKernel(?:FromSource)?$/.test(name) && second) {
    const program = createProgram(interpreter, call, first.value);
    return { value: createKernel(interpreter, call, { program, name: second }), type: typeOfSort("kernel") };
  }
  if (name === "EnqueueKernel") {
    // Which of the further numbers are global sizes depends on the overload.
    launch(interpreter, call, { kernel: first, extents: second && args.length === 2 ? [second.value] : undefined });
    return numberValue(0);
  }
  const isCopy = /^(?:Enqueue)?(?:WriteTo|ReadFrom)Buffer$/.test(name) && owner;
  return isCopy
    ? copyElements(interpreter, call, first, [second, argumentOf(call, 2, "offset"), argumentOf(call, 3, "length")])
    : undefined;
}

function openClNet(context: LibraryContext): Library {
  const api = cApi(context);
  const extensions = ["CompileKernel", "CompileKernelFromSource", "EnqueueKernel", "WriteToBuffer", "ReadFromBuffer"];
  return {
    entryNames: [
      ...(api.entryNames ?? []).map((name) => name.slice("cl".length)),
      ...extensions,
      "EnqueueWriteToBuffer",
      "EnqueueReadFromBuffer",
    ],

    call(call, interpreter) {
      const { name, args, object } = call;
      if (object)
        return /Kernel|Buffer/.test(name) && !isOwnMethod(call, interpreter)
          ? callExtension(call, interpreter, object)
          : undefined;
      const owner = staticOwnerOf(call);
      if (owner !== "Cl" && (owner !== "" || !/^(?:Create|Enqueue|SetKernelArg)/.test(name))) return undefined;
      // These give what they were asked for, and no status.
      if (name.startsWith("Get")) return interpreter.skipInert(call);
      const inC =
        name === "CreateBuffer" && args.length === 4 ? [...args.slice(0, 3), nothing, ...args.slice(3)] : args;
      return callOverload(call, interpreter) ?? callC(api, interpreter, call, name, inC, typeOfSort);
    },
  };
}

export const openClNetLibrary: LibrarySet = {
  language: "csharp",
  usedIf: ["Cl", "CompileKernel", "CompileKernelFromSource"],
  make: (context) => [openClNet(context)],
};
