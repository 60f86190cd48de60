// Joins and rewrites runs of embedded text, so that each character still knows where the host spells it.
import { isVerbatim, type Quoting, type Run } from "../../base/embedding";
import { holeWord } from "../../base/source";
import { cLexicon } from "../c/lexicon";
import { codeOnly } from "../parsing/scanner";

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
function replaceInRuns(runs: readonly Run[], replacements: readonly Replacement[]): Run[] {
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

type Replacer = (match: RegExpExecArray) => Pick<Replacement, "text" | "isEscape"> | undefined;

/** Replaces each match for which `replace` gives a text. */
export function replaceMatches(
  runs: readonly Run[],
  pattern: RegExp,
  replace: Replacer,
  searched: string = textOf(runs),
): Run[] {
  const replacements: Replacement[] = [];
  for (const match of searched.matchAll(pattern)) {
    const replacement = replace(match);
    if (replacement) replacements.push({ ...replacement, start: match.index, end: match.index + match[0].length });
  }
  return replaceInRuns(runs, replacements);
}

/** The text as OpenCL C, with its comments and the content of its strings blanked. */
export function codeOf(text: string): string {
  return codeOnly(text, cLexicon);
}

/** As `replaceMatches`, but the pattern sees only that code. */
export function replaceInCode(runs: readonly Run[], pattern: RegExp, replace: Replacer): Run[] {
  return replaceMatches(runs, pattern, replace, codeOf(textOf(runs)));
}
