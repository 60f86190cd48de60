// Limits on working out how programs are built.
import type { Limit } from "../budget";

export const buildLimits = {
  variants: { most: 32, of: "further readings of one program, for kernels behind switches" },
  branches: { most: 2_000, of: "branches of conditionals in a file with OpenCL calls or kernels" },
} as const satisfies Record<string, Limit>;
