// Turns offsets into lines and columns, and back. A line ends in LF, CRLF or CR.
import { countLeading, remember } from "./collections";
import type { SourceFile } from "./source";

/** Counted from 0, in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

const lineStartsBySource: WeakMap<SourceFile, Int32Array> = new WeakMap();

export function lineStarts(source: SourceFile): Readonly<Int32Array> {
  return remember(lineStartsBySource, source, () => {
    const starts = [0];
    for (const lineEnd = /\r\n?|\n/g; lineEnd.test(source.text);) starts.push(lineEnd.lastIndex);
    return Int32Array.from(starts);
  });
}

export function positionAt(source: SourceFile, offset: number): Position {
  const starts = lineStarts(source);
  const line = Math.max(countLeading(starts, (start) => start <= offset) - 1, 0);
  return { line, character: offset - (starts[line] ?? 0) };
}

/** A column past the line's end means that end. */
export function offsetAt(source: SourceFile, { line, character }: Position): number {
  return (lineStarts(source)[line] ?? source.text.length) + Math.min(character, lineText(source, line).length);
}

/** A line without its line end. */
export function lineText(source: SourceFile, line: number): string {
  const starts = lineStarts(source);
  return source.text.slice(starts[line] ?? source.text.length, starts[line + 1]).replace(/[\r\n]+$/, "");
}
