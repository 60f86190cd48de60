// Joins each struct's own pairing into one list, with the twins that are nested in those.
import { remember } from "../../model/collections";
import type { Pair, Unpaired } from "../../model/pair";
import { innermostElement, type RecordType } from "../../model/types";
import { comparePair } from "../../pairing/compare";
import { declarationKey } from "./host-structs";

export interface Pairing {
  readonly pairs: readonly Pair[];
  readonly unpaired: readonly Unpaired[];
}

export const oneDeclaration: string = "one declaration read by both sides";

// Findings are kept by pair, so a pair that has not changed must stay the same object.
const nestedPairs: WeakMap<Pair, readonly Pair[]> = new WeakMap();
const sharedPairs: WeakMap<Pair, Pair> = new WeakMap();
const pairKeys: WeakMap<Pair, string> = new WeakMap();

export function assemble(
  own: readonly Pairing[],
  adapted: readonly Pair[],
  identityOf: (record: RecordType) => string,
): Pairing {
  const generated = new Set(adapted.map(({ device }) => declarationKey(device)));
  const isWritten = ({ device }: Pair | Unpaired): boolean => !generated.has(declarationKey(device));
  const candidates = [...adapted, ...own.flatMap((one) => one.pairs).filter(isWritten)];
  const unpaired = own.flatMap((one) => one.unpaired).filter(isWritten);

  const pairs = new Map<string, Pair>();
  const paired = new Set<string>();
  const add = (first: readonly Pair[]): void => {
    const queue = [...first];
    for (const pair of queue) {
      const key = remember(pairKeys, pair, () => `${identityOf(pair.device)}\0${declarationKey(pair.host)}`);
      if (pairs.has(key)) continue;
      pairs.set(key, pair);
      paired.add(identityOf(pair.device));
      queue.push(...nestedIn(pair));
    }
  };
  add(candidates.filter((pair) => pair.sharing));
  const insideUnpaired = new Set(unpaired.flatMap(({ device }) => recordsIn(device)).map(declarationKey));
  const rest = candidates.filter(
    (pair) => !pair.sharing && (!paired.has(identityOf(pair.device)) || pair.reason === oneDeclaration),
  );
  add(
    rest
      .filter((pair) => pair.reason === oneDeclaration && insideUnpaired.has(declarationKey(pair.device)))
      .map((pair) => asShared(pair)),
  );
  add(rest);
  return {
    pairs: [...pairs.values()].filter(({ device }) => device.name !== ""),
    unpaired: unpaired.filter(({ device }) => !paired.has(identityOf(device))),
  };
}

function asShared(pair: Pair): Pair {
  return remember(sharedPairs, pair, () => ({ ...pair, sharing: { isDirect: false, sizeMatters: () => true } }));
}

function nestedIn(parent: Pair): readonly Pair[] {
  return remember(nestedPairs, parent, () =>
    comparePair(parent).nested.map(({ device, host, readings, field, isInArray }) => ({
      device,
      deviceTarget: parent.deviceTarget,
      host,
      readings,
      reason:
        declarationKey(device) === declarationKey(host)
          ? oneDeclaration
          : parent.device.name === ""
            ? parent.reason
            : `member \`${field.name}\` of \`${parent.device.name}\` and its twin`,
      sharing: parent.sharing && { isDirect: false, sizeMatters: () => isInArray },
    })),
  );
}

function recordsIn(outer: RecordType): RecordType[] {
  const records = new Set([outer]);
  for (const { fields } of records) {
    for (const { type } of fields) {
      const inner = innermostElement(type);
      if (inner.kind === "record") records.add(inner);
    }
  }
  return [...records].slice(1);
}
