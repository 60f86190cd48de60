import { insertAfter, insertBefore, replace } from "../../base/edits";
import { safe, type Finding, type Fix } from "../../model/finding";
import { isFormatEvidence } from "./check";

export function printfConversionFixes({ evidence }: Finding): Fix[] {
  if (!isFormatEvidence(evidence)) return [];
  const { place, replacement, cast } = evidence;
  const edits = [replace(place, replacement)];
  if (cast && !cast.argument.place.fromMacro) {
    const { argument, to } = cast;
    const needsParentheses = /^(binary|conditional|assign)$/.test(argument.kind);
    edits.push(insertBefore(argument.place, `(${to})${needsParentheses ? "(" : ""}`));
    if (needsParentheses) edits.push(insertAfter(argument.place, ")"));
  }
  return [{ title: `Use ${replacement}`, safety: safe, edits }];
}
