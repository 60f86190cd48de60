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
  const close = after.indexOf("*/");
  if (opener?.startsWith("/*")) return close < 0 ? undefined : [opened.length, close + 2];
  // A second remark in a block comment ends where that does.
  return [opened.length, close < 0 ? after.length : after.slice(0, close).trimEnd().length];
}

export function removeSuppression({ place }: Finding): Fix[] {
  const { source } = place;
  const [lineStart, lineEnd] = [lineStartAt(source, place.start), lineEndAt(source, place.end)];
  const around = surroundings(source.text.slice(lineStart, place.start), source.text.slice(place.end, lineEnd));
  if (!around) return [];
  const start = place.start - around[0];
  let end = place.end + around[1];
  const head = source.text.slice(Math.max(0, start - 3), start);
  // The line after it must not become part of a macro above it.
  const takesLine = start === lineStart && end === lineEnd && !/\\\r?\n$/.test(head);
  if (takesLine) end += /^\r?\n?/.exec(source.text.slice(end, end + 2))?.[0].length ?? 0;
  const partsTokens = /\S$/.test(head) && /\S/.test(source.text.charAt(end)) && source.text.startsWith("*/", end - 2);
  const edits = [replace({ source, start, end }, partsTokens ? " " : "")];
  return [{ title: "Remove the unused suppression", safety: safe, edits }];
}
