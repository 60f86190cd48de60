// Limits on searching the host code of C and C++.
import type { Limit } from "../budget";

export const programLimits = {
  searchedFiles: { most: 2_000, of: "files in one search of the host code" },
  writerFiles: { most: 60, of: "files that may set one variable or member" },
  farFiles: { most: 24, of: "files far from OpenCL in one search of the host code" },
  searchedMacros: { most: 2_000, of: "macros that lead to one name" },
} as const satisfies Record<string, Limit>;

/** Past one of these work is only done again, or a value stays unknown with a reason of its own. */
export const programThresholds = {
  openUnits: { most: 24, of: "units that are kept open" },
  farDefiners: { most: 64, of: "files far from OpenCL that are read for one definition" },
  /** With more it is a coordinate or a count that varies, and running them all would tell only that. */
  numberWriters: { most: 16, of: "functions that assign one member that is a number" },
  /** A longer one is data, and holds no name, handle or index to follow. */
  tableLength: { most: 100_000, of: "characters in a global's initialiser" },
  numbersLength: { most: 4_000, of: "characters in a table of numbers" },
} as const satisfies Record<string, Limit>;
