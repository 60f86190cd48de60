// The Khronos C++ bindings: cl.hpp, cl2.hpp and opencl.hpp.
import { isDefinedByProject, projectDefines } from "../own-code";
import type { Answer, Call, Interpreter, Library } from "../../trace/library";
import { bareOf, elementTypeOf, libraryNameOf } from "../../trace/types";
import { nullValue, quantityOf, success } from "../../trace/values";
import {
  allocate,
  constructDescriptor,
  createKernels,
  createProgram,
  createSubBuffer,
  regionAt,
  kernelInfo,
  localValue,
  samplerValue,
} from "../opencl";
import { constructKernel, isKernel, isLibraryMethod, libraryClassOf, rawHandleOf } from "../opencl/wrapper-classes";
import type { LibraryContext, LibrarySet } from "../registration";
import { setArgument } from "./arguments";
import { allocateSvm, constructBuffer, copyRange, enqueueTransfer } from "./buffers";
import { bindFunctor, callFunctor, constructFunctor, isFunctor, isFunctorClass } from "./functors";
import { constructImage, noteImageTransfer } from "./images";
import { constructRange, enqueueKernel } from "./launches";

const entryNames: readonly string[] =
  `setArg enqueueNDRangeKernel enqueueTask KernelFunctor make_kernel EnqueueArgs createKernels
  enqueueWriteBuffer enqueueReadBuffer enqueueWriteBufferRect enqueueReadBufferRect enqueueMapBuffer`.split(/\s+/);

/** The library's class, where a subclass takes its constructors over with `using`. */
function inheritedClass(call: Call, interpreter: Interpreter): string | undefined {
  const type = call.receiver?.type;
  const base = call.args.length > 1 && bareOf(type)?.kind === "record" ? libraryClassOf(type, "cl::") : undefined;
  return type && base && !projectDefines(interpreter, { kind: "constructor", type }, call) ? base : undefined;
}

function construct(call: Call, interpreter: Interpreter): Answer {
  const { args } = call;
  const [first] = args;
  const path = inheritedClass(call, interpreter) ?? call.path;
  // A project that does without the bindings may have a namespace `cl` of its own.
  if (path === call.path && bareOf(call.receiver?.type)?.kind === "record") return undefined;
  if (isFunctorClass(path)) return constructFunctor(call, interpreter);
  if (path === "cl::NDRange" || path === "cl::EnqueueArgs") return constructRange(call);
  if (!first && path === "cl::ImageFormat") return call.receiver;
  if (!first) return path.startsWith("cl::") && bareOf(call.receiver?.type)?.kind === "library" ? nullValue : undefined;
  const isCopy = libraryClassOf(first.type, path) !== undefined || libraryNameOf(first.type) === "cl_program";
  if (path === "cl::ImageFormat") return constructDescriptor(call, interpreter);
  if (path.startsWith("cl::Image")) return constructImage(call, interpreter);
  switch (path) {
    case "cl::Kernel":
      return constructKernel(interpreter, call);
    case "cl::Program":
      if (isCopy) return first.value;
      // After a list of devices come binaries, or the names of built-in kernels.
      if (libraryNameOf(elementTypeOf(args[1]?.type)) === "cl::Device") return createProgram(interpreter, call);
      return createProgram(
        interpreter,
        call,
        interpreter.textOf(libraryNameOf(first.type) === "cl::Context" ? (args[1] ?? first) : first),
      );
    case "cl::Buffer":
      return constructBuffer(call, interpreter);
    case "cl::BufferGL":
      return isCopy ? first.value : allocate(interpreter, call, { flags: args[1] });
    case "cl::Sampler":
      return samplerValue;
    case "cl::Memory":
      return first.value;
    default:
      return undefined;
  }
}

function query(call: Call, interpreter: Interpreter, context: LibraryContext): Answer {
  const [name] = call.typeArguments;
  const asked = typeof name === "object" ? libraryNameOf(name) : undefined;
  return call.receiver && asked
    ? kernelInfo(interpreter, context, call.receiver.value, asked, call.args[0]?.value)
    : undefined;
}

function method(call: Call, interpreter: Interpreter, context: LibraryContext): Answer {
  const { receiver, name, args } = call;
  if (!receiver) return undefined;
  const isOwn = libraryClassOf(receiver.type, "cl::") !== undefined || isKernel(receiver);
  if (name === "setArg" && args.length > 1) return setArgument(call, interpreter, receiver.value);
  noteImageTransfer(call, interpreter);
  if (name.startsWith("enqueue"))
    return enqueueKernel(call, interpreter) ?? enqueueTransfer(call, interpreter) ?? inert(call, interpreter, isOwn);
  if (name === "createSubBuffer")
    return createSubBuffer(interpreter, call, [receiver, args[0], ...regionAt(interpreter, args[2])]);
  if (name === "createKernels" && args[0]) {
    createKernels(interpreter, call, receiver.value, {
      container: interpreter.locate(interpreter.dereference(args[0])),
    });
    return success;
  }
  if (!isOwn) return undefined;
  if (name === "get") return rawHandleOf(receiver);
  if (name === "getKernel" || name === "clone") return { value: receiver.value };
  if (name === "bind") return bindFunctor(call, interpreter, receiver.value);
  return (
    (name === "getInfo" || name === "getArgInfo" ? query(call, interpreter, context) : undefined) ??
    inert(call, interpreter, true)
  );
}

/** No other method binds an argument, or changes which object a wrapper holds. */
function inert(call: Call, interpreter: Interpreter, isOwn: boolean): Answer {
  if (!isOwn) return undefined;
  const result = interpreter.skipInert({
    ...call,
    receiver: undefined,
    args: call.args.filter(({ type }) => !libraryClassOf(type, "cl::")),
  });
  return /^(?:get|enqueueMap)/.test(call.name) ? result : success;
}

function freeFunction(call: Call, interpreter: Interpreter): Answer {
  const {
    name,
    args: [size],
  } = call;
  if (name === "Local" || name === "__local") return localValue(quantityOf(size?.value), size?.place);
  if (name === "copy") return copyRange(call, interpreter);
  if (name === "allocate_svm" || name === "allocate_pointer") return allocateSvm(call, interpreter);
  if (name === "mapSVM" || name === "unmapSVM") return success;
  return enqueueTransfer(call, interpreter) ?? inert(call, interpreter, true);
}

function bindings(context: LibraryContext): Library {
  return {
    entryNames: [...entryNames, "cl::Buffer", "cl::Kernel"],
    call(call, interpreter) {
      const { callee, receiver } = call;
      if (call.form !== "call") return construct(call, interpreter);
      if (callee && isFunctor(callee)) return callFunctor(call, interpreter, callee);
      if (callee)
        return call.args.length === 0 && (libraryClassOf(callee.type, "cl::") || isKernel(callee))
          ? rawHandleOf(callee)
          : undefined;
      if (receiver) return isLibraryMethod(call, interpreter, "cl::") ? method(call, interpreter, context) : undefined;
      return call.path.startsWith("cl::") && !isDefinedByProject(call, interpreter)
        ? freeFunction(call, interpreter)
        : undefined;
    },
  };
}

export const openClHpp: LibrarySet = {
  language: "c",
  usedIf: [...entryNames, "CommandQueue", "NDRange"],
  make: (context) => [bindings(context)],
};
