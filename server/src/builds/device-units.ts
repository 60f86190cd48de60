// The device side: which files are roots, and what each declares when it is read as its host builds it.
import { OpenUnit } from "../languages/c/open-unit";
import { Originals, embeddedKernels, isWrappedInString } from "../languages/embedded";
import { groupBy } from "../base/collections";
import type { Kernel } from "../model/declarations";
import type { Finding } from "../model/finding";
import type { SourceFile } from "../base/source";
import type { DeviceTarget } from "../model/targets";
import { unknown, type Unknown } from "../base/unknown";
import type { RecordType } from "../model/types";
import { macroFromOption } from "../languages/c/preprocess/macro";
import { declaresKernel, deviceLanguageOf, kindOf, speaksOpenClC } from "../index/file-kinds";
import { kernelFindings } from "../engine/kernel-findings";
import { kernelsIn } from "../languages/c/kernel-heads";
import { sameItems } from "../base/memo";
import { keptDeviceTypes, type KeptTypes } from "./kept-types";
import type { Project } from "../engine/project";
import { crossingsIn, undefinedParameterTypes, type Crossing } from "../facts/twins/sharing";

/** A file's path, or for a kernel inside a host file that path, a NUL and its number. */
export type RootId = string;

export interface OpenDeviceUnit {
  readonly unit: OpenUnit;
  /** Without those of the fragments that it borrows. */
  readonly kernels: readonly Kernel[];
  /** The root and its includes, without those fragments. */
  readonly ownFiles: readonly SourceFile[];
}

/** What is kept of a unit. */
export interface DeviceUnit {
  readonly id: RootId;
  readonly root: SourceFile;
  readonly parts: readonly KeptTypes[];
  readonly files: readonly SourceFile[];
  readonly ownFiles: readonly SourceFile[];
  readonly kernelNames: readonly string[];
  readonly crossings: ReadonlyMap<RecordType, readonly Crossing[]>;
  readonly undefinedTypes: readonly RecordType[];
  readonly findings: readonly Finding[];
  readonly problem?: Unknown;
}

export function pathOfRoot(id: RootId): string {
  const end = id.indexOf("\0");
  return end < 0 ? id : id.slice(0, end);
}

export class DeviceUnits {
  /** The kernels written inside a file, less generated copies of device files. */
  readonly embeddedIn: (path: string) => readonly SourceFile[];
  /** The device files that no device file includes by name, and all embedded kernels. */
  readonly firstRoots: () => readonly RootId[];
  /** Those, and the device files that none of them turned out to read. */
  readonly roots: () => readonly RootId[];
  readonly unit: (id: RootId) => DeviceUnit | undefined;
  /** The roots that define a kernel of that name. */
  readonly rootsWithKernel: (name: string) => readonly RootId[];
  /** The roots that read a file, by including it, borrowing it or being it. */
  readonly rootsReading: (path: string) => readonly RootId[];
  /** The host files that ask for one of a root's kernels by name. */
  readonly filesNamingKernels: (id: RootId) => readonly string[];
  private readonly originals: () => Originals;
  private readonly pathsRead: (id: RootId) => readonly string[];
  private readonly ownPaths: (id: RootId) => readonly string[];

  constructor(private readonly project: Project) {
    const { memo, inventory } = project;
    this.originals = memo.cell(
      () => new Originals(inventory.deviceFiles().flatMap((path) => project.files.source(path) ?? [])),
    );
    this.embeddedIn = project.perFile("the kernels in", (path) => this.findEmbedded(path), [], sameItems);
    const rootsIn = project.perFile("sorting", (path) => this.findRootsIn(path), [], sameItems);
    this.firstRoots = memo.cell(
      () => [...inventory.deviceFiles(), ...inventory.hostFiles()].flatMap(rootsIn),
      sameItems,
    );
    this.roots = memo.cell(() => this.findRoots(), sameItems);
    this.unit = memo.keyed((id) => project.contained("reading", pathOfRoot(id), () => this.summarise(id), undefined));
    this.pathsRead = memo.keyed((id) => this.unit(id)?.files.map((source) => source.path) ?? [], sameItems);
    this.ownPaths = memo.keyed((id) => this.unit(id)?.ownFiles.map((source) => source.path) ?? [], sameItems);
    const kernelNames = memo.keyed((id) => this.unit(id)?.kernelNames ?? [], sameItems);
    this.filesNamingKernels = memo.keyed(
      (id) => [...new Set(kernelNames(id).flatMap((name) => inventory.filesNamingKernel(name, pathOfRoot(id))))],
      sameItems,
    );
    this.rootsWithKernel = memo.index(() => groupBy(this.roots(), kernelNames));
    this.rootsReading = memo.index(() => groupBy(this.roots(), (id) => new Set(this.pathsRead(id))));
  }

  /** The first roots that the editor has open. */
  openRoots(): RootId[] {
    return this.firstRoots().filter((id) => this.project.files.open.has(pathOfRoot(id)));
  }

  rootSource(id: RootId): SourceFile | undefined {
    const [path = "", number] = id.split("\0");
    return number === undefined ? this.project.files.source(path) : this.embeddedIn(path)[Number(number)];
  }

  /** Reads a root with the fragments that it needs. */
  open(id: RootId, target?: DeviceTarget): OpenDeviceUnit | undefined {
    const alone = this.openAlone(id, target);
    if (!alone) return undefined;
    const borrowed = this.project.fragments.preludeFor(alone.unit);
    if (borrowed.length === 0) return alone;
    const unit = this.read(alone.unit.root, borrowed, target);
    return { unit, kernels: kernelsIn(unit, alone.ownFiles), ownFiles: alone.ownFiles };
  }

  openAlone(id: RootId, target?: DeviceTarget): OpenDeviceUnit | undefined {
    const root = this.rootSource(id);
    if (!root) return undefined;
    const unit = this.read(root, [], target);
    const { prelude } = this.project.configuration.buildFor(root.path, "device");
    const ownFiles = unit.files.filter((source) => source === root || !prelude.includes(source.path));
    // Reading the parameters also notes the types that the unit lacks, for which fragments are then sought.
    return { unit, kernels: kernelsIn(unit, ownFiles), ownFiles };
  }

  /** Reads a file before anything is known of its host, so any switch that it tests may yet turn out to be set. */
  openProvisionally(root: SourceFile): OpenUnit {
    const { configuration, includeSearch, files } = this.project;
    const { defines, includePaths, prelude } = configuration.buildFor(root.path, "device");
    const doubtAbout = (name: string): Unknown | undefined =>
      /^(?:_|cl_)|_(?:H|HPP|CL)_*$/.test(name)
        ? undefined
        : unknown(`the host may set \`${name}\`, and has not been read yet`);
    return new OpenUnit({
      root,
      language: deviceLanguageOf(root.path),
      target: configuration.targets(root.path).device,
      defines: defines.map(macroFromOption),
      prelude: prelude.flatMap((file) => files.source(file) ?? []),
      surroundings: { find: includeSearch.finder(includePaths), doubtAbout },
    });
  }

  private read(root: SourceFile, borrowed: readonly string[], target: DeviceTarget | undefined): OpenUnit {
    const { configuration, options, includeSearch, files, hosts, inventory } = this.project;
    const { path } = root;
    const build = configuration.buildFor(path, "device");
    const inferred = options.optionsFor(path);
    // A file that is itself part of the prelude comes after the part before it.
    const given = build.prelude.includes(path) ? build.prelude.slice(0, build.prelude.indexOf(path)) : build.prelude;
    return new OpenUnit({
      root,
      language: deviceLanguageOf(path),
      target: target ?? configuration.targets(path).device,
      defines: [...inferred.defines, ...build.defines.map(macroFromOption)],
      prelude: [...given, ...borrowed].flatMap((file) => files.source(file) ?? []),
      generated:
        inventory.languageOf(path)?.generatedStructsIn?.(root.embedding?.host ?? root) ?? hosts.adaptedFor(path),
      surroundings: {
        find: includeSearch.finder([...build.includePaths, ...inferred.includePaths]),
        doubtAbout: (name) => options.doubtAbout(name, path),
      },
    });
  }

  private summarise(id: RootId): DeviceUnit | undefined {
    const opened = this.open(id);
    if (!opened) return undefined;
    const { unit, kernels, ownFiles } = opened;
    const { root, files } = unit;
    const parts = keptDeviceTypes(unit.parts);
    const crossings = crossingsIn(unit, kernels, ownFiles);
    const undefinedTypes = undefinedParameterTypes(unit, kernels);
    const findings = this.project.contained("the kernel rules on", root.path, () => kernelFindings(unit), []);
    const kernelNames = [...new Set(kernels.map((kernel) => kernel.name))];
    return {
      id,
      root,
      parts,
      files,
      ownFiles,
      kernelNames,
      crossings,
      undefinedTypes,
      findings,
      problem: unit.problem,
    };
  }

  /** All that are written inside a file, copies of device files included. */
  programsIn(path: string): SourceFile[] {
    const [source, language] = [this.project.files.source(path), this.project.inventory.languageOf(path)];
    if (!source || !language || (kindOf(path) === "device" && !isWrappedInString(source.text))) return [];
    return embeddedKernels(source, language);
  }

  private findEmbedded(path: string): SourceFile[] {
    const kernels = this.programsIn(path);
    if (kernels.length === 0 || kindOf(path) === "device") return kernels;
    return kernels.filter((kernel) => !this.originals().of(kernel));
  }

  private findRootsIn(path: string): RootId[] {
    const source = this.project.files.source(path);
    if (!source) return [];
    if (this.programsIn(path).length > 0) return this.embeddedIn(path).map((_, index) => `${path}\0${index}`);
    return this.isRoot(source) ? [path] : [];
  }

  private isRoot({ path, text }: SourceFile): boolean {
    const { inventory } = this.project;
    const kind = kindOf(path);
    if (kind === "c") return declaresKernel(text) && !inventory.facts(path).usesOpenCl && speaksOpenClC(text);
    if (kind !== "device" && kind !== "header") return false;
    const loadsKernels = (host: string): boolean =>
      inventory.filesNamedBy(host).some((named) => kindOf(named) === "device");
    if (kind === "device" || inventory.filesNaming(path).some(loadsKernels))
      return !inventory.mayBeIncludedOnDevice(path);
    return !inventory.mayBeIncluded(path) && speaksOpenClC(text);
  }

  private findRoots(): RootId[] {
    const { inventory } = this.project;
    const roots = [...this.firstRoots()];
    const read = new Set(roots.flatMap((id) => [pathOfRoot(id), ...this.ownPaths(id)]));
    const unread = inventory.deviceFiles().filter((path) => !read.has(path));
    const unreadSet = new Set(unread);
    const isIncluded = (path: string): boolean => inventory.mayBeIncluded(path, (includer) => unreadSet.has(includer));
    for (const path of [...unread.filter((one) => !isIncluded(one)), ...unread.filter(isIncluded)]) {
      if (read.has(path)) continue;
      roots.push(path);
      for (const file of this.ownPaths(path)) read.add(file);
    }
    return roots;
  }
}
