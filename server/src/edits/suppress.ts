// Writes a suppression comment.
import { rangeInHost } from "../base/embedding";
import { insertAt, lineEndOf, lineStartAt } from "../base/edits";
import { safe, type Finding, type Fix } from "../model/finding";
import { lineStarts, lineText, positionAt } from "../base/position";
import { inRealFile, type Place } from "../base/source";
import { suppressionWord } from "../facts/suppressions";
import type { HostLanguage } from "../languages/language";

/** Whether the host's line opens inside the kernel's string, where a comment is the kernel's. */
function opensInsideKernel(place: Place, hostLineStart: number): boolean {
  const start = lineStartAt(place.source, place.start);
  return (
    place.source.embedding !== undefined && rangeInHost(place.source.embedding, start, start + 1)[0] === hostLineStart
  );
}

/** Puts a comment above the finding's line. It fixes nothing, so it is never applied in bulk. */
export function suppressionFix(finding: Finding, { lineComment }: HostLanguage): Fix {
  const { source, start } = inRealFile(finding.call ?? finding.place);

  // A comment cannot stand between continued lines.
  let { line } = positionAt(source, start);
  while (line > 0 && lineText(source, line - 1).endsWith("\\")) line--;
  const lineStart = lineStarts(source)[line] ?? 0;

  const opener = opensInsideKernel(finding.place, lineStart) ? "//" : lineComment;
  const indentation = /^[ \t]*/.exec(lineText(source, line))?.[0] ?? "";
  const comment = `${indentation}${opener} ${suppressionWord} ${finding.rule}: intended${lineEndOf(source)}`;
  return {
    title: `Suppress ${finding.rule} with a comment`,
    safety: safe,
    edits: [insertAt(source, lineStart, comment)],
  };
}
