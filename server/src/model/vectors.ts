// OpenCL's vector types: their lanes and their names.
import { scalar, withoutAliases, type ScalarName, type ScalarType, type Type, type VectorType } from "./types";

export const laneCounts: readonly number[] = [2, 3, 4, 8, 16];

const vectors: Map<string, VectorType> = new Map();

/** One lane gives the scalar itself. */
export function withLanes(element: ScalarType, lanes: number): ScalarType | VectorType {
  if (lanes === 1) return element;
  const key = `${element.name}${lanes}`;
  let type = vectors.get(key);
  if (!type) vectors.set(key, (type = { kind: "vector", element, lanes }));
  return type;
}

export function asVector(type: Type | undefined): VectorType | undefined {
  const bare = type && withoutAliases(type);
  return bare?.kind === "vector" ? bare : undefined;
}

/** A scalar or vector, seen as lanes of one element. */
export interface Lanes {
  readonly element: ScalarType;
  readonly lanes: number;
}

/** An enum counts as `int` where its values fit one. */
export function lanesOf(type: Type | undefined): Lanes | undefined {
  const bare = type && withoutAliases(type);
  if (bare?.kind === "vector") return bare;
  if (bare?.kind === "scalar") return { element: bare, lanes: 1 };
  if (bare?.kind !== "enum") return undefined;
  if (bare.underlying) return lanesOf(bare.underlying);
  const fits = "min" in bare.range && bare.range.min >= -(2n ** 31n) && bare.range.max < 2n ** 32n;
  return fits ? { element: scalar("int"), lanes: 1 } : undefined;
}

const floatingNames: ReadonlySet<ScalarName> = new Set(["half", "float", "double", "longdouble"] as const);

export function isFloating(element: ScalarType): boolean {
  return floatingNames.has(element.name);
}

const zeros: Partial<Record<ScalarName, string>> = { float: "0.0f", double: "0.0" };

/** As OpenCL C writes it. */
export function zeroOf(element: ScalarType): string {
  return zeros[element.name] ?? "0";
}

const deviceSpellings: Partial<Record<ScalarName, string>> = { schar: "char", int64: "long", uint64: "ulong" };

/** As OpenCL C spells it: `uchar`, `float4`. */
export function deviceName({ element, lanes }: Lanes): string {
  return `${deviceSpellings[element.name] ?? element.name}${lanes === 1 ? "" : lanes}`;
}

/** How many lanes a selector such as `xyz`, `s01` or `hi` takes. Undefined if the name is no selector. */
export function selectedLaneCount(vector: VectorType, selector: string): number | undefined {
  if (/^(lo|hi|even|odd)$/.test(selector)) return Math.ceil(vector.lanes / 2);
  if (/^([xyzw]+|[rgba]+)$/.test(selector)) return selector.length;
  return /^s[\da-f]+$/i.test(selector) ? selector.length - 1 : undefined;
}
