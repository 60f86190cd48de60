// Uploads a copy of the array in row order.
import { callFix } from "../../edits/call-fixes";
import type { FixContext } from "../../edits/fix";
import type { Finding, Fix } from "../../model/finding";
import { isArrayOrderEvidence } from "./check";

export function orderFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isArrayOrderEvidence(evidence)) return [];
  const { array, call } = evidence;
  const edit = context.languageOf(array.source).callEditor.uploadByRows?.(array, call);
  return callFix(edit, "", [{ reason: "other code may expect the buffer in column order", place: array }]);
}
