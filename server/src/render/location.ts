// Places as people and scripts read them.
import { positionAt } from "../base/position";
import { inRealFile, type Place } from "../base/source";
import { relativePath } from "../base/paths";

/** As output gives a place: relative to a folder, counted from 1, in UTF-16 units. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export function locationOf(place: Place, base: string): Location {
  const { source, start, end } = inRealFile(place);
  const from = positionAt(source, start);
  const to = positionAt(source, end);
  return {
    file: relativePath(base, source.path),
    line: from.line + 1,
    column: from.character + 1,
    endLine: to.line + 1,
    endColumn: to.character + 1,
  };
}

/** `file:line:column`, which terminals and editors turn into a link. */
export function describeLocation(place: Place, base: string): string {
  const { file, line, column } = locationOf(place, base);
  return `${file}:${line}:${column}`;
}

export function describeLine(place: Place, base: string): string {
  const { file, line } = locationOf(place, base);
  return `${file}:${line}`;
}
