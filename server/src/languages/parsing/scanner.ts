// The one scanner of source text as it is written, for every language. It neither preprocesses nor parses, never fails,
// and makes no object for a word or a punctuator, so that whole workspaces can be passed through it.
import type { Lexicon, Literal } from "./lexicon";

/** A punctuator is one character. `string` includes character literals, which their form tells apart. */
export type Lexeme = "word" | "number" | "string" | "comment" | "punctuator" | "end";

const lineFeed = 10;
const carriageReturn = 13;
const space = 32;
const backslash = 92;
const noBreakSpace = 0xa0;
const byteOrderMark = 0xfeff;
/** As in `u8R"(`. */
const longestPrefix = 3;

function codesOf(pattern: RegExp): Uint8Array {
  return Uint8Array.from({ length: 128 }, (_, code) => Number(pattern.test(String.fromCharCode(code))));
}

const wordParts: Uint8Array = codesOf(/[\w$]/);
const literalStarts: Uint8Array = codesOf(/["'`@$]/);
const prefixEnds: Uint8Array = codesOf(/["'#]/);
/** No language starts a comment with one of these, and they are most of all punctuation. */
const plainPunctuators: Uint8Array = codesOf(/[),.[\]}+*&|<>:]/);

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

export function isWordPart(code: number): boolean {
  return code < 128 ? wordParts[code] === 1 : code >= 128 && code !== noBreakSpace && code !== byteOrderMark;
}

export function isSpace(code: number): boolean {
  return code <= space || code === noBreakSpace || code === byteOrderMark;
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

  constructor(
    readonly text: string,
    private readonly lexicon: Lexicon,
    from: number = 0,
    private readonly limit: number = text.length,
  ) {
    this.start = this.end = from;
  }

  get spelling(): string {
    return this.text.slice(this.start, this.end);
  }

  /** Says that the scanner was started in the middle of a line. */
  resumeLine(): void {
    this.isAtLineStart = false;
  }

  next(): Lexeme {
    this.skipSpace();
    const kind = this.start < this.limit ? this.read() : "end";
    this.startsLine = this.isAtLineStart;
    if (kind !== "comment") this.isAtLineStart = false;
    return kind;
  }

  /** The next lexeme that is no comment. */
  nextCode(): Exclude<Lexeme, "comment"> {
    for (;;) {
      const kind = this.next();
      if (kind !== "comment") return kind;
    }
  }

  /** Makes the current lexeme longer by what a sticky pattern matches at its end. */
  extend(pattern: RegExp): boolean {
    pattern.lastIndex = this.end;
    if (!pattern.test(this.text)) return false;
    this.end = pattern.lastIndex;
    return true;
  }

  private skipSpace(): void {
    const { text, limit } = this;
    let at = this.end;
    for (; at < limit; at++) {
      const code = text.charCodeAt(at);
      if (code === lineFeed || code === carriageReturn) this.isAtLineStart = true;
      else if (code === backslash) {
        const resumed = skipSplice(text, at);
        if (resumed === at) break;
        at = resumed - 1;
      } else if (!isSpace(code)) break;
    }
    this.start = this.end = at;
  }

  private read(): Lexeme {
    const { text, start } = this;
    const code = text.charCodeAt(start);
    if (literalStarts[code] === 1 && this.takeLiteral()) return "string";
    if (isDigit(code)) {
      if (!this.lexicon.number || !this.extend(this.lexicon.number)) this.end = numberEnd(text, start);
      return "number";
    }
    if (isWordPart(code)) {
      let end = start + 1;
      while (end < text.length && isWordPart(text.charCodeAt(end))) end++;
      this.end = end;
      const mayBePrefix = end - start <= longestPrefix && prefixEnds[text.charCodeAt(end)] === 1;
      return mayBePrefix && this.takeLiteral() ? "string" : "word";
    }
    const commentEnd = plainPunctuators[code] === 1 ? start : this.lexicon.commentEnd(text, start);
    this.end = Math.max(commentEnd, start + 1);
    return commentEnd > start ? "comment" : "punctuator";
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
    const isSeparator = code === 39 && isWordPart(text.charCodeAt(end + 1));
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
