// Python's comments and literals.
import { endOfLine, escapedLiteral, type Lexicon, type Literal } from "../parsing/lexicon";

const openingAt = /([rbfu]{0,2})("""|'''|"|')/iy;

function literalAt(text: string, at: number): Literal | undefined {
  openingAt.lastIndex = at;
  const [, prefix = "", closer] = openingAt.exec(text) ?? [];
  if (closer === undefined) return undefined;
  const form = { closer, isBlock: closer.length > 1, isRaw: /r/i.test(prefix), interpolates: /f/i.test(prefix) };
  // Even in a raw string, a backslash keeps a quote from closing it.
  return escapedLiteral(text, openingAt.lastIndex, form);
}

export const pythonLexicon: Lexicon = {
  commentStart: "#",
  commentEnd: endOfLine,
  literalAt,
  escape: /\\(?:\r\n|[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[\r\n\\'"abfnrtv])/g,
  importKeywords: ["import", "from"],
  hasIndentedBlocks: true,
};
