// Embedded text is a list of runs, each of which remembers the host characters that spell it.
import { holeWord } from "../../base/source";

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
  readonly start: number;
  readonly end: number;
  /** Absent if the host does not spell this text, so that it cannot be edited. */
  readonly quoting?: Quoting;
  /** The host's text from one literal to the next. A `free` joint may be dropped or repeated. */
  readonly joint?: "free" | "fixed";
}

export interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** The old text is an escape for the new, so an edit may still replace it. */
  readonly isEscape?: boolean;
}

export const openDoubt: string = `\n#if ${holeWord}\n`;
export const closeDoubt: string = "\n#endif\n";

export function textOf(runs: readonly Run[]): string {
  let text = "";
  for (const run of runs) text += run.text;
  return text;
}

/** Whether each character of the run is one character of the host. */
export function isVerbatim(run: Run): boolean {
  return run.quoting !== undefined && !run.joint && run.text.length === run.end - run.start;
}

export function sameQuoting(a: Quoting | undefined, b: Quoting | undefined): boolean {
  return a !== undefined && a.kind === b?.kind && a.closer === b.closer && a.doubled === b.doubled;
}

function sliceRun(run: Run, from: number, to: number): Run {
  if (from === 0 && to === run.text.length) return run;
  const text = run.text.slice(from, to);
  return isVerbatim(run)
    ? { ...run, text, start: run.start + from, end: run.start + to }
    : { text, start: run.start, end: run.end };
}

/** The replacements are in order, not empty and not overlapping, and count in the runs' joined text. */
export function replaceInRuns(runs: readonly Run[], replacements: readonly Replacement[]): Run[] {
  const result: Run[] = [];
  let next = 0;
  let offset = 0;
  let firstReplaced: Run | undefined;
  for (const run of runs) {
    const runEnd = offset + run.text.length;
    let at = offset;
    if (run.text === "" && !firstReplaced) result.push(run);
    while (at < runEnd) {
      const replacement = replacements[next];
      const isInside = replacement !== undefined && replacement.start <= at;
      const stop = Math.min(runEnd, (isInside ? replacement.end : replacement?.start) ?? runEnd);
      const part = sliceRun(run, at - offset, stop - offset);
      at = stop;
      if (!isInside) {
        result.push(part);
        continue;
      }
      firstReplaced ??= part;
      if (stop < replacement.end) continue;
      const quoting = replacement.isEscape && firstReplaced.quoting === part.quoting ? part.quoting : undefined;
      result.push({ text: replacement.text, start: firstReplaced.start, end: part.end, quoting });
      firstReplaced = undefined;
      next++;
    }
    offset = runEnd;
  }
  return result;
}

/** Replaces each match for which `replace` gives a text. */
export function replaceMatches(
  runs: readonly Run[],
  pattern: RegExp,
  replace: (match: RegExpExecArray) => Pick<Replacement, "text" | "isEscape"> | undefined,
): Run[] {
  const replacements: Replacement[] = [];
  for (const match of textOf(runs).matchAll(pattern)) {
    const replacement = replace(match);
    if (replacement) replacements.push({ ...replacement, start: match.index, end: match.index + match[0].length });
  }
  return replaceInRuns(runs, replacements);
}
