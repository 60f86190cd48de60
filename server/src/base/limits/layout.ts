// Limits on measuring, pairing and comparing structs.
import type { Limit } from "../budget";

export const layoutLimits = {
  /** Bit offsets below it are still exact in a double. */
  typeSize: { most: 2 ** 40, of: "bytes in a struct or array" },
  /** As members or bases. */
  structNesting: { most: 200, of: "nested structs" },
  /** Inherited ones included. */
  structMembers: { most: 50_000, of: "members of a struct" },
  /** Of one kernel struct, where no name or place tells them apart. */
  possibleTwins: { most: 100, of: "possible twins" },
  /** Past it, members of other names are no evidence of a twin, and a struct without one is not checked. */
  numbersCompared: { most: 1_000, of: "members and lanes compared as a run of numbers" },
  comparisonSteps: { most: 1_000_000, of: "steps to compare two types" },
} as const satisfies Record<string, Limit>;
