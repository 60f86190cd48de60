// A buffer of java.nio is an object on the heap that is also the block of its elements. A `ByteBuffer` starts big-endian,
// and so does each slice or duplicate of one. A view such as `asFloatBuffer()` keeps the order that its buffer had then.
import type { Place } from "../../base/source";
import { primitiveType } from "../../languages/java/types";
import { classType } from "../../languages/linking/lowered-file";
import { scalar, type Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { pointerType } from "../../trace/types";
import {
  handlesIn,
  integerOf,
  keyOf,
  numberValue,
  optionsOf,
  pointerTo,
  singleOf,
  type Value,
} from "../../trace/values";
import { libraryClassOf } from "../java-lang";
import { markHostMemory } from "../opencl";

/** As in the name of the class. LWJGL's `PointerBuffer` has the same methods. */
export const elementNames: string = "Byte|Short|Char|Int|Float|Long|Double|Pointer";
export const widths: Readonly<Record<string, number>> = {
  Byte: 1,
  Short: 2,
  Char: 2,
  Int: 4,
  Float: 4,
  Long: 8,
  Double: 8,
};

const bufferClass = new RegExp(`^(?:Mapped)?(${elementNames})Buffer$`);

export interface NioBuffer {
  readonly cell: Cell;
  /** One of `elementNames`. */
  readonly kind: string;
}

/** What never changes, and what all slices and views of one allocation share. */
export interface Origin {
  readonly hostKey: string;
  /** The call that made this buffer, or the one that it is a view of. */
  readonly place: Place;
  /** Set if it lies on Java's heap, and so has no address: the call that put it there. */
  readonly onHeap?: Place;
}

type State = "length" | "position" | "limit" | "is big-endian" | "origin" | "filled by";

export function elementTypeOf(kind: string): Type | undefined {
  return kind === "Pointer" ? scalar("size_t") : primitiveType(kind.toLowerCase());
}

export function bufferIn(
  interpreter: Interpreter,
  operand: Operand | undefined,
  isReceiver: boolean = false,
): NioBuffer | undefined {
  const kind = bufferClass.exec(libraryClassOf(interpreter, operand) ?? "")?.[1];
  if (!operand || !kind || singleOf(operand.value)?.kind === "null") return undefined;
  return { kind, cell: isReceiver ? interpreter.locate(operand) : interpreter.heap.pointee(operand.value) };
}

export function stateOf({ heap }: Interpreter, { cell }: NioBuffer, name: State): Value {
  return heap.load(heap.attribute(cell, name));
}

export function setState({ heap }: Interpreter, { cell }: NioBuffer, name: State, value: Value | number): void {
  heap.store(heap.attribute(cell, name), typeof value === "number" ? numberValue(value) : value);
}

/** Undefined if it may be one of several. */
export function originOf(interpreter: Interpreter, buffer: NioBuffer): Origin | undefined {
  const value = stateOf(interpreter, buffer, "origin");
  if (!optionsOf(value).every((option) => option.value.kind === "handle")) interpreter.demand(value, "optional");
  return singleOf(value) && (handlesIn(value, "origin")[0]?.data as Origin | undefined);
}

export function bufferValue({ cell, kind }: NioBuffer): Operand {
  return { value: pointerTo(cell), type: pointerType(classType(`${kind}Buffer`, "")) };
}

export function newBuffer(
  interpreter: Interpreter,
  kind: string,
  capacity: Value,
  origin: Origin | undefined,
  isBigEndian: boolean,
): NioBuffer {
  const buffer = { kind, cell: interpreter.heap.allocate(classType(`${kind}Buffer`, "")) };
  for (const name of ["length", "limit"] as const) setState(interpreter, buffer, name, capacity);
  setState(interpreter, buffer, "position", 0);
  setState(interpreter, buffer, "is big-endian", Number(isBigEndian));
  if (!origin) return buffer;
  const key = `origin ${origin.hostKey} ${origin.place.start}`;
  setState(interpreter, buffer, "origin", { kind: "handle", sort: "origin", key, data: origin, isData: true });
  markHostMemory(interpreter, buffer.cell, origin.hostKey);
  return buffer;
}

/** A direct buffer in the machine's byte order. */
export function nativeBuffer(interpreter: Interpreter, { place }: Call, kind: string, capacity: Value): NioBuffer {
  return newBuffer(interpreter, kind, capacity, { hostKey: interpreter.keyAt(place), place }, false);
}

/** The pointer that a binding hands to the C API. */
export function addressOf(interpreter: Interpreter, buffer: NioBuffer): Operand {
  const type = elementTypeOf(buffer.kind);
  if (buffer.kind === "Byte") {
    // A function that was given the buffer may be the one that fills it.
    const order = stateOf(interpreter, buffer, "is big-endian");
    if (integerOf(order) === undefined) interpreter.demand(order, "optional");
  }
  originOf(interpreter, buffer);
  return { value: pointerTo(interpreter.heap.element(buffer.cell, 0, type)), type: pointerType(type) };
}

/** The number of elements from its position to its limit. */
export function remainingIn(interpreter: Interpreter, buffer: NioBuffer): Value {
  const [position, limit] = [stateOf(interpreter, buffer, "position"), stateOf(interpreter, buffer, "limit")];
  const isSettled = position.kind !== "choice" && position.kind !== "unset" && integerOf(position) !== 0;
  return isSettled && keyOf(position) === keyOf(limit) ? numberValue(0) : interpreter.calculate("-", limit, position);
}

/** Notes the `put` that moved its position, or that the position has been set since. */
export function markFilled(interpreter: Interpreter, buffer: NioBuffer, put: Place | undefined): void {
  setState(interpreter, buffer, "filled by", {
    kind: "handle",
    sort: "put",
    key: `put ${put?.start}`,
    data: put,
    isData: true,
  });
}

/** The `put` whose data lies before its position. Only the run that made the buffer sees all that happens to it. */
export function unflippedIn(interpreter: Interpreter, buffer: NioBuffer): Place | undefined {
  const { birth, value } = buffer.cell;
  const marks = handlesIn(stateOf(interpreter, buffer, "filled by")).map(({ data }) => data as Place | undefined);
  return birth > 0 && value === undefined && !marks.includes(undefined) ? marks[0] : undefined;
}
