// What the fixes on calls share: the kernel's types as numbers, and the step from a language's edit to a fix.
import type { CallEdit, NumberType } from "../languages/call-editing";
import { type Fix, type Hazard, type RuleName, safeUnless } from "../model/finding";
import type { CallSite } from "../model/host-facts";
import type { Target } from "../model/targets";
import type { Type } from "../model/types";
import { elementName, shapeOf } from "../layout/number-shape";

/** The rules that judge what a buffer or a value holds. They see nothing of data that a call fails to send. */
export const rulesOnContents: readonly RuleName[] = [
  "buffer-element",
  "buffer-size",
  "buffer-access",
  "image-format",
  "array-order",
  "byte-order",
  "layout-mismatch",
  "field-mismatch",
  "value-mismatch",
  "nonportable-field",
  "misaligned-vector",
  "not-checked",
];

/** Of a scalar or vector, or of the elements of an array of either. */
export function numberTypeOf(type: Type, target: Target): NumberType | undefined {
  const shape = shapeOf(type, target);
  const laneName = shape && elementName(shape);
  return shape && laneName && { kind: shape.kind, size: shape.size, lanes: shape.lanes, laneName };
}

/** An edit at a wrapper's call changes all that the wrapper does with the argument, and only the API call is known. */
export function wrapperHazards({ apiCall }: CallSite): Hazard[] {
  return apiCall ? [{ reason: "the wrapper may use the argument for more than this call", place: apiCall }] : [];
}

/** Of a fix that only makes a call send the data that it was meant to. */
export function uncovering(fix: Fix): Fix {
  return { ...fix, mayUncover: rulesOnContents };
}

/** `subject` ends the title, as in "for count". */
export function callFix(edit: CallEdit | undefined, subject: string, hazards: readonly Hazard[]): Fix[] {
  if (!edit) return [];
  const title = `${edit.title} ${subject}`.trim();
  return [{ title, edits: edit.edits, safety: safeUnless([...hazards, ...edit.hazards]) }];
}
