// The tokens of a short stretch of code, for edits that must know its form. Comments are left out.
import type { Place } from "../../base/source";
import type { Lexicon } from "./lexicon";
import { type Lexeme, Scanner } from "./scanner";

export interface SnippetToken {
  readonly kind: Lexeme;
  readonly text: string;
  readonly place: Place;
  /** Only comments are before it on its line. */
  readonly startsLine: boolean;
}

export type Snippet = readonly SnippetToken[];

const openers = "([{";
const closers = ")]}";

export function snippetAt({ source, start, end, fromMacro }: Place, lexicon: Lexicon): Snippet {
  const scanner = new Scanner(source.text, lexicon, start, end);
  const tokens: SnippetToken[] = [];
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const place = { source, start: scanner.start, end: scanner.end, fromMacro };
    tokens.push({ kind, text: scanner.spelling, place, startsLine: scanner.startsLine });
  }
  return tokens;
}

export function snippetOfFile({ source }: Pick<Place, "source">, lexicon: Lexicon): Snippet {
  return snippetAt({ source, start: 0, end: source.text.length }, lexicon);
}

/** From the first token to the last. Undefined if there are none. */
export function placeOf(tokens: Snippet): Place | undefined {
  const [first, last] = [tokens[0], tokens.at(-1)];
  return first && last && { ...first.place, end: last.place.end };
}

/** On one line, with a space only where two words would run together. */
export function spelled(tokens: Snippet): string {
  const isWordLike = (token: SnippetToken | undefined): boolean => token?.kind === "word" || token?.kind === "number";
  return tokens.map((token, at) => (isWordLike(token) && isWordLike(tokens[at - 1]) ? " " : "") + token.text).join("");
}

/** Whether those tokens stand from that index on. */
export function hasAt(tokens: Snippet, index: number, ...texts: string[]): boolean {
  return texts.every((text, offset) => tokens[index + offset]?.text === text);
}

function depthChange(token: SnippetToken | undefined): number {
  if (token?.kind !== "punctuator") return 0;
  return Number(openers.includes(token.text)) - Number(closers.includes(token.text));
}

/** The index of the bracket that closes what is open after that index, or the number of tokens. */
export function closerAfter(tokens: Snippet, index: number): number {
  let at = index + 1;
  for (let depth = 1; at < tokens.length; at++) if ((depth += depthChange(tokens[at])) === 0) break;
  return at;
}

/** The index of the bracket that opens what is open before that index, or -1. */
export function openerBefore(tokens: Snippet, index: number): number {
  let at = index - 1;
  for (let depth = 1; at >= 0; at--) if ((depth -= depthChange(tokens[at])) === 0) break;
  return at;
}

/** The stretches between the commas that no bracket holds. A comma at the end opens none. */
export function splitAtCommas(tokens: Snippet): Snippet[] {
  const parts: SnippetToken[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += depthChange(token);
    if (depth === 0 && token.text === ",") parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts.filter(({ length }) => length > 0);
}

/** `a.b.c`, with nothing after it. */
export function isDottedName(tokens: Snippet): boolean {
  return tokens.length % 2 === 1 && tokens.every(({ kind, text }, at) => (at % 2 ? text === "." : kind === "word"));
}

/** The first assignment, increment or call in an expression. `isPure` names the calls that change nothing. */
export function sideEffectIn(tokens: Snippet, isPure: (callee: string) => boolean): SnippetToken | undefined {
  return tokens.find(({ kind, text, place }, at) => {
    const [before, next] = [tokens[at - 1]?.text ?? "", tokens[at + 1]];
    if (kind === "word") return next?.text === "(" && !isPure(text);
    if (text === "=") return next?.text !== "=" && !["=", "!", "<", ">"].includes(before);
    return (text === "+" || text === "-") && next?.text === text && next.place.start === place.end;
  });
}
