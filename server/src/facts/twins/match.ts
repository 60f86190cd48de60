// How far the names of a host struct and of its members resemble a device struct's.
import { namesOf, type RecordType } from "../../model/types";
import type { HostStruct } from "./host-structs";
import { nameStem, withoutArguments } from "../../base/name-words";
import { containsName, memberLikeness, memberStems } from "./likeness";

/** `related` is the same but for case and affixes. With `partial`, one name has all the telling words of the other. */
type NameLikeness = "same" | "related" | "partial" | "other";

/** What names alone say. Both the struct's and the members' speak for a strong match, and one of them for a fair one. */
export const strengths = { none: 0, weak: 1, fair: 2, strong: 3 } as const;

/** The likeness from which members count as similar. */
export const similar: number = 0.5;

export interface Match {
  readonly host: HostStruct;
  readonly name: NameLikeness;
  /** Of the members, from 0 to 1. */
  readonly likeness: number;
  readonly strength: number;
}

function nameLikeness(names: readonly string[], hostNames: readonly string[]): NameLikeness {
  const any = (test: (a: string, b: string) => boolean): boolean =>
    names.some((a) => hostNames.some((b) => test(a, b)));
  if (any((a, b) => withoutArguments(a) === withoutArguments(b))) return "same";
  if (any((a, b) => nameStem(a) === nameStem(b))) return "related";
  return any(containsName) ? "partial" : "other";
}

export function isNamesake(name: NameLikeness): boolean {
  return name === "same" || name === "related";
}

function strengthOf(name: NameLikeness, likeness: number, members: number): number {
  if (isNamesake(name) && likeness >= similar) return strengths.strong;
  if (isNamesake(name)) return name === "same" ? strengths.fair : strengths.weak;
  if (members <= 1) return likeness === 1 && name === "partial" ? strengths.weak : strengths.none;
  if (likeness === 1) return name === "partial" ? strengths.strong : strengths.fair;
  return likeness >= similar ? strengths.weak : strengths.none;
}

/** Those that resemble it at all. */
export function matchesOf(device: RecordType, hosts: readonly HostStruct[]): Match[] {
  const names = namesOf(device);
  const matches = hosts.map((host) => {
    const name = nameLikeness(names, host.names);
    const likeness = memberLikeness(device, host.record);
    return { host, name, likeness, strength: strengthOf(name, likeness, memberStems(device).size) };
  });
  return matches.filter(({ strength }) => strength > strengths.none);
}

export function reasonFor({ name, likeness }: Match): string {
  if (name === "same") return "same name";
  if (name === "other") return likeness === 1 ? "same member names" : "similar member names and the same layout";
  if (likeness === 1) return "related name and the same members";
  return likeness >= similar ? "related name and similar members" : "related name and the same layout";
}
