// How a language spells comments and literals: all that the scanner needs to know of it.

export interface Lexicon {
  /** What all comments start with, if that is not a slash. */
  readonly commentStart?: string;
  /** Past the comment that starts there, or `at` if none does. A line comment ends before its line end. */
  commentEnd(text: string, at: number): number;
  /** The literal that starts there. It is asked at a quote, at `@`, `#` and `$`, and at a short word before one of them. */
  literalAt(text: string, at: number): Literal | undefined;
  /** Matches one escape in a literal that is not raw. Global. */
  readonly escape: RegExp;
  /** Matches a number, in a language where a method or a range may follow its dot. Sticky. */
  readonly number?: RegExp;
  /** A `#` at the start of a line opens a directive. */
  readonly hasDirectives?: boolean;
  /** The words that start a line which imports modules. */
  readonly importKeywords?: readonly string[];
  /** Line ends close statements, and indentation makes blocks. */
  readonly hasIndentedBlocks?: boolean;
}

export interface LiteralForm {
  /** What ends it. */
  readonly closer: string;
  readonly isCharacter?: boolean;
  /** A backslash in it is no escape. */
  readonly isRaw?: boolean;
  /** Matches what stands for one character in it although it is raw, as a doubled quote may. Global. */
  readonly escape?: RegExp;
  /** Matches each expression in it, where a brace that is not doubled may be text. Global. */
  readonly holes?: RegExp;
  /** It may hold line ends. */
  readonly isBlock?: boolean;
  /** It holds expressions between braces. */
  readonly interpolates?: boolean;
}

export interface Literal {
  readonly form: LiteralForm;
  /** The range between its quotes. */
  readonly contentStart: number;
  readonly contentEnd: number;
  readonly end: number;
}

const lineEnd = /[\r\n]/g;

export function endOfLine(text: string, from: number): number {
  lineEnd.lastIndex = from;
  return lineEnd.test(text) ? lineEnd.lastIndex - 1 : text.length;
}

/** Past the next `closer`, or the end of the text. */
function pastCloser(text: string, from: number, closer: string): number {
  const close = text.indexOf(closer, from);
  return close < 0 ? text.length : close + closer.length;
}

/** `commentEnd` for a language with C's two kinds of comment, but without its continued lines. */
export function slashCommentEnd(text: string, at: number): number {
  if (text[at] !== "/") return at;
  if (text[at + 1] === "/") return endOfLine(text, at);
  return text[at + 1] === "*" ? pastCloser(text, at + 2, "*/") : at;
}

/**
 * The literal whose content starts there, in a language where a backslash hides the closer after it. One that is not
 * closed ends with its line, or if it is a block with the text.
 */
export function escapedLiteral(text: string, contentStart: number, form: LiteralForm): Literal {
  let at = contentStart;
  for (; at < text.length; at++) {
    const character = text[at];
    if (character === "\\") at += text.startsWith("\r\n", at + 1) ? 2 : 1;
    else if (character === form.closer[0] && text.startsWith(form.closer, at)) {
      return { form, contentStart, contentEnd: at, end: at + form.closer.length };
    } else if (!form.isBlock && (character === "\n" || character === "\r")) break;
  }
  const end = Math.min(at, text.length);
  return { form, contentStart, contentEnd: end, end };
}

/** The raw block whose content starts there. */
export function rawLiteral(text: string, contentStart: number, closer: string, holes?: RegExp): Literal {
  const close = text.indexOf(closer, contentStart);
  const [contentEnd, end] = close < 0 ? [text.length, text.length] : [close, close + closer.length];
  return { form: { closer, isRaw: true, isBlock: true, holes }, contentStart, contentEnd, end };
}

const namedEscapes: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  s: " ",
  t: "\t",
  v: "\v",
};

/** The text that an escape stands for. A backslash before a line end stands for none. */
export function unescape(escape: string): string {
  const body = escape.slice(1);
  if (/^[\r\n]/.test(body)) return "";
  const code = /^[0-7]/.test(body) ? parseInt(body, 8) : parseInt(/^[xuU]+\{?(\w+)/.exec(body)?.[1] ?? "", 16);
  if (Number.isNaN(code)) return namedEscapes[body] ?? body;
  return String.fromCodePoint(Math.min(code, 0x10ffff));
}

export function escapeIn(form: LiteralForm, lexicon: Lexicon): RegExp | undefined {
  return form.isRaw ? form.escape : lexicon.escape;
}

export function literalValue(text: string, { form, contentStart, contentEnd }: Literal, lexicon: Lexicon): string {
  const content = text.slice(contentStart, contentEnd);
  const escape = escapeIn(form, lexicon);
  return escape && (form.isRaw || content.includes("\\")) ? content.replace(escape, unescape) : content;
}
