// The queries that the engine answers for the command line and the language server.
import type { ArgumentName, Feed, PointedBinding } from "../model/bindings";
import type { Finding, FindingWithFix, Fix } from "../model/finding";
import type { References, Renamable, Renaming } from "../model/rename";
import type { Report } from "../model/report";
import type { Settings } from "../model/settings";
import type { SourceFile } from "../base/source";
import type { DeviceTarget, HostTarget, Target } from "../model/targets";
import type { PointedKernel } from "../model/verdict";
import type { PointedStruct, StructView } from "../model/view";
import type { CacheStore, FileSystem } from "../base/platform";
import type { Outcome, Recording } from "./outcome";
import type { NamedPath, Scope } from "./scope";
import type { RunOptions } from "./service-runs";

export interface ServiceOptions {
  readonly files: FileSystem;
  /** Absolute, with `/`. An open file outside them all brings in its own folder, without subfolders. */
  readonly folders: readonly string[];
  readonly settings?: Settings;
  readonly cache?: CacheStore;
  /** Told of a fault in one rule or file, which is contained. */
  readonly log?: (message: string) => void;
}

export interface Progress {
  readonly done: number;
  readonly total: number;
  /** On some steps of a first scan: gives all findings so far that the rest cannot change, from the cache or about the open files. */
  readonly earlyFindings?: () => readonly Finding[];
  /** Once, after edits in a large workspace: all findings as the scan will most likely end with them. */
  readonly draft?: readonly Finding[];
}

/** Every query answers for the current text, and redoes only what depends on a change. */
export interface Service {
  /** Lists the folders again. Call it after files appear or vanish, or `.gitignore` changes. */
  refresh(): Promise<void>;
  setFolders(folders: readonly string[]): Promise<void>;
  setSettings(settings: Settings): void;
  /** An editor's text, which hides the disk's until it is set to undefined. */
  setOpenText(path: string, text: string | undefined): Promise<void>;
  /** Tells whether any answer may have changed. */
  changedOnDisk(path: string): boolean;

  /** Its `path` is the file's one name, which differs from the one asked for if that leads through a link. */
  source(path: string): SourceFile | undefined;
  isExcluded(path: string): boolean;
  targets(path?: string): { readonly device: DeviceTarget; readonly hosts: readonly HostTarget[] };
  /** The platforms that the folder's config names, whether or not the settings override them. */
  configuredHosts(path?: string): readonly HostTarget[] | undefined;

  fileCount(): number;

  /**
   * Does `check`'s work in steps, open kernels first. It may be dropped at any step, and loses nothing. A step is cut short
   * as soon as `shouldPause` says so, and is taken up again if the scan goes on. `shouldPause` is called often, and may ask
   * for a provisional layout.
   */
  scan(shouldPause?: () => boolean): Iterable<Progress>;
  /** Takes up an earlier process's work, for a caller that only checks: fixes need what the cache leaves out. */
  restore(): void;
  /** Keeps the work of `check` and `viewOf` for the next process. */
  save(): void;
  /** Runs queries, but gives them up as soon as `shouldStop` says so. Tells whether they came to their end. */
  unlessInterrupted(queries: () => unknown, shouldStop: () => boolean): boolean;
  /** For an editor: all that the configured baselines do not excuse. */
  report(): Report;
  check(options?: RunOptions): Outcome;
  /** The named paths and the files that depend on them, for a user who is in the folder `current`. */
  scopeOf(named: readonly NamedPath[], current: string): Scope;
  /** A baseline for what is in scope, with the given one's entries for the rest. */
  record(options: RunOptions, dropsOtherHosts: boolean): Recording;
  /** Whether the parser had aborted. It is then running again, and the next query redoes the work that was lost. */
  recover(): Promise<boolean>;
  /** A header that both sides read gives one view of each struct. With `target`, each view has that layout alone. */
  structsIn(path: string, target?: Target): StructView[];
  /** By a typedef name, tag or qualified name, in the whole workspace. A pair is given once. */
  structsNamed(name: string): StructView[];
  /** The struct that a finding is about. */
  viewOf(finding: Finding): StructView | undefined;
  layoutAt(path: string, offset: number): PointedStruct | undefined;
  /** Reads that file and its includes alone, so it needs no scan. It claims nothing that other files could change. */
  provisionalLayoutAt(path: string, offset: number): PointedStruct | undefined;
  /** The kernel and parameter of the binding call, or the kernel of the name string, at that place. */
  bindingAt(path: string, offset: number): PointedBinding | undefined;
  /** The kernel or the parameter that is declared at that place. */
  kernelAt(path: string, offset: number): PointedKernel | undefined;
  feedsOf(parameter: PointedKernel): Feed[];
  argumentNamesIn(path: string): ArgumentName[];
  /** On both sides, for a kernel, a parameter, a struct that a kernel file declares or that has a twin, or its member. */
  referencesAt(path: string, offset: number): References | undefined;
  renamableAt(path: string, offset: number): Renamable | undefined;
  /** Verified. Without a new name it gives only the obstacles to any. */
  rename(path: string, offset: number, newName?: string): Renaming | undefined;
  /** Verified, best first. The edits are in real files and do not overlap. */
  fixesFor(finding: Finding): Fix[];
  /** The same before verification, for a caller that verifies many at once with `verifies`. */
  proposalsFor(finding: Finding): Fix[];
  /** Whether the fixes, whose edits must not overlap, together end their findings and make nothing worse or unknown. */
  verifies(entries: readonly FindingWithFix[]): boolean;
  /** A comment that silences the finding, unless its rule allows none. */
  suppressionFor(finding: Finding): Fix | undefined;
  /** Generated twins and assertions for the struct at that place. */
  refactoringsAt(path: string, offset: number): Fix[];
}
