// Puts a struct's members, and its twins', in the order that is smallest.
import type { FixContext } from "../../edits/fix";
import { reorderByAlignment } from "../../edits/structs/reorder";
import type { Finding, Fix } from "../../model/finding";
import { isPaddingEvidence } from "../struct-evidence";

export function reorderFixes({ evidence }: Finding, context: FixContext): Fix[] {
  const fix = isPaddingEvidence(evidence) ? reorderByAlignment(evidence.record, context) : undefined;
  return fix ? [fix] : [];
}
