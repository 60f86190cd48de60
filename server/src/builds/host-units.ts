// The host side: every source file is a root, and so is each header that none of them reads, unless it is far from OpenCL.
import { groupBy } from "../base/collections";
import { sameItems } from "../base/equality";
import type { Memo } from "../base/memo";
import { isOfKind, kindOf } from "../index/file-kinds";
import { apiHeader } from "../index/library-copies";
import type { Inventory } from "../index/inventory";
import type { WorkspaceIndex } from "../index/workspace-index";
import type { OpenUnit } from "../languages/c/open-unit";
import type { Directives, Units } from "../languages/c/unit";
import type { HostTarget } from "../model/targets";
import type { DeviceUnits } from "./device-units";
import type { FarHosts } from "./far-hosts";
import type { HostReader, HostUnit } from "./host-reader";
import { rootId, rootOf } from "./root-id";

export type { HostUnit };

export interface HostUnitInputs {
  readonly memo: Memo;
  readonly index: Pick<WorkspaceIndex, "of" | "filesWithIdentifier" | "filesDefining" | "macrosWithIdentifier">;
  readonly inventory: Pick<Inventory, "hostFiles" | "facts" | "mayBeIncluded" | "mayBeIncludedOnDevice">;
  readonly far: FarHosts;
  readonly reader: Pick<HostReader, "unit" | "open">;
  readonly devices: Pick<DeviceUnits, "firstRoots" | "rootsReading">;
}

export class HostUnits implements Units {
  /** The C and C++ source files. */
  readonly sourceRoots: () => readonly string[];
  /** Those, and the headers that neither side reads otherwise. */
  readonly roots: () => readonly string[];
  /** The files of languages that have no units, less the far ones. */
  readonly otherFiles: () => readonly string[];
  /** The roots that read a file, by including it or being it. A far file that none of them reads gets one of its own. */
  readonly rootsReading: (path: string) => readonly string[];
  /** Whether it is far from OpenCL, and none of the roots reads it. */
  readonly isPutOff: (path: string) => boolean;
  /** A header with a branch for the host is the host's too, even if the host's code is not in the workspace. */
  private readonly servesBothSides: (path: string) => boolean;
  private readonly pathsRead: (path: string) => readonly string[];

  constructor(private readonly inputs: HostUnitInputs) {
    const { memo, index, far } = inputs;
    this.sourceRoots = memo.cell(() => this.findSourceRoots(), sameItems);
    this.roots = memo.cell(() => [...this.sourceRoots(), ...this.unreadHeaders()], sameItems);
    this.otherFiles = memo.cell(() => far.nearInOtherLanguages(inputs.inventory.hostFiles()), sameItems);
    this.servesBothSides = memo.keyed((path) => index.of(path).includes.some(({ name }) => apiHeader.test(name)));
    this.pathsRead = memo.keyed((path) => this.unit(path)?.files.map((source) => source.path) ?? [], sameItems);
    const readers = memo.index(() => groupBy(this.roots(), this.pathsRead));
    this.isPutOff = (path) => far.isFar(path) && readers(path).length === 0;
    this.rootsReading = memo.keyed((path) => (this.isPutOff(path) ? [this.ownRootOf(path)] : readers(path)), sameItems);
  }

  mayInclude(path: string, header: string): boolean {
    return this.inputs.far.includersOf(header).has(path);
  }

  putOffFilesDefining(name: string, what: "type" | "other"): string[] {
    const { index, far } = this.inputs;
    const mayDefine = (path: string): boolean =>
      what === "type"
        ? index.of(path).typeNames.includes(name)
        : kindOf(path) !== "header" && index.of(path).outerNames.includes(name);
    return far.all().size === 0
      ? []
      : index.filesWithIdentifier(name).filter((path) => this.isPutOff(path) && mayDefine(path));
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
    const unread = this.nearFiles().filter((path) => kindOf(path) === "header" && !read.has(path));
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

  private nearFiles(): string[] {
    const far = this.inputs.far.all();
    return this.inputs.inventory.hostFiles().filter((path) => !far.has(path));
  }

  private ownRootOf(path: string): string {
    const source = kindOf(path) === "header" ? this.inputs.far.includingSourceOf(path) : undefined;
    return source !== undefined && this.pathsRead(source).includes(path) ? source : path;
  }

  private findSourceRoots(): string[] {
    const { inventory, devices } = this.inputs;
    const onDevice = new Set(devices.firstRoots());
    const sources = this.nearFiles().filter((path) => isOfKind(path, "c", "c++") && !onDevice.has(rootId({ path })));
    // A `.c` file that a kernel includes may be compiled for the host too, but only if the host is in C or C++.
    const isHostInC = inventory
      .hostFiles()
      .some((path) => kindOf(path) !== "other" && inventory.facts(path).usesOpenCl);
    return isHostInC ? sources : sources.filter((path) => !inventory.mayBeIncludedOnDevice(path));
  }
}
