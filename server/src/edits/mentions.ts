// The audit of a variable's uses in kernel code: each place that writes its name must be one that a typed tree has read.
// What remains stands in a macro, under a switch that is off, or in code that did not parse.
import { contains, type Place, placeKey, textAt } from "../base/source";
import { indexOf } from "../index/indexer";
import { cLexicon } from "../languages/c/lexicon";
import { isWordPart } from "../languages/parsing/scanner";
import { closerAfter, hasAt, type Snippet, snippetAt } from "../languages/parsing/snippet";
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

export function unseenMentions(name: string, within: readonly Place[], seen: ReadonlySet<string>): Hazard[] {
  return within.flatMap(({ source, start, end }) => {
    if (!source.text.includes(name, start)) return [];
    const binders = macroBodiesOf({ source }).filter(
      (macro) => textAt(macro).includes(name) && hasParameter(macro, name),
    );
    const tokens = snippetAt({ source, start, end }, cLexicon);
    return tokens
      .filter(({ text, place }, at) => text === name && !namesAnother(tokens, at))
      .filter(({ place }) => !seen.has(placeKey(place)) && !binders.some((macro) => contains(macro, place.start)))
      .map(({ place }) => ({
        reason: `\`${name}\` is used in a macro, in inactive code or in code that was not read`,
        place,
      }));
  });
}
