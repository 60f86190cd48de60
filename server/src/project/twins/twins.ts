// Finds each device struct's twin by the strongest evidence there is.
import { addTo, groupBy } from "../../model/collections";
import type { Pair, Sharing } from "../../model/pair";
import type { PairPattern, StructPattern } from "../../model/settings";
import { namesOf, type RecordType } from "../../model/types";
import { chooseTwin } from "../../pairing/choose";
import { withoutArguments } from "../../pairing/likeness";
import { shapeOf } from "../../pairing/shape";
import type { BoundTwins } from "../../rules/binding-rules";
import { assemble, oneDeclaration, type Pairing } from "./assemble-pairs";
import { TwinCircumstances } from "./circumstances";
import { wellPlaced } from "./crowds";
import {
  collectDeviceStructs,
  deviceIdentities,
  examinedStructs,
  sameDeviceStruct,
  type DeviceStruct,
  type Sharer,
} from "./device-structs";
import { kindOf } from "../file-kinds";
import { declarationKey, type HostStruct, type Thinning } from "./host-structs";
import { sameItems } from "../memo";
import type { Project } from "../project";
import { isIndexed } from "./sharing";
import { Transfers } from "./transfers";

export const adaptedReason: string = "adapted by Boost.Compute";

function matches(pattern: StructPattern, record: RecordType, names: readonly string[] = namesOf(record)): boolean {
  const isNamed = names.some((name) => [name, withoutArguments(name), record.within + name].includes(pattern.struct));
  return isNamed && pattern.matchesFile(record.place.source.path);
}

export class Twins {
  readonly structs: () => ReadonlyMap<string, DeviceStruct>;
  /** One struct's own pairing, by its key in `structs`. */
  readonly pairingOf: (key: string) => Pairing;
  readonly all: () => Pairing;
  /** Whether host code has anything to disagree with. If not, host files are never parsed. */
  readonly mayHavePairs: () => boolean;
  /** The host files that take the size of a type of that name, or keep it in a buffer. */
  readonly filesSizing: (name: string) => readonly string[];
  /** The host roots that do so in a file which calls OpenCL. */
  readonly rootsTransferring: (name: string) => ReadonlySet<string>;
  /** A file is listed once for each layout that it gives a struct of that name. */
  readonly deviceFilesDeclaring: (name: string) => readonly string[];
  /** Whether a host loads any device file that has a struct of that name. */
  readonly isInLoadedFile: (name: string) => boolean;
  private readonly boundTo: (declaration: string) => readonly BoundTwins[];

  constructor(private readonly project: Project) {
    const { memo, inventory, files } = project;
    this.structs = memo.cell(() => collectDeviceStructs(project));
    const struct = memo.keyed((key) => this.structs().get(key), sameDeviceStruct);
    const none: Pairing = { pairs: [], unpaired: [] };
    this.pairingOf = memo.keyed((key) => {
      const found = struct(key);
      return found
        ? project.contained(
            `the twin of ${found.record.name} in`,
            found.record.place.source.path,
            () => this.pair(found),
            none,
          )
        : none;
    });
    const transfers = new Transfers(project);
    this.filesSizing = transfers.filesSizing;
    this.rootsTransferring = transfers.rootsTransferring;
    this.deviceFilesDeclaring = memo.index(() => {
      const paths = new Map<string, string[]>();
      for (const { record } of this.structs().values()) addTo(paths, record.name, record.place.source.path);
      return paths;
    });
    this.isInLoadedFile = memo.keyed((name) =>
      this.deviceFilesDeclaring(name).some((path) => project.options.loadersOf(path).length > 0),
    );
    this.boundTo = memo.index(
      () => groupBy(project.bindings.twins(), ({ device }) => [declarationKey(device)]),
      (a, b) => a.device === b.device && a.host === b.host && a.kernel === b.kernel && a.parameter === b.parameter,
    );
    const adapted = memo.cell(
      () => this.adaptedPairs(),
      (a, b) =>
        sameItems(
          a,
          b,
          (x, y) =>
            x.device === y.device &&
            sameItems(x.readings, y.readings, (r, s) => r.record === s.record && r.target === s.target),
        ),
    );
    const adapts = memo.keyed((path) => files.source(path)?.text.includes("BOOST_COMPUTE_ADAPT_STRUCT") === true);
    const hasAdapted = memo.cell(() => inventory.hostFiles().some(adapts));
    this.mayHavePairs = memo.cell(
      () => project.devices.firstRoots().length + inventory.deviceFiles().length > 0 || hasAdapted(),
    );
    this.all = memo.cell(() =>
      assemble(
        [...this.structs().keys()].map(this.pairingOf),
        hasAdapted() ? adapted() : [],
        deviceIdentities(project),
      ),
    );
  }

  private pair(struct: DeviceStruct): Pairing {
    const { record: device } = struct;
    const { hostStructs, configuration } = this.project;
    const { path } = device.place.source;
    const config = configuration.configFor(path);
    const facts = new TwinCircumstances(this.project, struct);
    const sharing = struct.sharers.length > 0 ? this.sharingOf(struct) : undefined;
    const about = (patterns: readonly PairPattern[]): StructPattern[] =>
      patterns.filter((one) => matches(one.device, device)).map((one) => one.host);
    const denied = about(config.notPairs);
    const isAllowed = (host: HostStruct): boolean =>
      !denied.some((pattern) => matches(pattern, host.record, host.names));
    const pairWith = (host: HostStruct, reason: string): Pair => ({ ...facts.twinsWith(host), reason, sharing });

    const configured = about(config.pairs).flatMap((pattern) =>
      hostStructs.named(pattern.struct.replace(/.*::/, "")).filter((host) => matches(pattern, host.record, host.names)),
    );
    if (configured.length > 0)
      return { pairs: configured.map((host) => pairWith(host, "named in the config")), unpaired: [] };
    const same = hostStructs.declaredAt(device);
    if (same && isAllowed(same) && !facts.isOtherBuild(same))
      return { pairs: [pairWith(same, oneDeclaration)], unpaired: [] };
    const bound = new Map<RecordType, Pair>();
    const shape = (record: RecordType): string => shapeOf(record, configuration.targets(path).device);
    for (const { device: reading, host, kernel, parameter } of this.boundTo(declarationKey(device))) {
      if (shape(reading) !== shape(device)) continue;
      const twin = hostStructs.declaredAt(host);
      if (twin && isAllowed(twin) && !bound.has(twin.record))
        bound.set(twin.record, pairWith(twin, `bound to \`${parameter}\` of \`${kernel}\``));
    }
    if (bound.size > 0) return { pairs: [...bound.values()], unpaired: [] };

    // What the host reads from a device file is the twin of that file's own struct.
    const isFree = (host: HostStruct): boolean =>
      isAllowed(host) && host.record !== same?.record && kindOf(host.record.place.source.path) !== "device";
    const thin: Thinning = (crowd) => wellPlaced(crowd, facts.whereabouts());
    let isThinned = false;
    const thinAndNote: Thinning = (crowd) => {
      isThinned = true;
      return thin(crowd);
    };
    const candidates = {
      namesakes: hostStructs.namesakes(device, thin).filter(isFree),
      resembling: (): HostStruct[] => hostStructs.resembling(device, thinAndNote).filter(isFree),
    };
    const choice = chooseTwin(device, candidates, facts);
    if ("host" in choice) return { pairs: [pairWith(choice.host, choice.reason)], unpaired: [] };
    // An undefined type that no host struct is named after is most likely a scalar that the host defines.
    const isStandIn = device.bodyPlace === device.place && device.problem?.missing?.what !== "file";
    const deviceTarget = configuration.targets(path).device;
    return {
      pairs: [],
      unpaired:
        sharing && !isStandIn
          ? [
              {
                device,
                deviceTarget,
                sharing,
                rivals: choice.rivals.map((host) => host.record),
                isCrowded: isThinned || choice.isCrowded,
              },
            ]
          : [],
    };
  }

  private sharingOf(struct: DeviceStruct): Sharing {
    const { sharers } = struct;
    let matters: boolean | undefined;
    const mattersIn = ({ unit, record }: Sharer): boolean => {
      const crossings = unit.crossings.get(record) ?? [];
      if (crossings.some(({ isByValue }) => isByValue)) return true;
      const opened = crossings.length > 0 ? this.project.devices.open(unit.id)?.unit : undefined;
      return !opened || crossings.some((crossing) => isIndexed(opened, crossing));
    };
    const decide = (): boolean => {
      examinedStructs.add(struct);
      const takers = sharers.filter(({ unit, record }) => (unit.crossings.get(record)?.length ?? 0) > 0);
      return (takers.length > 0 ? takers : sharers).some(mattersIn);
    };
    return { isDirect: true, sizeMatters: () => (matters ??= decide()) };
  }

  private adaptedPairs(): Pair[] {
    const { hosts, hostStructs, configuration } = this.project;
    const sharing: Sharing = { isDirect: true, sizeMatters: () => true };
    const pairs = new Map<string, Pair>();
    for (const root of hosts.roots()) {
      for (const { device, host } of hosts.unit(root)?.adapted ?? []) {
        if (pairs.has(declarationKey(device))) continue;
        const targets = configuration.targets(root);
        const readings = hostStructs.readings({ record: host, root }, targets.hosts);
        pairs.set(declarationKey(device), {
          device,
          deviceTarget: targets.device,
          host,
          readings,
          reason: adaptedReason,
          sharing,
        });
      }
    }
    return [...pairs.values()];
  }
}
