// Follows text through edits. Each character has an anchor: its offset in the first version of its file that this
// process read, or a new number if it was typed since. It keeps that anchor for as long as it stays in the file.
import { countLeading, remember } from "./collections";
import { shortHash } from "./short-hash";
import { inRealFile, type Place, type SourceFile } from "./source";

/** Characters whose anchors count up from `anchor`. */
interface Piece {
  readonly start: number;
  readonly end: number;
  readonly anchor: number;
}

interface Anchors {
  readonly pieces: readonly Piece[];
  /** The first that no version has used. */
  readonly next: number;
}

const fileIds: WeakMap<SourceFile, string> = new WeakMap();
const edited: WeakMap<SourceFile, Anchors> = new WeakMap();

function anchorsOf(source: SourceFile): Anchors {
  const next = source.text.length + 1;
  return edited.get(source) ?? { pieces: [{ start: 0, end: next, anchor: 0 }], next };
}

/** The pieces of a range, moved by `shift`. */
function piecesIn(source: SourceFile, from: number, to: number, shift: number): Piece[] {
  return anchorsOf(source).pieces.flatMap((piece) => {
    const [start, end] = [Math.max(piece.start, from), Math.min(piece.end, to)];
    return start < end ? { start: start + shift, end: end + shift, anchor: piece.anchor + start - piece.start } : [];
  });
}

/** Gives a new version the anchors of the one before it. All between their common start and end counts as typed. */
export function inheritAnchors(before: SourceFile, after: SourceFile): void {
  const [old, text] = [before.text, after.text];
  const [growth, shorter] = [text.length - old.length, Math.min(old.length, text.length)];
  let [start, kept] = [0, 0];
  while (start < shorter && old.charCodeAt(start) === text.charCodeAt(start)) start++;
  while (start + kept < shorter && old.charCodeAt(old.length - kept - 1) === text.charCodeAt(text.length - kept - 1))
    kept++;
  const [end, { next }] = [text.length - kept, anchorsOf(before)];
  const typed = start < end ? [{ start, end, anchor: next }] : [];
  const pieces: Piece[] = [];
  for (const piece of [
    ...piecesIn(before, 0, start, 0),
    ...typed,
    ...piecesIn(before, end - growth, Infinity, growth),
  ]) {
    const last = pieces.at(-1);
    if (last && last.anchor + last.end - last.start === piece.anchor)
      pieces[pieces.length - 1] = { ...last, end: piece.end };
    else pieces.push(piece);
  }
  edited.set(after, { pieces, next: next + end - start });
}

function anchorAt(source: SourceFile, offset: number): number {
  const pieces = edited.get(source)?.pieces;
  const piece = pieces?.[countLeading(pieces, ({ end }) => end <= offset)];
  return piece ? piece.anchor + offset - piece.start : offset;
}

/** Like `placeKey`, but an edit elsewhere does not change it. It means nothing to another process. */
export function anchorKey(place: Place): string {
  const { source, start } = inRealFile(place);
  return `${remember(fileIds, source, () => shortHash(source.path))}:${anchorAt(source, start)}`;
}

function offsetOf(anchor: number, source: SourceFile): number | undefined {
  const piece = anchorsOf(source).pieces.find(
    (one) => one.anchor <= anchor && anchor < one.anchor + one.end - one.start,
  );
  return piece && piece.start + anchor - piece.anchor;
}

/** The place in another version of its file, if that has its first and its last character. */
export function placeIn(source: SourceFile, place: Place): Place | undefined {
  const length = Math.min(1, place.end - place.start);
  const start = offsetOf(anchorAt(place.source, place.start), source);
  const last = offsetOf(anchorAt(place.source, place.end - length), source);
  if (start === undefined || last === undefined) return undefined;
  return { source, start, end: last + length, fromMacro: place.fromMacro };
}

/** Whether no edit between the two versions has touched it. */
export function isIntactIn(source: SourceFile, place: Place): boolean {
  const spell = (at: Place | undefined): string =>
    JSON.stringify(at && piecesIn(at.source, at.start, at.end, -at.start));
  return spell(place) === spell(placeIn(source, place));
}

/**
 * Gives a function that copies plain data as far as it must to move its places into those versions of their files. What
 * cannot be moved stays as it is, and so does an object that `isOpaque`. The data must have no cycle outside of those.
 */
export function placeMover(
  sources: ReadonlyMap<string, SourceFile>,
  isOpaque: (object: object) => boolean,
): <T>(value: T) => T {
  const copies = new Map<object, object>();
  const withMovedParts = (object: object): object => {
    let copy: Record<string, unknown> | undefined;
    for (const key in object) {
      const part = (object as Record<string, unknown>)[key];
      const moved = move(part);
      if (moved === part) continue;
      copy ??= Object.assign(Array.isArray(object) ? [] : {}, object) as Record<string, unknown>;
      copy[key] = moved;
    }
    return copy ?? object;
  };
  const movedPlace = (place: Place): Place => {
    const real = inRealFile(place);
    const source = sources.get(real.source.path);
    return (source && source !== real.source && placeIn(source, real)) || place;
  };
  const move = <T>(value: T): T => {
    if (typeof value !== "object" || value === null || isOpaque(value)) return value;
    if ("source" in value && "start" in value) return movedPlace(value as unknown as Place) as T;
    return remember(copies, value, () => withMovedParts(value)) as T;
  };
  return move;
}
