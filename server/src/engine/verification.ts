// Compares what is known of a workspace before and after fixes. They pass if their findings end and nothing gets worse.
// To make something unknown is to make it worse: its findings end, but its faults do not.
import { distinctBy, groupBy } from "../base/collections";
import { comparePair } from "../layout/comparison/pair";
import { findingKeyOf, severities, type Finding, type FindingWithFix } from "../model/finding";
import type { Pair } from "../model/pair";
import type { Report } from "../model/report";
import type { RecordType } from "../model/types";
import type { KernelVerdict, ParameterVerdict, Status } from "../model/verdict";

/** What verification compares. Text moves when it is edited, so things are told apart by file and name, and counted. */
export interface Standing {
  readonly findings: ReadonlyMap<string, readonly Finding[]>;
  /** Each pair with each host on which it was compared. */
  readonly comparisons: ReadonlySet<string>;
  readonly bindings: Report["bindings"];
  /** For each kernel, and then each of its parameters, how far its namesakes in one file are from `checked`. */
  readonly verdicts: ReadonlyMap<string, readonly (readonly number[])[]>;
}

const statuses: readonly Status[] = ["checked", "partly", "not-checked"];

function subjectOf({ rule, place, struct }: Finding): string {
  return `${rule} ${place.source.path} ${struct ?? ""}`;
}

function bySubject(findings: readonly Finding[]): Map<string, Finding[]> {
  return groupBy(findings, (finding) => [subjectOf(finding)]);
}

function comparisonsOf(pair: Pair): string[] {
  const keyOf = ({ place, within, name }: RecordType): string => `${place.source.path} ${within}${name}`;
  const { agreesOn, differsOn } = comparePair(pair);
  return [...agreesOn, ...differsOn].map((host) => `${keyOf(pair.device)} ${keyOf(pair.host)} ${host}`);
}

function kernelKeyOf({ name, place }: Pick<KernelVerdict, "name" | "place">): string {
  return `${place.source.path} ${name}`;
}

/** Any fix to a kernel's parameters outdates its generated copy, until the next build. */
function rankOf({ status, gaps = [] }: KernelVerdict | ParameterVerdict): number {
  return status === "partly" && gaps.every(({ cause }) => cause === "outdated-copy") ? 0 : statuses.indexOf(status);
}

function verdictsOf(kernels: readonly KernelVerdict[]): Map<string, number[][]> {
  const ranksOf = (namesakes: readonly KernelVerdict[]): number[][] => {
    const all = namesakes.flatMap((kernel) => [...[kernel, ...kernel.parameters].entries()]);
    return [...groupBy(all, ([at]) => [at]).values()].map((group) => group.map(([, one]) => rankOf(one)));
  };
  return new Map([...groupBy(kernels, (kernel) => [kernelKeyOf(kernel)])].map(([key, group]) => [key, ranksOf(group)]));
}

export function standingOf({ pairs, bindings, kernels }: Report, findings: readonly Finding[]): Standing {
  return {
    findings: bySubject(findings.filter(({ gapCause }) => gapCause !== "outdated-copy")),
    comparisons: new Set(pairs.flatMap(comparisonsOf)),
    bindings,
    verdicts: verdictsOf(kernels),
  };
}

/** By severity, and then by hosts. Advice weighs nothing: a fault that is fixed may have hidden it. */
function weightOf({ severity, targets, isAdvice }: Finding): number {
  if (severity === "hint" || isAdvice) return 0;
  return (severities.length - severities.indexOf(severity)) * 100 + targets.length;
}

function descending(numbers: readonly number[]): number[] {
  return numbers.toSorted((a, b) => b - a);
}

/** Whether each of the later numbers has an earlier one of its own that is at least as large. */
function isWithin(later: readonly number[], earlier: readonly number[]): boolean {
  const bounds = descending(earlier);
  return descending(later).every((number, index) => number <= (bounds[index] ?? 0));
}

/** Each of `removed` takes away one equal item. */
function without<Item>(items: readonly Item[], removed: readonly Item[]): Item[] {
  const owed = groupBy(removed, (item) => [item]);
  return items.filter((item) => owed.get(item)?.pop() === undefined);
}

function intentsOf(findings: readonly Finding[]): string[] {
  return findings.flatMap(({ intent }) => intent ?? []);
}

function messagesOf(findings: readonly Finding[]): string[] {
  return findings.map(({ message }) => message);
}

function isSubjectNoWorse(
  before: readonly Finding[],
  after: readonly Finding[],
  fixed: readonly Finding[],
  fixes: number,
): boolean {
  if (after.length + fixed.length > before.length && fixed.length > 0) return false;
  const [intents, laterIntents] = [intentsOf(before), intentsOf(after)];
  if (without(laterIntents, intents).length > 0) return false;
  if (fixed.length === 0 && laterIntents.length < intents.length) return false;
  const ended = new Set(fixed.map(findingKeyOf));
  const left = before.filter((finding) => !ended.has(findingKeyOf(finding)));
  // Among several fixes, one that ends a further finding must not make up for one that fails.
  if (fixes > 1 && without(messagesOf(after), messagesOf(left)).length > 0) return false;
  return isWithin(after.map(weightOf), left.map(weightOf));
}

function areVerdictsNoWorse(before: readonly (readonly number[])[], after: readonly (readonly number[])[]): boolean {
  return before.every((ranks, at) => {
    const later = after[at] ?? [];
    return later.length === ranks.length && isWithin(later, ranks);
  });
}

/** What one fix may uncover is excused only if all may. Otherwise it could hide what another one breaks. */
export function isImprovement(before: Standing, after: Standing, entries: readonly FindingWithFix[]): boolean {
  const fixed = bySubject(
    distinctBy(
      entries.flatMap(({ finding, fix }) => [finding, ...(fix.alsoFixes ?? [])]),
      findingKeyOf,
    ),
  );
  const targeted = bySubject(entries.map(({ finding }) => finding));
  const subjects = new Set([...before.findings.keys(), ...after.findings.keys(), ...fixed.keys()]);
  const isUncovered = (subject: string): boolean => {
    const rule = after.findings.get(subject)?.[0]?.rule ?? "";
    return !fixed.has(subject) && entries.every(({ fix }) => fix.mayUncover?.includes(rule));
  };
  const rebound = new Set(entries.flatMap(({ fix }) => fix.rebinds?.map(kernelKeyOf) ?? []));
  const untraced = ({ bindings }: Standing): number => bindings.total - bindings.resolved;
  return (
    [...subjects].every(
      (subject) =>
        isUncovered(subject) ||
        isSubjectNoWorse(
          before.findings.get(subject) ?? [],
          after.findings.get(subject) ?? [],
          fixed.get(subject) ?? [],
          targeted.get(subject)?.length ?? 0,
        ),
    ) &&
    [...before.comparisons].every((comparison) => after.comparisons.has(comparison)) &&
    (after.bindings.resolved >= before.bindings.resolved || entries.every(({ fix }) => fix.rebinds)) &&
    untraced(after) <= untraced(before) &&
    [...before.verdicts].every(
      ([key, ranks]) => rebound.has(key) || areVerdictsNoWorse(ranks, after.verdicts.get(key) ?? []),
    )
  );
}
