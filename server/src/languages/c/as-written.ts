// What a text of OpenCL C declares, told from its tokens as they are written: no macro is expanded, and every branch of
// a conditional counts. This is for choosing what to read together. Types and parameters come only from a unit.
import { holeWord } from "../../base/source";
import { Scanner } from "../parsing/scanner";
import { cLexicon } from "./lexicon";

interface WrittenToken {
  readonly text: string;
  readonly start: number;
  readonly isWord: boolean;
  /** The name of the directive that it is in, and its position after that name. */
  readonly directive: string | undefined;
  readonly position: number;
}

/** A literal's text is its opening quote. The `#` and the name of a directive are left out. */
function* writtenTokens(text: string): Generator<WrittenToken> {
  const scanner = new Scanner(text, cLexicon);
  let directive: string | undefined;
  let position = 0;
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const spelling = kind === "string" ? '"' : scanner.spelling;
    if (scanner.startsLine) [directive, position] = [spelling === "#" ? "" : undefined, 0];
    else if (directive === "") {
      directive = spelling;
      continue;
    }
    if (directive !== "")
      yield { text: spelling, start: scanner.start, isWord: kind === "word", directive, position: position++ };
  }
}

export function* wordsOutsideDirectives(text: string): Generator<{ readonly text: string; readonly start: number }> {
  for (const token of writtenTokens(text)) if (token.isWord && token.directive === undefined) yield token;
}

export interface KernelHead {
  readonly name: string;
  /** Of the name. */
  readonly start: number;
  /** It is in the text of a macro, and makes a kernel only where that is used. */
  readonly isInMacro: boolean;
}

/** Each `kernel void name(`, with attributes anywhere in it. `keywords` are the project's own spellings of `kernel`. */
export function kernelHeadsIn(text: string, keywords: ReadonlySet<string> = new Set()): KernelHead[] {
  if (keywords.size === 0 && !/kernel\b/.test(text)) return [];
  const heads: KernelHead[] = [];
  let [isKernel, isVoid, depth] = [false, false, 0];
  let previous: WrittenToken | undefined;
  for (const token of writtenTokens(text)) {
    if (token.directive !== undefined && token.directive !== "define") continue;
    if (token.directive !== undefined && token.position === 0) [isKernel, isVoid, depth] = [false, false, 0];
    else if (depth > 0) depth += token.text === "(" ? 1 : token.text === ")" ? -1 : 0;
    else if (token.text === "kernel" || token.text === "__kernel" || keywords.has(token.text)) isKernel = true;
    else if (token.text === "void") isVoid = true;
    else if (token.text === "(" && isKernel && previous?.isWord && (!isVoid || previous.text === "__attribute__"))
      depth = 1;
    else if (!token.isWord && token.text !== "#") {
      if (token.text === "(" && isKernel && isVoid && previous?.isWord && !/^(?:__)?kernel$/.test(previous.text)) {
        heads.push({ name: previous.text, start: previous.start, isInMacro: token.directive !== undefined });
      }
      isKernel = isVoid = false;
    }
    if (depth > 0 && /^[;{}]$/.test(token.text)) [isKernel, isVoid, depth] = [false, false, 0];
    previous = token;
  }
  return heads;
}

export interface WrittenNames {
  readonly structs: ReadonlySet<string>;
  readonly macros: ReadonlySet<string>;
  readonly functions: ReadonlySet<string>;
  /** All that is declared at the top level, structs and macros too. */
  readonly defined: ReadonlySet<string>;
  readonly mentioned: ReadonlySet<string>;
  /** The macros that its conditionals test, include guards aside. */
  readonly tested: ReadonlySet<string>;
}

export function writtenNamesIn(text: string): WrittenNames {
  const [macros, mentioned, tested] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const declarations = new TopLevelNames();
  let previous: WrittenToken | undefined;
  let guard: string | undefined;
  for (const token of writtenTokens(text)) {
    const { text: word, directive, position } = token;
    // A guard is defined as nothing. With a value, it is a default for a switch.
    if (guard !== undefined && directive === "define" && position === 1) tested.add(guard);
    guard = undefined;
    if (token.isWord) mentioned.add(word);
    if (directive === undefined) declarations.read(token);
    else if (directive === "define" && position === 0) {
      macros.add(word);
      if (previous?.directive === "ifndef" && previous.text === word && tested.delete(word)) guard = word;
    } else if (token.isWord && /^(?:el)?if/.test(directive)) tested.add(word);
    previous = token;
  }
  return {
    structs: declarations.structs,
    functions: declarations.functions,
    macros,
    defined: new Set([...macros, ...declarations.names]),
    mentioned,
    tested,
  };
}

/** A declared name is the last word before a bracket, `=`, `,` or `;` at the top level, where a type came before it. */
class TopLevelNames {
  readonly names: Set<string> = new Set();
  readonly structs: Set<string> = new Set();
  readonly functions: Set<string> = new Set();
  private depth: number = 0;
  private name: string = "";
  private words: number = 0;
  private key: "struct" | "enum" | undefined = undefined;
  private isValue: boolean = false;

  read({ text, isWord }: WrittenToken): void {
    if (isWord) this.readWord(text);
    else if ("{}()[];,=".includes(text)) this.readPunctuator(text);
  }

  private readWord(word: string): void {
    if (this.depth > 0) {
      if (this.depth === 1 && this.key === "enum") this.names.add(word);
    } else if (word === "struct" || word === "union") this.key = "struct";
    else if (word === "enum") this.key = "enum";
    else if (!this.isValue && word !== "typedef" && word !== "__attribute__")
      [this.name, this.words] = [word, this.words + 1];
  }

  private readPunctuator(text: string): void {
    const { name, depth } = this;
    if (depth === 0 && !["", holeWord, "kernel", "__kernel", "void"].includes(name) && (this.words > 1 || this.key)) {
      this.names.add(name);
      if (text === "(") this.functions.add(name);
      else if (this.key === "struct") this.structs.add(name);
    }
    this.name = "";
    if (depth === 0 && text === "=") this.isValue = true;
    if (depth === 0 && text === ";") [this.key, this.isValue, this.words] = [undefined, false, 0];
    if ("{([".includes(text)) this.depth++;
    if ("})]".includes(text)) this.depth = Math.max(0, depth - 1);
  }
}
