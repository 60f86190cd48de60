// The parts of C# and of .NET's own classes that the IR leaves to a library: collections, strings, types as values,
// delegates and extension methods.
import { extensionScope } from "../../languages/csharp/file";
import { builtInType, declarable, stringType } from "../../languages/csharp/types";
import { intrinsics } from "../../languages/linking/intrinsics";
import { sizeOf } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, commonNumber, pointerType, typeArgumentOf } from "../../trace/types";
import { handlesIn, numberValue, optionsOf, type Value } from "../../trace/values";
import { callArrayIntrinsic, newArray, typeArgument } from "../collections/arrays";
import { lengthOf } from "../collections/lists";
import { applied, braceFields, formatted, joined, textValue } from "../collections/strings";
import { projectDefines } from "../own-code";
import type { LibrarySet } from "../registration";
import { unfollowedResult, unknownText } from "../unknowns";
import { anyItemOf, callOnMap, callOnSequence, collectionKindOf, constructList, entryOf, itemsOf } from "./collections";
import { sequenceIn, someOf } from "./collections";
import { callInterop, nativeInteger } from "./interop";
import {
  dynamicTypeOf,
  enumeratorsOf,
  intType,
  isInstance,
  shown,
  staticOwnerOf,
  typeIn,
  typeOf,
  typeValue,
} from "./types";
import { stringMethodNamed } from "../collections/string-methods";

/** Their static methods change no argument, and keep none. */
const harmlessClass = /^(?:Console|Debug|Trace|Assert|Math|MathF|GC|File|Path|Convert|BitConverter|string|String)$/;
/** Theirs may change an argument, or call it, but bind no kernel. */
const inertClass =
  /^(?:Array|Buffer|Marshal|Task|Parallel|Thread|ThreadPool|Interlocked|Enumerable|ArgumentNullException)$/;

/** The types of results that a kernel is likely to be given. */
function resultTypeOf({ name, args: [first, second] }: Call, owner: string): Type | undefined {
  if (owner === "Convert" || owner === "BitConverter") return builtInType(name.slice("To".length));
  if (name === "Parse") return builtInType(owner);
  if (owner === "MathF" && name !== "Sign") return builtInType("float");
  if (owner !== "Math") return undefined;
  if (/^(?:Min|Max|Abs|Clamp)$/.test(name))
    return !second || first?.type === second.type ? first?.type : commonNumber(first?.type, second.type);
  return /^(?:Sign|DivRem|BigMul|ILogB)$/.test(name) ? undefined : builtInType("double");
}

function callIntrinsic(call: Call, interpreter: Interpreter): Answer {
  const { args, place } = call;
  const [first] = args;
  if (call.path === intrinsics.type) return typeValue(interpreter, typeArgument(call), place);
  if (!first) return callArrayIntrinsic(call, interpreter);
  const object = (): Operand => (first.type?.kind === "pointer" ? interpreter.dereference(first) : first);
  switch (call.path) {
    case intrinsics.array: {
      const common = args
        .map(typeOf)
        .reduce((a, b) =>
          a === b ? a : (commonNumber(a, b) ?? (a?.kind === b?.kind && a?.kind !== "pointer" ? a : undefined)),
        );
      return newArray(interpreter, call.typeArguments.length > 0 ? declarable(typeArgument(call)) : common, args);
    }
    case intrinsics.length: {
      const length = sequenceIn(interpreter, first)?.length;
      if (length) return { value: length, type: intType };
      const isText = first.type === stringType || !typeOf(first);
      return isText
        ? { value: interpreter.unknown("a length is not known", place, [first.value]), type: first.type && intType }
        : interpreter.readMember({ ...object(), cell: interpreter.locate(object()) }, "Length", place);
    }
    case intrinsics.items: {
      const sequence = sequenceIn(interpreter, first);
      const type: Type = {
        kind: "incomplete",
        name: "IEnumerable",
        within: "",
        isTag: false,
        args: sequence?.element && [sequence.element],
      };
      return sequence ? { value: { kind: "unset" }, cell: sequence.cell, type } : first;
    }
    case intrinsics.indexed: {
      const type = typeOf(first);
      const isObject = type?.kind === "pointer" && type.to.kind === "incomplete";
      return isObject ? interpreter.dereference({ ...first, type }) : { ...first, type };
    }
    case intrinsics.instanceTest: {
      const truth = isInstance(interpreter, first, typeArgument(call));
      const value =
        truth === undefined
          ? interpreter.unknown("a condition is not known", place, [first.value])
          : numberValue(Number(truth));
      return { value, type: builtInType("bool") };
    }
    default:
      return callArrayIntrinsic(call, interpreter);
  }
}

function callStatic(call: Call, interpreter: Interpreter, owner: string): Answer {
  const { name, args, place } = call;
  const [first, ...rest] = args;
  const isString = builtInType(owner) === stringType;
  const texts = (operands: readonly Operand[]): Value[] => operands.map((one) => shown(interpreter, one, place));
  if (isString && first && name === "Format")
    return {
      value: formatted(
        interpreter,
        first.value,
        braceFields,
        texts(rest).map((value) => ({ value })),
        place,
      ),
      type: stringType,
    };
  if (isString && name === "Concat") return { value: joined(interpreter, texts(args), place), type: stringType };
  if (owner === "Enum" && /^Get(?:Values|Names)$/.test(name)) {
    const type = typeArgument(call) ?? typeIn(first);
    const items = enumeratorsOf(interpreter, type)?.map((one) => ({
      value: name === "GetNames" ? one.name : one.value,
    }));
    return items && newArray(interpreter, name === "GetNames" ? stringType : type, items);
  }
  if (
    owner === "Convert" &&
    first &&
    bareOf(first.type)?.kind === "scalar" &&
    bareOf(resultTypeOf(call, owner))?.kind === "scalar"
  )
    return interpreter.convert({ ...first, cell: undefined }, resultTypeOf(call, owner));
  if (owner === "Environment" && name === "Exit") interpreter.stop();
  if (harmlessClass.test(owner) || (name === "Parse" && builtInType(owner)))
    return {
      value: unfollowedResult(interpreter, call),
      type: resultTypeOf(call, owner),
    };
  return callInterop(call, interpreter, owner) ?? (inertClass.test(owner) ? interpreter.skipInert(call) : undefined);
}

function callExtension(call: Call, interpreter: Interpreter, object: Operand): Answer {
  const { frame } = interpreter;
  const { typeArguments } = call;
  const args = [{ ...object, type: typeOf(object) }, ...call.args];
  const path = extensionScope + call.name;
  return projectDefines(interpreter, { kind: "function", path }, { args, typeArguments })
    ? interpreter.invoke({ value: { kind: "symbol", path, typeArguments, from: frame.callable } }, args, call)
    : undefined;
}

/** Whether the object's own class has the method, or a delegate of that name. */
export function isOwnMethod(call: Call, interpreter: Interpreter): boolean {
  const { name, receiver, object } = call;
  const { program } = interpreter;
  const [type, written] = [receiver?.cell?.type ?? receiver?.type, typeOf(object)];
  // An array is not its first element.
  if (!type || (written?.kind === "pointer" && written.to.kind === "pointer") || program.classIdOf(type) === undefined)
    return false;
  return (
    projectDefines(interpreter, { kind: "method", name, receiver: type }, call) ||
    program.memberOf(type, name) !== undefined
  );
}

function callMethod(call: Call, interpreter: Interpreter, receiver: Operand, object: Operand): Answer {
  const { name, args, place } = call;
  const kinds = optionsOf(object.value).map(({ value }) => value.kind);
  if (name === "Invoke" && (kinds.includes("closure") || kinds.includes("method")))
    return interpreter.invoke(object, args, call);
  if (name === "GetType") return typeValue(interpreter, dynamicTypeOf(object), place, object);
  if (/^(?:AddrOfPinnedObject|ToPointer)$/.test(name))
    return { ...object, cell: undefined, type: name === "ToPointer" ? pointerType(undefined) : nativeInteger };
  if (name === "Free") return numberValue(0);
  if (call.path.includes("::") || isOwnMethod(call, interpreter)) return undefined;
  if (name === "Dispose") return numberValue(0);
  if (/^ToU?Int\d\d$/.test(name) && object.type?.kind === "alias")
    return interpreter.convert({ ...object, cell: undefined }, builtInType(name.slice("To".length)));
  if (name === "ToString") {
    const value =
      args.length === 0
        ? joined(interpreter, [shown(interpreter, object, place)], place)
        : unknownText(interpreter, place);
    return { value, type: stringType };
  }
  const method = object.type === stringType || kinds.includes("text") ? stringMethodNamed(name) : undefined;
  if (method)
    return {
      value: applied(interpreter, method, [object, ...args], place),
      type: /^(?:To|Trim|Replace)/.test(name) ? stringType : builtInType("bool"),
    };
  const sequence = sequenceIn(interpreter, object);
  const isMap = collectionKindOf(receiver) === "map";
  const answer =
    (sequence
      ? callOnSequence(call, interpreter, object, sequence)
      : isMap
        ? callOnMap(call, interpreter, receiver)
        : undefined) ?? callExtension(call, interpreter, object);
  // It may be an extension method of a package that is not read.
  const mayBind =
    handlesIn(object.value, "kernel").length > 0 && !/^(?:Release|Retain|Equals|IsValid|Get\w+)$/.test(name);
  if (!answer && mayBind) return interpreter.skip({ ...call, receiver: undefined, args: [object, ...args] });
  // What is left of LINQ only reads.
  return answer ?? (sequence || isMap ? interpreter.skipInert({ ...call, receiver: undefined }) : undefined);
}

const dotnet: Library = {
  symbol(path, place) {
    const [, owner = "", name = ""] = /(?:^|\.)(\w+)\.(\w+)$/.exec(path) ?? [];
    const type = builtInType(owner);
    if (owner === "Math" || owner === "MathF")
      return /^(?:PI|E|Tau)$/.test(name)
        ? { value: { kind: "real", isZero: false }, type: builtInType(owner === "Math" ? "double" : "float") }
        : undefined;
    if (type === stringType && name === "Empty") return { value: textValue("", place), type };
    if (type?.kind !== "alias") return undefined;
    if (name === "Size") return { value: numberValue(sizeOf(type)), type: intType };
    return name === "Zero" ? { value: numberValue(0), type } : undefined;
  },

  member(object, name, place, interpreter) {
    const [kind, type] = [collectionKindOf(object), bareOf(object.type)];
    if (kind === "list" && name === "Count" && object.cell)
      return { value: lengthOf(interpreter, object.cell), type: intType };
    if (kind === "map" && name === "Values" && object.cell)
      return someOf(interpreter, { cell: object.cell, element: declarable(typeArgumentOf(type, 1)) }, { place });
    if (type?.kind === "library" && type.role === "numbers" && /^(?:[XYZWxyzw]|M\d\d|s[\da-f])$/.test(name))
      return { value: interpreter.unknown("a lane of a vector is not followed", place), type: type.element };
    // Of a nullable value, a lazy one or a task.
    const isHeld =
      /^(?:Value|Result)$/.test(name) && type && type.kind !== "opaque" && !interpreter.program.memberOf(type, name);
    if (isHeld && type.kind !== "incomplete") return object;
    return object.cell &&
      (isHeld ||
        (/^(?:Span|Pointer)$/.test(name) && object.cell.isElement && !interpreter.program.memberOf(type, name)))
      ? interpreter.addressOf(object.cell)
      : undefined;
  },

  call(call, interpreter) {
    const { receiver, object, callee } = call;
    if (callee) return undefined;
    if (call.form !== "call") {
      const kind = receiver && collectionKindOf(receiver);
      if (kind === "list" && receiver?.cell) constructList(call, interpreter, receiver.cell);
      if (kind) return receiver;
      const isUnread = receiver?.type?.kind === "opaque" || receiver?.type?.kind === "library";
      return isUnread && call.args.length > 0 && /Exception$|^Thread$|\d/.test(receiver.type.name)
        ? { value: interpreter.skipInert({ ...call, receiver: undefined }).value }
        : undefined;
    }
    if (receiver) return object && callMethod(call, interpreter, receiver, object);
    const owner = staticOwnerOf(call);
    if (owner === undefined) return undefined;
    return owner === "" ? callIntrinsic(call, interpreter) : callStatic(call, interpreter, owner);
  },

  operator(operator, operands, place, interpreter) {
    const [first, second] = operands;
    if (operator === "[]") return first && second && entryOf(interpreter, first, second);
    const vector = operands
      .map(({ type }) => type)
      .filter((type) => type?.kind === "library" && type.role === "numbers");
    if (vector.length > 0 && /^[-+*/]$/.test(operator) && vector.every((type) => type === vector[0]))
      return { value: interpreter.unknown("a value is calculated at run time", place), type: vector[0] };
    if (
      operator !== "+" ||
      !second ||
      !operands.some(({ type, value }) => type === stringType || value.kind === "text")
    )
      return undefined;
    return {
      value: joined(
        interpreter,
        operands.map((one) => shown(interpreter, one, place)),
        place,
      ),
      type: stringType,
    };
  },

  iterate(container, interpreter) {
    const { cell, type } = container;
    if (!cell || collectionKindOf({ ...container, cell: undefined }) !== "list") return undefined;
    const sequence = { cell, element: declarable(typeArgumentOf(type, 0)) };
    return itemsOf(interpreter, sequence) ?? anyItemOf(interpreter, sequence, container);
  },
};

export const dotnetLibrary: LibrarySet = { language: "csharp", make: () => [dotnet] };
