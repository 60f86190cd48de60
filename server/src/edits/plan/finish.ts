// From steps to a fix: runs them on every twin that they concern, checks the result, and writes it down.
import { distinctBy } from "../../base/collections";
import type { Fix } from "../../model/finding";
import type { Pair } from "../../model/pair";
import { isUnknown } from "../../base/unknown";
import { type RecordType, sideOf } from "../../model/types";
import { comparePair } from "../../layout/comparison/pair";
import { type Code, codeMatching, fieldKey, wordPattern } from "../editing/code";
import { isAdapted, writeAdapted } from "./adapted";
import { checkUses } from "./check-uses";
import { type Means, placeHostMembers } from "./place";
import { changesPositions, type Plan } from "./plan";
import { pairsHolding } from "./relatives";
import { type Step, twinsOf } from "./twins";
import { mayHoldList, writeLists } from "./write-lists";
import { writeStruct } from "./write-struct";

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
  return write(plan) ? { title, ...plan.rewriter.finish() } : undefined;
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
      const changed = record.fields.filter((field) => {
        const change = draft.changes.get(fieldKey(field));
        return change?.isRemoved ?? change?.[sideOf(record.language)];
      });
      if (changed.length === 0 && !changesPositions(draft)) continue;
      const names = changed.map((field) => field.name);
      const reorderHazards = draft.order ? [String.raw`\*\s*[)>]|\bauto\b[\s&]*\[`, wordPattern([record.name])] : [];
      const code = codeAround(plan, record, [
        mayHoldList,
        ...(names.length > 0 ? [wordPattern(names)] : []),
        ...reorderHazards,
      ]);
      if (changesPositions(draft)) writeLists(plan, code, record);
      if (!checkUses(plan, code, record, draft)) return false;
    }
  }
  return true;
}

/** The code of the record's own side that can see it and may match one of the patterns. */
export function codeAround(plan: Plan, record: RecordType, patterns: readonly string[]): Code {
  const units = plan.context.unitsReading(record.bodyPlace.source, sideOf(record.language));
  return codeMatching(units, new RegExp(patterns.join("|")));
}
