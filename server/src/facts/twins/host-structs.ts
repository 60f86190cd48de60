// Every host struct of the workspace, indexed so that a device struct meets only its plausible twins.
import type { HostLanguage } from "../../languages/language";
import { addTo, best, distinctBy, groupBy, remember } from "../../base/collections";
import type { HostReading } from "../../model/pair";
import { layoutLimits } from "../../base/limits/layout";
import { placeKey, type SourceFile } from "../../base/source";
import type { HostTarget } from "../../model/targets";
import { unknown } from "../../base/unknown";
import { namesOf, withoutAliases, type RecordType } from "../../model/types";
import type { Candidate } from "./choose";
import { containsName, memberStems, nameStem, tellingWords } from "./likeness";
import { kindOf } from "../../index/file-kinds";
import { sameItems } from "../../base/memo";
import type { KeptTypes } from "../../builds/kept-types";
import type { Project } from "../../engine/project";

/** One reading of a struct, with a root that gives it. */
export interface Variant {
  readonly record: RecordType;
  readonly root: string;
}

/** One declaration. Units whose macros or earlier types differ give it several variants. */
export interface HostStruct extends Candidate {
  readonly variants: readonly Variant[];
}

/** Picks the likely few from more structs than can each be weighed. */
export type Thinning = (crowd: readonly HostStruct[]) => readonly HostStruct[];

type Index = (key: string) => readonly HostStruct[];

interface Building {
  readonly record: RecordType;
  readonly names: string[];
  readonly variants: Variant[];
}

const recordKeys: WeakMap<RecordType, string> = new WeakMap();
const partIndexes: WeakMap<KeptTypes, ReadonlyMap<string, readonly RecordType[]>> = new WeakMap();
const memberKeys: WeakMap<RecordType, string> = new WeakMap();

/** Equal for one declaration, whichever unit read it. Template instances and macro-made structs share a place. */
export function declarationKey(record: RecordType): string {
  return remember(recordKeys, record, () => {
    const { name, bodyPlace } = record;
    const templateArguments = /<.*/.exec(name)?.[0];
    return `${placeKey(bodyPlace)} ${templateArguments ?? (bodyPlace.fromMacro ? name : "")}`;
  });
}

function sameStruct(a: HostStruct, b: HostStruct): boolean {
  return (
    sameItems(a.names, b.names) &&
    sameItems(a.variants, b.variants, (x, y) => x.record === y.record && x.root === y.root)
  );
}

export class HostStructs {
  /** The structs of a file whose language has no units. */
  readonly declaredIn: (path: string) => readonly RecordType[];
  private readonly typesIn: (root: string) => readonly KeptTypes[];
  private readonly byDeclaration: Index;
  private readonly byStem: Index;
  private readonly byWord: Index;
  private readonly byRarestWord: Index;
  private readonly byMember: Index;
  private readonly byAllMembers: Index;
  /** Groups that hold a name's namesakes. Others are left out early, so that an edit to one of them redoes no pairing. */
  private readonly groupsLike: (name: string) => readonly (readonly HostStruct[])[];

  constructor(private readonly project: Project) {
    const { memo, files } = project;
    const sourcesWith = (language: HostLanguage, name: string): SourceFile[] =>
      project.inventory
        .hostFiles()
        .flatMap((path) => (project.inventory.languageOf(path) === language && files.source(path)) || [])
        .filter(({ text }) => text.includes(name));
    const searches = new Map(
      project.languages.map((language) => [
        language,
        { sourcesWithIdentifier: memo.keyed((name) => sourcesWith(language, name), sameItems) },
      ]),
    );
    this.declaredIn = project.perFile(
      "reading",
      (path) => {
        const [source, language] = [files.source(path), project.inventory.languageOf(path)];
        const search = language && searches.get(language);
        return (source && search && language.structsIn?.(source, search)) ?? [];
      },
      [],
      sameItems,
    );
    this.typesIn = memo.keyed((root) => project.hosts.unit(root)?.parts ?? [], sameItems);
    const all = memo.cell(() => this.collect());
    // Only a binding can tell whose twin an unnamed struct is.
    const named = memo.cell(() => all().filter(({ record }) => record.name !== ""));
    const indexBy = (keysOf: (struct: HostStruct) => Iterable<string>): Index =>
      memo.index(() => groupBy(named(), keysOf), sameStruct);
    const words = memo.cell(() => groupBy(named(), ({ names }) => new Set(names.flatMap(tellingWords))));
    const rarestWord = (name: string): string[] => rarest(tellingWords(name), (word) => words().get(word) ?? []);
    this.byDeclaration = memo.index(() => groupBy(all(), ({ record }) => [declarationKey(record)]), sameStruct);
    this.byStem = indexBy(({ names }) => new Set(names.map(nameStem)));
    this.byWord = memo.index(words, sameStruct);
    this.byRarestWord = indexBy(({ names }) => new Set(names.flatMap(rarestWord)));
    this.byMember = indexBy(({ record }) => memberStems(record));
    this.byAllMembers = indexBy(({ record }) => [membersKey(record)]);
    this.groupsLike = memo.keyed(
      (name) => this.findGroupsLike(name),
      (a, b) => sameItems(a, b, (x, y) => sameItems(x, y, sameStruct)),
    );
  }

  declaredAt(record: RecordType): HostStruct | undefined {
    return this.byDeclaration(declarationKey(record))[0];
  }

  named(name: string): readonly HostStruct[] {
    return this.byStem(nameStem(name));
  }

  /** At least those with a like name, and those whose name contains the struct's or is contained in it. */
  namesakes(device: RecordType, thin: Thinning): HostStruct[] {
    return this.fewFrom(namesOf(device).flatMap(this.groupsLike), device, thin);
  }

  /** Those with a like name, or with half of the members. Any such has one of the rarer half. */
  resembling(device: RecordType, thin: Thinning): HostStruct[] {
    const byMember = [...memberStems(device)].map(this.byMember).sort((a, b) => a.length - b.length);
    const rarerHalf = byMember.slice(0, (byMember.length >> 1) + 1);
    return this.fewFrom([...namesOf(device).map((name) => this.named(name)), ...rarerHalf], device, thin);
  }

  /** The struct as each host's compiler reads it. */
  readings({ record, root }: Variant, targets: readonly HostTarget[]): HostReading[] {
    const { hosts, configuration } = this.project;
    return targets.map((target) => {
      if (target === configuration.firstHost || kindOf(root) === "other") return { target, record };
      const unit = hosts.unit(root, target);
      const under = (key: string): RecordType[] => recordsUnder(unit?.parts ?? [], key);
      const same = under(declarationKey(record)).filter(({ place }) => place.source === record.place.source);
      const other = same.includes(record) ? record : (same[0] ?? under(record.within + record.name)[0]);
      return {
        target,
        record: other ?? unit?.problem ?? unknown(`\`${record.name}\` is not declared on ${target}`, record.place),
      };
    });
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

  private collect(): HostStruct[] {
    const { hosts, inventory } = this.project;
    const structs = new Map<string, Building>();
    const add = (record: RecordType, root: string): void => {
      const known = structs.get(declarationKey(record));
      if (known) known.variants.push({ record, root });
      else structs.set(declarationKey(record), { record, names: namesOf(record), variants: [{ record, root }] });
    };
    const seen = new Set<KeptTypes>();
    const aliases = new Map<string, string[]>();
    for (const root of hosts.roots()) {
      for (const part of this.typesIn(root)) {
        if (seen.has(part)) continue;
        seen.add(part);
        for (const record of part.records) add(record, root);
        for (const alias of part.aliases) {
          const target = withoutAliases(alias);
          if (target.kind === "record") addTo(aliases, declarationKey(target), alias.name);
        }
      }
    }
    for (const path of inventory.hostFiles())
      if (kindOf(path) === "other") for (const record of this.declaredIn(path)) add(record, path);
    for (const [key, names] of aliases) {
      const struct = structs.get(key);
      struct?.names.push(...new Set(names.filter((name) => !struct.names.includes(name))));
    }
    return [...structs.values()];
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

/** A unit's records that have a declaration key, or a qualified name. */
export function recordsUnder(parts: readonly KeptTypes[], key: string): RecordType[] {
  const keysOf = (record: RecordType): string[] => [declarationKey(record), record.within + record.name];
  return parts.flatMap((part) => remember(partIndexes, part, () => groupBy(part.records, keysOf)).get(key) ?? []);
}
