// Phrases that messages share.

/** "a", "a and b", "a, b and c". */
export function listInWords(items: readonly string[], conjunction: "and" | "or" = "and"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

export function bytes(count: number): string {
  return `${count} ${count === 1 ? "byte" : "bytes"}`;
}
