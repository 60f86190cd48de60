// Finds the texts that a host builds for the OpenCL compiler's options, and whether every build gets them.
// Expressions are read by chains.ts, as for kernels in strings. A `HostCode` says which of their parts are constants.
import { addTo, remember } from "../../base/collections";
import type { Run } from "../../base/embedding";
import { requireWithin } from "../../base/limit-error";
import { stringLimits } from "../../base/limits/strings";
import { holeWord, type Place, type SourceFile } from "../../base/source";
import type { HostLanguage } from "../language";
import { literalValue } from "../parsing/lexicon";
import { ChainReader, type Chain } from "./chains";
import { hostTokens, type Block, type HostToken } from "./host-tokens";
import { textOf } from "./runs";
import { fillTemplate } from "./templates";

/** Stands for a part that is only known at run time. */
export const hole: string = "\u0001";

export interface BuiltText {
  readonly text: string;
  /** Its first literal. */
  readonly place: Place;
  /** Some builds of the program go without it. */
  readonly isConditional: boolean;
  /** It is written in the very call that builds a program. */
  readonly isInBuildCall: boolean;
  /** The other strings of its statement, and those of its function where the code is one function. */
  readonly statementStrings: readonly string[];
  readonly functionStrings: readonly string[];
  /** The kernel files that are named in the branch that holds it. */
  readonly branchStrings: readonly string[];
}

interface Branch extends Pick<BuiltText, "branchStrings"> {
  /** A build may happen without passing through it. */
  readonly mayBeSkipped: boolean;
}

/** Code without macros. All positions are offsets in `text`. */
export interface HostCode {
  readonly text: string;
  readonly tokens: readonly HostToken[];
  readonly functionStrings: readonly string[];
  placeOf(token: HostToken): Place;
  isBuildCall(name: HostToken, next: string): boolean;
  /** The value of a constant expression, in decimal. */
  integerOf(start: number, end: number): string | undefined;
  /** Told of each statement in order, with its last token, before its strings are read. */
  noteStatement?(start: number, end: number): void;
}

/** From one token's index up to another's. */
type Span = readonly [number, number];

const compilerFlag = /(?:^|\s)-(?:[DI]|cl-std)/;
/** A project's own helper, as in `addDefine(options, "N", 4)`. */
const definingCall = /[dD]efin(?:e|ition)/;
const branchKeyword = /^(?:if|else|elif|switch|match|case|default|except|catch)$/;
const conversionToText = /^(?:to_?string|number|str|lexical_cast|itos|string|valueOf|QString|QByteArray)$/i;
const plainField = /^(?:%(?:\(\w+\))?[hlz]*[dius]|\{[\w.]*(?::d)?\})$/;

/** For a language without a preprocessor. A constant is a number, or a name that the file sets once, to a number. */
export function fileAsCode(source: SourceFile, language: HostLanguage, buildCalls: readonly number[]): HostCode {
  const tokens = hostTokens(source.text, language.lexicon);
  const textAt = (index: number): string => tokens[index]?.text ?? "";
  const numbers = new Map<string, string | undefined>();
  for (const [at, { kind, text, opener }] of tokens.entries()) {
    const [operator, value] = [textAt(at + 1), textAt(at + 2)];
    const isSet = operator === "=" || operator === "+=" || (/^[-*/]$/.test(operator) && value === "=");
    if (kind !== "word" || !isSet) continue;
    const isPlain = operator === "=" && textAt(opener) !== "(" && /^;?$/.test(textAt(at + 3));
    numbers.set(text, isPlain && /^\d+$/.test(value) && !numbers.has(text) ? value : undefined);
  }
  const builds = new Set(buildCalls);
  return {
    text: source.text,
    tokens,
    functionStrings: [],
    placeOf: ({ start, end }) => ({ source, start, end }),
    isBuildCall: ({ start }) => builds.has(start),
    integerOf(start, end) {
      const [, number, name = ""] = /^(?:(\d+)|(?:[\w.]+\.)?(\w+))$/.exec(source.text.slice(start, end)) ?? [];
      return number ?? numbers.get(name);
    },
  };
}

export function optionTextsIn(code: HostCode, language: HostLanguage): BuiltText[] {
  return new OptionReader(code, language).read();
}

class OptionReader {
  private readonly tokens: readonly HostToken[];
  private readonly chains: ChainReader;
  /** The brackets that hold statements, as a call with a lambda does. */
  private readonly aroundStatements: Set<number> = new Set();
  /** For each block, the number of calls in it that build a program. */
  private readonly builds: Map<Block, number> = new Map();
  /** The blocks that name a kernel file, at any depth. */
  private readonly loading: Set<Block> = new Set();
  private readonly kernelFiles: Map<Block, string[]> = new Map();

  constructor(
    private readonly code: HostCode,
    private readonly language: HostLanguage,
  ) {
    const tokens = (this.tokens = code.tokens);
    this.chains = new ChainReader(code.text, tokens, language);
    for (const [at, token] of tokens.entries()) {
      let opener = token.text === ";" && this.textAt(token.opener) === "{" ? token.opener : -1;
      for (; opener >= 0 && !this.aroundStatements.has(opener); opener = tokens[opener]?.opener ?? -1)
        this.aroundStatements.add(opener);
      const value = this.stringAt(at) ?? "";
      if (this.isBuildCall(at)) {
        for (let block: Block | undefined = token.block; block; block = block.outer)
          this.builds.set(block, this.buildsIn(block) + 1);
      }
      if (!/\w\.cl$/.test(value)) continue;
      addTo(this.kernelFiles, token.block, value);
      for (let block: Block | undefined = token.block; block && !this.loading.has(block); block = block.outer)
        this.loading.add(block);
    }
  }

  read(): BuiltText[] {
    const { tokens } = this;
    const endsStatement = this.language.lexicon.hasIndentedBlocks ? /^;$/ : /^[;{}]$/;
    const texts: BuiltText[] = [];
    const branches = new Map<Block | undefined, Branch>();
    let opensBranch = false;
    for (let start = 0, end = 0; start < tokens.length; start = ++end) {
      for (; end < tokens.length && !endsStatement.test(this.textAt(end)); end++)
        if (this.textAt(end) === "(" && !this.aroundStatements.has(end)) end = tokens[end]?.closer ?? end;
      const { block, start: offset } = tokens[start] as HostToken;
      const branch = remember(branches, block, (): Branch => {
        const outer = branches.get(block.outer) ?? { mayBeSkipped: false, branchStrings: [] };
        const branchStrings = this.kernelFiles.get(block) ?? outer.branchStrings;
        return opensBranch ? { mayBeSkipped: outer.mayBeSkipped || !this.isOnEveryWay(block), branchStrings } : outer;
      });
      opensBranch = tokens.slice(start, end).some(({ text }) => branchKeyword.test(text));
      this.code.noteStatement?.(offset, tokens[end]?.end ?? this.code.text.length);
      for (const text of this.textsIn([start, end], branch)) texts.push(text);
    }
    return texts;
  }

  private buildsIn(block: Block | undefined): number {
    return (block && this.builds.get(block)) ?? 0;
  }

  /** Whether a program is built only through this branch: it names the kernel file, or no build stands beside its own. */
  private isOnEveryWay(block: Block): boolean {
    return this.loading.has(block) || (this.buildsIn(block) > 0 && this.buildsIn(block) === this.buildsIn(block.outer));
  }

  private textsIn([start, end]: Span, { mayBeSkipped, branchStrings }: Branch): BuiltText[] {
    const statement = this.tokens.slice(start, end);
    const statementStrings = statement.flatMap((_, at) => this.stringAt(start + at) ?? []);
    const helper = statement.findIndex(({ text }, at) => definingCall.test(text) && statement[at + 1]?.text === "(");
    if (helper < 0 && !statementStrings.some((value) => this.isOption(value))) return [];
    const { code } = this;
    requireWithin(stringLimits.optionTokens, statement.length, code.placeOf(this.tokens[start] as HostToken));

    const found: { text: string; readonly first: number; next: number }[] = [];
    for (let first = start; first < end; first++) {
      if (!this.tokens[first]?.literal || this.chains.used.has(first)) continue;
      const chain = this.chains.read(first, false);
      const text = this.valueOfChain(chain, helper >= 0 && start + helper < first);
      const last = found.at(-1);
      // A flag and its value may be two items of a list, as in `["-D", "N=4"]`.
      if (last?.next === first - 1 && this.textAt(last.next) === "," && /(?:^|\s)-[DI]$/.test(last.text))
        last.text += text;
      else found.push({ text, first, next: chain.next });
    }
    // A branch that holds the only build call is taken by every build.
    const build = statement.findIndex((_, at) => this.isBuildCall(start + at));
    const isBranch = statement.some(
      ({ text, block }, at) =>
        branchKeyword.test(text) &&
        (at > build || (this.buildsIn(block) > 1 && this.isArm([start + at, start + build]))),
    );
    return found
      .filter(({ text }) => this.isOption(text))
      .map(({ text, first }) => ({
        text,
        place: code.placeOf(this.tokens[first] as HostToken),
        isConditional: mayBeSkipped || isBranch || this.isInConditionalArm([start, first]),
        isInBuildCall: build >= 0,
        statementStrings,
        branchStrings,
        functionStrings: code.functionStrings,
      }));
  }

  /** Whether the span, from a keyword such as `if`, ends after its condition and not in it. */
  private isArm([keyword, end]: Span): boolean {
    return this.textAt(keyword) === "else" || (this.tokens[keyword + 1]?.closer ?? end) < end;
  }

  /** Whether the span ends in an arm of a `?:`. One in an earlier argument, or in brackets that have closed, does not count. */
  private isInConditionalArm([start, end]: Span): boolean {
    let isEarlierArgument = false;
    for (let at = end - 1; at >= start; at--) {
      const { text, opener } = this.tokens[at] as HostToken;
      if (text === ")" && opener >= 0) at = opener;
      else if (text === "(" || text === ",") isEarlierArgument = text === ",";
      else if (text === "?" && !isEarlierArgument) return true;
    }
    return false;
  }

  private valueOfChain({ runs, first, next }: Chain, isInDefiningCall: boolean): string {
    const hasArguments = this.textAt(next) === ",";
    const written = textOf(runs);
    if (hasArguments && isInDefiningCall && /^[A-Za-z_]\w*$/.test(written) && !written.includes(holeWord))
      return `-D${written}=${this.valueOf(this.operandsAfter(first)[0])}`;
    // Projects have format functions of their own, so any string with arguments after it is taken for a template.
    const filled = hasArguments ? fillTemplate(runs, { kind: written.includes("{}") ? "braces" : "percent" }) : runs;
    let [text, at, template] = ["", first, -1];
    let operands: Span[] = [];
    for (const [index, run] of filled.entries()) {
      while ((this.tokens[at]?.end ?? Infinity) <= run.start) at++;
      if (run.text !== holeWord) text += run.text;
      else if (run.start > (this.tokens[at]?.start ?? Infinity)) {
        if (template < at) [operands, template] = [this.operandsAfter(at), this.literalsEnd(at)];
        text += this.valueOfField(run, at, operands);
      } else {
        let end = at;
        while ((this.tokens[end]?.start ?? Infinity) < run.end) end++;
        // After another operand, as in `<< N + 1`, a `+` may add.
        const mayBeSum = filled[index - 1]?.text === holeWord && this.textAt(at - 1) === "+";
        text += mayBeSum && this.textAt(end - 1) !== ")" ? hole : this.valueOf([at, end]);
      }
    }
    // The fields of Qt's `arg`.
    return text.replace(/%\d/g, hole);
  }

  /** A field without a name or number takes the next operand. */
  private valueOfField({ start, end }: Run, literal: number, operands: Span[]): string {
    const written = this.code.text.slice(start, end);
    const [, name = ""] = /^(?:%\(|\{)([\w.]*)/.exec(written) ?? [];
    const next = name === "" ? operands.shift() : operands[Number(name)];
    if (!plainField.test(written)) return hole;
    if (this.tokens[literal]?.literal?.form.interpolates)
      return this.code.integerOf(start + 1, start + 1 + name.length) ?? hole;
    const named = operands.find(([from]) => this.textAt(from) === name && this.textAt(from + 1) === "=");
    return this.valueOf(named ? [named[0] + 2, named[1]] : next);
  }

  private literalsEnd(at: number): number {
    while (this.tokens[at]?.literal || this.textAt(at) === ")") at++;
    return at;
  }

  /** What fills the fields of a template: it follows `%`, `% (`, `.format(` or, in a call of a format function, a comma. */
  private operandsAfter(literal: number): Span[] {
    let at = this.literalsEnd(literal);
    const lead = this.textAt(at);
    if (!/^[%.,]$/.test(lead)) return [];
    at += lead === "." ? 3 : lead === "%" && this.textAt(at + 1) === "(" ? 2 : 1;
    const isList = this.textAt(at - 1) !== "%";
    const [separator, end] = isList ? [",", /^[;)\]}]?$/] : ["%", /^(?:[;)\]},+]?|<<)$/];
    const operands: Span[] = [];
    for (let from = at; ; at = (this.tokens[at]?.closer ?? at) + 1) {
      const isEnd = end.test(this.textAt(at));
      if (!isEnd && this.textAt(at) !== separator) continue;
      operands.push([from, at]);
      if (isEnd) return operands;
      from = at + 1;
    }
  }

  /** The text of an operand: literals, a constant, or either inside a call that turns it into a string. */
  private valueOf([from, to]: Span = [0, 0]): string {
    const operand = this.tokens.slice(from, to);
    const [first, last] = [operand[0], operand.at(-1)];
    if (!first || !last) return hole;
    if (operand.every(({ literal }) => literal && !literal.form.interpolates)) {
      for (let at = from; at < to; at++) this.chains.used.add(at);
      return operand.map((_, at) => this.stringAt(from + at)).join("");
    }
    const head = last.text === ")" ? operand.slice(0, last.opener - from).map(({ text }) => text) : [];
    // The argument of a number's own method, as in `n.ToString("x")`, is a format.
    const [, callee = ""] = /^(?:(?:\w*::)*|(?:Integer|Long|String)\.)(\w+)(?:<.*>)?$/.exec(head.join("")) ?? [];
    if (conversionToText.test(callee)) return this.valueOf([last.opener + 1, to - 1]);
    return this.code.integerOf(first.start, last.end) ?? hole;
  }

  /** A `#define` counts only where macros are expanded, as no other language's constants are known well enough. */
  private isOption(text: string): boolean {
    return compilerFlag.test(text) || (this.language.strings.hasMacros === true && /#\s*define\b/.test(text));
  }

  private isBuildCall(at: number): boolean {
    const token = this.tokens[at];
    return token?.kind === "word" && this.code.isBuildCall(token, this.textAt(at + 1));
  }

  private stringAt(at: number): string | undefined {
    const literal = this.tokens[at]?.literal;
    return literal && literalValue(this.code.text, literal, this.language.lexicon);
  }

  private textAt(index: number): string {
    return this.tokens[index]?.text ?? "";
  }
}
