// Asks for the nearest kernel instead. Its arguments have not been checked so far, so the fix may uncover their faults.
import { replace } from "../../base/edits";
import { type Place, textAt } from "../../base/source";
import { definitionOf } from "../../edits/arguments/constants";
import { rulesOnContents } from "../../edits/call-fixes";
import type { FixContext } from "../../edits/fix";
import { placeOf } from "../../languages/parsing/snippet";
import { type Finding, type Fix, unsafe } from "../../model/finding";
import type { KernelHandle } from "../../model/host-facts";
import { isRenameEvidence } from "./check";

/** The name's own characters: where it is used, in a macro's definition, or as the argument that a macro quotes. */
function spellingOf({ name, namePlace }: KernelHandle, context: FixContext): Place | undefined {
  const word = new RegExp(`\\b${name}\\b`);
  const isWrittenThere = word.test(textAt(namePlace));
  const written = isWrittenThere
    ? namePlace
    : placeOf(definitionOf(textAt(namePlace), namePlace, context)?.value ?? []);
  const at = written ? textAt(written).search(word) : -1;
  return written && at >= 0
    ? { source: written.source, start: written.start + at, end: written.start + at + name.length }
    : undefined;
}

export function renameFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isRenameEvidence(evidence)) return [];
  const { handle, nearest } = evidence;
  const place = spellingOf(handle, context);
  if (!place) return [];
  return [
    {
      title: `Ask for ${nearest.name} instead of ${handle.name}`,
      edits: [replace(place, nearest.name)],
      safety: unsafe(`\`${nearest.name}\` is only the likeliest kernel, and may do something else`, nearest.place),
      mayUncover: ["kernel-arg", "unset-kernel-arg", ...rulesOnContents],
    },
  ];
}
