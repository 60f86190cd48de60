import type { Settings } from "../model/settings";
import type { FileSystem } from "../workspace/file-system";
import { Bindings } from "./bindings";
import { Configuration } from "./configuration";
import { DeviceUnits } from "./device-units";
import { Files } from "./files";
import { Fragments } from "./fragments";
import { HostStructs } from "./host-structs";
import { HostUnits } from "./host-units";
import { IncludeSearch } from "./include-search";
import { Inventory } from "./inventory";
import { KernelOptionFinder } from "./kernel-options";
import { Memo } from "./memo";
import { Twins, type BoundTwin } from "./twins";

/** All that is worked out about a workspace. Each part keeps its answers in memo cells, and may ask those above it. */
export class Project {
  readonly memo: Memo = new Memo();
  readonly files: Files;
  readonly configuration: Configuration;
  readonly includeSearch: IncludeSearch;
  readonly inventory: Inventory;
  readonly options: KernelOptionFinder;
  readonly fragments: Fragments;
  readonly devices: DeviceUnits;
  readonly hosts: HostUnits;
  readonly hostStructs: HostStructs;
  readonly bindings: Bindings;
  readonly twins: Twins;

  constructor(
    disk: FileSystem,
    settings: Settings,
    private readonly log: (message: string) => void,
  ) {
    this.files = new Files(this.memo, disk);
    this.configuration = new Configuration(this.memo, this.files, settings);
    this.includeSearch = new IncludeSearch(this.memo, this.files);
    this.inventory = new Inventory(this);
    this.options = new KernelOptionFinder(this);
    this.fragments = new Fragments(this);
    this.devices = new DeviceUnits(this);
    this.hosts = new HostUnits(this);
    this.hostStructs = new HostStructs(this);
    this.bindings = new Bindings(this);
    this.twins = new Twins(this);
  }

  boundTwins(): readonly BoundTwin[] {
    return this.bindings.twins();
  }

  /** A fault of ours in one file or rule is logged, and costs only that result. */
  contained<T>(subject: string, work: () => T, otherwise: T): T {
    try {
      return work();
    } catch (error) {
      this.log(`Internal error in ${subject}: ${error instanceof Error ? error.message : String(error)}`);
      return otherwise;
    }
  }
}
