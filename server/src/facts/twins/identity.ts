// Keys that tell when two records are one declaration, or one declaration with one layout.
import { remember } from "../../base/collections";
import { placeKey } from "../../base/source";
import type { Configuration } from "../../builds/configuration";
import type { Files } from "../../index/files";
import { shapeOf } from "../../layout/shape-key";
import type { DeviceTarget } from "../../model/targets";
import type { RecordType } from "../../model/types";

export interface IdentityInputs {
  readonly configuration: Pick<Configuration, "targets">;
  readonly files: Pick<Files, "folders" | "open">;
}

const declarationKeys: WeakMap<RecordType, string> = new WeakMap();
const identities: Readonly<Record<DeviceTarget, WeakMap<RecordType, string>>> = {
  opencl64: new WeakMap(),
  opencl32: new WeakMap(),
};

/** Equal for one declaration, whichever unit read it. Template instances and macro-made structs share a place. */
export function declarationKey(record: RecordType): string {
  return remember(declarationKeys, record, () => {
    const { name, bodyPlace } = record;
    const templateArguments = /<.*/.exec(name)?.[0];
    return `${placeKey(bodyPlace)} ${templateArguments ?? (bodyPlace.fromMacro ? name : "")}`;
  });
}

/** Gives a key that is equal for readings of one declaration that lie alike. It is good for one revision. */
export function deviceIdentities({ configuration, files }: IdentityInputs): (record: RecordType) => string {
  const targets = new Set(
    [...files.folders.get(), ...files.open.keys()].map((path) => configuration.targets(path).device),
  );
  const [only] = targets.size === 1 ? targets : [];
  return (record) => {
    const device = only ?? configuration.targets(record.place.source.path).device;
    return remember(identities[device], record, () => `${declarationKey(record)}\0${shapeOf(record, device)}`);
  };
}

/** An identity ends in the struct's shape, which is empty if the layout is unknown. */
export function hasKnownLayout(identity: string): boolean {
  return !identity.endsWith("\0");
}
