// Definitions in the style of K&R C, which name their parameters first and declare them after: `f(a, b) int a, b; {`.
import { Token } from "./preprocess/token";
import { nextAtTop, splitAtCommas } from "./brackets";
import { Cursor } from "./cursor";
import { cutDeclaration, type TokenStream } from "./cutter";
import type { FunctionShape } from "./functions";
import type { Reading } from "./reading";
import { readSpecifiers } from "./specifiers";
import type { Scope } from "./unit";

/** The cutter ends at the first `;`. This adds the other parameters' declarations and the body to `tokens`. */
export function completeOldStyle(stream: TokenStream, tokens: Token[], { open, close }: FunctionShape): void {
  if (tokens[close + 1]?.kind !== "word" || tokens.at(-2)?.kind === "deferred") return;
  const list = tokens.slice(open + 1, close);
  if (list.some(({ text }, index) => (text === ",") !== (index % 2 === 1))) return;
  const names = new Set(list.filter(({ kind }) => kind === "word").map(({ text }) => text));
  const namesParameter = (some: readonly Token[]): boolean => some.some(({ text }) => names.has(text));
  if (!namesParameter(tokens.slice(close))) return;
  const rest: Token[] = [];
  for (let count = 0; count < names.size; count++) {
    const next = cutDeclaration(stream, false);
    for (const token of next) rest.push(token);
    if (next[0]?.kind === "deferred") {
      for (const token of rest) tokens.push(token);
      return;
    }
    if (!namesParameter(next)) break;
  }
  for (const token of rest.reverse()) stream.putBack(token);
}

/** The tokens of each parameter as a prototype would have them. One that is not declared is an `int`. */
export function oldStyleParameters(
  reading: Reading,
  list: readonly Token[],
  declarations: readonly Token[],
  scope: Scope,
): Token[][] {
  const names = list.filter(({ kind }) => kind === "word");
  const byName = new Map(
    names.map((name) => [name.text, [new Token("word", "int", name.source, name.start, name.start), name]]),
  );
  for (const cursor = new Cursor(declarations); !cursor.atEnd; cursor.index++) {
    const start = cursor.index;
    readSpecifiers(reading, cursor, scope);
    const specifiers = declarations.slice(start, cursor.index);
    const end = nextAtTop(declarations, cursor.index, ";", false);
    for (const declarator of splitAtCommas(cursor.takeUntil(end), false)) {
      const name = declarator.find(({ text }) => byName.has(text));
      if (name) byName.set(name.text, [...specifiers, ...declarator]);
    }
  }
  return [...byName.values()];
}
