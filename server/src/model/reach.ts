// Where a kernel reads and writes behind its pointer parameters, as polynomials in its ids, sizes and arguments.
import type { Place } from "../base/source";
import type { Polynomial } from "./polynomial";
import type { Type } from "./types";

/** What a symbol of those polynomials stands for. A work-item function is named without its `get_`. */
export type KernelValue =
  "global_id" | "local_id" | "group_id" | "global_size" | "local_size" | "num_groups" | "argument" | "counter";

/** `index` is the dimension, the parameter's index, or a number for the loop that has the counter. */
export function kernelSymbol(value: KernelValue, index: number): string {
  return `${value} ${index}`;
}

export function meaningOf(symbol: string): { readonly value: KernelValue; readonly index: number } {
  const [value, index] = symbol.split(" ");
  return { value: value as KernelValue, index: Number(index) };
}

/** Whether it takes a range of values in one launch. */
export function isRanged(symbol: string): boolean {
  return /_id |^counter /.test(symbol);
}

/** What a condition says of an id or a counter. The limit is the same for all work-items. */
export type Bound =
  | { readonly symbol: string; readonly below: Polynomial; readonly atLeast?: undefined }
  | { readonly symbol: string; readonly atLeast: number; readonly below?: undefined };

export interface MemoryAccess {
  readonly parameter: number;
  readonly place: Place;
  /** In bytes from the parameter's address, and how many bytes are touched there. */
  readonly offset: Polynomial;
  readonly size: number;
  /** What the pointer steps over, after any cast, and its size. */
  readonly element: Type;
  readonly stride: number;
  readonly cast?: Place;
  readonly bounds: readonly Bound[];
  /** It happens for all ids and counters within the bounds. Otherwise a condition that is not understood comes first. */
  readonly isCertain: boolean;
}
