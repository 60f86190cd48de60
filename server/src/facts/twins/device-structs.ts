// Every device struct of the workspace, once for each distinct layout that units give it.
import { addTo, groupBy, remember } from "../../base/collections";
import { namesOf, type RecordType } from "../../model/types";
import type { DeviceUnit, DeviceUnits, RootId } from "../../builds/device-units";
import { pathOfRoot } from "../../builds/root-id";
import type { KeptTypes } from "../../builds/kept-types";
import { sameData, sameItems } from "../../base/equality";
import type { SourceFile } from "../../base/source";
import { kindOf } from "../../index/file-kinds";
import type { Inventory } from "../../index/inventory";
import type { WorkspaceIndex } from "../../index/workspace-index";
import { writtenNamesIn } from "../../languages/c/as-written";
import { declarationKey, deviceIdentities, hasKnownLayout, type IdentityInputs } from "./identity";
import type { Crossing } from "../../builds/crossings";

export interface DeviceStructInputs extends IdentityInputs {
  readonly devices: Pick<DeviceUnits, "unit" | "rootsReading">;
  readonly index: Pick<WorkspaceIndex, "of" | "filesWithIdentifier">;
  readonly inventory: Pick<Inventory, "mayBeIncluded" | "filesNaming" | "filesNamedBy">;
}

/** A program in which a struct crosses the boundary in its own right. */
export interface Sharer {
  readonly root: RootId;
  readonly hasKernels: boolean;
  readonly crossings: readonly Crossing[];
}

export interface DeviceStruct {
  readonly record: RecordType;
  /** The first program that declares it. */
  readonly root: RootId;
  readonly sharers: readonly Sharer[];
}

interface Building extends DeviceStruct {
  readonly sharers: Sharer[];
}

export function sameDeviceStruct(a: DeviceStruct | undefined, b: DeviceStruct | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  return a.record === b.record && a.root === b.root && sameItems(a.sharers, b.sharers, sameData);
}

const placedNames: WeakMap<RecordType, string> = new WeakMap();
const sharersByUnit: WeakMap<DeviceUnit, ReadonlyMap<RecordType, Sharer>> = new WeakMap();

/** The other device files that use a name which they do not define. */
function borrowersOf({ index }: DeviceStructInputs, name: string, { path }: SourceFile): string[] {
  return index
    .filesWithIdentifier(name)
    .filter((other) => other !== path && kindOf(other) === "device" && !index.of(other).outerNames.includes(name));
}

/**
 * Which structs of a file that stands alone may cross. If it has functions, and other device files use its names, the host
 * joins it to them in some way of its own. Then only what they point to in global memory does.
 */
function mayCross(inputs: DeviceStructInputs, records: RecordType[], source: SourceFile): RecordType[] {
  if (records.length === 0) return records;
  const { functions, structs } = writtenNamesIn(source.text);
  const isBorrowed = (name: string): boolean => borrowersOf(inputs, name, source).length > 0;
  if (functions.size === 0 || ![...functions, ...structs].some(isBorrowed)) return records;
  const isPointedTo = (name: string): boolean =>
    borrowersOf(inputs, name, source).some((other) => inputs.index.of(other).pointees.includes(name));
  return records.filter((record) => namesOf(record).some(isPointedTo));
}

/** A file of declarations that is part of no program that we can see. All its structs count as shared. */
function standsAlone(
  { devices, inventory }: DeviceStructInputs,
  { kernelNames, root: { path }, files, ownFiles }: DeviceUnit,
): boolean {
  if (kernelNames.length > 0 || files.length > ownFiles.length || inventory.mayBeIncluded(path)) return false;
  const isFragment = inventory.filesNaming(path).some((host) => inventory.filesNamedBy(host).length > 1);
  return !isFragment && devices.rootsReading(path).length === 1;
}

/** By their identities. */
export function deviceStructsOf(inputs: DeviceStructInputs, roots: readonly RootId[]): Map<string, DeviceStruct> {
  const { devices } = inputs;
  const identityOf = deviceIdentities(inputs);
  const byRecord = new Map<RecordType, Building>();
  const structs = new Map<string, Building>();
  const structOf = (record: RecordType, unit: DeviceUnit): Building => {
    let struct = byRecord.get(record);
    if (struct) return struct;
    const identity = identityOf(record);
    struct = structs.get(identity) ?? { record, root: unit.id, sharers: [] };
    structs.set(identity, struct);
    byRecord.set(record, struct);
    return struct;
  };

  const seen = new Set<KeptTypes>();
  for (const id of roots) {
    const unit = devices.unit(id);
    if (!unit) continue;
    for (const part of unit.parts) {
      if (seen.has(part)) continue;
      seen.add(part);
      for (const record of part.records) if (record.name !== "") structOf(record, unit);
    }
    const sharerFor = (record: RecordType): Sharer => ({
      root: id,
      hasKernels: unit.kernelNames.length > 0,
      crossings: unit.crossings.get(record) ?? [],
    });
    const crossing = remember(
      sharersByUnit,
      unit,
      () => new Map([...unit.crossings.keys(), ...unit.undefinedTypes].map((record) => [record, sharerFor(record)])),
    );
    for (const [record, sharer] of crossing) structOf(record, unit).sharers.push(sharer);
    if (!standsAlone(inputs, unit)) continue;
    const own = unit.parts
      .flatMap((part) => part.records)
      .filter((record) => record.name !== "" && record.place.source === unit.root && !unit.crossings.has(record));
    for (const record of mayCross(inputs, own, unit.root)) structOf(record, unit).sharers.push(sharerFor(record));
  }
  return structs;
}

/** By a key that outlives edits elsewhere in the struct's file. */
export function joinDeviceStructs(
  { devices }: DeviceStructInputs,
  blocks: readonly ReadonlyMap<string, DeviceStruct>[],
): Map<string, DeviceStruct> {
  const structs = new Map<string, DeviceStruct>();
  for (const block of blocks) {
    block.forEach((struct, identity) => {
      const first = structs.get(identity);
      if (!first) structs.set(identity, struct);
      else if (struct.sharers.length > 0)
        structs.set(identity, { ...first, sharers: first.sharers.concat(struct.sharers) });
    });
  }
  const isFragment = ({ record }: DeviceStruct): boolean => {
    const { path } = record.place.source;
    return devices
      .rootsReading(path)
      .some((id) => pathOfRoot(id) === path && devices.unit(id)?.kernelNames.length === 0);
  };
  return byStableKey(withUndefinedResolved(withoutIncompleteReadings(structs), isFragment));
}

/** A type that a kernel takes but that nothing in its program defines. */
export function isUndefined({ bodyPlace, place }: RecordType): boolean {
  return bodyPlace === place;
}

/** Programs are joined at run time, so an undefined type is the one struct of that name in a file without kernels. */
function withUndefinedResolved(
  structs: readonly DeviceStruct[],
  isFragment: (struct: DeviceStruct) => boolean,
): readonly DeviceStruct[] {
  const undefinedOnes = structs.filter(({ record }) => isUndefined(record));
  if (undefinedOnes.length === 0) return structs;
  const defined = groupBy(structs, ({ record }) => (isUndefined(record) ? [] : namesOf(record)));
  const resolved = new Set<DeviceStruct>();
  const borrowers = new Map<DeviceStruct, Sharer[]>();
  for (const struct of undefinedOnes) {
    const [definition, rival] = defined.get(struct.record.name) ?? [];
    if (!definition || rival || !isFragment(definition)) continue;
    resolved.add(struct);
    for (const sharer of struct.sharers) addTo(borrowers, definition, sharer);
  }
  return structs.flatMap((struct) => {
    const more = borrowers.get(struct);
    return resolved.has(struct) ? [] : more ? { ...struct, sharers: [...struct.sharers, ...more] } : struct;
  });
}

/** A fragment that is read on its own may lack what the whole program gives it. Those with a layout come first. */
function withoutIncompleteReadings(byIdentity: ReadonlyMap<string, DeviceStruct>): DeviceStruct[] {
  const laidOut: DeviceStruct[] = [];
  const unknown: DeviceStruct[] = [];
  for (const [identity, struct] of byIdentity) (hasKnownLayout(identity) ? laidOut : unknown).push(struct);
  const known = new Set(laidOut.map(({ record }) => declarationKey(record)));
  const hasKernel = ({ sharers }: DeviceStruct): boolean => sharers.some(({ hasKernels }) => hasKernels);
  return [...laidOut, ...unknown.filter((struct) => !known.has(declarationKey(struct.record)) || hasKernel(struct))];
}

function byStableKey(structs: readonly DeviceStruct[]): Map<string, DeviceStruct> {
  const byKey = new Map<string, DeviceStruct>();
  const namesakes = new Map<string, number>();
  for (const struct of structs) {
    const { record } = struct;
    const name = remember(placedNames, record, () => `${record.place.source.path}\0${record.name}`);
    const earlier = namesakes.get(name) ?? 0;
    namesakes.set(name, earlier + 1);
    byKey.set(earlier === 0 ? name : `${name}\0${earlier}`, struct);
  }
  return byKey;
}
