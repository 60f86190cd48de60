// numpy's arrays, scalars and dtypes. Its functions and methods change no list and keep no kernel, so one without a model
// only gives an unknown value.
import type { Place } from "../../base/source";
import { intrinsics } from "../../languages/python/builtin-types";
import { namedType } from "../../languages/python/scalars";
import { constant, constantOf, sizeOf } from "../../model/quantity";
import { type Type, withoutAliases } from "../../model/types";
import type { Answer, Call, Interpreter, Library } from "../../trace/library";
import { handlesIn, integerOf, numberValue, type Single, singleOf, type Value } from "../../trace/values";
import { textValue } from "../collections/strings";
import { holds, truthValue, unknownPart } from "../python-builtins/values";
import {
  arrayIn,
  arrayValue,
  callInEachWay,
  dtypeOf,
  dtypeValue,
  type HostArray,
  inEachWay,
  isSameType,
} from "./arrays";
import { isScalar, scalarClassOf, type Shape, shaped, shapeOf, typeIn, unknownShape } from "./arrays";
import { asArray } from "./conversion";
import { makeArray } from "./functions";
import { attributeOf, calculate, callOnArray, itemOf, type MakeLike, openLength } from "./operations";
import { codeOf } from "./promotion";

const generator: Value = { kind: "handle", sort: "generator", key: "generator", isData: true };

/** The functions that do what the method of that name does. */
const methodFunction = /^(?:reshape|ravel|transpose|squeeze|copy)$/;

/** `np.float32(x)`, `cltypes.make_float4(...)`, `c_int(3)` and a ctypes class's instance. */
function instance(interpreter: Interpreter, type: Type, { args: [first], place, path }: Call): Value {
  const bare = withoutAliases(type);
  const form =
    path.startsWith("ctypes.") || bare.kind === "array" || (bare.kind === "record" && bare.language === "ctypes")
      ? "ctypes"
      : undefined;
  if (bare.kind === "array") {
    const shape = typeof bare.length === "number" ? shaped([constant(bare.length)]) : unknownShape(interpreter, place);
    return arrayValue({ ...shape, dtype: bare.element, form });
  }
  if (!first || (bare.kind !== "scalar" && !codeOf(type))) return arrayValue({ ...shaped([]), dtype: type, form });
  const { shape, size, mayBeMany, number } = asArray(interpreter, first, place);
  const isOpen = !shape && !holds(first, "array") && first.value.kind !== "pointer";
  const made: Shape = form || isOpen ? { ...shaped([]), mayBeMany: !form } : { shape, size, mayBeMany };
  const isInteger = /^[iu]/.test(codeOf(type) ?? "");
  return arrayValue({
    ...made,
    dtype: type,
    form,
    number: isInteger ? (number ?? shapeOf(interpreter, first, place).size) : undefined,
  });
}

function typeCalled({ path, callee, receiver, name }: Call): Type | undefined {
  if (receiver) return name === "type" && holds(receiver, "dtype") ? typeIn(receiver.value) : undefined;
  if (callee) return holds(callee, "dtype") ? typeIn(callee.value) : undefined;
  return path.includes(".") ? namedType(path.replace(/\.(?:make|filled|zeros|ones)_(?=\w+\d$)/, ".")) : undefined;
}

function compareTypes(interpreter: Interpreter, operator: string, left: Value, right: Value, place: Place): Value {
  const [a, b] = [typeIn(left), typeIn(right)];
  const isSame = a && b && (isSameType(a, b) || (codeOf(a) && codeOf(b) ? codeOf(a) === codeOf(b) : undefined));
  const truth = left.kind === "null" || right.kind === "null" ? false : isSame;
  return truth === undefined
    ? interpreter.unknown("a condition is not known", place, [left, right])
    : truthValue(truth === (operator === "=="));
}

/** `onDevice` makes the result of an operation on an array that is on the device. */
export function numpy(onDevice: (interpreter: Interpreter, array: HostArray, place: Place) => Value): Library {
  const maker =
    (interpreter: Interpreter): MakeLike =>
    (array, model, place) =>
      !model || model.memory ? onDevice(interpreter, array, place) : arrayValue(array);

  function callMethod(call: Call, interpreter: Interpreter): Value {
    const { receiver, place } = call;
    const known = arrayIn(receiver?.value);
    const unknown = interpreter.unknown(
      `the result of \`${call.name}\` is not followed`,
      place,
      [receiver ?? [], call.args].flat().map(({ value }) => value),
    );
    if (!known && call.name !== "astype") return receiver?.value.kind === "null" ? receiver.value : unknown;
    // A function that makes the array may tell its rows.
    if (!known)
      interpreter.demand({ ...unknown, needs: unknown.needs.filter(({ kind }) => kind === "call") }, "optional");
    const result = callOnArray(
      call,
      interpreter,
      known ?? { ...unknownShape(interpreter, place), form: "unknown" },
      maker(interpreter),
    );
    const array = arrayIn(result);
    return array && !array.dtype && !array.memory && unknown.needs.length > 0 ? unknown : result;
  }

  function callFunction(call: Call, interpreter: Interpreter, name: string): Value {
    const [first, ...rest] = call.args;
    if (name === "random.default_rng" || name === "random.RandomState") return generator;
    if (methodFunction.test(name) && first) return callMethod({ ...call, receiver: first, args: rest }, interpreter);
    const type = name === "dtype" ? dtypeOf(interpreter, first) : undefined;
    if (type) return dtypeValue(type);
    if (name === "prod" && first && !holds(first, "array") && rest.length === 0)
      return numberValue(shapeOf(interpreter, first, call.place).size);
    return makeArray(call, interpreter, name);
  }

  function callIntrinsic(call: Call, interpreter: Interpreter): Answer {
    const [first, second] = call.args;
    const array = arrayIn(first?.value);
    const [type] = call.typeArguments;
    if (call.path === intrinsics.declaredType && typeof type === "object") return dtypeValue(type);
    if (call.path === intrinsics.narrowed && first) {
      const dtype = typeIn(second?.value);
      const narrowed = (one: Single): Value => {
        const known =
          one.kind === "unknown"
            ? { ...unknownShape(interpreter, call.place), form: "unknown" as const }
            : arrayIn(one);
        return dtype && known && !known.dtype && !known.memory ? arrayValue({ ...known, dtype }) : one;
      };
      return { ...first, value: interpreter.map(first.value, narrowed), cell: undefined };
    }
    if (call.path === intrinsics.retyped && first) {
      return holds(first, "array")
        ? arrayValue({
            ...unknownShape(interpreter, call.place),
            dtype: dtypeOf(interpreter, second, array?.dtype),
            memory: array?.memory,
          })
        : first;
    }
    if (!array || array.mayBeMany) return array?.number && call.path === "int" ? numberValue(array.number) : undefined;
    if (call.path === "len" && array.form !== "bytes")
      return array.shape?.[0] ? numberValue(array.shape[0]) : openLength(array.size, 0);
    return call.path === "int" && array.number ? numberValue(array.number) : undefined;
  }

  return {
    call(call, interpreter) {
      const { receiver, callee, path, name } = call;
      const type = typeCalled(call);
      if (type) return callInEachWay(interpreter, call, (one) => instance(interpreter, type, one));
      if (holds(receiver, "generator"))
        return callInEachWay(interpreter, call, (one) => callFunction(one, interpreter, `random.${name}`));
      if (holds(receiver, "array") || (name === "astype" && !receiver?.cell?.type && !path.startsWith("numpy."))) {
        return callInEachWay(interpreter, call, (one) => callMethod(one, interpreter));
      }
      if (receiver ?? callee) return undefined;
      if (path.startsWith("numpy."))
        return callInEachWay(interpreter, call, (one) => callFunction(one, interpreter, path.slice("numpy.".length)));
      return callIntrinsic(call, interpreter);
    },

    member(object, name, place, interpreter) {
      if (!holds(object, "array") && !holds(object, "dtype")) return undefined;
      return interpreter.map(object.value, (option) => {
        const [array, type] = [arrayIn(option), typeIn(option)];
        if (array) return attributeOf(interpreter, array, name, place, maker(interpreter));
        if (type && name === "itemsize") return numberValue(sizeOf(type));
        if (type && name === "kind" && codeOf(type)) return textValue(codeOf(type)?.charAt(0) ?? "", place);
        // A class is a symbol wherever it is written, and so is found as the key of a dict.
        const path = name === "type" ? scalarClassOf(type) : undefined;
        if (path) return { kind: "symbol", path, from: interpreter.frame.callable };
        return option.kind === "null" || (type && name === "type")
          ? option
          : unknownPart(interpreter, option, `.${name}`, place);
      });
    },

    operator(operator, operands, place, interpreter) {
      const [left, right] = operands;
      if (!left || operator === "in") return undefined;
      const shape = singleOf(left.value);
      if (shape?.kind === "handle" && shape.sort === "shape" && operator === "[]") {
        const index = integerOf(right?.value);
        return index === undefined ? undefined : openLength((shape.data as Shape).size, index);
      }
      if (right && (operator === "==" || operator === "!=") && operands.some((operand) => holds(operand, "dtype"))) {
        return inEachWay(interpreter, operands, ([a = left, b = right]) =>
          compareTypes(interpreter, operator, a.value, b.value, place),
        );
      }
      const element = operator === "*" && right && left.value.kind !== "text" ? typeIn(left.value) : undefined;
      if (element) return dtypeValue({ kind: "array", element, length: integerOf(right?.value) });
      if (!operands.some((operand) => holds(operand, "array")) || operands.some(({ value }) => value.kind === "null"))
        return undefined;
      if (!right)
        return operator === "!"
          ? undefined
          : inEachWay(interpreter, operands, ([one]) => {
              const array = arrayIn(one?.value);
              return array
                ? maker(interpreter)({ ...array, number: undefined }, array, place)
                : interpreter.unknown("a value is calculated at run time", place);
            });
      // An array that is changed in place keeps its dtype.
      if (/[^<>=!]=$|[<>]{2}=$/.test(operator))
        return handlesIn(left.value, "array").some((one) => !isScalar(one.data as HostArray)) ? left : undefined;
      if (operator === "[]" && !holds(left, "array")) {
        const index = constantOf(arrayIn(right.value)?.number);
        return left.cell && index !== undefined
          ? interpreter.read(interpreter.heap.element(left.cell, index))
          : undefined;
      }
      return inEachWay(interpreter, operands, ([a = left, b = right]) => {
        if (operator !== "[]") return calculate(interpreter, operator, a, b, place, maker(interpreter));
        const array = arrayIn(a.value);
        return array
          ? itemOf(interpreter, array, b, place)
          : a.value.kind === "null"
            ? a.value
            : unknownPart(interpreter, a.value, "[]", place);
      });
    },

    iterate(container, interpreter) {
      const array = arrayIn(container.value);
      if (!array) return undefined;
      const place = container.place ?? interpreter.root.place;
      const item = { value: itemOf(interpreter, array, { value: numberValue(0) }, place) };
      const length = array.mayBeMany ? undefined : constantOf(array.shape?.[0]);
      return length !== undefined && length <= 16 ? Array.from({ length }, () => item) : item;
    },
  };
}
