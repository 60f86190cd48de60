// What fixes need to know about C text that the model leaves out: comments, directives and line structure.
import { remember } from "../../base/collections";
import { indentationAt, lineEndAt, lineEndOf, lineStartAt, opensLine } from "../../base/edits";
import type { Place, SourceFile } from "../../base/source";
import { cLexicon } from "../../languages/c/lexicon";
import { Scanner } from "../../languages/parsing/scanner";
import { between } from "./rewrite";

const codeBySource: WeakMap<SourceFile, string> = new WeakMap();

/** The text with every offset in its place, but `\0` for the characters of comments and `"` for those of literals. */
export function codeOf(source: SourceFile): string {
  return remember(codeBySource, source, () => {
    const scanner = new Scanner(source.text, cLexicon);
    let code = "";
    for (let kind = scanner.next(); kind !== "end"; kind = scanner.next()) {
      if (kind !== "comment" && kind !== "string") continue;
      code +=
        source.text.slice(code.length, scanner.start) +
        (kind === "comment" ? "\0" : '"').repeat(scanner.end - scanner.start);
    }
    return code + source.text.slice(code.length);
  });
}

/** The code at a place, with its comments as spaces. */
export function codeAt(place: Place): string {
  return codeOf(place.source).slice(place.start, place.end).replaceAll("\0", " ");
}

export function holdsDirective(place: Place): boolean {
  return /^[ \t]*#/m.test(codeAt(place));
}

export function isBalanced(code: string): boolean {
  return code.split("(").length === code.split(")").length;
}

export function placesMatching(within: Place, pattern: RegExp): Place[] {
  return [...codeAt(within).matchAll(pattern)].map(({ index, 0: text }) =>
    between(within.source, within.start + index, within.start + index + text.length),
  );
}

export function commentsIn(place: Place): Place[] {
  return [...codeOf(place.source).slice(place.start, place.end).matchAll(/\0+/g)].map(({ index, 0: text }) =>
    between(place.source, place.start + index, place.start + index + text.length),
  );
}

/** The offset after the last code that precedes `offset`. */
export function endOfCodeBefore(source: SourceFile, offset: number): number {
  const code = codeOf(source);
  while (offset > 0 && /[\s\0]/.test(code.charAt(offset - 1))) offset--;
  return offset;
}

/**
 * The end of the comment that ends the line at `offset`, or `offset` if none does. Such a comment goes on in the lines
 * below it that start further in than the code does.
 */
function endOfTrailingComment(source: SourceFile, offset: number): number {
  const code = codeOf(source);
  const trailing = /(?:[ \t]*\0+)+(?=[ \t]*(?:[\r\n]|$))/y;
  const continued = /[ \t]*(?:\r\n?|\n)([ \t]*)\0+(?=[ \t]*(?:[\r\n]|$))/y;
  trailing.lastIndex = offset;
  if (!trailing.test(code)) return offset;
  const width = (space: string): number => space.replaceAll("\t", "    ").length;
  const indent = width(indentationAt(between(source, offset, offset)));
  let end = (continued.lastIndex = trailing.lastIndex);
  while (width(continued.exec(code)?.[1] ?? "") > indent + 1) end = continued.lastIndex;
  return end;
}

/** Where the comments start that stand on their own lines between the place and the code before it. */
export function startOfCommentsAbove(place: Place): number {
  const { source, start } = place;
  const from = Math.min(start, endOfTrailingComment(source, endOfCodeBefore(source, start)));
  const first = commentsIn(between(source, from, start)).find(opensLine);
  return opensLine(place) && first ? first.start : start;
}

/** The place with the comment lines right above it and the comment that ends its line. */
export function withComments(place: Place): Place {
  const { source } = place;
  const above = between(source, startOfCommentsAbove(place), place.start);
  const afterBlankLine = /^[^]*(?:\r\n?|\n)[ \t]*(?<!\r(?=\n))(?:\r\n|\r(?!\n)|\n)\s*/.exec(
    codeOf(source).slice(above.start, above.end),
  );
  return between(source, above.start + (afterBlankLine?.[0].length ?? 0), endOfTrailingComment(source, place.end));
}

export function endsLine(place: Place): boolean {
  return place.source.text.slice(place.end, lineEndAt(place.source, place.end)).trim() === "";
}

export function newLineAt(place: Place): string {
  return lineEndOf(place.source) + indentationAt(place);
}

/** The place with its lines if it has them to itself, else with the spaces after it: what to delete to remove it. */
export function withSurroundingSpace(place: Place): Place {
  const { source } = place;
  const isAlone = opensLine(place) && endsLine(place);
  const after = isAlone ? /[ \t]*(?:\r\n?|\n)?/y : /[ \t]*/y;
  after.lastIndex = place.end;
  const end = place.end + (after.exec(source.text)?.[0].length ?? 0);
  return between(source, isAlone ? lineStartAt(source, place.start) : place.start, end);
}

/** Where a directive can go so that it is read whenever the code at `offset` is: after the includes, outside braces. */
export function prologueEnd(source: SourceFile, offset: number): number {
  const code = codeOf(source).slice(0, offset);
  const opening = /^\uFEFF?(?:(?:[ \t]*\0+[ \t]*(?:\r\n?|\n))+[ \t]*(?:\r\n?|\n))?/.exec(code)?.[0].length ?? 0;
  const candidates = [opening];
  let depth = 0;
  for (const match of code.matchAll(/^[ \t\uFEFF]*#[ \t]*(\w+)((?:\\\r?\n|.)*)(?:\r\n?|\n)|[{}]/gm)) {
    const [text, directive = "", rest = ""] = match;
    const end = match.index + text.length;
    const level = candidates.length - 1;
    const isGuard = directive === "define" && /^\s*\w+[\s\0]*$/.test(rest) && candidates[level] === match.index;
    if (directive === "") depth += text === "{" ? 1 : -1;
    else if (directive.startsWith("if")) candidates.push(depth === 0 ? end : (candidates[level] ?? 0));
    else if (directive.startsWith("el")) candidates[level] = depth === 0 ? end : (candidates[level - 1] ?? 0);
    else if (directive === "endif" && level > 0) candidates.pop();
    else if (depth === 0 && (directive === "include" || isGuard || /^\s*once\b/.test(rest))) candidates[level] = end;
  }
  return candidates.at(-1) ?? 0;
}
