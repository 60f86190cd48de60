// Finds all the twins of one device struct: one for each host of its kernels, by the strongest evidence that each has.
import { distinctBy } from "../../base/collections";
import type { Configuration } from "../../builds/configuration";
import { kindOf } from "../../index/file-kinds";
import { shapeOf } from "../../layout/shape-key";
import type { BoundTwins, Pair, Sharing, TwinEvidence, Unpaired } from "../../model/pair";
import type { PairPattern, StructPattern } from "../../model/settings";
import { namesOf, type RecordType } from "../../model/types";
import { oneDeclaration, type OwnPairing } from "./assemble-pairs";
import { Chooser, type Choice } from "./choose";
import { wellPlaced } from "./crowds";
import { isUndefined, type DeviceStruct } from "./device-structs";
import { Evidence, type EvidenceInputs } from "./evidence";
import type { HostStruct, HostStructs } from "./host-structs";
import { declarationKey } from "./identity";
import { KernelHosts, type KernelHostInputs } from "./kernel-hosts";
import { nameStem, withoutArguments, withoutScopes } from "../../base/name-words";
import { hasOpenClMembers } from "./likeness";
import type { LookAlikes, Thinning } from "./look-alikes";
import { reasonFor, type Match } from "./match";

export type PairingInputs = EvidenceInputs &
  KernelHostInputs & {
    readonly configuration: Pick<Configuration, "configFor">;
    readonly hostStructs: Pick<HostStructs, "all" | "declaredAt" | "boundAt">;
    readonly lookAlikes: LookAlikes;
    /** By the device struct's `declarationKey`. */
    readonly boundTo: (declaration: string) => readonly BoundTwins[];
  };

interface Twin {
  readonly host: HostStruct;
  readonly evidence: TwinEvidence;
  readonly reason: string;
  /** The host reads it, but transfers another struct. */
  readonly staysOnHost?: boolean;
}

function byNames(match: Match): Twin {
  return { host: match.host, evidence: "names", reason: reasonFor(match) };
}

export function matches(
  pattern: StructPattern,
  record: RecordType,
  names: readonly string[] = namesOf(record),
): boolean {
  const isNamed = names.some((name) => [name, withoutArguments(name), record.within + name].includes(pattern.struct));
  return isNamed && pattern.matchesFile(record.place.source.path);
}

/** The host's side of the patterns that name this device struct. */
function patternsFor(device: RecordType, patterns: readonly PairPattern[]): StructPattern[] {
  return patterns.filter((pattern) => matches(pattern.device, device)).map(({ host }) => host);
}

function searchFor(inputs: PairingInputs, struct: DeviceStruct, structKey: string): TwinSearch {
  return new TwinSearch(inputs, struct, struct.sharers.length > 0 ? { isDirect: true, structKey } : undefined);
}

export function pairingOf(inputs: PairingInputs, struct: DeviceStruct, structKey: string): OwnPairing {
  return searchFor(inputs, struct, structKey).run();
}

/** Those of its pairs that neither a traced call nor a struct elsewhere in the workspace can take back. */
export function settledPairsOf(inputs: PairingInputs, struct: DeviceStruct, structKey: string): readonly Pair[] {
  return struct.sharers.length > 0 ? searchFor(inputs, struct, structKey).settled().pairs : [];
}

class TwinSearch {
  private readonly device: RecordType;
  private readonly facts: Evidence;
  private readonly chooser: Chooser;
  private readonly denied: readonly StructPattern[];
  /** The host's reading of the device struct's own declaration. */
  private readonly declared: HostStruct | undefined;
  private isThinned: boolean = false;

  constructor(
    private readonly inputs: PairingInputs,
    struct: DeviceStruct,
    private readonly sharing: Sharing | undefined,
  ) {
    const { lookAlikes, configuration, hostStructs } = inputs;
    const device = (this.device = struct.record);
    const kernelHosts = new KernelHosts(inputs, struct);
    this.facts = new Evidence(inputs, device, kernelHosts);
    this.denied = patternsFor(device, configuration.configFor(device.place.source.path).notPairs);
    this.declared = hostStructs.declaredAt(device);
    const thin: Thinning = (crowd) => wellPlaced(crowd, kernelHosts.whereabouts());
    const thinAndNote: Thinning = (crowd) => {
      this.isThinned = true;
      return thin(crowd);
    };
    this.chooser = new Chooser(this.facts, {
      namesakes: () => lookAlikes.namesakes(device, thin).filter((host) => this.isFree(host)),
      resembling: () => lookAlikes.resembling(device, thinAndNote).filter((host) => this.isFree(host)),
    });
  }

  run(): OwnPairing {
    const configured = this.configured();
    if (configured.length > 0) return this.result(configured);
    const declared = this.sharedDeclaration();
    const certain = declared ? this.besideDeclaration(declared) : this.bound();
    const overall = certain.length === 0 ? this.chooser.likeliest() : undefined;
    const twins = this.withSpecialisations(overall?.winner ? [byNames(overall.winner)] : certain);
    if (!this.sharing) return this.result(twins);

    const undecided = this.addOtherHosts(twins);
    if (!declared) twins.push(...this.settledByNames(twins));
    return this.result(twins, twins.length === 0 ? overall : undecided);
  }

  /** `run` gives each of these, whatever is bound. */
  settled(): OwnPairing {
    if (this.patterns().length > 0) return this.result(this.configured());
    const declared = this.sharedDeclaration();
    if (declared) return this.result(this.facts.isTransferred(declared.host) ? [declared] : []);
    return this.result(this.settledByNames([]));
  }

  /** The twins that their own file or the kernel's loader vouches for. */
  private settledByNames(known: readonly Twin[]): Twin[] {
    const { chooser, inputs } = this;
    const sized = chooser.sizedByLoader();
    const isNew = sized && !known.some(({ host }) => host.record === sized.host.record);
    const unrivalled = isNew && chooser.isUnrivalled(sized, inputs.hostStructs.all()) ? [sized] : [];
    return [...chooser.forNumberedKernel(), ...unrivalled].map(byNames);
  }

  /** The declaration that both sides read, after whatever the host uploads in its place. */
  private besideDeclaration(declared: Twin): Twin[] {
    const { facts, chooser } = this;
    const bound = this.bound();
    const match = this.sharing && bound.length === 0 ? chooser.uploadedFor(declared.host) : undefined;
    const others = match ? [byNames(match)] : bound.filter(({ host }) => host.record !== declared.host.record);
    const isReplaced = others.length > 0 && others.length >= bound.length && !facts.isTransferred(declared.host);
    return [...others, { ...declared, staysOnHost: isReplaced }];
  }

  /**
   * Where a run-time switch picks the kernel's members, the host's template has a specialisation for each build.
   * All are twins, in the order of their file, and the members before the switch are compared with each.
   */
  private withSpecialisations(twins: Twin[]): Twin[] {
    if (this.device.certainFields === undefined) return twins;
    return twins.flatMap((twin) => {
      const { name, place } = twin.host.record;
      const template = withoutArguments(name);
      if (template === name) return twin;
      const isSibling = ({ record }: HostStruct): boolean =>
        withoutArguments(record.name) === template && record.place.source === place.source && record.fields.length > 0;
      const reason = `a specialisation of \`${template}\`, which is its twin`;
      return this.inputs.lookAlikes
        .named(template)
        .filter((host) => host.record === twin.host.record || (isSibling(host) && this.isAllowed(host)))
        .map((host): Twin => (host.record === twin.host.record ? twin : { host, evidence: "names", reason }));
    });
  }

  /** Adds a twin for each loader that sees none yet. Gives the choice that one of them left open, if any. */
  private addOtherHosts(twins: Twin[]): Choice | undefined {
    const { loaders } = this.facts.kernelHosts;
    let undecided: Choice | undefined;
    for (const loader of loaders.length > 1 ? loaders : []) {
      if (twins.some(({ host }) => this.facts.loadersSeeing(host).includes(loader))) continue;
      const choice = this.chooser.forLoader(loader);
      if (choice.winner) twins.push(byNames(choice.winner));
      else if (choice.rivals.length > 0) undecided ??= choice;
    }
    return undecided;
  }

  private isAllowed(host: HostStruct): boolean {
    return !this.denied.some((pattern) => matches(pattern, host.record, host.names));
  }

  /** Whether names may pair it with this struct, as against its being another device struct's twin. */
  private isFree(host: HostStruct): boolean {
    const { record } = host;
    // What the host reads from a device file is the twin of that file's own struct.
    if (!this.isAllowed(host) || record === this.declared?.record || kindOf(record.place.source.path) === "device")
      return false;
    const stem = nameStem(record.name);
    const namesakes = this.inputs.deviceDeclarations(stem);
    if (this.declared && namesakes.some(({ key }) => key === declarationKey(record))) return false;
    return (
      this.sharing !== undefined ||
      namesakes.length === 0 ||
      namesOf(this.device).some((name) => nameStem(name) === stem)
    );
  }

  private patterns(): StructPattern[] {
    return patternsFor(this.device, this.inputs.configuration.configFor(this.device.place.source.path).pairs);
  }

  private configured(): Twin[] {
    const { lookAlikes } = this.inputs;
    return this.patterns()
      .flatMap((pattern) =>
        lookAlikes.named(withoutScopes(pattern.struct)).filter((host) => matches(pattern, host.record, host.names)),
      )
      .map((host) => ({ host, evidence: "config", reason: "named in the config" }));
  }

  private bound(): Twin[] {
    const { configuration, hostStructs, boundTo } = this.inputs;
    const { device } = this;
    const shape = (record: RecordType): string =>
      shapeOf(record, configuration.targets(device.place.source.path).device);
    return boundTo(declarationKey(device)).flatMap((binding): Twin | [] => {
      const host = shape(binding.device) === shape(device) ? hostStructs.boundAt(binding.host) : undefined;
      const reason = `bound to \`${binding.parameter}\` of \`${binding.kernel}\``;
      return host && this.isAllowed(host) ? { host, evidence: "binding", reason } : [];
    });
  }

  private sharedDeclaration(): Twin | undefined {
    const { declared: host, facts, device } = this;
    if (!host || !this.isAllowed(host)) return undefined;
    const layouts = (): number =>
      this.inputs.deviceDeclarations(nameStem(device.name)).filter(({ key }) => key === declarationKey(device)).length;
    // Units give the declaration several layouts, and this kernel's host does not read it at all.
    const isOtherBuild =
      facts.kernelHosts.hasLoader && facts.verdict(host) === "differs" && !facts.isSeenByLoader(host) && layouts() > 1;
    return isOtherBuild ? undefined : { host, evidence: "declaration", reason: oneDeclaration };
  }

  private result(found: readonly Twin[], undecided?: Choice): OwnPairing {
    const { facts, sharing } = this;
    const twins = distinctBy(found, ({ host }) => host.record);
    const pairs = twins.map(({ host, evidence, reason, staysOnHost }): Pair => ({
      ...facts.readingOf(host),
      evidence,
      reason,
      sharing: staysOnHost ? undefined : sharing,
    }));
    const isSure = ({ host, evidence }: Twin): boolean => evidence !== "names" || hasOpenClMembers(host.record);
    return { pairs, unpaired: undecided ? this.unpaired(undecided) : [], isSure: twins.every(isSure) };
  }

  private unpaired({ rivals, isCrowded }: Choice): Unpaired[] {
    const { device, sharing, inputs } = this;
    // An undefined type that no struct is named after is most likely a scalar that the host defines.
    const mayBeScalar = isUndefined(device) && device.problem?.missing?.what !== "file";
    if (!sharing || (mayBeScalar && !inputs.lookAlikes.hasNamesake(device))) return [];
    const deviceTarget = inputs.configuration.targets(device.place.source.path).device;
    const records = rivals.map(({ record }) => record);
    return [{ device, deviceTarget, sharing, rivals: records, isCrowded: isCrowded === true || this.isThinned }];
  }
}
