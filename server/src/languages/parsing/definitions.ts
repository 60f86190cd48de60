// Where a file gives a name its value, by tokens alone and so in any language: `#define NAME 1`, `NAME = 1`,
// `NAME: type = 1` or an enumerator.
import { groupBy, remember } from "../../base/collections";
import type { Place, SourceFile } from "../../base/source";
import type { Lexicon } from "./lexicon";
import {
  closerAfter,
  hasAt,
  openerBefore,
  type Snippet,
  snippetOfFile,
  type SnippetToken,
  spelled,
  splitAtCommas,
} from "./snippet";

export interface Definition {
  readonly name: Place;
  /** Empty for an enumerator that follows on from the one before it. */
  readonly value: Snippet;
  /** All the enumerators of its enum, each with its value if one is written. */
  readonly siblings?: readonly Snippet[];
}

export interface Occurrences {
  readonly definitions: readonly Definition[];
  readonly uses: readonly Place[];
  readonly isChanged: boolean;
}

const tokensBySource: WeakMap<SourceFile, WeakRef<Snippet>> = new WeakMap();
let scopedTokens: Map<SourceFile, Snippet> | undefined = undefined;

/** Lets go of the work's tokens when it ends. A weak reference holds until the event loop turns, which a check never lets it. */
export function withFileTokens<Result>(work: () => Result): Result {
  const outer = scopedTokens;
  scopedTokens ??= new Map();
  try {
    return work();
  } finally {
    scopedTokens = outer;
  }
}

/** They are kept until the work in hand is done, and are large, so ask only of files that a search has picked. */
export function tokensOfFile(source: SourceFile, lexicon: Lexicon): Snippet {
  if (scopedTokens) return remember(scopedTokens, source, () => snippetOfFile({ source }, lexicon));
  let tokens = tokensBySource.get(source)?.deref();
  if (!tokens) tokensBySource.set(source, new WeakRef((tokens = snippetOfFile({ source }, lexicon))));
  return tokens;
}

/** The value that starts there. It ends with its list item, its statement or its line. */
export function valueFrom(tokens: Snippet, start: number): Snippet {
  let end = start;
  for (let token; (token = tokens[end]); end++) {
    if ([",", ";", ")", "}"].includes(token.text) || (end > start && token.startsLine)) break;
    if (["(", "[", "{"].includes(token.text)) end = closerAfter(tokens, end);
  }
  return tokens.slice(start, end);
}

function enumAround(tokens: Snippet, at: number): Snippet[] | undefined {
  if (!hasAt(tokens, at - 1, "{") && !hasAt(tokens, at - 1, ",")) return undefined;
  const open = openerBefore(tokens, at);
  const start = tokens.findLastIndex(({ text }, index) => index < open && ["enum", ";", "{", "}", ")"].includes(text));
  if (!hasAt(tokens, open, "{") || !hasAt(tokens, start, "enum")) return undefined;
  return enumeratorsAfter(tokens, open);
}

/** The items in the braces that open there. */
export function enumeratorsAfter(tokens: Snippet, open: number): Snippet[] {
  const body = tokens.slice(open + 1, closerAfter(tokens, open));
  const end = body.findIndex(({ text }) => text === ";");
  return splitAtCommas(end < 0 ? body : body.slice(0, end)).map(withoutAttributes);
}

/** Such as `#[default]` and `[Obsolete]`. */
function withoutAttributes(item: Snippet): Snippet {
  const open = Number(hasAt(item, 0, "#"));
  return hasAt(item, open, "[") ? withoutAttributes(item.slice(closerAfter(item, open) + 1)) : item;
}

function isChangeAt(tokens: Snippet, at: number): boolean {
  const isStep = (sign: string): boolean =>
    hasAt(tokens, at + 1, sign, sign) || hasAt(tokens, at + 1, sign, "=") || hasAt(tokens, at - 2, sign, sign);
  return isStep("+") || isStep("-");
}

const positions: WeakMap<Snippet, ReadonlyMap<string, readonly number[]>> = new WeakMap();

/** Where each word stands. */
export function positionsIn(tokens: Snippet): ReadonlyMap<string, readonly number[]> {
  const wordAt = (at: number): string[] => (tokens[at]?.kind === "word" ? [tokens[at].text] : []);
  return remember(positions, tokens, () => groupBy(tokens.keys(), wordAt));
}

export function occurrencesIn(tokens: Snippet, name: string): Occurrences {
  const [definitions, uses]: [Definition[], Place[]] = [[], []];
  let isChanged = false;
  for (const at of positionsIn(tokens).get(name) ?? []) {
    const { place } = tokens[at] as SnippetToken;
    const siblings = enumAround(tokens, at);
    const isTyped = hasAt(tokens, at + 1, ":") && (tokens[at]?.startsLine === true || hasAt(tokens, at - 1, "const"));
    const sign = at + (isTyped && tokens[at + 2]?.startsLine === false ? 3 : 1);
    const isAssigned = hasAt(tokens, sign, "=") && !hasAt(tokens, sign + 1, "=");
    if (hasAt(tokens, at - 2, "#", "define")) definitions.push({ name: place, value: valueFrom(tokens, at + 1) });
    else if (isAssigned) definitions.push({ name: place, value: valueFrom(tokens, sign + 1), siblings });
    else if (siblings) definitions.push({ name: place, value: [], siblings });
    else uses.push(place);
    isChanged ||= isChangeAt(tokens, at);
  }
  return { definitions, uses, isChanged };
}

/** The forms in which codes and flags are written in every language: `3`, `-1`, `0x10u` and `(1 << 4)`. */
function literalIn(tokens: Snippet): number | undefined {
  const literal = "(0x[\\da-f]+|0b[01]+|[1-9]\\d*|0)[ul]*";
  const [, minus, digits, shift = 0] =
    new RegExp(`^\\(?(-)?${literal}(?:<<${literal})?\\)?$`, "i").exec(spelled(tokens)) ?? [];
  return digits === undefined ? undefined : (minus ? -1 : 1) * Number(digits) * 2 ** Number(shift);
}

/** Undefined unless it is a literal, or is counted on from one through plain names. `isMacro` may stand for several. */
export function integerDefinedBy(
  { name, value, siblings = [] }: Definition,
  isMacro: (name: string) => boolean,
): number | undefined {
  if (value.length > 0) return literalIn(value);
  let next: number | undefined = 0;
  for (const [first, second, ...rest] of siblings) {
    if (first?.kind !== "word" || isMacro(first.text) || (second && second.text !== "=")) return undefined;
    if (second) next = literalIn(rest);
    if (first.place.start === name.start) return next;
    if (next !== undefined) next++;
  }
  return undefined;
}
