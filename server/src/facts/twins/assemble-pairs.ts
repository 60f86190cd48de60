// Joins each struct's own pairing into one list, with the twins that are nested in those.
// Every struct that crosses the boundary, at any depth, ends up compared or among those that were not.
import { distinctBy, remember } from "../../base/collections";
import { placeKey } from "../../base/source";
import { comparePair } from "../../layout/comparison/pair";
import { recordIn } from "../../layout/comparison/records";
import type { NotCompared, Pair, Unpaired } from "../../model/pair";
import type { Field, RecordType } from "../../model/types";
import { declarationKey } from "./identity";

export interface OwnPairing {
  readonly pairs: readonly Pair[];
  readonly unpaired: readonly Unpaired[];
  /** More than names speak for the pairs, so they count even inside a struct that has no twin. */
  readonly isSure: boolean;
}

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
  own: readonly OwnPairing[],
  generated: readonly Pair[],
  identityOf: (record: RecordType) => string,
): Pairing {
  const generatedKeys = new Set(generated.map(({ device }) => declarationKey(device)));
  const isWritten = ({ device }: Pair | Unpaired): boolean => !generatedKeys.has(declarationKey(device));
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
  add([...generated, ...own.flatMap((one) => one.pairs).filter((pair) => pair.sharing && isWritten(pair))]);

  // A struct that one host has a twin for stays unpaired only for another host's rivals.
  const isOpen = (one: OwnPairing, { device }: Unpaired): boolean =>
    one.pairs.length > 0 || !paired.has(identityOf(device));
  const unpaired = own.flatMap((one) => one.unpaired.filter((struct) => isWritten(struct) && isOpen(one, struct)));
  const insideUnpaired = new Set(recordsInside(unpaired.map(({ device }) => device)).map(declarationKey));
  const isLeft = (pair: Pair): boolean =>
    !pair.sharing && isWritten(pair) && (!paired.has(identityOf(pair.device)) || pair.evidence === "declaration");
  const left = own.flatMap((one) => one.pairs.filter(isLeft).map((pair) => ({ pair, isSure: one.isSure })));
  add(
    left.flatMap(({ pair, isSure }) =>
      isSure && insideUnpaired.has(declarationKey(pair.device)) ? asShared(pair) : [],
    ),
  );
  add(left.map(({ pair }) => pair));
  return { pairs: [...pairs.values()].filter(({ device }) => device.name !== ""), unpaired };
}

function whyUnpaired({ isCrowded, rivals }: Unpaired): string {
  if (isCrowded) return "too many host structs look like its twin";
  return rivals.length > 0 ? `${rivals.length} possible twins disagree` : "no host twin was found";
}

/** The shared structs that were not compared on every chosen host, with all the structs inside them that were not. */
export function notCompared({ pairs, unpaired }: Pairing): NotCompared[] {
  const problemOf = (pair: Pair): string | undefined =>
    comparePair(pair).hosts.find((host) => host.problem)?.problem?.reason;
  const shared = pairs.filter(({ sharing }) => sharing);
  const outermost = [
    ...shared
      .filter((pair) => pair.sharing?.isDirect && comparePair(pair).unknownOn.length > 0)
      .map((pair) => ({ record: pair.device, reason: problemOf(pair) ?? "", outermost: pair.device })),
    ...unpaired.map((struct) => ({ record: struct.device, reason: whyUnpaired(struct), outermost: struct.device })),
  ];
  if (outermost.length === 0) return [];
  let problems: ReadonlyMap<string, string | undefined> | undefined;
  const inner = outermost.flatMap(({ record: outer }) =>
    recordsInside([outer]).flatMap((record) => {
      const key = declarationKey(record);
      problems ??= new Map(shared.map((pair) => [declarationKey(pair.device), problemOf(pair)]));
      const reason = problems.has(key) ? problems.get(key) : `it is part of \`${outer.name}\`, which was not compared`;
      return reason === undefined || record.name === "" ? [] : { record, reason, outermost: outer };
    }),
  );
  return distinctBy([...outermost, ...inner], ({ record }) => `${placeKey(record.place)} ${record.name}`);
}

function asShared(pair: Pair): Pair {
  return remember(sharedPairs, pair, () => ({ ...pair, sharing: { isDirect: false, isInArray: true } }));
}

function nestedIn(parent: Pair): readonly Pair[] {
  return remember(nestedPairs, parent, () =>
    comparePair(parent).nested.map(({ device, host, readings, field, isInArray }): Pair => {
      const isOneDeclaration = declarationKey(device) === declarationKey(host);
      return {
        device,
        deviceTarget: parent.deviceTarget,
        host,
        readings,
        evidence: isOneDeclaration ? "declaration" : "nested",
        reason: isOneDeclaration ? oneDeclaration : asMemberOf(parent, field),
        sharing: parent.sharing && { isDirect: false, isInArray, structKey: parent.sharing.structKey },
      };
    }),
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
