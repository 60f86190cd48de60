// Finds the host structs that look like a device struct, by name or by members, without comparing it with them all.
import { best, distinctBy, groupBy, remember } from "../../base/collections";
import { layoutLimits } from "../../base/limits/layout";
import { sameItems, saved } from "../../base/equality";
import type { Memo } from "../../base/memo";
import { namesOf, type RecordType } from "../../model/types";
import { sameHostStruct, type HostStruct } from "./host-structs";
import { nameStem, tellingWords } from "../../base/name-words";
import { containsName, memberStems } from "./likeness";

/** Picks the likely few from more structs than can each be weighed. */
export type Thinning = (crowd: readonly HostStruct[]) => readonly HostStruct[];

type Index = (key: string) => readonly HostStruct[];

const memberKeys: WeakMap<RecordType, string> = new WeakMap();

export class LookAlikes {
  private readonly byStem: Index;
  private readonly byWord: Index;
  private readonly byRarestWord: Index;
  private readonly byMember: Index;
  private readonly byAllMembers: Index;
  /** Groups that hold a name's namesakes. Others are left out early, so that an edit to one of them redoes no pairing. */
  private readonly groupsLike: (name: string) => readonly (readonly HostStruct[])[];

  constructor(memo: Memo, all: () => readonly HostStruct[]) {
    // Only a binding can tell whose twin an unnamed struct is.
    const named = memo.cell(() => all().filter(({ record }) => record.name !== ""));
    const indexBy = (keysOf: (struct: HostStruct) => Iterable<string>): Index =>
      memo.index(() => groupBy(named(), keysOf), saved(sameHostStruct));
    const words = memo.cell(() => groupBy(named(), ({ names }) => new Set(names.flatMap(tellingWords))));
    const rarestWord = (name: string): string[] => rarest(tellingWords(name), (word) => words().get(word) ?? []);
    this.byStem = indexBy(({ names }) => new Set(names.map(nameStem)));
    this.byWord = memo.index(words, saved(sameHostStruct));
    this.byRarestWord = indexBy(({ names }) => new Set(names.flatMap(rarestWord)));
    this.byMember = indexBy(({ record }) => memberStems(record));
    this.byAllMembers = indexBy(({ record }) => [membersKey(record)]);
    this.groupsLike = memo.keyed(
      (name) => this.findGroupsLike(name),
      saved((a, b) => sameItems(a, b, (x, y) => sameItems(x, y, sameHostStruct))),
    );
  }

  named(name: string): readonly HostStruct[] {
    return this.byStem(nameStem(name));
  }

  /** At least those with a like name, and those whose name contains the struct's or is contained in it. */
  namesakes(device: RecordType, thin: Thinning): HostStruct[] {
    return this.fewFrom(namesOf(device).flatMap(this.groupsLike), device, thin);
  }

  hasNamesake(device: RecordType): boolean {
    return this.groupsLike(device.name).some((group) => group.length > 0);
  }

  /** Those with a like name, or with half of the members. Any such has one of the rarer half. */
  resembling(device: RecordType, thin: Thinning): HostStruct[] {
    const byMember = [...memberStems(device)].map(this.byMember).sort((a, b) => a.length - b.length);
    const rarerHalf = byMember.slice(0, (byMember.length >> 1) + 1);
    return this.fewFrom([...namesOf(device).map((name) => this.named(name)), ...rarerHalf], device, thin);
  }

  private findGroupsLike(name: string): (readonly HostStruct[])[] {
    const words = tellingWords(name);
    const sharingWords = [...rarest(words, this.byWord).map(this.byWord), ...words.map(this.byRarestWord)];
    const isNamesake = ({ names }: HostStruct): boolean => names.some((other) => containsName(name, other));
    return [this.named(name), ...sharingWords.map((group) => (isCrowd(group) ? group : group.filter(isNamesake)))];
  }

  private fewFrom(groups: readonly (readonly HostStruct[])[], device: RecordType, thin: Thinning): HostStruct[] {
    // Those with the very same members stand out from a crowd, wherever they lie.
    const all = groups.some(isCrowd) ? [...groups, this.byAllMembers(membersKey(device))] : groups;
    return distinctBy(
      all.flatMap((group) => (isCrowd(group) ? thin(group) : group)),
      ({ record }) => record,
    );
  }
}

function isCrowd(group: readonly HostStruct[]): boolean {
  return group.length > layoutLimits.possibleTwins.most;
}

/** The word that the fewest structs have, if there are any words. */
function rarest(words: readonly string[], structsWith: Index): string[] {
  return best(words, (word) => -structsWith(word).length).slice(0, 1);
}

function membersKey(record: RecordType): string {
  return remember(memberKeys, record, () => [...memberStems(record)].sort().join());
}
