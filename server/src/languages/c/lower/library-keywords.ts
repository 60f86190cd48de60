// Qt and Boost add words to the language with macros, in headers that are never read.
import { Token } from "../preprocess/token";
import { nextAtTop } from "../brackets";
import { words } from "../keywords";

const loops: ReadonlySet<string> = words("foreach Q_FOREACH BOOST_FOREACH BOOST_REVERSE_FOREACH");
const prefixes: ReadonlySet<string> = words("emit Q_EMIT");

function respelt(token: Token, kind: Token["kind"], text: string): Token {
  return new Token(kind, text, token.source, token.start, token.end).at(token);
}

/** `foreach (T x, list)` becomes a range loop, and `emit` is dropped. */
export function withLibraryKeywords(tokens: readonly Token[]): readonly Token[] {
  if (!tokens.some(({ text }) => loops.has(text) || prefixes.has(text))) return tokens;
  const result = [...tokens];
  tokens.forEach((token, index) => {
    if (!loops.has(token.text) || tokens[index + 1]?.text !== "(") return;
    const at = nextAtTop(tokens, index + 2, ",", true);
    const comma = tokens[at];
    if (comma?.text !== ",") return;
    result[index] = respelt(token, "word", "for");
    result[at] = respelt(comma, "punctuator", ":");
  });
  return result.filter(({ text }, index) => !prefixes.has(text) || tokens[index + 1]?.kind !== "word");
}
