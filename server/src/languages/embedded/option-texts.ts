// The texts that a host builds for the OpenCL compiler's options, in a language without a preprocessor. A part is known
// if it is a number, or a name that the file sets once, to a number. C's are read from its units (c/option-strings.ts).
import { holeWord, type Place, type SourceFile } from "../../base/source";
import type { HostLanguage } from "../language";
import { ChainReader, type Chain } from "./chains";
import { hostTokens, type Block, type HostToken } from "./host-tokens";
import type { Run } from "../../base/embedding";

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
  /** The other strings of its statement, and those of its function. */
  readonly statementStrings: readonly string[];
  readonly functionStrings: readonly string[];
}

const optionText = /(?:^|\s)-(?:[DI]|cl-std)/;
const branchKeyword = /^(?:if|else|elif|case|except|catch|\?)$/;
const conversionToText = /^(?:[\w.]*(?:str|toString|valueOf)\()?\s*([\w.]+)\s*\)?$/;
const plainField = /^(?:%(?:\(\w+\))?[dis]|\{[\w.]*(?::d)?\})$/;

/** A field without a name or number takes the next operand. */
function operandFor(field: string, operands: string[]): string {
  if (field === "") return operands.shift() ?? "";
  const named = operands.find((operand) => operand.startsWith(`${field}=`));
  return named?.slice(field.length + 1) ?? operands[Number(field)] ?? "";
}

/** `buildCalls` are the offsets of the calls that build programs. */
export function optionTextsIn(source: SourceFile, language: HostLanguage, buildCalls: readonly number[]): BuiltText[] {
  return new OptionReader(source, language, buildCalls).read();
}

class OptionReader {
  private readonly tokens: readonly HostToken[];
  private readonly chains: ChainReader;
  /** Undefined for a name that is set more than once, or to anything else. */
  private readonly numbers: Map<string, string | undefined> = new Map();

  constructor(
    private readonly source: SourceFile,
    private readonly language: HostLanguage,
    private readonly buildCalls: readonly number[],
  ) {
    this.tokens = hostTokens(source.text, language.lexicon);
    this.chains = new ChainReader(source.text, this.tokens, language);
    for (const [at, { kind, text, opener }] of this.tokens.entries()) {
      const operator = this.textAt(at + 1);
      const isSet = operator === "=" || operator === "+=" || (/^[-*/]$/.test(operator) && this.textAt(at + 2) === "=");
      if (kind !== "word" || !isSet) continue;
      const isPlain = operator === "=" && this.textAt(opener) !== "(" && /^;?$/.test(this.textAt(at + 3));
      const value = this.textAt(at + 2);
      this.numbers.set(text, isPlain && /^\d+$/.test(value) && !this.numbers.has(text) ? value : undefined);
    }
  }

  read(): BuiltText[] {
    const { tokens } = this;
    const endsStatement = this.language.lexicon.hasIndentedBlocks ? /^;$/ : /^[;{}]$/;
    const texts: BuiltText[] = [];
    /** For each block, whether a build may happen without passing through it. */
    const skippable = new Map<Block, boolean>();
    let opensBranch = false;
    for (let start = 0, end = 0; start < tokens.length; start = ++end) {
      while (end < tokens.length && !endsStatement.test(this.textAt(end))) end++;
      const { block, start: offset } = tokens[start] as HostToken;
      if (!skippable.has(block)) {
        const outer = tokens[start - 1]?.block;
        const isOptional = opensBranch && !this.builds(offset, tokens[block.end]?.start ?? Infinity);
        skippable.set(block, isOptional || (outer !== undefined && skippable.get(outer) === true));
      }
      opensBranch = tokens.slice(start, end).some(({ text }) => branchKeyword.test(text));
      texts.push(...this.textsIn(start, end, opensBranch || skippable.get(block) === true));
    }
    return texts;
  }

  private builds(from: number, to: number): boolean {
    return this.buildCalls.some((offset) => from <= offset && offset < to);
  }

  /** The items of a list are one text, as in `["-D", "N=4"]`. */
  private textsIn(start: number, end: number, isConditional: boolean): BuiltText[] {
    const { source, tokens } = this;
    const found: { text: string; readonly place: Place }[] = [];
    const statementStrings: string[] = [];
    let afterLast = -1;
    for (let at = start; at < end; at++) {
      const token = tokens[at];
      if (!token?.literal || this.chains.used.has(at)) continue;
      const chain = this.chains.read(at, false);
      const text = this.textOf(chain);
      const last = found.at(-1);
      if (last && afterLast + 1 === at && this.textAt(afterLast) === ",") last.text += ` ${text}`;
      else found.push({ text, place: { source, start: token.start, end: token.end } });
      statementStrings.push(text);
      afterLast = chain.next;
    }
    const options = found.filter(({ text }) => optionText.test(text));
    const isInBuildCall = options.length > 0 && this.builds(tokens[start]?.start ?? 0, tokens[end]?.start ?? Infinity);
    return options.map((one) => ({ ...one, isConditional, isInBuildCall, statementStrings, functionStrings: [] }));
  }

  private textOf({ runs, first }: Chain): string {
    let literal = first;
    let operands: string[] | undefined;
    const valueOf = ({ start, end }: Run): string => {
      const written = this.source.text.slice(start, end);
      if (!/^[%{]/.test(written)) return this.numberOf(written);
      while ((this.tokens[literal]?.end ?? Infinity) <= start) literal++;
      const [, name = ""] = /^(?:%\(|\{)([\w.]*)/.exec(written) ?? [];
      const isInterpolated = this.tokens[literal]?.literal?.form.interpolates === true;
      const operand = isInterpolated ? name : operandFor(name, (operands ??= this.operandsAfter(literal)));
      return plainField.test(written) ? this.numberOf(operand) : hole;
    };
    return runs.map((run) => (run.text === holeWord ? valueOf(run) : run.text)).join("");
  }

  /** What fills the fields of the template that the token belongs to, each without white space. */
  private operandsAfter(literal: number): string[] {
    const { tokens } = this;
    let at = literal;
    while (tokens[at]?.literal || this.textAt(at) === ")") at++;
    // The list follows `%`, `% (`, `.format(` or, in a call of a format function, a comma.
    at += this.textAt(at) === "." ? 3 : this.textAt(at + 1) === "(" && this.textAt(at) !== "," ? 2 : 1;
    const isList = this.textAt(at - 1) === "(" || this.textAt(at - 1) === ",";
    const operands = [""];
    for (; at < tokens.length && !/^[;)\]}]$/.test(this.textAt(at)); at = (tokens[at]?.closer ?? at) + 1) {
      if (!isList && /^[,+]$/.test(this.textAt(at))) break;
      if (this.textAt(at) === ",") operands.push("");
      else operands.push(`${operands.pop()}${this.textAt(at)}`);
    }
    return operands;
  }

  private numberOf(expression: string): string {
    const [, name = ""] = conversionToText.exec(expression) ?? [];
    return /^\d+$/.test(name) ? name : (this.numbers.get(name.slice(name.lastIndexOf(".") + 1)) ?? hole);
  }

  private textAt(index: number): string {
    return this.tokens[index]?.text ?? "";
  }
}
