// Steps through the tokens of a declaration.
import { span, type Place } from "../../base/source";
import { endToken } from "./preprocess/expander";
import type { Token } from "./preprocess/token";
import { closingBracket } from "./brackets";

/** A position in the tokens of one declaration. */
export class Cursor {
  index: number = 0;

  constructor(readonly tokens: readonly Token[]) {}

  get token(): Token {
    return this.tokens[this.index] ?? endToken;
  }

  get atEnd(): boolean {
    return this.index >= this.tokens.length;
  }

  peek(ahead: number): Token {
    return this.tokens[this.index + ahead] ?? endToken;
  }

  is(text: string): boolean {
    return this.token.text === text;
  }

  take(): Token {
    return this.tokens[this.index++] ?? endToken;
  }

  accept(text: string): boolean {
    if (!this.is(text)) return false;
    this.index++;
    return true;
  }

  /** Passes over the bracket at the cursor, and gives what is inside. */
  takeBracketed(): Token[] {
    const close = closingBracket(this.tokens, this.index);
    const inside = this.tokens.slice(this.index + 1, close);
    this.index = close + 1;
    return inside;
  }

  takeUntil(end: number): Token[] {
    const taken = this.tokens.slice(this.index, end);
    this.index = end;
    return taken;
  }

  /** From the token at `start` through the last one taken. */
  placeFrom(start: number): Place {
    return placeOfRange(this.tokens, start, this.index);
  }
}

export function placeOfRange(tokens: readonly Token[], start: number = 0, end: number = tokens.length): Place {
  const first = tokens[start] ?? tokens.at(-1) ?? endToken;
  return span(first, end > start ? (tokens[Math.min(end, tokens.length) - 1] ?? first) : first);
}
