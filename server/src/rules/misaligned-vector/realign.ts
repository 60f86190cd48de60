// Fixes `misaligned-vector` on a member: takes the packing off both twins or, where it has to stay, pads both.
import { remember } from "../../base/collections";
import { layoutOf, measure } from "../../layout/measure";
import { alignUp } from "../../layout/scalars";
import type { Evidence, Finding, Fix } from "../../model/finding";
import type { MemberLayout } from "../../model/layout";
import type { Pair } from "../../model/pair";
import type { Target } from "../../model/targets";
import { isUnknown } from "../../base/unknown";
import { innermostElement, type RecordType, type Type } from "../../model/types";
import { recordIn } from "../../layout/comparison/records";
import type { PackedEvidence } from "./check";
import type { FixContext } from "../../edits/fix";
import { isAdapted } from "../../edits/plan/adapted";
import { finish, runOn } from "../../edits/plan/finish";
import { endBefore, pad } from "../../edits/plan/place";
import { Plan } from "../../edits/plan/plan";
import { pairsOf, withRelatives } from "../../edits/plan/relatives";
import { withNested } from "../../edits/plan/twins";
import { isPacked, unpack } from "../../edits/plan/unpack";

function isPackedEvidence(evidence: Evidence | undefined): evidence is PackedEvidence {
  return evidence?.kind === "packed-vector";
}

export function realignFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isPackedEvidence(evidence)) return [];
  const { record } = evidence;
  const pairs = withRelatives(pairsOf(record, context), context);
  const devices = innermostFirst([record, ...pairs.map((pair) => pair.device)], context.device);
  const start = (): Plan => {
    const plan = new Plan(context);
    if (pairs.length === 0)
      plan.rewriter.doubt(`no host twin of \`${record.name}\` was found, and its members move`, record.place);
    return plan;
  };
  const title = pairs.length > 0 ? `Realign both twins of ${record.name}` : `Realign the members of ${record.name}`;
  const unpacked = byUnpacking(start(), title, devices, pairs);
  const padded = byPadding(start(), unpacked ? `Insert padding in ${record.name}` : title, devices, pairs);
  return [unpacked, padded].filter((fix) => fix !== undefined);
}

/** The records and those in them that hold vectors. */
function innermostFirst(roots: readonly RecordType[], target: Target): RecordType[] {
  const ordered = new Set<RecordType>();
  const visit = (record: RecordType): void => {
    if (ordered.has(record) || vectorAlignment(record, target) === 1) return;
    for (const nested of record.fields.map((field) => recordIn(field.type))) if (nested) visit(nested);
    ordered.add(record);
  };
  roots.forEach(visit);
  return [...ordered];
}

const vectorAlignments: WeakMap<RecordType, number> = new WeakMap();

/** Of the widest vector in the type, or 1. */
function vectorAlignment(type: Type, target: Target): number {
  const element = innermostElement(type);
  const measured = measure(element, target);
  if (isUnknown(measured)) return 1;
  if (element.kind !== "record") return element.kind === "vector" ? measured.size : 1;
  return remember(vectorAlignments, element, () =>
    element.fields.reduce((most, field) => Math.max(most, vectorAlignment(field.type, target)), 1),
  );
}

function byUnpacking(
  plan: Plan,
  title: string,
  devices: readonly RecordType[],
  pairs: readonly Pair[],
): Fix | undefined {
  if (!devices.every((record) => !isPacked(record) || unpack(plan, record))) return undefined;
  runOn(
    plan,
    pairs,
    withNested((_, { device, host }) => {
      if (isPacked(device) && !isPacked(plan.revised(device)) && isPacked(host)) unpack(plan, host);
    }),
  );
  return finish(plan, title, pairs);
}

function byPadding(plan: Plan, title: string, devices: readonly RecordType[], pairs: readonly Pair[]): Fix | undefined {
  const { device: target } = plan.context;
  for (const record of devices) {
    for (let round = 0; round <= record.fields.length; round++) {
      const layout = layoutOf(plan.revised(record), target);
      if (isUnknown(layout)) return undefined;
      const member = layout.members.find(({ offset, field }) => offset % vectorAlignment(field.type, target) !== 0);
      const [offset, alignment] = member
        ? [member.offset, vectorAlignment(member.field.type, target)]
        : [layout.size, vectorAlignment(record, target)];
      if (offset % alignment === 0) break;
      const size = alignUp(offset, alignment) - endBefore(layout, member);
      const name = pad(plan, layout, member, size);
      if (isAdapted(record)) padAdaptedHost(plan, record, member, size, name);
    }
  }
  return finish(plan, title, pairs, "padding");
}

/** Boost.Compute takes each device member from the host's member of that name, and allows no other gap. */
function padAdaptedHost(
  plan: Plan,
  device: RecordType,
  member: MemberLayout | undefined,
  size: number,
  name: string,
): void {
  const [pair] = pairsOf(device, plan.context);
  const [target] = plan.context.hosts;
  const layout = pair && target && layoutOf(plan.revised(pair.host), target);
  if (!layout || isUnknown(layout)) return;
  const namesake = layout.members.find(({ field }) => field.name === member?.field.name);
  pad(plan, layout, namesake, size, { name });
}
