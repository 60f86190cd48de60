// numpy's arrays and scalars, ctypes' instances and PyOpenCL's arrays as values. Only the dtype and the shape are kept,
// which no store to an item changes, so an array is a value and needs no place on the heap.
import { anchorKey } from "../../base/anchors";
import type { Place } from "../../base/source";
import { codedType, namedType } from "../../languages/python/scalars";
import { describeType } from "../../model/describe";
import type { ColumnOrder } from "../../model/memory-objects";
import { constant, constantOf, over, type Quantity, symbol, times } from "../../model/quantity";
import { type Type, withoutAliases } from "../../model/types";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { type Handle, keyOf, quantityKey, quantityOf, type Single, singleOf, type Value } from "../../trace/values";
import { itemsIn, lengthOf } from "../collections/lists";
import type { Classified } from "../python-builtins/objects";
import { integerMark, sequenceIn } from "../python-builtins/values";

export interface Shape {
  /** Empty for a scalar. Absent if the number of dimensions is not known, or if the items are not in row order. */
  readonly shape?: readonly Quantity[];
  /** The number of items, which is a symbol if nothing is known of it. */
  readonly size: Quantity;
  /** A scalar that was made from an unknown value, as by `np.float32(x)`, is an array if that was a sequence. */
  readonly mayBeMany?: boolean;
  readonly columnOrder?: ColumnOrder;
}

export interface HostArray extends Shape {
  readonly dtype?: Type;
  /** Of a scalar: its number. */
  readonly number?: Quantity;
  /** What holds the items, if it is not a numpy array. `unknown` may be that, or an array on the device. */
  readonly form?: "bytes" | "ctypes" | "unknown";
  /** Of an array on the device: its buffer. */
  readonly memory?: Single;
}

export function shaped(shape: readonly Quantity[]): Shape {
  return { shape, size: shape.reduce(times, constant(1)) };
}

/** A length that is not known, named for the place that asks. */
export function unknownLength(interpreter: Interpreter, place: Place): Quantity {
  return symbol(`${integerMark}size ${interpreter.keyAt(place)}-${place.end}`);
}

export function unknownShape(interpreter: Interpreter, place: Place): Shape {
  return { size: unknownLength(interpreter, place) };
}

export function isScalar({ shape }: Shape): boolean {
  return shape?.length === 0;
}

function typeKey(type: Type | undefined): string {
  const bare = type && withoutAliases(type);
  if (bare?.kind === "record") return `${anchorKey(bare.place)} ${bare.size ?? bare.packed}`;
  if (bare?.kind === "array") return `${typeKey(bare.element)}[${typeof bare.length === "number" ? bare.length : ""}]`;
  return bare?.kind === "scalar" ? bare.name : bare ? describeType(bare) : "";
}

export function isSameType(one: Type | undefined, other: Type | undefined): boolean {
  return typeKey(one) === typeKey(other);
}

const scalarClasses: readonly string[] =
  "int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64".split(" ");

export function scalarClassOf(type: Type | undefined): string | undefined {
  const name = scalarClasses.find((one) => codedType(one) === type);
  return name && `numpy.${name}`;
}

function classesOf(array: HostArray): readonly string[] | undefined {
  if (array.form) return undefined;
  if (array.memory) return ["pyopencl.array.Array"];
  if (!isScalar(array)) return ["numpy.ndarray"];
  const name = scalarClassOf(array.dtype);
  if (!name) return undefined;
  const family = name.includes("float") ? ["numpy.floating"] : ["numpy.integer", "numbers.Integral"];
  return [
    name,
    ...family,
    "numpy.number",
    "numpy.generic",
    "numbers.Real",
    "numbers.Number",
    ...(name === "numpy.float64" ? ["float"] : []),
  ];
}

export function arrayValue(array: HostArray): Handle {
  const { dtype, shape, size, mayBeMany, number, form, memory, columnOrder } = array;
  const extents = shape
    ? `(${shape.map(quantityKey).join()})`
    : `${quantityKey(size)} ${columnOrder?.shape.map(quantityKey).join() ?? ""}`;
  const key = [typeKey(dtype), extents, mayBeMany, number && quantityKey(number), form, memory && keyOf(memory)].join(
    " ",
  );
  const data: HostArray & Classified = {
    dtype,
    shape,
    size,
    mayBeMany,
    number,
    form,
    memory,
    columnOrder,
    classes: classesOf(array),
  };
  return { kind: "handle", sort: "array", key, data, isData: memory === undefined };
}

export function arrayIn(value: Value | undefined): HostArray | undefined {
  const single = singleOf(value);
  return single?.kind === "handle" && single.sort === "array" ? (single.data as HostArray) : undefined;
}

export function dtypeValue(type: Type): Handle {
  return {
    kind: "handle",
    sort: "dtype",
    key: `dtype ${typeKey(type)}`,
    data: { type, classes: ["numpy.dtype"] },
    isData: true,
  };
}

/** The type that a dtype, a class or a type code stands for. */
export function typeIn(value: Value | undefined): Type | undefined {
  const single = singleOf(value);
  if (single?.kind === "handle") return single.sort === "dtype" ? (single.data as { type: Type }).type : undefined;
  if (single?.kind === "symbol") return namedType(single.path);
  return single?.kind === "text" ? codedType(single.text) : undefined;
}

/** The type that an argument names. An absent one, or `None`, gives the fallback. */
export function dtypeOf(interpreter: Interpreter, operand: Operand | undefined, fallback?: Type): Type | undefined {
  if (!operand || singleOf(operand.value)?.kind === "null") return fallback;
  const pair = sequenceIn(interpreter, operand);
  const [element, shape, more] = (pair && itemsIn(interpreter, pair)) ?? [];
  if (!shape || more) return typeIn(operand.value);
  const lengths = shapeOf(interpreter, shape, operand.place ?? interpreter.root.place).shape?.map(constantOf);
  const type = typeIn(element?.value);
  if (!type || !lengths || lengths.includes(undefined)) return undefined;
  return lengths.reduceRight((inner, length): Type => ({ kind: "array", element: inner, length }), type);
}

/** A numpy scalar counts as its number. */
export function extentOf(value: Value): Quantity {
  return arrayIn(value)?.number ?? quantityOf(value) ?? symbol(keyOf(value));
}

/** The `shape` of an array whose number of dimensions is not known. */
export function openShapeValue(size: Quantity): Handle {
  return { kind: "handle", sort: "shape", key: `shape ${quantityKey(size)}`, data: { size }, isData: true };
}

/** An unknown value may be a length or a tuple of them, but it stands for one number of items either way. */
export function shapeOf(interpreter: Interpreter, operand: Operand | undefined, place: Place): Shape {
  const list = sequenceIn(interpreter, operand);
  const items = list && itemsIn(interpreter, list);
  if (items) return shaped(items.map(({ value }) => extentOf(value)));
  const value = singleOf(operand?.value) ?? operand?.value;
  if (value?.kind === "handle" && value.sort === "shape") return value.data as Shape;
  if (value?.kind === "number" || arrayIn(value)?.number) return shaped([extentOf(value as Value)]);
  if (list) return { size: symbol(`items of ${keyOf(lengthOf(interpreter, list))}`) };
  return value && value.kind !== "handle" && value.kind !== "null"
    ? { size: extentOf(value) }
    : unknownShape(interpreter, place);
}

/** A length of -1 is whatever the others leave. */
export function reshaped(size: Quantity, { shape }: Shape, unknown: Quantity): Shape {
  if (!shape) return { size };
  const isOpen = (length: Quantity): boolean => constantOf(length) === -1;
  const rest = over(size, shaped(shape.filter((length) => !isOpen(length))).size) ?? unknown;
  return shaped(shape.map((length) => (isOpen(length) ? rest : length)));
}

/** Rows of three are the elements, since that is what a 3-vector is mistaken for. Other rows say nothing. */
export function elementsOf({ dtype, shape = [], size, mayBeMany, columnOrder }: HostArray): {
  readonly type?: Type;
  readonly count?: Quantity;
  readonly columnOrder?: ColumnOrder;
} {
  if (!dtype || mayBeMany) return { type: dtype };
  if (shape.length < 2 || constantOf(shape.at(-1)) !== 3) return { type: dtype, count: size, columnOrder };
  return { type: { kind: "array", element: dtype, length: 3 }, count: shaped(shape.slice(0, -1)).size };
}

/** More ways than this are not told apart. */
const mostWays = 16;

/** Runs the model once for each array or type that its operands may be. */
export function inEachWay(
  interpreter: Interpreter,
  operands: readonly Operand[],
  model: (operands: Operand[]) => Value,
): Value {
  const isSplit = ({ value }: Operand): boolean =>
    value.kind === "choice" && value.options.some((option) => /^(?:handle|symbol|text|real)$/.test(option.value.kind));
  const ways = operands
    .filter(isSplit)
    .reduce((count, { value }) => count * (value.kind === "choice" ? value.options.length : 1), 1);
  const from = (chosen: readonly Operand[]): Value => {
    const next = operands[chosen.length];
    if (!next) return model([...chosen]);
    return isSplit(next) && ways <= mostWays
      ? interpreter.map(next.value, (value) => from([...chosen, { ...next, value, cell: undefined }]))
      : from([...chosen, next]);
  };
  return from([]);
}

/** Likewise for a call's receiver and arguments. */
export function callInEachWay(interpreter: Interpreter, call: Call, model: (call: Call) => Value): Value {
  const { receiver } = call;
  return inEachWay(interpreter, receiver ? [receiver, ...call.args] : call.args, (operands) =>
    model({ ...call, receiver: receiver && operands[0], args: operands.slice(receiver ? 1 : 0) }),
  );
}
