// What speaks for or against a host struct as the twin of one device struct. Each question is answered when it is asked.
import { best, distinctBy, remember, setOf } from "../../base/collections";
import { nameOf } from "../../base/paths";
import { unknown, type Unknown } from "../../base/unknown";
import type { Configuration } from "../../builds/configuration";
import type { HostUnits } from "../../builds/host-units";
import type { Inventory } from "../../index/inventory";
import { cLexicon } from "../../languages/c/lexicon";
import { Scanner } from "../../languages/parsing/scanner";
import { verdictsOn } from "../../layout/comparison/pair";
import { isPastLimit, layoutOf } from "../../layout/measure";
import { shapeOf } from "../../layout/shape-key";
import type { Pair } from "../../model/pair";
import { namesOf, type RecordType } from "../../model/types";
import { scopedName, type HostCode } from "./host-code";
import { recordsUnder, type HostStruct, type HostStructs, type Variant } from "./host-structs";
import { declarationKey } from "./identity";
import type { KernelHosts } from "./kernel-hosts";
import { nameStem, withoutArguments } from "../../base/name-words";
import { hasOpenClMembers } from "./likeness";

export interface DeviceDeclaration {
  readonly key: string;
  readonly path: string;
}

export interface EvidenceInputs {
  readonly configuration: Pick<Configuration, "targets" | "firstHost">;
  readonly inventory: Pick<Inventory, "facts" | "includes">;
  readonly hosts: Pick<HostUnits, "rootsReading" | "unit">;
  readonly hostStructs: Pick<HostStructs, "readings">;
  readonly hostCode: HostCode;
  /** Whether a host loads any device file that declares or takes a struct of that name. */
  readonly isInLoadedFile: (name: string) => boolean;
  /** The device structs with that `nameStem`, once for each layout that units give them. */
  readonly deviceDeclarations: (stem: string) => readonly DeviceDeclaration[];
  /** Whether any host puts the name of a device file together at run time. */
  readonly composesFileNames: () => boolean;
}

export type Verdict = "agrees" | "agrees on some" | "differs" | "unknown";

type Reading = Pick<Pair, "device" | "deviceTarget" | "host" | "readings">;

function pathOf({ record }: HostStruct): string {
  return record.place.source.path;
}

function wordsIn({ bodyPlace: { source, start, end } }: RecordType): Set<string> {
  const words = new Set<string>();
  const scanner = new Scanner(source.text, cLexicon, start, end);
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    if (kind === "word") words.add(scanner.spelling);
  }
  return words;
}

export class Evidence {
  private readonly readings: WeakMap<HostStruct, Reading> = new WeakMap();
  private readonly verdicts: WeakMap<HostStruct, Verdict> = new WeakMap();

  constructor(
    private readonly inputs: EvidenceInputs,
    readonly device: RecordType,
    readonly kernelHosts: KernelHosts,
  ) {}

  loadersSeeing(host: HostStruct): readonly string[] {
    return this.kernelHosts.loadersSeeing(pathOf(host));
  }

  isSeenByLoader(host: HostStruct): boolean {
    return this.loadersSeeing(host).length > 0;
  }

  sharedNameParts(host: HostStruct): number {
    return this.kernelHosts.sharedNameParts(pathOf(host));
  }

  /** A loader sees it, or its file is named like the kernel's. */
  isTied(host: HostStruct): boolean {
    return this.isSeenByLoader(host) || this.sharedNameParts(host) > 0;
  }

  /** Kernels are loaded by names that are put together, and its file defines the number in this one's name. */
  selectsKernelByNumber(host: HostStruct): boolean {
    const { hostCode, composesFileNames } = this.inputs;
    const numbers = this.kernelHosts.numbersInName();
    return (
      numbers.length > 0 &&
      composesFileNames() &&
      numbers.some((value) => hostCode.numbersIn(pathOf(host)).includes(value))
    );
  }

  nearness(host: HostStruct): number {
    return this.kernelHosts.nearness(pathOf(host));
  }

  /** A kernel that no host loads counts as a program of its own, if one does load another with a struct of that name. */
  isInAnotherProgram(host: HostStruct): boolean {
    const { kernelHosts } = this;
    if (!kernelHosts.hasLoader) return this.inputs.isInLoadedFile(this.device.name);
    return kernelHosts.isOutsideProgram(pathOf(host)) || this.servesOtherKernels(host);
  }

  servesOtherKernels(host: HostStruct): boolean {
    return this.kernelHosts.servesOtherKernels(pathOf(host));
  }

  /** It is the copy that a backend for another API keeps, and no OpenCL code takes its size. */
  servesOtherApi(host: HostStruct): boolean {
    return this.kernelHosts.servesOtherApi(pathOf(host)) && !this.isTransferred(host);
  }

  /** Code that calls OpenCL takes its size. With `loader`, that code must be compiled together with the loader. */
  isTransferred(host: HostStruct, loader?: string): boolean {
    const { hosts, inventory, hostCode } = this.inputs;
    // Outside C and C++ there is no `sizeof` to tell by.
    if (host.record.scheme) return inventory.facts(pathOf(host)).usesOpenCl;
    const readers = hosts.rootsReading(pathOf(host));
    const roots =
      loader === undefined ? readers : hosts.rootsReading(loader).filter((root) => setOf(readers).has(root));
    return host.names.some((name) => {
      const transferring = hostCode.rootsTransferring(withoutArguments(name));
      return transferring.size > 0 && roots.some((root) => transferring.has(root));
    });
  }

  /** Of two structs of one name in different namespaces, whether a transfer names the first. */
  isTransferredBeside(host: HostStruct, namesake: HostStruct): boolean {
    const keyOf = ({ record }: HostStruct): string => scopedName(record.within.split("::").at(-2) ?? "", record.name);
    const transferring = this.inputs.hostCode.rootsTransferring(keyOf(host));
    return (
      keyOf(host) !== keyOf(namesake) &&
      this.inputs.hosts.rootsReading(pathOf(host)).some((root) => transferring.has(root))
    );
  }

  /** A loader's own text takes its size, or keeps it in device memory. */
  isSizedByLoader(host: HostStruct): boolean {
    return this.kernelHosts.loaders.some((loader) => this.isSizedIn(host, loader));
  }

  /**
   * For a candidate of another name: the kernel's files have a struct of its name too, or a loader transfers a type
   * that is named like the kernel's struct, and that a header out of sight may define.
   */
  isOutnamed({ record }: HostStruct): boolean {
    const { kernelPaths, loaders } = this.kernelHosts;
    const names = namesOf(this.device);
    return (
      this.inputs.deviceDeclarations(nameStem(record.name)).some(({ path }) => kernelPaths.includes(path)) ||
      loaders.some((loader) => this.isSizedIn({ names }, loader))
    );
  }

  private isSizedIn({ names }: Pick<HostStruct, "names">, path: string): boolean {
    return names.some((name) => this.inputs.hostCode.sizedIn(path).includes(withoutArguments(name)));
  }

  /** The kernel's host program is known, and nothing in it brings this struct near OpenCL. */
  staysOnHost(host: HostStruct): boolean {
    const { hosts, inventory } = this.inputs;
    if (!this.kernelHosts.hasLoader || hasOpenClMembers(host.record)) return false;
    const files = [pathOf(host), ...hosts.rootsReading(pathOf(host))];
    return !files.some((file) => inventory.facts(file).usesOpenCl) && !files.some((file) => this.isSizedIn(host, file));
  }

  verdict(host: HostStruct): Verdict {
    return remember(this.verdicts, host, () => {
      const verdicts = verdictsOn(this.readingOf(host));
      if (!verdicts.includes("agrees")) return verdicts.includes("differs") ? "differs" : "unknown";
      return verdicts.includes("differs") ? "agrees on some" : "agrees";
    });
  }

  /** It has no layout because it is too deep, too wide or too large. */
  isPastLimit({ record }: HostStruct): boolean {
    return isPastLimit(layoutOf(record, this.inputs.configuration.firstHost));
  }

  /** Equal for equal layouts. */
  shape(host: HostStruct): string {
    return shapeOf(this.readingOf(host).host, this.inputs.configuration.firstHost);
  }

  /** The two structs as each chosen target reads them. */
  readingOf(host: HostStruct): Reading {
    return remember(this.readings, host, () => {
      const { device } = this;
      const { hosts: targets, device: deviceTarget } = this.inputs.configuration.targets(device.place.source.path);
      const { name, place } = host.record;
      const variants = this.variantsOf(host);
      const [variant = { record: host.record, root: place.source.path }] = variants;
      const problem =
        variants.length > 1
          ? unknown(`\`${name}\` is laid out differently in different source files`, place)
          : this.unseenVariantOf(host);
      const readings = problem
        ? targets.map((target) => ({ target, record: problem }))
        : this.inputs.hostStructs.readings(variant, targets);
      return { device, deviceTarget, host: variant.record, readings };
    });
  }

  /** The kernel's host defines a macro that the struct uses and includes it, but in a branch that is off for us. */
  private unseenVariantOf(host: HostStruct): Unknown | undefined {
    const { hosts, inventory, hostCode } = this.inputs;
    const { record } = host;
    const fileName = nameOf(pathOf(host));
    if (this.isSeenByLoader(host)) return undefined;
    for (const loader of this.kernelHosts.loaders) {
      if (!inventory.includes(loader).includes(fileName.toLowerCase())) continue;
      // Another file of that name is the one that it means.
      if (hosts.unit(loader)?.files.some((file) => nameOf(file.path) === fileName)) continue;
      const words = wordsIn(record);
      const macro = hostCode.macrosIn(loader).find((name) => words.has(name));
      if (macro === undefined) continue;
      const reason = `\`${record.name}\` depends on \`${macro}\`, which \`${nameOf(loader)}\` defines in a branch that is not known to be on`;
      return unknown(reason, record.place);
    }
    return undefined;
  }

  /** One variant for each layout that is still possible: the loader's if it has one, else those that are known. */
  private variantsOf(host: HostStruct): Variant[] {
    const { hosts, configuration, inventory } = this.inputs;
    const shape = ({ record }: Variant): string => shapeOf(record, configuration.firstHost);
    const distinct = (variants: readonly Variant[]): Variant[] =>
      best(distinctBy(variants, shape), (variant) => Number(shape(variant) !== ""));
    const all = host.variants.length > 1 ? distinct(host.variants) : [...host.variants];
    if (all.length < 2) return all;
    const loaderRoots = new Set(this.kernelHosts.loaderRoots());
    const closest = best(
      best(hosts.rootsReading(pathOf(host)), (root) => Number(loaderRoots.has(root))),
      (root) => Number(inventory.facts(root).usesOpenCl),
    );
    const key = declarationKey(host.record);
    const theirs = closest.flatMap((root) =>
      recordsUnder(hosts.unit(root)?.parts ?? [], key).map((record) => ({ record, root })),
    );
    return theirs.length > 0 ? distinct(theirs) : all;
  }
}
