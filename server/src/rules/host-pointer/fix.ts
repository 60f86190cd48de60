// Gives a transfer the address of the data, and its size. Sizes of one variable change together, as they must agree.
import { placeKey } from "../../base/source";
import { callFix, uncovering, wrapperHazards } from "../../edits/call-fixes";
import type { FixContext } from "../../edits/fix";
import { typeHazards } from "../../edits/switches";
import type { Finding, Fix } from "../../model/finding";
import { type HostPointerEvidence, isHostPointerEvidence } from "./check";
import { describeType } from "../../model/describe";
import type { Type } from "../../model/types";

function isSameType(one: Type | undefined, other: Type | undefined): boolean {
  return one !== undefined && other !== undefined && describeType(one) === describeType(other);
}

/** The other transfers of the file that measure a pointer or container of the same type. */
function sizedAlike({ site, measured }: HostPointerEvidence, { findings }: FixContext): HostPointerEvidence[] {
  return findings
    .map(({ evidence }) => evidence)
    .filter(isHostPointerEvidence)
    .filter((other) => other.site.place.source === site.place.source && !other.site.apiCall)
    .filter((other) => placeKey(other.site.place) !== placeKey(site.place) && isSameType(other.measured, measured));
}

export function transferFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isHostPointerEvidence(evidence)) return [];
  const { site, addressed, measured } = evidence;
  const { callEditor: editor } = context.languageOf(site.place.source);
  const otherSizes = sizedAlike(evidence, context).flatMap((other) => other.site.size ?? []);
  const wanted = [
    ...(addressed ? [site.value && editor.pointAtData?.(site.value, addressed)] : []),
    ...(measured ? [site.size && editor.measureData?.(site.size, measured, otherSizes)] : []),
  ];
  const [first, second] = wanted;
  if (!first || wanted.includes(undefined)) return [];
  const edit = {
    title: second ? `${first.title} and ${second.title.replace(/^Pass /, "")}` : first.title,
    edits: [...first.edits, ...(second?.edits ?? [])],
    hazards: [...first.hazards, ...(second?.hazards ?? [])],
  };
  const hazards = [...wrapperHazards(site), ...typeHazards(addressed), ...typeHazards(measured)];
  return callFix(edit, "", hazards).map(uncovering);
}
