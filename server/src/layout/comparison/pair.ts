// The verdict on a pair of twins, for each chosen host. It concerns offsets and sizes only.
import { layoutOf, leadingLayoutOf } from "../measure";
import { remember } from "../../base/collections";
import type { RecordLayout } from "../../model/layout";
import type { HostReading, Pair } from "../../model/pair";
import type { HostTarget, Target } from "../../model/targets";
import { type Unknown, isUnknown, unknown } from "../../base/unknown";
import { type Field, type RecordType, withoutAliases } from "../../model/types";
import { causeOf } from "./cause";
import type { Cause } from "./member-cause";
import { matchByName } from "./member-names";
import { type Difference, type RecordComparison, compareLayouts, recordIn } from "./records";

export { isPaddingName } from "./member-names";
export type { Cause, Difference };

export interface ExplainedDifference {
  readonly difference: Difference;
  readonly cause: Cause;
}

export interface HostComparison {
  readonly target: HostTarget;
  readonly verdict: "agrees" | "differs" | "unknown";
  readonly layout: RecordLayout | Unknown;
  /** Present if both layouts are known, or if the members before an unknown one already differ. */
  readonly details?: RecordComparison;
  /** Present if it differs. */
  readonly first?: ExplainedDifference;
  /** Present if the verdict is unknown. */
  readonly problem?: Unknown;
}

/** The structs that matching members of a pair hold, by value or in an array. */
export interface NestedTwins {
  readonly device: RecordType;
  readonly host: RecordType;
  readonly readings: readonly HostReading[];
  /** The device's member that holds it. */
  readonly field: Field;
  readonly isInArray: boolean;
}

export interface PairComparison {
  readonly device: RecordLayout | Unknown;
  /** In the order of the pair's readings. */
  readonly hosts: readonly HostComparison[];
  readonly agreesOn: readonly HostTarget[];
  readonly differsOn: readonly HostTarget[];
  readonly unknownOn: readonly HostTarget[];
  /** One level down. */
  readonly nested: readonly NestedTwins[];
}

type Twins = Pick<Pair, "device" | "deviceTarget" | "readings" | "readPadding">;

const comparisons: WeakMap<Twins, PairComparison> = new WeakMap();

export function comparePair(pair: Twins): PairComparison {
  return remember(comparisons, pair, () => {
    const device = deviceLayout(pair);
    const hosts = pair.readings.map((reading) => explained(judgeHost(pair, device, reading)));
    const on = (verdict: HostComparison["verdict"]): HostTarget[] =>
      hosts.filter((host) => host.verdict === verdict).map((host) => host.target);
    const nested = nestedTwins(pair, hosts);
    return { device, hosts, agreesOn: on("agrees"), differsOn: on("differs"), unknownOn: on("unknown"), nested };
  });
}

/** The verdict on each host and no more, for a candidate that may never become a pair. */
export function verdictsOn(pair: Twins): HostComparison["verdict"][] {
  const device = deviceLayout(pair);
  return pair.readings.map((reading) => judgeHost(pair, device, reading).verdict);
}

function deviceLayout({ device, deviceTarget, readPadding }: Twins): RecordLayout | Unknown {
  const layout = layoutOf(device, deviceTarget);
  return layout.kind === "known" && readPadding ? { ...layout, readPadding } : layout;
}

/** Compares the members before the first unknown one. Undefined unless that shows a fault. */
function leadingFault(pair: Twins, { target, record }: HostReading): RecordComparison | undefined {
  const knownPart = (whole: RecordType, on: Target): RecordLayout | undefined => {
    const layout = layoutOf(whole, on);
    return layout.kind === "known" ? layout : leadingLayoutOf(whole, on);
  };
  const device = knownPart(pair.device, pair.deviceTarget);
  const host = device && record.kind === "record" ? knownPart(record, target) : undefined;
  const details = device && host && compareLayouts(device, host);
  return (details?.difference ?? details?.misreadings[0]) && details;
}

function judgeHost(pair: Twins, device: RecordLayout | Unknown, reading: HostReading): HostComparison {
  const { target, record } = reading;
  const layout = record.kind === "unknown" ? record : layoutOf(record, target);
  if (device.kind === "unknown" || layout.kind === "unknown") {
    const details = leadingFault(pair, reading);
    if (details?.difference) return { target, layout, details, verdict: "differs" };
    return { target, layout, details, verdict: "unknown", problem: [device, layout].find(isUnknown) };
  }
  const details = compareLayouts(device, layout);
  const { difference, problem } = details;
  if (!difference) return { target, layout, details, verdict: problem ? "unknown" : "agrees", problem };
  return { target, layout, details, verdict: "differs" };
}

function explained(judged: HostComparison): HostComparison {
  const difference = judged.details?.difference;
  if (!difference) return judged;
  return { ...judged, first: { difference, cause: causeOf(difference) } };
}

function nestedTwins(pair: Twins, hosts: readonly HostComparison[]): NestedTwins[] {
  const holdsRecord = ({ type }: Field): boolean => recordIn(type) !== undefined;
  if (pair.device.bases.length === 0 && !pair.device.fields.some(holdsRecord)) return [];
  const holdersByHost = pair.readings.map(({ record }, index): Map<Field, Field> => {
    const details = hosts[index]?.details;
    const twins = details?.device.isPartial || details?.host.isPartial ? undefined : details?.twins;
    if (twins) return new Map(twins.map(({ member, hostMember }) => [member.field, hostMember.field]));
    return record.kind === "unknown" ? new Map<Field, Field>() : sameNamedFields(pair.device, record);
  });
  const holders = new Map(holdersByHost.toReversed().flatMap((holdersOnHost) => [...holdersOnHost]));

  return [...holders].flatMap(([field, hostField]): NestedTwins[] => {
    const [device, host] = [recordIn(field.type), recordIn(hostField.type)];
    if (!device || !host) return [];
    const readings = pair.readings.map(({ target, record }, index): HostReading => {
      // Members that are twins by their offsets on one host are twins on all.
      const members = hosts[index]?.details?.host.members;
      const holder =
        holdersByHost[index]?.get(field) ?? members?.find((member) => member.field.name === hostField.name)?.field;
      const absent =
        record.kind === "unknown"
          ? record
          : unknown(`\`${hostField.name}\` is not a known struct there`, hostField.place);
      return { target, record: (holder && recordIn(holder.type)) ?? absent };
    });
    return [{ device, host, readings, field, isInArray: withoutAliases(field.type).kind === "array" }];
  });
}

/** For twins whose layouts are unknown: the structs inside them may still be known. */
function sameNamedFields(device: RecordType, host: RecordType): Map<Field, Field> {
  const wrapped = (record: RecordType): { field: Field }[] => record.fields.map((field) => ({ field }));
  return new Map([...matchByName(wrapped(device), wrapped(host))].map(([a, b]) => [a.field, b.field]));
}
