import type { MemberLayout } from "../model/layout";
import type { Field } from "../model/types";

const paddingWord: string = "(?:pad|padding|pads|dummy|unused|reserved|spare|filler)";
const paddingName: RegExp = new RegExp(
  `^_+\\d*$|^_*(?:m_?)?_*(?:${paddingWord}|align|alignment)(?:_?(?:bytes?|[a-d]))?[_\\d]*$|_${paddingWord}[_\\d]*$`,
  "i",
);

/** `pad0`, `_padding`, `m_unused`, `tail_pad`, `alignPad` and the like. */
export function isPaddingName(name: string): boolean {
  return paddingName.test(name.replace(/([a-z])([A-Z])/g, "$1_$2"));
}

export function holdsData(member: MemberLayout): boolean {
  return !isPaddingName(member.field.name);
}

/** `m_rayCount`, `ray_count` and `RayCount_` are one name in three styles. */
export function memberStem(name: string): string {
  return name
    .replace(/^m_|^m(?=[A-Z])/, "")
    .replaceAll("_", "")
    .toLowerCase();
}

/** Pairs the members that have one name, or the same name in another style. The result is in the device's order. */
export function matchByName<Member extends { readonly field: Field }>(
  device: readonly Member[],
  host: readonly Member[],
): Map<Member, Member> {
  const matches = new Map<Member, Member>();
  for (const keyOf of [(name: string): string => name, memberStem]) {
    const taken = new Set(matches.values());
    const deviceByKey = uniqueBy(device, (member) => !matches.has(member), keyOf);
    const hostByKey = uniqueBy(host, (member) => !taken.has(member), keyOf);
    for (const [key, member] of deviceByKey) {
      const counterpart = hostByKey.get(key);
      if (member && counterpart) matches.set(member, counterpart);
    }
  }
  const inOrder = device.flatMap((member) => {
    const counterpart = matches.get(member);
    return counterpart ? [[member, counterpart] as const] : [];
  });
  return new Map(inOrder);
}

/** A key that several members share gives none of them. */
function uniqueBy<Member extends { readonly field: Field }>(
  members: readonly Member[],
  isFree: (member: Member) => boolean,
  keyOf: (name: string) => string,
): Map<string, Member | undefined> {
  const byKey = new Map<string, Member | undefined>();
  for (const member of members) {
    if (!isFree(member) || member.field.name === "" || isPaddingName(member.field.name)) continue;
    const key = keyOf(member.field.name);
    byKey.set(key, byKey.has(key) ? undefined : member);
  }
  return byKey;
}
