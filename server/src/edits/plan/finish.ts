// From steps to a fix: runs them on every twin that they concern, checks the result, and writes it down.
import { distinctBy } from "../../base/collections";
import type { Fix } from "../../model/finding";
import type { Pair } from "../../model/pair";
import { isUnknown } from "../../base/unknown";
import { type RecordType, sideOf } from "../../model/types";
import { comparePair } from "../../layout/comparison/pair";
import { hazardsOfDraft } from "../audit/judge";
import { surveyOf } from "../audit/survey";
import { isAdapted, writeAdapted } from "./adapted";
import { effectOf } from "./effect";
import { type Means, placeHostMembers } from "./place";
import { changesPositions, type Plan } from "./plan";
import { pairsHolding } from "./relatives";
import { type Step, twinsOf } from "./twins";
import { writeConstructors } from "./write-constructors";
import { writeLists } from "./write-lists";
import { writeStruct } from "./write-struct";
import { writeUses } from "./write-uses";

export function runOn(plan: Plan, pairs: readonly Pair[], step: Step): void {
  for (const twins of pairs.flatMap(twinsOf)) step(plan, twins);
}

function revisedPair(plan: Plan, pair: Pair): Pair {
  const readings = pair.readings.map(({ target, record }) => ({
    target,
    record: isUnknown(record) ? record : plan.revised(record),
  }));
  return { ...pair, device: plan.revised(pair.device), host: plan.revised(pair.host), readings };
}

/**
 * Puts the hosts' members in place, in the pairs and in any others that the plan has disturbed, and writes the fix.
 * There is none unless the pairs then agree on every chosen host.
 */
export function finish(plan: Plan, title: string, pairs: readonly Pair[], means: Means = "either"): Fix | undefined {
  for (const pair of pairs) placeHosts(plan, pair, means);
  const isChanged = (record: RecordType): boolean => plan.revised(record) !== record;
  const holders = new Set([...plan.drafts.keys()].flatMap((key) => pairsHolding(key, plan.context)));
  const disturbed = [...holders].filter(
    (pair) =>
      pair.sharing && (isChanged(pair.device) || isChanged(pair.host)) && comparePair(pair).differsOn.length === 0,
  );
  for (const pair of disturbed) placeHosts(plan, pair, means);
  if (plan.drafts.size === 0) return undefined;
  if (pairs.some((pair) => comparePair(revisedPair(plan, pair)).differsOn.length > 0)) return undefined;
  return write(plan) ? { title, effect: effectOf(plan, pairs), ...plan.rewriter.finish() } : undefined;
}

/** A host that agrees with the kernel is the best model for the rest, as it has their very members. */
function placeHosts(plan: Plan, pair: Pair, means: Means): void {
  const all = twinsOf(pair);
  const { agreesOn } = comparePair(revisedPair(plan, pair));
  const model = all.find(({ hostTarget }) => agreesOn.includes(hostTarget));
  for (const twins of all.filter(({ hostTarget }) => !agreesOn.includes(hostTarget))) {
    placeHostMembers(means)(plan, model ? { ...twins, device: model.host, deviceTarget: model.hostTarget } : twins);
  }
}

function write(plan: Plan): boolean {
  for (const draft of plan.drafts.values()) {
    for (const record of draft.readings) {
      if (!(isAdapted(record) ? writeAdapted(plan, record, draft) : writeStruct(plan, record, draft))) return false;
    }
    for (const record of distinctBy(draft.readings, ({ language }) => sideOf(language))) {
      if (isAdapted(record)) continue;
      const side = sideOf(record.language);
      const isRetyped = [...draft.changes.values()].some((change) => change[side]);
      const survey = isRetyped || changesPositions(draft, side) ? surveyOf(record, plan.context) : undefined;
      if (survey && changesPositions(draft, side)) writeLists(plan, survey, draft);
      if (survey && draft.order) writeConstructors(plan, survey, draft);
      if (survey && !writeUses(plan, survey.code, record, draft)) return false;
      for (const { reason, place } of hazardsOfDraft(plan, record, draft)) plan.rewriter.doubt(reason, place);
    }
  }
  return true;
}
