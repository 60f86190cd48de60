// java.nio's buffers. A `ByteBuffer` starts big-endian, and so does each slice or duplicate of one, whatever its order.
// A view such as `asFloatBuffer()` keeps the order that the buffer had when the view was made.
import type { Quantity } from "../../model/quantity";
import { constant, over, sizeOf } from "../../model/quantity";
import type { Place } from "../../base/source";
import type { Type } from "../../model/types";
import type { Api, Call } from "../../trace/previous/api";
import type { Access } from "../../trace/previous/byte-order";
import type { Machine } from "../../trace/previous/machine";
import type { Cell } from "../../trace/previous/memory";
import { isFloating } from "../../trace/previous/types";
import type { ObjectValue, Value } from "../../trace/previous/values";
import { numberValue, quantityOf, unknownValue } from "../../trace/previous/values";
import { primitiveType } from "../../languages/java/types";

interface NioBuffer {
  readonly memory: ObjectValue;
  /** Equal for all slices and views of one allocation. */
  readonly root: string;
  /** The call that made it. */
  readonly origin: Place;
}

const widths: Readonly<Record<string, number>> = { Short: 2, Char: 2, Int: 4, Float: 4, Long: 8, Double: 8 };
const accesses: Readonly<Record<string, Access>> = { put: "write", get: "read", as: "view" };
const byte: Type | undefined = primitiveType("byte");

function order(key: string): Value {
  return { kind: "custom", tag: "order", key };
}

const bigEndianByDefault: Value = order("default");

function nioBufferOf(value: Value | undefined): NioBuffer | undefined {
  return value?.kind === "custom" && value.tag === "nio" ? (value.data as NioBuffer) : undefined;
}

export function memoryOf(value: Value): ObjectValue | undefined {
  return nioBufferOf(value)?.memory;
}

function orderOf(machine: Machine, { memory }: NioBuffer): Cell {
  return machine.memory.member(memory, "order");
}

function newBuffer(call: Call, machine: Machine, element: Type | undefined, count?: Quantity, root?: string): Value {
  const memory = machine.newObject(call.place, { element, count });
  const data: NioBuffer = { memory, root: root ?? memory.key, origin: call.place };
  if (element === byte) machine.memory.write(orderOf(machine, data), bigEndianByDefault);
  return { kind: "custom", tag: "nio", key: memory.key, data };
}

export function mappedBuffer(call: Call, machine: Machine, buffer: Value): Value {
  const mapped = newBuffer(call, machine, byte);
  for (const isUpload of [true, false]) noteTransfer(machine, call, mapped, buffer, isUpload);
  return mapped;
}

export function noteTransfer(
  machine: Machine,
  call: Call,
  host: Value,
  buffer: Value | undefined,
  isUpload: boolean,
): void {
  const root = host.kind === "object" ? host.key : nioBufferOf(host)?.root;
  machine.facts.events++;
  if (root === undefined || machine.facts.muted > 0) return;
  const bufferKey = buffer?.kind === "buffer" ? buffer.key : undefined;
  machine.facts.byteEvents.push({ kind: "transfer", root, isUpload, place: call.place, bufferKey });
}

function noteAccess(machine: Machine, call: Call, buffer: NioBuffer, access: Access, type: Type | undefined): void {
  const now = machine.memory.read(orderOf(machine, buffer));
  if (now !== bigEndianByDefault) return;
  machine.facts.events++;
  if (machine.facts.muted + machine.facts.doubts > 0) return;
  const { root, origin } = buffer;
  machine.facts.byteEvents.push({
    kind: "access",
    root,
    access,
    origin,
    place: call.namePlace,
    isFloating: isFloating(type),
  });
}

function callOnBuffer(call: Call, machine: Machine, value: Value, buffer: NioBuffer): Value {
  const { name, args } = call;
  const { memory, root } = buffer;
  const [, verb = "", typeName = ""] = /^(put|get|as)(Short|Char|Int|Float|Long|Double)(?:Buffer)?$/.exec(name) ?? [];
  const type = primitiveType(typeName.toLowerCase());
  const access = accesses[verb];
  if (access) noteAccess(machine, call, buffer, access, type);
  if (verb === "as" && type) {
    const bytes = memory.count;
    return newBuffer(
      call,
      machine,
      type,
      bytes && (over(bytes, sizeOf(type)) ?? over(bytes, constant(widths[typeName] ?? 1))),
      root,
    );
  }
  if (name === "order" && args.length === 1) {
    machine.memory.write(orderOf(machine, buffer), order("chosen"));
    return value;
  }
  if (/^(?:slice|duplicate|asReadOnlyBuffer)$/.test(name))
    return newBuffer(call, machine, memory.element, undefined, root);
  if (name === "capacity") return numberValue(machine.memory.countOf(memory));
  if (name === "array") return value;
  const isFluent =
    /^(?:put\w*|flip|rewind|clear|mark|reset|compact)$/.test(name) ||
    (/^(?:position|limit)$/.test(name) && args.length > 0);
  return isFluent ? value : unknownValue();
}

function allocate(call: Call, machine: Machine, typeName: string): Value {
  const element = primitiveType(typeName.toLowerCase());
  const given = call.args[0]?.value;
  if (call.name !== "wrap") return newBuffer(call, machine, element, quantityOf(given));
  const [array] = given ? machine.objectsOf(given) : [];
  return newBuffer(call, machine, element, array && machine.memory.knownCountOf(array), array?.key);
}

export const nioApi: Api = {
  call(call, machine) {
    const typeName = /\b(Byte|Short|Char|Int|Float|Long|Double)Buffer\.(?:allocate(?:Direct)?|wrap)$/.exec(
      call.path,
    )?.[1];
    if (typeName) return allocate(call, machine, typeName);
    const buffer = nioBufferOf(call.receiver?.value);
    if (buffer && call.receiver) return callOnBuffer(call, machine, call.receiver.value, buffer);
    // Code that is not followed may set the order.
    if (machine.surroundings.isRelevant(call.name) || /^(?:read|write)$/.test(call.name)) return undefined;
    for (const passed of call.args.flatMap(({ value }) => nioBufferOf(value) ?? [])) {
      machine.memory.write(orderOf(machine, passed), order("chosen"));
    }
    return undefined;
  },
};
