// Applies suppression comments to findings.
import { applySuppressions, type Suppression } from "../facts/suppressions";
import type { Finding } from "../model/finding";
import { rules, runChecks } from "./rules";

/** Drops the findings that are covered, and adds one for each suppression that covers none. */
export function unsuppressed(findings: readonly Finding[], suppressions: readonly Suppression[]): Finding[] {
  const { remaining, unused } = applySuppressions(findings, suppressions);
  return [...remaining, ...unused.flatMap((each) => runChecks((checks) => checks.unusedSuppression?.(each, rules)))];
}
