// The queries on twins: every device struct, each one's host twins, and what kernels do with those that are shared.
// Each struct is paired in a cell of its own, so an edit redoes only the pairings that it can change.
import { inBlocks } from "../../base/blocks";
import { groupBy } from "../../base/collections";
import type { Containment } from "../../base/containment";
import { sameItems, saved, savedAsIs } from "../../base/equality";
import type { Memo } from "../../base/memo";
import type { Input } from "../../base/memo-cells";
import type { Configuration } from "../../builds/configuration";
import type { DeviceUnits } from "../../builds/device-units";
import type { HostUnits } from "../../builds/host-units";
import type { KernelOptionFinder } from "../../builds/kernel-options";
import { pathOfRoot, type RootId } from "../../builds/root-id";
import type { Files } from "../../index/files";
import type { Inventory } from "../../index/inventory";
import type { WorkspaceIndex } from "../../index/workspace-index";
import type { BoundTwins, NotCompared, Pair } from "../../model/pair";
import type { RecordType } from "../../model/types";
import type { KernelUses } from "../kernel-code/kernel-uses";
import { assemble, notCompared, type OwnPairing, type Pairing } from "./assemble-pairs";
import { deviceStructsOf, joinDeviceStructs, sameDeviceStruct, type DeviceStruct } from "./device-structs";
import { HostCode } from "./host-code";
import type { HostStructs } from "./host-structs";
import { declarationKey, deviceIdentities } from "./identity";
import { nameStem } from "../../base/name-words";
import { fileNameParts } from "./likeness";
import { LookAlikes } from "./look-alikes";
import { pairingOf, type PairingInputs, settledPairsOf } from "./pairing";
import { withReadPadding } from "./read-padding";
import { refoundTwins } from "./refound";
import { StructUses } from "./struct-uses";

export interface TwinInputs {
  readonly containment: Containment;
  readonly memo: Memo;
  readonly files: Pick<Files, "source" | "folders" | "open">;
  readonly configuration: Pick<Configuration, "targets" | "configFor" | "firstHost">;
  readonly index: Pick<WorkspaceIndex, "of" | "filesWithIdentifier">;
  readonly inventory: Inventory;
  readonly options: Pick<KernelOptionFinder, "loadersOf">;
  readonly devices: Pick<
    DeviceUnits,
    "firstRoots" | "roots" | "unit" | "rootsReading" | "rootsWithKernel" | "filesNamingKernels"
  >;
  readonly hosts: Pick<HostUnits, "roots" | "rootsReading" | "unit">;
  readonly hostStructs: HostStructs;
  readonly kernelUses: KernelUses;
  readonly boundTwins: () => readonly BoundTwins[];
}

const nothing: OwnPairing = { pairs: [], unpaired: [], isSure: false };

/** A part of a name that more files have, such as `pure` in `m100-pure.cl`, ties no two of them together. */
const filesOfOneTopic = 12;

function sameGeneratedPair(a: Pair, b: Pair): boolean {
  return (
    a.device === b.device && sameItems(a.readings, b.readings, (x, y) => x.record === y.record && x.target === y.target)
  );
}

function sameBinding(a: BoundTwins, b: BoundTwins): boolean {
  return a.device === b.device && a.host === b.host && a.kernel === b.kernel && a.parameter === b.parameter;
}

export class Twins {
  readonly structs: () => ReadonlyMap<string, DeviceStruct>;
  /** One struct's own pairing, by its key in `structs`. */
  readonly pairingOf: (key: string) => OwnPairing;
  readonly all: () => Pairing;
  readonly notCompared: () => readonly NotCompared[];
  readonly uses: StructUses;
  /** Whether host code has anything to disagree with. If not, host files are never parsed. */
  readonly mayHavePairs: () => boolean;
  private readonly search: PairingInputs;
  private readonly supposedBindings: Input<readonly BoundTwins[] | undefined>;

  constructor(private readonly inputs: TwinInputs) {
    const { memo, index, inventory, devices, kernelUses } = inputs;
    const blocks = inBlocks(memo, devices.roots, (roots) => deviceStructsOf(inputs, roots));
    this.structs = memo.cell(() => joinDeviceStructs(inputs, blocks()));
    const struct = memo.keyed((key) => this.structs().get(key), saved(sameDeviceStruct));
    this.supposedBindings = memo.input<readonly BoundTwins[] | undefined>(undefined);
    const search = (this.search = this.pairingInputs());
    this.pairingOf = memo.keyed((key) => {
      const found = struct(key);
      if (!found) return nothing;
      const { name, place } = found.record;
      return inputs.containment.contained(
        `the twin of ${name} in`,
        place.source.path,
        () => pairingOf(search, found, key),
        nothing,
      );
    }, savedAsIs);
    const mayBeLoaded = (root: RootId): boolean =>
      inventory.filesNaming(pathOfRoot(root)).length > 0 || search.composesFileNames();
    this.uses = new StructUses({ memo, devices, kernelUses, struct, mayBeLoaded });

    const generated = memo.cell(
      () => this.generatedPairs(),
      (a, b) => sameItems(a, b, sameGeneratedPair),
    );
    const mayHaveGenerated = memo.cell(() => index.filesWithIdentifier("BOOST_COMPUTE_ADAPT_STRUCT").length > 0);
    this.mayHavePairs = memo.cell(
      () => devices.firstRoots().length + inventory.deviceFiles().length > 0 || mayHaveGenerated(),
    );
    const keys = memo.cell(() => [...this.structs().keys()], sameItems);
    const telling = inBlocks(memo, keys, (block) =>
      block.map(this.pairingOf).filter(({ pairs, unpaired }) => pairs.length + unpaired.length > 0),
    );
    this.all = memo.cell(() => {
      const own = telling().flat();
      const { pairs, ...rest } = assemble(own, mayHaveGenerated() ? generated() : [], deviceIdentities(inputs));
      return { ...rest, pairs: pairs.map((pair) => withReadPadding(pair, kernelUses)) };
    });
    this.notCompared = memo.cell(() => notCompared(this.all()));
  }

  /** Of the structs that are accepted, the pairs that `all` has whatever else is read or traced. */
  settledPairs(accepts: (record: RecordType) => boolean): Pair[] {
    return [...this.structs()]
      .flatMap(([key, struct]) => (accepts(struct.record) ? settledPairsOf(this.search, struct, key) : []))
      .map((pair) => withReadPadding(pair, this.inputs.kernelUses));
  }

  /**
   * Answers as if the host still bound what it did before some edits, and so without a trace. Gives nothing if one of
   * those structs is gone.
   */
  supposing<Answer>(earlier: readonly BoundTwins[], question: () => Answer): Answer | undefined {
    const bindings = refoundTwins(
      earlier,
      [...this.structs().values()],
      this.inputs.hostStructs.all(),
      this.inputs.files,
    );
    if (!bindings) return undefined;
    this.supposedBindings.set(bindings);
    try {
      return question();
    } finally {
      this.supposedBindings.set(undefined);
    }
  }

  private pairingInputs(): PairingInputs {
    const { memo, inventory, configuration, options, devices, hosts, hostStructs } = this.inputs;
    const boundTwins = (): readonly BoundTwins[] => this.supposedBindings.get() ?? this.inputs.boundTwins();
    const byStem = memo.cell(() => groupBy([...this.structs().values()], ({ record }) => [nameStem(record.name)]));
    const isLoaded = ({ record, sharers }: DeviceStruct): boolean =>
      [record.place.source.path, ...sharers.map(({ root }) => pathOfRoot(root))].some(
        (path) => options.loadersOf(path).length > 0,
      );
    const filesByPart = memo.cell(() => groupBy(inventory.paths(), (path) => new Set(fileNameParts(path))));
    return {
      ...{ configuration, inventory, options, devices, hosts, hostStructs },
      hostCode: new HostCode(this.inputs),
      lookAlikes: new LookAlikes(memo, hostStructs.all),
      boundTo: memo.index(() => groupBy(boundTwins(), ({ device }) => [declarationKey(device)]), saved(sameBinding)),
      deviceDeclarations: memo.keyed(
        (stem) =>
          (byStem().get(stem) ?? []).map(({ record }) => ({
            key: declarationKey(record),
            path: record.place.source.path,
          })),
        saved((a, b) => sameItems(a, b, (x, y) => x.key === y.key && x.path === y.path)),
      ),
      isInLoadedFile: memo.keyed((name) =>
        (byStem().get(nameStem(name)) ?? []).some((struct) => struct.record.name === name && isLoaded(struct)),
      ),
      isDistinctive: memo.keyed((part) => (filesByPart().get(part)?.length ?? 0) <= filesOfOneTopic),
      composesFileNames: memo.cell(() => inventory.hostFiles().some((path) => inventory.facts(path).composesFileNames)),
    };
  }

  /** The device structs that Boost.Compute writes at run time, with the host structs that they are written from. */
  private generatedPairs(): Pair[] {
    const { hosts, hostStructs, configuration } = this.inputs;
    const pairs = new Map<string, Pair>();
    for (const root of hosts.roots()) {
      for (const { device, host } of hosts.unit(root)?.adapted ?? []) {
        if (pairs.has(declarationKey(device))) continue;
        const targets = configuration.targets(root);
        pairs.set(declarationKey(device), {
          device,
          deviceTarget: targets.device,
          host,
          readings: hostStructs.readings({ record: host, root }, targets.hosts),
          evidence: "generated",
          reason: "adapted by Boost.Compute",
          sharing: { isDirect: true },
        });
      }
    }
    return [...pairs.values()];
  }
}
