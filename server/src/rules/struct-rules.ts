// Runs the rules on shared structs. One fault gives one finding.
import { isLoud, type Finding } from "../model/finding";
import type { Pair, Sharing, Unpaired } from "../model/pair";
import { fieldMismatches } from "./field-mismatch/check";
import { layoutMismatch } from "./layout-mismatch/check";
import { nonportableFields, sharesContainer, unpairedPointers } from "./nonportable-field/check";
import { pairNotChecked, unpairedNotChecked } from "./not-checked/check";
import { wastedPadding } from "./wasted-padding/check";

export function pairFindings(pair: Pair): Finding[] {
  const { sharing } = pair;
  if (!sharing) return [];
  const findings = sharedPairFindings(pair, sharing);
  return findings.some(isLoud) && sharing.isUnread?.() ? findings.map(asHarmless) : findings;
}

function asHarmless(finding: Finding): Finding {
  const message = `${finding.message} This version of the kernel never uses the struct, so nothing is misread yet.`;
  return isLoud(finding) ? { ...finding, severity: "info", message } : finding;
}

function sharedPairFindings(pair: Pair, sharing: Sharing): Finding[] {
  if (sharesContainer(pair)) return nonportableFields(pair);
  return [
    layoutMismatch(pair, sharing),
    ...fieldMismatches(pair),
    ...nonportableFields(pair),
    // What is unknown in a nested struct is unknown in the struct around it, which reports it.
    sharing.isDirect ? pairNotChecked(pair) : undefined,
    wastedPadding(pair.device, pair.deviceTarget, pair),
  ].filter((finding) => finding !== undefined);
}

export function unpairedFindings(unpaired: Unpaired): Finding[] {
  return [
    unpaired.sharing.isDirect ? unpairedNotChecked(unpaired) : undefined,
    ...unpairedPointers(unpaired),
    wastedPadding(unpaired.device, unpaired.deviceTarget),
  ].filter((finding) => finding !== undefined);
}
