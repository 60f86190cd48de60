// How text that is written inside a host file, in strings or a stringify macro, maps back to that file.
// The text is a list of runs, each of which remembers the host characters that spell it.
import { countLeading } from "./collections";
import type { SourceFile } from "./source";

/** How the host spells text at some place. */
export interface Quoting {
  /** `line` and `block` literals have backslash escapes, and only a `block` may hold a line end. */
  readonly kind: "line" | "block" | "raw-line" | "raw-block" | "macro" | "variadic-macro";
  readonly closer: string;
  /** The characters that a template makes one write twice, such as `{}` or `%`. */
  readonly doubled: string;
}

export interface Run {
  readonly text: string;
  /** In the host. */
  readonly start: number;
  readonly end: number;
  /** Absent if the host does not spell this text, so that it cannot be edited. */
  readonly quoting?: Quoting;
  /** The host's text from one literal to the next. A `free` joint may be dropped or repeated. */
  readonly joint?: "free" | "fixed";
}

export interface Embedding {
  readonly host: SourceFile;
  readonly runs: readonly Run[];
  /** Where each run starts in the embedded text. */
  readonly offsets: readonly number[];
}

export function embeddedSource(host: SourceFile, runs: readonly Run[]): SourceFile {
  const offsets: number[] = [];
  let text = "";
  for (const run of runs) {
    offsets.push(text.length);
    text += run.text;
  }
  return { path: host.path, text, embedding: { host, runs, offsets } };
}

/** Whether each character of the run is one character of the host. */
export function isVerbatim(run: Run): boolean {
  return run.quoting !== undefined && !run.joint && run.text.length === run.end - run.start;
}

/** The index of the run that holds a character, which is never an empty run. */
export function runAt({ offsets }: Embedding, offset: number): number {
  return Math.max(0, countLeading(offsets, (start) => start <= offset) - 1);
}

/** Inside an escape, an offset moves out to that edge of it. */
export function offsetInHost(
  { runs, offsets }: Embedding,
  index: number,
  offset: number,
  edge: "start" | "end",
): number {
  const run = runs[index];
  if (!run) return 0;
  const within = offset - (offsets[index] ?? 0);
  if (isVerbatim(run)) return run.start + Math.min(within, run.text.length);
  return edge === "end" || within >= run.text.length ? run.end : run.start;
}

/** The host's range for a range of the embedded text. */
export function rangeInHost(embedding: Embedding, start: number, end: number): readonly [number, number] {
  const from = offsetInHost(embedding, runAt(embedding, start), start, "start");
  return [from, end <= start ? from : Math.max(from, offsetInHost(embedding, runAt(embedding, end - 1), end, "end"))];
}

/** The place in the embedded text that the host spells at that offset, if any. */
export function offsetFromHost({ runs, offsets }: Embedding, offset: number): number | undefined {
  let atEnd: number | undefined;
  for (const [index, run] of runs.entries()) {
    if (!run.quoting || run.joint || offset < run.start || offset > run.end) continue;
    const runOffset = offsets[index] ?? 0;
    if (offset < run.end) return runOffset + (isVerbatim(run) ? offset - run.start : 0);
    atEnd = runOffset + run.text.length;
  }
  return atEnd;
}
