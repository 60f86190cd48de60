// Limits on one file, before anything is made of it.
import type { Limit } from "../budget";

export const fileLimits = {
  fileSize: { most: 16 * 2 ** 20, of: "bytes in a file" },
  hostStrings: { most: 200_000, of: "strings in a file" },
} as const satisfies Record<string, Limit>;
