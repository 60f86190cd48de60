// The values of string, character and integer literals.
import { unescape } from "../../parsing/lexicon";
import { cLexicon } from "../lexicon";

const integer = /^(0[xX][\da-fA-F]+|0[bB][01]+|0[0-7]*|[1-9]\d*)([uUlLzZ]{0,3}|[uU]?i64)$/;

function withoutEscapes(text: string): string {
  return text.replace(cLexicon.escape, unescape);
}

/** The value of a string token, raw or not. */
export function stringValue(spelling: string): string {
  const opening = spelling.indexOf('"');
  if (spelling[opening - 1] !== "R") return withoutEscapes(spelling.slice(opening + 1, -1));
  const delimiterLength = spelling.indexOf("(") - opening;
  return spelling.slice(opening + delimiterLength + 1, -delimiterLength - 1);
}

export function characterValue(spelling: string): bigint {
  let value = 0n;
  for (const character of withoutEscapes(spelling.slice(spelling.indexOf("'") + 1, -1))) {
    value = (value << 8n) | BigInt(character.codePointAt(0) ?? 0);
  }
  return value;
}

export interface IntegerLiteral {
  readonly value: bigint;
  readonly isDecimal: boolean;
  readonly isUnsigned: boolean;
  /** The number of `l`s in its suffix. */
  readonly longs: number;
}

/** Undefined for a floating or malformed number. */
export function integerLiteral(spelling: string): IntegerLiteral | undefined {
  const [, digits, suffix = ""] = integer.exec(spelling.replaceAll("'", "")) ?? [];
  if (digits === undefined) return undefined;
  return {
    value: BigInt(/^0\d/.test(digits) ? `0o${digits}` : digits),
    isDecimal: !digits.startsWith("0"),
    isUnsigned: /u/i.test(suffix),
    longs: /ll|i64|z/i.test(suffix) ? 2 : /l/i.test(suffix) ? 1 : 0,
  };
}
