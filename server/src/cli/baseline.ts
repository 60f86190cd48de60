// A baseline lets an old project adopt the check: what it records no longer fails a run.
import { identityOf, type Identity } from "../render/identity";
import { locationOf } from "../render/location";
import type { Report } from "../model/report";
import { causeOf } from "../platform/disk";
import { resolvePath } from "../base/paths";
import { writeFile } from "../platform/write";
import { readNamedFile } from "./session";

const formatVersion = 1;

export interface Baseline {
  readonly findings: readonly Identity[];
  /** Shared structs that `--strict` lets pass. */
  readonly notChecked: readonly Identity[];
}

function keyOf({ rule, file, struct, field, code }: Identity): string {
  return JSON.stringify([rule, file, struct, field, code]);
}

function identityOfUnchecked({ record }: Report["notChecked"][number], base: string): Identity {
  return { rule: "not-checked", file: locationOf(record.place, base).file, struct: record.name };
}

function isEntryList(value: unknown): value is Identity[] {
  return Array.isArray(value) && value.every((entry) => typeof entry === "object" && entry !== null);
}

function parseObject(text: string): Partial<Record<string, unknown>> {
  try {
    return Object(JSON.parse(text)) as Record<string, unknown>;
  } catch {
    return {};
  }
}

/** Without a name, it is empty. */
export function readBaseline(name: string | undefined): Baseline {
  if (name === undefined) return { findings: [], notChecked: [] };
  const { version, findings, notChecked } = parseObject(readNamedFile(name, "baseline").text);
  if (typeof version === "number" && version !== formatVersion) {
    throw new Error(`${name}: this baseline has format version ${version}, and only ${formatVersion} can be read`);
  }
  if (version === formatVersion && isEntryList(findings) && isEntryList(notChecked)) return { findings, notChecked };
  throw new Error(`${name}: not a baseline file. Make one with \`check --write-baseline\``);
}

export function writeBaseline(name: string, report: Report, base: string): void {
  // Sorted without regard to lines, so that moving code changes nothing in the file.
  const sorted = (entries: Identity[]): Identity[] => entries.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const file = {
    version: formatVersion,
    findings: sorted(report.findings.map((finding) => identityOf(finding, base))),
    notChecked: sorted(report.notChecked.map((entry) => identityOfUnchecked(entry, base))),
  };
  try {
    writeFile(resolvePath(base, name), `${JSON.stringify(file, undefined, 2)}\n`);
  } catch (error) {
    throw new Error(`${name}: cannot write the baseline: ${causeOf(error)}`, { cause: error });
  }
}

/** Each entry excuses one item, so a second fault that looks like a recorded one is still new. */
function unrecorded<T>(
  items: readonly T[],
  entries: readonly Identity[],
  identify: (item: T) => Identity,
): readonly T[] {
  if (entries.length === 0) return items;
  const left = new Map<string, number>();
  for (const key of entries.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(identify(item));
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count <= 0;
  });
}

export function withoutRecorded(report: Report, baseline: Baseline, base: string): Report {
  return {
    ...report,
    findings: unrecorded(report.findings, baseline.findings, (finding) => identityOf(finding, base)),
    notChecked: unrecorded(report.notChecked, baseline.notChecked, (entry) => identityOfUnchecked(entry, base)),
  };
}
