import type { Declarations } from "../frontends/c/unit";
import { remember } from "../model/collections";

/** What outlives a unit of one of its stretches. Functions are most of the memory, and are read again when needed. */
export type KeptTypes = Pick<Declarations, "records" | "aliases">;

const keptByPart: WeakMap<Declarations, KeptTypes> = new WeakMap();

export function keptTypes(parts: readonly Declarations[]): KeptTypes[] {
  return parts
    .filter(({ records, aliases }) => records.length + aliases.length > 0)
    .map((part) => remember(keptByPart, part, () => ({ records: part.records, aliases: part.aliases })));
}
