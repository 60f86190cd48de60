// A body that uses a macro such as `#define END }` cannot be skipped by counting the braces in its text. Nor can one that
// may leave a `_Pragma("pack(...)")` in force.
import type { Macro } from "./macro";
import { setState, stateOf, type Macros } from "./macro-table";

/** With more such macros than this, any word is taken to be one. */
const mostNames = 100;
const anyName = "\\w+";
const packs = /_[Pp]ragma ?\( ?"? ?pack/;

export function makesBodiesUnskippable(macro: Macro): boolean {
  if (packs.test(macro.text)) return true;
  if (!/[{}]/.test(macro.text) || /\b(?:namespace|extern|typedef|struct|class)\b/.test(macro.text)) return false;
  const count = (brace: string): number => macro.shape.body.filter(({ text }) => text === brace).length;
  return count("{") !== count("}");
}

export function noteUnskippable(macros: Macros, name: string): void {
  const names = new Set(stateOf(macros, "<unskippable>")?.split("|")).add(name.replaceAll("$", "\\$&"));
  const isAny = names.has(anyName) || names.size > mostNames;
  setState(macros, "<unskippable>", isAny ? anyName : [...names].sort().join("|"));
}

export function mayBeUnskippable(macros: Macros, text: string): boolean {
  const names = stateOf(macros, "<unskippable>");
  return packs.test(text) || (names !== undefined && new RegExp(`\\b(?:${names})\\b`).test(text));
}
