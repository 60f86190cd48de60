// Limits on parsing a body, an initialiser or a whole file. Past one, that part is left unread.
import type { Limit } from "../budget";

export const syntaxLimits = {
  nesting: { most: 128, of: "nested brackets" },
  /** Each operator in a chain and each `else if` adds one. */
  depth: { most: 400, of: "levels of nested or chained code" },
  tokens: { most: 500_000, of: "tokens in a body or initialiser" },
  nodes: { most: 500_000, of: "syntax nodes" },
  characters: { most: 2_000_000, of: "characters to parse" },
  /** Without its long tables of numbers. */
  fileTokens: { most: 200_000, of: "tokens in a file to parse" },
  /** One second more is allowed. Only garbage comes near it. */
  parseTime: { most: 5, of: "microseconds of parsing for each character" },
  /** An abort may have had another cause, so a text has a second try. */
  parserAborts: { most: 2, of: "aborts of the parser on one text" },
} as const satisfies Record<string, Limit>;
