// Buffers, shared virtual memory, the arrays of `pyopencl.array`, and the copies between them and numpy's arrays.
import type { Place } from "../../base/source";
import type { Transfer } from "../../model/host-facts";
import { sizeOf, times } from "../../model/quantity";
import { argumentOf, type Call, type Interpreter, type Operand } from "../../trace/library";
import { handlesIn, isNull, nullValue, numberValue, optionsOf, singleOf, type Value } from "../../trace/values";
import {
  arrayIn,
  arrayValue,
  dtypeOf,
  elementsOf,
  extentOf,
  type HostArray,
  isSameType,
  shapeOf,
  unknownShape,
} from "../numpy/arrays";
import { inOrder } from "../numpy/order";
import { byKeyword, dtypeAt } from "../numpy/functions";
import { allocate, createSubBuffer, transfer } from "../opencl";
import { unfollowedResult } from "../unknowns";
import { callAt } from "./calls";

/** The array that a value is. Of several, only a dtype that they share is known. */
function hostArrayIn(interpreter: Interpreter, { value }: Operand, place: Place): HostArray | undefined {
  const arrays = optionsOf(value).flatMap((option) => (option.value.kind === "null" ? [] : [arrayIn(option.value)]));
  const [first] = arrays;
  if (arrays.length === 1 && first) return first;
  interpreter.demand(value, "optional");
  const isAlike =
    first && arrays.every((array) => array && isSameType(array.dtype, first.dtype) && array.memory === first.memory);
  return isAlike
    ? { ...unknownShape(interpreter, place), dtype: first.dtype, memory: first.memory, mayBeMany: true }
    : undefined;
}

/** The buffer that a value is, or that an array on the device has. */
function memoryIn(interpreter: Interpreter, value: Value): Value {
  return interpreter.map(value, (option) => arrayIn(option)?.memory ?? option);
}

function copy(
  interpreter: Interpreter,
  call: Call,
  memory: Value,
  host: Operand,
  direction: Transfer["direction"],
): void {
  const array = hostArrayIn(interpreter, host, call.place);
  if (!array?.memory)
    transfer(interpreter, call, { memory, direction, host, elements: array ? elementsOf(array) : {} });
}

function bytesOf({ dtype, size, mayBeMany }: HostArray): Operand | undefined {
  return dtype && !mayBeMany ? { value: numberValue(times(size, sizeOf(dtype))) } : undefined;
}

function sizeIn(operand: Operand | undefined): Operand | undefined {
  return operand && !isNull(operand.value)
    ? { ...operand, value: arrayIn(operand.value) ? numberValue(extentOf(operand.value)) : operand.value }
    : undefined;
}

export function createBuffer(call: Call, interpreter: Interpreter): Value {
  const host = argumentOf(call, 3, "hostbuf");
  const memory = allocate(interpreter, call, {
    size: sizeIn(argumentOf(call, 2, "size")),
    flags: argumentOf(call, 1, "flags"),
  });
  if (host && !isNull(host.value)) copy(interpreter, call, memory, host, "upload");
  return memory;
}

export function deviceArray(
  interpreter: Interpreter,
  array: HostArray,
  place: Place,
  call: Call = callAt(interpreter, "Array", place),
): Value {
  const { type: element, count, columnOrder } = elementsOf(array);
  const memory = singleOf(allocate(interpreter, call, { size: bytesOf(array), element, count, columnOrder }));
  return arrayValue({ ...array, number: undefined, form: undefined, memory });
}

function isOnDevice(interpreter: Interpreter, { value }: Operand): boolean {
  return handlesIn(memoryIn(interpreter, value)).some(({ sort }) => sort === "memory" || sort === "image");
}

/** A copy at an offset may be of one part of a buffer that holds several things. */
export function enqueueCopy(call: Call, interpreter: Interpreter): void {
  const [target, source] = [argumentOf(call, 1, "dest"), argumentOf(call, 2, "src")];
  if (!target || !source || call.args.some(({ name, value }) => /offset|origin/.test(name ?? "") && !isNull(value)))
    return;
  const isHost = (operand: Operand): boolean =>
    handlesIn(operand.value, "array").length > 0 && !isOnDevice(interpreter, operand);
  if (isHost(target) || (isOnDevice(interpreter, source) && !isOnDevice(interpreter, target)))
    copy(interpreter, call, memoryIn(interpreter, source.value), target, "download");
  else if (isHost(source) || isOnDevice(interpreter, target))
    copy(interpreter, call, memoryIn(interpreter, target.value), source, "upload");
  else for (const { value } of [target, source]) interpreter.demand(value, "optional");
}

export function enqueueTransfer(call: Call, interpreter: Interpreter, direction: Transfer["direction"]): void {
  const [, memory, host] = call.args;
  if (memory && host && !argumentOf(call, 3, "device_offset")) copy(interpreter, call, memory.value, host, direction);
}

/** `enqueue_map_buffer` gives an array over the buffer's bytes. */
export function mapBuffer(call: Call, interpreter: Interpreter): Value {
  const array = arrayValue({
    ...shapeOf(interpreter, argumentOf(call, 4, "shape"), call.place),
    dtype: dtypeAt(call, interpreter, 5),
  });
  const [memory, offset] = [argumentOf(call, 1, "buf"), argumentOf(call, 3, "offset")];
  if (memory && offset && isNull(offset.value))
    copy(interpreter, call, memory.value, { value: array, place: call.place }, "download");
  return array;
}

/** An array whose dtype is not known still has a buffer, so whatever would tell the dtype is asked for at once. */
function declaredArray(call: Call, interpreter: Interpreter, shapeAt: number): HostArray {
  const dtype = argumentOf(call, shapeAt + 1, "dtype");
  if (dtype) interpreter.demand(dtype.value, "optional");
  const shape = shapeOf(interpreter, argumentOf(call, shapeAt, "shape"), call.place);
  const order = argumentOf(call, shapeAt + 2, "order")?.value;
  return {
    ...inOrder(shape, order, call.place),
    dtype: dtypeOf(interpreter, dtype),
  };
}

/** `name` is the function's, without `pyopencl.`. Undefined for one that makes no array. */
export function callArrayFunction(call: Call, interpreter: Interpreter, name: string): Value | undefined {
  const { place } = call;
  const like = (operand: Operand | undefined): Value => {
    const model: HostArray = (operand && hostArrayIn(interpreter, operand, place)) ?? unknownShape(interpreter, place);
    return deviceArray(
      interpreter,
      { ...model, dtype: dtypeAt(call, interpreter, byKeyword, model.dtype) },
      place,
      call,
    );
  };
  if (/^(?:array\.(?:Array|zeros|empty)|clrandom\.rand)$/.test(name)) {
    const [array, data] = [declaredArray(call, interpreter, 1), argumentOf(call, 5, "data")];
    if (!data || isNull(data.value)) return deviceArray(interpreter, array, place, call);
    return arrayValue({
      ...array,
      memory: singleOf(data.value) ?? interpreter.unknown("the array's buffer is not known", place, [data.value]),
    });
  }
  if (/^[cf]?svm_empty$/.test(name)) return arrayValue(declaredArray(call, interpreter, name === "svm_empty" ? 2 : 1));
  if (/^[cf]?svm_empty_like$/.test(name)) return call.args.at(name === "svm_empty_like" ? 2 : 1)?.value;
  if (name === "array.to_device") return like(argumentOf(call, 1, "ary"));
  if (/^(?:array\.(?:empty_like|zeros_like|cumsum)|clmath\.(?!frexp|modf|hankel)\w+)$/.test(name))
    return like(call.args.length === 1 || name.endsWith("like") ? call.args[0] : undefined);
  return /^array\.(?:arange|take|concatenate|[h]?stack|diff|if_positive|maximum|minimum|sum|dot|vdot|min|max)$/.test(
    name,
  )
    ? like(undefined)
    : undefined;
}

/** `SVM(array)` is passed where a buffer is. */
export function sharedMemory(call: Call, interpreter: Interpreter): Value {
  const host = argumentOf(call, 0, "mem");
  const array = host && call.name === "SVM" ? hostArrayIn(interpreter, host, call.place) : undefined;
  const { type: element, count } = array ? elementsOf(array) : { type: undefined, count: undefined };
  return allocate(interpreter, call, { element, count });
}

export function callOnBuffer(call: Call, interpreter: Interpreter, memory: Value): Value {
  if (call.name === "get_sub_region")
    return createSubBuffer(interpreter, call, [
      { value: memory },
      argumentOf(call, 2, "flags"),
      argumentOf(call, 0, "origin"),
      sizeIn(argumentOf(call, 1, "size")),
    ]);
  return call.name === "release" ? nullValue : unfollowedResult(interpreter, call);
}
