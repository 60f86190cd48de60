// Makes a file's index in one pass of the scanner.
import { remember } from "../base/collections";
import { fileLimits } from "../base/limits/files";
import type { SourceFile } from "../base/source";
import { literalValue, type Lexicon, type Literal } from "../languages/parsing/lexicon";
import { codeOnly, Scanner, type Lexeme } from "../languages/parsing/scanner";
import type { Branch, FileIndex, IndexedInclude, IndexedMacro, IndexedString, Range } from "./file-index";
import { isMessageOf, leadsToMessage, passesTextOn, throwsNext } from "./messages";
import { NameTable } from "./name-table";
import { Outline } from "./outline";

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** A longer string is prose, code or data. */
export const longestName: number = 1000;
/** The table only saves memory, so it is simply begun again when a long session has filled it. */
const namesKept = 1_000_000;
/** Wrappers such as `format(...)` are looked through this far to find the call that a string is for. */
const wrappersSeen = 4;

const spelledHeader = /^\s*(?:"([^"]*)"|<([^>]*)>)/;
/** As in `STR(FOLDER/common.h)`. Repeats are bounded, so that no line takes quadratic time. */
const computedHeader = /(?<![\w.+-])([\w.+-]{1,255}\.(?:h\w*|cl|clh|ocl|inc|inl))\s{0,9}[)"]/;
/** Tables of numbers are much of some workspaces, and say nothing. */
const moreNumbers = /(?:,\s*\d[\w.']*){1,1000}/y;
const interpolation = /(?<!\{)\{([^{}]*)\}/g;

const indexes: WeakMap<SourceFile, FileIndex> = new WeakMap();
let table: NameTable = new NameTable();
/** For each name of the table, the number of the last pass that met it. */
let lastPasses: number[] = [];
/** For each name of the table, whether it leads to a message. */
let messageLeaders: boolean[] = [];
let passes = 0;

/** The same source gives the same object. */
export function indexOf(source: SourceFile, lexicon: Lexicon): FileIndex {
  return remember(indexes, source, () => {
    if (table.names.length > namesKept) [table, lastPasses, messageLeaders] = [new NameTable(), [], []];
    return new Indexer(source.text, lexicon).run();
  });
}

interface Line {
  /** The name of the directive, or the keyword of the import. */
  readonly keyword: string;
  readonly start: number;
  /** Past the keyword. */
  readonly restStart: number;
  readonly words: string[];
  firstWordEnd: number;
}

class Indexer {
  private readonly pass: number = ++passes;
  private readonly scanner: Scanner;
  private readonly identifiers: Set<string> = new Set();
  private readonly outline: Outline = new Outline();
  private readonly qualifiers: Set<string> = new Set();
  private readonly includes: IndexedInclude[] = [];
  private readonly strings: IndexedString[] = [];
  private readonly macros: IndexedMacro[] = [];
  private readonly branches: Writable<Branch>[] = [];
  private hasTooManyStrings: boolean = false;
  /** The directive or import that is being read. */
  private line: Line | undefined = undefined;
  private openBranch: number = -1;
  /** The word that was read last, if it is the last lexeme. */
  private previousWord: string = "";
  private previousEnd: number = 0;
  /** For each open parenthesis, the word before it. */
  private readonly callees: string[] = [];
  /** How many parentheses were open at the word, such as `cerr`, that makes the rest a message. -1 if there is none. */
  private messageDepth: number = -1;
  private isThrown: boolean = false;

  constructor(
    private readonly text: string,
    private readonly lexicon: Lexicon,
  ) {
    this.scanner = new Scanner(text, lexicon);
  }

  run(): FileIndex {
    const { scanner, identifiers, includes, strings, macros, branches } = this;
    for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
      if (scanner.startsLine && this.startLine(kind)) continue;
      const word = kind === "word" ? this.readWord() : "";
      if (kind === "punctuator") this.readPunctuator(this.text[scanner.start]);
      else if (kind === "string" && scanner.literal) this.readString(scanner.literal);
      else if (kind === "number" && !this.line) scanner.extend(moreNumbers);
      this.previousWord = word;
      this.previousEnd = scanner.end;
    }
    this.endLine();
    const passedLimit = this.hasTooManyStrings ? fileLimits.hostStrings : undefined;
    const { outerNames, typeNames } = this.outline;
    return {
      identifiers,
      outerNames,
      typeNames,
      qualifiers: [...this.qualifiers],
      includes,
      strings,
      macros,
      branches,
      passedLimit,
    };
  }

  /** Whether the lexeme was the `#` of a directive, which has been read with its name. */
  private startLine(kind: Lexeme): boolean {
    const { scanner, lexicon, text } = this;
    const { start } = scanner;
    if (!lexicon.hasDirectives && this.callees.length > 0) return false;
    this.endLine();
    if (lexicon.hasIndentedBlocks) this.messageDepth = -1;
    if (kind === "word" && lexicon.importKeywords?.includes(scanner.spelling)) this.beginLine(start);
    if (!lexicon.hasDirectives || text[start] !== "#") return false;
    const name = new Scanner(text, lexicon, scanner.end);
    name.resumeLine();
    if (name.nextCode() === "word" && !name.startsLine) {
      scanner.nextCode();
      this.beginLine(start);
    }
    return true;
  }

  private beginLine(start: number): void {
    const { spelling: keyword, end } = this.scanner;
    this.line = { keyword, start, restStart: end, words: [], firstWordEnd: end };
    this.previousEnd = end;
  }

  private endLine(): void {
    const { line } = this;
    if (!line) return;
    this.line = undefined;
    const rest = { start: line.restStart, end: this.previousEnd };
    if (!this.lexicon.hasDirectives) this.addImports(rest);
    else if (isInclude(line)) this.addInclude(rest);
    else if (line.keyword === "define") this.addMacro(line, rest.end);
    else if (/^(?:if|el|endif)/.test(line.keyword)) this.crossConditional(line, rest);
  }

  private readWord(): string {
    const { text, scanner, line } = this;
    if (line && this.lexicon.hasDirectives && isText(line)) return "";
    const id = table.idOf(text, scanner.start, scanner.end);
    const word = table.names[id] ?? "";
    if (id === messageLeaders.length) messageLeaders.push(leadsToMessage(word));
    if (lastPasses[id] !== this.pass) {
      lastPasses[id] = this.pass;
      this.identifiers.add(word);
    }
    if (messageLeaders[id]) [this.messageDepth, this.isThrown] = [this.callees.length, throwsNext(word)];
    if (!line && this.lexicon.hasDirectives) this.outline.word(word, this.callees.length > 0);
    if (line?.words.push(word) === 1) line.firstWordEnd = scanner.end;
    return word;
  }

  private readPunctuator(character: string | undefined): void {
    const { callees, previousWord, text } = this;
    if (!this.line)
      this.outline.punctuator(character, text[this.previousEnd - 1] === ")", text[this.scanner.start - 1] === "\n");
    if (character === "(") callees.push(previousWord);
    else if (character === ")") {
      if (callees.length === this.messageDepth) this.messageDepth = -1;
      callees.pop();
    } else if (character === ";" || character === "{") {
      this.messageDepth = -1;
      // Two branches of a conditional may each open a call that is closed once.
      if (character === ";") callees.length = 0;
    } else if (character === ":" && previousWord !== "" && text[this.scanner.end] === ":") {
      this.qualifiers.add(previousWord);
    }
  }

  private readString(literal: Literal): void {
    const { text, scanner, line } = this;
    const { form, contentStart, contentEnd, end } = literal;
    if (form.isCharacter || contentStart === contentEnd || (line && isText(line))) return;
    const isLong = contentEnd - contentStart > longestName;
    const value = isLong ? text.slice(contentStart, contentEnd) : literalValue(text, literal, this.lexicon);
    for (const [, code = ""] of form.interpolates ? value.matchAll(interpolation) : []) {
      for (const name of code.match(/[A-Za-z_]\w*/g) ?? []) this.identifiers.add(nameFor(name));
    }
    this.hasTooManyStrings = this.strings.length >= fileLimits.hostStrings.most;
    if (!this.hasTooManyStrings)
      this.strings.push({ value, start: scanner.start, end, isMessage: this.isMessage(value) });
  }

  private isMessage(value: string): boolean {
    const { callees, messageDepth } = this;
    if (messageDepth >= 0 && this.isThrown) return true;
    let depth = callees.length;
    while (depth > Math.max(messageDepth, 0, callees.length - wrappersSeen) && passesTextOn(callees[depth - 1] ?? ""))
      depth--;
    return depth === messageDepth || (depth > 0 && isMessageOf(callees[depth - 1] ?? "", value.slice(0, longestName)));
  }

  private codeIn({ start, end }: Range): string {
    return codeOnly(this.text.slice(start, end), this.lexicon);
  }

  private addInclude(rest: Range): void {
    const written = this.text.slice(rest.start, rest.end);
    const [, quoted, angled] = spelledHeader.exec(written) ?? [];
    const name = quoted ?? angled ?? computedHeader.exec(written)?.[1];
    if (name !== undefined) this.includes.push({ name, ...rest });
  }

  private addImports(rest: Range): void {
    for (const [name] of this.codeIn(rest).matchAll(/(?<!\bas\s{1,9})\b[A-Za-z_](?:[\w.]|::)*/g)) {
      if (name !== "as" && !this.lexicon.importKeywords?.includes(name)) this.includes.push({ name, ...rest });
    }
  }

  private addMacro({ words, start: hash, firstWordEnd: start }: Line, end: number): void {
    const [name] = words;
    if (name === undefined) return;
    this.macros.push({
      name,
      start,
      end,
      identifiers: words.length < 3 ? words.slice(1) : [...new Set(words.slice(1))],
    });
    // A macro may hold the name of a file that is included through it.
    const header =
      words.includes("cl") || words.includes("clh") ? computedHeader.exec(this.codeIn({ start, end })) : null;
    if (header?.[1]) this.includes.push({ name: header[1], start, end });
    const branch = this.branches[this.openBranch];
    if (branch && start === end && branch.tested.length === 1 && branch.tested[0] === name) {
      const isNegated = branch.directive === "ifndef" || this.codeIn(branch.condition).includes("!");
      branch.isGuard ||= isNegated && this.codeIn({ start: branch.condition.end, end: hash }).trim() === "";
    }
  }

  private crossConditional({ keyword, start, words }: Line, condition: Range): void {
    const opens = keyword.startsWith("if");
    const closed = opens ? undefined : this.branches[this.openBranch];
    if (closed) closed.end = start;
    else if (!opens) return;
    const [outer, previous] = closed ? [closed.outer, this.openBranch] : [this.openBranch, -1];
    this.openBranch = keyword === "endif" ? outer : this.branches.length;
    if (keyword === "endif") return;
    const tested = keyword === "else" ? [] : [...new Set(words)].filter((word) => word !== "defined");
    this.branches.push({
      directive: keyword,
      condition,
      tested,
      outer,
      previous,
      isGuard: false,
      start,
      end: this.text.length,
    });
  }
}

function nameFor(text: string): string {
  const id = table.idOf(text, 0, text.length);
  if (id === messageLeaders.length) messageLeaders.push(leadsToMessage(text));
  return table.names[id] ?? "";
}

function isInclude({ keyword }: Line): boolean {
  return keyword === "include" || keyword === "include_next" || keyword === "import";
}

/** Whether the rest of a directive is a header's name or prose, in which no word is an identifier. */
function isText(line: Line): boolean {
  return isInclude(line) || line.keyword === "error" || line.keyword === "warning";
}
