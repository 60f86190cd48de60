// The OpenCL C API, whether it is linked in or loaded at run time under other names.
import { constantNamed, constructDescriptor } from "../opencl";
import { withHandles } from "../opencl/wrapper-classes";
import { isDefinedByProject } from "../own-code";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { holderName } from "../../trace/paths";
import type { Type } from "../../model/types";
import { bareOf } from "../../trace/types";
import { integerOf, nullValue, numberValue, singleOf, success, type Value } from "../../trace/values";
import type { LibraryContext, LibrarySet } from "../registration";
import { kernelFunctions } from "./kernels";
import { memoryFunctions } from "./memory";
import type { Model } from "./model";

/** By name, without the `cl`. */
const models: ReadonlyMap<string, Model> = new Map(Object.entries({ ...kernelFunctions, ...memoryFunctions }));

const entryNames: readonly string[] = [...models].flatMap(([name, { isEntry }]) => (isEntry ? `cl${name}` : []));

function isHandleType(type: Type): boolean {
  const bare = bareOf(type);
  return bare?.kind === "library" && bare.role === "handle" && bare.name.startsWith("cl_");
}

/** Loaders keep a function under its own name with a prefix or a suffix. Extensions end in their vendor's name. */
const apiName = /^(?:__clew|(?:\w*_|p|pfn|fn)?cl)([A-Z][A-Za-z\d]*?)(?:ARM|KHR|_\w+)?$/;
const hasNoEffectOnKernels =
  /^(?:Retain|Release|Get|Set|Enqueue|Build|Compile|Link|Finish|Flush|Wait|Create|Unload|SVM)/;
/** They write nothing but the event. */
const readsListOfObjects = /^Enqueue(?:Acquire|Release|MigrateMem)/;
const looksUpSymbols = /sym|proc|resolve|address|load|lookup|func/i;

/** The name of the variable or member that a function pointer is called through. */
function pointerName({ callee }: Call): string {
  const step = callee?.cell?.path.step;
  return step?.kind === "global" || step?.kind === "field" ? holderName(step) : "";
}

/** `dlsym(library, "clCreateKernel")`, `GetProcAddress`, or a project's own function of that kind. */
function loadedFunction(call: Call, interpreter: Interpreter): Answer {
  if (!call.callee && !looksUpSymbols.test(call.name)) return undefined;
  const [beforeLast, last] = [call.args.at(-2), call.args.at(-1)];
  const functionNamed = (operand: Operand | undefined): Value | undefined => {
    const name = singleOf(operand?.value);
    const isApi = name?.kind === "text" && name.text.startsWith("cl") && models.has(name.text.slice("cl".length));
    return isApi ? { kind: "symbol", path: name.text, from: interpreter.frame.callable } : undefined;
  };
  const stored = functionNamed(beforeLast);
  if (!stored || last?.value.kind !== "pointer") return functionNamed(last);
  // As with libuv's `uv_dlsym`, the function goes where the last argument points.
  interpreter.heap.store(last.value.cell, stored);
  return success;
}

export function cApi(context: LibraryContext): Library {
  return {
    entryNames,
    stubNames: [...models.keys()].map((name) => `cl${name}`),
    // A handle is a pointer, so a zero in one is no number.
    convert: ({ value }, to) => (integerOf(value) === 0 && isHandleType(to) ? nullValue : undefined),
    call(call, interpreter) {
      if (call.form !== "call") return call.path.startsWith("cl_") ? constructDescriptor(call, interpreter) : undefined;
      const written = call.name || pointerName(call);
      const name = written.includes("cl") ? apiName.exec(written)?.[1] : undefined;
      // A function with a prefix may be the project's own wrapper, with other parameters.
      const isApi = name !== undefined && (call.name === "" || /^(?:cl|__clew)[A-Za-z\d]+$/.test(written));
      if (!isApi) return loadedFunction(call, interpreter);
      const model = models.get(name);
      if (model)
        return call.args.length === model.arity
          ? (model.run(withHandles(call, interpreter), interpreter, context) ?? success)
          : undefined;
      // Many projects name their own helpers like the API.
      if (!hasNoEffectOnKernels.test(name) || isDefinedByProject(call, interpreter)) return undefined;
      const args = readsListOfObjects.test(name) ? call.args.slice(-1) : call.args;
      const result = interpreter.skipInert({ ...call, args, receiver: undefined, callee: undefined });
      return /^(?:Create|Link|GetExtension|EnqueueMap)/.test(name) ? result : success;
    },
    symbol(path) {
      const value = path === "CL_SUCCESS" || path === "CL_FALSE" ? 0 : path === "CL_TRUE" ? 1 : constantNamed(path);
      return value === undefined ? undefined : numberValue(value);
    },
  };
}

export const cApiLibrary: LibrarySet = {
  language: "c",
  // Code that uses a C++ binding still calls the C API now and then.
  usedIf: [...entryNames, "cl_kernel", "cl_mem", "CommandQueue", "NDRange"],
  make: (context) => [cApi(context)],
};
