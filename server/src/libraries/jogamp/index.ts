// JogAmp's binding, `com.jogamp.opencl`: its programs, kernels and buffers are objects whose methods can be chained.
import { variableType } from "../../languages/java/types";
import { classType } from "../../languages/linking/lowered-file";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, pointerType } from "../../trace/types";
import { handlesIn, numberValue, pointerTo, quantityOf, type Value } from "../../trace/values";
import { newMap, putEntry } from "../collections/maps";
import { isStaticCall, libraryClassOf } from "../java-lang";
import { importsPackage } from "../java-lang/imports";
import { bufferIn, bufferValue, elementTypeOf, nativeBuffer } from "../java-nio/buffers";
import { allocate, anyKernelOf, createKernel, createProgram, launch } from "../opencl";
import type { LibrarySet } from "../registration";
import { rewind, setCount } from "./count";
import { callSetter, declaredKindOf, setters } from "./kernels";
import { unfollowedResult } from "../unknowns";

const makers: readonly string[] = ["createCLKernel", "createCLKernels"];
const launchers: readonly string[] = ["putTask", ...["1", "2", "3", "N"].map((count) => `put${count}DRangeKernel`)];
const ownClass = /^CL(?:Kernel|Program|Context|CommandQueue|Buffer)$/;
const bufferMaker = /^create(Byte|Short|Int|Long|Float|Double)?Buffer$/;

/** A buffer's methods, with the type of their result, unless that is the NIO buffer's own. */
const queries: Readonly<Record<string, string | undefined>> = {
  getBuffer: undefined,
  getNIOSize: "int",
  getNIOCapacity: "int",
  getCLCapacity: "int",
  getCLSize: "long",
};

function objectOfClass(name: string, value: Value): Operand {
  return { value, type: variableType(name, "") };
}

/** From a number of elements or bytes, or from a buffer of java.nio. Bytes may hold anything. */
function createBuffer(call: Call, interpreter: Interpreter, named: string | undefined): Operand {
  const [first] = call.args;
  const kind = named ?? bufferIn(interpreter, first)?.kind ?? "Byte";
  const isCounted = call.args.slice(1).every((one) => !bufferIn(interpreter, one));
  const amount = isCounted && bareOf(first?.type)?.kind === "scalar" ? first : undefined;
  const request =
    kind === "Byte" ? { size: amount } : { element: elementTypeOf(kind), count: quantityOf(amount?.value) };
  return objectOfClass("CLBuffer", allocate(interpreter, call, request));
}

function createKernels(call: Call, interpreter: Interpreter, program: Value): Operand {
  const type = classType("Map", "");
  const map = newMap(interpreter, type);
  const name = interpreter.unknown("the names of a program's kernels are not listed", call.place);
  putEntry(interpreter, map, name, { value: anyKernelOf(interpreter, call, program) }, call.place);
  return { value: pointerTo(map), type: pointerType(type) };
}

function callOnKernel(call: Call, interpreter: Interpreter, kernel: Value): Answer {
  if (setters.includes(call.name)) callSetter(call, interpreter, kernel);
  else if (call.name === "rewind") rewind(interpreter, call, kernel);
  else if (call.name !== "setForce32BitArgs") return interpreter.skipInert({ ...call, receiver: undefined });
  return objectOfClass("CLKernel", kernel);
}

/** After the kernel come the offsets, the global sizes and the local ones, each for every dimension. */
function launchKernel(call: Call, interpreter: Interpreter, kernel: Operand): void {
  const dimensions = call.name === "putTask" ? 0 : Number(call.name.charAt("put".length));
  const sizes = call.args.slice(1 + dimensions, 1 + 2 * dimensions).map(({ value }) => value);
  launch(interpreter, call, { kernel, extents: Number.isNaN(dimensions) ? undefined : sizes });
}

function callMethod(call: Call, interpreter: Interpreter, receiver: Operand): Answer {
  const { name, args } = call;
  const [first] = args;
  const object = call.object ?? receiver;
  const owner = libraryClassOf(interpreter, object);
  if (owner === "CLKernel" || handlesIn(object.value, "kernel").length > 0)
    return callOnKernel(call, interpreter, object.value);
  if (/^CL\w*Buffer$/.test(owner ?? "") && Object.hasOwn(queries, name))
    return objectOfClass(queries[name] ?? `${declaredKindOf(object) ?? ""}Buffer`, unfollowedResult(interpreter, call));
  // The result of a method that has no model has no type.
  if (bareOf(object.type) && !owner?.startsWith("CL")) return undefined;
  if (name === "createProgram") return objectOfClass("CLProgram", createProgram(interpreter, call, first?.value));
  if (name === "build" && owner === "CLProgram") return objectOfClass(owner, object.value);
  if (name === "createCLKernels") return createKernels(call, interpreter, object.value);
  if (name === "createCLKernel" && first) {
    const kernel = createKernel(interpreter, call, { program: object.value, name: first });
    setCount(interpreter, kernel, numberValue(0));
    return objectOfClass("CLKernel", kernel);
  }
  if (launchers.includes(name) && first) {
    launchKernel(call, interpreter, first);
    return objectOfClass("CLCommandQueue", object.value);
  }
  const buffer = bufferMaker.exec(name);
  return buffer ? createBuffer(call, interpreter, buffer[1]) : undefined;
}

/** `Buffers.newDirectFloatBuffer(count)`, which is in the machine's byte order. */
function callStatic(call: Call, interpreter: Interpreter): Answer {
  const [kind, [first]] = [/^newDirect(\w+)Buffer$/.exec(call.name)?.[1], call.args];
  if (!kind || !first) return undefined;
  const isCount = bareOf(first.type)?.kind === "scalar";
  return bufferValue(
    nativeBuffer(interpreter, call, kind, isCount ? first.value : unfollowedResult(interpreter, call)),
  );
}

const jogamp: Library = {
  entryNames: [...makers, ...setters, ...launchers],

  call(call, interpreter) {
    // A file needs no import to use the members that it inherits.
    const isOnOwnClass = (): boolean => ownClass.test(libraryClassOf(interpreter, call.object ?? call.receiver) ?? "");
    if (call.form !== "call" || !(importsPackage(call, "com.jogamp.opencl") || isOnOwnClass())) return undefined;
    if (call.receiver) return callMethod(call, interpreter, call.receiver);
    return isStaticCall(call) ? callStatic(call, interpreter) : undefined;
  },
};

export const jogampLibrary: LibrarySet = { language: "java", usedIf: makers, make: () => [jogamp] };
