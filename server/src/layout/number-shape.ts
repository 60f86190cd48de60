// Types as numbers, which is all that the two sides have in common.
import type { Target } from "../model/targets";
import { innermostElement, type ScalarName, type Type, withoutAliases } from "../model/types";
import { sizeOn } from "./measure";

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
  const size = sizeOn(lane, target);
  if (size === undefined) return undefined;
  const underlying = lane.kind === "enum" && lane.underlying ? shapeOf(lane.underlying, target) : undefined;
  const kind = lane.kind === "scalar" ? kindOf(lane.name) : (underlying?.kind ?? "signed");
  return { kind, size, lanes, lengths: lengthsOf(type) };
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
