// Joins each struct's own pairing into one list, with the twins that are nested in those.
import { remember } from "../../base/collections";
import type { Pair, Unpaired } from "../../model/pair";
import type { Field, RecordType } from "../../model/types";
import { comparePair } from "../../layout/comparison/pair";
import { recordIn } from "../../layout/comparison/records";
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
      for (const nested of nestedIn(pair)) queue.push(nested);
    }
  };
  add(candidates.filter((pair) => pair.sharing));
  const insideUnpaired = new Set(recordsInside(unpaired.map(({ device }) => device)).map(declarationKey));
  const rest = candidates.filter(
    (pair) => !pair.sharing && (!paired.has(identityOf(pair.device)) || pair.evidence === "declaration"),
  );
  add(
    rest
      .filter((pair) => pair.evidence === "declaration" && insideUnpaired.has(declarationKey(pair.device)))
      .map(asShared),
  );
  add(rest);
  return {
    pairs: [...pairs.values()].filter(({ device }) => device.name !== ""),
    unpaired: unpaired.filter(({ device }) => !paired.has(identityOf(device))),
  };
}

function asShared(pair: Pair): Pair {
  return remember(sharedPairs, pair, () => ({ ...pair, sharing: { isDirect: false, isInArray: true } }));
}

function nestedIn(parent: Pair): readonly Pair[] {
  return remember(nestedPairs, parent, () =>
    comparePair(parent).nested.map(({ device, host, readings, field, isInArray }) => ({
      device,
      deviceTarget: parent.deviceTarget,
      host,
      readings,
      evidence: declarationKey(device) === declarationKey(host) ? "declaration" : "nested",
      reason: declarationKey(device) === declarationKey(host) ? oneDeclaration : asMemberOf(parent, field),
      sharing: parent.sharing && { isDirect: false, isInArray, structKey: parent.sharing.structKey },
    })),
  );
}

function asMemberOf({ device, reason }: Pair, field: Field): string {
  return device.name === "" ? reason : `member \`${field.name}\` of \`${device.name}\` and its twin`;
}

/** The structs that any of these hold, at any depth. */
function recordsInside(outer: readonly RecordType[]): RecordType[] {
  const heldBy = ({ fields }: RecordType): RecordType[] => fields.flatMap(({ type }) => recordIn(type) ?? []);
  const records = new Set(outer.flatMap(heldBy));
  for (const record of records) for (const inner of heldBy(record)) records.add(inner);
  return [...records];
}
