// Which files take part, and what a quick look says of them: who includes what, and what host strings name.
import { groupBy } from "../base/collections";
import type { SourceFile } from "../base/source";
import { fileNameParts } from "../facts/twins/likeness";
import { c } from "../languages/c";
import { languageOf, type HostLanguage } from "../languages/language";
import { nameOf } from "../base/paths";
import { fileFactsOf, includedNames, noFacts, type FileFacts } from "./file-facts";
import { isOtherLanguage, kindOf } from "./file-kinds";
import { sameData, sameItems } from "../base/memo";
import { nearest } from "../base/nearest";
import type { Project } from "../engine/project";

const mostFilesOfOneTopic = 12;

export class Inventory {
  /** The listed source files that no config excludes. */
  readonly paths: () => readonly string[];
  /** Those with a device extension. */
  readonly deviceFiles: () => readonly string[];
  /** All others, headers of either side among them. */
  readonly hostFiles: () => readonly string[];
  readonly facts: (path: string) => FileFacts;
  readonly includes: (path: string) => readonly string[];
  /** The host files that have that word as a string. */
  readonly filesWithWord: (word: string) => readonly string[];
  /** The files that a host file's strings name. Of several with one name, it means the nearest. */
  readonly filesNamedBy: (path: string) => readonly string[];
  readonly filesNaming: (path: string) => readonly string[];
  /** The device files that a host file names, unless it may load others too. */
  readonly onlyKernelsOf: (path: string) => readonly string[];
  /** Whether a part of a file's name is rare enough to tie two files together. */
  readonly isDistinctive: (part: string) => boolean;
  private readonly includersByName: (name: string) => readonly string[];
  private readonly deviceIncludersByName: (name: string) => readonly string[];

  constructor(private readonly project: Project) {
    const { memo, files, configuration } = project;
    const isDevice = memo.keyed((path) => !isOtherLanguage(files.source(path)?.text ?? ""));
    this.paths = memo.cell(
      () =>
        files.listed
          .get()
          .filter((path) => this.languageOf(path) !== undefined && !configuration.configFor(path).excludes(path)),
      sameItems,
    );
    this.deviceFiles = memo.cell(
      () => this.paths().filter((path) => kindOf(path) === "device" && isDevice(path)),
      sameItems,
    );
    this.hostFiles = memo.cell(() => this.paths().filter((path) => kindOf(path) !== "device"), sameItems);
    const sourceAt = (path: string): SourceFile => files.source(path) ?? { path, text: "" };
    this.facts = project.perFile(
      "the strings in",
      (path) => fileFactsOf(sourceAt(path), (this.languageOf(path) ?? c).lexicon),
      noFacts,
      sameData,
    );
    this.includes = project.perFile("the includes in", (path) => includedNames(sourceAt(path)), [], sameItems);
    this.includersByName = memo.index(() => groupBy(this.paths(), this.includes));
    this.deviceIncludersByName = memo.keyed(
      (name) => this.includersByName(name).filter((path) => kindOf(path) === "device"),
      sameItems,
    );
    const byPart = memo.cell(() => groupBy(this.paths(), (path) => new Set(fileNameParts(path))));
    this.isDistinctive = memo.keyed((part) => (byPart().get(part)?.length ?? 0) <= mostFilesOfOneTopic);
    this.filesWithWord = memo.index(() => groupBy(this.hostFiles(), (path) => this.facts(path).words));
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
    return kindOf(path) === "device" ? c : languageOf(this.project.languages, path);
  }

  /** Whether another file, or another of those that are accepted, has an include that may mean this one by its name. */
  mayBeIncluded(path: string, accepts: (includer: string) => boolean = () => true): boolean {
    return this.includersByName(nameOf(path).toLowerCase()).some((includer) => includer !== path && accepts(includer));
  }

  mayBeIncludedOnDevice(path: string): boolean {
    return this.deviceIncludersByName(nameOf(path).toLowerCase()).some((includer) => includer !== path);
  }

  /** The files that a name in a host file's string means. */
  meantBy(name: string, hostPath: string): string[] {
    const { includeSearch } = this.project;
    const tries = [name, nameOf(name), nameOf(name).replace(/.* /, "")];
    const candidates = tries.map((one) => includeSearch.endingIn(one)).find((paths) => paths.length > 0) ?? [];
    return nearest(candidates, hostPath).filter((path) => path !== hostPath);
  }

  /** The host files that have a kernel's name as a string, and lie nearest to its file. */
  filesNamingKernel(name: string, devicePath: string): string[] {
    return nearest(this.filesWithWord(name), devicePath, (path) => !this.namesOtherKernels(path, devicePath));
  }

  /** Whether a host file names device files, but not this one. */
  namesOtherKernels(hostPath: string, devicePath: string): boolean {
    const named = this.onlyKernelsOf(hostPath);
    return named.length > 0 && !named.includes(devicePath);
  }
}
