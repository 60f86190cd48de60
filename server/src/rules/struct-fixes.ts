// Which cures are tried for a finding on a struct, best first.
import { distinctBy } from "../base/collections";
import { isSafe, type Finding, type Fix } from "../model/finding";
import type { Pair } from "../model/pair";
import { placeKey } from "../base/source";
import { isPaddingEvidence, isPairEvidence } from "./struct-evidence";
import { alignHostMembers, insertPadding } from "../edits/structs/align";
import type { FixContext, FixProposer } from "../edits/fix";
import { useFixedWidthTypes } from "../edits/structs/fixed-width";
import { matchTwin } from "../edits/structs/match";
import { isCLike } from "../edits/plan/twins";
import { promoteMembers } from "../edits/structs/promote";
import { realignFixes } from "./misaligned-vector/realign";
import { reorderByAlignment, reorderFields } from "../edits/structs/reorder";

function pairFixes({ rule, evidence }: Finding, context: FixContext): Fix[] {
  if (!isPairEvidence(evidence) || !isCLike(evidence.pair.host)) return [];
  const { pair } = evidence;
  if (rule === "nonportable-field") return bestFirst([useFixedWidthTypes(pair, context), ...matches(pair, context)]);
  if (rule === "field-mismatch") return bestFirst([reorderFields(pair, context), ...matches(pair, context)]);
  const alignment = alignHostMembers(pair, context);
  const padding = insertPadding(pair, context);
  const changes = [
    useFixedWidthTypes(pair, context),
    reorderFields(pair, context),
    promoteMembers(pair.device, context),
  ];
  // Where moving members is unsafe it may hide that one is missing, which matching the twins would add.
  return (alignment ?? padding)?.safety.kind !== "unsafe"
    ? bestFirst([alignment ?? padding, ...changes, padding, ...matches(pair, context)])
    : bestFirst([...matches(pair, context), alignment, ...changes, padding]);
}

function matches(pair: Pair, context: FixContext): Fix[] {
  const found = (["host", "device"] as const).flatMap((follower) => matchTwin(pair, follower, context) ?? []);
  return found.sort((a, b) => Number(a.losesData) - Number(b.losesData)).map(({ fix }) => fix);
}

/** Safe ones first, and of two that make the same edits only the first. */
function bestFirst(proposals: readonly (Fix | undefined)[]): Fix[] {
  const keyOf = ({ edits }: Fix): string =>
    JSON.stringify(edits.map(({ place, text }) => [placeKey(place), place.end, text]));
  const isUnsafe = (fix: Fix): number => Number(!isSafe(fix));
  const fixes = proposals.filter((each) => each !== undefined);
  return distinctBy(fixes, keyOf).sort((a, b) => isUnsafe(a) - isUnsafe(b));
}

function paddingFixes({ evidence }: Finding, context: FixContext): Fix[] {
  return isPaddingEvidence(evidence) ? bestFirst([reorderByAlignment(evidence.record, context)]) : [];
}

export const structFixes: FixProposer[] = [pairFixes, paddingFixes, realignFixes];
