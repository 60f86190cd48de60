// Comments and literals of C, C++ and OpenCL C, exactly as the preprocessor sees them.
import type { Lexicon, Literal, LiteralForm } from "../parsing/lexicon";
import { skipComment, skipQuoted } from "./preprocess/raw-text";

const openingAt = /(?:u8|[uUL])?(?:R"([^\s()\\]{0,16})\(|["'])/y;
const plainString: LiteralForm = { closer: '"' };
const character: LiteralForm = { closer: "'", isCharacter: true };

function literalAt(text: string, at: number): Literal | undefined {
  openingAt.lastIndex = at;
  const opening = openingAt.exec(text);
  if (!opening) return undefined;
  const tag = opening[1];
  const contentStart = openingAt.lastIndex;
  const quote = tag === undefined ? contentStart - 1 : text.indexOf('"', at);
  const end = skipQuoted(text, quote);
  if (end === quote + 1) return undefined;
  const form =
    tag !== undefined
      ? { closer: `)${tag}"`, isRaw: true, isBlock: true }
      : text[quote] === "'"
        ? character
        : plainString;
  const isClosed = text.startsWith(form.closer, end - form.closer.length);
  return { form, contentStart, contentEnd: isClosed ? end - form.closer.length : end, end };
}

export const cLexicon: Lexicon = {
  commentEnd: skipComment,
  literalAt,
  escape: /\\(?:\r\n|[0-7]{1,3}|x[\da-fA-F]+|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])/g,
  hasDirectives: true,
};
