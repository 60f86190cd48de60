// The index of every source file, and the questions across files that it answers. Each answer is a memo cell, so its
// readers run again only when that answer changes.
import { limitGap } from "../base/budget";
import type { Containment } from "../base/containment";
import type { Gap } from "../base/gap";
import { sameItems, sameSet, saved } from "../base/equality";
import type { Memo } from "../base/memo";
import { nearest } from "../base/nearest";
import { extensionOf, folderOf, isWithin, nameOf } from "../base/paths";
import type { SourceFile } from "../base/source";
import { c } from "../languages/c";
import { optionalExtensions } from "../languages/c/extensions";
import { languageOf, type HostLanguage, type SourceSearch } from "../languages/language";
import { emptyIndex, type FileIndex } from "./file-index";
import { kindOf } from "./file-kinds";
import type { Files } from "./files";
import { usesOpenCl } from "./host-traits";
import type { IncludeSearch } from "./include-search";
import { indexOf, longestName } from "./indexer";
import { invertedIndex } from "./inverted-index";

export interface IndexInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "listed" | "source">;
  readonly includeSearch: Pick<IncludeSearch, "endingIn">;
  readonly languages: readonly HostLanguage[];
  readonly isExcluded: (path: string) => boolean;
}

/** Gives paths, sorted. */
type Query = (key: string) => readonly string[];

/** Gives each name once, in a list, as a set for every file would take several times the memory. */
type NamesOfFile = (path: string) => readonly string[];

function sameNames(a: readonly string[], b: readonly string[]): boolean {
  return sameItems(a, b) || (a.length === b.length && sameSet(new Set(a), new Set(b)));
}

export class WorkspaceIndex {
  /** The listed files of the languages that are read, less those that a config excludes. */
  readonly paths: () => readonly string[];
  /** It changes with every edit to the file. Where a cell needs only a part of it, ask one of the narrower questions. */
  readonly of: (path: string) => FileIndex;
  readonly identifiersOf: NamesOfFile;
  /** The values of a file's strings, without messages and long texts. */
  readonly stringsOf: NamesOfFile;
  /** The last part of each include's name, in lower case. */
  readonly includedNamesOf: NamesOfFile;
  /** Device files and host files of every language. */
  readonly filesWithIdentifier: Query;
  /** Host files only. */
  readonly filesWithString: Query;
  /** The files that `#define` a name, in any branch. */
  readonly filesDefining: Query;
  /** The macros, in any file and any branch, whose text has an identifier. */
  readonly macrosWithIdentifier: (name: string) => readonly string[];
  private readonly includersByName: Query;
  private readonly searches: ReadonlyMap<HostLanguage, SourceSearch>;

  constructor(private readonly inputs: IndexInputs) {
    const { memo, containment, files, languages, isExcluded } = inputs;
    const setPerFile = (make: (index: FileIndex) => Iterable<string>): NamesOfFile =>
      memo.keyed<readonly string[]>((path) => [...new Set(make(this.of(path)))], sameNames);
    const hostPaths = memo.cell(() => this.paths().filter((path) => kindOf(path) !== "device"), sameItems);
    const cPaths = memo.cell(() => this.paths().filter((path) => kindOf(path) !== "other"), sameItems);

    const takesPart = memo.keyed((path) => this.takesPart(path));
    this.paths = memo.cell(
      () =>
        files.listed
          .get()
          .filter(
            (path) =>
              this.languageOf(path) &&
              !isExcluded(path) &&
              (!optionalExtensions.has(extensionOf(path)) || takesPart(path)),
          ),
      sameItems,
    );
    this.of = containment.perFile("the index of", (path) => this.indexAt(path), emptyIndex, saved(Object.is));
    this.identifiersOf = memo.keyed((path) => this.of(path).identifiers, sameNames);
    this.stringsOf = setPerFile(({ strings }) =>
      strings.filter(({ value, isMessage }) => !isMessage && value.length <= longestName).map(({ value }) => value),
    );
    this.includedNamesOf = setPerFile(({ includes }) =>
      includes.map(({ name }) => nameOf(name.replaceAll("\\", "/")).toLowerCase()),
    );
    this.filesWithIdentifier = invertedIndex(memo, this.paths, this.identifiersOf);
    this.filesWithString = invertedIndex(memo, hostPaths, this.stringsOf);
    this.includersByName = invertedIndex(memo, cPaths, this.includedNamesOf);
    const macrosOf = memo.keyed<ReadonlySet<string>>(
      (path) => new Set(this.of(path).macros.map(({ name }) => name)),
      sameSet,
    );
    this.filesDefining = memo.keyed(
      (name) => this.filesWithIdentifier(name).filter((path) => macrosOf(path).has(name)),
      sameItems,
    );
    this.macrosWithIdentifier = memo.keyed((name) => {
      const macros = this.filesWithIdentifier(name).flatMap((path) => this.of(path).macros);
      return [...new Set(macros.flatMap((macro) => (macro.identifiers.includes(name) ? macro.name : [])))];
    }, sameItems);
    const sourcesWith = (language: HostLanguage, name: string): SourceFile[] =>
      this.filesWithIdentifier(name).flatMap(
        (path) => (this.languageOf(path) === language && files.source(path)) || [],
      );
    const searchIn = (language: HostLanguage): SourceSearch => {
      const isProject = (path: string): boolean => language.projectExtensions?.includes(extensionOf(path)) === true;
      const projects = memo.cell(() => files.listed.get().filter(isProject), sameItems);
      return {
        source: (path) => files.source(path),
        sourcesWithIdentifier: memo.keyed((name) => sourcesWith(language, name), sameItems),
        projectFilesOf: (path) =>
          projects()
            .filter((project) => isWithin(folderOf(project), path))
            .sort((a, b) => folderOf(b).length - folderOf(a).length)
            .flatMap((project) => files.source(project) ?? []),
      };
    };
    this.searches = new Map(languages.map((language) => [language, searchIn(language)]));
  }

  /** Device files are C's. */
  languageOf(path: string): HostLanguage | undefined {
    return kindOf(path) === "device" ? c : languageOf(this.inputs.languages, path);
  }

  /** The other files with an `#include` that may mean this one, by its name. Which one it does mean depends on the build. */
  includersOf(path: string): string[] {
    return this.includersByName(nameOf(path).toLowerCase()).filter((includer) => includer !== path);
  }

  searchIn(language: HostLanguage): SourceSearch {
    return (
      this.searches.get(language) ?? {
        source: () => undefined,
        sourcesWithIdentifier: () => [],
        projectFilesOf: () => [],
      }
    );
  }

  /**
   * A file of CUDA or Objective-C does if it uses OpenCL, names a device file, or includes a header that does either.
   * Otherwise it is another backend, whose structs and kernel names only look like OpenCL's. MATLAB's files include nothing.
   */
  private takesPart(path: string): boolean {
    const { files, includeSearch } = this.inputs;
    const touchesOpenCl = (file: string): boolean => {
      const index = this.of(file);
      return (
        usesOpenCl(index, c) || index.strings.some(({ value, isMessage }) => !isMessage && kindOf(value) === "device")
      );
    };
    if (extensionOf(path) === "m" && !/#\s*(?:import|include)/.test(files.source(path)?.text ?? "")) return false;
    const headers = this.of(path).includes.flatMap(({ name }) => nearest(includeSearch.endingIn(name), path));
    // A header that both backends share has OpenCL in a branch, which CUDA does not take.
    const isOwn = (header: string): boolean =>
      extensionOf(path).startsWith("m") || this.of(header).branches.every(({ isGuard }) => isGuard);
    return touchesOpenCl(path) || headers.some((header) => isOwn(header) && touchesOpenCl(header));
  }

  /** C's preprocessor reports its own, as only it knows which text is switched off. */
  unclosedIn(path: string): Gap | undefined {
    return this.unclosedGap(path, this.of(path));
  }

  private unclosedGap(path: string, { unclosed }: FileIndex): Gap | undefined {
    const source = unclosed && (this.languageOf(path) ?? c) !== c ? this.inputs.files.source(path) : undefined;
    if (!unclosed || !source) return undefined;
    const { what, start } = unclosed;
    return { cause: "unread-input", reason: `a ${what} is not closed`, place: { source, start, end: start + 1 } };
  }

  private indexAt(path: string): FileIndex {
    const source = this.inputs.files.source(path);
    if (!source) return emptyIndex;
    const index = indexOf(source, (this.languageOf(path) ?? c).lexicon);
    if (index.passedLimit) this.inputs.memo.noteGap(limitGap(index.passedLimit, { source, start: 0, end: 0 }));
    const unclosed = this.unclosedGap(path, index);
    if (unclosed) this.inputs.memo.noteGap(unclosed);
    return index;
  }
}
