// The audit of a variable's uses in kernel code: each place that writes its name must be one that a typed tree has read.
// What remains stands in a macro, under a switch that is off, or in code that did not parse.
import { contains, type Place, placeKey, textAt } from "../base/source";
import { indexOf } from "../index/indexer";
import { cLexicon } from "../languages/c/lexicon";
import { isWordPart } from "../languages/parsing/scanner";
import { closerAfter, hasAt, type Snippet, type SnippetToken, snippetAt } from "../languages/parsing/snippet";
import type { Hazard } from "../model/finding";
import { type SyntaxNode, walk } from "../model/walk";

/** The places of the names that the trees tie to a declaration, and of those declarations. */
export function resolvedMentions(roots: readonly SyntaxNode[], name: string): Set<string> {
  const places = new Set<string>();
  for (const root of roots) {
    walk(root, (node) => {
      const variable = node.kind === "name" || node.kind === "declare" ? node.variable : undefined;
      if (variable?.name !== name) return;
      places.add(placeKey(variable.place));
      if (node.kind === "name" && !node.place.fromMacro) places.add(placeKey(node.place));
    });
  }
  return places;
}

/** Of a macro's parameters and body. */
function hasParameter(macro: Place, name: string): boolean {
  const tokens = snippetAt(macro, cLexicon);
  if (!hasAt(tokens, 0, "(") || !isWordPart(macro.source.text.charCodeAt((tokens[0]?.place.start ?? 0) - 1)))
    return false;
  return tokens.slice(0, closerAfter(tokens, 0)).some(({ text }) => text === name);
}

/** A member's or a parameter's name is another thing's, whichever build reads it. */
function namesAnother(tokens: Snippet, at: number): boolean {
  if (hasAt(tokens, at - 1, ".") || hasAt(tokens, at - 2, "-", ">")) return true;
  return tokens[at - 1]?.kind === "word" && (hasAt(tokens, at + 1, ",") || hasAt(tokens, at + 1, ")"));
}

/** The macros that a file defines, which a function can use without writing the names in them. */
export function macroBodiesOf({ source }: Pick<Place, "source">): Place[] {
  return indexOf(source, cLexicon).macros.map(({ start, end }) => ({ source, start, end }));
}

/** Whether `##` may make the name from this word: in a macro's body, or as two arguments of one. */
function mayBePasted(tokens: Snippet, at: number, name: string): boolean {
  const text = tokens[at]?.text ?? "";
  if (text === name || tokens[at]?.kind !== "word") return false;
  if (hasAt(tokens, at - 2, "#", "#") && name.endsWith(text)) return true;
  if (!name.startsWith(text)) return false;
  return (
    hasAt(tokens, at + 1, "#", "#") ||
    (hasAt(tokens, at - 1, "(") && hasAt(tokens, at + 1, ",", name.slice(text.length), ")"))
  );
}

export function unseenMentions(name: string, within: readonly Place[], seen: ReadonlySet<string>): Hazard[] {
  const reason = `\`${name}\` is used in a macro, in inactive code or in code that was not read`;
  const mayPaste = within.some((place) => textAt(place).includes("##"));
  return within.flatMap(({ source, start, end }) => {
    if (!mayPaste && !source.text.includes(name, start)) return [];
    const macros = macroBodiesOf({ source });
    const isParameter = ({ text, place }: SnippetToken): boolean =>
      macros.some((macro) => contains(macro, place.start) && hasParameter(macro, text));
    const tokens = snippetAt({ source, start, end }, cLexicon);
    return tokens.flatMap((token, at): Hazard[] => {
      const { text, place } = token;
      if (text === name) {
        return seen.has(placeKey(place)) || namesAnother(tokens, at) || isParameter(token) ? [] : [{ reason, place }];
      }
      const isPasted = mayPaste && mayBePasted(tokens, at, name) && !isParameter(token);
      return isPasted ? [{ reason: `a macro may paste the name \`${name}\` together`, place }] : [];
    });
  });
}
