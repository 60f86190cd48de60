// The lexer of C, C++ and OpenCL C: it cuts text into preprocessing tokens, each of which knows its place.
import type { SourceFile } from "../../../base/source";
import { isDigit, isSpace, isWordPart, skipSplice } from "../../parsing/scanner";
import { textToLex } from "./foreign-syntax";
import { skipComment, skipQuoted, withoutSplices } from "./raw-text";
import { Token, type TokenKind } from "./token";

const numberAt = /\.?\d(?:[eEpP][+-]|[\w.]|'\w|\\\r?\n)*/y;
const longPunctuatorAt = /\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|::|[<>=!+\-*/%&|^]=/y;
const literalPrefix = /^(?:u8|[uUL])?R?$/;

/** `( ) , ; [ ]`, which start no longer punctuator and are most of all punctuation. */
function standsAlone(code: number): boolean {
  return code === 40 || code === 41 || code === 44 || code === 59 || code === 91 || code === 93;
}

/** Cuts a range of a file into preprocessing tokens. */
export class Lexer {
  private readonly text: string;
  private atLineStart: boolean = true;
  private afterSpace: boolean = false;

  constructor(
    readonly source: SourceFile,
    private at: number = 0,
    readonly limit: number = source.text.length,
  ) {
    this.text = textToLex(source);
  }

  get position(): number {
    return this.at;
  }

  moveTo(position: number, atLineStart: boolean): void {
    this.at = position;
    this.atLineStart = atLineStart;
  }

  /** Whether the next token starts with that character. */
  nextIs(character: string): boolean {
    this.skipSpace();
    return this.at < this.limit && this.text[this.at] === character;
  }

  next(): Token {
    this.skipSpace();
    const token = this.at < this.limit ? this.read(this.text, this.at) : this.take("end", this.at, "");
    token.spaceBefore = this.afterSpace;
    token.startsLine = this.atLineStart;
    this.afterSpace = this.atLineStart = false;
    return token;
  }

  private skipSpace(): void {
    const { text } = this;
    let at = this.at;
    while (at < this.limit) {
      const code = text.charCodeAt(at);
      let after = at;
      if (isSpace(code)) after++;
      else if (code === 47) after = skipComment(text, at);
      else if (code === 92) after = skipSplice(text, at);
      if (after === at) break;
      if (code === 10 || code === 13) this.atLineStart = true;
      if (code !== 92) this.afterSpace = true;
      at = after;
    }
    this.at = at;
  }

  private read(text: string, start: number): Token {
    const code = text.charCodeAt(start);
    if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(start + 1)))) {
      numberAt.lastIndex = start;
      numberAt.test(text);
      return this.takeSpliced("number", numberAt.lastIndex);
    }
    if (isWordPart(code)) return this.readWord(text, start);
    if (code === 34 || code === 39) return this.readQuoted(text, start);
    longPunctuatorAt.lastIndex = start;
    const end = !standsAlone(code) && longPunctuatorAt.test(text) ? longPunctuatorAt.lastIndex : start + 1;
    return this.take("punctuator", end, text.slice(start, end));
  }

  private readWord(text: string, start: number): Token {
    let end = start + 1;
    let isSpliced = false;
    for (;;) {
      while (isWordPart(text.charCodeAt(end))) end++;
      const resumed = text.charCodeAt(end) === 92 ? skipSplice(text, end) : end;
      if (resumed === end || !isWordPart(text.charCodeAt(resumed))) break;
      end = resumed;
      isSpliced = true;
    }
    if (isSpliced) return this.takeSpliced("word", end);
    const word = text.slice(start, end);
    const after = text.charCodeAt(end);
    if ((after === 34 || after === 39) && literalPrefix.test(word)) return this.readQuoted(text, end);
    return this.take("word", end, word);
  }

  private readQuoted(text: string, opening: number): Token {
    const end = skipQuoted(text, opening);
    if (end === opening + 1) return this.takeSpliced("punctuator", end);
    if (text[opening] === "'") return this.takeSpliced("character", end);
    const isRaw = opening > this.at && text[opening - 1] === "R";
    return isRaw ? this.take("string", end, text.slice(this.at, end)) : this.takeSpliced("string", end);
  }

  private takeSpliced(kind: TokenKind, end: number): Token {
    const written = this.text.slice(this.at, end);
    return this.take(kind, end, withoutSplices(written));
  }

  private take(kind: TokenKind, end: number, text: string): Token {
    const token = new Token(kind, text, this.source, this.at, end);
    this.at = end;
    return token;
  }
}

/** The tokens as written, directives included, with no preprocessing. */
export function tokenize(source: SourceFile, start: number = 0, end: number = source.text.length): Token[] {
  const lexer = new Lexer(source, start, end);
  const tokens: Token[] = [];
  for (let token = lexer.next(); token.kind !== "end"; token = lexer.next()) tokens.push(token);
  return tokens;
}
