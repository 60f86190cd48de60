// What the struct rules hand to their fixes, and the parts of a finding that they all share.
import { describeType } from "../model/describe";
import type { Evidence, Finding, Related } from "../model/finding";
import type { Pair } from "../model/pair";
import { type Place, inRealFile, placeKey } from "../base/source";
import type { HostTarget } from "../model/targets";
import type { Field, RecordType } from "../model/types";
import { listInWords } from "../base/words";

/** Of `layout-mismatch`, `field-mismatch` and `nonportable-field`. */
export interface PairEvidence extends Evidence {
  readonly kind: "pair";
  readonly pair: Pair;
}

/** Of `wasted-padding`. */
export interface PaddingEvidence extends Evidence {
  readonly kind: "padding";
  readonly record: RecordType;
}

export function isPairEvidence(evidence: Evidence | undefined): evidence is PairEvidence {
  return evidence?.kind === "pair";
}

export function isPaddingEvidence(evidence: Evidence | undefined): evidence is PaddingEvidence {
  return evidence?.kind === "padding";
}

/** "on the host" if it is every one of several, else their names. */
export function onHosts(targets: readonly HostTarget[], pair: Pair): string {
  return targets.length > 1 && targets.length === pair.readings.length ? "on the host" : `on ${listInWords(targets)}`;
}

export function structPlaces(...records: RecordType[]): Place[] {
  return records.flatMap((record) => [record.place, record.declarationPlace]);
}

/** Puts a finding on the device's member, or else its struct, and links the host's. */
export function onTwins(
  pair: Pair,
  field: Field | undefined,
  hostField: Field | undefined,
): Pick<Finding, "place" | "struct" | "field" | "related" | "suppressibleAt" | "evidence"> {
  const { device, host } = pair;
  const place = (field ?? device).place;
  const hostPlace = (hostField ?? host).place;
  const hostName = describeType(host);
  const related: Related[] = [];
  if (placeKey(hostPlace) !== placeKey(place)) {
    const member = hostField ? `\`${hostField.name}\` in ` : "";
    related.push({ place: hostPlace, message: `${member}the host's \`${hostName}\``.replace(/^t/, "T"), isTwin: true });
  }
  // An inherited or included member may be written far from its struct.
  if (!inSameFile(place, device.place))
    related.push({ place: device.place, message: `The kernel's \`${describeType(device)}\`` });
  if (!inSameFile(hostPlace, host.place)) related.push({ place: host.place, message: `The host's \`${hostName}\`` });
  const evidence: PairEvidence = { kind: "pair", pair };
  return {
    place,
    struct: device.name,
    field: field?.name,
    related,
    suppressibleAt: structPlaces(device, host),
    evidence,
  };
}

function inSameFile(a: Place, b: Place): boolean {
  return inRealFile(a).source.path === inRealFile(b).source.path;
}
