const digits = 11;

/**
 * A text of fixed length that stands for another. The trace builds names from names, and drops those that grow too long.
 * With paths in them, what it finds would depend on where the workspace lies.
 */
export function shortHash(text: string): string {
  // Two FNV-1a hashes with different multipliers give 53 bits, which a number holds exactly.
  let [low, high] = [0x811c9dc5, 0x811c9dc5];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x5bd1e995);
  }
  return ((high >>> 11) * 2 ** 32 + (low >>> 0)).toString(36).padStart(digits, "0");
}
