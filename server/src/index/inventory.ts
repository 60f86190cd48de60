// Which side each file is on, and which files name each other in their strings.
import { groupBy } from "../base/collections";
import type { Containment } from "../base/containment";
import { sameData, sameItems } from "../base/equality";
import type { Memo } from "../base/memo";
import { nearest } from "../base/nearest";
import { nameOf } from "../base/paths";
import type { HostLanguage } from "../languages/language";
import { isOtherLanguage } from "./dialects";
import { kindOf } from "./file-kinds";
import type { Files } from "./files";
import { hostTraitsOf, noTraits, type HostTraits } from "./host-traits";
import type { IncludeSearch } from "./include-search";
import type { WorkspaceIndex } from "./workspace-index";

export interface InventoryInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "source">;
  readonly index: WorkspaceIndex;
  readonly includeSearch: Pick<IncludeSearch, "endingIn">;
}

export class Inventory {
  /** The listed source files that no config excludes. */
  readonly paths: () => readonly string[];
  /** Those with a device extension. */
  readonly deviceFiles: () => readonly string[];
  /** All others, headers of either side among them. */
  readonly hostFiles: () => readonly string[];
  readonly facts: (path: string) => HostTraits;
  /** The last part of each include's name, in lower case. */
  readonly includes: (path: string) => readonly string[];
  /** The files that a host file's strings name. Of several with one name, it means the nearest. */
  readonly filesNamedBy: (path: string) => readonly string[];
  readonly filesNaming: (path: string) => readonly string[];
  /** The device files that a host file names, unless it may load others too. */
  readonly onlyKernelsOf: (path: string) => readonly string[];
  /** Whether a device file has an include that may mean this one by its name. */
  readonly mayBeIncludedOnDevice: (path: string) => boolean;

  constructor(private readonly inputs: InventoryInputs) {
    const { memo, containment, files, index } = inputs;
    const isOpenClC = memo.keyed((path) => !isOtherLanguage(files.source(path) ?? { path, text: "" }));
    const traitsOf = (path: string): HostTraits => {
      const [source, language] = [files.source(path), index.languageOf(path)];
      return source && language ? hostTraitsOf(source, index.of(path), language) : noTraits;
    };
    this.paths = index.paths;
    this.deviceFiles = memo.cell(
      () => this.paths().filter((path) => kindOf(path) === "device" && isOpenClC(path)),
      sameItems,
    );
    this.hostFiles = memo.cell(() => this.paths().filter((path) => kindOf(path) !== "device"), sameItems);
    this.facts = containment.perFile("the strings in", traitsOf, noTraits, sameData);
    this.includes = index.includedNamesOf;
    this.mayBeIncludedOnDevice = memo.keyed((path) => this.mayBeIncluded(path, (other) => kindOf(other) === "device"));
    this.filesNamedBy = memo.keyed(
      (path) => [...new Set(this.facts(path).fileNames.flatMap((name) => this.meantBy(name, path)))],
      sameItems,
    );
    this.onlyKernelsOf = memo.keyed(
      (path) =>
        this.facts(path).composesFileNames ? [] : this.filesNamedBy(path).filter((named) => kindOf(named) === "device"),
      sameItems,
    );
    this.filesNaming = memo.index(() =>
      groupBy(this.hostFiles(), (path) => (this.facts(path).fileNames.length > 0 ? this.filesNamedBy(path) : [])),
    );
  }

  /** Device files are C's. */
  languageOf(path: string): HostLanguage | undefined {
    return this.inputs.index.languageOf(path);
  }

  /** Whether another file, or another of those that are accepted, has an include that may mean this one by its name. */
  mayBeIncluded(path: string, accepts: (includer: string) => boolean = () => true): boolean {
    return this.inputs.index.includersOf(path).some(accepts);
  }

  /** The files that a name in a host file's string means. */
  meantBy(name: string, hostPath: string): string[] {
    const { includeSearch } = this.inputs;
    const tries = [name, nameOf(name), nameOf(name).replace(/^.* /, "")];
    const candidates = tries.map((one) => includeSearch.endingIn(one)).find((paths) => paths.length > 0) ?? [];
    return nearest(candidates, hostPath).filter((path) => path !== hostPath);
  }

  /** The host files that have a kernel's name as a string, and lie nearest to its file. */
  filesNamingKernel(name: string, devicePath: string): string[] {
    const namers = this.inputs.index.filesWithString(name);
    return nearest(namers, devicePath, (path) => !this.namesOtherKernels(path, devicePath));
  }

  /** Whether a host file names device files, but not this one. */
  namesOtherKernels(hostPath: string, devicePath: string): boolean {
    const named = this.onlyKernelsOf(hostPath);
    return named.length > 0 && !named.includes(devicePath);
  }
}
