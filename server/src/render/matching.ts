// Which members are drawn as each other's counterparts. The verdict itself comes from layout/comparison/.
import type { MemberLayout, RecordLayout } from "../model/layout";
import { matchByName } from "../layout/comparison/member-names";
import { innerLayouts } from "../layout/comparison/records";

/** For each member of `other`, the member of `reference` with its name, or else a spare one that starts at its offset. */
export function counterparts(reference: RecordLayout, other: RecordLayout): Map<MemberLayout, MemberLayout> {
  if (reference === other) return new Map(other.members.map((member) => [member, member]));
  const matches = matchByName(other.members, reference.members);
  const matchBy = (key: (member: MemberLayout) => string | number): void => {
    const taken = new Set(matches.values());
    const free = reference.members.filter((member) => !taken.has(member)).reverse();
    const byKey = new Map(free.map((member) => [key(member), member]));
    for (const member of other.members) {
      const match = matches.has(member) ? undefined : byKey.get(key(member));
      if (!match) continue;
      matches.set(member, match);
      byKey.delete(key(member));
    }
  };
  // Named padding has no namesake in a comparison, but it belongs on one row.
  matchBy((member) => member.field.name);
  matchBy((member) => member.offset);
  return matches;
}

function sitAlike(a: MemberLayout, b: MemberLayout): boolean {
  const isSameMember = a.field.name === b.field.name && a.field.spelling === b.field.spelling;
  return isSameMember && a.offset === b.offset && a.size === b.size && a.bits?.offset === b.bits?.offset;
}

/** Whether two hosts lay a struct out alike, down through the structs that it holds. */
export function areIdentical(first: RecordLayout, second: RecordLayout): boolean {
  const pending = new Map([[first, second]]);
  for (const [a, b] of pending) {
    if (a.size !== b.size || a.members.length !== b.members.length) return false;
    for (const [index, member] of a.members.entries()) {
      const hostMember = b.members[index];
      if (!hostMember || !sitAlike(member, hostMember)) return false;
      const inner = innerLayouts({ member, hostMember }, { device: a, host: b });
      if (inner) pending.set(inner.device, inner.host);
    }
  }
  return first.align === second.align;
}
