// Python's builtins and standard library, as far as they carry kernels, their names and their arguments. It comes last
// among a program's libraries, as it answers for values of any class.
import type { Place } from "../../base/source";
import { dictType, intrinsics, listType, trueDivision } from "../../languages/python/builtin-types";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import {
  anyReal,
  integerOf,
  keyOf,
  nullValue,
  numberValue,
  optionsOf,
  pointerTo,
  singleOf,
  type Value,
} from "../../trace/values";
import type { LibrarySet } from "../registration";
import { itemsIn, lengthOf, newList, putItem, shuffle } from "../collections/lists";
import { hasKey, keyListOf, keysOf, putEntry } from "../collections/maps";
import { applied, braceFields, formatted, joined, percentFields, spelt } from "../collections/strings";
import { unfollowedResult, unknownText } from "../unknowns";
import { callOnDict, makeDict } from "./dicts";
import { callObject, callObjectFunction, plainClass, readAttribute } from "./objects";
import {
  callOnSequence,
  callSequenceFunction,
  combineSequences,
  extend,
  indexSequence,
  sequenceOf,
  itemsOfIterable,
  sliceIn,
} from "./sequences";
import {
  complexValue,
  dictIn,
  falseValue,
  numberKindOf,
  sequenceIn,
  trueValue,
  truthValue,
  unknownInteger,
  unknownPart,
} from "./values";
import { projectDefines } from "../own-code";
import { stringMethodNamed } from "../collections/string-methods";

const constants: ReadonlyMap<string, Value> = new Map([
  ["True", trueValue],
  ["False", falseValue],
  ...["math.pi", "math.e", "math.inf", "numpy.pi", "numpy.e", "numpy.inf", "numpy.nan"].map(
    (path) => [path, anyReal] as const,
  ),
]);

/** They change none of their arguments, and keep none. */
const harmless =
  /^(?:print|repr|format|hasattr|callable|id|hash|any|all|sum|min|max|abs|round|divmod|ord|chr|open|bool|(?:os|logging|warnings|time|json)\..*)$/;
/** Of arrays, dicts, queues and events. Without arguments they change nothing that is followed. */
const queryMethod = /^(?:get|copy|ravel|flatten|items|keys|values|wait|finish|flush|release)$/;
const logMethod = /^(?:debug|info|warning|warn|error|critical|exception)$/;

function isText({ value }: Operand): boolean {
  return optionsOf(value).some((option) => option.value.kind === "text");
}

function isData({ value }: Operand): boolean {
  return value.kind === "real" || value.kind === "number";
}

function callOnString(call: Call, interpreter: Interpreter, text: Operand): Value {
  const { name, args, place } = call;
  const method = stringMethodNamed(name);
  if (method) return applied(interpreter, method, [text, ...args], place);
  if (name === "format") return formatted(interpreter, text.value, braceFields, args, place);
  const items = name === "join" && args[0] ? interpreter.itemsOf(args[0]) : undefined;
  if (items)
    return joined(
      interpreter,
      items.flatMap(({ value }, index) => (index === 0 ? [value] : [text.value, value])),
      place,
    );
  return unknownText(interpreter, place, [text.value, ...args.map(({ value }) => value)]);
}

function setItem(call: Call, interpreter: Interpreter): Value {
  const [{ place }, [container, key, item]] = [call, call.args];
  if (!container || !key || !item) return nullValue;
  const object = container.value.kind === "pointer" ? container.value.cell : undefined;
  if (object?.type && projectDefines(interpreter, { kind: "method", name: "__setitem__", receiver: object.type }))
    return interpreter.invoke(interpreter.readMember(container, "__setitem__", place), [key, item], call).value;
  if (!optionsOf(container.value).some(({ value }) => value.kind === "pointer" || value.kind === "unknown"))
    return item.value;
  const [list, position] = [sequenceIn(interpreter, container), integerOf(key.value) ?? 0];
  const length = list && integerOf(lengthOf(interpreter, list));
  // A slice or a tuple of indices stores in an array, which stays what it is.
  if (
    !list &&
    !dictIn(interpreter, container) &&
    (key.value.kind === "handle" || key.value.kind === "pointer" || isData(item))
  )
    return item.value;
  if (!list) putEntry(interpreter, interpreter.heap.pointee(container.value), key.value, item, place);
  else if (sliceIn(key.value) || (position < 0 && length === undefined)) shuffle(interpreter, list, place);
  else putItem(interpreter, list, position < 0 ? (length ?? 0) + position : key.value, item);
  return item.value;
}

function lengthOfValue(interpreter: Interpreter, operand: Operand, place: Place): Value {
  const [list, dict] = [sequenceIn(interpreter, operand), dictIn(interpreter, operand)];
  if (list) return lengthOf(interpreter, list);
  const keys = dict && keysOf(interpreter, dict);
  return keys
    ? numberValue(keys.length)
    : unknownPart(interpreter, dict ? keyListOf(interpreter, dict) : operand.value, ".shape[0]", place, true);
}

function display(call: Call, interpreter: Interpreter): Value {
  const [type] = call.typeArguments;
  if (type === dictType) return makeDict(call, interpreter);
  const list = newList(interpreter, typeof type === "object" ? type : listType, call.args);
  if (call.spread) extend(interpreter, list, { any: call.spread, cause: [call.spread.value] }, call.place);
  return pointerTo(list);
}

function callFunction(call: Call, interpreter: Interpreter): Answer {
  const { path, args, place } = call;
  const [first] = args;
  const values = args.map(({ value }) => value);
  switch (path) {
    case intrinsics.display:
      return display(call, interpreter);
    case intrinsics.annotated: {
      const [type] = call.typeArguments;
      const isOpen = first?.value.kind === "unknown" && typeof type === "object";
      return isOpen ? pointerTo(interpreter.heap.pointee(first.value, type)) : first;
    }
    case intrinsics.setItem:
      return setItem(call, interpreter);
    case "dict":
    case "collections.OrderedDict":
      return makeDict(call, interpreter);
    case "slice":
      return {
        kind: "handle",
        sort: "slice",
        key: `slice ${values.map(keyOf).join()}`,
        isData: true,
        data: { bounds: values.length === 1 ? [nullValue, ...values] : values },
      };
    case "len":
      return first && lengthOfValue(interpreter, first, place);
    case "str":
      return first && spelt(interpreter, first.value, place);
    case "int":
      return (
        first &&
        interpreter.map(first.value, (option) =>
          option.kind === "number"
            ? numberValue(option.quantity)
            : option.kind === "unknown" || option.kind === "symbol"
              ? option
              : unknownInteger(interpreter, place),
        )
      );
    case "float":
      return anyReal;
    case "complex":
      return complexValue;
    case "copy.copy":
    case "copy.deepcopy":
      if (dictIn(interpreter, first)) return makeDict(call, interpreter);
      return (
        first &&
        (sequenceIn(interpreter, first)
          ? sequenceOf(interpreter, listType, itemsOfIterable(interpreter, first, place), place)
          : first.value.kind === "handle"
            ? first.value
            : undefined)
      );
    default:
      if (/^math\.(?:sqrt|sin|cos|tan|exp|log\w*|pow|radians)$/.test(path)) return anyReal;
      return harmless.test(path) ? unfollowedResult(interpreter, { name: path, place }) : undefined;
  }
}

function contains(interpreter: Interpreter, item: Operand, container: Operand, place: Place): Value {
  const [list, dict] = [sequenceIn(interpreter, container), dictIn(interpreter, container)];
  if (isText(container))
    return applied(interpreter, (text, part = "") => text.includes(part), [container, item], place);
  const items =
    list && list.whole.birth > 0 ? itemsIn(interpreter, list)?.map(({ value }) => singleOf(value)) : undefined;
  return interpreter.map(item.value, (option) => {
    const isPlain = (one: Value | undefined): boolean => one?.kind === "text" || integerOf(one) !== undefined;
    const inList =
      items && isPlain(option) && items.every(isPlain)
        ? items.some((one) => one && keyOf(one) === keyOf(option))
        : undefined;
    const truth = dict ? hasKey(interpreter, dict, option) : inList;
    return truth === undefined ? interpreter.unknown("a condition is not known", place, [option]) : truthValue(truth);
  });
}

function calculate(interpreter: Interpreter, operator: string, left: Operand, right: Operand, place: Place): Answer {
  if (operator === "in") return contains(interpreter, left, right, place);
  if (operator === "%" && isText(left)) {
    const [tuple, dict] = [sequenceIn(interpreter, right), dictIn(interpreter, right)];
    const named =
      dict &&
      keysOf(interpreter, dict)?.map((key) => ({
        ...interpreter.read(interpreter.heap.element(dict, key)),
        name: key.kind === "text" ? key.text : "",
      }));
    return formatted(
      interpreter,
      left.value,
      percentFields,
      (tuple ? itemsIn(interpreter, tuple) : dict ? named : [right]) ?? [],
      place,
    );
  }
  const [a, b] = [left.value, right.value];
  if (
    (operator === "==" || operator === "!=") &&
    a.kind === "symbol" &&
    b.kind === "symbol" &&
    plainClass.test(a.path) &&
    plainClass.test(b.path)
  ) {
    return truthValue((a.path === b.path) === (operator === "=="));
  }
  if (!/^(?:[-+*%/]|\*\*|true \/)$/.test(operator)) return undefined;
  const kinds = [numberKindOf(a), numberKindOf(b)];
  if (kinds.includes(undefined)) return undefined;
  if (kinds.includes("complex")) return complexValue;
  if (kinds.includes("float") || operator === trueDivision) return anyReal;
  const power = operator === "**" ? (integerOf(a) ?? NaN) ** (integerOf(b) ?? NaN) : NaN;
  return Number.isSafeInteger(power) ? numberValue(power) : undefined;
}

const pythonBuiltins: Library = {
  symbol: (path) => constants.get(path),
  member: readAttribute,

  call(call, interpreter) {
    const { receiver, callee } = call;
    if (callee) return callObject(call, interpreter, callee);
    if (!receiver)
      return (
        callFunction(call, interpreter) ??
        callSequenceFunction(call, interpreter) ??
        callObjectFunction(call, interpreter)
      );
    if (isText(receiver)) return callOnString(call, interpreter, receiver);
    const [list, dict] = [sequenceIn(interpreter, receiver), dictIn(interpreter, receiver)];
    if (list) return callOnSequence(call, interpreter, list);
    if (dict) return callOnDict(call, interpreter, dict);
    if (!receiver.cell?.type && logMethod.test(call.name)) return nullValue;
    if (!receiver.cell?.type && call.args.length === 0 && queryMethod.test(call.name)) {
      return unfollowedResult(interpreter, call, [receiver.value]);
    }
    return callObjectFunction(call, interpreter);
  },

  operator(operator, [left, right], place, interpreter) {
    if (!left) return undefined;
    if (!right)
      return operator === "-" && /^(?:float|complex)$/.test(numberKindOf(left.value) ?? "") ? left.value : undefined;
    if (operator !== "[]")
      return (
        combineSequences(interpreter, operator, left, right, place) ??
        calculate(interpreter, operator, left, right, place)
      );
    const list = sequenceIn(interpreter, left);
    if (list) return indexSequence(interpreter, list, right.value, place);
    const isObject = left.cell?.type !== undefined || dictIn(interpreter, left);
    // A slice or a tuple is no key under which something may have been stored.
    const isKey = right.value.kind !== "handle" && right.value.kind !== "pointer" && left.value.kind === "unknown";
    return isObject || isKey
      ? undefined
      : interpreter.unknown("a value is calculated at run time", place, [left.value]);
  },

  iterate(container, interpreter) {
    const [list, dict] = [sequenceIn(interpreter, container), dictIn(interpreter, container)];
    if (list) return itemsIn(interpreter, list);
    if (!dict) return undefined;
    const keys = keysOf(interpreter, dict)?.map((value) => ({ value }));
    return (
      keys ?? {
        value: interpreter.unknown("the keys of a dict are not known", container.place, [keyListOf(interpreter, dict)]),
      }
    );
  },
};

export const pythonBuiltinsLibrary: LibrarySet = { language: "python", make: () => [pythonBuiltins] };
