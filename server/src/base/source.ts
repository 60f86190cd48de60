// Texts, and places in them.
import { rangeInHost, type Embedding } from "./embedding";

/** One version of a file's text. An edit makes a new object, so identity says that nothing has changed. */
export interface SourceFile {
  /** Absolute, with `/`. Embedded code has the path of the file that holds it. */
  readonly path: string;
  readonly text: string;
  readonly embedding?: Embedding;
}

/** Stands in embedded text for what the host fills in at run time. It is a macro of unknown value. */
export const holeWord: string = "__opencl_layout_hole__";

/** A range of UTF-16 offsets. */
export interface Place {
  readonly source: SourceFile;
  readonly start: number;
  readonly end: number;
  /** A macro wrote the text, and the range is the macro's call. Such a place may be shown but never edited. */
  readonly fromMacro?: boolean;
}

/** Replaces the place's text. An empty place inserts. */
export interface TextEdit {
  readonly place: Place;
  readonly text: string;
}

export type Side = "device" | "host";

export function textAt(place: Place): string {
  return place.source.text.slice(place.start, place.end);
}

/** From the start of one place to the end of another. Across two files it is the first alone, and not editable. */
export function span(first: Place, last: Place): Place {
  if (first.source !== last.source || last.end < first.start) {
    return { source: first.source, start: first.start, end: first.end, fromMacro: true };
  }
  const fromMacro = first.fromMacro === true || last.fromMacro === true;
  return { source: first.source, start: first.start, end: last.end, fromMacro };
}

export function isSamePlace(a: Place, b: Place): boolean {
  return a.source === b.source && a.start === b.start && a.end === b.end;
}

export function contains(place: Place, offset: number): boolean {
  return place.start <= offset && offset <= place.end;
}

/** The place as the user sees it: in a file on disk, never in embedded code. */
export function inRealFile(place: Place): Place {
  const { embedding } = place.source;
  if (!embedding) return place;
  const [start, end] = rangeInHost(embedding, place.start, place.end);
  return { source: embedding.host, start, end, fromMacro: place.fromMacro };
}

/** Equal for one piece of text, whichever unit or target it was read for. */
export function placeKey(place: Place): string {
  const real = inRealFile(place);
  return `${real.source.path}:${real.start}`;
}
