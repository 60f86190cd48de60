// The first line of a place, in three parts.
import { lineText, positionAt } from "../base/position";
import { inRealFile, type Place } from "../base/source";
import { harmless } from "./terminal-text";

export interface Excerpt {
  /** Counted from 1. */
  readonly line: number;
  readonly before: string;
  readonly marked: string;
  readonly after: string;
}

/** A longer line is cut to this many characters around the place. */
const longestExcerpt = 160;

export function excerptOf(place: Place): Excerpt {
  const { source, start, end } = inRealFile(place);
  const { line, character } = positionAt(source, start);
  const text = lineText(source, line);
  const from = text.length > longestExcerpt ? Math.max(0, character - longestExcerpt / 2) : 0;
  const to = from + longestExcerpt;
  const markedTo = Math.min(to, character + end - start);
  const shown = (part: string): string => harmless(part).replaceAll("\t", "    ");
  return {
    line: line + 1,
    before: (from > 0 ? "..." : "") + shown(text.slice(from, character)),
    marked: shown(text.slice(character, markedTo)),
    after: shown(text.slice(markedTo, to)) + (to < text.length ? "..." : ""),
  };
}
