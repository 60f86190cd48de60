// Applies and compares edits to texts.
import { distinctBy, groupBy } from "./collections";
import type { Place, SourceFile, TextEdit } from "./source";

/** The text after edits that do not overlap. Insertions at one offset keep their order, ahead of a replacement there. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = "";
  let done = 0;
  for (const { place, text: replacement } of inTextOrder(edits)) {
    result += text.slice(done, place.start) + replacement;
    done = place.end;
  }
  return result + text.slice(done);
}

export function inTextOrder(edits: readonly TextEdit[]): TextEdit[] {
  return edits.toSorted((a, b) => a.place.start - b.place.start || a.place.end - b.place.end);
}

export function editsBySource(edits: readonly TextEdit[]): Map<SourceFile, TextEdit[]> {
  return groupBy(edits, ({ place }) => [place.source]);
}

/** Text that several units read, such as a shared header's, asks for the same edit once for each. */
export function distinctEdits(edits: readonly TextEdit[]): TextEdit[] {
  return [...editsBySource(edits).values()].flatMap((inFile) =>
    distinctBy(inFile, ({ place, text }) => `${place.start}:${place.end}:${text}`),
  );
}

export function editsOverlap(edits: readonly TextEdit[]): boolean {
  return [...editsBySource(edits).values()].some((inFile) =>
    inTextOrder(inFile).some((edit, index, sorted) => edit.place.start < (sorted[index - 1]?.place.end ?? 0)),
  );
}

export function replace(place: Place, text: string): TextEdit {
  return { place, text };
}

export function insertAt(source: SourceFile, offset: number, text: string): TextEdit {
  return { place: { source, start: offset, end: offset }, text };
}

export function insertBefore(place: Place, text: string): TextEdit {
  return { place: { source: place.source, start: place.start, end: place.start, fromMacro: place.fromMacro }, text };
}

export function insertAfter(place: Place, text: string): TextEdit {
  return { place: { source: place.source, start: place.end, end: place.end, fromMacro: place.fromMacro }, text };
}

/** Where the line that holds the offset starts. */
export function lineStartAt(source: SourceFile, offset: number): number {
  let start = offset;
  while (start > 0 && source.text[start - 1] !== "\n" && source.text[start - 1] !== "\r") start--;
  return start;
}

/** Where the line that holds the offset ends, before its line end. */
export function lineEndAt(source: SourceFile, offset: number): number {
  let end = offset;
  while (end < source.text.length && source.text[end] !== "\n" && source.text[end] !== "\r") end++;
  return end;
}

/** The spaces and tabs that open the place's first line. */
export function indentationAt(place: Place): string {
  const line = place.source.text.slice(lineStartAt(place.source, place.start), place.start);
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

/** Only spaces and tabs precede the place on its line. */
export function opensLine({ source: { text }, start }: Place): boolean {
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return start === 0 || text[start - 1] === "\n" || text[start - 1] === "\r";
}

/** The file's first line end, or `\n`. */
export function lineEndOf(source: SourceFile): string {
  return /\r\n?|\n/.exec(source.text)?.[0] ?? "\n";
}

/** The white space after text that is put before a place: a line break if the place starts its line, or else a space. */
export function spaceBefore(place: Place): string {
  return opensLine(place) ? lineEndOf(place.source) + indentationAt(place) : " ";
}
