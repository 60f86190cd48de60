// Finds the call that a place is an argument of.
import type { Place } from "../../base/source";
import type { Lexicon } from "./lexicon";
import { Scanner } from "./scanner";

export interface EnclosingCall {
  /** The word before the parenthesis; or, for a declaration such as `Task blur(...)`, the type's. */
  readonly name: string;
  /** Of the argument that holds the place, from 0. */
  readonly position: number;
}

const statementWords: ReadonlySet<string> = new Set(["return", "new", "else", "await", "yield", "throw", "in"]);

/** The innermost call around a place, by brackets alone, and so in any language. */
export function enclosingCall({ source, start }: Place, lexicon: Lexicon): EnclosingCall | undefined {
  const open: { name: string | undefined; position: number }[] = [];
  const scanner = new Scanner(source.text, lexicon, 0, start);
  let words: string[] = [];
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const { spelling } = scanner;
    const innermost = open.at(-1);
    if (kind === "punctuator" && "([{".includes(spelling)) {
      const name = words.slice(-2).find((word) => !statementWords.has(word));
      open.push({ name: spelling === "(" ? name : undefined, position: 0 });
    } else if (kind === "punctuator" && ")]}".includes(spelling)) open.pop();
    else if (spelling === "," && innermost) innermost.position++;
    words = kind !== "word" ? [] : scanner.startsLine ? [spelling] : [...words.slice(-1), spelling];
  }
  const { name, position = 0 } = open.at(-1) ?? {};
  return name === undefined ? undefined : { name, position };
}
