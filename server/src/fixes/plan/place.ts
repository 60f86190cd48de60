// The last step of every struct fix: moves host members up to the kernel's offsets and the size up to the kernel's.
import { measure } from "../../layout/measure";
import type { MemberLayout, RecordLayout } from "../../model/layout";
import { hostTargets } from "../../model/targets";
import { type Field, innermostElement, isUnknown, type RecordType } from "../../model/types";
import { holdsData } from "../../pairing/compare-names";
import { fieldKey } from "../code";
import type { Plan } from "./plan";
import { byteArray } from "./shapes";
import { leftOver, type Matching, matchingOf, type Step, type Twins, withNested } from "./twins";

/** `either` pads only where alignment cannot do it. */
export type Means = "alignment" | "padding" | "either";

export function placeHostMembers(means: Means): Step {
  return withNested((plan, twins) => {
    let matching = matchingOf(plan, twins);
    if (!matching || (!firstMisplaced(matching) && matching.host.size === matching.device.size)) return;
    const missing = leftOver(matching, "device").find(holdsData);
    if (missing) plan.rewriter.doubt(`the host has no \`${missing.field.name}\`, so the kernel reads padding there`);
    // GCC and clang let `#pragma pack` override `alignas`.
    const mayAlign = means !== "padding" && matching.host.record.pack === undefined && !matching.host.record.packed;
    if (mayAlign) alignAsKernel(plan, matching);
    for (let round = 0; round <= twins.device.fields.length + matching.groups.length; round++) {
      matching = matchingOf(plan, twins);
      const move = matching && (firstMisplaced(matching) ?? shortTail(matching));
      if (!matching || !move || move.from > move.to) return;
      const alignment = mayAlign ? alignmentFor(move, matching.device.align) : undefined;
      const aligned = move.member ?? matching.host.members[0];
      if (alignment !== undefined && aligned) raiseAlignment(plan, aligned, alignment);
      else if (means === "alignment") return;
      else padHost(plan, twins, matching, move);
    }
  });
}

/** Without a member, it is the end of the struct that moves. */
interface Move {
  readonly member?: MemberLayout;
  readonly from: number;
  readonly to: number;
}

function firstMisplaced({ groups }: Matching): Move | undefined {
  const group = groups.find(({ device, host }) => device[0].offset !== host[0].offset);
  return group && { member: group.host[0], from: group.host[0].offset, to: group.device[0].offset };
}

function shortTail({ device, host }: Matching): Move | undefined {
  return host.size === device.size ? undefined : { from: host.size, to: device.size };
}

/** Says of each member what the kernel assumes, even where it is in place by luck, so that it stays right. */
function alignAsKernel(plan: Plan, { groups }: Matching): void {
  for (const { device, host } of groups) {
    if (host[0].align < device[0].align && !host[0].bits) raiseAlignment(plan, host[0], device[0].align);
  }
}

function alignmentFor({ from, to }: Move, most: number): number | undefined {
  for (let alignment = most; alignment > 1; alignment /= 2) {
    if (Math.ceil(from / alignment) * alignment === to) return alignment;
  }
  return undefined;
}

/** An `alignas` below the type's own alignment does not compile, on whichever host that is strictest. */
function raiseAlignment(plan: Plan, { owner, field }: MemberLayout, alignment: number): void {
  const natural = hostTargets.map((target) => measure(field.type, target));
  const needed = Math.max(alignment, field.aligned ?? 1, ...natural.map((each) => (isUnknown(each) ? 1 : each.align)));
  plan.align(owner, field, needed);
}

function padHost(plan: Plan, twins: Twins, { device, host }: Matching, { member, to }: Move): void {
  const size = to - endBefore(host, member);
  const deviceEnd = endBefore(
    device,
    device.members.find((each) => each.offset >= to),
  );
  const isHostOnly = plan.otherSideOf(twins.host) !== undefined && size > to - deviceEnd;
  pad(plan, host, member, size, { isHostOnly });
}

/** Where the members ahead of this one end, or all of them. */
export function endBefore({ members }: RecordLayout, member: MemberLayout | undefined): number {
  const earlier = member ? members.filter((each) => each.offset < member.offset) : members;
  return earlier.reduce((end, each) => Math.max(end, each.offset + each.size), 0);
}

/** Adds bytes before a member, or at the end. Returns their name. */
export function pad(
  plan: Plan,
  layout: RecordLayout,
  member: MemberLayout | undefined,
  size: number,
  { isHostOnly = false, name = freePaddingName(layout) }: { isHostOnly?: boolean; name?: string } = {},
): string {
  const { record } = layout;
  const [owner, anchor] = member ? outermostStartingWith(record, member) : [record, record.fields.at(-1)];
  // In a union the padding is one more alternative, so it spans the whole.
  const length = owner.keyword === "union" ? size + endBefore(layout, member) : size;
  const position = member ? "before" : "after";
  if (anchor) plan.add(owner, name, byteArray(length), { of: anchor, position, isHostOnly });
  return name;
}

/** Padding goes ahead of an anonymous struct or union, not into it. */
function outermostStartingWith(record: RecordType, member: MemberLayout): [RecordType, Field] {
  const startsWithMember = (field: Field | undefined): boolean => {
    const inner = field?.name === "" ? innermostElement(field.type) : undefined;
    if (inner?.kind === "record")
      return inner.keyword === "union" ? inner.fields.some(startsWithMember) : startsWithMember(inner.fields[0]);
    return field !== undefined && fieldKey(field) === fieldKey(member.field);
  };
  const outer = record.fields.find(startsWithMember);
  return outer ? [record, outer] : [member.owner, member.field];
}

function freePaddingName({ members }: RecordLayout): string {
  const taken = new Set(members.map((member) => member.field.name));
  let number = 0;
  while (taken.has(`pad${number}`)) number++;
  return `pad${number}`;
}
