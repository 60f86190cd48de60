// "Reorder fields": the host into the kernel's order, or both twins by falling alignment.
import { layoutOf } from "../../layout/measure";
import type { Fix } from "../../model/finding";
import type { MemberLayout, RecordLayout } from "../../model/layout";
import type { Pair } from "../../model/pair";
import { isUnknown } from "../../base/unknown";
import type { Field, RecordType } from "../../model/types";
import { isPaddingName } from "../../layout/comparison/pair";
import { fieldKey } from "../editing/code";
import type { FixContext } from "../fix";
import { isAdapted } from "../plan/adapted";
import { finish, runOn } from "../plan/finish";
import { Plan } from "../plan/plan";
import { pairsOf, withRelatives } from "../plan/relatives";
import { type Matching, matchingOf, type Twins, twinsOf, withNested } from "../plan/twins";

function titleFor({ name }: RecordType): string {
  return `Reorder fields of ${name}`;
}

export function reorderFields(pair: Pair, context: FixContext): Fix | undefined {
  const plan = new Plan(context);
  const follow = isAdapted(pair.device) ? "device" : "host";
  runOn(
    plan,
    [pair],
    withNested((_, twins) => followOrder(plan, twins, follow)),
  );
  return plan.drafts.size > 0 ? finish(plan, titleFor(pair[follow]), [pair]) : reorderByAlignment(pair.device, context);
}

export function reorderByAlignment(device: RecordType, context: FixContext): Fix | undefined {
  const plan = new Plan(context);
  const pairs = withRelatives(pairsOf(device, context), context);
  // Before any struct changes, as members with different names are matched by their position.
  const matchings = pairs.flatMap(twinsOf).flatMap((twins) => matchingOf(plan, twins) ?? []);
  for (const record of new Set([device, ...pairs.map((pair) => pair.device)])) {
    const layout = layoutOf(record, context.device);
    if (isUnknown(layout) || !isFlat(layout)) return undefined;
    const sorted = layout.members.toSorted((a, b) => b.align - a.align);
    if (sorted.every((member, index) => member === layout.members[index])) return undefined;
    const rank = new Map(sorted.map((member, index) => [member, index]));
    for (const matching of matchings.filter((each) => each.device.record === record)) {
      const groups = matching.groups.toSorted((a, b) => (rank.get(a.device[0]) ?? 0) - (rank.get(b.device[0]) ?? 0));
      const members = groups.flatMap((group) => group.host);
      arrange(plan, matching.host, members, !isAdapted(record));
    }
    const fields = sorted.map(({ field }) => field);
    for (const field of fields) if (isPaddingName(field.name)) plan.remove(record, field);
    plan.reorder(record, fields);
  }
  if (pairs.length === 0)
    plan.rewriter.doubt(`no host twin of \`${device.name}\` was found to reorder with it`, device.place);
  return finish(plan, titleFor(device), pairs);
}

/** Puts one twin's members in the order of the other's. */
export function followOrder(plan: Plan, twins: Twins, follower: "device" | "host"): void {
  const matching = matchingOf(plan, twins);
  if (!matching || isInOneOrder(matching)) return;
  const groups =
    follower === "host" ? matching.groups : matching.groups.toSorted((a, b) => a.host[0].offset - b.host[0].offset);
  const members = groups.flatMap((group) => group[follower]);
  arrange(plan, matching[follower], members, follower === "host");
}

function isInOneOrder({ groups, host }: Matching): boolean {
  const position = new Map(host.members.map((member, index) => [member, index]));
  const positions = groups.map((group) => position.get(group.host[0]) ?? 0);
  return positions.every((each, index) => each >= (positions[index - 1] ?? 0));
}

/** Members that are not named stay behind the one that they followed. Padding for the old order is dropped. */
function arrange(plan: Plan, layout: RecordLayout, ordered: readonly MemberLayout[], dropsPadding: boolean): void {
  if (!isFlat(layout)) return;
  const leading: Field[] = [];
  const withFollowers = new Map(ordered.map((member): [MemberLayout, Field[]] => [member, []]));
  let current = leading;
  for (const member of layout.members) {
    current = withFollowers.get(member) ?? current;
    current.push(member.field);
    if (dropsPadding && isPaddingName(member.field.name)) plan.remove(layout.record, member.field);
  }
  plan.reorder(layout.record, [...leading, ...[...withFollowers.values()].flat()]);
}

/** All its members are its own, and can go anywhere. */
function isFlat({ record, members }: RecordLayout): boolean {
  const own = new Set(record.fields.map(fieldKey));
  return (
    record.keyword !== "union" && own.size === members.length && members.every(({ field }) => own.has(fieldKey(field)))
  );
}
