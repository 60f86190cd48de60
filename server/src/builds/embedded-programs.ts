// The OpenCL C programs that are written inside other files, in strings or in a macro that makes one.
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
  readonly inventory: Pick<Inventory, "deviceFiles" | "languageOf" | "facts">;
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
    const withoutCopies = (path: string): SourceFile[] =>
      this.writtenIn(path).filter(
        (program) => kindOf(path) === "device" || !deviceFiles().of(program, (inventory.languageOf(path) ?? c).lexicon),
      );
    this.writtenIn = containment.perFile("the kernels in", find, [], saved(sameItems));
    this.originalsIn = containment.perFile("the kernels in", withoutCopies, [], saved(sameItems));
  }
}
