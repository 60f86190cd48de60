// The types that are kept of a unit once it is closed. Units that read a header alike share the objects.
import type { Declarations } from "../languages/c/unit";
import { remember } from "../base/collections";
import { firstReading } from "./same-types";

/** What outlives a unit of one of its stretches. Functions are most of the memory, and are read again when needed. */
export type KeptTypes = Pick<Declarations, "records" | "aliases">;

const keptByPart: WeakMap<Declarations, KeptTypes> = new WeakMap();

function kept(parts: readonly Declarations[], keep: (part: Declarations) => KeptTypes): KeptTypes[] {
  return parts
    .filter(({ records, aliases }) => records.length + aliases.length > 0)
    .map((part) => remember(keptByPart, part, () => keep(part)));
}

/** The unit's own objects, by which its kernels' parameters name them. */
export function keptDeviceTypes(parts: readonly Declarations[]): KeptTypes[] {
  return kept(parts, ({ records, aliases }) => ({ records, aliases }));
}

export function keptHostTypes(parts: readonly Declarations[]): KeptTypes[] {
  return kept(parts, ({ records, aliases }) => ({
    records: records.map(firstReading),
    aliases: aliases.map(firstReading),
  }));
}
