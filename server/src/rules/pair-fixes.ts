// The step that the fixes of all rules on pairs start with.
import type { FixContext, FixProposer } from "../edits/fix";
import { isCLike } from "../edits/plan/twins";
import { foreignTwinFixes } from "../edits/structs/proposals";
import type { Fix } from "../model/finding";
import type { Pair } from "../model/pair";
import { isPairEvidence } from "./struct-evidence";

/** A twin in C or C++ gets the rule's own proposals. Any other is given the kernel's layout. */
export function pairFixes(propose: (pair: Pair, context: FixContext) => Fix[]): FixProposer {
  return ({ evidence }, context) => {
    if (!isPairEvidence(evidence)) return [];
    return (isCLike(evidence.pair.host) ? propose : foreignTwinFixes)(evidence.pair, context);
  };
}
