import { ParserRestarting, startTreeSitter } from "../languages/parsing/tree-sitter";
import type { HostLanguage } from "../languages/language";
import { hostLanguages } from "./languages";
import type { Settings } from "../model/settings";
import { unknown } from "../base/unknown";
import { LimitError } from "../base/limit-error";
import type { FileSystem } from "../base/platform";
import { Bindings } from "../facts/calls/bindings";
import { Configuration } from "../builds/configuration";
import { DeviceUnits } from "../builds/device-units";
import { Files } from "../index/files";
import { Fragments } from "../builds/fragments";
import { KernelUses } from "../facts/kernel-code/kernel-uses";
import { HostStructs } from "../facts/twins/host-structs";
import { HostUnits } from "../builds/host-units";
import { IncludeSearch } from "../index/include-search";
import { Inventory } from "../index/inventory";
import { KernelOptionFinder } from "../builds/kernel-options";
import { Interruption, Memo, type Equality, type Input } from "../base/memo";
import { Twins } from "../facts/twins/twins";
import { ruleNames } from "./rules";
import { sourceNames } from "./source-names";

/** All that is worked out about a workspace. Each part keeps its answers in memo cells, and may ask those above it. */
export class Project {
  readonly memo: Memo = new Memo();
  readonly languages: readonly HostLanguage[] = hostLanguages;
  readonly files: Files;
  readonly configuration: Configuration;
  readonly includeSearch: IncludeSearch;
  readonly inventory: Inventory;
  readonly options: KernelOptionFinder;
  readonly fragments: Fragments;
  readonly devices: DeviceUnits;
  readonly hosts: HostUnits;
  readonly kernelUses: KernelUses;
  readonly hostStructs: HostStructs;
  readonly bindings: Bindings;
  readonly twins: Twins;
  /** Read by each cell whose work was lost while the parser was down. */
  private readonly restarts: Input<number> = this.memo.input(0);
  private hasLostWork: boolean = false;

  constructor(
    disk: FileSystem,
    settings: Settings,
    private readonly log: (message: string) => void,
  ) {
    this.files = new Files(this.memo, disk, sourceNames);
    this.configuration = new Configuration(this.memo, this.files, settings, ruleNames);
    this.includeSearch = new IncludeSearch(this.memo, this.files);
    this.inventory = new Inventory(this);
    this.options = new KernelOptionFinder(this);
    this.fragments = new Fragments(this);
    this.devices = new DeviceUnits(this);
    this.hosts = new HostUnits(this);
    this.kernelUses = new KernelUses(this);
    this.hostStructs = new HostStructs(this);
    this.bindings = new Bindings(this);
    this.twins = new Twins(this);
  }

  /** A passed limit or a fault of ours costs only that result, and leaves the file not checked. A fault is logged. */
  contained<T>(subject: string, path: string, work: () => T, otherwise: T): T {
    try {
      return work();
    } catch (error) {
      if (error instanceof Interruption) throw error;
      const message = error instanceof Error ? error.message : String(error);
      const isLimit = error instanceof LimitError;
      const isPutOff = error instanceof ParserRestarting;
      if (isPutOff) {
        this.restarts.get();
        this.hasLostWork = true;
      }
      if (isPutOff ? error.cause : !isLimit) this.log(`Internal error in ${subject} ${path}: ${message}`);
      const problem = isLimit ? error.problem : unknown(`of an internal error: ${message}`);
      this.memo.noteGap({ path, problem });
      return otherwise;
    }
  }

  /** One contained cell for each file. */
  perFile<T>(subject: string, work: (path: string) => T, otherwise: T, same?: Equality<T>): (path: string) => T {
    return this.memo.keyed((path) => this.contained(subject, path, () => work(path), otherwise), same);
  }

  async recover(): Promise<boolean> {
    if (!this.hasLostWork) return false;
    await startTreeSitter();
    this.hasLostWork = false;
    this.restarts.set(this.restarts.get() + 1);
    return true;
  }
}
