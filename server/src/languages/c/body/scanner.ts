// Finds where names, types and brackets end in a run of tokens, by their shape alone.
import { remember } from "../../../base/collections";
import { afterItem, closersIn } from "../brackets";
import type { Token } from "../preprocess/token";
import {
  addressSpaceOf,
  attributeKeywords,
  constKeywords,
  isIgnoredQualifier,
  typeKeywords,
  typeofKeywords,
  words,
  type Dialect,
} from "../keywords";
import type { CLanguage } from "../unit";

const storageWords: ReadonlySet<string> = words("static extern _Atomic");
const cStatements = "if else for while do switch case default break continue return goto sizeof";
const cKeywords: ReadonlySet<string> = words(cStatements);
const cppKeywords: ReadonlySet<string> = words(`${cStatements} try catch throw new delete`);
const otherTypeWords: ReadonlySet<string> = words("_Complex auto __auto_type");
const notInTemplateArguments: ReadonlySet<string> = words("; ) ] } { && || = ? <= >= == !=");

/** Keeps a long run of `<` comparisons from being scanned again for each of them. */
const longestTemplateArguments = 200;
/** A search of so many steps is remembered, as a long run of words would be searched again from each of them. */
const longSearch = 64;

export interface TypeRun {
  readonly end: number;
  /** It has a keyword that only a type can have. Otherwise it is one name, which may be anything. */
  readonly isCertain: boolean;
}

export class Scanner implements Dialect {
  readonly isCpp: boolean;
  readonly isDevice: boolean;
  private readonly closers: Int32Array;
  /** For each set of stops, where the search from a token ends. */
  private farStops: Map<string, Map<number, number>> | undefined = undefined;

  constructor(
    readonly tokens: readonly Token[],
    language: CLanguage,
  ) {
    this.isCpp = language === "c++" || language === "clcpp";
    this.isDevice = language === "opencl" || language === "clcpp";
    this.closers = closersIn(tokens);
  }

  text(index: number): string {
    return this.tokens[index]?.text ?? "";
  }

  /** After the brackets that open here, or else after the token. */
  after(index: number): number {
    return afterItem(this.closers, index);
  }

  /** The first of `stops` outside brackets, or the closer of the brackets around `index`. */
  until(start: number, ...stops: string[]): number {
    const known = this.farStops?.get(stops.join(" "));
    let index = start;
    let steps = 0;
    while (index < this.tokens.length && !stops.includes(this.text(index)) && !/^[)\]}]$/.test(this.text(index))) {
      index = known?.get(index) ?? this.after(index);
      steps++;
    }
    if (steps < longSearch) return index;
    this.farStops ??= new Map();
    const ends = remember(this.farStops, stops.join(" "), () => new Map<number, number>());
    for (let at = start; at < index && !ends.has(at); at = this.after(at)) ends.set(at, index);
    return index;
  }

  isKeyword(index: number): boolean {
    return (this.isCpp ? cppKeywords : cKeywords).has(this.text(index));
  }

  isName(index: number): boolean {
    return this.tokens[index]?.kind === "word" && !this.isKeyword(index);
  }

  private isQualifier(word: string): boolean {
    const isOfStorage = storageWords.has(word) || addressSpaceOf(word, this) !== undefined;
    return isOfStorage || constKeywords.has(word) || isIgnoredQualifier(word, this);
  }

  private isTypeWord(index: number): boolean {
    return typeKeywords.has(this.text(index)) || otherTypeWords.has(this.text(index));
  }

  /** Skips qualifiers and attributes. */
  afterNoise(index: number): number {
    for (;;) {
      const text = this.text(index);
      if (this.isQualifier(text)) index++;
      else if (attributeKeywords.has(text)) index = this.after(index + 1);
      else if (text === "[" && this.text(index + 1) === "[") index = this.after(index);
      else return index;
    }
  }

  afterPointers(index: number): number {
    for (index = this.afterNoise(index); /^(\*|&&?)$/.test(this.text(index));) index = this.afterNoise(index + 1);
    return index;
  }

  /** After the `<...>` that opens here, if it can be one. */
  afterTemplateArguments(start: number): number | undefined {
    if (!this.isCpp || this.text(start) !== "<") return undefined;
    const last = Math.min(this.tokens.length, start + longestTemplateArguments);
    let depth = 0;
    for (let index = start; index < last; index = this.after(index)) {
      const text = this.text(index);
      if (notInTemplateArguments.has(text)) return undefined;
      if (text === "<") depth++;
      else if (text === ">" || text === ">>") depth -= text.length;
      if (depth <= 0) return index + 1;
    }
    return undefined;
  }

  /** After `a::b<c>::d`. `isTemplate` judges the `<...>` that ends before the index that it is given. */
  afterName(index: number, isTemplate: (end: number) => boolean = () => true): number {
    if (!this.isCpp) return index + 1;
    for (;;) {
      if (this.text(index) === "::") index++;
      if (this.text(index) === "template") index++;
      const end = this.afterTemplateArguments(++index);
      if (end !== undefined && isTemplate(end)) index = end;
      if (this.text(index) !== "::" || !this.isName(index + 1)) return Math.min(index, this.tokens.length);
    }
  }

  startsName(index: number): boolean {
    return this.isName(this.isCpp && this.text(index) === "::" ? index + 1 : index);
  }

  isTag(index: number): boolean {
    return /^(struct|union|enum)$/.test(this.text(index)) || (this.isCpp && this.text(index) === "class");
  }

  startsTypeKeyword(index: number): boolean {
    return this.isTypeWord(index) || this.isTag(index);
  }

  /** The specifiers of a declaration or cast that could start here, without its pointers. */
  typeAt(start: number): TypeRun | undefined {
    let hasType = false;
    let isCertain = false;
    for (let index = start; ;) {
      const next = this.afterNoise(index);
      isCertain ||= next > index && this.tokens[next - 1]?.kind === "word";
      if (this.isTypeWord(next)) index = next + 1;
      else if (this.isTag(next)) index = this.afterTag(next);
      else if (typeofKeywords.has(this.text(next))) index = this.after(next + 1);
      else if (hasType || !this.startsName(next)) return hasType ? { end: next, isCertain } : undefined;
      else {
        index = this.afterName(next);
        hasType = true;
        continue;
      }
      hasType = isCertain = true;
    }
  }

  private afterTag(start: number): number {
    let index = this.afterNoise(start + (this.isTag(start + 1) ? 2 : 1));
    if (this.startsName(index)) index = this.afterName(index);
    if (this.text(index) === ":") index = this.until(index, "{", ";");
    return this.text(index) === "{" ? this.after(index) : index;
  }
}
