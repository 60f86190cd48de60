// The lexer of C, C++ and OpenCL C: it cuts text into preprocessing tokens, each of which knows its place.
import type { SourceFile } from "../../../base/source";
import { addToHash, nameTable } from "../../parsing/name-table";
import { isDigit, isSpace, isWordPart, skipSplice } from "../../parsing/scanner";
import { textToLex } from "./foreign-syntax";
import { skipComment, skipQuoted, withoutSplices } from "./raw-text";
import { Token, type TokenKind } from "./token";

const numberAt = /\.?\d(?:[eEpP][+-]|[\w.]|'\w|\\\r?\n)*/y;
const longPunctuatorAt = /\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|::|[<>=!+\-*/%&|^]=/y;
const splicedWordAt = /(?:\\[ \t]*(?:\r\n?|\n)[\w$\u0080-\uffff]+)+/y;
const literalPrefix = /^(?:u8|[uUL])?R?$/;

/** The second characters of the longer punctuators. */
const continuesPunctuator: Uint8Array = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(".<>=+-&|#:".includes(String.fromCharCode(code))),
);

/** 0 past the end. */
function codeAt(text: string, at: number): number {
  return at < text.length ? text.charCodeAt(at) : 0;
}

/** Cuts a range of a file into preprocessing tokens. */
export class Lexer {
  readonly text: string;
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
    if (isDigit(code) || (code === 46 && isDigit(codeAt(text, start + 1)))) {
      numberAt.lastIndex = start;
      numberAt.test(text);
      return this.takeSpliced("number", numberAt.lastIndex);
    }
    if (isWordPart(code)) return this.readWord(text, start);
    if (code === 34 || code === 39) return this.readQuoted(text, start);
    longPunctuatorAt.lastIndex = start;
    if (continuesPunctuator[codeAt(text, start + 1) & 127] === 0 || !longPunctuatorAt.test(text))
      return this.take("punctuator", start + 1, text.charAt(start));
    return this.takeSpliced("punctuator", longPunctuatorAt.lastIndex);
  }

  private readWord(text: string, start: number): Token {
    let end = start;
    let hash = 0;
    let after = text.charCodeAt(start);
    for (; isWordPart(after); after = codeAt(text, ++end)) hash = addToHash(hash, after);
    if (after === 92) {
      splicedWordAt.lastIndex = end;
      if (splicedWordAt.test(text)) return this.takeSpliced("word", splicedWordAt.lastIndex);
    }
    const word = nameTable.names[nameTable.idAt(text, start, end, hash)] as string;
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
