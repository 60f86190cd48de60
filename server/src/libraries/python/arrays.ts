// numpy's arrays and scalars, and ctypes' instances, as values of the interpreter.
import type { Elements } from "../../model/bindings";
import type { Quantity } from "../../model/quantity";
import { constant, constantOf, over, symbol, times } from "../../model/quantity";
import type { Place } from "../../base/source";
import type { Type } from "../../model/types";
import type { Operand } from "../../trace/previous/api";
import type { Machine } from "../../trace/previous/machine";
import type { Value } from "../../trace/previous/values";
import { quantityKey, quantityOf, serialOf, unknownValue } from "../../trace/previous/values";
import { pythonTypes } from "../../languages/python/records";
import { codedType, namedType } from "../../languages/python/scalars";

export interface HostArray {
  readonly dtype?: Type;
  /** Empty for a scalar. */
  readonly shape?: readonly Quantity[];
  /** The number of items, which is a symbol if nothing is known of it. */
  readonly size: Quantity;
  /** A scalar that was made from an unknown value, as by `np.float32(x)`, is an array if that was a sequence. */
  readonly mayBeMany?: boolean;
}

export type Shape = Omit<HostArray, "dtype">;

export function shaped(shape: readonly Quantity[]): Shape {
  return { shape, size: shape.reduce(times, constant(1)) };
}

export function unknownShape(): Shape {
  return { size: symbol(unknownValue().key) };
}

/** `inner` is a scalar's number, or a device array's buffer. */
export function arrayValue(tag: "array" | "device-array" | "bytes-array", array: HostArray, inner?: Value): Value {
  const content = inner && (inner.kind === "buffer" ? inner : unknownValue()).key;
  const extents = (array.shape ?? [array.size]).map(quantityKey).join();
  return {
    kind: "custom",
    tag,
    key: `${array.dtype && serialOf(array.dtype)}:${extents}:${content ?? ""}`,
    data: array,
    inner,
  };
}

/** Of several arrays, only a dtype that they share is known. */
export function arrayOf(value: Value | undefined): HostArray | undefined {
  if (value?.kind === "custom") return /array$/.test(value.tag) ? (value.data as HostArray) : undefined;
  if (value?.kind !== "one-of") return undefined;
  const arrays = value.options.map(arrayOf);
  const dtype = arrays[0]?.dtype;
  if (!dtype || arrays.some((array) => array?.dtype !== dtype)) return undefined;
  return { dtype, ...(arrays.every((array) => array?.shape?.length === 0) ? shaped([]) : unknownShape()) };
}

export function dtypeValue(type: Type | undefined): Value {
  return type ? { kind: "custom", tag: "dtype", key: String(serialOf(type)), type } : unknownValue();
}

export function typeIn(value: Value): Type | undefined {
  if (value.kind === "custom") return value.tag === "dtype" ? value.type : undefined;
  if (value.kind === "name") return namedType(value.path);
  return value.kind === "text" ? codedType(value.text) : undefined;
}

/** The type that an argument names. An absent one, or `None`, gives the fallback. */
export function dtypeOf(operand: Operand | undefined, fallback?: Type): Type | undefined {
  if (!operand || operand.value.kind === "null") return fallback;
  const { expression } = operand;
  return typeIn(operand.value) ?? pythonTypes(expression.place.source).typeOf(expression);
}

/** A numpy scalar counts as its number. */
export function lengthOf(value: Value): Quantity {
  const number = value.kind === "custom" && value.tag === "array" ? value.inner : value;
  return quantityOf(number) ?? symbol(unknownValue().key);
}

/** An unknown value may be a length or a tuple of them, but it stands for one number of items either way. */
export function shapeOf(machine: Machine, value: Value | undefined): Shape {
  const items = machine.itemsOf(value);
  if (items) return shaped(items.map((item) => lengthOf(item.value)));
  if (value?.kind === "custom" && value.tag === "shape" && value.inner) return { size: lengthOf(value.inner) };
  if (value?.kind === "unknown" || value?.kind === "name") return { size: lengthOf(value) };
  return value?.kind === "number" ? shaped([value.quantity]) : unknownShape();
}

/** A length of -1 is whatever the others leave. */
export function reshaped(size: Quantity, { shape }: Shape): Shape {
  if (!shape) return { size };
  const isOpen = (length: Quantity): boolean => constantOf(length) === -1;
  const rest = over(size, shaped(shape.filter((length) => !isOpen(length))).size) ?? unknownShape().size;
  return shaped(shape.map((length) => (isOpen(length) ? rest : length)));
}

/** Rows of three are the elements, since that is what a 3-vector is mistaken for. Other rows say nothing. */
export function elementsOf(array: HostArray, evidence: Elements["evidence"], place: Place): Elements | undefined {
  const { dtype, shape = [], size } = array;
  if (!dtype) return undefined;
  if (array.mayBeMany) return { type: dtype, evidence, place };
  if (shape.length < 2 || constantOf(shape.at(-1)) !== 3) return { type: dtype, count: size, evidence, place };
  const count = shaped(shape.slice(0, -1)).size;
  return { type: { kind: "array", element: dtype, length: 3 }, count, evidence, place };
}
