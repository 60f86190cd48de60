// The counts that end a report.
import { distinctBy, groupBy } from "../base/collections";
import type { Outcome } from "../engine";
import { comparePair } from "../layout/comparison/pair";
import { faultKeyOf, type Finding } from "../model/finding";
import type { Pair } from "../model/pair";

export interface Summary {
  /** A fault counts once, in however many places it is. */
  readonly errors: number;
  readonly warnings: number;
  /** Pairs with a verdict: they agree on every chosen host, or differ on one. */
  readonly pairsChecked: number;
  readonly pairsAgreeing: number;
  readonly notChecked: number;
  /** Files and folders that were unreadable, excluded though named, or ran into a limit. */
  readonly filesNotChecked: number;
  readonly kernels: number;
  readonly kernelsChecked: number;
}

/** The findings of each fault, in the order of their first ones. */
export function faultsOf(findings: readonly Finding[]): (readonly Finding[])[] {
  return [...groupBy(findings, (finding) => [faultKeyOf(finding)]).values()];
}

export function pairVerdict(pair: Pair): "agrees" | "differs" | "unknown" {
  const { differsOn, unknownOn } = comparePair(pair);
  if (differsOn.length > 0) return "differs";
  return unknownOn.length > 0 ? "unknown" : "agrees";
}

/** What `--strict` fails on. */
export function isIncomplete(outcome: Outcome): boolean {
  return outcome.notChecked.length + unreadPaths(outcome) + outcome.openKernels.length > 0;
}

function unreadPaths({ findings }: Outcome): number {
  const unread = findings.filter(
    ({ rule, struct, costs }) => rule === "not-checked" && struct === undefined && costs === undefined,
  );
  return distinctBy(unread, ({ place }) => place.source.path).length;
}

export function summaryOf(outcome: Outcome): Summary {
  const { findings, pairs, notChecked, kernels } = outcome;
  const faults = distinctBy(findings, faultKeyOf);
  const verdicts = pairs.map(pairVerdict);
  return {
    errors: faults.filter(({ severity }) => severity === "error").length,
    warnings: faults.filter(({ severity }) => severity === "warning").length,
    pairsChecked: verdicts.filter((verdict) => verdict !== "unknown").length,
    pairsAgreeing: verdicts.filter((verdict) => verdict === "agrees").length,
    notChecked: notChecked.length,
    filesNotChecked: unreadPaths(outcome),
    kernels: kernels.length,
    kernelsChecked: kernels.filter(({ status }) => status === "checked").length,
  };
}
