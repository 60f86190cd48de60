// What the .NET bindings share: binding values and pointers, buffers that are counted in elements, and the C API under
// other names. All of them pin what they are given. Some still ask the marshaller for its size.
import { handleType } from "../../languages/csharp/library-types";
import { marshalledType } from "../../languages/csharp/structs/records";
import { declarable } from "../../languages/csharp/types";
import { unknown } from "../../base/unknown";
import type { Transfer } from "../../model/host-facts";
import type { Type } from "../../model/types";
import { type Answer, asOperand, type Call, type Interpreter, type Library, type Operand } from "../../trace/library";
import { bareOf, elementTypeOf, pointerType } from "../../trace/types";
import {
  handlesIn,
  isNull,
  nullValue,
  numberValue,
  optionsOf,
  pointerTo,
  quantityOf,
  success,
  type Value,
} from "../../trace/values";
import { typeArgument } from "../collections/arrays";
import { asArray, sequenceIn } from "../dotnet/collections";
import { sizeValue } from "../dotnet/interop";
import { typeOf } from "../dotnet/types";
import { allocate, bind, type BindRequest, createKernels, transfer } from "../opencl";
import { projectDefines } from "../own-code";

export const nothing: Operand = { value: nullValue };

function isNativeInteger(type: Type | undefined): boolean {
  return type?.kind === "alias" && /^nu?int$/.test(type.name);
}

/** A native integer is a handle or a number, and only its value can tell which. */
function typeSent({ value }: Operand, type: Type | undefined): Type | undefined {
  if (type?.kind === "pointer") return unknown("an object is bound whose type is not followed");
  if (type?.kind === "opaque") return unknown(`the type \`${type.name}\` is not known`);
  if (!isNativeInteger(type)) return type;
  const options = optionsOf(value).map((option) => option.value);
  if (handlesIn(value).length > 0 || options.every(isNull)) return handleType("IMem");
  if (options.every(({ kind }) => kind === "pointer")) return pointerType(undefined);
  return options.every((one) => one.kind === "number" || (one.kind === "unknown" && one.isCalculated))
    ? type
    : undefined;
}

/** An object of one of the project's classes, as the handle that it converts to. */
export function unwrapped(interpreter: Interpreter, operand: Operand, to: Type | undefined): Operand {
  const type = typeOf(operand);
  if (!to || type?.kind !== "pointer" || type.to.kind !== "incomplete") return operand;
  const object = interpreter.dereference({ ...operand, type });
  if (!projectDefines(interpreter, { kind: "conversion", to }, { args: [object] })) return operand;
  return interpreter.convert({ ...object, place: operand.place }, to);
}

export type Target = Pick<BindRequest, "kernel" | "index" | "size">;

/** With `isMarshalled`, and no size given, it sends as many bytes as the marshaller would. */
export function bindValue(
  interpreter: Interpreter,
  call: Call,
  target: Target,
  given: Operand,
  isMarshalled: boolean = false,
): void {
  const own = typeOf(given);
  const written = declarable(typeArgument(call));
  const type = typeSent(given, written && bareOf(own)?.kind !== "library" ? written : own);
  const copied = isMarshalled && type ? marshalledType(type) : type;
  // The bytes after a boxed `bool` are zeros, so it arrives as an `int`. A struct keeps its own layout.
  const value = { ...given, type: copied?.kind === "record" ? type : copied };
  const size =
    target.size ??
    (copied !== type && copied?.kind === "record" ? { value: sizeValue(interpreter, call, copied, false) } : undefined);
  bind(interpreter, call, { ...target, size, value, sends: "value" });
}

export function bindPointer(interpreter: Interpreter, call: Call, target: Target, pointer: Operand): void {
  const held =
    isNull(pointer.value) || handlesIn(pointer.value).length > 0 ? undefined : interpreter.dereference(pointer);
  const type = held?.cell?.type ?? held?.type;
  if (held && (isNativeInteger(type) || type?.kind === "opaque"))
    bindValue(interpreter, { ...call, typeArguments: [] }, target, {
      ...pointer,
      value: held.value,
      type,
      cell: undefined,
    });
  else bind(interpreter, call, { ...target, value: pointer, sends: "address" });
}

export function bindLocal(interpreter: Interpreter, call: Call, target: Target, value?: Operand): void {
  bind(interpreter, call, { ...target, value, sends: { kind: "null" } });
}

/** For a parameter that takes a pointer, a span, or a variable by `in`. */
export function asPointer(interpreter: Interpreter, operand: Operand): Operand {
  const type = typeOf(operand);
  if (!type || type.kind === "pointer") return { ...operand, type };
  return {
    ...operand,
    value: pointerTo(interpreter.locate({ ...operand, type })),
    type: pointerType(type),
    cell: undefined,
  };
}

/** So many elements, in bytes. */
export function bytesOf(
  interpreter: Interpreter,
  call: Call,
  count: Value,
  element: Type | undefined,
  isMarshalled: boolean,
): Operand {
  return { value: interpreter.calculate("*", count, sizeValue(interpreter, call, element, isMarshalled)) };
}

export interface ArrayCopy {
  readonly memory: Value;
  readonly direction: Transfer["direction"];
  readonly array: Operand | undefined;
  readonly isMarshalled: boolean;
  /** In bytes. */
  readonly offset?: Operand;
  /** In elements. Without it, the whole array is copied. */
  readonly count?: Value;
}

export function copyArray(
  interpreter: Interpreter,
  call: Call,
  { memory, direction, array, isMarshalled, offset, count }: ArrayCopy,
): void {
  const sequence = array && !isNull(array.value) ? sequenceIn(interpreter, array) : undefined;
  if (!sequence) return array && interpreter.demand(array.value, "optional");
  const element = sequence.element ?? declarable(typeArgument(call));
  const host = { ...array, ...asArray(interpreter, { ...sequence, element }), cell: undefined };
  transfer(interpreter, call, {
    memory,
    direction,
    host,
    offset,
    size: bytesOf(interpreter, call, count ?? sequence.length, element, isMarshalled),
  });
}

/** A pattern tells what a buffer holds, unless it is zero, which is the same in every type. */
export function fill(interpreter: Interpreter, call: Call, memory: Value, pattern: Operand): void {
  const { value, provenance } = interpreter.dereference(pattern);
  const given = provenance?.role === "argument" ? provenance.argument.value : value;
  if (given.kind === "unknown") return interpreter.demand(given, "optional");
  if (isNull(given) || (given.kind === "real" && given.isZero)) return;
  transfer(interpreter, call, {
    memory,
    direction: "upload",
    host: pattern,
    elements: { type: elementTypeOf(typeOf(pattern)) },
  });
}

/** A buffer of a type, from a number of elements or from an array. Its handle keeps that number. */
export function typedBuffer(
  interpreter: Interpreter,
  call: Call,
  flags: Operand | undefined,
  contents: Operand,
  written: Type | undefined,
  isMarshalled: boolean,
): Value {
  const sequence = sequenceIn(interpreter, contents);
  const isCount = bareOf(typeOf(contents))?.kind === "scalar";
  const length =
    sequence?.length ?? (isCount ? contents.value : interpreter.unknown("a length is not known", call.place));
  const [element, count] = [declarable(written) ?? sequence?.element, quantityOf(length)];
  if (!element && interpreter.root.isGeneric) interpreter.demandCallers("optional");
  const isKnown = element !== undefined && element.kind !== "opaque";
  const size = bytesOf(interpreter, call, length, element, isMarshalled);
  const memory = allocate(interpreter, call, isKnown ? { element, count, size, flags } : { flags });
  if (!isCount) copyArray(interpreter, call, { memory, direction: "upload", array: contents, isMarshalled });
  return memory.kind === "handle" && count ? { ...memory, data: numberValue(count) } : memory;
}

/** The C API's function of that name, which is given without `cl`. `types` gives a handle's type by its sort. */
export function callC(
  api: Library,
  interpreter: Interpreter,
  call: Call,
  name: string,
  args: readonly Operand[],
  types: (sort: string) => Type | undefined,
): Answer {
  const [kernel, index, size, pointer] = args;
  if (name === "SetKernelArg" && kernel && index && pointer && args.length === 4) {
    bindPointer(interpreter, call, { kernel: kernel.value, index, size }, pointer);
    return success;
  }
  const path = `cl${name}`;
  const answer = api.call?.({ ...call, name: path, path, receiver: undefined, args }, interpreter);
  const [handle] = answer ? handlesIn(asOperand(answer).value) : [];
  return answer && handle ? { ...asOperand(answer), type: types(handle.sort) } : answer;
}

/** The status that a function gives through an `out` parameter. */
export function reportSuccess(interpreter: Interpreter, status: Operand | undefined): void {
  const cell = status?.value.kind === "pointer" ? status.value.cell : undefined;
  if (cell) interpreter.heap.store(cell, success);
}

/** An array of all the kernels of a program. */
export function allKernels(interpreter: Interpreter, call: Call, program: Value): Operand {
  const cell = interpreter.heap.allocate(undefined);
  createKernels(interpreter, call, program, { container: cell });
  return asArray(interpreter, { cell, element: handleType("ComputeKernel") });
}
