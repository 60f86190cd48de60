// Runs the rules over one shared struct, with or without a twin.
import { isLoud, type Finding } from "../model/finding";
import type { Pair, Unpaired } from "../model/pair";
import type { SharedPair, StructContext } from "../rules/rule";
import { rules, runChecks } from "./rules";

function isShared(pair: Pair): pair is SharedPair {
  return pair.sharing !== undefined;
}

function asHarmless(finding: Finding): Finding {
  const message = `${finding.message} This version of the kernel never uses the struct, so nothing is misread yet.`;
  return isLoud(finding) ? { ...finding, severity: "info", message } : finding;
}

function sharedPairFindings(pair: SharedPair, context: StructContext): Finding[] {
  const claimant = rules.find(({ checks }) => checks.claimsPair?.(pair));
  const findings = runChecks((checks) => checks.pair?.(pair, context), claimant ? [claimant] : rules);
  return findings.some(isLoud) && context.isUnread(pair.sharing) ? findings.map(asHarmless) : findings;
}

export function pairFindings(pair: Pair, context: StructContext): Finding[] {
  // A library writes an adapted struct's device twin at run time, so no kernel file declares it.
  const isAdapted = pair.evidence === "generated";
  return [
    ...(isShared(pair) ? sharedPairFindings(pair, context) : []),
    ...(isAdapted ? runChecks((checks) => checks.deviceStruct?.(pair.device, pair.deviceTarget)) : []),
  ];
}

export function unpairedFindings(unpaired: Unpaired): Finding[] {
  return runChecks((checks) => checks.unpaired?.(unpaired));
}
