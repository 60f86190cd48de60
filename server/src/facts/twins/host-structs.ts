// Every host struct of the workspace, once for each declaration, and how each host's compiler reads it.
import { addTo, groupBy, remember } from "../../base/collections";
import type { HostReading } from "../../model/pair";
import type { Containment } from "../../base/containment";
import type { HostTarget } from "../../model/targets";
import { unknown } from "../../base/unknown";
import { namesOf, withoutAliases, type RecordType } from "../../model/types";
import { declarationKey } from "./identity";
import { kindOf } from "../../index/file-kinds";
import { sameItems, saved } from "../../base/equality";
import type { Memo } from "../../base/memo";
import type { KeptTypes } from "../../builds/kept-types";
import type { Configuration } from "../../builds/configuration";
import type { HostUnits } from "../../builds/host-units";
import type { Files } from "../../index/files";
import type { WorkspaceIndex } from "../../index/workspace-index";

export interface HostStructInputs {
  readonly containment: Containment;
  readonly memo: Memo;
  readonly index: Pick<WorkspaceIndex, "languageOf" | "searchIn">;
  readonly files: Pick<Files, "source">;
  readonly configuration: Pick<Configuration, "firstHost">;
  readonly hosts: Pick<HostUnits, "roots" | "otherFiles" | "unit" | "isPutOff" | "rootsReading">;
}

/** One reading of a struct, with a root that gives it. */
export interface Variant {
  readonly record: RecordType;
  readonly root: string;
}

/** One declaration. Units whose macros or earlier types differ give it several variants. */
export interface HostStruct {
  readonly record: RecordType;
  /** Its own, and typedefs of it elsewhere. */
  readonly names: readonly string[];
  readonly variants: readonly Variant[];
}

interface Building {
  readonly record: RecordType;
  readonly names: string[];
  readonly variants: Variant[];
}

const partIndexes: WeakMap<KeptTypes, ReadonlyMap<string, readonly RecordType[]>> = new WeakMap();

export function sameHostStruct(a: HostStruct, b: HostStruct): boolean {
  return (
    sameItems(a.names, b.names) &&
    sameItems(a.variants, b.variants, (x, y) => x.record === y.record && x.root === y.root)
  );
}

export class HostStructs {
  /** The structs of a file whose language has no units. */
  readonly declaredIn: (path: string) => readonly RecordType[];
  readonly all: () => readonly HostStruct[];
  private readonly typesIn: (root: string) => readonly KeptTypes[];
  private readonly byDeclaration: (key: string) => readonly HostStruct[];

  constructor(private readonly inputs: HostStructInputs) {
    const { memo, files, index } = inputs;
    this.declaredIn = inputs.containment.perFile(
      "reading",
      (path) => {
        const [source, language] = [files.source(path), index.languageOf(path)];
        return (source && language?.structsIn?.(source, index.searchIn(language))) ?? [];
      },
      [],
      saved(sameItems),
    );
    this.typesIn = memo.keyed((root) => inputs.hosts.unit(root)?.parts ?? [], sameItems);
    this.all = memo.cell(() => this.collect());
    this.byDeclaration = memo.index(
      () => groupBy(this.all(), ({ record }) => [declarationKey(record)]),
      saved(sameHostStruct),
    );
  }

  declaredAt(record: RecordType): HostStruct | undefined {
    return this.byDeclaration(declarationKey(record))[0];
  }

  /** A struct that a traced call hands to a kernel, which may lie in a file that only the trace has come to. */
  boundAt(record: RecordType): HostStruct | undefined {
    const { hosts } = this.inputs;
    const { path } = record.place.source;
    const [root] = hosts.isPutOff(path) ? hosts.rootsReading(path) : [];
    return root === undefined
      ? this.declaredAt(record)
      : { record, names: namesOf(record), variants: [{ record, root }] };
  }

  /** The struct as each host's compiler reads it. */
  readings({ record, root }: Variant, targets: readonly HostTarget[]): HostReading[] {
    const { hosts, configuration } = this.inputs;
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

  private collect(): HostStruct[] {
    const { hosts } = this.inputs;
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
    for (const path of hosts.otherFiles()) for (const record of this.declaredIn(path)) add(record, path);
    for (const [key, names] of aliases) {
      const struct = structs.get(key);
      struct?.names.push(...new Set(names.filter((name) => !struct.names.includes(name))));
    }
    return [...structs.values()];
  }
}

/** A unit's records that have a declaration key, or a qualified name. */
export function recordsUnder(parts: readonly KeptTypes[], key: string): RecordType[] {
  const keysOf = (record: RecordType): string[] => [declarationKey(record), record.within + record.name];
  return parts.flatMap((part) => remember(partIndexes, part, () => groupBy(part.records, keysOf)).get(key) ?? []);
}
