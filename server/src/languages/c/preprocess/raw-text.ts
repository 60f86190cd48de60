// Scans that pass over source text without making tokens. Most of a kernel is only ever seen by these.
import { skipSplice } from "../../parsing/scanner";

const newline = 10;
const carriageReturn = 13;
const quote = 34;
const hash = 35;
const apostrophe = 39;
const star = 42;
const slash = 47;
const backslash = 92;
const openBrace = 123;

const splices = /\\[ \t]*(?:\r\n?|\n)/g;
const lineCommentStops = /[\\\r\n]/g;
const rawStringOpening = /(?<=(?:^|[^\w])(?:u8|[uUL])?R)"([^\s()\\]{0,16})\(/y;
const braceScanStops = /[{}"'/#]/g;
const directiveScanStops = /["'/#]/g;
const lineScanStops = /["'/\\\r\n]/g;
const newDeclaration = /\s*[\r\n](?:typedef|struct|class|namespace|template|__kernel|kernel void)\b/y;

/** The rest of a list in parentheses, with no literal, comment or directive in it, and at most one more level. */
const plainList = /[^(){};#"'/\\]*(?:\([^(){};#"'/\\]*\)[^(){};#"'/\\]*){0,99}\)/y;
/** `const T`, `T* p` or `T *p`, as no argument of a constructor starts. */
const parameterStart = /\s*(?!new\b|sizeof\b)[A-Za-z_][\w:]*(?:\s+[*&]*|[*&]+\s+)[A-Za-z_]/y;
const bodyStart = /\s*(?:const\s*)?\{/y;

function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

function nextStop(stops: RegExp, text: string, from: number): number {
  stops.lastIndex = from;
  return stops.test(text) ? stops.lastIndex - 1 : text.length;
}

/** The text with its continued lines joined. */
export function withoutSplices(text: string): string {
  return text.includes("\\") ? text.replace(splices, "") : text;
}

function endOfLineComment(text: string, from: number): number {
  let at = nextStop(lineCommentStops, text, from);
  while (text.charCodeAt(at) === backslash)
    at = nextStop(lineCommentStops, text, Math.max(skipSplice(text, at), at + 1));
  return at;
}

/** Past the comment that starts at a `/`, or `at` if none does. */
export function skipComment(text: string, at: number): number {
  const second = text.charCodeAt(at + 1);
  if (second === slash) return endOfLineComment(text, at + 2);
  if (second !== star) return at;
  const close = text.indexOf("*/", at + 2);
  return close < 0 ? text.length : close + 2;
}

/** Past the literal that starts at a quote. A quote that is not closed on its line, as in prose, stands alone. */
export function skipQuoted(text: string, at: number): number {
  const opening = text.charCodeAt(at);
  // An escaped quote is only met in a literal that was not closed, and would not be closed either.
  if (text.charCodeAt(at - 1) === backslash) return at + 1;
  if (opening === quote && text[at - 1] === "R") {
    rawStringOpening.lastIndex = at;
    const raw = rawStringOpening.exec(text);
    if (raw) {
      const closing = `)${raw[1] ?? ""}"`;
      const close = text.indexOf(closing, rawStringOpening.lastIndex);
      return close < 0 ? text.length : close + closing.length;
    }
  }
  for (let index = at + 1; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === opening) return index + 1;
    if (code === newline || code === carriageReturn) break;
    if (code === backslash) index = Math.max(skipSplice(text, index) - 1, index + 1);
  }
  return at + 1;
}

function skipInert(text: string, at: number): number {
  const code = text.charCodeAt(at);
  if (code === slash) return Math.max(skipComment(text, at), at + 1);
  if (code === apostrophe && isDigitSeparator(text, at)) return at + 1;
  return code === quote || code === apostrophe ? skipQuoted(text, at) : at + 1;
}

function isDigitSeparator(text: string, at: number): boolean {
  return /[\da-f]/i.test(text[at - 1] ?? "") && /(?<![\w'])\d[\w']*$/.test(text.slice(Math.max(0, at - 40), at));
}

function startsDirective(text: string, at: number): boolean {
  let index = at - 1;
  while (text[index] === " " || text[index] === "\t" || text[index] === "\f") index--;
  const before = text.charCodeAt(index);
  const afterComment = before === slash && text.charCodeAt(index - 1) === star;
  return index < 0 || before === newline || before === carriageReturn || afterComment;
}

/** The line end that closes the directive in which `from` lies. */
export function endOfDirective(text: string, from: number): number {
  let at = nextStop(lineScanStops, text, from);
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === newline || code === carriageReturn) break;
    const after = code === backslash ? Math.max(skipSplice(text, at), at + 1) : skipInert(text, at);
    at = nextStop(lineScanStops, text, after);
  }
  return at;
}

/** The next directive's `#`, or the end of the text. */
export function nextDirective(text: string, from: number): number {
  let at = nextStop(directiveScanStops, text, from);
  while (at < text.length && !(text.charCodeAt(at) === hash && startsDirective(text, at))) {
    at = nextStop(directiveScanStops, text, skipInert(text, at));
  }
  return at;
}

/** The start of a comment that runs to the end of the text, which no compiler accepts. */
export function unclosedComment(text: string): number | undefined {
  if (!text.includes("/*", text.lastIndexOf("*/"))) return undefined;
  for (let at = nextStop(directiveScanStops, text, 0); at < text.length;) {
    if (text.startsWith("/*", at) && !text.includes("*/", at + 2)) return at;
    at = nextStop(directiveScanStops, text, skipInert(text, at));
  }
  return undefined;
}

/** The `)` of a list that starts there and can only be a function's parameters. Otherwise `from`. */
export function endOfParameters(text: string, from: number): number {
  const end = matchEnd(plainList, text, from);
  const isParameters =
    end > from && (matchEnd(parameterStart, text, from) > from || matchEnd(bodyStart, text, end) > end);
  return isParameters ? end - 1 : from;
}

export interface BraceScan {
  /** Past the closing brace if `depth` is 0; else at a directive's `#` or the end of the text. */
  readonly at: number;
  readonly depth: number;
}

export function scanBraces(text: string, from: number, depth: number): BraceScan {
  let at = nextStop(braceScanStops, text, from);
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === hash && startsDirective(text, at)) break;
    if (code === openBrace) depth++;
    else if (code > openBrace && (--depth === 0 || endsDamagedBody(text, at))) return { at: at + 1, depth: 0 };
    at = nextStop(braceScanStops, text, skipInert(text, at));
  }
  return { at, depth };
}

/** While a brace is missing, the margin still shows where the function ends, so the rest of the file is spared. */
function endsDamagedBody(text: string, at: number): boolean {
  return text.charCodeAt(at - 1) === newline && matchEnd(newDeclaration, text, at + 1) > at + 1;
}
