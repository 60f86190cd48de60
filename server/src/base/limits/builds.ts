// Limits on working out how programs are built.
import type { Limit } from "../budget";

export const buildLimits = {
  variants: { most: 32, of: "further readings of one program, for kernels behind switches" },
  kernelBuilds: { most: 16, of: "builds that give one kernel different parameters" },
  branches: { most: 2_000, of: "branches of conditionals in a file with OpenCL calls or kernels" },
} as const satisfies Record<string, Limit>;

/** Past one of these, work is put off until something needs it. */
export const buildThresholds = {
  /** With fewer, a first scan ends too soon for the open files' calls to be judged ahead of it. */
  manyHostFiles: { most: 100, of: "host files" },
  /** Tracing more would take much of the time that the whole trace does. */
  earlySources: { most: 500_000, of: "characters in the sources that are traced ahead of a first scan" },
  farHostCode: { most: 1_000_000, of: "characters of C and C++ that has nothing to do with OpenCL" },
  farFile: { most: 100_000, of: "characters in a file whose language has nothing to do with OpenCL" },
} as const satisfies Record<string, Limit>;
