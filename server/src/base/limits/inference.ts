// Limits on expanding the macros and inferring the types of host code. Past one, the function or the file is left unread.
import type { Limit } from "../budget";

export const inferenceLimits = {
  macroDepth: { most: 64, of: "nested macro expansions" },
  macroTokens: { most: 200_000, of: "tokens from the macros of one function or file" },
  typeSize: { most: 500, of: "parts of one type" },
  definitions: { most: 64, of: "aliases and constants that are defined by each other" },
} as const satisfies Record<string, Limit>;
