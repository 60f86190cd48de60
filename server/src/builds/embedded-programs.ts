// The OpenCL C programs that are written inside other files, in strings or in a macro that makes one.
import { groupBy } from "../base/collections";
import type { Containment } from "../base/containment";
import { sameItems, saved } from "../base/equality";
import type { Memo } from "../base/memo";
import type { SourceFile } from "../base/source";
import { kindOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import type { Inventory } from "../index/inventory";
import type { WorkspaceIndex } from "../index/workspace-index";
import { c } from "../languages/c";
import { embeddedKernels, Originals, unwrapped } from "../languages/embedded";

export interface EmbeddedInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "source">;
  readonly inventory: Pick<Inventory, "deviceFiles" | "hostFiles" | "languageOf" | "facts">;
  readonly index: Pick<WorkspaceIndex, "identifiersOf">;
}

const programMakers: readonly string[] = [
  "clCreateProgramWithSource",
  "Program",
  "create_with_source",
  "build_with_source",
];

export class EmbeddedPrograms {
  /** All that a file holds. */
  readonly writtenIn: (path: string) => readonly SourceFile[];
  /** Without the copies that a tool made of device files. */
  readonly originalsIn: (path: string) => readonly SourceFile[];
  /** The files whose copy of a device file has other parameters for that kernel. */
  readonly outdatedCopiesOf: (path: string, kernel: string) => readonly string[];

  constructor({ memo, containment, files, inventory, index }: EmbeddedInputs) {
    const deviceFiles = memo.cell(
      () => new Originals(inventory.deviceFiles().flatMap((path) => files.source(path) ?? [])),
    );
    // The structs in the strings of a file that calls `cdef` are for a foreign function interface.
    const buildsPrograms = (path: string): boolean => {
      const names = index.identifiersOf(path);
      return (
        inventory.facts(path).usesOpenCl &&
        !names.includes("cdef") &&
        programMakers.some((name) => names.includes(name))
      );
    };
    const find = (path: string): SourceFile[] => {
      const [source, language] = [files.source(path), inventory.languageOf(path)];
      if (!source || !language) return [];
      if (kindOf(path) === "device") return [unwrapped(source, language) ?? []].flat();
      return embeddedKernels(source, language, () => buildsPrograms(path));
    };
    const originalOf = (program: SourceFile): SourceFile | undefined =>
      kindOf(program.path) === "device"
        ? undefined
        : deviceFiles().of(program, (inventory.languageOf(program.path) ?? c).lexicon);
    const withoutCopies = (path: string): SourceFile[] => this.writtenIn(path).filter((one) => !originalOf(one));
    const findOutdated = (path: string): string[] =>
      this.writtenIn(path).flatMap((program) => {
        const file = originalOf(program);
        return file
          ? deviceFiles()
              .outdatedKernelsIn(program)
              .map((name) => `${file.path} ${name}`)
          : [];
      });
    this.writtenIn = containment.perFile("the kernels in", find, [], saved(sameItems));
    this.originalsIn = containment.perFile("the kernels in", withoutCopies, [], saved(sameItems));
    const outdatedIn = containment.perFile("the kernels in", findOutdated, [], sameItems);
    const hasCopies = (path: string): boolean => this.writtenIn(path).length > this.originalsIn(path).length;
    const withCopies = memo.cell(() => inventory.hostFiles().filter(hasCopies), sameItems);
    const outdated = memo.index(() => groupBy(withCopies(), outdatedIn));
    const isAnyOutdated = memo.cell(() => withCopies().some((path) => outdatedIn(path).length > 0));
    this.outdatedCopiesOf = (path, kernel): readonly string[] => (isAnyOutdated() ? outdated(`${path} ${kernel}`) : []);
  }
}
