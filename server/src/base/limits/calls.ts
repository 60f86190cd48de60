// Limits on matching host calls with kernels.
import type { Limit } from "../budget";

/** Of meeting host calls with kernels. */
export const callLimits = {
  /** A binding that no launch follows in its own function is judged by the sizes of so many others. */
  launchesOfOneBinding: { most: 8, of: "launches of one kernel" },
  /** In a longer list, each argument is judged at its own index only. */
  linedUpArguments: { most: 256, of: "arguments of one kernel" },
  /** With more, a list of arguments whose kernel was not traced keeps its gap. */
  kernelsForOneList: { most: 400, of: "kernels that are tried on one list of arguments" },
  /** With more, each call is judged by itself. */
  branchesOfOneList: { most: 6, of: "branches around the arguments of one kernel" },
  rivalKernels: { most: 64, of: "equally likely kernels of one name" },
} as const satisfies Record<string, Limit>;
