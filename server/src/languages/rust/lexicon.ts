// Rust's comments and literals. Block comments nest, and a `'` that opens no character starts a lifetime.
import { endOfLine, escapedLiteral, type Lexicon, type Literal, rawLiteral } from "../parsing/lexicon";

const commentBracket = /\/\*|\*\//g;
const rawOpener = /[bc]?r(#*)"/y;
const opener = /[bc]?"|b?'(?=\\|[^]')/uy;

function commentEnd(text: string, at: number): number {
  if (text.startsWith("//", at)) return endOfLine(text, at);
  if (!text.startsWith("/*", at)) return at;
  commentBracket.lastIndex = at;
  let depth = 0;
  for (let bracket; (bracket = commentBracket.exec(text));) {
    depth += bracket[0] === "/*" ? 1 : -1;
    if (depth === 0) return commentBracket.lastIndex;
  }
  return text.length;
}

function literalAt(text: string, at: number): Literal | undefined {
  rawOpener.lastIndex = opener.lastIndex = at;
  const hashes = rawOpener.exec(text)?.[1];
  if (hashes !== undefined) return rawLiteral(text, rawOpener.lastIndex, `"${hashes}`);
  const closer = opener.exec(text)?.[0].at(-1);
  if (closer === undefined) return undefined;
  return escapedLiteral(text, opener.lastIndex, { closer, isCharacter: closer === "'", isBlock: closer === '"' });
}

export const rustLexicon: Lexicon = {
  commentEnd,
  literalAt,
  escape: /\\(?:[\r\n]\s*|x[\da-fA-F]{2}|u\{\w*\}|[^])/g,
  number: /\w+(?:\.(?![.A-Za-z_])\w*)?/y,
};
