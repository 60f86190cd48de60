// Limits on finding the kernels and build options that a host keeps in strings.
import type { Limit } from "../budget";

export const stringLimits = {
  optionTokens: { most: 10_000, of: "tokens in a statement with build options" },
  hostTokens: { most: 1_000_000, of: "tokens and escapes in a file with kernels in strings" },
  /** Counted again for each `format` or `replace` that a string goes through. */
  templateCharacters: { most: 20_000_000, of: "characters of formatted strings" },
  pieces: { most: 500, of: "strings that one kernel needs" },
} as const satisfies Record<string, Limit>;
