// Gives a byte buffer the device's byte order where it is made.
import { textAt } from "../../base/source";
import { callFix } from "../../edits/call-fixes";
import type { FixContext } from "../../edits/fix";
import type { Finding, Fix } from "../../model/finding";

const longestSubject = 40;

export function byteOrderFixes({ place }: Finding, context: FixContext): Fix[] {
  const edit = context.languageOf(place.source).callEditor.useDeviceByteOrder?.(place);
  const made = textAt(place).replace(/\s+/g, " ");
  return callFix(edit, `to ${made.length > longestSubject ? `${made.split("(")[0]}(...)` : made}`, []);
}
