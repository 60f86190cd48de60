// Qt and Boost add words to the language with macros, in headers that are never read. CUDA and HIP add a bracket.
import { Token } from "../preprocess/token";
import { nextAtTop } from "../brackets";
import { words } from "../keywords";

const loops: ReadonlySet<string> = words("foreach Q_FOREACH BOOST_FOREACH BOOST_REVERSE_FOREACH");
const prefixes: ReadonlySet<string> = words("emit Q_EMIT");

function respelt(token: Token, kind: Token["kind"], text: string): Token {
  return new Token(kind, text, token.source, token.start, token.end).at(token);
}

/** `kernel<<<grid, block>>>(x)` becomes a plain call. */
function withoutLaunchShapes(tokens: readonly Token[]): readonly Token[] {
  const spells = (at: number, text: string): boolean => tokens[at]?.text === text;
  const open = tokens.findIndex(({ text }, at) => text === "<<" && spells(at + 1, "<") && !spells(at - 1, "operator"));
  if (open < 0) return tokens;
  const kept = tokens.slice(0, open);
  let isInside = false;
  for (let at = open; at < tokens.length; at++) {
    isInside ||= spells(at, "<<") && spells(at + 1, "<");
    if (!isInside) kept.push(tokens[at] as Token);
    else isInside = !(spells(at, ">") && spells(at + 1, "(") && /^>>?$/.test(tokens[at - 1]?.text ?? ""));
  }
  return isInside ? tokens : kept;
}

/** `foreach (T x, list)` becomes a range loop, and `emit` is dropped. */
export function withLibraryKeywords(written: readonly Token[]): readonly Token[] {
  const tokens = withoutLaunchShapes(written);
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
