import { countLeading } from "../../base/collections";
import type { Embedding, SourceFile, TextEdit } from "../../base/source";
import { holeWord } from "../../base/source";
import { escapeFor } from "./literals";
import type { Quoting, Run } from "./runs";
import { isVerbatim, sameQuoting, textOf } from "./runs";

export function embeddedSource(host: SourceFile, runs: readonly Run[]): SourceFile {
  const text = textOf(runs);
  return { path: host.path, text, embedding: new RunEmbedding(host, runs, text) };
}

class RunEmbedding implements Embedding {
  /** Where each run starts in the embedded text. */
  private readonly offsets: number[] = [];

  constructor(
    readonly host: SourceFile,
    private readonly runs: readonly Run[],
    private readonly text: string,
  ) {
    let offset = 0;
    for (const run of runs) {
      this.offsets.push(offset);
      offset += run.text.length;
    }
  }

  rangeInHost(start: number, end: number): readonly [number, number] {
    const from = this.hostOffset(this.runAt(start), start, "start");
    return [from, end <= start ? from : Math.max(from, this.hostOffset(this.runAt(end - 1), end, "end"))];
  }

  offsetFromHost(offset: number): number | undefined {
    let atEnd: number | undefined;
    for (const [index, run] of this.runs.entries()) {
      if (!run.quoting || run.joint || offset < run.start || offset > run.end) continue;
      const runOffset = this.offsets[index] ?? 0;
      if (offset < run.end) return runOffset + (isVerbatim(run) ? offset - run.start : 0);
      atEnd = runOffset + run.text.length;
    }
    return atEnd;
  }

  editInHost(start: number, end: number, text: string): TextEdit | undefined {
    const whole = this.spellEdit(start, end, text);
    if (whole) return whole;
    // What cannot be written may lie in a part that the edit leaves as it is.
    let from = 0;
    let to = text.length;
    while (start < end && from < to && this.text[start] === text[from]) [start, from] = [start + 1, from + 1];
    while (start < end && from < to && this.text[end - 1] === text[to - 1]) [end, to] = [end - 1, to - 1];
    return this.spellEdit(start, end, text.slice(from, to));
  }

  private spellEdit(start: number, end: number, text: string): TextEdit | undefined {
    const first = start === end ? this.runForInsertion(start) : this.runAt(start);
    const last = start === end ? first : this.runAt(end - 1);
    const covered = this.runs.slice(first, last + 1);
    const quoting = covered[0]?.quoting;
    if (!quoting || text.includes(holeWord) || !covered.every((run) => sameQuoting(run.quoting, quoting))) {
      return undefined;
    }
    const joints = start === end ? [] : covered.filter((run) => run.joint);
    const spelled = this.spellLines(text, quoting, joints, this.jointNear(first));
    if (spelled === undefined || !this.fitsMacro(quoting, start, end, text)) return undefined;
    const from = this.hostOffset(first, start, "start");
    const to = start === end ? from : this.hostOffset(last, end, "end");
    return { place: { source: this.host, start: from, end: to }, text: spelled };
  }

  /** Keeps one literal a line: each line end takes the next joint that the edit replaces, or a copy of one nearby. */
  private spellLines(text: string, quoting: Quoting, joints: readonly Run[], spare?: Run): string | undefined {
    const lineEnd = this.host.text.includes("\r\n") ? "\r\n" : "\n";
    const lines = text.split(/\r?\n/);
    let spelled = "";
    for (const [index, line] of lines.entries()) {
      const joint = index < lines.length - 1 ? (joints[index] ?? spare) : undefined;
      const needsNewline = index < lines.length - 1 && joint?.text !== "\n";
      const escaped = escapeFor(quoting, needsNewline ? `${line}\n` : line, lineEnd);
      if (escaped === undefined) return undefined;
      spelled += escaped + (joint ? this.hostText(joint) : "");
    }
    const leftOver = joints.slice(lines.length - 1).filter((joint) => joint.joint === "fixed");
    return spelled + leftOver.map((joint) => this.hostText(joint)).join("");
  }

  /** A comma outside parentheses would give a one-parameter macro a second argument. */
  private fitsMacro(quoting: Quoting, start: number, end: number, text: string): boolean {
    if (quoting.kind !== "macro" || !text.includes(",")) return true;
    const depthOf = (code: string): number => code.split("(").length - code.split(")").length;
    let depth = depthOf(this.text.slice(0, start));
    for (const character of text) {
      if (character === "," && depth === 0) return this.text.slice(start, end).includes(",");
      depth += depthOf(character);
    }
    return true;
  }

  private jointNear(index: number): Run | undefined {
    const quoting = this.runs[index]?.quoting;
    if (quoting?.kind !== "line") return undefined;
    for (const step of [1, -1]) {
      for (let at = index; sameQuoting(this.runs[at]?.quoting, quoting); at += step) {
        const run = this.runs[at];
        if (run?.joint === "free" && /[\r\n]/.test(this.hostText(run))) return run;
        if (run?.joint) break;
      }
    }
    return undefined;
  }

  /** Between two literals, text that starts a line goes into the second, and other text into the first. */
  private runForInsertion(offset: number): number {
    const before = this.runAt(offset - 1);
    const after = this.runAt(offset);
    const isWritable = (index: number): boolean => this.runs[index]?.quoting !== undefined;
    return !isWritable(before) || (this.text[offset - 1] === "\n" && isWritable(after)) ? after : before;
  }

  /** The run that holds the character, which is never an empty run. */
  private runAt(offset: number): number {
    return Math.max(0, countLeading(this.offsets, (start) => start <= offset) - 1);
  }

  private hostOffset(index: number, offset: number, edge: "start" | "end"): number {
    const run = this.runs[index];
    if (!run) return 0;
    const within = offset - (this.offsets[index] ?? 0);
    if (isVerbatim(run)) return run.start + Math.min(within, run.text.length);
    return edge === "end" || within >= run.text.length ? run.end : run.start;
  }

  private hostText(run: Run): string {
    return this.host.text.slice(run.start, run.end);
  }
}
