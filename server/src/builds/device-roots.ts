// Which files are read as the roots of device units, as far as that can be told before any is read.
import type { Containment } from "../base/containment";
import { sameItems, sameSet } from "../base/equality";
import type { Memo } from "../base/memo";
import type { SourceFile } from "../base/source";
import { declaresKernel, isHostOnly, speaksOpenClC } from "../index/dialects";
import { kindOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import { isLibraryCopy } from "../index/library-copies";
import type { Inventory } from "../index/inventory";
import type { WorkspaceIndex } from "../index/workspace-index";
import type { EmbeddedPrograms } from "./embedded-programs";
import { rootId, rootOf, type RootId } from "./root-id";

export interface DeviceRootInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "source">;
  readonly index: Pick<WorkspaceIndex, "of" | "filesWithIdentifier">;
  readonly inventory: Inventory;
  readonly embedded: EmbeddedPrograms;
}

export class DeviceRoots {
  /** The device files that no device file includes by name, and all embedded programs. */
  readonly first: () => readonly RootId[];
  /** The files that are roots unless one of the first reads them: device files, and headers with kernels that those include. */
  readonly candidates: () => readonly string[];
  /** The macros of device code that expand to `kernel`, with or without the rest of one. */
  readonly kernelMacros: () => ReadonlySet<string>;

  constructor(private readonly inputs: DeviceRootInputs) {
    const { memo, containment, index, inventory, files } = inputs;
    const rootsIn = containment.perFile("sorting", (path) => this.rootsIn(path), [], sameItems);
    const isKernelHeader = memo.keyed(
      (path) => inventory.mayBeIncludedOnDevice(path) && declaresKernel(files.source(path) ?? { path, text: "" }),
    );
    this.first = memo.cell(() => [...inventory.deviceFiles(), ...inventory.hostFiles()].flatMap(rootsIn), sameItems);
    this.candidates = memo.cell(
      () => [
        ...inventory.deviceFiles(),
        ...inventory.hostFiles().filter((path) => kindOf(path) === "header" && isKernelHeader(path)),
      ],
      sameItems,
    );
    // On the host, `kernel` is a common name for a macro's parameter.
    const mayBeDeviceCode = (path: string): boolean =>
      kindOf(path) === "device" || inventory.mayBeIncludedOnDevice(path);
    const macrosIn = memo.keyedByPair((word, path) => {
      const macros = word !== "kernel" || mayBeDeviceCode(path) ? index.of(path).macros : [];
      return macros.filter(({ identifiers }) => identifiers.includes(word)).map(({ name }) => name);
    }, sameItems);
    this.kernelMacros = memo.cell<ReadonlySet<string>>(() => {
      const words = new Set(["__kernel", "kernel"]);
      for (const word of words)
        for (const path of index.filesWithIdentifier(word)) for (const name of macrosIn(word, path)) words.add(name);
      return new Set([...words].slice(2));
    }, sameSet);
  }

  sourceOf(id: RootId): SourceFile | undefined {
    const { path, program } = rootOf(id);
    return program === undefined ? this.inputs.files.source(path) : this.inputs.embedded.originalsIn(path)[program];
  }

  private rootsIn(path: string): RootId[] {
    const { files, embedded } = this.inputs;
    const source = files.source(path);
    if (!source) return [];
    if (embedded.writtenIn(path).length > 0)
      return embedded.originalsIn(path).map((_, program) => rootId({ path, program }));
    return this.isRoot(source) ? [rootId({ path })] : [];
  }

  private isRoot(source: SourceFile): boolean {
    const { inventory } = this.inputs;
    const { path } = source;
    const kind = kindOf(path);
    if (kind === "c" || kind === "c++") {
      const hasKernel = declaresKernel(source, this.kernelMacros());
      return hasKernel && !inventory.facts(path).usesOpenCl && (kind === "c" || !isHostOnly(source));
    }
    if ((kind !== "device" && kind !== "header") || isLibraryCopy(source)) return false;
    const loadsKernels = (host: string): boolean =>
      inventory.filesNamedBy(host).some((named) => kindOf(named) === "device");
    if (kind === "device" || inventory.filesNaming(path).some(loadsKernels))
      return !inventory.mayBeIncludedOnDevice(path);
    return !inventory.mayBeIncluded(path) && speaksOpenClC(source);
  }
}
