// The dtype and shape of the arrays that numpy's functions make. Any other function gives an unknown value.
import { tupleType } from "../../languages/python/builtin-types";
import { codedType } from "../../languages/python/scalars";
import { constant, constantOf } from "../../model/quantity";
import { type Type, withoutAliases } from "../../model/types";
import { argumentOf, type Call, type Interpreter, type Operand } from "../../trace/library";
import { integerOf, numberValue, type Value } from "../../trace/values";
import { numberKindOf, objectIn, sequenceIn, tupleOf } from "../python-builtins/values";
import { arrayIn, arrayValue, dtypeOf, extentOf, type HostArray, type Shape, shaped, shapeOf } from "./arrays";
import { isScalar, unknownLength, unknownShape } from "./arrays";
import { asArray, commonType } from "./conversion";
import { inColumnOrder, inOrder, inRowOrder } from "./order";
import { codeOf, floatingFor, realFor } from "./promotion";

type Maker = (call: Call, interpreter: Interpreter) => HostArray | undefined;

const float64 = codedType("float64");
const defaultInteger = codedType("int");

/** The position of an argument that can only be named. */
export const byKeyword: number = -1;

export function dtypeAt(call: Call, interpreter: Interpreter, position: number, fallback?: Type): Type | undefined {
  return dtypeOf(interpreter, argumentOf(call, position, "dtype"), fallback);
}

function firstArray(call: Call, interpreter: Interpreter): HostArray {
  const { dtype, shape, size, mayBeMany, columnOrder } = asArray(interpreter, call.args[0], call.place);
  return { dtype, shape, size, mayBeMany, columnOrder };
}

/** As in `reshape(2, 3)` and `reshape((2, 3))`. */
export function shapeOfArguments(interpreter: Interpreter, args: readonly Operand[], { place }: Call): Shape {
  const lengths = args.filter(({ name }) => name === undefined || /shape$/.test(name));
  return shapeOf(interpreter, lengths.length > 1 ? tupleOf(interpreter, lengths) : lengths[0], place);
}

/** Without a size, numpy's random functions give one Python number. */
function random(sizeAt: number, dtypePosition: number, fallback: Type | undefined): Maker {
  return (call, interpreter) => {
    const size = argumentOf(call, sizeAt, "size");
    return (
      size && { ...shapeOf(interpreter, size, call.place), dtype: dtypeAt(call, interpreter, dtypePosition, fallback) }
    );
  };
}

function filled(position: number): Maker {
  return (call, interpreter) => {
    const fill = position === 1 ? float64 : asArray(interpreter, argumentOf(call, 1, "fill_value"), call.place).dtype;
    return {
      ...shapeOf(interpreter, argumentOf(call, 0, "shape"), call.place),
      dtype: dtypeAt(call, interpreter, position, fill),
    };
  };
}

function like(position: number): Maker {
  return (call, interpreter) => {
    const [model, shape] = [firstArray(call, interpreter), argumentOf(call, byKeyword, "shape")];
    return {
      ...(shape ? shapeOf(interpreter, shape, call.place) : model),
      dtype: dtypeAt(call, interpreter, position, model.dtype),
    };
  };
}

function unshaped(position: number, fallback: Type | undefined): Maker {
  return (call, interpreter) => ({
    ...unknownShape(interpreter, call.place),
    dtype: dtypeAt(call, interpreter, position, fallback),
  });
}

function converted(call: Call, interpreter: Interpreter): HostArray {
  const array = firstArray(call, interpreter);
  const dtype = dtypeAt(call, interpreter, 1, array.dtype);
  const [given] = call.args;
  if (!given || !dtype || codeOf(dtype) || withoutAliases(dtype).kind === "scalar" || arrayIn(given.value))
    return { ...array, dtype };
  // The tuples in a list are the items of a structured or vector dtype, not rows. A lone tuple is one item.
  const isTuple = (operand: Operand): boolean => objectIn(interpreter, operand, tupleType) !== undefined;
  const items = interpreter.itemsOf(given);
  if (isTuple(given)) return { ...shaped([]), dtype };
  return {
    ...(items?.every(isTuple) ? shaped([constant(items.length)]) : unknownShape(interpreter, call.place)),
    dtype,
  };
}

function range(call: Call, interpreter: Interpreter): HostArray {
  const bounds = call.args.filter(({ name }) => name === undefined).slice(0, 3);
  const kinds = bounds.map(({ value }) => numberKindOf(value));
  const isCount = bounds.length === 1 && bounds[0]?.value.kind !== "handle";
  const inferred = kinds.includes("float")
    ? float64
    : isCount || kinds.every((kind) => kind === "int")
      ? defaultInteger
      : undefined;
  const [only] = bounds;
  const length =
    only && bounds.length === 1 && kinds[0] !== "float" ? extentOf(only.value) : unknownLength(interpreter, call.place);
  return { ...shaped([length]), dtype: dtypeAt(call, interpreter, 3, inferred) };
}

/** From NumPy 2 on, narrow floats as bounds give their own type. Arrays as bounds add axes. */
function evenlySpaced(call: Call, interpreter: Interpreter): HostArray | undefined {
  if (argumentOf(call, 4, "retstep")) return undefined;
  const bounds = [argumentOf(call, 0, "start"), argumentOf(call, 1, "stop")];
  const arrays = bounds.flatMap((bound) => arrayIn(bound?.value) ?? []);
  const isWidest = arrays.every(({ dtype }) => /^(?:[iub]|f8)/.test(codeOf(dtype) ?? ""));
  const isFlat = arrays.every(isScalar) && !bounds.some((bound) => sequenceIn(interpreter, bound));
  const length = extentOf(argumentOf(call, 2, "num")?.value ?? numberValue(50));
  return {
    ...(isFlat ? shaped([length]) : unknownShape(interpreter, call.place)),
    dtype: dtypeAt(call, interpreter, 5, isWidest ? float64 : undefined),
  };
}

function partsOf(call: Call, interpreter: Interpreter): HostArray[] {
  const parts = call.name === "append" ? call.args.slice(0, 2) : call.args[0] && interpreter.itemsOf(call.args[0]);
  return parts?.map((part) => asArray(interpreter, part, call.place)) ?? [];
}

/** Three columns side by side, unless one is known to be wider. */
function stacked(call: Call, interpreter: Interpreter): HostArray {
  const parts = partsOf(call, interpreter);
  const axis = call.name === "stack" ? integerOf(argumentOf(call, 1, "axis")?.value) : 1;
  const dtype = dtypeAt(call, interpreter, byKeyword, commonType(parts.map((part) => part.dtype)));
  const isThreeWide =
    parts.length === 3 && Math.abs(axis ?? 0) === 1 && parts.every(({ shape }) => (shape?.length ?? 1) === 1);
  return {
    ...(isThreeWide && parts[0] ? shaped([parts[0].size, constant(3)]) : unknownShape(interpreter, call.place)),
    dtype,
  };
}

function concatenated(call: Call, interpreter: Interpreter): HostArray {
  const parts = partsOf(call, interpreter);
  const isFlat =
    call.name === "append"
      ? call.args.length === 2
      : call.name !== "vstack" && parts.every(({ shape }) => shape?.length === 1);
  const size = parts.reduce((sum, part) => sum + (part.mayBeMany ? NaN : (constantOf(part.size) ?? NaN)), 0);
  const dtype = dtypeAt(call, interpreter, byKeyword, commonType(parts.map((part) => part.dtype)));
  return { ...(isFlat && size > 0 ? shaped([constant(size)]) : unknownShape(interpreter, call.place)), dtype };
}

function elementwise(typeFor: (type: Type | undefined) => Type | undefined): Maker {
  return (call, interpreter) => {
    const array = firstArray(call, interpreter);
    return call.args.length === 1 && array.dtype ? { ...array, dtype: typeFor(array.dtype) } : undefined;
  };
}

/** The dtype stays, and the shape is not followed. */
function rearranged(call: Call, interpreter: Interpreter): HostArray | undefined {
  const { dtype } = firstArray(call, interpreter);
  return dtype && { ...unknownShape(interpreter, call.place), dtype };
}

const makers: readonly (readonly [RegExp, Maker])[] = [
  [/^(?:zeros|ones|empty|ndarray)$/, filled(1)],
  [/^full$/, filled(2)],
  [/^(?:zeros|ones|empty)_like$/, like(1)],
  [/^full_like$/, like(2)],
  [/^(?:array|as(?:any|contiguous|fortran)?array|require)$/, converted],
  [/^(?:fromfile|frombuffer|fromstring|fromiter|loadtxt|genfromtxt|identity)$/, unshaped(1, float64)],
  [/^eye$/, unshaped(3, float64)],
  [/^arange$/, range],
  [/^linspace$/, evenlySpaced],
  [/^(?:column_)?stack$/, stacked],
  [/^(?:concatenate|[hv]stack|append)$/, concatenated],
  [/^(?:(?:arc)?(?:sin|cos|tan)h?|exp|log(?:2|10)?|sqrt|radians|degrees|deg2rad|rad2deg)$/, elementwise(floatingFor)],
  // NumPy 2.1 leaves integers as they are, and older versions make them floats.
  [/^(?:floor|ceil|trunc)$/, elementwise((type) => (floatingFor(type) === type ? type : undefined))],
  [/^(?:abs|absolute|real|imag)$/, elementwise(realFor)],
  [/^(?:square|negative|conj|sort|flip(?:ud|lr)?|round|nan_to_num)$/, elementwise((type) => type)],
  [
    /^(?:pad|tile|repeat|roll|resize|rot90|delete|expand_dims|(?:move|roll)axis|swapaxes|atleast_\dd|fft\.i?fftshift)$/,
    rearranged,
  ],
  [
    /^random\.randn?$/,
    (call, interpreter) =>
      call.args[0] && { ...shapeOf(interpreter, tupleOf(interpreter, call.args), call.place), dtype: float64 },
  ],
  [/^random\.(?:random|random_sample|ranf|sample|standard_normal)$/, random(0, 1, float64)],
  [/^random\.(?:uniform|normal)$/, random(2, byKeyword, float64)],
  [/^random\.randint$/, random(2, 3, codedType("long"))],
  [/^random\.integers$/, random(2, 3, codedType("int64"))],
];

function orderAfter(name: string, array: Shape, call: Call): Shape {
  if (name === "ascontiguousarray") return inRowOrder(array);
  if (name === "asfortranarray") return inColumnOrder(array, call.place);
  const keepsOrder = /^(?:zeros|ones|empty|full)(?:_like)?$|^(?:as(?:any)?)?array$/.test(name);
  const order = argumentOf(call, /^(?:zeros|ones|empty)$/.test(name) ? 2 : byKeyword, "order");
  return inOrder(keepsOrder ? array : { ...array, columnOrder: undefined }, order?.value, call.place);
}

/** `name` is the function's, without `numpy.`. */
export function makeArray(call: Call, interpreter: Interpreter, name: string): Value {
  const maker = (call.spread ?? call.namedSpread) ? undefined : makers.find(([pattern]) => pattern.test(name))?.[1];
  const array = maker?.(call, interpreter);
  const dtype = argumentOf(call, /^(?:zeros|ones|empty)$/.test(name) ? 1 : byKeyword, "dtype");
  const sources = maker ? (dtype ? [dtype] : call.args) : [];
  const unknown = interpreter.unknown(
    `the result of \`numpy.${name}\` is not followed`,
    call.place,
    sources.map(({ value }) => value),
  );
  // Without a dtype it is of no use as it is, and other functions may tell more of its arguments.
  const isOpen = unknown.needs.length > 0;
  if (!array || (!array.dtype && isOpen && constantOf(array.shape?.at(-1)) !== 3)) return unknown;
  return arrayValue({ ...orderAfter(name, array, call), dtype: array.dtype, number: array.number });
}
