// The other pairs that a change to a struct concerns. They are indexed once, so a fix does not look at all of them.
import { groupBy, remember } from "../../base/collections";
import type { Pair } from "../../model/pair";
import { placeKey } from "../../base/source";
import type { Target } from "../../model/targets";
import { type RecordType, sideOf } from "../../model/types";
import { recordsIn } from "../editing/lists";
import type { FixContext } from "../fix";

const recordKeys: WeakMap<RecordType, string> = new WeakMap();

/** The same for a struct's text, whichever side, unit or target it was read for. */
export function recordKey(record: RecordType): string {
  return remember(recordKeys, record, () => placeKey(record.bodyPlace));
}

/** Each pair under the key of every struct that either twin is or holds. */
const indexes: WeakMap<readonly Pair[], ReadonlyMap<string, readonly Pair[]>> = new WeakMap();

export function pairsHolding(key: string, { pairs }: FixContext): readonly Pair[] {
  const keysOf = ({ device, host }: Pair): Set<string> =>
    new Set([...recordsIn(device), ...recordsIn(host)].map(recordKey));
  return remember(indexes, pairs, () => groupBy(pairs, keysOf)).get(key) ?? [];
}

export function pairsOf(device: RecordType, context: FixContext): Pair[] {
  const key = recordKey(device);
  return pairsHolding(key, context).filter((pair) => recordKey(pair.device) === key);
}

/** The pairs, and those that share a struct with them: a change to one copy of a struct concerns all its twins. */
export function withRelatives(pairs: readonly Pair[], context: FixContext): Pair[] {
  const family = new Set(pairs);
  const followed = new Set<string>();
  const nameOf = (record: RecordType): string => `${recordKey(record)} ${record.name}`;
  for (const { device, host } of family) {
    for (const record of [device, host]) {
      const name = nameOf(record);
      if (followed.has(name)) continue;
      followed.add(name);
      for (const other of pairsHolding(recordKey(record), context)) {
        if (other.sharing && (nameOf(other.device) === name || nameOf(other.host) === name)) family.add(other);
      }
    }
  }
  return [...family];
}

/** The struct as each chosen target of its side reads it. One that is in no pair was read for the first host alone. */
export function readingsOf(record: RecordType, context: FixContext): { record: RecordType; target: Target }[] {
  if (sideOf(record.language) === "device") return [{ record, target: context.device }];
  const key = recordKey(record);
  const readings = pairsHolding(key, context).flatMap((pair) => pair.readings);
  return context.hosts.map((target) => {
    const held = readings.flatMap((each) => (each.target === target ? recordsIn(each.record) : []));
    return { record: held.find((each) => recordKey(each) === key && each.name === record.name) ?? record, target };
  });
}
