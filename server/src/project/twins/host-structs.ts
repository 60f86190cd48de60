// Every host struct of the workspace, indexed so that a device struct meets only its plausible twins.
import { asMatchedIn, pythonRecords } from "../../frontends/python";
import { addTo, groupBy, remember } from "../../model/collections";
import type { HostReading } from "../../model/pair";
import { placeKey } from "../../model/source";
import type { HostTarget } from "../../model/targets";
import { namesOf, unknown, withoutAliases, type RecordType } from "../../model/types";
import type { Candidate } from "../../pairing/choose";
import { memberStems, nameStem, tellingWords } from "../../pairing/likeness";
import { kindOf } from "../file-kinds";
import { sameItems } from "../memo";
import type { KeptTypes } from "../kept-types";
import type { Project } from "../project";

/** One reading of a struct, with a root that gives it. */
export interface Variant {
  readonly record: RecordType;
  readonly root: string;
}

/** One declaration. Units whose macros or earlier types differ give it several variants. */
export interface HostStruct extends Candidate {
  readonly variants: readonly Variant[];
}

interface Building {
  readonly record: RecordType;
  readonly names: string[];
  readonly variants: Variant[];
}

const recordKeys: WeakMap<RecordType, string> = new WeakMap();
const partIndexes: WeakMap<KeptTypes, ReadonlyMap<string, readonly RecordType[]>> = new WeakMap();
const indexKeys: WeakMap<RecordType, readonly string[]> = new WeakMap();

/** Equal for one declaration, whichever unit read it. Template instances and macro-made structs share a place. */
export function declarationKey(record: RecordType): string {
  return remember(
    recordKeys,
    record,
    () =>
      `${placeKey(record.bodyPlace)} ${/<.*/.exec(record.name)?.[0] ?? (record.bodyPlace.fromMacro ? record.name : "")}`,
  );
}

function sameStruct(a: HostStruct, b: HostStruct): boolean {
  return (
    sameItems(a.names, b.names) &&
    sameItems(a.variants, b.variants, (x, y) => x.record === y.record && x.root === y.root)
  );
}

export class HostStructs {
  readonly pythonIn: (path: string) => readonly RecordType[];
  private readonly under: (key: string) => readonly HostStruct[];

  constructor(private readonly project: Project) {
    const { memo, files } = project;
    const matchersIn = memo.keyed(
      (path) => (files.source(path)?.text.includes("match_dtype_to_c_struct") && files.source(path)) || undefined,
    );
    const matchers = memo.cell(
      () => project.inventory.hostFiles().flatMap((path) => (kindOf(path) === "python" && matchersIn(path)) || []),
      sameItems,
    );
    this.pythonIn = memo.keyed((path) => {
      const source = files.source(path);
      return source
        ? project.contained("reading", path, () => asMatchedIn(matchers(), source, pythonRecords(source)), [])
        : [];
    }, sameItems);
    this.under = memo.index(() => groupBy(this.collect(), keysOf), sameStruct);
  }

  declaredAt(record: RecordType): HostStruct | undefined {
    return this.under(`@${declarationKey(record)}`)[0];
  }

  named(name: string): readonly HostStruct[] {
    return this.under(`=${nameStem(name)}`);
  }

  /** Those whose name shares a telling word with the struct's. */
  namesakes(device: RecordType): HostStruct[] {
    return distinct(namesOf(device).flatMap(nameKeys).flatMap(this.under));
  }

  /** Those with a like name, or with half of the members. Any such has one of the rarer half. */
  resembling(device: RecordType): HostStruct[] {
    const byMember = [...memberStems(device)].map((stem) => this.under(`.${stem}`)).sort((a, b) => a.length - b.length);
    const found = [
      ...namesOf(device).flatMap((name) => this.named(name)),
      ...byMember.slice(0, (byMember.length >> 1) + 1).flat(),
    ];
    return distinct(found);
  }

  /** The struct as each host's compiler reads it. */
  readings({ record, root }: Variant, targets: readonly HostTarget[]): HostReading[] {
    const { hosts, configuration } = this.project;
    return targets.map((target) => {
      if (target === configuration.firstHost || kindOf(root) === "python") return { target, record };
      const unit = hosts.unit(root, target);
      const under = (key: string): RecordType[] => unit?.parts.flatMap((part) => recordsUnder(part, key)) ?? [];
      const same = under(declarationKey(record)).filter(({ place }) => place.source === record.place.source);
      const other = same.includes(record) ? record : (same[0] ?? under(record.within + record.name)[0]);
      return {
        target,
        record: other ?? unit?.problem ?? unknown(`\`${record.name}\` is not declared on ${target}`, record.place),
      };
    });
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
      for (const part of hosts.unit(root)?.parts ?? []) {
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
      if (kindOf(path) === "python") for (const record of this.pythonIn(path)) add(record, path);
    for (const [key, names] of aliases) {
      const struct = structs.get(key);
      struct?.names.push(...new Set(names.filter((name) => !struct.names.includes(name))));
    }
    return [...structs.values()];
  }
}

function distinct(hosts: readonly HostStruct[]): HostStruct[] {
  return [...new Map(hosts.map((host) => [host.record, host])).values()];
}

function nameKeys(name: string): string[] {
  return [`=${nameStem(name)}`, ...tellingWords(name).map((word) => `~${word}`)];
}

/** A part's records, by declaration and by qualified name. */
function recordsUnder(part: KeptTypes, key: string): readonly RecordType[] {
  const index = remember(partIndexes, part, () =>
    groupBy(part.records, (record) => [declarationKey(record), record.within + record.name]),
  );
  return index.get(key) ?? [];
}

function keysOf({ record, names }: HostStruct): Iterable<string> {
  // Only a binding can tell whose twin an unnamed struct is.
  if (record.name === "") return [`@${declarationKey(record)}`];
  const own = remember(indexKeys, record, () => [
    ...new Set([
      `@${declarationKey(record)}`,
      ...namesOf(record).flatMap(nameKeys),
      ...[...memberStems(record)].map((stem) => `.${stem}`),
    ]),
  ]);
  return names.length === namesOf(record).length ? own : new Set([...own, ...names.flatMap(nameKeys)]);
}
