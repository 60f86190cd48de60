// Removes a rule from a suppression comment, or the whole comment.
import { lineEndAt, lineStartAt, replace } from "../../base/edits";
import { safe, type Finding, type Fix } from "../../model/finding";
import { suppressionWord } from "../../facts/suppressions";

const opening: RegExp = new RegExp(String.raw`[ \t]*(//[/!]?|/\*[*!]?|#)[ \t]*(${suppressionWord}[ \t]+)?$`);

/** The characters to delete on either side of the rule's name, given the rest of its line. */
function surroundings(before: string, after: string): readonly [number, number] | undefined {
  const comma = { before: /[ \t]*,[ \t]*$/.exec(before), after: /^[ \t]*,[ \t]*/.exec(after) };
  if (comma.after) return [0, comma.after[0].length];
  if (comma.before) return [comma.before[0].length, 0];

  const [opened, opener] = opening.exec(before) ?? [];
  // Inside a host's string, or continued, the comment does not end with the line.
  if (opened === undefined || /["']/.test(before) || after.endsWith("\\")) return undefined;
  if (!opener?.startsWith("/*")) return [opened.length, after.length];
  return after.includes("*/") ? [opened.length, after.indexOf("*/") + 2] : undefined;
}

export function removeSuppression({ place }: Finding): Fix[] {
  const { source } = place;
  const [lineStart, lineEnd] = [lineStartAt(source, place.start), lineEndAt(source, place.end)];
  const around = surroundings(source.text.slice(lineStart, place.start), source.text.slice(place.end, lineEnd));
  if (!around) return [];
  const start = place.start - around[0];
  let end = place.end + around[1];
  if (start === lineStart && end === lineEnd) end += /^\r?\n?/.exec(source.text.slice(end, end + 2))?.[0].length ?? 0;
  return [{ title: "Remove the unused suppression", safety: safe, edits: [replace({ source, start, end }, "")] }];
}
