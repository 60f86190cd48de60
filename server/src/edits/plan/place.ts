// The last step of every struct fix: moves host members up to the kernel's offsets and the size up to the kernel's.
import { measure } from "../../layout/measure";
import { alignUp } from "../../layout/scalars";
import type { MemberLayout, RecordLayout } from "../../model/layout";
import { hostTargets } from "../../model/targets";
import { isUnknown } from "../../base/unknown";
import { type Field, innermostElement, type RecordType } from "../../model/types";
import { holdsData } from "../../layout/comparison/member-names";
import { mallocAlignment } from "../audit/judge";
import { hasAlignas } from "./language-level";
import type { Plan } from "./plan";
import { recordKey } from "./relatives";
import { byteArray } from "./shapes";
import { type Group, leftOver, type Matching, matchingOf, type Step, type Twins, withNested } from "./twins";

/** `either` pads only where alignment cannot do it. */
export type Means = "alignment" | "padding" | "either";

export function placeHostMembers(means: Means): Step {
  return withNested((plan, twins) => {
    let matching = matchingOf(plan, twins);
    if (!matching || nextMoves(matching).length === 0) return;
    const missing = leftOver(matching, "device").find(holdsData);
    if (missing) {
      plan.rewriter.doubt(
        `the host has no \`${missing.field.name}\`, so the kernel reads padding there`,
        missing.field.place,
      );
    }
    const mayAlign = means !== "padding" && canAlign(plan, matching, means);
    if (mayAlign) alignAsKernel(plan, matching);
    // Each round settles a member or the size, unless a shared header moves the goal too.
    for (let rounds = matching.groups.length + 1; rounds > 0; rounds--) {
      matching = matchingOf(plan, twins);
      const moves = matching ? nextMoves(matching) : [];
      if (!matching || moves.length === 0) return;
      for (const move of moves) {
        if (move.from > move.to) return;
        const alignment = mayAlign ? alignmentFor(move, matching.device.align) : undefined;
        const aligned = move.member ?? matching.host.members[0];
        if (alignment !== undefined && aligned) raiseAlignment(plan, aligned, alignment);
        else if (means === "alignment") return;
        else padHost(plan, twins, matching, move);
      }
    }
  });
}

function canAlign(plan: Plan, { host: { record, target }, device }: Matching, means: Means): boolean {
  // GCC and clang let `#pragma pack` override `alignas`.
  if (record.pack !== undefined || record.packed) return false;
  // Padding asks nothing of an allocator.
  if (means === "either" && device.align > mallocAlignment(target)) return false;
  // A shared header is aligned by an attribute, which every level of the language has.
  return plan.otherSideOf(record) !== undefined || hasAlignas(record.bodyPlace.source, plan.context);
}

/** Without a member, it is the end of the struct that moves. */
interface Move {
  readonly member?: MemberLayout;
  /** Where the members ahead of it end. */
  readonly end: number;
  readonly from: number;
  readonly to: number;
}

/** The first move that is needed, and those after it that can be foreseen without laying the struct out again. */
function nextMoves({ groups, device, host }: Matching): Move[] {
  const following = new Map(host.members.map((member, index) => [member, host.members[index + 1]]));
  const isPlain = ({ owner, bits }: MemberLayout): boolean => owner === host.record && !bits;
  const moves: Move[] = [];
  let previous: Group | undefined;
  for (const group of groups) {
    const [[{ offset: to }], [member]] = [group.device, group.host];
    if (previous && moves.length > 0) {
      const [before] = previous.host;
      if (following.get(before) !== member || !isPlain(before) || !isPlain(member)) break;
      const end = previous.device[0].offset + before.size;
      const from = alignUp(end, member.align);
      if (from !== to) moves.push({ member, end, from, to });
    } else if (member.offset !== to) {
      moves.push({ member, end: endBefore(host, member), from: member.offset, to });
    }
    previous = group;
  }
  if (moves.length > 0 || host.size === device.size) return moves;
  return [{ end: endBefore(host, undefined), from: host.size, to: device.size }];
}

/** Says of each member what the kernel assumes, even where it is in place by luck, so that it stays right. */
function alignAsKernel(plan: Plan, { groups }: Matching): void {
  for (const { device, host } of groups) {
    if (host[0].align < device[0].align && !host[0].bits) raiseAlignment(plan, host[0], device[0].align);
  }
}

function alignmentFor({ from, to }: Move, most: number): number | undefined {
  for (let alignment = most; alignment > 1; alignment /= 2) {
    if (alignUp(from, alignment) === to) return alignment;
  }
  return undefined;
}

/** An `alignas` below the type's own alignment does not compile, on whichever host that is strictest. */
function raiseAlignment(plan: Plan, { owner, field }: MemberLayout, alignment: number): void {
  const natural = hostTargets.map((target) => measure(field.type, target));
  const needed = Math.max(alignment, field.aligned ?? 1, ...natural.map((each) => (isUnknown(each) ? 1 : each.align)));
  plan.align(owner, field, needed);
}

function padHost(plan: Plan, twins: Twins, { device, host }: Matching, { member, end, to }: Move): void {
  const onDevice = (): MemberLayout | undefined => device.members.find(({ offset }) => offset >= to);
  const isHostOnly = plan.otherSideOf(twins.host) !== undefined && end < endBefore(device, onDevice());
  pad(plan, host, member, to - end, { isHostOnly });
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
  { isHostOnly = false, name = freePaddingName(plan, layout) }: { isHostOnly?: boolean; name?: string } = {},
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
    return field === member.field;
  };
  const outer = record.fields.find(startsWithMember);
  return outer ? [record, outer] : [member.owner, member.field];
}

function freePaddingName(plan: Plan, { record, members }: RecordLayout): string {
  const added = plan.drafts.get(recordKey(record))?.additions ?? [];
  const taken = new Set([...members, ...added].map(({ field }) => field.name));
  let number = added.filter(({ field }) => /^pad\d/.test(field.name)).length;
  while (taken.has(`pad${number}`)) number++;
  return `pad${number}`;
}
