// `// opencl-layout-ignore RULE, RULE: reason` covers its own line if that holds code, and else the next line that does.
// All of it is in real files, so a comment may stand inside an embedded kernel's string or beside it.
import { addTo } from "../model/collections";
import type { Finding } from "../model/finding";
import { limits } from "../model/limits";
import { lineStarts, lineText, positionAt } from "../model/position";
import { inRealFile, type Place, type SourceFile } from "../model/source";
import { isRuleName } from "./catalog";

export const suppressionWord: string = "opencl-layout-ignore";

/** One rule of one comment. */
export interface Suppression {
  /** As written, so it may be empty or no rule's name. */
  readonly rule: string;
  /** The rule's name, or the comment's word if it names none. */
  readonly place: Place;
  readonly firstLine: number;
  readonly lastLine: number;
}

const directive: RegExp = new RegExp(
  String.raw`(?<opener>//[/!]?|/\*[*!]?|#|^(?:[ \t]*\*)?)[ \t]*(?<word>${suppressionWord})(?![\w-])` +
    String.raw`(?<rules>[ \t]+[\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)?`,
  "dgm",
);

/** Whether a line holds more than comments and the quotes of an embedded kernel. */
function holdsCode(line: string, isPython: boolean): boolean {
  const commentless = line
    .replace(/^\s*\*(\s.*?|\/?)(\*\/|$)/, "")
    .replace(/\/\*.*?(\*\/|$)|\/\/.*/g, "")
    .replace(isPython ? /#.*/ : /$/, "");
  return /[^\s"'+\\]/.test(commentless.replaceAll("\\n", ""));
}

function coveredLines(source: SourceFile, commentLine: number, isInBlock: boolean): [number, number] {
  const lineCount = Math.min(lineStarts(source).length, commentLine + limits.suppressionReach);
  let first = commentLine;
  if (isInBlock) {
    while (first < lineCount && !lineText(source, first).includes("*/")) first++;
    first++;
  }
  while (first < lineCount && !holdsCode(lineText(source, first), isPythonFile(source))) first++;
  let last = first;
  while (first > commentLine && lineText(source, last).endsWith("\\")) last++;
  return [first, last];
}

export function isPythonFile(source: SourceFile): boolean {
  return /\.py$/i.test(source.path);
}

/** An embedded kernel has none of its own: its host file's cover it. */
export function suppressionsIn(source: SourceFile): Suppression[] {
  if (source.embedding || !source.text.includes(suppressionWord)) return [];
  return [...source.text.matchAll(directive)].flatMap(({ groups, indices }) => {
    const [start, end] = indices?.groups?.word ?? [0, 0];
    const { line, character } = positionAt(source, start);
    const opener = groups?.opener ?? "";
    const staysOpen = opener.startsWith("/*") && !lineText(source, line).includes("*/", character);
    const isInBlock = !/[/#]/.test(opener) || (staysOpen && !holdsCode(lineText(source, line), false));
    const [firstLine, lastLine] = coveredLines(source, line, isInBlock);
    const names = [...(groups?.rules ?? "").matchAll(/[\w-]+/g)];
    if (names.length === 0) return [{ rule: "", place: { source, start, end }, firstLine, lastLine }];
    return names.map(({ 0: rule, index }) => {
      const place = { source, start: end + index, end: end + index + rule.length };
      return { rule, place, firstLine, lastLine };
    });
  });
}

/** The lines on which a comment silences the finding: its own, its twin's, and those that its rule adds. */
function* linesOf(finding: Finding): Iterable<string> {
  const own = inRealFile(finding.place);
  const lastLine = positionAt(own.source, own.end).line;
  for (let line = positionAt(own.source, own.start).line; line <= lastLine; line++) yield `${own.source.path}:${line}`;
  const twins = finding.related.filter((related) => related.isTwin).map((related) => related.place);
  for (const { source, start } of [...twins, ...(finding.suppressibleAt ?? [])].map(inRealFile)) {
    yield `${source.path}:${positionAt(source, start).line}`;
  }
}

function unusedFinding({ rule, place }: Suppression): Finding {
  const message =
    rule === ""
      ? `This comment names no rule, so it silences nothing. Write \`${suppressionWord} RULE: reason\`.`
      : isRuleName(rule)
        ? `There is no \`${rule}\` finding here on the chosen hosts, so this comment can go.`
        : `There is no rule called \`${rule}\`, so this comment silences nothing.`;
  return { rule: "unused-suppression", severity: "info", message, place, targets: [], related: [] };
}

/** Drops the findings that are covered, and adds one for each suppression that covers none. */
export function applySuppressions(findings: readonly Finding[], suppressions: readonly Suppression[]): Finding[] {
  if (suppressions.length === 0) return [...findings];
  const byRuleAndLine = new Map<string, Suppression[]>();
  for (const suppression of suppressions) {
    for (let line = suppression.firstLine; line <= suppression.lastLine; line++) {
      addTo(byRuleAndLine, `${suppression.rule} ${suppression.place.source.path}:${line}`, suppression);
    }
  }
  const unused = new Set(suppressions);
  const isUncovered = (finding: Finding): boolean => {
    const covering = [...linesOf(finding)].flatMap((line) => byRuleAndLine.get(`${finding.rule} ${line}`) ?? []);
    for (const suppression of covering) unused.delete(suppression);
    return covering.length === 0;
  };
  return [...findings.filter(isUncovered), ...[...unused].map(unusedFinding)];
}
