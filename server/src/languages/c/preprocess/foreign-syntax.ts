// CUDA and Objective-C are read as far as they are C or C++. The lexer is given a text of the same length, in which
// their own syntax is blanked or respelled, so every token that remains keeps its place:
//
//   blur<<<grid, block>>>(image)            blur                 (image)
//   - (void)run:(int)steps on:(Q)queue {    void _run ( int steps   , Q queue){
//   [helper fill:&value count:n]            _       (    &value      ,n)
//
// So a method is a function that nothing calls, a message is a call of an unknown function, and an instance variable
// is a global.
import { remember } from "../../../base/collections";
import type { SourceFile } from "../../../base/source";
import { Scanner } from "../../parsing/scanner";
import { cLexicon } from "../lexicon";

interface Word {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly isWord: boolean;
  readonly isOperand: boolean;
  /** On an opening bracket, the index of the closing one. */
  closer?: number;
}

const mayBeForeign = /<<<|@(?:interface|implementation|protocol|class)\b/;
const classSections = /^(?:interface|implementation|protocol)$/;
const wholeDeclarations = /^(?:class|property|synthesize|dynamic|import|compatibility_alias)$/;
const loneKeywords = /^(?:end|private|protected|public|package|optional|required|autoreleasepool|try|finally|throw)$/;
/** After these a `[` opens a message, not a subscript. */
const statementKeywords = /^(?:return|else|do|in|case|sizeof)$/;

const texts: WeakMap<SourceFile, string> = new WeakMap();

export function textToLex(source: SourceFile): string {
  if (source.path === "" || source.embedding) return source.text;
  return remember(texts, source, () => {
    const { path, text } = source;
    const isForeign = /\.mm?$/.test(path) || (/\.(?:cu|h)\w*$/.test(path) && mayBeForeign.test(text));
    return isForeign ? new Respelling(text).result() : text;
  });
}

/** Directives are left out, but for what a `#define` defines. */
function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  const openers: Word[] = [];
  const scanner = new Scanner(text, cLexicon);
  let isSkipped = false;
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const { spelling, start, end } = scanner;
    if (scanner.startsLine) isSkipped = spelling === "#" && !/^\s*define/.test(text.slice(end, end + 40));
    if (isSkipped) continue;
    const isOperand = kind === "punctuator" ? ")]".includes(spelling) : !statementKeywords.test(spelling);
    const word = { text: spelling, start, end, isWord: kind === "word", isOperand };
    const opener = kind === "punctuator" && ")]}".includes(spelling) ? openers.pop() : undefined;
    if (opener) opener.closer = words.length;
    if (kind === "punctuator" && "([{".includes(spelling)) openers.push(word);
    words.push(word);
  }
  return words;
}

class Respelling {
  private readonly words: readonly Word[];
  /** By offset. One that starts inside another is left out. */
  private readonly changes: Map<number, string> = new Map();
  private isInClass: boolean = false;
  /** The closing braces of lists of instance variables. */
  private readonly dropped: Set<number> = new Set();

  constructor(private readonly text: string) {
    this.words = wordsOf(text);
  }

  result(): string {
    for (let at = 0; at < this.words.length;) at = this.respell(at);
    let text = "";
    for (const [start, change] of [...this.changes].sort(([a], [b]) => a - b)) {
      if (start >= text.length) text += this.text.slice(text.length, start) + change;
    }
    return text + this.text.slice(text.length);
  }

  /** Gives the index to go on from. */
  private respell(at: number): number {
    const text = this.textAt(at);
    if (text === "@") return this.respellKeyword(at);
    if (text === "<" && this.text.startsWith("<<<", this.words[at]?.start)) return this.dropLaunch(at);
    if (text === "[" && this.words[at]?.closer !== undefined) return this.respellMessage(at);
    if (this.dropped.has(at)) return this.blank(at, at + 1);
    const startsMethod = (text === "-" || text === "+") && this.isInClass && this.textAt(at + 1) === "(";
    return startsMethod && this.isAtClassLevel(at) ? this.respellMethod(at) : at + 1;
  }

  /** No operand is before a method's sign, but for the blanked head of its class. */
  private isAtClassLevel(at: number): boolean {
    const before = this.words[at - 1];
    return before !== undefined && (/^[;}]$/.test(before.text) || this.changes.get(before.start)?.trim() === "");
  }

  private dropLaunch(at: number): number {
    for (let end = at + 3; end < this.words.length && !/^[;{}<]$/.test(this.textAt(end)); end = this.after(end)) {
      if (this.text.startsWith(">>>", this.words[end]?.start)) return this.blank(at, end + 3);
    }
    return at + 3;
  }

  private respellKeyword(at: number): number {
    const keyword = this.textAt(at + 1);
    if (keyword === "end") this.isInClass = false;
    if (loneKeywords.test(keyword)) return this.blank(at, at + 2);
    if (wholeDeclarations.test(keyword)) return this.blank(at, this.next(at + 2, /^[;@]$/));
    if (keyword === "synchronized") return this.blank(at, this.after(at + 2));
    if (keyword === "catch") return this.write(at, this.after(at + 2), "if (_)");
    if (classSections.test(keyword) && this.textAt(at + 2) !== "(") return this.dropClassHead(at);
    if (keyword.startsWith('"')) return this.blank(at, at + 1);
    // A boxed value, a collection, `@selector(...)` and the like.
    return this.write(at, this.after(this.words[at + 1]?.isWord && this.textAt(at + 2) === "(" ? at + 2 : at + 1), "_");
  }

  /** `@interface Name : Base (Category) <Protocols> {` */
  private dropClassHead(at: number): number {
    let end = at + 3;
    if (this.textAt(end) === ":") end += 2;
    if (this.textAt(end) === "(") end = this.after(end);
    if (this.textAt(end) === "<") end = this.next(end, /^[>@]$/) + 1;
    this.isInClass = !/^[;,]$/.test(this.textAt(end));
    const closer = this.textAt(end) === "{" ? this.words[end]?.closer : undefined;
    if (closer !== undefined) this.dropped.add(closer);
    return this.blank(at, closer === undefined ? end : end + 1);
  }

  private respellMethod(sign: number): number {
    const end = this.next(sign + 1, /^[;{@]$/);
    const body = this.textAt(end) === ";" ? end + 1 : end;
    const name = this.after(sign + 1);
    if (this.textAt(body) !== "{") return this.blank(sign, end);
    const returns = this.words.slice(sign + 2, name - 1).map(({ text }) => text);
    const type = returns.join(" ").replace(/ (?=\W)/g, "");
    if (this.textAt(name + 1) !== ":") return this.write(sign, body, `${type} _()`);
    this.write(sign, name + 1, `${type} _${this.textAt(name)}`);
    for (let colon = name + 1; this.textAt(colon) === ":" && this.textAt(colon + 1) === "(";) {
      const variable = this.after(colon + 1);
      this.write(colon, colon + 2, colon === name + 1 ? "(" : ",");
      this.blank(variable - 1, variable);
      colon = variable + 2;
      if (this.textAt(colon) === ":" && this.textAt(colon + 1) === "(") this.blank(variable + 1, colon);
      else if (/^\{\S/.test(this.text.slice(this.words[variable]?.end).slice(0, 2))) this.write(name + 1, body, "()");
      else this.closeParameters(variable, body);
    }
    return body;
  }

  /** The `)` goes into the first white space after the last parameter. If the brace is in the way, it moves along. */
  private closeParameters(last: number, body: number): void {
    const end = this.words[last]?.end ?? 0;
    this.blank(last + 1, body);
    this.changes.set(end, /^\{\s/.test(this.text.slice(end, end + 2)) ? "){" : ")");
  }

  private respellMessage(open: number): number {
    const close = this.words[open]?.closer ?? open;
    const before = this.words[open - 1];
    if (before?.isOperand && before.text !== ")") return open + 1;
    const labels: number[] = [];
    for (let at = this.after(open + 1); at < close; at = this.after(at)) {
      const previous = this.words[at - 1];
      // In `f(a)[(int) i]` the word follows a cast.
      const followsOperand =
        previous?.isOperand && !(previous.text === ")" && before?.text === ")" && this.textAt(open + 1) === "(");
      const endsLabel = this.textAt(at + 1) === ":" || (at + 1 === close && labels.length === 0);
      if (this.words[at]?.isWord && followsOperand && endsLabel) labels.push(at);
    }
    const [selector, ...later] = labels;
    if (selector === undefined) return open + 1;
    this.write(open, selector, "_");
    for (const label of later) this.write(label, label + 2, ",");
    this.write(close, close + 1, ")");
    return this.write(selector, Math.min(selector + 2, close), "(");
  }

  private textAt(index: number): string {
    return this.words[index]?.text ?? "";
  }

  /** Past a word, and all that it holds if it is a bracket. */
  private after(index: number): number {
    return (this.words[index]?.closer ?? index) + 1;
  }

  private next(from: number, stop: RegExp): number {
    let at = from;
    while (at < this.words.length && !stop.test(this.textAt(at))) at = this.after(at);
    return at;
  }

  /** Each word on its own, so that the directives and line ends among them stay. */
  private blank(from: number, to: number): number {
    for (const { start, end } of this.words.slice(from, to)) this.changes.set(start, " ".repeat(end - start));
    return to;
  }

  /** Puts a text at the start of those words, as much of it as fits, and blanks the rest. */
  private write(from: number, to: number, text: string): number {
    const [start = 0, end = 0] = [this.words[from]?.start, (this.words[to - 1] ?? this.words.at(-1))?.end];
    this.blank(from, to);
    const covered = this.words.slice(from, to).findLast((word) => word.start < start + text.length)?.end ?? end;
    this.changes.set(start, text.slice(0, end - start).padEnd(covered - start));
    return to;
  }
}
