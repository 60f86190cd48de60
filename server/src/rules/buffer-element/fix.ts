// Converts an array to the kernel's number type as it goes into its buffer.
import { callFix, numberTypeOf } from "../../edits/call-fixes";
import type { FixContext } from "../../edits/fix";
import type { Finding, Fix } from "../../model/finding";
import { isBufferElementEvidence } from "./check";

export function uploadFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isBufferElementEvidence(evidence)) return [];
  const { array, creation, parameter, wanted } = evidence;
  const type = numberTypeOf(wanted, context.device);
  const edit = type && context.languageOf(array.source).callEditor.convertUpload?.(array, creation, type);
  const reason = "it may be the kernel's type that is wrong, and the conversion may round";
  return callFix(edit, `for ${parameter.name}`, [{ reason, place: parameter.place }]);
}
