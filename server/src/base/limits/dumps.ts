// Limits on decoding a dump, which may be far larger than memory.
import type { Limit } from "../budget";

export const dumpLimits = {
  valuesInElement: { most: 100_000, of: "values in one element" },
  /** Over all elements and targets. */
  valuesByDefault: { most: 100_000, of: "values decoded when no count is given" },
  values: { most: 2_000_000, of: "values decoded at once" },
  bytes: { most: 64 * 2 ** 20, of: "bytes decoded at once" },
  /** A longer text is read only around the elements that are asked for, and at its end. */
  hexText: { most: 4 * 2 ** 20, of: "bytes of hex that are read whole" },
  pipe: { most: 64 * 2 ** 20, of: "bytes read from a pipe" },
} as const satisfies Record<string, Limit>;
