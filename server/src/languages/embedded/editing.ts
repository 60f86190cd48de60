// Spells an edit to embedded text as an edit to the host's literals, or says that it cannot be written there.
import { offsetInHost, runAt, type Embedding, type Quoting, type Run } from "../../base/embedding";
import { holeWord, type TextEdit } from "../../base/source";
import { escapeFor } from "./literals";
import { sameQuoting } from "./runs";

/** An edit to a file on disk is given back as it is. */
export function editInHost(edit: TextEdit): TextEdit | undefined {
  const { source } = edit.place;
  if (!source.embedding) return edit;
  const { text } = edit;
  let { start, end } = edit.place;
  const whole = spellEdit(source.embedding, source.text, start, end, text);
  if (whole) return whole;
  // What cannot be written may lie in a part that the edit leaves as it is.
  let from = 0;
  let to = text.length;
  while (start < end && from < to && source.text[start] === text[from]) [start, from] = [start + 1, from + 1];
  while (start < end && from < to && source.text[end - 1] === text[to - 1]) [end, to] = [end - 1, to - 1];
  return spellEdit(source.embedding, source.text, start, end, text.slice(from, to));
}

function spellEdit(embedding: Embedding, code: string, start: number, end: number, text: string): TextEdit | undefined {
  const first = start === end ? runForInsertion(embedding, code, start) : runAt(embedding, start);
  const last = start === end ? first : runAt(embedding, end - 1);
  const covered = embedding.runs.slice(first, last + 1);
  const quoting = covered[0]?.quoting;
  if (!quoting || text.includes(holeWord) || !covered.every((run) => sameQuoting(run.quoting, quoting)))
    return undefined;
  if (quoting.kind === "macro" && addsArgument(code, start, end, text)) return undefined;
  const joints = start === end ? [] : covered.filter((run) => run.joint);
  const spelled = spellLines(embedding, text, quoting, joints, jointNear(embedding, first));
  if (spelled === undefined) return undefined;
  const from = offsetInHost(embedding, first, start, "start");
  const to = start === end ? from : offsetInHost(embedding, last, end, "end");
  return { place: { source: embedding.host, start: from, end: to }, text: spelled };
}

/** Keeps one literal a line: each line end takes the next joint that the edit replaces, or a copy of one nearby. */
function spellLines(
  embedding: Embedding,
  text: string,
  quoting: Quoting,
  joints: readonly Run[],
  spare?: Run,
): string | undefined {
  const lineEnd = embedding.host.text.includes("\r\n") ? "\r\n" : "\n";
  const lines = text.split(/\r?\n/);
  let spelled = "";
  for (const [index, line] of lines.entries()) {
    const joint = index < lines.length - 1 ? (joints[index] ?? spare) : undefined;
    const needsNewline = index < lines.length - 1 && joint?.text !== "\n";
    const escaped = escapeFor(quoting, needsNewline ? `${line}\n` : line, lineEnd);
    if (escaped === undefined) return undefined;
    spelled += escaped + (joint ? hostText(embedding, joint) : "");
  }
  const leftOver = joints.slice(lines.length - 1).filter((joint) => joint.joint === "fixed");
  return spelled + leftOver.map((joint) => hostText(embedding, joint)).join("");
}

/** A comma outside parentheses would give a one-parameter macro a second argument. */
function addsArgument(code: string, start: number, end: number, text: string): boolean {
  if (!text.includes(",")) return false;
  const depthOf = (part: string): number => part.split("(").length - part.split(")").length;
  let depth = depthOf(code.slice(0, start));
  for (const character of text) {
    if (character === "," && depth === 0) return !code.slice(start, end).includes(",");
    depth += depthOf(character);
  }
  return false;
}

function jointNear(embedding: Embedding, index: number): Run | undefined {
  const { runs } = embedding;
  const quoting = runs[index]?.quoting;
  if (quoting?.kind !== "line") return undefined;
  for (const step of [1, -1]) {
    for (let at = index; sameQuoting(runs[at]?.quoting, quoting); at += step) {
      const run = runs[at];
      if (run?.joint === "free" && /[\r\n]/.test(hostText(embedding, run))) return run;
      if (run?.joint) break;
    }
  }
  return undefined;
}

/** Between two literals, text that starts a line goes into the second, and other text into the first. */
function runForInsertion(embedding: Embedding, code: string, offset: number): number {
  const [before, after] = [runAt(embedding, offset - 1), runAt(embedding, offset)];
  const isWritable = (index: number): boolean => embedding.runs[index]?.quoting !== undefined;
  return !isWritable(before) || (code[offset - 1] === "\n" && isWritable(after)) ? after : before;
}

function hostText({ host }: Embedding, run: Run): string {
  return host.text.slice(run.start, run.end);
}
