// `// opencl-layout-ignore RULE, RULE: reason` covers its own line if that holds code, and else the next line that does.
// All of it is in real files, so a comment may stand inside an embedded kernel's string or beside it.
import { countLeading, groupBy } from "../base/collections";
import type { Finding } from "../model/finding";
import { lineStarts, lineText, positionAt } from "../base/position";
import { inRealFile, type Place, type SourceFile } from "../base/source";
import { cLexicon } from "../languages/c/lexicon";
import type { HostLanguage } from "../languages/language";
import { commentsAndCode, type Stretch } from "../languages/parsing/comments";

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

/** Within a comment: after what opens it or a second remark, or at the start of one of its lines. */
const directive: RegExp = new RegExp(
  String.raw`(?://[/!]?|/\*[*!]?|#|^(?:[ \t]*\*)?)[ \t]*${suppressionWord}(?![\w-])` +
    String.raw`(?<rules>[ \t]+[\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)?`,
  "gm",
);

/** Gives the lines that a comment on a line covers. Those of a continued line are one. */
function coverageIn(source: SourceFile, code: readonly Stretch[]): (line: number) => Lines {
  const lineCount = lineStarts(source).length;
  const codeLines = [...new Set(code.map(({ start }) => positionAt(source, start).line))].sort((a, b) => a - b);
  const endLines = [...lineStarts(source).keys()].filter((line) => !lineText(source, line).endsWith("\\"));
  const firstFrom = (lines: readonly number[], from: number): number =>
    lines[countLeading(lines, (line) => line < from)] ?? lineCount;
  return (line) => {
    const firstLine = firstFrom(codeLines, line);
    return { firstLine, lastLine: firstLine === line ? line : firstFrom(endLines, firstLine) };
  };
}

/** An embedded kernel has none of its own: its host file's cover it. */
export function suppressionsIn(source: SourceFile, { lexicon }: HostLanguage): Suppression[] {
  if (source.embedding || !source.text.includes(suppressionWord)) return [];
  const stretches = groupBy(commentsAndCode(source.text, lexicon, cLexicon), ({ kind }) => [kind]);
  const coverage = coverageIn(source, stretches.get("code") ?? []);
  const suppressions: Suppression[] = [];
  for (const { start, end } of stretches.get("comment") ?? []) {
    for (const { 0: found, index, groups: { rules = "" } = {} } of source.text.slice(start, end).matchAll(directive)) {
      const wordEnd = start + index + found.length - rules.length;
      const lines = coverage(positionAt(source, wordEnd).line);
      const add = (rule: string, from: number, length: number): number =>
        suppressions.push({ rule, place: { source, start: from, end: from + length }, ...lines });
      if (rules === "") add("", wordEnd - suppressionWord.length, suppressionWord.length);
      for (const { 0: rule, index: at } of rules.matchAll(/[\w-]+/g)) add(rule, wordEnd + at, rule.length);
    }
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
