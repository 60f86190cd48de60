// What the workspace can tell about a host struct as the twin of one device struct.
import { isPastLimit, layoutOf } from "../../layout/measure";
import { best, distinctBy, remember } from "../../base/collections";
import { commonDepth } from "../../base/nearness";
import type { Pair } from "../../model/pair";
import { textAt } from "../../base/source";
import { unknown, type Unknown } from "../../base/unknown";
import type { RecordType } from "../../model/types";
import type { Circumstances, Verdict } from "./choose";
import { verdictsOn } from "../../layout/comparison/pair";
import { fileNameParts, withoutArguments } from "./likeness";
import { shapeOf } from "../../layout/shape-key";
import { folderOf, nameOf } from "../../base/paths";
import { pathOfRoot } from "../../builds/device-units";
import type { Targets } from "../../builds/configuration";
import type { Whereabouts } from "./crowds";
import type { DeviceStruct } from "./device-structs";
import { kindOf } from "../../index/file-kinds";
import { declarationKey, recordsUnder, type HostStruct, type Variant } from "./host-structs";
import type { Project } from "../../engine/project";

type Reading = Pick<Pair, "device" | "deviceTarget" | "host" | "readings">;

/** A header's struct may be shared by a thousand kernels. A few of them tell as much as all. */
const mostKernelsAsked = 8;
const macroDefinition = /#[ \t]*define[ \t]+(\w+)/g;

function folderDepth(a: string, b: string): number {
  return commonDepth(`${folderOf(a)}/`, b);
}

export class TwinCircumstances implements Circumstances<HostStruct> {
  private readonly kernelPaths: readonly string[];
  private readonly loaders: readonly string[];
  private readonly nameParts: ReadonlySet<string>;
  private readonly targets: Targets;
  private readonly readings: WeakMap<HostStruct, Reading> = new WeakMap();
  private readonly seen: Map<string, boolean> = new Map();

  constructor(
    private readonly project: Project,
    private readonly struct: DeviceStruct,
  ) {
    const { options, devices, configuration } = project;
    const ids =
      struct.sharers.length > 0 ? struct.sharers.slice(0, mostKernelsAsked).map(({ root }) => root) : [struct.root];
    const roots = ids.map(pathOfRoot);
    const { path } = struct.record.place.source;
    this.kernelPaths = [...new Set([path, ...roots])];
    const namers = ids.flatMap((id) => devices.filesNamingKernels(id));
    // Whoever loads an included file on its own builds another program, perhaps with other options.
    const own = [...roots.flatMap(options.loadersOf), ...namers];
    this.loaders = [
      ...new Set(own.length > 0 && kindOf(path) === "device" ? own : [...own, ...options.loadersOf(path)]),
    ];
    this.nameParts = new Set(this.kernelPaths.flatMap(fileNameParts).filter(project.inventory.isDistinctive));
    this.targets = configuration.targets(path);
  }

  get hasLoader(): boolean {
    return this.loaders.length > 0;
  }

  whereabouts(): Whereabouts {
    const read = this.loaderRoots().flatMap((root) => this.project.hosts.unit(root)?.files ?? []);
    return {
      seenFiles: new Set([...this.loaders, ...read.map(({ path }) => path)]),
      nameParts: this.nameParts,
      neighbours: [...this.kernelPaths, ...this.loaders],
    };
  }

  isSeenByLoader({ record }: Pick<HostStruct, "record">): boolean {
    const { path } = record.place.source;
    let isSeen = this.seen.get(path);
    if (isSeen === undefined) {
      const readers = this.hasLoader ? this.project.hosts.rootsReading(path) : [];
      isSeen = this.loaders.includes(path) || this.loaderRoots().some((root) => readers.includes(root));
      this.seen.set(path, isSeen);
    }
    return isSeen;
  }

  sharedFileNameParts({ record }: HostStruct): number {
    return fileNameParts(record.place.source.path).filter((part) => this.nameParts.has(part)).length;
  }

  nearness({ record }: HostStruct): number {
    return this.nearnessOf(record.place.source.path);
  }

  isInAnotherProgram({ record }: HostStruct): boolean {
    if (!this.hasLoader) return this.isSuperseded();
    const extent = Math.min(
      ...this.loaders.map((loader) => Math.max(...this.kernelPaths.map((path) => folderDepth(loader, path)))),
    );
    const { path } = record.place.source;
    return [path, ...this.project.hosts.rootsReading(path)].every((file) => this.nearnessOf(file) < extent);
  }

  isTransferred({ record, names }: HostStruct): boolean {
    const { path } = record.place.source;
    // Python has no `sizeof` to tell by.
    if (record.scheme) return this.project.inventory.facts(path).usesOpenCl;
    const readers = this.project.hosts.rootsReading(path);
    return names.some((name) => {
      const transferring = this.project.twins.rootsTransferring(withoutArguments(name));
      return transferring.size > 0 && readers.some((root) => transferring.has(root));
    });
  }

  staysOnHost({ record, names }: HostStruct): boolean {
    const { hosts, inventory, twins } = this.project;
    if (!this.hasLoader || record.fields.some(({ spelling }) => /^cl(?:_|types)/.test(spelling))) return false;
    const { path } = record.place.source;
    return (
      names.every((name) => twins.filesSizing(withoutArguments(name)).length === 0) &&
      ![path, ...hosts.rootsReading(path)].some((file) => inventory.facts(file).usesOpenCl)
    );
  }

  verdict(host: HostStruct): Verdict {
    const verdicts = verdictsOn(this.twinsWith(host));
    if (!verdicts.includes("agrees")) return verdicts.includes("differs") ? "differs" : "unknown";
    return verdicts.includes("differs") ? "agrees on some" : "agrees";
  }

  isPastLimit({ record }: HostStruct): boolean {
    return isPastLimit(layoutOf(record, this.project.configuration.firstHost));
  }

  shape(host: HostStruct): string {
    return shapeOf(this.twinsWith(host).host, this.project.configuration.firstHost);
  }

  twinsWith(host: HostStruct): Reading {
    return remember(this.readings, host, () => {
      const { hosts: targets, device: deviceTarget } = this.targets;
      const { name, place } = host.record;
      const variants = this.variantsOf(host);
      const [variant = { record: host.record, root: place.source.path }] = variants;
      const problem =
        variants.length > 1
          ? unknown(`\`${name}\` is laid out differently in different source files`, place)
          : this.unseenVariantOf(host.record);
      const readings = problem
        ? targets.map((target) => ({ target, record: problem }))
        : this.project.hostStructs.readings(variant, targets);
      return { device: this.struct.record, deviceTarget, host: variant.record, readings };
    });
  }

  /** Units give the declaration several layouts, and this kernel's host does not read it at all. */
  isOtherBuild(host: HostStruct): boolean {
    const { name, place } = this.struct.record;
    if (!this.hasLoader || this.verdict(host) !== "differs" || this.isSeenByLoader(host)) return false;
    return this.project.twins.deviceFilesDeclaring(name).filter((path) => path === place.source.path).length > 1;
  }

  /** No host loads this kernel, while one does load another with a struct of the same name. */
  private isSuperseded(): boolean {
    return this.project.twins.isInLoadedFile(this.struct.record.name);
  }

  /** The kernel's host defines a macro that the struct uses and includes it, but in a branch that is off for us. */
  private unseenVariantOf(record: RecordType): Unknown | undefined {
    const { hosts, inventory, files } = this.project;
    const { path } = record.place.source;
    const includers = this.loaders.filter((loader) => inventory.includes(loader).includes(nameOf(path).toLowerCase()));
    if (includers.length === 0 || this.isSeenByLoader({ record })) return undefined;
    const words = new Set(textAt(record.bodyPlace).match(/\w+/g));
    for (const loader of includers) {
      // Another file of that name is the one that it means.
      if (hosts.unit(loader)?.files.some((file) => nameOf(file.path) === nameOf(path))) continue;
      for (const [, macro = ""] of files.source(loader)?.text.matchAll(macroDefinition) ?? []) {
        if (!words.has(macro)) continue;
        const reason = `\`${record.name}\` depends on \`${macro}\`, which \`${nameOf(loader)}\` defines in a branch that is not known to be on`;
        return unknown(reason, record.place);
      }
    }
    return undefined;
  }

  private loaderRoots(): string[] {
    return this.loaders.flatMap((loader) => this.project.hosts.rootsReading(loader));
  }

  private nearnessOf(path: string): number {
    return Math.max(...[...this.kernelPaths, ...this.loaders].map((other) => folderDepth(path, other)));
  }

  /** One variant for each layout that is still possible: the loader's if it has one, else those that are known. */
  private variantsOf(host: HostStruct): Variant[] {
    const { hosts, configuration, inventory } = this.project;
    const shape = ({ record }: Variant): string => shapeOf(record, configuration.firstHost);
    const distinct = (variants: readonly Variant[]): Variant[] =>
      best(distinctBy(variants, shape), (variant) => Number(shape(variant) !== ""));
    const all = host.variants.length > 1 ? distinct(host.variants) : [...host.variants];
    if (all.length < 2) return all;
    const readers = hosts.rootsReading(host.record.place.source.path);
    const loaderRoots = new Set(this.loaderRoots());
    const closest = best(
      best(readers, (root) => Number(loaderRoots.has(root))),
      (root) => Number(inventory.facts(root).usesOpenCl),
    );
    const key = declarationKey(host.record);
    const theirs = closest.flatMap((root) =>
      recordsUnder(hosts.unit(root)?.parts ?? [], key).map((record) => ({ record, root })),
    );
    return theirs.length > 0 ? distinct(theirs) : all;
  }
}
