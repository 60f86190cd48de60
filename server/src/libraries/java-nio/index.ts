// The methods of java.nio's buffers: their sizes, positions and byte order, and the handles that are put in them.
import { primitiveType } from "../../languages/java/types";
import type { BigEndianAccess } from "../../model/host-facts";
import { constant, over, sizeOf } from "../../model/quantity";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf } from "../../trace/types";
import { handlesIn, integerOf, isNull, numberValue, quantityOf, type Value } from "../../trace/values";
import { isStaticCall } from "../java-lang";
import { arrayLength, blockOf, isArray } from "../collections/arrays";
import { markHostMemory } from "../opencl";
import type { LibrarySet } from "../registration";
import { unfollowedResult } from "../unknowns";
import { addressOf, bufferIn, bufferValue, elementNames, elementTypeOf, newBuffer, type NioBuffer } from "./buffers";
import { markFilled, originOf, remainingIn, setState, stateOf, widths } from "./buffers";

const accessor = new RegExp(`^(put|get|as)(${elementNames})?(?:Buffer)?$`);
const factory = new RegExp(`(?:^|\\.)(${elementNames})Buffer\\.(allocate|allocateDirect|wrap)$`);
const accesses: Readonly<Record<string, BigEndianAccess["access"]>> = { put: "write", get: "read", as: "view" };
const integer = primitiveType("int");

/** What goes into and comes out of `reverseBytes`, which makes up for the buffer's order. */
const reversedByHand: WeakSet<Value> = new WeakSet();

function isSameInBothOrders(value: Value): boolean {
  return isNull(value) || integerOf(value) === -1 || (value.kind === "real" && value.isZero);
}

/** `moved` is the value that is put or got. */
function noteAccess(
  call: Call,
  interpreter: Interpreter,
  buffer: NioBuffer,
  verb: string,
  kind: string,
  moved?: Value,
): void {
  const [origin, order, access] = [
    originOf(interpreter, buffer),
    stateOf(interpreter, buffer, "is big-endian"),
    accesses[verb],
  ];
  if (!origin || !access || integerOf(order) !== 1 || (moved && isSameInBothOrders(moved))) return;
  const isFloating = kind === "Float" || kind === "Double";
  const event = {
    kind: "big-endian-access",
    hostKey: origin.hostKey,
    access,
    place: call.namePlace,
    origin: origin.place,
    isFloating,
  } as const;
  interpreter.defer(() => {
    if (!moved || !reversedByHand.has(moved)) interpreter.record(event, true);
  });
}

function view(call: Call, interpreter: Interpreter, buffer: NioBuffer, kind: string): Operand {
  const [bytes, type] = [quantityOf(remainingIn(interpreter, buffer)), elementTypeOf(kind)];
  const count = bytes && type && (over(bytes, sizeOf(type)) ?? over(bytes, constant(widths[kind] ?? 1)));
  const capacity = count ? numberValue(count) : interpreter.unknown("the size of a view is not known", call.place);
  return bufferValue(newBuffer(interpreter, kind, capacity, originOf(interpreter, buffer), false));
}

/** Gives the element that is read, if one is. Only an access without an index moves the position. */
function access(
  { args, place }: Call,
  interpreter: Interpreter,
  buffer: NioBuffer,
  verb: string,
  kind: string | undefined,
): Value | undefined {
  const { heap } = interpreter;
  const [first, second, third] = args;
  const other = bufferIn(interpreter, first);
  const isBulk = first !== undefined && (other !== undefined || isArray(first));
  const position = stateOf(interpreter, buffer, "position");
  const isAbsolute = !isBulk && args.length > (verb === "put" ? 1 : 0);
  const isUnsure = verb === "put" && first && !second && !kind && !bareOf(first.type) && first.value.kind === "unknown";
  const bulk = other
    ? remainingIn(interpreter, other)
    : isBulk
      ? (third?.value ?? arrayLength(interpreter, first))
      : undefined;
  const step = isUnsure
    ? interpreter.unknown("the buffer's position is not known", place)
    : (bulk ?? numberValue(widths[kind ?? "Byte"] ?? 1));
  if (!isAbsolute) setState(interpreter, buffer, "position", interpreter.calculate("+", position, step));
  if (!isAbsolute && verb === "put") markFilled(interpreter, buffer, place);
  if (other) setState(interpreter, other, "position", stateOf(interpreter, other, "limit"));
  // Only handles and work sizes are worth keeping.
  if (isBulk || kind || !/^(?:Pointer|Long)$/.test(buffer.kind)) return undefined;
  const element = heap.element(buffer.cell, isAbsolute && first ? first.value : position, elementTypeOf(buffer.kind));
  if (verb === "put") heap.store(element, (isAbsolute ? second : first)?.value ?? position);
  const value = heap.load(element);
  return handlesIn(value).length > 0 || value.kind === "unknown" ? value : undefined;
}

function callOnBuffer(call: Call, interpreter: Interpreter, buffer: NioBuffer): Answer {
  const {
    name,
    args: [first],
    place,
  } = call;
  const state = (which: "length" | "position" | "limit"): Value => stateOf(interpreter, buffer, which);
  const [, verb, kind] = accessor.exec(name) ?? [];
  if (verb === "as" && kind) {
    noteAccess(call, interpreter, buffer, verb, kind);
    return view(call, interpreter, buffer, kind);
  }
  if (verb) {
    const value =
      access(call, interpreter, buffer, verb, kind) ??
      interpreter.unknown("what a buffer holds is not followed", place);
    if (kind) noteAccess(call, interpreter, buffer, verb, kind, verb === "put" ? call.args.at(-1)?.value : value);
    return verb === "get" && !(first && isArray(first))
      ? { value, type: elementTypeOf(kind ?? buffer.kind) }
      : bufferValue(buffer);
  }
  if (/^(?:flip|clear|rewind|reset|compact)$/.test(name) || (name === "position" && first))
    markFilled(interpreter, buffer, undefined);
  switch (name) {
    case "capacity":
      return { value: state("length"), type: integer };
    case "remaining":
      return { value: remainingIn(interpreter, buffer), type: integer };
    case "position":
    case "limit":
      if (!first) return { value: state(name), type: integer };
      setState(interpreter, buffer, name, first.value);
      break;
    case "order":
      if (!first) return interpreter.unknown("a buffer's byte order is not followed", place);
      // Whoever names an order has thought about it.
      setState(interpreter, buffer, "is big-endian", 0);
      break;
    case "flip":
    case "clear":
    case "rewind":
      if (name !== "rewind") setState(interpreter, buffer, "limit", state(name === "flip" ? "position" : "length"));
      setState(interpreter, buffer, "position", 0);
      break;
    case "slice":
    case "duplicate":
    case "asReadOnlyBuffer": {
      const origin = originOf(interpreter, buffer);
      const capacity = interpreter.unknown("the size of a slice is not known", place);
      return bufferValue(
        newBuffer(interpreter, buffer.kind, capacity, origin && { ...origin, place }, buffer.kind === "Byte"),
      );
    }
    case "array":
      return addressOf(interpreter, buffer);
    case "reset":
    case "compact":
      for (const which of ["position", "limit"] as const)
        setState(interpreter, buffer, which, interpreter.unknown("the buffer's position is not known", place));
      break;
    default:
      return name === "mark" ? bufferValue(buffer) : unfollowedResult(interpreter, call);
  }
  return bufferValue(buffer);
}

function create(call: Call, interpreter: Interpreter, kind: string, method: string): Answer {
  const {
    args: [first, , length],
    place,
  } = call;
  if (!first) return undefined;
  const hostKey = interpreter.keyAt(place);
  const block = method === "wrap" ? blockOf(interpreter, first) : undefined;
  if (block) markHostMemory(interpreter, block, hostKey);
  const capacity = method === "wrap" ? (length?.value ?? arrayLength(interpreter, first)) : first.value;
  const origin = { hostKey, place, onHeap: method === "allocateDirect" ? undefined : place };
  return bufferValue(newBuffer(interpreter, kind, capacity, origin, kind === "Byte"));
}

const javaNio: Library = {
  call(call, interpreter) {
    if (call.form !== "call") return undefined;
    const buffer = bufferIn(interpreter, call.receiver, true);
    if (buffer) return callOnBuffer(call, interpreter, buffer);
    if (call.name === "reverseBytes" && call.args[0]) {
      const value = interpreter.unknown("a value is calculated at run time", call.place);
      reversedByHand.add(value).add(call.args[0].value);
      return { value, type: call.args[0].type };
    }
    const [, kind, method] = (isStaticCall(call) && factory.exec(call.path)) || [];
    return kind && method ? create(call, interpreter, kind, method) : undefined;
  },
};

export const javaNioLibrary: LibrarySet = { language: "java", make: () => [javaNio] };
