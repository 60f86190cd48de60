// Changes a conversion to the one that prints its argument. That is safe only if the argument is the one that was meant.
import { insertAfter, insertBefore, replace } from "../../base/edits";
import type { TextEdit } from "../../base/source";
import { codeTypeHazards, directiveHazards } from "../../edits/switches";
import { shown } from "../../facts/kernel-code/spelling";
import { type Finding, type Fix, type Hazard, safeUnless } from "../../model/finding";
import { type FormatEvidence, isFormatEvidence } from "./check";

function castEdits({ value, cast }: FormatEvidence): TextEdit[] {
  if (cast === undefined || value.place.fromMacro) return [];
  const needsParentheses = /^(binary|conditional|assign)$/.test(value.kind);
  return needsParentheses
    ? [insertBefore(value.place, `(${cast})(`), insertAfter(value.place, ")")]
    : [insertBefore(value.place, `(${cast})`)];
}

function hazardsOf({ call, value, cast, doubt }: FormatEvidence): Hazard[] {
  const uncast = {
    reason: `a macro writes \`${shown(value)}\`, so it gets no cast to \`${cast}\``,
    place: value.place,
  };
  return [
    ...(doubt ? [{ reason: doubt, place: value.place }] : []),
    ...(cast !== undefined && value.place.fromMacro ? [uncast] : []),
    ...directiveHazards(call, "the call"),
    ...codeTypeHazards(value),
  ];
}

export function printfConversionFixes({ evidence }: Finding): Fix[] {
  if (!isFormatEvidence(evidence)) return [];
  const { place, replacement, value } = evidence;
  return [
    {
      title: `Use ${replacement} for ${shown(value)}`,
      edits: [replace(place, replacement), ...castEdits(evidence)],
      safety: safeUnless(hazardsOf(evidence)),
    },
  ];
}
