// What the interpreter knows of a value. Values are immutable; all that changes is in cells.
import type { KernelHandle, ProgramSource } from "../../model/host-facts";
import type { Variable } from "../../model/declarations";
import { type Quantity, coefficientOf, constant, constantOf, symbol } from "../../model/quantity";
import type { Place } from "../../base/source";
import type { LambdaExpression } from "../../model/syntax";
import type { Type } from "../../model/types";
import type { Operand } from "./api";
import type { Frame } from "./frame";
import type { Cell } from "./memory";

/** A global or member. The functions that mention it may tell what it holds. */
export interface Holder {
  readonly name: string;
  readonly place?: Place;
  /** Visible only where its declaration is, as members and static globals are. */
  readonly isScoped: boolean;
}

export interface UnknownValue {
  readonly kind: "unknown";
  /** Equal for one value. It is also its symbol as a number, and its key as an object. */
  readonly key: string;
  /** Nothing is known to have been stored, so the other side of a branch decides. */
  readonly isUnset?: boolean;
  readonly holders?: readonly Holder[];
}

/** A struct, class instance, array, container or block of memory. A pointer to its start is the same value. */
export interface ObjectValue {
  readonly kind: "object";
  readonly key: string;
  readonly className?: string;
  readonly element?: Type;
  readonly count?: Quantity;
  /** For memory that is allocated by size, whose element type comes later. */
  readonly bytes?: Quantity;
  readonly onTyped?: (element: Type) => void;
  readonly holders?: readonly Holder[];
}

export interface KernelValue extends KernelHandle {
  readonly kind: "kernel";
}

/** An API's own kind of value. Two with one tag and key are the same. */
export interface CustomValue {
  readonly kind: "custom";
  readonly tag: string;
  readonly key: string;
  readonly type?: Type;
  readonly inner?: Value;
  readonly data?: unknown;
}

export type Value =
  | UnknownValue
  | ObjectValue
  | KernelValue
  | CustomValue
  | { readonly kind: "buffer"; readonly key: string }
  | { readonly kind: "image" | "sampler" | "local" | "null" }
  | { readonly kind: "program"; readonly sources: readonly ProgramSource[] }
  | { readonly kind: "number"; readonly quantity: Quantity }
  | { readonly kind: "text"; readonly text: string; readonly place: Place }
  | { readonly kind: "pointer"; readonly cell: Cell }
  /** A name that the program does not define, with the members taken from it: `Sizeof.cl_float`, `cl::NullRange`. */
  | { readonly kind: "name"; readonly path: string }
  | { readonly kind: "lambda"; readonly expression: LambdaExpression; readonly frame: Frame }
  | { readonly kind: "pack"; readonly items: readonly Operand[]; readonly parameter: Variable }
  | { readonly kind: "one-of"; readonly options: readonly Value[] };

/** Starts the key of each value that the function under analysis gets from its caller. */
export const fromCaller: string = "in:";

const maxOptions = 24;
let unknownsMade: number = 0;
let runName: string = "";

/** Makes a run that is repeated name its unknown values as it did before. */
export function beginRun(name: string): void {
  [runName, unknownsMade] = [name, 0];
}

export function unknownValue(): UnknownValue {
  return { kind: "unknown", key: `${runName}?${unknownsMade++}` };
}

export function numberValue(value: number | Quantity): Value {
  return { kind: "number", quantity: typeof value === "number" ? constant(value) : value };
}

/** An unknown value is a symbol. */
export function quantityOf(value: Value | undefined): Quantity | undefined {
  if (value?.kind === "number") return value.quantity;
  if (value?.kind === "name") return symbol(value.path);
  return value?.kind === "unknown" ? symbol(value.key) : undefined;
}

export function integerOf(value: Value | undefined): number | undefined {
  return value?.kind === "number" ? constantOf(value.quantity) : undefined;
}

export function isNull(value: Value): boolean {
  return value.kind === "null" || integerOf(value) === 0;
}

export function optionsOf(value: Value): readonly Value[] {
  return value.kind === "one-of" ? value.options : [value];
}

export function isHandle(value: Value): boolean {
  return value.kind === "one-of" ? value.options.some(isHandle) : value.kind === "kernel" || value.kind === "buffer";
}

const serials: WeakMap<object, number> = new WeakMap();
let serialsGiven: number = 0;

/** A number for an object's identity, to go into keys. */
export function serialOf(object: object): number {
  let serial = serials.get(object);
  if (serial === undefined) serials.set(object, (serial = serialsGiven++));
  return serial;
}

export function quantityKey(quantity: Quantity): string {
  let key = String(coefficientOf(quantity));
  for (const name of quantity.symbols) key += `*${name}`;
  for (const type of quantity.sizes) key += `*#${serialOf(type)}`;
  return key;
}

/** Equal for values that are known to be the same. */
export function keyOf(value: Value): string {
  switch (value.kind) {
    case "unknown":
    case "object":
    case "kernel":
    case "buffer":
      return value.key;
    case "custom":
      return `${value.tag}:${value.key}`;
    case "program":
      return `program:${value.sources.map(({ place }) => place.start).join()}`;
    case "number":
      return quantityKey(value.quantity);
    case "text":
      return `"${value.text}`;
    case "name":
      return value.path;
    case "pointer":
      return `&${serialOf(value.cell)}`;
    case "lambda":
      return `lambda:${serialOf(value.expression)}`;
    case "pack":
      return `pack:${serialOf(value)}`;
    case "one-of":
      return value.options.map(keyOf).sort().join("|");
    default:
      return value.kind;
  }
}

function isEmpty(value: Value): boolean {
  return isNull(value) || (value.kind === "unknown" && value.isUnset === true);
}

const choosableKinds: ReadonlySet<Value["kind"]> = new Set(["kernel", "buffer", "object", "text", "custom"]);
const usedOnlyIfSet: ReadonlySet<Value["kind"]> = new Set([...choosableKinds, "one-of", "program", "image"]);

function isChoosable({ kind }: Value): boolean {
  return kind === "one-of" || choosableKinds.has(kind);
}

/** What is known of a value that is one or the other. A handle that may be null is that handle whenever it is used. */
export function join(left: Value, right: Value): Value {
  if (left === right || keyOf(left) === keyOf(right)) return right;
  if (isEmpty(left) && (usedOnlyIfSet.has(right.kind) || isNull(right))) return isNull(right) ? unsetValue() : right;
  if (isEmpty(right) && usedOnlyIfSet.has(left.kind)) return left;
  if (isEmpty(left) && isEmpty(right)) return left.kind === "unknown" ? left : right;
  if (left.kind === "program" && right.kind === "program") {
    const sources = new Map([...left.sources, ...right.sources].map((source) => [source.place, source]));
    return { kind: "program", sources: [...sources.values()] };
  }
  if (!isChoosable(left) || !isChoosable(right)) return unknownValue();
  const options = new Map([...optionsOf(left), ...optionsOf(right)].map((option) => [keyOf(option), option]));
  return options.size <= maxOptions ? { kind: "one-of", options: [...options.values()] } : unknownValue();
}

export function joinAll(values: readonly Value[]): Value {
  return values.length === 0 ? unknownValue() : values.reduce(join);
}

function unsetValue(): UnknownValue {
  return { kind: "unknown", key: unknownValue().key, isUnset: true };
}
