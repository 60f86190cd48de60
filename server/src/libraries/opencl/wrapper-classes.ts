// What the C++ bindings have in common: classes that wrap one handle, and a method that binds by size or by type.
import { builtinType } from "../../layout/library-types";
import type { Type } from "../../model/types";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, libraryNameOf } from "../../trace/types";
import { handlesIn, nullValue, type Value } from "../../trace/values";
import { projectDefines } from "../own-code";
import { createKernel } from "./kernels";

/** The library's class that a type is or derives from. */
export function libraryClassOf(type: Type | undefined, namespace: string): string | undefined {
  const bare = bareOf(type);
  if (bare?.kind === "record") return bare.bases.map((base) => libraryClassOf(base.type, namespace)).find(Boolean);
  const name = libraryNameOf(type);
  return name?.startsWith(namespace) ? name : undefined;
}

/** `setArg<cl_uint>(0, count)` converts its value first. */
export function asTypeArgument({ typeArguments: [type] }: Call, interpreter: Interpreter, value: Operand): Operand {
  return typeof type === "object" ? interpreter.convert(value, type) : value;
}

/** Whether a method may be the library's: the object is of one of its classes or of none that is known. */
export function isLibraryMethod(call: Call, interpreter: Interpreter, namespace: string): boolean {
  const type = bareOf(call.receiver?.type) ? call.receiver?.type : call.receiver?.cell?.type;
  const bare = bareOf(type);
  if (!bare) return true;
  if (bare.kind !== "record") return libraryClassOf(type, namespace) !== undefined;
  const target = { kind: "method", name: call.path, receiver: type } as const;
  return libraryClassOf(type, namespace) !== undefined && !projectDefines(interpreter, target, call);
}

export function isKernel({ value, type }: Operand): boolean {
  return (
    handlesIn(value, "kernel").length > 0 ||
    /^(?:cl_kernel|cl::Kernel|boost::compute::kernel)$/.test(libraryNameOf(type) ?? "")
  );
}

export function isMemory({ value, type }: Operand): boolean {
  return (
    handlesIn(value, "memory").length > 0 ||
    /^(?:cl_mem|cl::(?:Buffer\w*|Memory)|boost::compute::buffer)$/.test(libraryNameOf(type) ?? "")
  );
}

/** The C handle inside a wrapper, as `buffer()` and `buffer.get()` give it. It is the same location. */
export function rawHandleOf(wrapper: Operand): Operand {
  const isImage = /::(?:[Ii]mage|opengl_texture)/.test(libraryNameOf(wrapper.type) ?? "");
  const isSampler = /[Ss]ampler$/.test(libraryNameOf(wrapper.type) ?? "");
  const name = isKernel(wrapper)
    ? "cl_kernel"
    : isSampler
      ? "cl_sampler"
      : isMemory(wrapper) || isImage
        ? "cl_mem"
        : "cl_program";
  return { ...wrapper, type: builtinType(name, "c++") };
}

/** From `(program, name)`, or from another handle to share. */
export function constructKernel(interpreter: Interpreter, call: Call, isCallable?: boolean): Value {
  const [first, name] = call.args;
  if (!first) return nullValue;
  if (!name || isKernel(first)) return first.value;
  // A class of another library that has the same name may be given a file's name.
  if (first.value.kind === "text") return interpreter.skipInert({ ...call, receiver: undefined }).value;
  return createKernel(interpreter, call, { program: first.value, name, isCallable });
}

const handleTypes: readonly string[] = ["cl_kernel", "cl_mem", "cl_program", "cl::Kernel", "cl::Buffer", "cl::Program"];

/** An object of one of the project's classes, as the handle that it converts to where a library's function takes one. */
function asHandle(operand: Operand, interpreter: Interpreter): Operand {
  if (bareOf(operand.type)?.kind !== "record" || handlesIn(operand.value).length > 0) return operand;

  const to = handleTypes
    .flatMap((name) => builtinType(name, "c++") ?? [])
    .find((type) => projectDefines(interpreter, { kind: "conversion", to: type }, { args: [operand] }));
  return interpreter.convert(operand, to);
}

export function withHandles(call: Call, interpreter: Interpreter): Call {
  return { ...call, args: call.args.map((argument) => asHandle(argument, interpreter)) };
}
