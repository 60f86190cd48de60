// numpy's functions, methods and operators. Whatever is not listed here or in makers.ts makes an unknown value.
import { constant, sizeOf, times } from "../../model/quantity";
import type { Type } from "../../model/types";
import { unknown } from "../../base/unknown";
import { withoutAliases } from "../../model/types";
import type { Api, Call, Result } from "../../trace/previous/api";
import type { Machine } from "../../trace/previous/machine";
import { isFloating } from "../../trace/previous/types";
import type { Value } from "../../trace/previous/values";
import { integerOf, numberValue, unknownValue } from "../../trace/previous/values";
import { pythonTypes } from "../../languages/python/records";
import { namedType, pythonFloat } from "../../languages/python/scalars";
import type { HostArray } from "./arrays";
import { arrayOf, arrayValue, dtypeOf, dtypeValue, reshaped, shaped, typeIn, unknownShape } from "./arrays";
import { asArray, dtypeAt, float64, makers, shapeOfArguments } from "./makers";

const generator: Value = { kind: "custom", tag: "generator", key: "" };

/** `np.float32(x)`, `cltypes.make_float4(...)`, `c_int(3)` and a ctypes class's instance. */
function instance(type: Type, call: Call): Value {
  const bare = withoutAliases(type);
  if (bare.kind === "array") {
    const shape = typeof bare.length === "number" ? shaped([constant(bare.length)]) : unknownShape();
    return arrayValue("array", { ...shape, dtype: bare.element });
  }
  const [first] = call.args;
  const isMany = bare.kind === "scalar" && (first?.value.kind === "object" || arrayOf(first?.value));
  const mayBeMany =
    /unknown|name/.test(first?.value.kind ?? "") && first?.expression.kind !== "literal" && bare.kind === "scalar";
  const shape = isMany ? asArray(first) : { ...shaped([]), mayBeMany };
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
  if (call.name === "type" && type) return instance(type, call);
  if (!known) return undefined;
  if (call.name === "view") return arrayValue("array", { ...unknownShape(), dtype: dtypeAt(call, 0, array.dtype) });
  if (/^(?:ravel|flatten)$/.test(call.name))
    return arrayValue("array", { ...shaped([array.size]), dtype: array.dtype });
  if (call.name === "tobytes") return arrayValue("bytes-array", array);
  return /^(?:copy|get)$/.test(call.name) ? arrayValue("array", array) : unknownValue();
}

/** Scalars are left out, because NumPy 1 and 2 promote them differently. */
function arithmetic(operator: string, array: HostArray, other: Result): HostArray | undefined {
  const { dtype, shape } = array;
  if (!dtype || withoutAliases(dtype).kind !== "scalar" || shape?.length === 0) return undefined;
  const isWhole = integerOf(other.value) !== undefined;
  if (!isWhole && other.type !== pythonFloat) {
    const isKept = isFloating(dtype) && arrayOf(other.value)?.dtype === dtype;
    return isKept ? { ...unknownShape(), dtype } : undefined;
  }
  if (isFloating(dtype)) return array;
  return isWhole && operator !== "/" ? undefined : { ...array, dtype: float64 };
}

export const numpyApi: Api = {
  call(call, machine) {
    const method = call.receiver && callMethod(call, machine, call.receiver.value);
    if (method) return method;
    const type = typeCalled(call);
    if (type) return instance(type, call);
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

  binary(operator, left, right) {
    const type = typeIn(left.value);
    if (type && operator === "*" && left.value.kind !== "text") {
      return dtypeValue({
        kind: "array",
        element: type,
        length: integerOf(right.value) ?? unknown("its length is not constant"),
      });
    }
    const isBytes = [left, right].some(({ value }) => value.kind === "custom" && value.tag === "bytes-array");
    const [array, other] = arrayOf(left.value) ? [arrayOf(left.value), right] : [arrayOf(right.value), left];
    if (!array) return undefined;
    const result = isBytes || !/^[-+*/]$/.test(operator) ? undefined : arithmetic(operator, array, other);
    return result ? arrayValue("array", result) : unknownValue();
  },
};
