// `// opencl-layout-ignore RULE, RULE: reason` covers its own line if that holds code, and else the next line that does.
// All of it is in real files, so a comment may stand inside an embedded kernel's string or beside it.
import { countLeading, groupBy } from "../base/collections";
import type { Finding } from "../model/finding";
import { lineStarts, lineText, positionAt } from "../base/position";
import { inRealFile, type Place, type SourceFile } from "../base/source";
import type { HostLanguage } from "../languages/language";

export const suppressionWord: string = "opencl-layout-ignore";

/** Both ends are included. */
interface Lines {
  readonly firstLine: number;
  readonly lastLine: number;
}

/** One rule of one comment, with the lines that it covers. */
export interface Suppression extends Lines {
  /** As written, so it may be empty or no rule's name. */
  readonly rule: string;
  /** The rule's name, or the comment's word if it names none. */
  readonly place: Place;
}

const directive: RegExp = new RegExp(
  String.raw`(?<opener>//[/!]?|/\*[*!]?|#|^(?:[ \t]*\*)?)[ \t]*${suppressionWord}(?![\w-])` +
    String.raw`(?<rules>[ \t]+[\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)?`,
  "gm",
);

/** Whether a line holds more than comments and the quotes of an embedded kernel. */
function holdsCode(line: string, lineComment: string): boolean {
  const commentless = line
    .replace(/^\s*\*(\s.*?|\/?)(\*\/|$)/, "")
    .replace(/\/\*.*?(\*\/|$)|\/\/.*/g, "")
    .split(lineComment, 1)
    .join("");
  return /[^\s"'+\\]/.test(commentless.replaceAll("\\n", ""));
}

/** Finds the first line from a given one on that passes, or the line count. Each line is tested once in all. */
function lineSearch(source: SourceFile, passes: (text: string) => boolean): (from: number) => number {
  const lineCount = lineStarts(source).length;
  const answers = new Int32Array(lineCount).fill(-1);
  return (from) => {
    let line = from;
    while (answers[line] === -1) {
      if (passes(lineText(source, line))) answers[line] = line;
      else line++;
    }
    const found = answers[line] ?? lineCount;
    answers.fill(found, from, line);
    return found;
  };
}

/** Gives the lines that a comment covers, from what opens it and where its word ends. */
function coverageIn(source: SourceFile, lineComment: string): (opener: string, offset: number) => Lines {
  const nextCode = lineSearch(source, (text) => holdsCode(text, lineComment));
  const nextBlockEnd = lineSearch(source, (text) => text.includes("*/"));
  const nextUncontinued = lineSearch(source, (text) => !text.endsWith("\\"));
  const blockEnds = Array.from(source.text.matchAll(/\*\//g), ({ index }) => index);
  return (opener, offset) => {
    const { line } = positionAt(source, offset);
    const blockEnd = blockEnds[countLeading(blockEnds, (end) => end < offset)];
    const closesOnItsLine = blockEnd !== undefined && positionAt(source, blockEnd).line === line;
    const opensBlock = opener.startsWith("/*") && !closesOnItsLine && nextCode(line) !== line;
    const isInBlock = opensBlock || !/[/#]/.test(opener);
    const firstLine = nextCode(isInBlock ? nextBlockEnd(line) + 1 : line);
    return { firstLine, lastLine: firstLine === line ? line : nextUncontinued(firstLine) };
  };
}

/** An embedded kernel has none of its own: its host file's cover it. */
export function suppressionsIn(source: SourceFile, { lineComment }: HostLanguage): Suppression[] {
  if (source.embedding || !source.text.includes(suppressionWord)) return [];
  const coverage = coverageIn(source, lineComment);
  const suppressions: Suppression[] = [];
  for (const { 0: comment, index, groups: { opener = "", rules = "" } = {} } of source.text.matchAll(directive)) {
    const wordEnd = index + comment.length - rules.length;
    const { firstLine, lastLine } = coverage(opener, wordEnd);
    const add = (rule: string, start: number, end: number): number =>
      suppressions.push({ rule, place: { source, start, end }, firstLine, lastLine });
    if (rules === "") add("", wordEnd - suppressionWord.length, wordEnd);
    for (const { 0: rule, index: at } of rules.matchAll(/[\w-]+/g)) add(rule, wordEnd + at, wordEnd + at + rule.length);
  }
  return suppressions;
}

/** Lines of one file, as they concern one rule. */
interface RuleLines extends Lines {
  readonly rule: string;
  readonly place: Place;
}

/** The lines on which a comment silences the finding: its own, its twin's, and those that its rule adds. */
function linesOf({ rule, place: own, related, suppressibleAt = [] }: Finding): RuleLines[] {
  const twins = related.filter(({ isTwin }) => isTwin).map((twin) => twin.place);
  return [own, ...twins, ...suppressibleAt].map(inRealFile).map((place, index) => {
    const firstLine = positionAt(place.source, place.start).line;
    return { rule, place, firstLine, lastLine: index === 0 ? positionAt(place.source, place.end).line : firstLine };
  });
}

/** A test of whether some lines overlap any of these that have the same rule and file. */
function overlapTest(all: readonly RuleLines[]): (lines: RuleLines) => boolean {
  const keyOf = ({ rule, place }: RuleLines): string => `${rule} ${place.source.path}`;
  const reaches = new Map<string, Lines[]>();
  for (const [key, group] of groupBy(all, (lines) => [keyOf(lines)])) {
    // Each is stretched to the furthest end so far, so that one look-up speaks for all that start before it.
    let furthest = 0;
    const stretched = group
      .sort((a, b) => a.firstLine - b.firstLine)
      .map(({ firstLine, lastLine }) => ({ firstLine, lastLine: (furthest = Math.max(furthest, lastLine)) }));
    reaches.set(key, stretched);
  }
  return (lines) => {
    const group = reaches.get(keyOf(lines)) ?? [];
    const reach = group[countLeading(group, ({ firstLine }) => firstLine <= lines.lastLine) - 1];
    return reach !== undefined && reach.lastLine >= lines.firstLine;
  };
}

export interface Suppressed {
  readonly remaining: readonly Finding[];
  /** Those that cover no finding. */
  readonly unused: readonly Suppression[];
}

export function applySuppressions(findings: readonly Finding[], suppressions: readonly Suppression[]): Suppressed {
  if (suppressions.length === 0) return { remaining: findings, unused: [] };
  const lines = findings.map(linesOf);
  const isCovered = overlapTest(suppressions);
  const isUsed = overlapTest(lines.flat());
  return {
    remaining: findings.filter((_, index) => !lines[index]?.some(isCovered)),
    unused: suppressions.filter((suppression) => !isUsed(suppression)),
  };
}
