// Finds each device struct's twin by the strongest evidence there is.
import { addTo, distinctBy, groupBy } from "../../base/collections";
import type { BoundTwins, Pair, Sharing, TwinEvidence } from "../../model/pair";
import type { PairPattern, StructPattern } from "../../model/settings";
import { namesOf, type RecordType } from "../../model/types";
import { chooseTwin, type Choice } from "./choose";
import { withoutArguments } from "./likeness";
import { shapeOf } from "../../layout/shape-key";
import { assemble, oneDeclaration, type Pairing } from "./assemble-pairs";
import { TwinCircumstances } from "./circumstances";
import { wellPlaced } from "./crowds";
import { collectDeviceStructs, deviceIdentities, sameDeviceStruct, type DeviceStruct } from "./device-structs";
import { kindOf } from "../../index/file-kinds";
import { declarationKey, type HostStruct, type Thinning } from "./host-structs";
import { sameItems } from "../../base/memo";
import type { Project } from "../../engine/project";
import { pathOfRoot, type RootId } from "../../builds/root-id";
import { StructUses } from "./struct-uses";
import { Transfers } from "./transfers";

const nothing: Pairing = { pairs: [], unpaired: [] };

/** A host struct, with the evidence for it. */
interface Twin {
  readonly host: HostStruct;
  readonly evidence: TwinEvidence;
  readonly reason: string;
}

type HostTest = (host: HostStruct) => boolean;

function sameAdaptedPair(a: Pair, b: Pair): boolean {
  return (
    a.device === b.device && sameItems(a.readings, b.readings, (x, y) => x.record === y.record && x.target === y.target)
  );
}

/** The host's side of the patterns that name this device struct. */
function patternsFor(device: RecordType, patterns: readonly PairPattern[]): StructPattern[] {
  return patterns.filter((pattern) => matches(pattern.device, device)).map(({ host }) => host);
}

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
  readonly uses: StructUses;
  private readonly boundTo: (declaration: string) => readonly BoundTwins[];

  constructor(private readonly project: Project) {
    const { memo, inventory, files } = project;
    this.structs = memo.cell(() => collectDeviceStructs(project));
    const struct = memo.keyed((key) => this.structs().get(key), sameDeviceStruct);
    this.pairingOf = memo.keyed((key) => {
      const found = struct(key);
      if (!found) return nothing;
      const { name, place } = found.record;
      return project.contained(`the twin of ${name} in`, place.source.path, () => this.pair(key, found), nothing);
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
    const composesNames = memo.cell(() =>
      inventory.hostFiles().some((path) => inventory.facts(path).composesFileNames),
    );
    const mayBeLoaded = (root: RootId): boolean =>
      inventory.filesNaming(pathOfRoot(root)).length > 0 || composesNames();
    this.uses = new StructUses({ memo, devices: project.devices, kernelUses: project.kernelUses, struct, mayBeLoaded });
    this.boundTo = memo.index(
      () => groupBy(project.bindings.twins(), ({ device }) => [declarationKey(device)]),
      (a, b) => a.device === b.device && a.host === b.host && a.kernel === b.kernel && a.parameter === b.parameter,
    );
    const adapted = memo.cell(
      () => this.adaptedPairs(),
      (a, b) => sameItems(a, b, sameAdaptedPair),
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

  private pair(key: string, struct: DeviceStruct): Pairing {
    const { record: device } = struct;
    const { configuration } = this.project;
    const { path } = device.place.source;
    const facts = new TwinCircumstances(this.project, struct);
    const sharing = struct.sharers.length > 0 ? { isDirect: true, structKey: key } : undefined;
    const denied = patternsFor(device, configuration.configFor(path).notPairs);
    const isAllowed: HostTest = (host) => !denied.some((pattern) => matches(pattern, host.record, host.names));
    const pairedWith = (twins: readonly Twin[]): Pairing => ({
      pairs: twins.map(({ host, evidence, reason }) => ({ ...facts.twinsWith(host), evidence, reason, sharing })),
      unpaired: [],
    });

    const certain = this.certainTwins(device, facts, isAllowed);
    if (certain.length > 0) return pairedWith(certain);
    const choice = this.chooseByNames(device, facts, isAllowed);
    if ("host" in choice) return pairedWith([{ ...choice, evidence: "names" }]);
    // An undefined type that no host struct is named after is most likely a scalar that the host defines.
    const isUndefined = device.bodyPlace === device.place && device.problem?.missing?.what !== "file";
    if (!sharing || isUndefined) return nothing;
    const rivals = choice.rivals.map(({ record }) => record);
    const deviceTarget = configuration.targets(path).device;
    return { pairs: [], unpaired: [{ device, deviceTarget, sharing, rivals, isCrowded: choice.isCrowded }] };
  }

  /** By the config, else by a declaration that both sides read, else by the calls that bind it. */
  private certainTwins(device: RecordType, facts: TwinCircumstances, isAllowed: HostTest): Twin[] {
    const { hostStructs, configuration } = this.project;
    const { path } = device.place.source;
    const configured = patternsFor(device, configuration.configFor(path).pairs).flatMap((pattern) =>
      hostStructs.named(pattern.struct.replace(/.*::/, "")).filter((host) => matches(pattern, host.record, host.names)),
    );
    if (configured.length > 0)
      return configured.map((host) => ({ host, evidence: "config", reason: "named in the config" }));

    const same = hostStructs.declaredAt(device);
    if (same && isAllowed(same) && !facts.isOtherBuild(same))
      return [{ host: same, evidence: "declaration", reason: oneDeclaration }];

    const shape = (record: RecordType): string => shapeOf(record, configuration.targets(path).device);
    const bound = this.boundTo(declarationKey(device)).flatMap((binding): Twin | [] => {
      const host = shape(binding.device) === shape(device) ? hostStructs.declaredAt(binding.host) : undefined;
      return host && isAllowed(host)
        ? { host, evidence: "binding", reason: `bound to \`${binding.parameter}\` of \`${binding.kernel}\`` }
        : [];
    });
    return distinctBy(bound, ({ host }) => host.record);
  }

  private chooseByNames(device: RecordType, facts: TwinCircumstances, isAllowed: HostTest): Choice<HostStruct> {
    const { hostStructs } = this.project;
    const same = hostStructs.declaredAt(device)?.record;
    // What the host reads from a device file is the twin of that file's own struct.
    const isFree: HostTest = (host) =>
      isAllowed(host) && host.record !== same && kindOf(host.record.place.source.path) !== "device";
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
    const choice = chooseTwin<HostStruct>(device, candidates, facts);
    return "rivals" in choice && isThinned ? { ...choice, isCrowded: true } : choice;
  }

  private adaptedPairs(): Pair[] {
    const { hosts, hostStructs, configuration } = this.project;
    const sharing: Sharing = { isDirect: true };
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
          evidence: "generated",
          reason: "adapted by Boost.Compute",
          sharing,
        });
      }
    }
    return [...pairs.values()];
  }
}
