// The host code behind the kernels that take one device struct, and how each host struct lies in relation to it.
// A loader is a host file that names one of those kernels or its file. Nothing here looks at a struct's members.
import { remember, setOf } from "../../base/collections";
import { namesOtherApi, wordsOf } from "../../base/name-words";
import { commonDepth } from "../../base/nearness";
import { folderOf } from "../../base/paths";
import type { DeviceUnits } from "../../builds/device-units";
import { pathOfRoot } from "../../builds/root-id";
import type { HostUnits } from "../../builds/host-units";
import type { KernelOptionFinder } from "../../builds/kernel-options";
import { kindOf } from "../../index/file-kinds";
import type { Inventory } from "../../index/inventory";
import type { Whereabouts } from "./crowds";
import type { DeviceStruct } from "./device-structs";
import { fileNameParts } from "./likeness";

export interface KernelHostInputs {
  readonly devices: Pick<DeviceUnits, "filesNamingKernels">;
  readonly hosts: Pick<HostUnits, "rootsReading" | "unit">;
  readonly options: Pick<KernelOptionFinder, "loadersOf">;
  readonly inventory: Pick<Inventory, "onlyKernelsOf">;
  /** Whether a part of a file's name is rare enough to tie two files together. */
  readonly isDistinctive: (part: string) => boolean;
}

function folderDepth(a: string, b: string): number {
  return commonDepth(`${folderOf(a)}/`, b);
}

export class KernelHosts {
  /** The struct's file and the programs that take it. */
  readonly kernelPaths: readonly string[];
  readonly loaders: readonly string[];
  private nameParts: ReadonlySet<string> | undefined = undefined;
  private readonly seenBy: Map<string, readonly string[]> = new Map();
  private readonly nearnesses: Map<string, number> = new Map();

  constructor(
    private readonly inputs: KernelHostInputs,
    { record, root, sharers }: DeviceStruct,
  ) {
    const { options, devices } = inputs;
    const ids = sharers.length > 0 ? sharers.map((sharer) => sharer.root) : [root];
    const { path } = record.place.source;
    const roots = ids.map(pathOfRoot);
    this.kernelPaths = [...new Set([path, ...roots])];
    const own = [...roots.flatMap(options.loadersOf), ...ids.flatMap(devices.filesNamingKernels)];
    // Whoever loads an included file on its own builds another program, perhaps with other options.
    this.loaders = [
      ...new Set(own.length > 0 && kindOf(path) === "device" ? own : [...own, ...options.loadersOf(path)]),
    ];
  }

  get hasLoader(): boolean {
    return this.loaders.length > 0;
  }

  whereabouts(): Whereabouts {
    const read = this.loaderRoots().flatMap((root) => this.inputs.hosts.unit(root)?.files ?? []);
    return {
      seenFiles: new Set([...this.loaders, ...read.map(({ path }) => path)]),
      nameParts: this.distinctiveParts(),
      neighbours: [...this.kernelPaths, ...this.loaders],
    };
  }

  loaderRoots(): string[] {
    return [...new Set(this.loaders.flatMap(this.inputs.hosts.rootsReading))];
  }

  /** The loaders that are that file, or are compiled together with it. */
  loadersSeeing(path: string): readonly string[] {
    const { rootsReading } = this.inputs.hosts;
    return remember(this.seenBy, path, () =>
      this.loaders.filter(
        (loader) => loader === path || rootsReading(loader).some((root) => setOf(rootsReading(path)).has(root)),
      ),
    );
  }

  /** How many distinctive parts a file's name shares with a kernel's. */
  sharedNameParts(path: string): number {
    return fileNameParts(path).filter((part) => this.distinctiveParts().has(part)).length;
  }

  /** The numbers in the name of the kernel's file, where one file holds both the struct and all that takes it. */
  numbersInName(): number[] {
    const [only, ...others] = this.kernelPaths;
    const parts = only !== undefined && others.length === 0 ? fileNameParts(only) : [];
    return parts.map(Number).filter((value) => value >= 100);
  }

  /** The folders that a file's path shares with a kernel's or a loader's. */
  nearness(path: string): number {
    return remember(this.nearnesses, path, () =>
      [...this.kernelPaths, ...this.loaders].reduce((most, other) => Math.max(most, folderDepth(path, other)), 0),
    );
  }

  /** Whether a file, and all that reads it, lies outside the folder that holds the kernels and their loaders. */
  isOutsideProgram(path: string): boolean {
    const depthAround = (loader: string): number =>
      this.kernelPaths.reduce((most, kernel) => Math.max(most, folderDepth(loader, kernel)), 0);
    const extent = this.loaders.reduce((least, loader) => Math.min(least, depthAround(loader)), Infinity);
    return [path, ...this.inputs.hosts.rootsReading(path)].every((file) => this.nearness(file) < extent);
  }

  /** Whether only the hosts of other kernels read a file, while these kernels have a loader of their own. */
  servesOtherKernels(path: string): boolean {
    const { hosts, inventory } = this.inputs;
    if (!this.hasLoader || this.loadersSeeing(path).length > 0) return false;
    const readers = hosts.rootsReading(path);
    return readers.length > 0 && readers.every((root) => inventory.onlyKernelsOf(root).length > 0);
  }

  /** Whether a file lies in the project's backend for another API, by the part of its path that no kernel or loader shares. */
  servesOtherApi(path: string): boolean {
    const ownPart = path.split("/").slice(this.nearness(path));
    return this.hasLoader && this.loadersSeeing(path).length === 0 && namesOtherApi(ownPart.flatMap(wordsOf).join("_"));
  }

  private distinctiveParts(): ReadonlySet<string> {
    return (this.nameParts ??= new Set(this.kernelPaths.flatMap(fileNameParts).filter(this.inputs.isDistinctive)));
  }
}
