// Limits of the preprocessor. Past one, the rest of the unit is not read.
import type { Limit } from "../budget";

export const preprocessorLimits = {
  includeDepth: { most: 200, of: "nested includes" },
  includesPerUnit: { most: 50_000, of: "includes in a unit" },
  /** A file counts each time that it is included, unless a guard skips it. */
  charactersPerUnit: { most: 32_000_000, of: "characters in a unit" },
  definitionsPerUnit: { most: 500_000, of: "macro definitions in a unit" },
  /** For a unit's declarations, and again for all its bodies. */
  macroTokens: { most: 2_000_000, of: "tokens made by macros" },
  conditionalNesting: { most: 500, of: "nested conditionals" },
  pragmaNesting: { most: 500, of: "pushes by `#pragma pack` or `#pragma push_macro`" },
  macroNesting: { most: 200, of: "nested macro calls" },
  expressionNesting: { most: 256, of: "nested parentheses or operators" },
} as const satisfies Record<string, Limit>;
