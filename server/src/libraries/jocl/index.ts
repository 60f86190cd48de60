// JOCL has the C API's functions, so this only turns its `Pointer`s and `Sizeof`s into what the C model expects.
import { primitiveType, variableType } from "../../languages/java/types";
import { builtinType } from "../../layout/library-types";
import { storedLanes } from "../../layout/scalars";
import { sizeOf } from "../../model/quantity";
import { scalar, type Type } from "../../model/types";
import { type Answer, asOperand, type Call, type Interpreter, type Library, type Operand } from "../../trace/library";
import { bareOf, elementTypeOf, libraryNameOf, pointerType } from "../../trace/types";
import { handlesIn, integerOf, nullValue, numberValue, pointerTo, singleOf } from "../../trace/values";
import { cApi } from "../c-api";
import { isStaticCall, libraryClassOf } from "../java-lang";
import { arrayLength, blockOf, isArray } from "../collections/arrays";
import { importsPackage } from "../java-lang/imports";
import { addressOf, bufferIn, bufferValue, newBuffer } from "../java-nio/buffers";
import { constructDescriptor, transfer } from "../opencl";
import type { LibraryContext, LibrarySet } from "../registration";

/** `Pointer` is declared as `void *`. */
const pointerClass = pointerType(undefined);

function sizeNamed(path: string): Type | undefined {
  const [, owner = "Sizeof", name = ""] = /(?:(\w+)\.)?(\w+)$/.exec(path) ?? [];
  if (owner !== "Sizeof") return undefined;
  if (name === "size_t" || name === "POINTER") return scalar("size_t");
  const type = name.startsWith("cl_") ? builtinType(name, "c") : undefined;
  // Java has no vectors, so a vector's size is only so many of its elements.
  return type?.kind === "library" && type.element && type.lanes
    ? { kind: "array", element: type.element, length: storedLanes(type.lanes) }
    : type;
}

/** Of an array or a buffer it is the first element's address, and of a handle or a `Pointer` its own. */
function pointerToOperand(interpreter: Interpreter, operand: Operand): Operand {
  const { heap } = interpreter;
  const buffer = bufferIn(interpreter, operand);
  const isPointer = bareOf(operand.type)?.kind === "pointer" && !elementTypeOf(operand.type);
  const isHandle = bareOf(operand.type)?.kind === "library" || handlesIn(operand.value).length > 0;
  if (buffer) return { value: addressOf(interpreter, buffer).value, type: pointerClass };
  if (isPointer || isHandle) {
    const type = isPointer ? pointerClass : (operand.type ?? variableType("cl_mem", ""));
    return { value: pointerTo(heap.allocate(type, operand.value)), type: pointerClass };
  }
  if (!isArray(operand))
    return {
      value: interpreter.unknown("what a `Pointer` points at is not known", operand.place, [operand.value]),
      type: pointerClass,
    };
  // Whoever made the array knows how many elements go together.
  if (integerOf(arrayLength(interpreter, operand)) === undefined)
    interpreter.demand(arrayLength(interpreter, operand), "optional");
  return { value: pointerTo(heap.pointee(operand.value, elementTypeOf(operand.type))), type: pointerClass };
}

/** An array's length is part of what a binding sends. */
function asArgument(interpreter: Interpreter, pointer: Operand): Operand {
  const single = singleOf(pointer.value);
  const element = single?.kind === "pointer" && single.cell.isElement ? single.cell.type : undefined;
  const length =
    element && bareOf(element)?.kind === "scalar" ? integerOf(arrayLength(interpreter, pointer)) : undefined;
  if (!element || length === undefined) return pointer;
  return {
    ...pointer,
    value: { kind: "unset" },
    cell: blockOf(interpreter, pointer),
    type: { kind: "array", element, length },
  };
}

function mapBuffer(call: Call, interpreter: Interpreter): Operand {
  const { args, place } = call;
  const size = args[5]?.value ?? nullValue;
  const buffer = newBuffer(interpreter, "Byte", size, { hostKey: interpreter.keyAt(place), place }, true);
  const host = { ...addressOf(interpreter, buffer), place };
  for (const direction of ["upload", "download"] as const)
    transfer(interpreter, call, { memory: args[1]?.value ?? nullValue, direction, host });
  return bufferValue(buffer);
}

/** An overload of the program's own may be chosen by it. */
function resultTypeOf(name: string): Type | undefined {
  if (/^clCreate(?:Kernel|Sampler)(?!s)/.test(name))
    return variableType(name.includes("Kernel") ? "cl_kernel" : "cl_sampler", "");
  if (/^clCreate\w*(?:Buffer|Image|Texture)/.test(name)) return variableType("cl_mem", "");
  if (name === "clSVMAlloc") return pointerClass;
  return /^cl(?:Create(?!KernelsIn)|Link|Clone)/.test(name) ? undefined : primitiveType("int");
}

function jocl(context: LibraryContext): Library {
  const api = cApi(context);

  function callApi(call: Call, interpreter: Interpreter): Answer {
    if (call.name === "clEnqueueMapBuffer") return mapBuffer(call, interpreter);
    const args = call.args.map((argument, index) => {
      const single = singleOf(argument.value);
      // `new Pointer()` points nowhere.
      if (single?.kind === "pointer" && libraryNameOf(single.cell.type) === "Pointer")
        return { ...argument, value: nullValue };
      return call.name === "clSetKernelArg" && index === 3 ? asArgument(interpreter, argument) : argument;
    });
    const answer = api.call?.({ ...call, args }, interpreter);
    return answer && { ...asOperand(answer), type: resultTypeOf(call.name) };
  }

  return {
    entryNames: api.entryNames,

    symbol(path, place, interpreter) {
      const type = sizeNamed(path);
      return type
        ? { value: numberValue(sizeOf(type)), type: primitiveType("int") }
        : api.symbol?.(path.replace(/^(?:org\.jocl\.)?CL\./, ""), place, interpreter);
    },

    call(call, interpreter) {
      const { receiver, name, path } = call;
      const [first, second] = call.args;
      if (name === "withByteOffset" && receiver && libraryClassOf(interpreter, receiver) === undefined) {
        const index = interpreter.unknown("a pointer is moved by an offset", call.place);
        const { cell } = receiver;
        return {
          value: cell?.parent ? pointerTo(interpreter.heap.element(cell.parent, index, cell.type)) : index,
          type: pointerClass,
        };
      }
      if (call.form === "construction" && name === "cl_buffer_region") return constructDescriptor(call, interpreter);
      if (!isStaticCall(call)) return undefined;
      if (/(?:^|\.)Pointer\.to(?:Buffer)?$/.test(path) && first && !second) return pointerToOperand(interpreter, first);
      return /^cl[A-Z]/.test(name) && !importsPackage(call, "org.lwjgl.opencl")
        ? callApi(call, interpreter)
        : undefined;
    },
  };
}

export const joclLibrary: LibrarySet = { language: "java", usedIf: ["jocl"], make: (context) => [jocl(context)] };
