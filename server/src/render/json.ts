// The JSON that `check`, `kernels` and `layout` print. Scripts depend on it: keys may be added, never changed.
import { remember } from "../base/collections";
import { layoutOf } from "../layout/measure";
import type { Finding } from "../model/finding";
import type { MemberLayout } from "../model/layout";
import type { Pair } from "../model/pair";
import { placeKey, type Place } from "../base/source";
import type { Target } from "../model/targets";
import { isUnknown, type Unknown } from "../base/unknown";
import { sideOf, type RecordType } from "../model/types";
import type { StructView, TargetLayout } from "../model/view";
import { comparePair } from "../layout/comparison/pair";
import { relativePath } from "../base/paths";
import type { Outcome, StoredEntry } from "../engine";
import type { KernelVerdict } from "../model/verdict";
import { locationOf } from "./location";
import { faultsOf, summaryOf } from "./summary";

function findingJson(finding: Finding, fault: number | undefined, base: string): object {
  const { rule, severity, message, struct, field, targets } = finding;
  const related = finding.related.map(({ place, message }) => ({ ...locationOf(place, base), message }));
  return { rule, severity, message, ...locationOf(finding.place, base), struct, field, targets, related, fault };
}

function recordJson(record: RecordType, base: string): object {
  const { file, line } = locationOf(record.keywordPlace, base);
  return { file, line, struct: record.name, aliases: record.aliases };
}

function sizeOn(record: RecordType | Unknown, target: Target): number | null {
  const layout = isUnknown(record) ? record : layoutOf(record, target);
  return isUnknown(layout) ? null : layout.size;
}

function pairJson(pair: Pair, base: string): object {
  const { agreesOn, differsOn, unknownOn } = comparePair(pair);
  const sizes = Object.fromEntries(pair.readings.map(({ target, record }) => [target, sizeOn(record, target)]));
  return {
    device: { ...recordJson(pair.device, base), size: sizeOn(pair.device, pair.deviceTarget) },
    host: { ...recordJson(pair.host, base), sizes },
    reason: pair.reason,
    shared: pair.sharing !== undefined,
    agreesOn,
    differsOn,
    unknownOn,
  };
}

function pointJson(place: Place, base: string): object {
  const { file, line, column } = locationOf(place, base);
  return { file, line, column };
}

export function kernelsJson(kernels: readonly KernelVerdict[], base: string): object[] {
  const points = (places: readonly Place[]): object[] => places.map((place) => pointJson(place, base));
  // Thousands of kernels may share one list.
  const lists = new Map<KernelVerdict["parameters"], object[]>();
  return kernels.map(({ name, place, status, parameters, launches, gaps }) => ({
    name,
    ...pointJson(place, base),
    status,
    reason: gaps[0]?.reason,
    parameters: remember(lists, parameters, () =>
      parameters.map(({ name, type, status, bindings }) => ({ name, type, status, bindings: points(bindings) })),
    ),
    launches: points(launches),
    gaps: gaps.map(({ cause, reason, remedy, place }) => ({
      cause,
      reason,
      remedy,
      ...(place && pointJson(place, base)),
    })),
  }));
}

function staleJson({ rule, file, struct, field, code, kernel, place }: StoredEntry, base: string): object {
  return { rule, file: relativePath(base, file), struct, field, code, kernel, entry: pointJson(place, base) };
}

export function reportJson(report: Outcome, base: string): object {
  const faultNumbers = new Map(faultsOf(report.findings).flatMap((same, index) => same.map((one) => [one, index + 1])));
  return {
    findings: report.findings.map((finding) => findingJson(finding, faultNumbers.get(finding), base)),
    pairs: report.pairs.map((pair) => pairJson(pair, base)),
    notChecked: report.notChecked.map(({ record, reason }) => ({ ...recordJson(record, base), reason })),
    kernels: kernelsJson(report.kernels, base),
    bindings: report.bindings,
    baseline: { ...report.inBaseline, stale: report.stale.map((entry) => staleJson(entry, base)) },
    summary: summaryOf(report),
  };
}

function memberJson({ field, offset, size, bits }: MemberLayout): object {
  return { name: field.name, type: field.spelling, offset, size, bitOffset: bits?.offset, bitWidth: bits?.width };
}

function layoutJson(record: RecordType, { target, layout }: TargetLayout, base: string): object {
  const { file, line } = locationOf(record.keywordPlace, base);
  const heading = { name: record.name, aliases: record.aliases, file, line, target };
  if (!isUnknown(layout)) {
    return { ...heading, size: layout.size, align: layout.align, fields: layout.members.map(memberJson) };
  }
  const named = record.fields.filter(({ name }) => name !== "");
  const fields = named.map(({ name, spelling }) => ({ name, type: spelling, offset: null, size: null }));
  return { ...heading, size: null, align: null, unknown: layout.reason, fields };
}

/** A twin that is declared elsewhere is not one of this file's structs. */
function ownLayouts({ record, pair, layouts }: StructView): readonly TargetLayout[] {
  if (!pair || layouts.length === 1 || placeKey(pair.device.place) === placeKey(pair.host.place)) return layouts;
  return layouts.filter(({ side }) => side === sideOf(record.language));
}

export function layoutsJson(views: readonly StructView[], base: string): object {
  return { structs: views.flatMap((view) => ownLayouts(view).map((own) => layoutJson(view.record, own, base))) };
}
