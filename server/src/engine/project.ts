// Wires the parts of the analysis together. Each declares what it needs, and is given only that.
import { Memo } from "../base/memo";
import type { FileSystem } from "../base/platform";
import { BackendSwitches } from "../builds/backend-switches";
import { Configuration } from "../builds/configuration";
import { DeviceReader } from "../builds/device-reader";
import { DeviceRoots } from "../builds/device-roots";
import { DeviceUnits, type Examined, type OpenDeviceUnit } from "../builds/device-units";
import { EmbeddedPrograms } from "../builds/embedded-programs";
import { FarHosts } from "../builds/far-hosts";
import { Fragments } from "../builds/fragments";
import { HostReader } from "../builds/host-reader";
import { HostUnits } from "../builds/host-units";
import { KernelOptionFinder } from "../builds/kernel-options";
import { Calls } from "../facts/calls/calls";
import { KernelNames } from "../facts/calls/kernel-names";
import { KernelUses } from "../facts/kernel-code/kernel-uses";
import type { HostFiles } from "../facts/signatures/misplacements";
import { HostStructs } from "../facts/twins/host-structs";
import { Twins } from "../facts/twins/twins";
import { Files } from "../index/files";
import { IncludeSearch } from "../index/include-search";
import { Inventory } from "../index/inventory";
import { UnreadHosts } from "../index/unread-hosts";
import { WorkspaceIndex } from "../index/workspace-index";
import type { HostLanguage } from "../languages/language";
import { unreadLanguages } from "../languages/unread";
import { adaptedStructs } from "../libraries/boost-compute/adapt-struct";
import type { Settings } from "../model/settings";
import { Faults } from "./faults";
import { kernelFindings } from "./kernel-findings";
import { HostTraces } from "./host-traces";
import { librarySets } from "./libraries";
import { hostLanguages, languageOfFile } from "./languages";
import { ruleNames } from "./rules";
import { sourceNames } from "./source-names";

/** All that is worked out about a workspace. Each part keeps its answers in memo cells, and may ask those above it. */
export class Project {
  readonly memo: Memo = new Memo();
  readonly languages: readonly HostLanguage[] = hostLanguages;
  readonly hostFiles: HostFiles = {
    platformsAt: ({ source }) => {
      const { hosts, device } = this.configuration.targets(source.path);
      return hosts.map((host) => ({ host, device }));
    },
    lexiconAt: ({ source }) => languageOfFile(source).lexicon,
  };
  readonly files: Files;
  readonly containment: Faults;
  readonly configuration: Configuration;
  readonly includeSearch: IncludeSearch;
  readonly index: WorkspaceIndex;
  readonly inventory: Inventory;
  readonly unreadHosts: UnreadHosts;
  readonly embedded: EmbeddedPrograms;
  readonly hostReader: HostReader;
  readonly options: KernelOptionFinder;
  readonly deviceReader: DeviceReader;
  readonly devices: DeviceUnits;
  readonly hosts: HostUnits;
  readonly kernelUses: KernelUses;
  readonly hostStructs: HostStructs;
  readonly kernelNames: KernelNames;
  readonly traces: HostTraces;
  readonly calls: Calls;
  readonly twins: Twins;

  constructor(disk: FileSystem, settings: Settings, log: (message: string) => void) {
    this.files = new Files(this.memo, disk, sourceNames);
    this.configuration = new Configuration(this.memo, this.files, settings, ruleNames);
    this.includeSearch = new IncludeSearch(this.memo, this.files);
    const { memo, files, configuration, includeSearch, languages } = this;
    const containment = (this.containment = new Faults(memo, files, log));
    const isExcluded = (path: string): boolean => configuration.configFor(path).excludes(path);

    const index = (this.index = new WorkspaceIndex({ memo, containment, files, includeSearch, languages, isExcluded }));
    const inventory = (this.inventory = new Inventory({ memo, containment, files, index, includeSearch }));
    this.unreadHosts = new UnreadHosts({ memo, containment, files, languages: unreadLanguages, isExcluded });

    const indexed = { memo, containment, files, configuration, includeSearch, index, inventory };
    const embedded = (this.embedded = new EmbeddedPrograms(indexed));
    const switches = new BackendSwitches(indexed);
    const hosts = (this.hostReader = new HostReader({ ...indexed, switches, adaptedStructs }));
    const options = (this.options = new KernelOptionFinder({ ...indexed, embedded, switches, hosts }));
    const reader = (this.deviceReader = new DeviceReader({ ...indexed, options, hosts }));
    const roots = new DeviceRoots({ ...indexed, embedded });
    const fragments = new Fragments({ ...indexed, embedded, roots, options, reader });
    this.devices = new DeviceUnits({ ...indexed, roots, reader, fragments, examine: (opened) => this.examine(opened) });
    const far = new FarHosts({ ...indexed, devices: this.devices });
    this.hosts = new HostUnits({ ...indexed, far, reader: hosts, devices: this.devices });

    const kernelUses = (this.kernelUses = new KernelUses({ ...indexed, devices: this.devices }));
    const hostStructs = (this.hostStructs = new HostStructs({ ...indexed, hosts: this.hosts }));
    const kernelNames = (this.kernelNames = new KernelNames({ ...indexed, devices: this.devices }));
    this.traces = new HostTraces({
      ...indexed,
      devices: this.devices,
      units: this.hosts,
      kernelNames,
      languages,
      librarySets,
    });
    this.calls = new Calls(memo, kernelNames, this.traces, this.hostFiles);
    const units = { devices: this.devices, hosts: this.hosts };
    this.twins = new Twins({ ...indexed, ...units, options, hostStructs, kernelUses, boundTwins: this.calls.twins });
  }

  private examine({ unit }: OpenDeviceUnit): Examined {
    return {
      findings: this.containment.contained("the kernel rules on", unit.root.path, () => kernelFindings(unit), []),
    };
  }
}
