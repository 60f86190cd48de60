// Limits on working out how programs are built.
import type { Limit } from "../budget";

export const buildLimits = {
  variants: { most: 32, of: "further readings of one program, for kernels behind switches" },
} as const satisfies Record<string, Limit>;
