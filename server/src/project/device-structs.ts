// Every device struct of the workspace, once for each distinct layout that units give it.
import { addTo, remember } from "../model/collections";
import type { RecordType } from "../model/types";
import { shapeOf } from "../pairing/shape";
import type { DeviceUnit } from "./device-units";
import { declarationKey } from "./host-structs";
import { sameItems } from "./memo";
import type { KeptTypes } from "./kept-types";
import type { Project } from "./project";

export interface DeviceStruct {
  readonly record: RecordType;
  /** The first unit that declares it. */
  readonly unit: DeviceUnit;
  /** The units in which it crosses the boundary in its own right, each with its own reading of it. */
  readonly sharers: readonly { readonly unit: DeviceUnit; readonly record: RecordType }[];
}

interface Building extends DeviceStruct {
  readonly sharers: DeviceStruct["sharers"][number][];
}

export function sameDeviceStruct(a: DeviceStruct | undefined, b: DeviceStruct | undefined): boolean {
  if (!a || !b) return a === b;
  return (
    a.record === b.record && a.unit.id === b.unit.id && sameItems(a.sharers, b.sharers, (x, y) => x.unit === y.unit)
  );
}

const identities: WeakMap<RecordType, Map<string, string>> = new WeakMap();

/** Equal for readings of one declaration that lie alike. */
export function deviceIdentity(project: Project, record: RecordType): string {
  const { device } = project.configuration.targets(record.place.source.path);
  const byTarget = remember(identities, record, () => new Map<string, string>());
  let identity = byTarget.get(device);
  if (identity === undefined)
    byTarget.set(device, (identity = `${declarationKey(record)}\0${shapeOf(record, device)}`));
  return identity;
}

/** A file of declarations that is part of no program that we can see. All its structs count as shared. */
function standsAlone(
  { devices, inventory }: Project,
  { kernelNames, root: { path }, files, ownFiles }: DeviceUnit,
): boolean {
  if (kernelNames.length > 0 || files.length > ownFiles.length || inventory.possibleIncluders(path).length > 0)
    return false;
  const isFragment = inventory.filesNaming(path).some((host) => inventory.filesNamedBy(host).length > 1);
  return !isFragment && devices.rootsReading(path).length === 1;
}

/** By a key that outlives edits elsewhere in the struct's file. */
export function collectDeviceStructs(project: Project): Map<string, DeviceStruct> {
  const { devices } = project;
  const byRecord = new Map<RecordType, Building>();
  const structs = new Map<string, Building>();
  const structOf = (record: RecordType, unit: DeviceUnit): Building => {
    let struct = byRecord.get(record);
    if (struct) return struct;
    const identity = deviceIdentity(project, record);
    struct = structs.get(identity) ?? { record, unit, sharers: [] };
    structs.set(identity, struct);
    byRecord.set(record, struct);
    return struct;
  };

  const seen = new Set<KeptTypes>();
  for (const unit of devices.roots().flatMap((id) => devices.unit(id) ?? [])) {
    for (const part of unit.parts) {
      if (!seen.has(part)) for (const record of part.records) if (record.name !== "") structOf(record, unit);
      seen.add(part);
    }
    const own = standsAlone(project, unit)
      ? unit.parts
          .flatMap((part) => part.records)
          .filter(({ name, place }) => name !== "" && place.source === unit.root)
      : [];
    for (const record of new Set([...unit.crossings.keys(), ...unit.undefinedTypes, ...own]))
      structOf(record, unit).sharers.push({ unit, record });
  }

  // A fragment that is read on its own may lack what the whole program gives it.
  const known = new Set(
    [...structs].filter(([identity]) => !identity.endsWith("\0")).map(([, { record }]) => declarationKey(record)),
  );
  const hasKernel = ({ sharers }: DeviceStruct): boolean => sharers.some(({ unit }) => unit.kernelNames.length > 0);
  const byName = new Map<string, DeviceStruct[]>();
  const isUnknown = ([identity]: readonly [string, unknown]): number => Number(identity.endsWith("\0"));
  for (const [identity, struct] of [...structs].sort((a, b) => isUnknown(a) - isUnknown(b))) {
    if (identity.endsWith("\0") && known.has(declarationKey(struct.record)) && !hasKernel(struct)) continue;
    addTo(byName, `${struct.record.place.source.path}\0${struct.record.name}`, struct);
  }
  return new Map(
    [...byName].flatMap(([name, group]) => group.map((struct, index) => [`${name}\0${index}`, struct] as const)),
  );
}
