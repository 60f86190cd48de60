// What a baseline records of one fault, and when that excuses a finding. An entry has no line number and no sentence of a
// message, so it outlasts moved code and reworded messages. It has enough of the fault that another one is not excused.
import { groupBy } from "../../base/collections";
import { isUnknown } from "../../base/unknown";
import { layoutOf } from "../../layout/measure";
import { isLoud, type Finding, type Severity } from "../../model/finding";
import { identityOf, type Identity } from "../../model/identity";
import type { RecordLayout } from "../../model/layout";
import type { Pair } from "../../model/pair";
import type { Report } from "../../model/report";
import type { Field } from "../../model/types";
import type { KernelVerdict } from "../../model/verdict";

/** An entry from version 1 has its identity alone, and excuses any fault there. */
export interface Entry extends Identity {
  readonly kernel?: string;
  readonly severity?: Severity;
  readonly hosts?: readonly string[];
  /** For twins: each member that is where their layouts part. */
  readonly members?: readonly string[];
  /** For other findings: the names, types and figures in the message. */
  readonly terms?: readonly string[];
  /** For a kernel that is partly checked: those that are not. */
  readonly parameters?: readonly string[];
}

function describeMember({ name, spelling }: Field, size: number): string {
  return `${spelling} ${name} (${size})`;
}

/** Members that are displaced only because an earlier one is are left out, so adding one to both sides changes nothing. */
function partingMembers(device: RecordLayout, host: RecordLayout, reported: string | undefined): string[] {
  const hostMembers = new Map(host.members.map((member) => [member.field.name, member]));
  const deviceNames = new Set(device.members.map(({ field }) => field.name));
  const paired = new Set<unknown>();
  let lastShift = 0;
  const parting = device.members.flatMap(({ field, offset, size }, index) => {
    const inTurn = host.members[index];
    const twin = hostMembers.get(field.name) ?? (inTurn && !deviceNames.has(inTurn.field.name) ? inTurn : undefined);
    if (!twin) return `${field.name}: kernel only`;
    paired.add(twin);
    const shift = twin.offset - offset;
    const isParting = twin.size !== size || shift !== lastShift || field.name === reported;
    lastShift = shift;
    return isParting
      ? `${describeMember(field, size)} ~ ${describeMember(twin.field, twin.size)}${shift === 0 ? "" : `, off by ${shift}`}`
      : [];
  });
  const extra = host.members.filter((member) => !paired.has(member)).map(({ field }) => `${field.name}: host only`);
  const all = [...parting, ...extra];
  return all.length > 0 || device.size === host.size ? all : [`size: ${device.size} ~ ${host.size}`];
}

function membersOf({ field, targets }: Finding, pair: Pair): string[] {
  const device = layoutOf(pair.device, pair.deviceTarget);
  return pair.readings.flatMap(({ target, record }) => {
    const host =
      isUnknown(record) || (targets.length > 0 && !targets.includes(target)) ? undefined : layoutOf(record, target);
    return host && !isUnknown(host) && !isUnknown(device) ? partingMembers(device, host, field) : [];
  });
}

/** What stands in backticks, and the numbers. Files, lines and the spacing of code are left out, since they change. */
function termsOf({ message }: Finding): string[] {
  const withoutPlaces = message.replace(/`[^`\s]*\.\w+:\d+`|\b[\w.-]+\.\w+:\d+|\blines? \d+/g, "");
  return [...withoutPlaces.matchAll(/`([^`]*)`|(?<![\w-])\d+\b/g)].map(
    ([number, name]) => name?.replace(/\s*([^\w\s])\s*/g, "$1") ?? number,
  );
}

function sortedSet(items: readonly string[]): string[] {
  return [...new Set(items)].sort();
}

/** Gives the entry for each of a report's findings. Its `file` is absolute. */
export function entryMaker({ pairs }: Report): (finding: Finding) => Entry {
  const pairsByName = groupBy(pairs, ({ device }) => [device.name]);
  return (finding) => {
    const { severity, targets, struct } = finding;
    const entry = { ...identityOf(finding), severity, hosts: targets.length > 0 ? sortedSet(targets) : undefined };
    if (!isLoud(finding) || finding.rule === "not-checked") return entry;
    const paths = new Set([finding, ...finding.related].map(({ place }) => place.source.path));
    const twins = (pairsByName.get(struct ?? "") ?? []).filter(
      ({ device, host }) => paths.has(device.place.source.path) && paths.has(host.place.source.path),
    );
    const members = sortedSet(twins.flatMap((pair) => membersOf(finding, pair)));
    return members.length > 0 ? { ...entry, members } : { ...entry, terms: sortedSet(termsOf(finding)) };
  };
}

export function entryOfStruct({ record }: Report["notChecked"][number]): Entry {
  return { rule: "not-checked", file: record.place.source.path, struct: record.name, severity: "info" };
}

export function entryOfKernel({ name, place, status, parameters }: KernelVerdict): Entry {
  const open = parameters.filter((parameter) => parameter.status !== "checked").map((parameter) => parameter.name);
  const entry: Entry = { rule: "not-checked", file: place.source.path, kernel: name, severity: "info" };
  return status === "partly" ? { ...entry, parameters: open } : entry;
}

/** An entry without the list stands for all of them. */
function isAmong(found: readonly string[] | undefined, recorded: readonly string[] | undefined): boolean {
  return recorded === undefined || (found !== undefined && isSubset(found, recorded));
}

function isSubset(part: readonly string[] = [], whole: readonly string[] = []): boolean {
  return part.every((item) => whole.includes(item));
}

function isNoWorse(found: Entry, recorded: Entry): boolean {
  if (found.severity === "error" && recorded.severity === "warning") {
    // A fault on some hosts is an error in a run that chooses only those.
    return recorded.hosts !== undefined;
  }
  const rank = ({ severity }: Entry): number => (severity === "error" ? 2 : Number(severity === "warning"));
  return rank(found) <= rank(recorded);
}

/** Takes two entries of one identity. */
export function excuses(recorded: Entry, found: Entry): boolean {
  if (recorded.severity === undefined) return true;
  const hasSpread = !isAmong(found.hosts, recorded.hosts) || !isAmong(found.parameters, recorded.parameters);
  // Another choice of hosts, or a fuller message, adds or drops a term. Another fault replaces one.
  const hasSameTerms = isSubset(found.terms, recorded.terms) || isSubset(recorded.terms, found.terms);
  return !hasSpread && isNoWorse(found, recorded) && isSubset(found.members, recorded.members) && hasSameTerms;
}
