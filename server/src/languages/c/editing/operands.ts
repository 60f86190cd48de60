// The forms of a call's arguments that the edits in C and C++ know.
import { type Place, textAt } from "../../../base/source";
import type { Hazard } from "../../../model/finding";
import { type NumberType, replacedSizeHazards } from "../../call-editing";
import { closerAfter, hasAt, placeOf, sideEffectIn, type Snippet, snippetAt } from "../../parsing/snippet";
import { cLexicon } from "../lexicon";

const namedCasts: ReadonlySet<string> = new Set(["static_cast", "reinterpret_cast", "const_cast"]);
const pureCallees: ReadonlySet<string> = new Set(["sizeof", "size", "length", "data", "get"]);

export function hostName({ laneName, lanes }: NumberType): string {
  return `cl_${laneName}${lanes === 1 ? "" : lanes}`;
}

export function tokensAt(place: Place): Snippet {
  return snippetAt(place, cLexicon);
}

export function textOf(tokens: Snippet): string {
  const place = placeOf(tokens);
  return place ? textAt(place) : "";
}

/** A name with its members, indices and calls, or anything in parentheses: a prefix operator takes in all of it. */
export function isPostfix(tokens: Snippet): boolean {
  if (tokens[0]?.kind !== "word" && !hasAt(tokens, 0, "(")) return false;
  for (let at = hasAt(tokens, 0, "(") ? closerAfter(tokens, 0) + 1 : 1; at < tokens.length; at++) {
    if (hasAt(tokens, at, "[") || hasAt(tokens, at, "(", ")")) at = closerAfter(tokens, at);
    else if (hasAt(tokens, at, "-", ">") || hasAt(tokens, at, ":", ":")) at += 2;
    else if (hasAt(tokens, at, ".")) at++;
    else return false;
  }
  return true;
}

/** The operand of `(T *)x` or `static_cast<T>(x)`, or the tokens themselves. */
export function withoutPointerCast(tokens: Snippet): Snippet {
  if (hasAt(tokens, 0, "(")) {
    const close = closerAfter(tokens, 0);
    return hasAt(tokens, close - 1, "*") ? tokens.slice(close + 1) : tokens;
  }
  const open = namedCasts.has(tokens[0]?.text ?? "") ? tokens.findIndex(({ text }) => text === "(") : -1;
  return open > 0 && closerAfter(tokens, open) === tokens.length - 1 ? tokens.slice(open + 1, -1) : tokens;
}

export interface Addressed {
  /** From the `&` on. */
  readonly place: Place;
  readonly operand: Snippet;
}

/** The `&x` of an argument such as `&x`, `(void *)&p->x` or `static_cast<void *>(&x)`. */
export function addressedIn(argument: Place): Addressed | undefined {
  const tokens = withoutPointerCast(tokensAt(argument));
  const [place, operand] = [placeOf(tokens), tokens.slice(1)];
  return place && hasAt(tokens, 0, "&") && isPostfix(operand) ? { place, operand } : undefined;
}

export function hasSideEffect(tokens: Snippet): boolean {
  return sideEffectIn(tokens, (callee) => pureCallees.has(callee)) !== undefined;
}

/** What is lost when the size at the place is replaced. */
export function hazardsOfDropping(place: Place): Hazard[] {
  const tokens = tokensAt(place);
  if (tokens.some(({ text }) => text === "#")) return [{ reason: "a directive stands in the size", place }];
  return replacedSizeHazards(place, tokens, (callee) => pureCallees.has(callee));
}
