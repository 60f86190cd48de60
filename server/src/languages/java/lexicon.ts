// Java's comments and literals.
import { escapedLiteral, slashCommentEnd, type Lexicon, type Literal } from "../parsing/lexicon";

function literalAt(text: string, at: number): Literal | undefined {
  if (text.startsWith('"""', at)) return escapedLiteral(text, at + 3, { closer: '"""', isBlock: true });
  const closer = text[at];
  if (closer !== '"' && closer !== "'") return undefined;
  return escapedLiteral(text, at + 1, { closer, isCharacter: closer === "'" });
}

export const javaLexicon: Lexicon = {
  commentEnd: slashCommentEnd,
  literalAt,
  importKeywords: ["import"],
  escape: /\\(?:\r\n|[0-7]{1,3}|u+[\da-fA-F]{4}|[^])/g,
};
