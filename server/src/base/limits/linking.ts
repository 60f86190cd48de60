// Limits on the searches through languages whose files import each other.
import type { Limit } from "../budget";

export const linkingLimits = {
  /** Past it, a member's name is only looked for in the files that also name its class, or a relative of that. */
  filesWithMember: { most: 24, of: "files that use a member's name" },
  files: { most: 400, of: "files in one search" },
  constantSteps: { most: 1000, of: "steps in working out a constant" },
  imports: { most: 16, of: "imports of an imported name" },
} as const satisfies Record<string, Limit>;

/** Past one of these, code is run only when the trace of other code leads to it. */
export const linkingThresholds = {
  farFiles: { most: 12, of: "files that have a kernel's name but nothing else of OpenCL" },
} as const satisfies Record<string, Limit>;
