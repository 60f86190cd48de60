// What a member's name says: whether it is padding, and which member of the other side it answers to.
import { groupBy } from "../../base/collections";
import type { MemberLayout } from "../../model/layout";
import type { Field } from "../../model/types";

const paddingWord = "(?:pad|padding|pads|dummy|unused|reserved|spare|filler)";
const paddingName: RegExp = new RegExp(
  `^_+\\d*$|^_*(?:m_?)?_*(?:${paddingWord}|align|alignment)(?:_?(?:bytes?|[a-d]))?[_\\d]*$|_${paddingWord}[_\\d]*$`,
  "i",
);
/** Rules most names out far faster than the full test. */
const paddingHint: RegExp = new RegExp(`^_|align|${paddingWord}`, "i");

/** `pad0`, `_padding`, `m_unused`, `tail_pad`, `alignPad` and the like. */
export function isPaddingName(name: string): boolean {
  return paddingHint.test(name) && paddingName.test(name.replace(/([a-z])([A-Z])/g, "$1_$2"));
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

interface Named {
  readonly field: Field;
}

/**
 * Pairs the members that have one name, or the same name in another style. The result is in the device's order.
 * Padding matches nothing, except for the names in `readPadding`.
 */
export function matchByName<Member extends Named>(
  device: readonly Member[],
  host: readonly Member[],
  readPadding: readonly string[] = [],
): Map<Member, Member> {
  const exact = matchByKey(device, host, (name) => (isPaddingName(name) && !readPadding.includes(name) ? "" : name));
  if (exact.size === device.length || exact.size === host.length) return exact;
  for (const [member, counterpart] of renumbered(device, host)) exact.set(member, counterpart);
  const taken = new Set(exact.values());
  const restyled = matchByKey(
    device.filter((member) => !exact.has(member)),
    host.filter((member) => !taken.has(member)),
    (name) => (isPaddingName(name) ? "" : memberStem(name)),
  );
  const matches = new Map<Member, Member>();
  for (const member of device) {
    const counterpart = exact.get(member) ?? restyled.get(member);
    if (counterpart) matches.set(member, counterpart);
  }
  return matches;
}

/** The members whose names end in a number, by the rest of the name. */
function seriesIn<Member extends Named>(members: readonly Member[]): Map<string, Member[]> {
  return groupBy(members, ({ field: { name } }) => (isPaddingName(name) ? [] : (/^.*\D(?=\d+$)/.exec(name) ?? [])));
}

function countsFrom(first: number, stem: string, members: readonly Named[]): boolean {
  return members.every(({ field }, position) => field.name === `${stem}${first + position}`);
}

/** `v0, v1, v2` are `v1, v2, v3` to a side that counts from 1. */
function renumbered<Member extends Named>(device: readonly Member[], host: readonly Member[]): [Member, Member][] {
  const onHost = seriesIn(host);
  return [...seriesIn(device)].flatMap(([stem, members]) => {
    const others = onHost.get(stem) ?? [];
    const isOneApart = [0, 1].some((first) => countsFrom(first, stem, members) && countsFrom(1 - first, stem, others));
    return isOneApart && members.length === others.length
      ? members.map((member, position): [Member, Member] => [member, others[position] as Member])
      : [];
  });
}

/** An empty key matches nothing, nor does one that several members of one side share. */
function matchByKey<Member extends Named>(
  device: readonly Member[],
  host: readonly Member[],
  keyOf: (name: string) => string,
): Map<Member, Member> {
  const hostByKey = new Map<string, Member | undefined>();
  for (const member of host) {
    const key = keyOf(member.field.name);
    if (key !== "") hostByKey.set(key, hostByKey.has(key) ? undefined : member);
  }
  const matches = new Map<Member, Member>();
  const claims = new Map<Member, Member>();
  for (const member of device) {
    const counterpart = hostByKey.get(keyOf(member.field.name));
    if (!counterpart) continue;
    const earlier = claims.get(counterpart);
    if (earlier) {
      matches.delete(earlier);
    } else {
      claims.set(counterpart, member);
      matches.set(member, counterpart);
    }
  }
  return matches;
}
