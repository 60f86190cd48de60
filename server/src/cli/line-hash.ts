// `primaryLocationLineHash`, the one fingerprint that GitHub uses. Its upload action works the value out as well, and warns
// of each result that has another, so this must give the same.

/** Not counting spaces and tabs. */
const charactersHashed = 100;
const multiplier = 37n;
const endOfFile = "\uFFFF";

/** Gives the hash of the text that starts at a line, counted from 1, and which line with that text it is. */
export function lineHasher(text: string): (line: number) => string {
  const squeezed = text.replace(/\r\n?/g, "\n").replace(/[ \t]/g, "") + endOfFile + "\0".repeat(charactersHashed);
  const starts = [0, ...Array.from(squeezed.matchAll(/\n/g), ({ index }) => index + 1)];
  return (line) => {
    const start = starts[line - 1] ?? 0;
    const hashed = squeezed.slice(start, start + charactersHashed);
    let hash = 0n;
    for (let at = 0; at < hashed.length; at++)
      hash = BigInt.asUintN(64, hash * multiplier + BigInt(hashed.charCodeAt(at)));
    const occurrence = starts.slice(0, line).filter((other) => squeezed.startsWith(hashed, other)).length;
    return `${hash.toString(16)}:${occurrence}`;
  };
}
