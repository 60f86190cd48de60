// The one scanner of source text as it is written, for every language. It neither preprocesses nor parses, never fails,
// and makes no object for a word or a punctuator, so that whole workspaces can be passed through it.
import type { Lexicon, Literal } from "./lexicon";
import { addToHash, nameTable } from "./name-table";

/** A punctuator is one character. `string` includes character literals, which their form tells apart. */
export type Lexeme = "word" | "number" | "string" | "comment" | "punctuator" | "end";

const dollar = 36;
const backslash = 92;
/** As in `u8R"(`. */
const longestPrefix = 3;

// The classes of characters, in an order that lets one comparison tell spaces or the parts of words from the rest.
const blank = 0;
const lineEnd = 1;
const punctuation = 2;
/** It may open a literal, or in `u8"` and `r#"` end its prefix. */
const quote = 3;
const digit = 4;
const letter = 5;

const classes: Uint8Array = new Uint8Array(0x10000).fill(letter).fill(punctuation, 0, 128).fill(blank, 0, 33);
for (const [characters, kind] of [
  ["\u00a0\ufeff", blank],
  ["\r\n", lineEnd],
  ["\"'`@#", quote],
  ["0123456789", digit],
  ["$_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", letter],
] as const)
  for (const character of characters) classes[character.charCodeAt(0)] = kind;

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

/** Hot loops never read past the end of a text: one NaN here or there makes V8 give up its fast code for them. */
export function isWordPart(code: number): boolean {
  return (classes[code] as number) >= digit;
}

export function isSpace(code: number): boolean {
  return (classes[code] as number) <= lineEnd;
}

export class Scanner {
  /** The range of the current lexeme. */
  start: number;
  end: number;
  /** Only comments are before it on its line. A line that ends in a backslash goes on. */
  startsLine: boolean = true;
  /** Of the last `string`. */
  literal: Literal | undefined = undefined;
  private isAtLineStart: boolean = true;
  /** Of the last `word`. */
  private hash: number = 0;
  private readonly commentStart: number;

  constructor(
    readonly text: string,
    private readonly lexicon: Lexicon,
    from: number = 0,
    private readonly limit: number = text.length,
  ) {
    this.start = this.end = from;
    this.commentStart = (lexicon.commentStart ?? "/").charCodeAt(0);
  }

  /** Where the current `word` is in the table of names. */
  get nameId(): number {
    return nameTable.idAt(this.text, this.start, this.end, this.hash);
  }

  get spelling(): string {
    return this.text.slice(this.start, this.end);
  }

  /** Says that the scanner was started in the middle of a line. */
  resumeLine(): void {
    this.isAtLineStart = false;
  }

  next(): Lexeme {
    return this.advance(true);
  }

  /** The next lexeme that is no comment. */
  nextCode(): Exclude<Lexeme, "comment"> {
    return this.advance(false) as Exclude<Lexeme, "comment">;
  }

  /** Makes the current lexeme longer by what a sticky pattern matches at its end. */
  extend(pattern: RegExp): boolean {
    pattern.lastIndex = this.end;
    if (!pattern.test(this.text)) return false;
    this.end = pattern.lastIndex;
    return true;
  }

  private advance(stopsAtComment: boolean): Lexeme {
    const { text, limit } = this;
    let { end: at, isAtLineStart } = this;
    for (; at < limit; at++) {
      const code = text.charCodeAt(at);
      const kind = classes[code] as number;
      if (kind === blank) continue;
      if (kind === lineEnd) {
        isAtLineStart = true;
        continue;
      }
      const isComment = code === this.commentStart;
      const skipped = isComment ? this.lexicon.commentEnd(text, at) : code === backslash ? skipSplice(text, at) : at;
      if (skipped > at && !(isComment && stopsAtComment)) {
        at = skipped - 1;
        continue;
      }
      this.start = at;
      this.startsLine = isAtLineStart;
      this.isAtLineStart = isAtLineStart && skipped > at;
      this.end = Math.max(skipped, at + 1);
      if (skipped > at) return "comment";
      if (kind === punctuation) return "punctuator";
      if (kind === digit) return this.readNumber();
      if ((kind === quote || code === dollar) && this.takeLiteral()) return "string";
      return kind === quote ? "punctuator" : this.readWord(code);
    }
    this.start = this.end = at;
    this.startsLine = isAtLineStart;
    this.isAtLineStart = false;
    return "end";
  }

  private readWord(first: number): Lexeme {
    const { text, start } = this;
    let hash = addToHash(0, first);
    let end = start + 1;
    let kind = blank;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      kind = classes[code] as number;
      if (kind < digit) break;
      hash = addToHash(hash, code);
    }
    this.end = end;
    this.hash = hash;
    return kind === quote && end - start <= longestPrefix && this.takeLiteral() ? "string" : "word";
  }

  private readNumber(): Lexeme {
    const { number } = this.lexicon;
    this.end = this.start;
    if (!number || !this.extend(number)) this.end = numberEnd(this.text, this.start);
    return "number";
  }

  private takeLiteral(): boolean {
    const literal = this.lexicon.literalAt(this.text, this.start);
    if (!literal) return false;
    this.literal = literal;
    this.end = literal.end;
    return true;
  }
}

/** With its suffix, its fraction and C++'s digit separators. */
function numberEnd(text: string, start: number): number {
  let end = start + 1;
  for (; end < text.length; end++) {
    const code = text.charCodeAt(end);
    const isSeparator = code === 39 && end + 1 < text.length && isWordPart(text.charCodeAt(end + 1));
    if (!isWordPart(code) && code !== 46 && !isSeparator) break;
  }
  return end;
}

const spliceAt = /\\[ \t]*(?:\r\n?|\n)/y;

/** Past a backslash and the line end that it hides, or `at` if there is none. */
export function skipSplice(text: string, at: number): number {
  spliceAt.lastIndex = at;
  return spliceAt.test(text) ? spliceAt.lastIndex : at;
}

/** Whether two texts differ only in comments, blank lines, and the width of the spaces between tokens. */
export function isSameCode(first: string, second: string, lexicon: Lexicon): boolean {
  if (first === second) return true;
  const a = new Scanner(first, lexicon);
  const b = new Scanner(second, lexicon);
  const indentOf = ({ text, start }: Scanner): string => text.slice(text.lastIndexOf("\n", start) + 1, start);
  for (;;) {
    const endOfA = a.end;
    const endOfB = b.end;
    const kind = a.nextCode();
    if (kind !== b.nextCode()) return false;
    if (kind === "end") return true;
    if (a.spelling !== b.spelling || a.startsLine !== b.startsLine) return false;
    if (!a.startsLine && a.start > endOfA !== b.start > endOfB) return false;
    if (a.startsLine && lexicon.hasIndentedBlocks && indentOf(a) !== indentOf(b)) return false;
  }
}

/** The text with its comments, and the content of its literals, blanked. Offsets and line ends stay as they are. */
export function codeOnly(text: string, lexicon: Lexicon): string {
  const scanner = new Scanner(text, lexicon);
  let code = "";
  for (let kind = scanner.next(); kind !== "end"; kind = scanner.next()) {
    if (kind !== "comment" && kind !== "string") continue;
    const content = kind === "string" ? scanner.literal : undefined;
    const [from, to] = [content?.contentStart ?? scanner.start, content?.contentEnd ?? scanner.end];
    code += text.slice(code.length, from) + text.slice(from, to).replace(/[^\r\n]+/g, (run) => " ".repeat(run.length));
  }
  return code + text.slice(code.length);
}
