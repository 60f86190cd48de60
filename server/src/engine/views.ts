// The structs of a file with their layouts, for hovers, the panel and the `layout` command.
import { layoutOf } from "../layout/measure";
import { best, distinctBy, groupBy } from "../base/collections";
import type { HostReading, Pair } from "../model/pair";
import { inRealFile } from "../base/source";
import { isDeviceTarget, type Target } from "../model/targets";
import { isUnknown } from "../base/unknown";
import { innermostElement, sideOf, type RecordType } from "../model/types";
import type { StructView, TargetLayout } from "../model/view";
import { comparePair } from "../layout/comparison/pair";
import { shapeOf } from "../layout/shape-key";
import { declarationKey, deviceIdentities } from "../facts/twins/identity";
import { isOfKind, kindOf } from "../index/file-kinds";
import type { HostStructs, Variant } from "../facts/twins/host-structs";
import type { KeptTypes } from "../builds/kept-types";
import { rootId } from "../builds/root-id";
import type { Files } from "../index/files";
import type { Memo } from "../base/memo";
import type { Configuration } from "../builds/configuration";
import type { DeviceUnits } from "../builds/device-units";
import type { HostUnits } from "../builds/host-units";
import type { Twins } from "../facts/twins/twins";
import type { WorkspaceIndex } from "../index/workspace-index";
import { structsNamed } from "./struct-names";

export interface ViewInputs {
  readonly index: Pick<WorkspaceIndex, "filesWithIdentifier">;
  readonly memo: Memo;
  readonly files: Pick<Files, "source" | "folders" | "open">;
  readonly configuration: Pick<Configuration, "targets" | "firstHost">;
  readonly devices: Pick<DeviceUnits, "rootsReading" | "open">;
  readonly hosts: Pick<HostUnits, "rootsReading" | "unit" | "open">;
  readonly hostStructs: Pick<HostStructs, "readings" | "declaredIn">;
  readonly twins: Pick<Twins, "all" | "structs" | "mayHavePairs">;
}

export function hostLayouts(readings: readonly HostReading[]): TargetLayout[] {
  return readings.map(({ target, record }) => ({
    side: "host",
    target,
    layout: isUnknown(record) ? record : layoutOf(record, target),
  }));
}

/** `record` is the twin that was asked about. */
export function viewOfPair(pair: Pair, record: RecordType = pair.device): StructView {
  const { device, deviceTarget: target, sharing, readings } = pair;
  const onDevice: TargetLayout = { side: "device", target, layout: layoutOf(device, target) };
  return { record, pair, sharing, layouts: [onDevice, ...hostLayouts(readings)] };
}

function namedRecordsIn(parts: readonly KeptTypes[], path: string): RecordType[] {
  return parts.flatMap((part) => part.records.filter(({ name, place }) => name !== "" && place.source.path === path));
}

export class Views {
  private readonly pairsOf: (declaration: string) => readonly Pair[];

  constructor(private readonly inputs: ViewInputs) {
    this.pairsOf = inputs.memo.index(() =>
      groupBy(inputs.twins.all().pairs, ({ device, host }) => new Set([declarationKey(device), declarationKey(host)])),
    );
  }

  /** `root` is the unit that a host struct was read in. */
  viewOf(record: RecordType, root: string): StructView {
    const { configuration, hostStructs, twins } = this.inputs;
    const isDevice = sideOf(record.language) === "device";
    const { device, hosts } = configuration.targets(record.place.source.path);
    const key = declarationKey(record);
    const identityOf = deviceIdentities(this.inputs);
    const identity = isDevice && identityOf(record);
    const pairs = this.pairsOf(key).filter((pair) =>
      isDevice ? identityOf(pair.device) === identity : declarationKey(pair.host) === key,
    );
    const [pair] = best(pairs, (one) => (one.sharing ? 1 + Number(comparePair(one).differsOn.length > 0) : 0));
    if (pair) return viewOfPair(pair, isDevice ? pair.device : pair.host);
    if (!isDevice) return { record, layouts: hostLayouts(hostStructs.readings({ record, root }, hosts)) };
    const sharing = twins.all().unpaired.find((one) => declarationKey(one.device) === key)?.sharing;
    return { record, sharing, layouts: [{ side: "device", target: device, layout: layoutOf(record, device) }] };
  }

  structsIn(path: string, target?: Target): StructView[] {
    const views = target === undefined ? this.allViews(path) : this.viewsOn(path, target);
    return views.sort((a, b) => inRealFile(a.record.place).start - inRealFile(b.record.place).start);
  }

  structsNamed(name: string): StructView[] {
    const { twins, index } = this.inputs;
    const onDevice = [...twins.structs().values()].map(({ record }) => record);
    return structsNamed(name, {
      known: [...onDevice, ...twins.all().pairs.flatMap(({ device, host }) => [device, host])],
      filesWithIdentifier: index.filesWithIdentifier,
      structsIn: (path) => this.structsIn(path),
    });
  }

  private allViews(path: string): StructView[] {
    const onDevice = this.deviceRecords(path);
    const declared = new Set(onDevice.map(declarationKey));
    const onHost = this.hostVariants(path).filter(({ record }) => !declared.has(declarationKey(record)));
    return [
      ...onDevice.map((record) => this.viewOf(record, path)),
      ...onHost.map(({ record, root }) => this.viewOf(record, root)),
    ];
  }

  private viewsOn(path: string, target: Target): StructView[] {
    const { devices, hosts, hostStructs } = this.inputs;
    if (isDeviceTarget(target)) {
      const roots = devices.rootsReading(path);
      const ids = roots.length > 0 ? roots : kindOf(path) === "header" ? [rootId({ path })] : [];
      // The target need not be the chosen one, and macros or `sizeof` may tell them apart.
      const isChosen = target === this.inputs.configuration.targets(path).device;
      const records =
        isChosen && roots.length > 0
          ? this.deviceRecords(path)
          : ids.slice(0, 1).flatMap((id) => namedRecordsIn(devices.open(id, target)?.unit.parts ?? [], path));
      return records.map((record) => ({
        record,
        layouts: [{ side: "device", target, layout: layoutOf(record, target) }],
      }));
    }
    const known = this.hostVariants(path);
    const roots = known.length > 0 ? new Set(known.map(({ root }) => root)) : kindOf(path) === "device" ? [] : [path];
    const records =
      kindOf(path) === "other"
        ? hostStructs.declaredIn(path)
        : [...roots].flatMap((root) => namedRecordsIn(hosts.unit(root, target)?.parts ?? [], path));
    return distinctBy(records, declarationKey).map((record) => ({
      record,
      layouts: hostLayouts([{ target, record }]),
    }));
  }

  private deviceRecords(path: string): RecordType[] {
    const { twins } = this.inputs;
    const written = [...twins.structs().values()].map(({ record }) => record);
    const records = [...written, ...twins.all().pairs.map(({ device }) => device)];
    const own = records.filter((record) => record.place.source.path === path && record.bodyPlace !== record.place);
    const members = new Set(own.flatMap(({ fields }) => fields.map(({ type }) => innermostElement(type))));
    return distinctBy(
      own.filter((record) => record.name !== "" || !members.has(record)),
      declarationKey,
    );
  }

  private hostVariants(path: string): Variant[] {
    const { hosts, hostStructs, configuration, twins, devices } = this.inputs;
    if (kindOf(path) === "other") return hostStructs.declaredIn(path).map((record) => ({ record, root: path }));
    const readers = twins.mayHavePairs() ? hosts.rootsReading(path) : [];
    const standsAlone =
      readers.length === 0 && isOfKind(path, "c", "c++", "header") && devices.rootsReading(path).length === 0;
    const seen = new Set<KeptTypes>();
    const variants = (standsAlone ? [path] : readers).flatMap((root) => {
      const parts = (hosts.unit(root)?.parts ?? []).filter((part) => !seen.has(part) && seen.add(part));
      return namedRecordsIn(parts, path).map((record) => ({ record, root }));
    });
    const byDeclaration = groupBy(variants, ({ record }) => [declarationKey(record)]);
    return [...byDeclaration.values()].flatMap((group) =>
      best(group, ({ record }) => Number(shapeOf(record, configuration.firstHost) !== "")).slice(0, 1),
    );
  }
}
