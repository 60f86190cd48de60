// How each argument of a list is written, which decides how it can be given another index.
import { groupBy } from "../../base/collections";
import { type Place, placeKey, textAt } from "../../base/source";
import type { HostLanguage } from "../../languages/language";
import { macroArgumentAt } from "../../languages/parsing/macro-argument";
import { placeOf, sideEffectIn, snippetAt } from "../../languages/parsing/snippet";
import type { Binding } from "../../model/bindings";
import type { CallSite } from "../../model/host-facts";
import type { LineUp } from "../../model/signatures";

/**
 * `numbered`: its call states the index. `listed`: it is one of a call's arguments. `counted`: it has a call of its own,
 * and the order of the calls gives the index.
 */
export type Form = "numbered" | "listed" | "counted";

/** One piece of text that binds. In a loop it binds several indices. All its places are the user's own text. */
export interface WrittenArgument {
  readonly form: Form;
  readonly site: CallSite;
  readonly call: Place;
  readonly index?: Place;
  readonly size?: Place;
  readonly value?: Place;
  /** Rising. */
  readonly from: readonly number[];
  /** For each of those, where it belongs. */
  readonly to: readonly (number | undefined)[];
}

/** A macro that stands for a whole argument is the user's text. What a macro around the call adds is not. */
function ownText(place: Place | undefined, { place: call }: CallSite): Place | undefined {
  if (!place?.fromMacro) return place;
  return call.fromMacro && place.start === call.start ? undefined : { ...place, fromMacro: false };
}

export function writtenArguments(
  bindings: readonly Binding[],
  { moves }: LineUp,
  { lexicon }: HostLanguage,
): WrittenArgument[] {
  const targets = new Map(moves.map(({ binding, to }) => [binding, to]));
  const keyOf = ({ site }: Binding): string[] => [`${placeKey(site.place)} ${site.value?.start} ${site.value?.end}`];
  const pieces = [...groupBy(bindings, keyOf).values()].flatMap((own) => {
    const site = own[0]?.site;
    if (!site) return [];
    const byIndex = new Map(own.map((one) => [one.index, targets.has(one) ? targets.get(one) : one.index]));
    const from = [...byIndex.keys()].sort((a, b) => a - b);
    const inMacro = site.value && macroArgumentAt(site.value, lexicon);
    const value = ownText(site.value, site) ?? (inMacro && placeOf(inMacro));
    return {
      site,
      call: { ...site.place, fromMacro: false },
      index: ownText(site.index, site),
      size: ownText(site.size, site),
      value: value && { ...value, fromMacro: false },
      from,
      to: from.map((index) => byIndex.get(index)),
    };
  });
  const byCall = groupBy(pieces, ({ call }) => [`${placeKey(call)} ${call.end}`]);
  const byIndexText = groupBy(pieces, ({ index }) => (index ? [textAt(index).replace(/\W/g, "")] : []));
  return pieces.map((piece): WrittenArgument => {
    const { call, index, from } = piece;
    const sharesCall = (byCall.get(`${placeKey(call)} ${call.end}`)?.length ?? 0) > 1 || from.length > 1;
    // Without an index or a neighbour, the likelier is a list of one.
    const isAlone = pieces.every((other) => other.from[0] === 0) && !piece.site.place.fromMacro;
    if (!index) return { ...piece, form: sharesCall || isAlone ? "listed" : "counted" };
    const alike = byIndexText.get(textAt(index).replace(/\W/g, "")) ?? [];
    const counts =
      sideEffectIn(snippetAt(index, lexicon), () => true) !== undefined ||
      (from.length === 1 && alike.some((other) => other.from.length === 1 && other.from[0] !== from[0]));
    return { ...piece, form: counts ? "counted" : "numbered" };
  });
}

/** The size and the value, which move together. */
export function payloadOf({ size, value }: WrittenArgument): Place | undefined {
  if (!value || !size) return value;
  return { ...value, start: Math.min(size.start, value.start), end: Math.max(size.end, value.end) };
}
