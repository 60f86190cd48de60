// The parts of Java's language and of `java.lang` that the IR leaves to a library: arrays, strings, boxed numbers, tests
// of a class, and the call of a lambda through its interface.
import { primitiveType, stringType } from "../../languages/java/types";
import { intrinsics } from "../../languages/linking/intrinsics";
import { namedClassIn, pathIn } from "../../languages/linking/lowered-file";
import { sizeOf } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, commonNumber, elementTypeOf, isVoid, libraryNameOf, pointerType } from "../../trace/types";
import { handlesIn, numberValue, optionsOf, pointerTo, singleOf, type Value } from "../../trace/values";
import { arrayLength, callArrayIntrinsic, isArray, typeArgument } from "../collections/arrays";
import { setLength } from "../collections/lists";
import { applied, formatted, joined, percentFields } from "../collections/strings";
import type { LibrarySet } from "../registration";
import { unfollowedResult, unknownText } from "../unknowns";
import { callOnEnumerator, markEnumerator } from "./enums";
import { isPlatformClass } from "./imports";
import { stringMethodNamed } from "../collections/string-methods";

const integer = primitiveType("int");

const functionalInterface = /(?:Consumer|Function|Supplier|Runnable|Callable)$/;

/** They change none of their arguments, and keep none. */
const harmless =
  /(?:^|\.)(?:System\.(?:out|err)\.\w+|System\.\w*Time\w*|Math\.\w+|Arrays\.(?:toString|equals|hashCode))$/;

/** The name of the class that an operand is or points at, without its package. Undefined for a class of the workspace. */
export function libraryClassOf({ program }: Interpreter, operand: Operand | undefined): string | undefined {
  const pointee = operand?.value.kind === "pointer" ? operand.value.cell.type : undefined;
  const type = namedClassIn(pointee) ?? namedClassIn(operand?.cell?.type) ?? namedClassIn(operand?.type);
  return type && program.classIdOf(type) === undefined ? type.name.slice(type.name.lastIndexOf(".") + 1) : undefined;
}

/** Whether a call is of a function outside the workspace. */
export function isStaticCall({ receiver, callee, path }: Call): boolean {
  return !receiver && !callee && pathIn(path) === undefined;
}

/** The type of a value, as far as `instanceof` goes by it. */
function dynamicTypeOf({ type, value }: Operand): Type | undefined {
  const single = singleOf(value);
  if (single?.kind === "text") return stringType;
  return single?.kind === "pointer" && single.cell.type ? pointerType(single.cell.type) : type;
}

function isInstance(interpreter: Interpreter, operand: Operand, wanted: Type | undefined): boolean | undefined {
  const { program } = interpreter;
  const options = optionsOf(operand.value).map(({ value }) => value);
  if (options.length > 1 && options.every(({ kind }) => kind === "pointer" || kind === "null")) {
    if (options.every((value) => isInstance(interpreter, { ...operand, value }, wanted) === false)) return false;
  }
  const [given, target] = [bareOf(dynamicTypeOf(operand)), bareOf(wanted)];
  if (singleOf(operand.value)?.kind === "null") return false;
  if (!target) return undefined;
  if (handlesIn(operand.value, "memory").length > 0 && given?.kind !== "scalar")
    return target.kind === "pointer" && target.to.kind === "incomplete"
      ? undefined
      : libraryNameOf(target) === "cl_mem";
  if (!given) return undefined;
  const [own, other] = [given, target].map((type) => (type.kind === "pointer" ? bareOf(type.to) : type));
  if (own?.kind !== "incomplete" && other?.kind !== "incomplete") {
    if (isVoid(own) || isVoid(other)) return given.kind === target.kind ? undefined : false;
    return (
      given.kind === target.kind && (own === other || (own?.kind === "library" && libraryNameOf(other) === own.name))
    );
  }
  if (own?.kind !== "incomplete" || other?.kind !== "incomplete")
    return program.classIdOf(own?.kind === "incomplete" ? own : (other ?? target)) ||
      /Buffer$/.test(libraryNameOf(own) ?? libraryNameOf(other) ?? "")
      ? false
      : undefined;
  if (own.name === other.name || program.derivesFrom(own, other)) return true;
  const areBuffers = [own, other].every(({ name }) => /\wBuffer$/.test(name) && !/Mapped/.test(name));
  const isExact =
    operand.value.kind === "pointer" && operand.value.cell.whole.birth > 0 && program.classIdOf(other) !== undefined;
  return areBuffers || isExact ? false : undefined;
}

function callIntrinsic(call: Call, interpreter: Interpreter): Answer {
  const [first] = call.args;
  switch (call.path) {
    case intrinsics.enumerator:
      return markEnumerator(interpreter, call.args);
    case intrinsics.length:
      if (!first) return undefined;
      return isArray(first) || !namedClassIn(first.type)
        ? { value: arrayLength(interpreter, first), type: integer }
        : interpreter.readMember(first, "length", call.place);
    case intrinsics.instanceTest: {
      const truth = first && isInstance(interpreter, first, typeArgument(call));
      return {
        value:
          truth === undefined
            ? interpreter.unknown("a condition is not known", call.place, first && [first.value])
            : numberValue(Number(truth)),
        type: primitiveType("boolean"),
      };
    }
    default:
      return callArrayIntrinsic(call, interpreter);
  }
}

function callStatic(call: Call, interpreter: Interpreter): Answer {
  const { args, place, name } = call;
  const [first, ...rest] = args;
  const owner = call.path.split(".").at(-2) ?? "";
  const box = primitiveType(owner);
  if (first && owner === "String" && name === "format")
    return { value: formatted(interpreter, first.value, percentFields, rest, place), type: stringType };
  if (first && (owner === "String" || box) && name === (box ? "toString" : "valueOf"))
    return { value: joined(interpreter, [first.value], place), type: stringType };
  if (first && box && name === "valueOf" && first.type !== stringType) return interpreter.convert(first, box);
  if (name === "requireNonNull") return first;
  if (first && rest[0] && owner === "Arrays" && name === "copyOf") {
    const block = interpreter.heap.allocate(
      undefined,
      interpreter.unknown("the items of a copy are not followed", place),
    );
    setLength(interpreter, block, rest[0].value);
    return { value: pointerTo(interpreter.heap.element(block, 0, elementTypeOf(first.type))), type: first.type };
  }
  if (owner === "System" && name === "exit") interpreter.stop();
  if (!harmless.test(call.path)) return undefined;
  const keepsType = owner === "Math" && /^(?:min|max|abs)$/.test(name);
  const type = keepsType ? commonNumber(first?.type, (rest[0] ?? first)?.type) : undefined;
  return { value: unfollowedResult(interpreter, call), type };
}

function callMethod(call: Call, interpreter: Interpreter, receiver: Operand): Answer {
  const { name, args, place } = call;
  const kinds = optionsOf(receiver.value).map(({ value }) => value.kind);
  if (kinds.includes("closure") || kinds.includes("method")) return interpreter.invoke(receiver, args, call);
  // A member may hold a lambda that binds a kernel.
  if (call.object && functionalInterface.test(libraryClassOf(interpreter, receiver) ?? ""))
    interpreter.demand(call.object.value, "optional");
  const unboxed = name.endsWith("Value") ? primitiveType(name.slice(0, -"Value".length)) : undefined;
  if (unboxed && !namedClassIn(receiver.type)) return interpreter.convert({ ...receiver, cell: undefined }, unboxed);
  if (receiver.type !== stringType && !kinds.includes("text")) return callOnEnumerator(call, interpreter, receiver);
  const method = stringMethodNamed(name);
  if (name === "formatted")
    return { value: formatted(interpreter, receiver.value, percentFields, args, place), type: stringType };
  const given = /Case$/.test(name) && name.startsWith("to") ? [] : args;
  return method
    ? applied(interpreter, method, [receiver, ...given], place)
    : unknownText(interpreter, place, [receiver.value]);
}

function widthOf(path: string): Value | undefined {
  const type = primitiveType(/\b(\w+)\.BYTES$/.exec(path)?.[1] ?? "");
  return type && numberValue(sizeOf(type));
}

/** The JDK binds no kernel. It may call back, but a method that binds one is traced in any case. */
function isInert(call: Call, { program }: Interpreter, owner: string): boolean {
  const type = call.receiver?.type;
  return !(type && program.classIdOf(type)) && isPlatformClass(call, owner);
}

const javaLang: Library = {
  symbol(path) {
    const value = widthOf(path);
    return value && { value, type: integer };
  },

  call(call, interpreter) {
    const { receiver, callee, form, path } = call;
    if (callee) return undefined;
    if (form !== "call")
      return isInert(call, interpreter, path)
        ? { value: interpreter.skipInert({ ...call, receiver: undefined }).value }
        : undefined;
    const answer = receiver
      ? callMethod(call, interpreter, receiver)
      : isStaticCall(call)
        ? (callIntrinsic(call, interpreter) ?? callStatic(call, interpreter))
        : undefined;
    const owner = receiver
      ? libraryClassOf(interpreter, receiver)
      : isStaticCall(call)
        ? path.split(".").at(-2)
        : undefined;
    return (
      answer ?? (owner !== undefined && isInert(call, interpreter, owner) ? interpreter.skipInert(call) : undefined)
    );
  },

  operator(operator, operands, place, interpreter) {
    const isText = operands.some(({ type, value }) => type === stringType || value.kind === "text");
    if (operator !== "+" || !isText || operands.length < 2) return undefined;
    // A character or a real number is not spelt as an integer.
    const isOther = (type: Type | undefined): boolean =>
      [primitiveType("char"), primitiveType("boolean")].includes(type);
    const pieces = operands.map(({ value, type }) => (isOther(type) ? unknownText(interpreter, place) : value));
    return { value: joined(interpreter, pieces, place), type: stringType };
  },
};

export const javaLangLibrary: LibrarySet = { language: "java", make: () => [javaLang] };
