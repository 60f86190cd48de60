// What a run reports: the part of the workspace's report that is in scope, and that no baseline excuses.
import { type Place, placeKey } from "../base/source";
import type { Finding } from "../model/finding";
import type { Report } from "../model/report";
import type { KernelVerdict } from "../model/verdict";
import { entryMaker, entryOfKernel, entryOfStruct, type Entry } from "./baseline/entry";
import type { Baseline, StoredEntry } from "./baseline/file";
import { matchEntries } from "./baseline/match";
import { runChecks } from "./rules";
import { concerns, type Scope } from "./scope";

export interface Outcome extends Report {
  /** The kernels that are not `checked`, less those that a baseline or a suppression comment lets pass. */
  readonly openKernels: readonly KernelVerdict[];
  /** How many of each the baseline excuses. */
  readonly inBaseline: { readonly findings: number; readonly kernels: number };
  /** The baseline's entries that excuse nothing, though this run looked where they point. Those of hints do not matter. */
  readonly stale: readonly StoredEntry[];
}

export interface Run {
  readonly report: Report;
  readonly scope: Scope;
  readonly baseline: Baseline;
  /** Whether a suppression comment covers every finding on what the kernel lacks. */
  isWaived(kernel: KernelVerdict): boolean;
  isGone(file: string): boolean;
  isOnChosenHosts(entry: Entry): boolean;
}

/** Something that a baseline can record. */
interface Item {
  readonly subject: object;
  readonly list: keyof Baseline;
  readonly isInScope: boolean;
  entry(): Entry;
}

function isKernelInScope({ place, parameters, launches, gaps }: KernelVerdict, scope: Scope): boolean {
  const has = (at: Place | undefined): boolean => at !== undefined && scope.has(at.source.path);
  return (
    has(place) ||
    launches.some(has) ||
    parameters.some(({ bindings }) => bindings.some(has)) ||
    gaps.some((gap) => has(gap.place))
  );
}

/** A finding on what kernels lack is recorded as those kernels, since its place and count change as they are fixed. */
function itemsOf({ report, scope }: Run): Item[] {
  const entryOf = entryMaker(report);
  const item = (subject: object, list: keyof Baseline, isInScope: boolean, entry: () => Entry): Item => ({
    subject,
    list,
    isInScope,
    entry,
  });
  return [
    ...report.findings
      .filter(({ costs }) => costs === undefined)
      .map((finding) => item(finding, "findings", concerns(scope, finding), () => entryOf(finding))),
    ...report.notChecked.map((struct) =>
      item(struct, "notChecked", scope.has(struct.record.place.source.path), () => entryOfStruct(struct)),
    ),
    ...report.kernels
      .filter(({ status }) => status !== "checked")
      .map((kernel) => item(kernel, "notChecked", isKernelInScope(kernel, scope), () => entryOfKernel(kernel))),
  ];
}

/** Matched over the whole workspace, so that the scope does not change which entry excuses what. */
function matched(run: Run, items: readonly Item[]): Map<StoredEntry, Item> {
  const matches = new Map<StoredEntry, Item>();
  for (const list of ["findings", "notChecked"] as const) {
    const listed = run.baseline[list].length === 0 ? [] : items.filter((item) => item.list === list);
    const entries = listed.map((item) => item.entry());
    const found = matchEntries(entries, run.baseline[list], (file) => run.isGone(file));
    for (const [index, item] of listed.entries()) if (found[index]) matches.set(found[index], item);
  }
  return matches;
}

function wasLookedFor(entry: Entry, run: Run): boolean {
  return run.scope.has(entry.file) && run.isOnChosenHosts(entry);
}

/** A finding on what kernels lack counts and names them, so it is made again if only some of them are left. */
function withKernelGapsOf(open: readonly KernelVerdict[], findings: readonly Finding[]): readonly Finding[] {
  const onGaps = findings.filter(({ costs }) => costs !== undefined);
  const costed = new Set(onGaps.flatMap(({ costs = [] }) => costs.map(placeKey)));
  const left = open.filter(({ place }) => costed.has(placeKey(place)));
  if (new Set(left.map(({ place }) => placeKey(place))).size === costed.size) return findings;
  const remade = runChecks((checks) => checks.verdicts?.(left));
  return [
    ...findings.filter(({ costs }) => costs === undefined),
    // The config may have changed the severity.
    ...remade.map((finding) => ({ ...finding, severity: onGaps[0]?.severity ?? finding.severity })),
  ];
}

export function outcomeOf(run: Run): Outcome {
  const { report, scope, baseline } = run;
  const items = itemsOf(run);
  const matches = matched(run, items);
  const excused = new Set([...matches.values()].flatMap(({ subject, isInScope }) => (isInScope ? subject : [])));
  const fresh = new Set(items.flatMap(({ subject, isInScope }) => (isInScope && !excused.has(subject) ? subject : [])));
  const openKernels = report.kernels.filter((kernel) => fresh.has(kernel) && !run.isWaived(kernel));
  const countExcused = (subjects: readonly object[]): number => subjects.filter((one) => excused.has(one)).length;
  return {
    ...report,
    findings: withKernelGapsOf(
      openKernels,
      report.findings.filter((one) => one.costs !== undefined || fresh.has(one)),
    ),
    pairs: report.pairs.filter(({ device, host }) => [device, host].some(({ place }) => scope.has(place.source.path))),
    notChecked: report.notChecked.filter((struct) => fresh.has(struct)),
    kernels: report.kernels.filter((kernel) => isKernelInScope(kernel, scope)),
    openKernels,
    inBaseline: { findings: countExcused(report.findings), kernels: countExcused(report.kernels) },
    stale: [...baseline.findings, ...baseline.notChecked].filter(
      (one) => one.severity !== "hint" && !matches.has(one) && wasLookedFor(one, run),
    ),
  };
}

export interface Recording {
  readonly baseline: Baseline<Entry>;
  readonly findings: number;
  readonly kernels: number;
  /** Entries of the old baseline that this run did not look for. */
  readonly kept: number;
}

/** The baseline that excuses all that is in scope today, and whatever the old one excused outside it. */
export function recordingOf(run: Run): Recording {
  const items = itemsOf(run);
  const matches = matched(run, items);
  const isKept = (entry: StoredEntry): boolean => !(matches.get(entry)?.isInScope ?? wasLookedFor(entry, run));
  const recorded = (list: keyof Baseline): Entry[] =>
    items.flatMap((item) => (item.list === list && item.isInScope ? item.entry() : []));
  const [findings, notChecked] = [recorded("findings"), recorded("notChecked")];
  const kept = { findings: run.baseline.findings.filter(isKept), notChecked: run.baseline.notChecked.filter(isKept) };
  return {
    baseline: { findings: [...findings, ...kept.findings], notChecked: [...notChecked, ...kept.notChecked] },
    findings: findings.length,
    kernels: notChecked.filter(({ kernel }) => kernel !== undefined).length,
    kept: kept.findings.length + kept.notChecked.length,
  };
}
