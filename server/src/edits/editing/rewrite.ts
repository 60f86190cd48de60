// Edits that nest. Moving a member or an initialiser copies a stretch of text that other edits may change,
// so a replacement is a template whose places are filled in last, with the edits inside them applied.
import { countLeading, remember } from "../../base/collections";
import { safeUnless, type Hazard, type Safety } from "../../model/finding";
import type { Place, SourceFile, TextEdit } from "../../base/source";

/** New text, or a stretch of the text that is being replaced. */
export type Part = string | Place;

interface Rewrite {
  readonly edits: TextEdit[];
  readonly safety: Safety;
}

/** Of splices over one range, insertions come first and wrappers go around a replacement. */
const ranks = { insertion: 0, wrapper: 1, replacement: 2 } as const;

interface Splice {
  readonly place: Place;
  readonly parts: readonly Part[];
  readonly rank: (typeof ranks)[keyof typeof ranks];
  readonly layer?: number;
}

export function between(source: SourceFile, start: number, end: number): Place {
  return { source, start, end };
}

export class Rewriter {
  private readonly splices: Map<SourceFile, Map<string, Splice>> = new Map();
  private readonly hazards: Hazard[] = [];

  /** Makes the result unsafe. */
  doubt(reason: string, place?: Place): void {
    this.hazards.push({ reason, place });
  }

  insert(source: SourceFile, offset: number, text: string): void {
    this.add({ place: between(source, offset, offset), parts: [text], rank: ranks.insertion });
  }

  /** Asking twice wraps once, unless `layer` differs. */
  wrap(place: Place, before: string, after: string, layer: number = 0): void {
    this.add({ place, parts: [before, place, after], rank: ranks.wrapper, layer });
  }

  replace(place: Place, ...parts: Part[]): void {
    this.replaceWith(place, parts);
  }

  replaceWith(place: Place, parts: readonly Part[]): void {
    this.add({ place, parts, rank: ranks.replacement });
  }

  finish(): Rewrite {
    const edits = [...this.splices].flatMap(([source, splices]) => editsOf(source, [...splices.values()]));
    return { edits, safety: safeUnless(this.hazards) };
  }

  private add(splice: Splice): void {
    const { source, start, end, fromMacro } = splice.place;
    if (fromMacro) return this.doubt("a macro writes code that has to change too", splice.place);
    const inFile = remember(this.splices, source, () => new Map<string, Splice>());
    // Both sides read a shared header, and a macro may repeat its argument: each asks for the same splice again.
    const parts = splice.parts.map((part) => (typeof part === "string" ? part : [part.start, part.end]));
    inFile.set(JSON.stringify([start, end, parts, splice.layer]), splice);
  }
}

function editsOf(source: SourceFile, splices: Splice[]): TextEdit[] {
  const isInsertion = (splice: Splice): number => Number(splice.rank === ranks.insertion);
  splices.sort(
    (a, b) =>
      a.place.start - b.place.start || isInsertion(b) - isInsertion(a) || b.place.end - a.place.end || a.rank - b.rank,
  );

  /** The outermost splices within the range, looking no earlier than `from`, each with its final text. */
  function resolve(start: number, end: number, from: number): TextEdit[] {
    const edits: TextEdit[] = [];
    let done = start;
    const earlier = countLeading(splices, ({ place }) => place.start < start);
    for (let index = Math.max(from, earlier); ; index++) {
      const splice = splices[index];
      if (!splice || splice.place.start > end) return edits;
      if (splice.place.start < done || splice.place.end > end) continue;
      if (from > 0 && splice.place.start === end) continue;
      const texts = splice.parts.map((part) => (typeof part === "string" ? part : copy(part, index + 1)));
      edits.push({ place: splice.place, text: texts.join("") });
      done = splice.place.end;
    }
  }

  function copy(place: Place, from: number): string {
    let text = "";
    let done = place.start;
    for (const edit of resolve(place.start, place.end, from)) {
      text += source.text.slice(done, edit.place.start) + edit.text;
      done = edit.place.end;
    }
    return text + source.text.slice(done, place.end);
  }

  return resolve(0, source.text.length, 0).flatMap(trimmed);
}

/** The edit without the text that it leaves as it is, never cut inside a CRLF or a surrogate pair. */
function trimmed({ place, text }: TextEdit): TextEdit[] {
  const old = place.source.text.slice(place.start, place.end);
  if (old === text) return [];
  const most = Math.min(old.length, text.length);
  let head = 0;
  while (head < most && old[head] === text[head]) head++;
  if (/[\r\ud800-\udbff]/.test(old[head - 1] ?? "")) head--;
  let tail = 0;
  while (tail < most - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  if (/[\n\udc00-\udfff]/.test(old[old.length - tail] ?? "")) tail--;
  const changed = between(place.source, place.start + head, place.end - tail);
  return [{ place: changed, text: text.slice(head, text.length - tail) }];
}
