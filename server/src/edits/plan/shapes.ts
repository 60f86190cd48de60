// Types as numbers, which is all that the two sides have in common, and their names on either side.
import { builtinType } from "../../layout/library-types";
import { measure } from "../../layout/measure";
import type { Target } from "../../model/targets";
import { isUnknown } from "../../base/unknown";
import {
  innermostElement,
  type RecordType,
  scalar,
  type ScalarName,
  type Type,
  withoutAliases,
} from "../../model/types";
import { laneCounts } from "../../model/vectors";
import { tokensIn } from "../editing/written";
import type { Retype } from "./plan";

const names = {
  signed: { 1: "char", 2: "short", 4: "int", 8: "long" },
  unsigned: { 1: "uchar", 2: "ushort", 4: "uint", 8: "ulong" },
  floating: { 2: "half", 4: "float", 8: "double" },
} as const;

type NumberKind = keyof typeof names;

/** A scalar, a vector, or an array of either. */
export interface Shape {
  readonly kind: NumberKind;
  /** Of one lane. */
  readonly size: number;
  readonly lanes: number;
  readonly lengths: readonly number[];
}

/** `cl_int` and its kin, or those of `stdint.h`. */
export type HostStyle = "cl" | "standard";

export function lengthsOf(type: Type): number[] {
  const bare = withoutAliases(type);
  return bare.kind === "array" && typeof bare.length === "number" ? [bare.length, ...lengthsOf(bare.element)] : [];
}

export function arrayOf(element: Type, lengths: readonly number[]): Type {
  return lengths.reduceRight((inner: Type, length) => ({ kind: "array", element: inner, length }), element);
}

export function shapeOf(type: Type, target: Target): Shape | undefined {
  const inner = innermostElement(type);
  const isVector = inner.kind === "vector" || (inner.kind === "library" && inner.role === "numbers");
  const [lane, lanes] = isVector ? [inner.element, inner.lanes] : [inner, 1];
  if (!lanes || (lane?.kind !== "scalar" && lane?.kind !== "enum")) return undefined;
  const measured = measure(lane, target);
  if (isUnknown(measured)) return undefined;
  const underlying = lane.kind === "enum" && lane.underlying ? shapeOf(lane.underlying, target) : undefined;
  const kind = lane.kind === "scalar" ? kindOf(lane.name) : (underlying?.kind ?? "signed");
  return { kind, size: measured.size, lanes, lengths: lengthsOf(type) };
}

/** Whether both read a lane's bytes as the same sort of number. The sign does not count. */
export function readAlike(a: Shape, b: Shape): boolean {
  return a.size === b.size && (a.kind === "floating") === (b.kind === "floating");
}

function kindOf(name: ScalarName): NumberKind {
  if (/half|float|double/.test(name)) return "floating";
  return /^(?:u|bool|size_t|wchar_t)/.test(name) ? "unsigned" : "signed";
}

export function valueCount({ lanes, lengths }: Shape): number {
  return lengths.reduce((count, length) => count * length, lanes);
}

/** As OpenCL C names one lane. */
export function elementName({ kind, size }: Shape): ScalarName | undefined {
  const bySize: Partial<Record<number, ScalarName>> = names[kind];
  return bySize[size];
}

export function deviceSpelling(shape: Shape): Retype | undefined {
  const name = elementName(shape);
  if (!name) return undefined;
  if (shape.lanes > 1 && !laneCounts.includes(shape.lanes)) return deviceSpelling(asPlainArray(shape));
  const { lanes, lengths } = shape;
  const element: Type = lanes === 1 ? scalar(name) : { kind: "vector", element: scalar(name), lanes };
  return { type: arrayOf(element, lengths), name: lanes === 1 ? name : `${name}${lanes}`, lengths };
}

export function asPlainArray(shape: Shape): Shape {
  if (shape.lanes === 1) return shape;
  return { ...shape, lanes: 1, lengths: [...shape.lengths, shape.lanes === 3 ? 4 : shape.lanes] };
}

export function hostSpelling(shape: Shape, style: HostStyle): Retype | undefined {
  const element = elementName(shape);
  if (!element) return undefined;
  if (style === "cl") return librarySpelling(`cl_${element}${shape.lanes === 1 ? "" : shape.lanes}`, shape.lengths);
  const { lengths } = asPlainArray(shape);
  if (element === "float" || element === "double") {
    return { type: arrayOf(scalar(element), lengths), name: element, lengths };
  }
  const integer = librarySpelling(`${shape.kind === "signed" ? "" : "u"}int${shape.size * 8}_t`, lengths);
  return integer && { ...integer, header: "stdint.h" };
}

export function librarySpelling(name: string, lengths: readonly number[]): Retype | undefined {
  const type = builtinType(name, "c++", [], () => false);
  return type && { type: arrayOf(type, lengths), name, lengths };
}

export function byteArray(size: number): Retype {
  return { type: arrayOf(scalar("char"), [size]), name: "char", lengths: [size] };
}

/** The OpenCL names only where they are at hand: including their header early would fix the OpenCL version too soon. */
export function styleOf({ bodyPlace }: RecordType): HostStyle {
  const isOpenClType = ({ text }: { text: string }): boolean =>
    /^cl_(?:u?(?:char|short|int|long)|float|double|bool)\d*$/.test(text);
  return tokensIn({ ...bodyPlace, start: 0 }).some(isOpenClType) ? "cl" : "standard";
}
