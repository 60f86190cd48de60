// Which host files have nothing to do with OpenCL, as far as the index shows. In a large project that is most of
// them. A far file is not read in a scan, but only when the trace or the user comes to it, so leaving one out hides no call.
import { buildThresholds } from "../base/limits/builds";
import { groupBy } from "../base/collections";
import { sameItems, sameSet } from "../base/equality";
import type { Memo } from "../base/memo";
import { nameStem, withoutArguments, withoutScopes } from "../base/name-words";
import { nearest } from "../base/nearest";
import { nameOf, stemOf } from "../base/paths";
import { isOfKind, kindOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import { openClWord } from "../index/host-traits";
import type { Inventory } from "../index/inventory";
import { apiHeader } from "../index/library-copies";
import type { WorkspaceIndex } from "../index/workspace-index";
import type { Configuration } from "./configuration";
import type { DeviceUnits } from "./device-units";
import type { RootId } from "./root-id";

export interface FarHostInputs {
  readonly memo: Memo;
  readonly files: Pick<Files, "source">;
  readonly index: Pick<WorkspaceIndex, "of" | "includersOf" | "includedNamesOf" | "filesWithIdentifier">;
  readonly inventory: Pick<Inventory, "hostFiles" | "languageOf" | "facts" | "filesNamedBy">;
  readonly configuration: Pick<Configuration, "allConfigs">;
  readonly devices: Pick<DeviceUnits, "firstRoots" | "unit" | "rootsReading">;
}

function isSource(path: string): boolean {
  return isOfKind(path, "c", "c++");
}

function bestSourceFor(header: string, sources: readonly string[]): string | undefined {
  return sources.find((path) => stemOf(path) === stemOf(header)) ?? nearest(sources, header)[0];
}

export class FarHosts {
  readonly all: () => ReadonlySet<string>;
  readonly isFar: (path: string) => boolean;
  /** The files that may include one, at any remove, nearest first. */
  readonly includersOf: (path: string) => ReadonlySet<string>;
  private readonly distantSourceOf: (header: string) => string | undefined;
  private readonly touchesOpenCl: (path: string) => boolean;
  private readonly isUsedWithOpenCl: (language: string) => boolean;
  private readonly mayHaveTwin: (path: string) => boolean;
  /** The host structs that a config names. */
  private readonly configured: () => readonly string[];
  private readonly deviceStems: () => ReadonlySet<string>;

  constructor(private readonly inputs: FarHostInputs) {
    const { memo, index, inventory, devices } = inputs;
    this.touchesOpenCl = memo.keyed((path) => this.showsOpenCl(path));
    this.isUsedWithOpenCl = memo.keyed((id) =>
      inventory.hostFiles().some((path) => inventory.languageOf(path)?.id === id && this.touchesOpenCl(path)),
    );
    this.mayHaveTwin = memo.keyed((path) => this.showsTwin(path));
    const stemsIn = memo.keyed(
      (id: RootId) => [...(devices.unit(id)?.crossings.keys() ?? [])].map(({ name }) => nameStem(name)),
      sameItems,
    );
    this.deviceStems = memo.cell<ReadonlySet<string>>(() => new Set(devices.firstRoots().flatMap(stemsIn)), sameSet);
    this.configured = memo.cell(() => {
      const patterns = inputs.configuration.allConfigs().flatMap(({ pairs, notPairs }) => [...pairs, ...notPairs]);
      return patterns.map(({ host }) => withoutScopes(withoutArguments(host.struct)));
    }, sameItems);
    this.all = memo.cell<ReadonlySet<string>>(() => new Set(this.find()), sameSet);
    const reached = memo.cell(() => this.sourcesByHeader());
    this.distantSourceOf = memo.keyed((header) => reached().get(header));
    this.isFar = memo.keyed((path) => this.all().has(path));
    this.includersOf = memo.keyed<ReadonlySet<string>>((path) => {
      const found = new Set(index.includersOf(path));
      for (const includer of found) for (const next of index.includersOf(includer)) found.add(next);
      return found;
    }, sameSet);
  }

  /** The source file through which a header is best read: its own, or else one that lies near it. */
  includingSourceOf(header: string): string | undefined {
    const direct = this.inputs.index.includersOf(header).filter(isSource);
    return direct.length > 0 ? bestSourceFor(header, direct) : this.distantSourceOf(header);
  }

  /** A long file is far if nothing in its language touches OpenCL. It is mostly a generated binding of another library. */
  nearInOtherLanguages(paths: readonly string[]): string[] {
    const { inventory, files } = this.inputs;
    const isShort = (path: string): boolean => (files.source(path)?.text.length ?? 0) <= buildThresholds.farFile.most;
    const isNear = (path: string): boolean =>
      isShort(path) || this.isUsedWithOpenCl(inventory.languageOf(path)?.id ?? "") || this.mayHaveTwin(path);
    return paths.filter((path) => kindOf(path) === "other" && isNear(path));
  }

  /** In one pass from the sources inward. In a library such as Boost, nearly every header leads to every other. */
  private sourcesByHeader(): Map<string, string> {
    const { index, inventory } = this.inputs;
    const files = inventory.hostFiles().filter((path) => kindOf(path) !== "other");
    const byName = groupBy(files, (path) => (isSource(path) ? [] : [nameOf(path).toLowerCase()]));
    const found = new Map(files.filter(isSource).map((path) => [path, path]));
    for (let level = [...found.keys()]; level.length > 0;) {
      const includers = groupBy(level, (path) => index.includedNamesOf(path).filter((name) => byName.has(name)));
      level = [];
      for (const [name, paths] of includers) {
        const sources = [...new Set(paths.flatMap((path) => found.get(path) ?? []))];
        for (const header of byName.get(name) ?? []) {
          found.set(header, bestSourceFor(header, sources) ?? header);
          level.push(header);
        }
        byName.delete(name);
      }
    }
    return found;
  }

  private showsOpenCl(path: string): boolean {
    const { index, inventory, devices } = this.inputs;
    const { usesOpenCl, composesFileNames } = inventory.facts(path);
    const isDeviceFile = (name: string): boolean => kindOf(name) === "device";
    if (usesOpenCl || composesFileNames || devices.rootsReading(path).length > 0) return true;
    const { includes } = index.of(path);
    return (
      includes.some(({ name }) => apiHeader.test(name) || isDeviceFile(name)) ||
      inventory.filesNamedBy(path).some(isDeviceFile)
    );
  }

  /** It may declare a twin, or hand one to a wrapper. */
  private showsTwin(path: string): boolean {
    const { identifiers, outerNames, typeNames: outlined } = this.inputs.index.of(path);
    // Only languages with C's braces and keywords have an outline.
    const typeNames = kindOf(path) === "other" && outerNames.length === 0 ? identifiers : outlined;
    if (this.configured().some((name) => identifiers.includes(name))) return true;
    for (const name of typeNames) if (this.deviceStems().has(nameStem(name))) return true;
    if (typeNames.length === 0 && !identifiers.includes("sizeof")) return false;
    return identifiers.some((name) => name.startsWith("cl_") || openClWord.test(name));
  }

  private find(): string[] {
    const { index, inventory, files } = this.inputs;
    const all = inventory.hostFiles().filter((path) => kindOf(path) !== "other");
    const near = new Set(all.filter(this.touchesOpenCl));
    for (const path of [...near]) for (const includer of index.includersOf(path)) near.add(includer);
    const others = all.filter((path) => !near.has(path));
    const size = others.reduce((sum, path) => sum + (files.source(path)?.text.length ?? 0), 0);
    if (size <= buildThresholds.farHostCode.most) return [];
    for (const path of others.filter(this.mayHaveTwin)) near.add(path);
    const hasReader = (header: string): boolean => index.includersOf(header).some((path) => near.has(path));
    for (const header of [...near].filter((path) => !isSource(path)))
      if (!hasReader(header)) near.add(this.includingSourceOf(header) ?? header);
    return all.filter((path) => !near.has(path));
  }
}
