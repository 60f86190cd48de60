// What the rules on pairs share when they choose their fixes.
import { distinctBy } from "../../base/collections";
import { placeKey } from "../../base/source";
import { hazardsOf, isSafe, safeUnless, type Fix } from "../../model/finding";
import type { Pair } from "../../model/pair";
import { innermostElement, type Type } from "../../model/types";
import { readersOfNumbers } from "../audit/bindings";
import type { FixContext } from "../fix";
import { recordKey } from "../plan/relatives";
import { matchTwin } from "./match";

/** Makes either twin follow the other. One that loses no member comes first. */
export function matchingFixes(pair: Pair, context: FixContext): Fix[] {
  const found = (["host", "device"] as const).flatMap((follower) => matchTwin(pair, follower, context) ?? []);
  return found.sort((a, b) => Number(a.losesData) - Number(b.losesData)).map(({ fix }) => fix);
}

/** Safe ones first, and of two that make the same edits only the first. */
export function bestFirst(proposals: readonly (Fix | undefined)[]): Fix[] {
  const keyOf = ({ edits }: Fix): string =>
    JSON.stringify(edits.map(({ place, text }) => [placeKey(place), place.end, text]));
  const isUnsafe = (fix: Fix): number => Number(!isSafe(fix));
  const fixes = proposals.filter((each) => each !== undefined);
  return distinctBy(fixes, keyOf).sort((a, b) => isUnsafe(a) - isUnsafe(b));
}

/** For a host twin that is not a C or C++ struct. */
export function foreignTwinFixes(pair: Pair, context: FixContext): Fix[] {
  const fixes = context.languageOf(pair.host.place.source).structEditor?.conform(pair, context) ?? [];
  const keys = [pair.device, pair.host].map(recordKey);
  const isIn = (type: Type): boolean => {
    const element = innermostElement(type);
    return element.kind === "record" && keys.includes(recordKey(element));
  };
  const hazards = fixes.length > 0 ? readersOfNumbers({ name: `\`${pair.host.name}\``, isIn }, [], context) : [];
  return fixes.map((fix) => ({ ...fix, safety: safeUnless([...hazardsOf(fix), ...hazards]) }));
}
