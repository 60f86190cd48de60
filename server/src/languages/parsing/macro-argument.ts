// Finds the argument that a macro turns into a bound value.
import type { Place } from "../../base/source";
import type { Lexicon } from "./lexicon";
import { closerAfter, hasAt, type Snippet, snippetAt, splitAtCommas } from "./snippet";

/**
 * The `n` of `BIND(kernel, 0, n)`, given the place of the `&n` or `&(n)` that the macro makes of it. That place runs
 * from the macro's name to the end of the argument, or to the end of the call, whose last argument is then meant.
 */
export function macroArgumentAt(value: Place, lexicon: Lexicon): Snippet | undefined {
  const tokens = value.fromMacro ? snippetAt(value, lexicon) : [];
  return hasAt(tokens, 1, "(") ? splitAtCommas(tokens.slice(2, closerAfter(tokens, 1))).at(-1) : undefined;
}
