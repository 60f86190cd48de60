// Makes a file's index in one pass of the scanner.
import { remember } from "../base/collections";
import { fileLimits } from "../base/limits/files";
import type { SourceFile } from "../base/source";
import { literalValue, type Lexicon, type Literal } from "../languages/parsing/lexicon";
import { nameTable } from "../languages/parsing/name-table";
import { codeOnly, Scanner, type Lexeme } from "../languages/parsing/scanner";
import type { Branch, FileIndex, IndexedInclude, IndexedMacro, IndexedString, Range } from "./file-index";
import { isMessageOf, passesTextOn, throwsNext } from "./messages";
import { Outline } from "./outline";
import { roles, rolesOf, WordCollector } from "./words";

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** A longer string is prose, code or data. */
export const longestName: number = 1000;
/** Wrappers such as `format(...)` are looked through this far to find the call that a string is for. */
const wrappersSeen = 4;

const spelledHeader = /^\s*(?:"([^"]*)"|<([^>]*)>)/;
/** As in `STR(FOLDER/common.h)`. Repeats are bounded, so that no line takes quadratic time. */
const computedHeader = /(?<![\w.+-])([\w.+-]{1,255}\.(?:h\w*|cl|clh|ocl|inc|inl))\s{0,9}[)"]/;
/** Tables of numbers are much of some workspaces, and say nothing. */
const moreNumbers = /(?:,\s*-?\d[\w.']*){1,1000}/y;
const interpolation = /(?<!\{)\{([^{}]*)\}/g;

const indexes: WeakMap<SourceFile, FileIndex> = new WeakMap();
const identifiers: WordCollector = new WordCollector();

/** The same source gives the same object. */
export function indexOf(source: SourceFile, lexicon: Lexicon): FileIndex {
  return remember(indexes, source, () => new Indexer(source.text, lexicon).run());
}

interface Line {
  /** The name of the directive, or the keyword of the import. */
  readonly keyword: string;
  readonly start: number;
  /** Past the keyword. */
  readonly restStart: number;
  /** The rest is a header's name or prose, in which no word is an identifier. */
  readonly isText: boolean;
  readonly words: string[];
  firstWordEnd: number;
}

class Indexer {
  private readonly scanner: Scanner;
  private readonly outline: Outline = new Outline();
  private readonly hasDirectives: boolean;
  private readonly pointees: Set<string> = new Set();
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
  /** Of the last two words that are no qualifiers, with only words between and after them: the roles, and the last. */
  private rolesBeforeLast: number = 0;
  private lastRoles: number = 0;
  private lastWord: string = "";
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
    this.hasDirectives = lexicon.hasDirectives === true;
  }

  run(): FileIndex {
    const { scanner, includes, strings, macros, branches } = this;
    this.readAll(scanner);
    this.endLine();
    const passedLimit = this.hasTooManyStrings ? fileLimits.hostStrings : undefined;
    const { outerNames, typeNames } = this.outline.finish();
    return {
      identifiers: identifiers.take(),
      outerNames,
      typeNames,
      pointees: [...this.pointees],
      qualifiers: [...this.qualifiers],
      // A copy has no room to grow.
      includes: includes.slice(),
      strings: strings.slice(),
      macros: macros.slice(),
      branches: branches.slice(),
      passedLimit,
      unclosed: this.unclosed(),
    };
  }

  private unclosed(): FileIndex["unclosed"] {
    const { text, lexicon } = this;
    const { literal } = this.scanner;
    if (literal?.form.isBlock && literal.contentEnd === text.length)
      return { what: "string", start: literal.contentStart - 1 };
    const rest = new Scanner(text, lexicon, this.previousEnd);
    while (rest.next() !== "end") {
      const mayBeOpen = rest.end === text.length && text.startsWith("/*", rest.start);
      if (mayBeOpen && lexicon.commentEnd(`${text} `, rest.start) > text.length)
        return { what: "comment", start: rest.start };
    }
    return undefined;
  }

  private readAll(scanner: Scanner): void {
    for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
      if (scanner.startsLine && this.startLine(kind)) continue;
      if (kind === "word") this.readWord();
      else {
        if (kind === "punctuator") this.readPunctuator(scanner.start);
        else if (kind === "number") this.readNumber();
        else if (scanner.literal) this.readString(scanner.literal);
        this.previousWord = "";
        this.rolesBeforeLast = this.lastRoles = 0;
      }
      this.previousEnd = scanner.end;
    }
  }

  /** Whether the lexeme was the `#` of a directive, which has been read with its name. */
  private startLine(kind: Lexeme): boolean {
    const { scanner, lexicon, text } = this;
    const { start } = scanner;
    if (!this.hasDirectives && this.callees.length > 0) return false;
    if (this.line) this.endLine();
    if (lexicon.hasIndentedBlocks) this.messageDepth = -1;
    if (kind === "word" && lexicon.importKeywords?.includes(scanner.spelling)) this.beginLine(start);
    if (!this.hasDirectives || text[start] !== "#") return false;
    const name = new Scanner(text, lexicon, scanner.end);
    name.resumeLine();
    if (name.nextCode() === "word" && !name.startsLine) {
      scanner.nextCode();
      this.beginLine(start);
    }
    return true;
  }

  private beginLine(start: number): void {
    const { nameId, end } = this.scanner;
    const keyword = nameTable.names[nameId] as string;
    const isText = this.hasDirectives && (isInclude(keyword) || keyword === "error" || keyword === "warning");
    this.line = { keyword, start, restStart: end, isText, words: [], firstWordEnd: end };
    this.previousEnd = end;
  }

  private endLine(): void {
    const { line } = this;
    if (!line) return;
    this.line = undefined;
    const rest = { start: line.restStart, end: this.previousEnd };
    if (!this.hasDirectives) this.addImports(rest);
    else if (isInclude(line.keyword)) this.addInclude(rest);
    else if (line.keyword === "define") this.addMacro(line, rest.end);
    else if (/^(?:if|el|endif)/.test(line.keyword)) this.crossConditional(line, rest);
  }

  private readWord(): void {
    const { scanner, line } = this;
    this.previousWord = "";
    if (line?.isText) return;
    const id = scanner.nameId;
    const word = (this.previousWord = nameTable.names[id] as string);
    const role = rolesOf(id);
    identifiers.add(id);
    if (role === roles.leadsToMessage) {
      this.messageDepth = this.callees.length;
      this.isThrown = throwsNext(word);
    }
    if (!(role & roles.qualifier)) {
      this.rolesBeforeLast = this.lastRoles;
      this.lastRoles = role;
      this.lastWord = word;
    }
    if (!line && this.hasDirectives) this.outline.word(id, role, this.callees.length > 0);
    if (line?.words.push(word) === 1) line.firstWordEnd = scanner.end;
  }

  private readNumber(): void {
    const { scanner, text } = this;
    if (!this.line && scanner.end < text.length && text[scanner.end] === ",") scanner.extend(moreNumbers);
  }

  private readPunctuator(at: number): void {
    const { callees, previousWord, text } = this;
    switch (text[at]) {
      case ")":
        if (callees.length === this.messageDepth) this.messageDepth = -1;
        callees.pop();
        return;
      case "*":
        if (this.rolesBeforeLast === roles.sharedSpace) this.pointees.add(this.lastWord);
        return;
      case ":":
        if (previousWord !== "" && text.startsWith(":", at + 1)) this.qualifiers.add(previousWord);
        return;
      case "(":
        callees.push(previousWord);
        break;
      case ";":
        // Two branches of a conditional may each open a call that is closed once.
        while (callees.length > 0) callees.pop();
        this.messageDepth = -1;
        break;
      case "{":
        this.messageDepth = -1;
        break;
      case "}":
      case "=":
        break;
      default:
        return;
    }
    if (!this.line) this.outline.punctuator(text, at, this.previousEnd);
  }

  private readString(literal: Literal): void {
    const { text, scanner, line } = this;
    const { form, contentStart, contentEnd, end } = literal;
    if (form.isCharacter || contentStart === contentEnd || line?.isText) return;
    const isLong = contentEnd - contentStart > longestName;
    const value = isLong ? text.slice(contentStart, contentEnd) : literalValue(text, literal, this.lexicon);
    for (const [, code = ""] of form.interpolates ? value.matchAll(interpolation) : []) {
      for (const name of code.match(/[A-Za-z_]\w*/g) ?? []) identifiers.add(nameTable.idOf(name));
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

  private addInclude({ start, end }: Range): void {
    const written = this.text.slice(start, end);
    const [, quoted, angled] = spelledHeader.exec(written) ?? [];
    const name = quoted ?? angled ?? computedHeader.exec(written)?.[1];
    if (name !== undefined) this.includes.push({ name: nameTable.shared(name), start, end });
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
    const tested = keyword === "else" ? [] : [...new Set(words.filter((word) => word !== "defined"))];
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

function isInclude(keyword: string): boolean {
  return keyword === "include" || keyword === "include_next" || keyword === "import";
}
