// The host side: every source file is a root, and so is each header that none of them reads.
import { groupBy } from "../base/collections";
import { sameItems, type Memo } from "../base/memo";
import { isOfKind, kindOf } from "../index/file-kinds";
import { apiHeader } from "../index/library-copies";
import type { Inventory } from "../index/inventory";
import type { WorkspaceIndex } from "../index/workspace-index";
import type { OpenUnit } from "../languages/c/open-unit";
import type { Directives, Units } from "../languages/c/unit";
import type { HostTarget } from "../model/targets";
import type { DeviceUnits } from "./device-units";
import type { HostReader, HostUnit } from "./host-reader";
import { rootId, rootOf } from "./root-id";

export type { HostUnit };

export interface HostUnitInputs {
  readonly memo: Memo;
  readonly index: Pick<WorkspaceIndex, "of" | "filesDefining" | "macrosWithIdentifier">;
  readonly inventory: Pick<Inventory, "hostFiles" | "facts" | "mayBeIncluded" | "mayBeIncludedOnDevice">;
  readonly reader: Pick<HostReader, "unit" | "open">;
  readonly devices: Pick<DeviceUnits, "firstRoots" | "rootsReading">;
}

export class HostUnits implements Units {
  /** The C and C++ source files. */
  readonly sourceRoots: () => readonly string[];
  /** Those, and the headers that neither side reads otherwise. */
  readonly roots: () => readonly string[];
  /** The roots that read a file, by including it or being it. */
  readonly rootsReading: (path: string) => readonly string[];
  /** A header with a branch for the host is the host's too, even if the host's code is not in the workspace. */
  private readonly servesBothSides: (path: string) => boolean;
  private readonly pathsRead: (path: string) => readonly string[];

  constructor(private readonly inputs: HostUnitInputs) {
    const { memo, index } = inputs;
    this.sourceRoots = memo.cell(() => this.findSourceRoots(), sameItems);
    this.roots = memo.cell(() => [...this.sourceRoots(), ...this.unreadHeaders()], sameItems);
    this.servesBothSides = memo.keyed((path) => index.of(path).includes.some(({ name }) => apiHeader.test(name)));
    this.pathsRead = memo.keyed((path) => this.unit(path)?.files.map((source) => source.path) ?? [], sameItems);
    this.rootsReading = memo.index(() => groupBy(this.roots(), this.pathsRead));
  }

  unit(path: string, target?: HostTarget): HostUnit | undefined {
    return this.inputs.reader.unit(path, target);
  }

  /** Reads any C or C++ file as a root. */
  open(path: string, target?: HostTarget): OpenUnit | undefined {
    return this.inputs.reader.open(path, target);
  }

  files(): readonly string[] {
    return this.inputs.inventory.hostFiles();
  }

  directivesOf(path: string): Directives {
    return this.inputs.index.of(path);
  }

  filesDefining(macro: string): readonly string[] {
    return this.inputs.index.filesDefining(macro);
  }

  macrosWithIdentifier(name: string): readonly string[] {
    return this.inputs.index.macrosWithIdentifier(name);
  }

  /** Outermost first, so that a header which relies on its includer is read through it. Each is read before the next is chosen. */
  *unreadHeaders(): Generator<string> {
    const { inventory, devices } = this.inputs;
    const read = new Set<string>();
    for (const root of this.sourceRoots()) for (const path of this.pathsRead(root)) read.add(path);
    const unread = inventory.hostFiles().filter((path) => kindOf(path) === "header" && !read.has(path));
    const isOutermost = (path: string): boolean => !inventory.mayBeIncluded(path);
    const isDeviceCode = (path: string): boolean =>
      devices
        .rootsReading(path)
        .map(rootOf)
        .some((root) => root.path !== path || root.program === undefined);
    for (const path of [...unread.filter(isOutermost), ...unread.filter((one) => !isOutermost(one))]) {
      if (read.has(path) || (isDeviceCode(path) && !this.servesBothSides(path))) continue;
      yield path;
      for (const file of this.pathsRead(path)) read.add(file);
    }
  }

  private findSourceRoots(): string[] {
    const { inventory, devices } = this.inputs;
    const onDevice = new Set(devices.firstRoots());
    const sources = inventory
      .hostFiles()
      .filter((path) => isOfKind(path, "c", "c++") && !onDevice.has(rootId({ path })));
    // A `.c` file that a kernel includes may be compiled for the host too, but only if the host is in C or C++.
    const isHostInC = inventory
      .hostFiles()
      .some((path) => kindOf(path) !== "other" && inventory.facts(path).usesOpenCl);
    return isHostInC ? sources : sources.filter((path) => !inventory.mayBeIncludedOnDevice(path));
  }
}
