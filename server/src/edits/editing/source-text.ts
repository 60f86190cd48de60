// What fixes need to know about C text that the model leaves out: comments, directives and line structure.
import { indentationAt, lineEndAt, lineEndOf, lineStartAt, opensLine } from "../../base/edits";
import { positionAt } from "../../base/position";
import { inRealFile, type Place, type SourceFile } from "../../base/source";
import { between } from "./rewrite";

const commentText = /\/\/(?:\\(?:\r\n?|\n)|.)*|\/\*[^]*?(?:\*\/|$)/;
const literalText = /(?<=R)"([^\s()\\"]{0,16})\([^]*?\)\1"|"(?:\\[^]|[^"\\\r\n])*"|'(?:\\.|[^'\\\r\n]){1,4}'/;
const commentOrLiteral: RegExp = new RegExp(`${commentText.source}|${literalText.source}`, "g");
const codeBySource: WeakMap<SourceFile, string> = new WeakMap();

/** The text with every offset in its place, but `\0` for the characters of comments and `"` for those of literals. */
export function codeOf(source: SourceFile): string {
  let code = codeBySource.get(source);
  if (code === undefined) {
    code = source.text.replace(commentOrLiteral, (text) => (text.startsWith("/") ? "\0" : '"').repeat(text.length));
    codeBySource.set(source, code);
  }
  return code;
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

export function wholeFile(source: SourceFile): Place {
  return between(source, 0, source.text.length);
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

/** The place with the comment lines right above it and the comment that ends its line. */
export function withComments(place: Place): Place {
  const { source } = place;
  const code = codeOf(source);
  let start = place.start;
  while (opensLine(between(source, start, start))) {
    const above = code.slice(endOfCodeBefore(source, start), start);
    const comment = /(?<=(?:^|[\r\n])[ \t]*)\0[\0 \t]*(?:\r\n?|\n)[ \t]*$/.exec(above);
    const commentStart = start - (comment?.[0].length ?? 0);
    if (!comment || !opensLine(between(source, commentStart, commentStart))) break;
    start = commentStart;
  }
  const trailing = /(?:[ \t]*\0+)+(?=[ \t]*(?:[\r\n]|$))/y;
  trailing.lastIndex = place.end;
  return between(source, start, place.end + (trailing.exec(code)?.[0].length ?? 0));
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

/** For a message: `scene.cpp:12`. */
export function whereIs(place: Place): string {
  const { source, start } = inRealFile(place);
  return `${source.path.slice(source.path.lastIndexOf("/") + 1)}:${positionAt(source, start).line + 1}`;
}
