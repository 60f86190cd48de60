// The dtype and shape of what numpy makes. Whatever is not listed here makes an unknown value.
import { constant, constantOf, sizeOf, times } from "../../../model/quantity";
import type { Expression } from "../../../model/syntax";
import type { Type } from "../../../model/types";
import { unknown, withoutAliases } from "../../../model/types";
import type { Api, Call, Operand } from "../../flow/api";
import { argumentOf } from "../../flow/api";
import type { Machine } from "../../flow/machine";
import { isFloating } from "../../flow/types";
import type { Value } from "../../flow/values";
import { integerOf, numberValue, unknownValue } from "../../flow/values";
import { pythonTypes } from "../index";
import { valueOf } from "../module";
import { codedType, namedType, pythonFloat } from "../scalars";
import type { HostArray, Shape } from "./arrays";
import { arrayOf, arrayValue, dtypeOf, dtypeValue, reshaped, shapeOf, shaped, typeIn, unknownShape } from "./arrays";

type Maker = (call: Call, machine: Machine) => HostArray;

const float64: Type | undefined = codedType("float64");
const defaultInteger: Type | undefined = codedType("int");
const generator: Value = { kind: "custom", tag: "generator", key: "" };

function dtypeAt(call: Call, position: number, fallback?: Type): Type | undefined {
  return dtypeOf(argumentOf(call, position, "dtype"), fallback);
}

/** Without a size, numpy's random functions give one Python number. */
function random(sizeAt: number, dtypePosition: number, fallback: Type | undefined): Maker {
  return (call, machine) => {
    const size = argumentOf(call, sizeAt, "size");
    return { ...shapeOf(machine, size?.value), dtype: size && dtypeAt(call, dtypePosition, fallback) };
  };
}

function filled(position: number, fallback?: Type): Maker {
  return (call, machine) => ({
    ...shapeOf(machine, argumentOf(call, 0, "shape")?.value),
    dtype: dtypeAt(call, position, fallback),
  });
}

function like(position: number): Maker {
  return (call, machine) => {
    const model = asArray(machine, call.args[0]);
    const shape = call.args.find(({ name }) => name === "shape");
    return { ...(shape ? shapeOf(machine, shape.value) : model), dtype: dtypeAt(call, position, model.dtype) };
  };
}

function read(fallback: Type | undefined): Maker {
  return (call) => ({ ...unknownShape(), dtype: dtypeAt(call, 1, fallback) });
}

const makers: readonly (readonly [RegExp, Maker])[] = [
  [/^(?:zeros|ones|empty|ndarray)$/, filled(1, float64)],
  [/^full$/, filled(2)],
  [/^(?:zeros|ones|empty)_like$/, like(1)],
  [/^full_like$/, like(2)],
  [/^(?:array|as(?:any|contiguous)?array|require)$/, converted],
  [/^(?:fromfile|frombuffer|fromiter|loadtxt)$/, read(float64)],
  [/^arange$/, range],
  [/^linspace$/, (call, machine) => random(2, 5, float64)({ ...call, args: call.args.map(sizeForNum) }, machine)],
  [/^column_stack$/, columns],
  [/^random\.randn?$/, (call, machine) => ({ ...shapeOfArguments(machine, call), dtype: call.args[0] && float64 })],
  [/^random\.(?:random|random_sample|standard_normal)$/, random(0, 1, float64)],
  [/^random\.(?:uniform|normal)$/, random(2, 9, float64)],
  [/^random\.randint$/, random(2, 3, codedType("long"))],
  [/^random\.integers$/, random(2, 3, codedType("int64"))],
];

function sizeForNum(operand: Operand): Operand {
  return operand.name === "num" ? { ...operand, name: "size" } : operand;
}

function shapeOfArguments(machine: Machine, { args }: Call): Shape {
  const [only, second] = args.filter(({ name }) => name === undefined);
  if (!second) return shapeOf(machine, only?.value);
  return shapeOf(machine, machine.newList({ ...second.expression.place }, args));
}

/** The dtype that numpy gives to a list of written numbers. */
function dtypeOfLiterals(expression: Expression): Type | undefined {
  if (expression.kind === "unary") return expression.operator === "-" ? dtypeOfLiterals(expression.operand) : undefined;
  if (expression.kind === "literal") {
    return typeof expression.value === "bigint"
      ? defaultInteger
      : typeof expression.value === "number"
        ? float64
        : undefined;
  }
  const types = new Set(expression.kind === "list" ? expression.items.map(({ value }) => dtypeOfLiterals(value)) : []);
  return types.size === 0 || types.has(undefined) ? undefined : types.has(float64) ? float64 : defaultInteger;
}

function asArray(machine: Machine, operand: Operand | undefined): HostArray {
  const known = arrayOf(operand?.value);
  if (known || !operand) return known ?? unknownShape();
  const written = valueOf(pythonTypes(operand.expression.place.source).module, operand.expression);
  const shape = [];
  let first = written;
  for (; first.kind === "list" && first.items[0]; first = first.items[0].value)
    shape.push(constant(first.items.length));
  // An item that is not a written number may be a row.
  const isRow = first.kind !== "literal" && first.kind !== "unary" && operand.value.kind !== "number";
  const isFlat = machine.itemsOf(operand.value)?.every(({ value }) => value.kind === "number") === true;
  return {
    ...(isRow && !(isFlat && shape.length === 1) ? unknownShape() : shaped(shape)),
    dtype: dtypeOfLiterals(written),
  };
}

function converted(call: Call, machine: Machine): HostArray {
  const array = asArray(machine, argumentOf(call, 0, "object"));
  const dtype = dtypeAt(call, 1, array.dtype);
  const bare = dtype && withoutAliases(dtype);
  // The tuples in a list are the items of a structured or vector dtype, not rows.
  const takesTuples = bare?.kind !== "scalar" && !arrayOf(call.args[0]?.value);
  return { ...(takesTuples ? unknownShape() : array), dtype };
}

function range(call: Call, machine: Machine): HostArray {
  const bounds = call.args.filter(({ name }) => name === undefined).slice(0, 3);
  const isWhole = bounds.every(({ value }) => integerOf(value) !== undefined);
  const shape = bounds.length === 1 ? shapeOf(machine, bounds[0]?.value) : unknownShape();
  return { ...shaped([shape.size]), dtype: dtypeAt(call, 3, isWhole ? defaultInteger : undefined) };
}

function columns(call: Call, machine: Machine): HostArray {
  const arrays = machine.itemsOf(call.args[0]?.value)?.map(({ value }) => arrayOf(value)) ?? [];
  const [first] = arrays;
  if (!first || arrays.some((array) => array?.shape?.length !== 1)) return unknownShape();
  const dtype = arrays.every((array) => array?.dtype === first.dtype) ? first.dtype : undefined;
  return { ...shaped([first.size, constant(arrays.length)]), dtype };
}

/** `np.float32(x)`, `cltypes.make_float4(...)`, `c_int(3)` and a ctypes class's instance. */
function instance(type: Type, call: Call, machine: Machine): Value {
  const bare = withoutAliases(type);
  if (bare.kind === "array") {
    const shape = typeof bare.length === "number" ? shaped([constant(bare.length)]) : unknownShape();
    return arrayValue("array", { ...shape, dtype: bare.element });
  }
  const [first] = call.args;
  const isMany = bare.kind === "scalar" && (first?.value.kind === "object" || arrayOf(first?.value));
  const mayBeMany = first?.value.kind === "unknown" && first.expression.kind !== "literal" && bare.kind === "scalar";
  const shape = isMany ? asArray(machine, first) : { ...shaped([]), mayBeMany };
  return arrayValue("array", { ...shape, dtype: type }, first?.value.kind === "number" ? first.value : undefined);
}

function typeCalled({ path, callee, place }: Call): Type | undefined {
  if (!callee)
    return path.includes(".") ? namedType(path.replace(/\.(?:make|filled|zeros|ones)_(?=\w+\d$)/, ".")) : undefined;
  const type = typeIn(callee.value) ?? pythonTypes(place.source).typeOf(callee.expression);
  return callee.value.kind === "name" || callee.value.kind === "text" ? undefined : type;
}

function callFunction(call: Call, machine: Machine, name: string): Value {
  if (name === "dtype") return dtypeValue(pythonTypes(call.place.source).resultAt(call.place) ?? dtypeOf(call.args[0]));
  if (name === "random.default_rng" || name === "random.RandomState") return generator;
  const maker = makers.find(([pattern]) => pattern.test(name))?.[1];
  if (!maker || call.isOpenEnded) return unknownValue();
  const array = maker(call, machine);
  const order = call.args.find((argument) => argument.name === "order")?.value;
  const isRowMajor = !order || (order.kind === "text" && order.text === "C");
  return arrayValue("array", isRowMajor ? array : { dtype: array.dtype, size: array.size });
}

function callMethod(call: Call, machine: Machine, receiver: Value): Value | undefined {
  if (receiver === generator) return callFunction(call, machine, `random.${call.name}`);
  const known = arrayOf(receiver);
  const array: HostArray = known ?? unknownShape();
  if (call.name === "astype") return arrayValue("array", { ...array, dtype: dtypeAt(call, 0) });
  if (call.name === "reshape") {
    return arrayValue("array", { ...reshaped(array.size, shapeOfArguments(machine, call)), dtype: array.dtype });
  }
  const type = typeIn(receiver);
  if (call.name === "type" && type) return instance(type, call, machine);
  if (!known) return undefined;
  if (call.name === "view") return arrayValue("array", { ...unknownShape(), dtype: dtypeAt(call, 0, array.dtype) });
  if (/^(?:ravel|flatten)$/.test(call.name))
    return arrayValue("array", { ...shaped([array.size]), dtype: array.dtype });
  return /^(?:copy|tobytes|get)$/.test(call.name) ? arrayValue("array", array) : unknownValue();
}

export const numpyApi: Api = {
  call(call, machine) {
    const method = call.receiver && callMethod(call, machine, call.receiver.value);
    if (method) return method;
    const type = typeCalled(call);
    if (type) return instance(type, call, machine);
    return call.path.startsWith("numpy.") ? callFunction(call, machine, call.path.slice("numpy.".length)) : undefined;
  },

  member({ value }, name, place, machine) {
    const type = typeIn(value);
    if (type && name === "itemsize") return numberValue(sizeOf(type));
    if (type && name === "type") return value;
    const array = arrayOf(value);
    if (!array) return undefined;
    const { dtype, shape, size } = array;
    if (name === "dtype") return dtypeValue(dtype);
    if (name === "size") return numberValue(size);
    if (name === "data") return value;
    if (dtype && (name === "nbytes" || name === "itemsize")) {
      return numberValue(name === "nbytes" ? times(size, sizeOf(dtype)) : sizeOf(dtype));
    }
    if (name !== "shape") return unknownValue();
    if (!shape) return { kind: "custom", tag: "shape", key: unknownValue().key, inner: numberValue(size) };
    return machine.newList(
      place,
      shape.map((length) => ({ value: numberValue(length) })),
    );
  },

  index({ value }, index) {
    const array = arrayOf(value);
    if (!array) return undefined;
    const { dtype, shape } = array;
    const [first, ...rest] = shape ?? [];
    if (first && integerOf(index.value) !== undefined) return arrayValue("array", { ...shaped(rest), dtype });
    // Any other index of a structured array may be a field's name.
    const isPlain = dtype && withoutAliases(dtype).kind === "scalar";
    return isPlain ? arrayValue("array", { ...unknownShape(), dtype }) : unknownValue();
  },

  /** A Python number leaves a floating array's dtype as it is. What an unknown operand does is unknown. */
  binary(operator, left, right) {
    const type = typeIn(left.value);
    if (type && operator === "*" && left.value.kind !== "text") {
      return dtypeValue({
        kind: "array",
        element: type,
        length: integerOf(right.value) ?? unknown("its length is not constant"),
      });
    }
    const [array, other] = arrayOf(left.value) ? [arrayOf(left.value), right] : [arrayOf(right.value), left];
    if (!array) return undefined;
    const isNumber = integerOf(other.value) !== undefined || other.type === pythonFloat;
    const keepsDtype = /^[-+*/]$/.test(operator) && isFloating(array.dtype) && constantOf(array.size) !== 1 && isNumber;
    return keepsDtype ? arrayValue("array", array) : unknownValue();
  },
};
