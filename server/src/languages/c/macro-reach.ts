// Finds the macros whose expansion may match a pattern, without expanding them.
import { remember } from "../../base/collections";
import type { Macro } from "./preprocess/macro";
import { withoutSplices } from "./preprocess/raw-text";

/** Past so many rounds of macros that use macros, or so many names, any word is taken to lead to a match. */
const most = { rounds: 50, names: 5_000 } as const;

const wordsByMacro: WeakMap<Macro, readonly string[]> = new WeakMap();

export function matchesText(pattern: RegExp, text: string): boolean {
  return text.search(pattern) >= 0 || (text.includes("\\") && withoutSplices(text).search(pattern) >= 0);
}

function wordsOf(macro: Macro): readonly string[] {
  return remember(wordsByMacro, macro, () => [...new Set(macro.text.match(/[A-Za-z_]\w*/g))]);
}

/** Matches the name of any macro whose expansion may match the pattern. Undefined if there is none. */
export function macrosReaching(macros: readonly Macro[], pattern: RegExp, orPastes: boolean): RegExp | undefined {
  const names = new Set<string>();
  let others = macros.filter(({ name }) => !name.startsWith("<"));
  const take = (reaches: (macro: Macro) => boolean): boolean => {
    const before = others.length;
    others = others.filter((macro) => !(reaches(macro) && names.add(macro.name)));
    return others.length < before;
  };
  let grew = take(({ text }) => matchesText(pattern, text) || (orPastes && text.includes("##")));
  for (let round = 0; grew; round++) {
    if (round > most.rounds || names.size > most.names) return /\w/;
    grew = take((macro) => wordsOf(macro).some((word) => names.has(word)));
  }
  return names.size > 0 ? new RegExp(`\\b(?:${[...names].join("|").replaceAll("$", "\\$&")})\\b`) : undefined;
}
