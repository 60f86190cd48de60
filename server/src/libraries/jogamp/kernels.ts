// The methods of JogAmp's `CLKernel`. `setArg` takes an index, and `putArg` one that the kernel's object counts up.
import { primitiveType } from "../../languages/java/types";
import type { BoundValue } from "../../model/host-facts";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, typeArgumentOf } from "../../trace/types";
import { handlesIn, keyOf, type Value } from "../../trace/values";
import { isArray } from "../collections/arrays";
import { libraryClassOf } from "../java-lang";
import { allocate, bind, boundByValue, boundMemory } from "../opencl";
import { isEverCalled } from "../own-code";
import { bindNext, setCount } from "./count";
import { namedClassIn } from "../../languages/linking/lowered-file";
import { elementTypeOf } from "../java-nio/buffers";

export const setters: readonly string[] = ["setArg", "setArgs", "setNullArg", "putArg", "putArgs", "putNullArg"];

/** The numbers that have no overload of their own, and those that Java widens them to. */
const widened: Readonly<Record<string, string>> = { schar: "short", ushort: "int" };

function unjudged(reason: string): BoundValue {
  return { kind: "unknown", gap: { cause: "untraced-call", reason } };
}

/** The kind of NIO buffer that a `CLBuffer<FloatBuffer>` is declared with. */
export function declaredKindOf({ type }: Operand): string | undefined {
  return /(\w+)Buffer$/.exec(namedClassIn(typeArgumentOf(namedClassIn(type), 0))?.name ?? "")?.[1];
}

/** Where the buffer was not traced, its declared type says what it holds. Bytes may hold anything. */
function boundBuffer(interpreter: Interpreter, call: Call, buffer: Operand): BoundValue {
  const [bound, kind] = [boundMemory(interpreter, buffer.value), declaredKindOf(buffer)];
  const element = kind && kind !== "Byte" ? elementTypeOf(kind) : undefined;
  if (!element || handlesIn(buffer.value, "memory").length > 0) return bound;
  return {
    kind: "memory",
    keys: [keyOf(allocate(interpreter, { ...call, place: buffer.place ?? call.place }, { element }))],
  };
}

function sentFor(interpreter: Interpreter, value: Operand, call: Call): BoundValue {
  const { place } = call;
  const [bare, owner] = [bareOf(value.type), libraryClassOf(interpreter, value) ?? ""];
  if (/^CL(?:GL)?(?:Sub)?Buffer$/.test(owner)) return boundBuffer(interpreter, call, value);
  if (/^CL(?:GL)?(?:Image|Texture)/.test(owner)) return { kind: "image" };
  if (bare?.kind !== "scalar") return boundByValue(interpreter, value, place);
  if ((bare.name === "int64" || bare.name === "double") && isEverCalled(interpreter, "setForce32BitArgs"))
    return unjudged("`setForce32BitArgs` may narrow the value");
  return boundByValue(interpreter, { ...value, type: primitiveType(widened[bare.name] ?? "") ?? value.type }, place);
}

function bindAll(call: Call, interpreter: Interpreter, kernel: Value): void {
  const { name, args, place } = call;
  const [first] = args;
  if (first && args.length === 1 && isArray(first) && handlesIn(first.value).length === 0) {
    const index = interpreter.unknown("the arguments are given in an array", place);
    if (name === "putArgs") setCount(interpreter, kernel, index);
    return bind(interpreter, call, { kernel, index: { value: index }, sends: unjudged(index.gap.reason) });
  }
  for (const [position, value] of args.entries()) {
    const request = { kernel, value, sends: sentFor(interpreter, value, call) };
    if (name === "putArgs") bindNext(interpreter, call, request);
    else bind(interpreter, call, { ...request, index: position });
  }
}

export function callSetter(call: Call, interpreter: Interpreter, kernel: Value): void {
  const { name, args } = call;
  if (name.endsWith("Args")) return bindAll(call, interpreter, kernel);
  const [index, value, lane] = name.startsWith("put") ? [undefined, ...args] : args;
  if (!value) return;
  const sends = lane ? unjudged("the lanes of a vector are given one by one") : undefined;
  const request = name.endsWith("NullArg")
    ? ({ kernel, size: value, sends: { kind: "null" } } as const)
    : { kernel, value, sends: sends ?? sentFor(interpreter, value, call) };
  if (index) bind(interpreter, call, { ...request, index });
  else bindNext(interpreter, call, request);
}
