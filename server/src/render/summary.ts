import type { Pair } from "../model/pair";
import { comparePair } from "../layout/comparison/pair";
import type { Report } from "../model/report";

export interface Summary {
  readonly errors: number;
  readonly warnings: number;
  /** Pairs with a verdict: they agree on every chosen host, or differ on one. */
  readonly pairsChecked: number;
  readonly pairsAgreeing: number;
  readonly notChecked: number;
  /** Files that were unreadable, or ran into a limit. */
  readonly filesNotChecked: number;
}

export function pairVerdict(pair: Pair): "agrees" | "differs" | "unknown" {
  const { differsOn, unknownOn } = comparePair(pair);
  if (differsOn.length > 0) return "differs";
  return unknownOn.length > 0 ? "unknown" : "agrees";
}

/** What `--strict` fails on. */
export function isIncomplete({ notChecked, filesNotChecked }: Summary): boolean {
  return notChecked + filesNotChecked > 0;
}

export function summaryOf({ findings, pairs, notChecked }: Report): Summary {
  const verdicts = pairs.map(pairVerdict);
  return {
    errors: findings.filter(({ severity }) => severity === "error").length,
    warnings: findings.filter(({ severity }) => severity === "warning").length,
    pairsChecked: verdicts.filter((verdict) => verdict !== "unknown").length,
    pairsAgreeing: verdicts.filter((verdict) => verdict === "agrees").length,
    notChecked: notChecked.length,
    filesNotChecked: findings.filter(({ rule, struct }) => rule === "not-checked" && struct === undefined).length,
  };
}
