import { replace } from "../../base/edits";
import { safe, type Finding, type Fix } from "../../model/finding";
import { textAt } from "../../base/source";
import { isHostPointerEvidence } from "../../rules/host-pointer/check";

export function unwrapPointerFixes({ evidence }: Finding): Fix[] {
  const site = isHostPointerEvidence(evidence) && evidence.addressed ? evidence.transfer.site : undefined;
  const value = site?.language === "java" ? site.value : undefined;
  const inner = value && /^[\w.]*Pointer\s*\.\s*to\s*\(([^]*)\)$/.exec(textAt(value))?.[1];
  return value && inner
    ? [{ title: "Pass the pointer itself", safety: safe, edits: [replace(value, inner.trim())] }]
    : [];
}
