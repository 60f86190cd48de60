// C#'s comments and literals: plain, verbatim (`@"`) and raw (`"""`) strings, each of which `$` makes interpolated.
import {
  escapedLiteral,
  rawLiteral,
  slashCommentEnd,
  type Lexicon,
  type Literal,
  type LiteralForm,
} from "../parsing/lexicon";

const openingAt = /(@?\${0,9}@?)("{3,}|")/y;
const doubledQuote = /""/g;
/** An expression may hold strings, and braces one level deep. */
const holeAt = /\{\{|\{(?:"(?:[^"\\\r\n]|\\.){0,200}"|\{[^{}"]{0,200}\}|[^{}";]){0,400}\}/y;

/** As many braces open an expression as there are dollars. */
function holesAfter(dollars: number): RegExp | undefined {
  return dollars > 0 ? new RegExp(`\\{{${dollars}}[^{}]*\\}{${dollars}}`, "g") : undefined;
}

function quotedLiteral(text: string, contentStart: number, form: LiteralForm): Literal {
  let at = contentStart;
  for (; at < text.length; at++) {
    const character = text[at];
    holeAt.lastIndex = at;
    if (character === "{" && form.interpolates && holeAt.test(text)) at = holeAt.lastIndex - 1;
    else if (form.isRaw ? text.startsWith('""', at) : character === "\\") at++;
    else if (character === '"') return { form, contentStart, contentEnd: at, end: at + 1 };
    else if (!form.isBlock && (character === "\n" || character === "\r")) break;
  }
  const end = Math.min(at, text.length);
  return { form, contentStart, contentEnd: end, end };
}

function literalAt(text: string, at: number): Literal | undefined {
  if (text[at] === "'") return escapedLiteral(text, at + 1, { closer: "'", isCharacter: true });
  openingAt.lastIndex = at;
  const [, prefix = "", quotes] = openingAt.exec(text) ?? [];
  if (quotes === undefined) return undefined;
  const [isRaw, start] = [prefix.includes("@"), at + prefix.length];
  if (quotes.length > 1 && !isRaw) return rawLiteral(text, start + quotes.length, quotes, holesAfter(prefix.length));
  const form = { closer: '"', isRaw, isBlock: isRaw, escape: doubledQuote, interpolates: prefix.includes("$") };
  return quotedLiteral(text, start + 1, form);
}

export const csharpLexicon: Lexicon = {
  commentEnd: slashCommentEnd,
  literalAt,
  escape: /\\(?:x[\da-fA-F]{1,4}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])/g,
  hasDirectives: true,
};
