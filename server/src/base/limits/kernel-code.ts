// Limits on following values through kernel code. Past one, the cautious answer is taken.
import type { Limit } from "../budget";

export const kernelCodeLimits = {
  /** Past it, the parameter counts as used in every way. */
  usesFollowed: { most: 20_000, of: "uses of one kernel parameter" },
  /** Past it, the member counts as read. */
  programsSearched: { most: 64, of: "programs searched for the uses of a member" },
  /** For one index or address, through variables and calls. Past it, nothing is known of the value. */
  valueSteps: { most: 500, of: "expressions behind one value" },
  /** Past one of these, the rest of a kernel's accesses are not compared with its buffers' sizes. */
  reachSteps: { most: 20_000, of: "statements and expressions of one kernel" },
  helperDepth: { most: 4, of: "nested calls in a kernel" },
  indexTerms: { most: 64, of: "terms in an index" },
  /** Past it, a binding that another build may excuse is a gap. */
  switchValues: { most: 8, of: "values of a macro that chooses a type" },
  valueChanges: { most: 32, of: "assignments to one variable" },
} as const satisfies Record<string, Limit>;
