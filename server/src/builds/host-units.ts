// The host side: every source file is a root, and so is each header that none of them reads.
import { macrosOfFlags } from "../languages/c/layout-flags";
import { OpenUnit } from "../languages/c/open-unit";
import { adaptedStructs, type AdaptedStruct } from "../libraries/boost-compute/adapt-struct";
import { groupBy } from "../base/collections";
import type { SourceFile } from "../base/source";
import { isHostTarget, type HostTarget } from "../model/targets";
import type { Unknown } from "../base/unknown";
import type { RecordType } from "../model/types";
import { macroFromOption } from "../languages/c/preprocess/macro";
import { hostLanguageOf, isOfKind, kindOf } from "../index/file-kinds";
import { sameItems } from "../base/memo";
import { keptHostTypes, type KeptTypes } from "./kept-types";
import type { Project } from "../engine/project";

/** What is kept of a unit. */
export interface HostUnit {
  readonly root: SourceFile;
  readonly parts: readonly KeptTypes[];
  readonly files: readonly SourceFile[];
  readonly adapted: readonly AdaptedStruct[];
  readonly problem?: Unknown;
}

/** A header with a branch for the host is the host's too, even if the host's code is not in the workspace. */
const hostBranch = /#\s*include\s*[<"](?:Open)?CL\/(?:cl|opencl)/;

export class HostUnits {
  /** The C and C++ source files. */
  readonly sourceRoots: () => readonly string[];
  /** Those, and the headers that neither side reads otherwise. */
  readonly roots: () => readonly string[];
  /** The roots that read a file, by including it or being it. */
  readonly rootsReading: (path: string) => readonly string[];
  private readonly units: (key: string) => HostUnit | undefined;
  /** Any build that runs kernels has OpenCL switched on, though only its build files say so. */
  private readonly openClSwitches: () => readonly string[];
  private readonly servesBothSides: (path: string) => boolean;
  private readonly definesDeviceTypes: (path: string) => boolean;
  private readonly pathsRead: (path: string) => readonly string[];

  constructor(private readonly project: Project) {
    const { memo, inventory, devices } = project;
    this.sourceRoots = memo.cell(() => {
      const onDevice = new Set(devices.firstRoots());
      return inventory.hostFiles().filter((path) => isOfKind(path, "c", "c++") && !onDevice.has(path));
    }, sameItems);
    this.roots = memo.cell(() => [...this.sourceRoots(), ...this.unreadHeaders()], sameItems);
    this.units = memo.keyed((key) => {
      const [target = "", path = ""] = key.split("\0");
      return isHostTarget(target)
        ? project.contained("reading", path, () => this.summarise(path, target), undefined)
        : undefined;
    });
    this.openClSwitches = memo.cell(() => {
      const sources = inventory.hostFiles().filter((path) => kindOf(path) !== "header");
      return [...new Set(sources.flatMap((path) => inventory.facts(path).openClSwitches))];
    }, sameItems);
    this.servesBothSides = memo.keyed((path) => hostBranch.test(project.files.source(path)?.text ?? ""));
    this.definesDeviceTypes = memo.keyed(
      (path) =>
        isOfKind(path, "c++", "header") && project.files.source(path)?.text.includes("type_definition") === true,
    );
    this.pathsRead = memo.keyed((path) => this.unit(path)?.files.map((source) => source.path) ?? [], sameItems);
    this.rootsReading = memo.index(() => groupBy(this.roots(), this.pathsRead));
  }

  unit(path: string, target: HostTarget = this.project.configuration.firstHost): HostUnit | undefined {
    return this.units(`${target}\0${path}`);
  }

  /** Reads any C or C++ file as a root. */
  open(path: string, target: HostTarget = this.project.configuration.firstHost): OpenUnit | undefined {
    return this.openWith(path, target, this.openClSwitches());
  }

  /** As `open`, but asks nothing of other source files. */
  openWith(path: string, target: HostTarget, switches: readonly string[]): OpenUnit | undefined {
    const { files, configuration, includeSearch } = this.project;
    const root = files.source(path);
    if (!root) return undefined;
    const build = configuration.buildFor(path, "host");
    return new OpenUnit({
      root,
      language: hostLanguageOf(path),
      target,
      defines: [...macrosOfFlags(build.flags ?? {}, target), ...[...switches, ...build.defines].map(macroFromOption)],
      prelude: build.prelude.flatMap((file) => files.source(file) ?? []),
      surroundings: { find: includeSearch.finder(build.includePaths), doubtAbout: () => undefined },
    });
  }

  /** The device structs that Boost.Compute generates for the kernels of a device or host file. */
  adaptedFor(path: string): RecordType[] {
    return this.project.options
      .loadersOf(path)
      .filter(this.definesDeviceTypes)
      .flatMap((loader) => this.unit(loader)?.adapted.map(({ device }) => device) ?? []);
  }

  /** Outermost first, so that a header which relies on its includer is read through it. Each is read before the next is chosen. */
  *unreadHeaders(): Generator<string> {
    const { inventory, devices } = this.project;
    const read = new Set<string>();
    for (const root of this.sourceRoots()) for (const path of this.pathsRead(root)) read.add(path);
    const unread = inventory.hostFiles().filter((path) => kindOf(path) === "header" && !read.has(path));
    const isOutermost = (path: string): boolean => !inventory.mayBeIncluded(path);
    for (const path of [...unread.filter(isOutermost), ...unread.filter((one) => !isOutermost(one))]) {
      const isOnDevice = (): boolean => devices.rootsReading(path).some((id) => !id.startsWith(`${path}\0`));
      if (read.has(path) || (isOnDevice() && !this.servesBothSides(path))) continue;
      yield path;
      for (const file of this.pathsRead(path)) read.add(file);
    }
  }

  private summarise(path: string, target: HostTarget): HostUnit | undefined {
    const unit = this.open(path, target);
    return (
      unit && {
        root: unit.root,
        parts: keptHostTypes(unit.parts),
        files: unit.files,
        adapted: adaptedStructs(unit),
        problem: unit.problem,
      }
    );
  }
}
