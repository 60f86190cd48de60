// What the interpreter knows of a value. Values are immutable and have no type: types belong to operands and cells,
// where they are the declared ones. An object is no value, but a cell with children.
import { anchorKey } from "../base/anchors";
import type { Gap } from "../base/gap";
import type { Place } from "../base/source";
import type { Closure, Statement } from "../model/ir";
import type { Callable, Holder } from "../model/program";
import { coefficientOf, constant, constantOf, symbol, type Quantity } from "../model/quantity";
import { describeType } from "../model/describe";
import type { TemplateArgument } from "../model/types";
import type { Cell } from "./cell";
import type { Frame } from "./frame";
import { always, type Guard, type Literal } from "./guards";
import type { Operand } from "./library";
import type { AccessPath, Segment } from "./paths";

/** What the scheduler could do to make an unknown value known. */
export type Need =
  /** Run the function from its callers, since the value is theirs. */
  | { readonly kind: "caller" }
  /** The same, as a last resort: the callers may know which object is meant. */
  | { readonly kind: "context" }
  /** Run the functions that store in the holder. One that only holds the object around the value is a last resort. */
  | {
      readonly kind: "writers";
      readonly holder: Holder;
      readonly isOuter?: boolean;
      readonly segments?: readonly Segment[];
    }
  /** Follow a call that was skipped. */
  | { readonly kind: "call"; readonly callable: Callable }
  /** Run a statement that was left out of a long function. */
  | { readonly kind: "statement"; readonly statement: Statement }
  /** Run the method once for each subclass, and for its own class too if that implements what it calls. */
  | { readonly kind: "subclasses"; readonly includesOwnClass: boolean }
  /** Meet the needs of the other functions that stored unknown values at that location, as seen from that file. */
  | { readonly kind: "stored"; readonly segments: readonly Segment[]; readonly file: string };

export interface UnknownValue {
  readonly kind: "unknown";
  /** Equal for equal values. It is also the value's symbol in a quantity. */
  readonly key: string;
  readonly gap: Gap;
  readonly needs: readonly Need[];
  /** It is whatever that location held before the run. */
  readonly path?: AccessPath;
  /** It is unknown only because the writers of that location have not been run yet. */
  readonly isPending?: boolean;
  /** It is the result of an operator. */
  readonly isCalculated?: boolean;
  /** Code that was not followed may have changed that location since. */
  readonly isForgotten?: boolean;
  /** It stands for what a loop's earlier iterations left. */
  readonly isWidened?: boolean;
  /** It is true just where this holds. */
  readonly test?: Literal;
}

export interface NumberValue {
  readonly kind: "number";
  readonly quantity: Quantity;
  /** It holds if all calls of the API succeed. The code for a failure is still read, but changes nothing after it. */
  readonly assumesSuccess?: boolean;
}

export interface TextValue {
  readonly kind: "text";
  readonly text: string;
  readonly place: Place;
}

/** A library's own immutable value: a kernel, a buffer, a dtype. Two with one key are the same. */
export interface Handle {
  readonly kind: "handle";
  readonly sort: string;
  readonly key: string;
  /** Plain data, without cells, as it is kept from one run to the next. */
  readonly data?: unknown;
  /** It describes data, as a dtype does, and is no object: it may be false, and only a variable's last one is kept. */
  readonly isData?: boolean;
  /** Calls that are given it are followed, and one that cannot be is reported to the libraries. */
  readonly isTracked?: boolean;
  /** Code may call it like a function, so the code that mentions where it is kept is traced too. */
  readonly isCallable?: boolean;
  /** It has no name yet, and takes that of the key under which it is found in a map. */
  readonly takesKey?: boolean;
  readonly foundUnder?: TextValue;
  /** Tells apart those with one key whose data differs. It is empty where the handle may be any of them. */
  readonly variant?: string;
}

/** A function or class as a value, or a name that the workspace does not define. */
export interface SymbolValue {
  readonly kind: "symbol";
  readonly path: string;
  readonly typeArguments?: readonly TemplateArgument[];
  /** Where the name is looked up. */
  readonly from: Callable;
}

export type Single =
  | UnknownValue
  | NumberValue
  | TextValue
  | Handle
  | SymbolValue
  /** Nothing has been stored. Where paths meet, the others decide. */
  | { readonly kind: "unset" | "null" }
  | { readonly kind: "real"; readonly isZero: boolean }
  | { readonly kind: "pointer"; readonly cell: Cell }
  | { readonly kind: "closure"; readonly closure: Closure; readonly frame: Frame }
  | { readonly kind: "method"; readonly receiver: Operand; readonly name: string };

export interface Option<Item = Single> {
  readonly guard: Guard;
  readonly value: Item;
}

/** One of several values. */
export interface Choice {
  readonly kind: "choice";
  readonly key: string;
  readonly options: readonly Option[];
  /** What it is in every option, as `n * sizeof(float)` is for an `n` with a default. */
  readonly product?: Quantity;
  /** The time at which the paths met. */
  readonly madeAt: number;
  /** Other functions stored the options. They may not have run yet, so no branch is ruled out by it. */
  readonly isShared: boolean;
  /** It is true just where this holds. */
  readonly test?: Literal;
  readonly needs: readonly Need[];
}

export type Value = Single | Choice;

export const unset: Single = { kind: "unset" };
export const anyReal: Single = { kind: "real", isZero: false };
export const nullValue: Single = { kind: "null" };
/** What a call of the API returns. */
export const success: NumberValue = { kind: "number", quantity: constant(0), assumesSuccess: true };

export function numberValue(value: number | Quantity, assumesSuccess?: boolean): NumberValue {
  return { kind: "number", quantity: typeof value === "number" ? constant(value) : value, assumesSuccess };
}

/** Every field is written out, so that all have one shape, which a copy with some of them changed then keeps. */
export function unknownValue(key: string, gap: Gap, needs: readonly Need[], path?: AccessPath): UnknownValue {
  return {
    kind: "unknown",
    key,
    gap,
    needs,
    path,
    isPending: undefined,
    isCalculated: undefined,
    isForgotten: undefined,
    isWidened: undefined,
    test: undefined,
  };
}

export function pointerTo(cell: Cell): Single {
  return { kind: "pointer", cell };
}

export function optionsOf(value: Value): readonly Option[] {
  return value.kind === "choice" ? value.options : [{ guard: always, value }];
}

/** The value, if there is just one that it can be. */
export function singleOf(value: Value | undefined): Single | undefined {
  if (value?.kind !== "choice") return value;
  return value.options.length === 1 ? value.options[0]?.value : undefined;
}

export function quantityOf(value: Value | undefined): Quantity | undefined {
  const single = singleOf(value) ?? value;
  if (single?.kind === "number") return single.quantity;
  if (single?.kind === "symbol") return symbol(single.path);
  if (single?.kind === "choice" && single.product) return single.product;
  return single?.kind === "unknown" || single?.kind === "choice" ? symbol(single.key) : undefined;
}

export function integerOf(value: Value | undefined): number | undefined {
  const single = singleOf(value);
  return single?.kind === "number" ? constantOf(single.quantity) : undefined;
}

export function isNull(value: Value): boolean {
  return singleOf(value)?.kind === "null" || integerOf(value) === 0;
}

const noHandles: readonly Handle[] = [];

export function handlesIn(value: Value, sort?: string): readonly Handle[] {
  if (value.kind !== "choice" && value.kind !== "handle") return noHandles;
  const handles: Handle[] = [];
  for (const { value: option } of optionsOf(value))
    if (option.kind === "handle" && (sort === undefined || option.sort === sort)) handles.push(option);
  return handles;
}

export function quantityKey(quantity: Quantity): string {
  if (quantity.sizes.length + quantity.symbols.length === 0) return `${coefficientOf(quantity)}`;
  const sizes = quantity.sizes.map((size) =>
    size.kind === "sum" ? `(${size.terms.map(quantityKey).join("+")})` : `sizeof(${describeType(size)})`,
  );
  const coefficient = coefficientOf(quantity);
  return (coefficient === 1 ? "" : `${coefficient}*`) + quantity.symbols.concat(sizes).join("*");
}

/** Equal for values that are known to be the same. */
export function keyOf(value: Value): string {
  switch (value.kind) {
    case "unknown":
    case "choice":
    case "handle":
      return value.key;
    case "number":
      return quantityKey(value.quantity);
    case "text":
      return `"${value.text}"`;
    case "symbol":
      return value.path;
    case "real":
      return value.isZero ? "0.0" : "real";
    case "pointer":
      return `&${value.cell.path.key}`;
    case "closure":
      return `λ${value.frame.context}:${anchorKey(value.closure.place)}`;
    case "method":
      return `${value.receiver.cell?.path.key ?? keyOf(value.receiver.value)}.${value.name}`;
    case "unset":
    case "null":
      return value.kind;
  }
}
