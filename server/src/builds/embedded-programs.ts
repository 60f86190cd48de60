// The OpenCL C programs that are written inside other files, in strings or in a macro that makes one.
import type { Containment } from "../base/containment";
import { sameItems, type Memo } from "../base/memo";
import type { SourceFile } from "../base/source";
import { kindOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import type { Inventory } from "../index/inventory";
import { embeddedKernels, isWrappedInString, Originals } from "../languages/embedded";

export interface EmbeddedInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "source">;
  readonly inventory: Pick<Inventory, "deviceFiles" | "languageOf">;
}

export class EmbeddedPrograms {
  /** All that a file holds. */
  readonly writtenIn: (path: string) => readonly SourceFile[];
  /** Without the copies that a tool made of device files. */
  readonly originalsIn: (path: string) => readonly SourceFile[];

  constructor({ memo, containment, files, inventory }: EmbeddedInputs) {
    const deviceFiles = memo.cell(
      () => new Originals(inventory.deviceFiles().flatMap((path) => files.source(path) ?? [])),
    );
    const find = (path: string): SourceFile[] => {
      const [source, language] = [files.source(path), inventory.languageOf(path)];
      if (!source || !language || (kindOf(path) === "device" && !isWrappedInString(source.text))) return [];
      return embeddedKernels(source, language);
    };
    const withoutCopies = (path: string): SourceFile[] =>
      this.writtenIn(path).filter((program) => kindOf(path) === "device" || !deviceFiles().of(program));
    this.writtenIn = containment.perFile("the kernels in", find, [], sameItems);
    this.originalsIn = containment.perFile("the kernels in", withoutCopies, [], sameItems);
  }
}
