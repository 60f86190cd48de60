// The audit of a variable's uses in kernel code: each place that writes its name must be one that a typed tree has read.
// What remains stands in a macro, under a switch that is off, or in code that did not parse.
import { type Place, placeKey } from "../base/source";
import { cLexicon } from "../languages/c/lexicon";
import { hasAt, type Snippet, snippetAt } from "../languages/parsing/snippet";
import type { Hazard } from "../model/finding";
import { type SyntaxNode, walk } from "../model/walk";
import { type Directive, directivesOf } from "./switches";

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

function hasParameter(directive: Directive, name: string): boolean {
  const [, macro, open] = directive;
  if (!hasAt(directive, 0, "define") || open?.text !== "(" || open.place.start !== macro?.place.end) return false;
  const close = directive.findIndex(({ text }) => text === ")");
  return directive.slice(3, close).some(({ text }) => text === name);
}

/** A member's or a parameter's name is another thing's, whichever build reads it. */
function namesAnother(tokens: Snippet, at: number): boolean {
  if (hasAt(tokens, at - 1, ".") || hasAt(tokens, at - 2, "-", ">")) return true;
  return tokens[at - 1]?.kind === "word" && (hasAt(tokens, at + 1, ",") || hasAt(tokens, at + 1, ")"));
}

/** The macros that a file defines, which a function can use without writing the names in them. */
export function macroBodiesOf({ source }: Pick<Place, "source">): Place[] {
  return directivesOf(source).flatMap((directive) => {
    const [first, last] = [directive[2], directive.at(-1)];
    return hasAt(directive, 0, "define") && first && last ? [{ ...first.place, end: last.place.end }] : [];
  });
}

export function unseenMentions(name: string, within: readonly Place[], seen: ReadonlySet<string>): Hazard[] {
  return within.flatMap(({ source, start, end }) => {
    if (!source.text.includes(name, start)) return [];
    const binders = directivesOf(source).filter((directive) => hasParameter(directive, name));
    const bound = new Set(binders.flat().map(({ place }) => place.start));
    const tokens = snippetAt({ source, start, end }, cLexicon);
    return tokens
      .filter(({ text, place }, at) => text === name && !namesAnother(tokens, at) && !bound.has(place.start))
      .filter(({ place }) => !seen.has(placeKey(place)))
      .map(({ place }) => ({
        reason: `\`${name}\` is used in a macro, in inactive code or in code that was not read`,
        place,
      }));
  });
}
