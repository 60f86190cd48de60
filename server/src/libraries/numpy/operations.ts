// What is done to an array: its attributes, methods, items and operators. An array on the device keeps its buffer where
// the result is a view, and else `onDevice` gives it a new one.
import type { Place } from "../../base/source";
import { trueDivision } from "../../languages/python/builtin-types";
import { codedType } from "../../languages/python/scalars";
import { constant, constantOf, type Quantity, sizeOf, symbol, times } from "../../model/quantity";
import { innermostElement, withoutAliases } from "../../model/types";
import { argumentOf, type Call, type Interpreter, type Operand } from "../../trace/library";
import { integerOf, nullValue, numberValue, quantityKey, type Value } from "../../trace/values";
import { itemsIn } from "../collections/lists";
import { indicesOf, sliceIn } from "../python-builtins/sequences";
import { integerMark, numberKindOf, sequenceIn, tupleOf } from "../python-builtins/values";
import { arrayIn, arrayValue, dtypeValue, type HostArray, isScalar, openShapeValue, reshaped } from "./arrays";
import { type Shape, shaped, unknownLength, unknownShape } from "./arrays";
import { asArray } from "./conversion";
import { dtypeAt, shapeOfArguments } from "./functions";
import { inOrder, inRowOrder, transposed } from "./order";
import { codeOf, realFor, resultTypes, type Term } from "./promotion";

/** Makes the value of an array that has memory of its own: like the array that it was made from, or else on the device. */
export type MakeLike = (array: HostArray, model: HostArray | undefined, place: Place) => Value;

function unknown(interpreter: Interpreter, place: Place, ...operands: Operand[]): Value {
  return interpreter.unknown(
    "an array is calculated in a way that is not followed",
    place,
    operands.map(({ value }) => value),
  );
}

/** One length of an array whose number of dimensions is not known. */
export function openLength(size: Quantity, index: number): Value {
  return numberValue(symbol(`${integerMark}${quantityKey(size)}[${index}]`));
}

export function attributeOf(
  interpreter: Interpreter,
  array: HostArray,
  name: string,
  place: Place,
  make: MakeLike,
): Value {
  const { dtype, shape, size, memory, form, mayBeMany } = array;
  if (name === "dtype" && dtype) return dtypeValue(dtype);
  if (name === "itemsize" && dtype) return numberValue(sizeOf(dtype));
  if ((name === "data" || name === "base_data") && (form !== "unknown" || dtype)) {
    // Programs seldom ask for it unless the array is on the device.
    const own = form === "unknown" ? arrayIn(make(array, undefined, place))?.memory : memory;
    return own ?? arrayValue({ ...array, form: "bytes" });
  }
  if (name === "T") return arrayValue({ dtype, memory, form, ...transposed(array, place) });
  if (name === "real" || name === "imag") return make({ ...array, dtype: realFor(dtype) }, array, place);
  if (name === "nbytes" && dtype)
    return numberValue(times(mayBeMany ? unknownLength(interpreter, place) : size, sizeOf(dtype)));
  if (mayBeMany) return unknown(interpreter, place);
  if (name === "size") return numberValue(size);

  if (name === "ndim" && shape) return numberValue(shape.length);
  if (name !== "shape") return unknown(interpreter, place);
  const lengths = shape ?? array.columnOrder?.shape;
  return lengths
    ? tupleOf(
        interpreter,
        lengths.map((length) => ({ value: numberValue(length) })),
      ).value
    : openShapeValue(size);
}

export function callOnArray(call: Call, interpreter: Interpreter, array: HostArray, make: MakeLike): Value {
  const { name, place, args } = call;
  const { dtype, size, memory, form } = array;
  const isReordered = args.some(
    ({ name, value }) => (name === "order" || name === undefined) && value.kind === "text" && value.text === "F",
  );
  const order = argumentOf(call, name === "astype" ? 1 : 0, "order")?.value;
  const ordered = (shape: Shape): HostArray => ({ ...shape, dtype, form, memory, number: array.number });
  switch (name) {
    case "astype":
      return make({ ...ordered(inOrder(array, order, place)), dtype: dtypeAt(call, interpreter, 0) }, array, place);
    case "reshape":
      return arrayValue({
        ...(isReordered
          ? { size }
          : reshaped(size, shapeOfArguments(interpreter, args, call), unknownLength(interpreter, place))),
        dtype,
        memory,
        form,
      });
    case "view":
      return arrayValue({ ...unknownShape(interpreter, place), dtype: dtypeAt(call, interpreter, 0, dtype), memory });
    case "ravel":
    case "flatten":
      return arrayValue({ ...shaped([size]), mayBeMany: array.mayBeMany, dtype, memory, form });
    case "transpose":
      return arrayValue({ ...(args.length === 0 ? transposed(array, place) : { size }), dtype, memory, form });
    case "swapaxes":
    case "squeeze":
      return arrayValue({ size, dtype, memory, form });
    case "tobytes":
    case "tostring":
      return arrayValue({ ...ordered(order ? inOrder(array, order, place) : inRowOrder(array)), form: "bytes" });
    case "copy": {
      // Only numpy's method makes rows by default. Its function and PyOpenCL's method keep the order.
      const keepsOrder = order !== undefined || memory !== undefined || call.path.startsWith("numpy.");
      return make(
        ordered(keepsOrder ? inOrder(array, memory ? undefined : order, place) : inRowOrder(array)),
        array,
        place,
      );
    }
    case "round":
    case "conj":
      return make(array, array, place);
    case "get":
    case "map_to_host":
      return arrayValue({ ...array, memory: undefined, form: undefined });
    case "with_queue":
    case "fill":
      return memory ? arrayValue(array) : nullValue;
    case "min":
    case "max":
      return args.length === 0 && !memory && !form ? arrayValue({ ...shaped([]), dtype }) : unknown(interpreter, place);
    default:
      return unknown(interpreter, place);
  }
}

/** Undefined unless each index is a number or a slice. */
function shapeAfter(
  interpreter: Interpreter,
  shape: readonly Quantity[],
  indices: readonly Operand[],
  place: Place,
): Shape | undefined {
  const lengths: Quantity[] = [];
  for (const [position, length] of shape.entries()) {
    const index = indices[position]?.value;
    const slice = index && sliceIn(index);
    const known = constantOf(length);
    const count = slice && known !== undefined ? indicesOf(slice, known)?.length : undefined;
    if (
      !index ||
      slice?.bounds.every(({ kind }, at) => kind === "null" || (at === 2 && integerOf(slice.bounds[2]) === -1))
    )
      lengths.push(length);
    else if (slice)
      lengths.push(
        count === undefined ? unknownLength(interpreter, { ...place, end: place.end + position }) : constant(count),
      );
    else if (numberKindOf(index) !== "int") return undefined;
  }
  return indices.length > shape.length ? undefined : shaped(lengths);
}

export function itemOf(interpreter: Interpreter, array: HostArray, index: Operand, place: Place): Value {
  const { dtype, shape, memory, form } = array;
  const bare = dtype && withoutAliases(dtype);
  if (form === "bytes" || form === "ctypes") return unknown(interpreter, place);
  if (index.value.kind === "text") {
    const { text } = index.value;
    const type = bare?.kind === "record" ? bare.fields.find(({ name }) => name === text)?.type : undefined;
    if (!type || memory) return unknown(interpreter, place);
    return arrayValue(
      withoutAliases(type).kind === "array"
        ? { ...unknownShape(interpreter, place), dtype: innermostElement(type) }
        : { ...array, dtype: type },
    );
  }
  const tuple = sequenceIn(interpreter, index);
  const indices =
    tuple?.type?.kind === "library" && tuple.type.name === "tuple" ? itemsIn(interpreter, tuple) : [index];
  const known = shape && indices && !array.mayBeMany ? shapeAfter(interpreter, shape, indices, place) : undefined;
  // An unknown index of a structured array may be a field's name.
  if (!known && bare?.kind !== "scalar" && !codeOf(dtype) && !sliceIn(index.value))
    return unknown(interpreter, place, index);
  const mayBeOne = !known && indices?.every(({ value }) => !sliceIn(value)) === true;
  return arrayValue({
    ...(known ?? (mayBeOne ? { ...shaped([]), mayBeMany: true } : unknownShape(interpreter, place))),
    dtype,
    memory,
    form,
  });
}

function termOf(value: Value, array: HostArray | undefined): Term | undefined {
  if (array)
    return array.form === "bytes" || array.form === "ctypes"
      ? undefined
      : { dtype: array.dtype, isScalar: isScalar(array), value: constantOf(array.number) };
  const number = numberKindOf(value);
  return number && { number, isScalar: true, value: integerOf(value) };
}

function broadcast(interpreter: Interpreter, a: Shape, b: Shape, place: Place): Shape {
  const [first, second] = [a, b].map(({ shape, size }) => (shape ?? [size]).map(quantityKey).join());
  if (isScalar(a) && isScalar(b)) return { ...shaped([]), mayBeMany: a.mayBeMany === true || b.mayBeMany === true };
  const { shape, size, columnOrder } = isScalar(a) ? b : a;
  if (isScalar(a) || isScalar(b)) return { shape, size, columnOrder };
  return first === second ? { shape, size } : unknownShape(interpreter, place);
}

export function calculate(
  interpreter: Interpreter,
  operator: string,
  left: Operand,
  right: Operand,
  place: Place,
  make: MakeLike,
): Value {
  const [a, b] = [left, right].map(
    (operand) => arrayIn(operand.value) ?? (sequenceIn(interpreter, operand) && asArray(interpreter, operand, place)),
  );
  const model = [a, b].find((array) => array?.memory) ?? a ?? b;
  const [first, second] = [termOf(left.value, a), termOf(right.value, b)];
  if (!model || !/^(?:[-+*%/&|^]|\*\*|true \/|<<|>>|[<>]=?|[=!]=)$/.test(operator))
    return unknown(interpreter, place, left, right);
  const isComparison = /^(?:[<>]=?|[=!]=)$/.test(operator);
  if (!first || !second) {
    // Nothing but a complex number changes the type of float64 items.
    const isWidest =
      model.dtype === codedType("float64") && !model.memory && !model.form && !isScalar(model) && !isComparison;
    return isWidest
      ? arrayValue({ ...unknownShape(interpreter, place), dtype: model.dtype })
      : unknown(interpreter, place, left, right);
  }
  const shape = broadcast(interpreter, a ?? shaped([]), b ?? shaped([]), place);
  if (isComparison)
    return isScalar(shape)
      ? unknown(interpreter, place)
      : make({ ...shape, dtype: codedType(model.memory ? "int8" : "bool") }, model, place);
  const types = resultTypes(first, second, operator === trueDivision);
  // PyOpenCL narrows float64 on a device without it.
  const isNarrowed =
    model.memory &&
    types.some((type) => /^(?:f8|c16)$/.test(codeOf(type) ?? "") && type !== a?.dtype && type !== b?.dtype);
  const dtypes = isNarrowed || types.length === 0 || (model.memory && types.length > 1) ? [undefined] : types;
  return interpreter.anyOf(dtypes.map((dtype) => make({ ...shape, dtype, form: model.form }, model, place)));
}
