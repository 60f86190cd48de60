// How a host language words advice about a call, and how it spells a change to one.
// A rule decides what the call should send and judges that. The language writes it, and adds the hazards of its own
// spelling. Where the call is not of a form that it knows, it gives no edit.
import type { Place, TextEdit } from "../base/source";
import type { Hazard } from "../model/finding";
import type { CallSite } from "../model/host-facts";
import type { Type } from "../model/types";
import { sideEffectIn, type Snippet } from "./parsing/snippet";

/** A kernel's scalar or vector. */
export interface NumberType {
  readonly kind: "signed" | "unsigned" | "floating";
  /** Of one lane. */
  readonly size: number;
  readonly lanes: number;
  /** As OpenCL C names one lane. */
  readonly laneName: string;
}

/** What a binding's size argument should measure. */
export type Measured = "handle" | "struct" | NumberType;

export interface Conversion {
  /** Undefined for a number that has no size. */
  readonly given: Type | undefined;
  readonly wanted: NumberType;
  /** The lanes are of the wanted type already, and only their number is wrong. */
  readonly keepsLanes: boolean;
  /** The call sends three numbers for a 3-vector. */
  readonly isTriple: boolean;
  readonly parameterName: string;
}

export interface CallEdit {
  /** What it does, such as "Pass sizeof(cl_mem)". The rule adds the subject. */
  readonly title: string;
  readonly edits: readonly TextEdit[];
  readonly hazards: readonly Hazard[];
}

/** What a kernel's parameter takes. An image is memory. */
export type Takes = "memory" | "sampler" | "local" | "struct" | NumberType;

/** The text of a new argument whose value is still to be filled in. */
export interface BlankArgument {
  readonly value: string;
  /** If its neighbour has one. */
  readonly size?: string;
  /** The function to call in place of its neighbour's, where each type has its own. */
  readonly callee?: string;
  /** Its entry in a list of `declaredTypesOf`. */
  readonly declaredType?: string;
}

export interface CallEditor {
  /** A new argument, written like its neighbour, in which `name` stands for the value. */
  blankArgument(neighbour: CallSite, takes: Takes, name: string): BlankArgument | undefined;
  /** The entries of a list elsewhere that declares the types of a call's `count` arguments. */
  declaredTypesOf?(site: CallSite, count: number): Place[] | undefined;
  /** The statement as the user wrote it, in a language where that may not be the site's own. */
  statementOf?(site: CallSite): Place | undefined;

  /** Where calls are chained, as in `.arg(a).arg(b)`: the call from its dot on. */
  linkOf?(site: CallSite): Place | undefined;

  /** Gives a binding the right size. */
  resizeArgument?(site: CallSite, measured: Measured): CallEdit | undefined;
  /** Binds the value as the kernel's type. */
  convertArgument?(site: CallSite, conversion: Conversion): CallEdit | undefined;
  /** Binds a handle's address in place of the handle. */
  addressArgument?(site: CallSite): CallEdit | undefined;
  /** The value of a number without a size, if it is written out. Integers are bigints. */
  numberAt?(place: Place): bigint | number | undefined;

  /** Makes a transfer point at the data that a pointer or container leads to. */
  pointAtData?(value: Place, holder: Type): CallEdit | undefined;
  /** Makes the sizes measure the data in place of their pointer or container. Those of another variable are left. */
  measureData?(size: Place, holder: Type, otherSizes: readonly Place[]): CallEdit | undefined;
  /** Converts an array on its way into the buffer that `creation` makes. */
  convertUpload?(array: Place, creation: Place, wanted: NumberType): CallEdit | undefined;
  /** Gives the call that uploads an array a copy of it in row order. `array` may be that whole call. */
  uploadByRows?(array: Place, call: Place): CallEdit | undefined;
  /** Gives the byte buffer that is made there the device's byte order. */
  useDeviceByteOrder?(creation: Place): CallEdit | undefined;
}

export interface CallWording {
  /** A program can hold pointers and handles as data, so it may mean to copy them, and their types have names. */
  readonly hasPointerData: boolean;
  /** The size to give for a memory object, as code. */
  readonly handleSize: string;
  /** A sentence without its full stop, on how to ask for local memory. */
  readonly localMemoryAdvice: string;
  /** The same, on how to give a transfer the data that a pointer leads to. */
  readonly dataPointerAdvice: string;
  /** The host's name for a kernel's scalar or vector, such as `float4`, where one name serves. */
  typeName?(deviceName: string): string;
  /** The size of such a type, as code. */
  sizeOf?(deviceName: string): string;
  /** For a language whose numbers have no size: what one is called, and the advice. */
  readonly plainNumber?: { readonly name: string; readonly advice: string };
  /** For a language whose byte buffers start big-endian: a clause on why this one is, and the advice. */
  readonly byteOrder?: { cause(creation: Place): string; readonly advice: string };
}

/** Of replacing a size argument. `isPure` names the calls that change nothing. */
export function replacedSizeHazards(size: Place, tokens: Snippet, isPure: (callee: string) => boolean): Hazard[] {
  return sideEffectIn(tokens, isPure) ? [{ reason: "the size that goes may have a side effect", place: size }] : [];
}
