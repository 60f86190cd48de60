// The step that the fixes of all rules on pairs start with.
import type { FixContext, FixProposer } from "../edits/fix";
import { isCLike } from "../edits/plan/twins";
import { foreignTwinFixes } from "../edits/structs/proposals";
import { type Fix, isSafe } from "../model/finding";
import type { Pair } from "../model/pair";
import { isPairEvidence } from "./struct-evidence";

/** A twin in C or C++ gets the rule's own proposals. Any other is given the kernel's layout. */
export function pairFixes(propose: (pair: Pair, context: FixContext) => Fix[]): FixProposer {
  return ({ evidence }, context) => {
    if (!isPairEvidence(evidence)) return [];
    const fixes = (isCLike(evidence.pair.host) ? propose : foreignTwinFixes)(evidence.pair, context);
    // A size that is counted by hand is among the hazards, and gets its own finding once the struct has grown.
    return fixes.map((fix) => (isSafe(fix) ? fix : { ...fix, mayUncover: ["buffer-size"] }));
  };
}
