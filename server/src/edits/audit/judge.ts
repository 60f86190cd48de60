// Holds a plan against the survey of a struct that it changes: each dependence that the plan breaks is a hazard.
import { isUnknown } from "../../base/unknown";
import { layoutOf } from "../../layout/measure";
import type { Hazard } from "../../model/finding";
import type { RecordLayout } from "../../model/layout";
import { isHostTarget, type Target } from "../../model/targets";
import { isCpp, type RecordType, sideOf } from "../../model/types";
import { fieldKey, usesOf } from "../editing/code";
import { hasAlignedNew } from "../plan/language-level";
import { changesPositions, type Draft, type Plan } from "../plan/plan";
import { readingsOf } from "../plan/relatives";
import { shapeOf } from "../../layout/number-shape";
import { countedRoom, readersOfNumbers } from "./bindings";
import type { AlignmentDependence, Aspect, Dependence } from "./dependence";
import { orderHazards } from "./order";
import { retypedHazards } from "./retyped";
import { surveyOf } from "./survey";

export interface LayoutChange {
  readonly target: Target;
  readonly before: RecordLayout;
  readonly after: RecordLayout;
}

/** On each chosen target of its side where it is known. */
export function layoutChanges(plan: Plan, record: RecordType): LayoutChange[] {
  return readingsOf(record, plan.context).flatMap(({ record: reading, target }) => {
    const [before, after] = [layoutOf(reading, target), layoutOf(plan.revised(reading), target)];
    return isUnknown(before) || isUnknown(after) ? [] : { target, before, after };
  });
}

function movesMembers({ before, after, target }: LayoutChange): boolean {
  const now = new Map(after.members.map((member) => [fieldKey(member.field), member]));
  return before.members.some(({ field, offset }) => {
    const member = now.get(fieldKey(field));
    const [old, changed] = [shapeOf(field.type, target), member && shapeOf(member.field.type, target)];
    return (
      member?.offset !== offset ||
      old?.size !== changed?.size ||
      (old?.kind === "floating") !== (changed?.kind === "floating")
    );
  });
}

/** What `malloc` promises: 8 bytes on 32-bit systems, and 16 on the others. */
export function mallocAlignment(target: Target): number {
  return isHostTarget(target) && /-(?:x86|arm)$/.test(target) ? 8 : 16;
}

function misaligns(plan: Plan, { record, allocator, place, reason }: AlignmentDependence): Hazard[] {
  if (allocator === "new" && hasAlignedNew(place.source, plan.context)) return [];
  const given = (target: Target): number =>
    typeof allocator === "object" ? allocator.alignment : mallocAlignment(target);
  const broken = layoutChanges(plan, record).find(
    ({ before, after, target }) => after.align > Math.max(before.align, given(target)),
  );
  if (!broken) return [];
  const when = allocator === "new" ? " before C++17" : "";
  const needs = `\`${record.name}\` would need an alignment of ${broken.after.align}`;
  return [{ reason: `${needs}, but ${reason} with only ${given(broken.target)}${when}`, place }];
}

export function hazardsOfDraft(plan: Plan, record: RecordType, draft: Draft): Hazard[] {
  const side = sideOf(record.language);
  const own = layoutChanges(plan, record);
  const retyped = record.fields.filter((field) => draft.changes.get(fieldKey(field))?.[side]);
  const isUnchanged = ({ before, after }: LayoutChange): boolean =>
    before.size === after.size && before.align === after.align;
  const isKnown = own.length === readingsOf(record, plan.context).length;
  const offsets = !isKnown || own.some(movesMembers);
  const positions = changesPositions(draft, side);
  if (!offsets && !positions && retyped.length === 0 && own.every(isUnchanged)) return [];

  const { flow, code } = surveyOf(record, plan.context);
  const holders = [...code.records].filter((each) => flow.subject.isIn(each) && !flow.subject.is(each));
  const outer = holders.flatMap((holder) => layoutChanges(plan, holder));
  const size = !isKnown || [...own, ...outer].some(({ before, after }) => before.size !== after.size);
  const moves = offsets || outer.some(movesMembers);
  const broken: Record<Aspect, boolean> = { anything: true, bytes: size || moves, size, offsets: moves, positions };

  function breaks(dependence: Dependence): boolean {
    if (dependence.on === "alignment") return false;
    if (dependence.on === "member") {
      const change = draft.changes.get(fieldKey(dependence.field));
      const retype = change?.[side];
      return change?.isRemoved === true || (retype !== undefined && !(retype.onlyAddsLane && dependence.isOneLane));
    }
    if (dependence.on !== "figure") return broken[dependence.on];
    const { member, value, modulus = Infinity } = dependence;
    const figure = ({ size, members }: RecordLayout): number =>
      (member === undefined ? size : (members.find(({ field }) => field.name === member)?.offset ?? NaN)) % modulus;
    const changes = layoutChanges(plan, dependence.record);
    // An assertion that the fix makes true was written for it. A comparison in running code must keep its result.
    const isKept = ({ before, after }: LayoutChange): boolean =>
      (figure(before) === value) === (figure(after) === value) ||
      (dependence.isAssertion === true && figure(after) === value);
    return !changes.every(isKept);
  }

  const rank = (field: RecordType["fields"][number]): number => draft.order?.get(fieldKey(field)) ?? 0;
  const newSizes = own.map(({ after }) => after.size);
  const hasNewMembers = draft.additions.length > 0 && positions;
  return [
    ...flow.dependences.filter(breaks).map(({ reason, place }) => ({ reason, place })),
    ...flow.dependences.flatMap((each) => (each.on === "alignment" ? misaligns(plan, each) : [])),
    ...(broken.bytes ? readersOfNumbers(flow.subject, newSizes, plan.context) : []),
    ...(size && side === "device" ? countedRoom(flow.subject, plan.context) : []),
    ...(draft.order && isCpp(record) ? orderHazards(flow, record, rank) : []),
    ...(hasNewMembers ? flow.comparisons : []).map(({ place }) => ({
      reason: `a defaulted comparison would take in the members that \`${record.name}\` gains`,
      place,
    })),
    ...usesOf(code, retyped).flatMap((use) => {
      const retype = draft.changes.get(fieldKey(use.field))?.[side];
      return retype ? retypedHazards(flow, use, use.field, retype.type) : [];
    }),
  ];
}
