// Limits on following the uses of what a fix changes. Past one, the fix is unsafe.
import type { Limit } from "../budget";

export const editLimits = {
  auditSteps: { most: 200_000, of: "steps in following the uses of one struct" },
  collectionNesting: { most: 6, of: "lists and tuples around a value" },
} as const satisfies Record<string, Limit>;
