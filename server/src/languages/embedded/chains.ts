// Reads one expression that builds a string: literals side by side or joined by `+`, `<<` or `.append`.
import { holeWord } from "../../base/source";
import type { HostLanguage } from "../language";
import { literalValue } from "../parsing/lexicon";
import type { HostToken } from "./host-tokens";
import { readLiteral } from "./literals";
import type { Quoting, Run } from "../../base/embedding";
import { closeDoubt, openDoubt, sameQuoting, textOf } from "./runs";
import { readStringified, stringifyMacros } from "./stringify";
import type { Treatment } from "./templates";
import { TemplateFiller, fillTemplate } from "./templates";

export interface Chain {
  readonly runs: Run[];
  /** The index of its first literal, and of the token after it all. */
  readonly first: number;
  readonly next: number;
}

/** Calls whose value is the text of their argument. */
const transparentCall =
  /^(?:string|QString|QByteArray|str|dedent|cleandoc|Template|StringBuilder|StringBuffer|append|concat|from)$/;

const bareDirective = /^\s*#\s*(?:if|el|endif|define|undef|pragma).*(?<![ \t])$/;

export function holeAt(start: number, end: number): Run {
  return { text: holeWord, start, end };
}

/** Adds `more` to `runs`, with the host's text between them as a joint. */
export function join(runs: Run[], more: readonly Run[], joint: Run["joint"], text: string = ""): void {
  const before = runs.at(-1);
  const after = more[0];
  if (before && after) {
    const isWritable = joint !== undefined && sameQuoting(before.quoting, after.quoting);
    const [start, end] = [before.end, Math.max(before.end, after.start)];
    runs.push(isWritable ? { text, start, end, quoting: before.quoting, joint } : { text, start, end });
  }
  for (const run of more) runs.push(run);
}

export class ChainReader {
  /** The first tokens of the literals that some chain holds. */
  readonly used: Set<number> = new Set();
  readonly filler: TemplateFiller = new TemplateFiller();
  private readonly macros: ReadonlyMap<string, Quoting>;

  constructor(
    private readonly text: string,
    private readonly tokens: readonly HostToken[],
    private readonly language: HostLanguage,
  ) {
    this.macros = language.strings.hasMacros ? stringifyMacros(tokens) : new Map();
  }

  /** The index after the string or stringify call that starts there, if one does. */
  literalEnd(index: number): number | undefined {
    const token = this.tokens[index];
    if (token?.kind === "string") return index + 1;
    if (!token || !this.macros.has(token.text) || this.textAt(index + 1) !== "(") return undefined;
    const closer = this.tokens[index + 1]?.closer ?? index;
    // A lone word is a host macro whose value is being spelled out.
    const isCode = closer > index && (closer !== index + 3 || this.tokens[index + 2]?.kind !== "word");
    return isCode && this.textAt(index - 1) !== "define" ? closer + 1 : undefined;
  }

  read(first: number, startsWithHole: boolean): Chain {
    const start = this.tokens[first]?.start ?? 0;
    let runs: Run[] = startsWithHole ? [holeAt(start, start)] : [];
    let at = first;
    let from = first;
    let lastLiteral = first;
    for (;;) {
      if (this.literalEnd(at) === undefined) {
        const next = this.operandEnd(at);
        const operand = holeAt(this.tokens[at]?.start ?? start, this.tokens[next - 1]?.end ?? start);
        const isLineEnd = /^(?:std::)?endl$|^'\\n'$/.test(this.text.slice(operand.start, operand.end));
        runs.push(isLineEnd ? { ...operand, text: "\n" } : operand);
        at = next;
      } else {
        const group = this.readAdjacent(at);
        const { treatments, next } = this.treatmentsAt(group.next);
        join(runs, this.filler.fill(group.runs, treatments), this.jointBefore(at, lastLiteral));
        lastLiteral = group.next - 1;
        at = next;
      }
      while (this.closesChain(at, startsWithHole ? undefined : from)) {
        from = Math.min(from, this.calleeStart(this.tokens[at]?.opener ?? from));
        const { treatments, next } = this.treatmentsAt(at + 1);
        runs = this.filler.fill(runs, treatments);
        at = next;
      }
      if (this.language.strings.joiningOperators.includes(this.textAt(at))) at++;
      else if (this.textAt(at) === "." && /^(?:append|concat)$/.test(this.textAt(at + 1))) at += 3;
      else break;
    }
    const format = this.formatAround(first);
    return { runs: format ? fillTemplate(runs, format) : runs, first, next: at };
  }

  /** What is done to the value that ends before `at`, by `%`, `.format`, `.replace` and the like. */
  treatmentsAt(at: number): { treatments: Treatment[]; next: number } {
    const treatments: Treatment[] = [];
    for (;;) {
      if (this.textAt(at) === this.language.strings.formatOperator) {
        treatments.push({ kind: "percent" });
        return { treatments, next: this.operandEnd(at + 1) };
      }
      const method = this.textAt(at) === "." && this.textAt(at + 2) === "(" ? this.textAt(at + 1) : "";
      const old = this.tokens[at + 3]?.literal;
      const style = this.language.strings.formatMethods.get(method);
      if (style) treatments.push({ kind: style });
      else if (/^[rR]eplace(?:All|First)?$/.test(method) && old) {
        treatments.push({ kind: "replace", text: literalValue(this.text, old, this.language.lexicon) });
      } else if (!/^(?:l?strip|rstrip|stripIndent|trim|encode|to_string|to_owned)$/.test(method))
        return { treatments, next: at };
      at = (this.tokens[at + 2]?.closer ?? at + 2) + 1;
    }
  }

  /** The treatment that the token gets as the format of a call such as `snprintf` or `String.format`. */
  formatAround(index: number): Treatment | undefined {
    const opener = this.tokens[index]?.opener ?? -1;
    if (this.textAt(opener) !== "(" || index > opener + 12) return undefined;
    const name = this.textAt(opener - (this.textAt(opener - 1) === "!" ? 2 : 1));
    const kind = this.language.strings.formatFunction?.(name, this.textAt(opener - 3));
    return kind && !this.tokens.slice(opener, index).some((token) => token.literal) ? { kind } : undefined;
  }

  private readAdjacent(at: number): { runs: Run[]; next: number } {
    const runs: Run[] = [];
    let openConditions = 0;
    for (let token = this.tokens[at]; token; token = this.tokens[at]) {
      const { start, end } = token;
      const next = this.literalEnd(at);
      if (next !== undefined) {
        this.used.add(at);
        join(runs, this.readOne(at, next), this.jointBefore(at, at - 1));
        at = next;
        if (!this.language.strings.joinsAdjacentLiterals) break;
      } else if (!this.language.strings.hasMacros) {
        break;
      } else if (token.kind === "directive" && /^#\s*if/.test(token.text) && this.leadsToLiteral(at)) {
        openConditions++;
        runs.push({ text: openDoubt, start, end });
        at++;
      } else if (token.kind === "directive" && openConditions > 0) {
        if (/^#\s*endif/.test(token.text)) openConditions--;
        runs.push({ text: /^#\s*endif/.test(token.text) ? closeDoubt : `\n#elif ${holeWord}\n`, start, end });
        at++;
      } else if (this.leadsToLiteral(at)) {
        runs.push(holeAt(start, end));
        at = this.macroEnd(at);
      } else {
        break;
      }
    }
    return { runs, next: at };
  }

  private readOne(at: number, next: number): Run[] {
    const token = this.tokens[at];
    if (token?.literal) {
      const runs = readLiteral(this.text, token.literal, this.language.lexicon);
      const lineEnd = (offset: number): Run => ({ text: "\n", start: offset, end: offset });
      return this.isQuotedDirective(at, runs) ? [lineEnd(token.start), ...runs, lineEnd(token.end)] : runs;
    }
    const [quoting, opener, closer] = [this.macros.get(this.textAt(at)), this.tokens[at + 1], this.tokens[next - 1]];
    return quoting && opener && closer ? readStringified(this.text, quoting, opener.end, closer.start) : [];
  }

  /** Stringified code cannot hold a directive, so one is quoted between two parts of it. The host adds its line ends later. */
  private isQuotedDirective(at: number, runs: readonly Run[]): boolean {
    if (this.macros.size === 0 || !bareDirective.test(textOf(runs))) return false;
    const after = this.textAt(at + 1) === "+" ? at + 2 : at + 1;
    const before = this.tokens[this.textAt(at - 1) === "+" ? at - 2 : at - 1];
    const followsCode = before?.text === ")" && this.macros.has(this.textAt(before.opener - 1));
    const isCode = this.macros.has(this.textAt(after)) && this.literalEnd(after) !== undefined;
    return isCode || (followsCode && (this.tokens[after]?.kind === "string" || this.textAt(after) === ";"));
  }

  /** Whether only host macros and directives lie between here and another literal. */
  private leadsToLiteral(at: number): boolean {
    for (let skipped = 0; skipped < 64; skipped++) {
      if (this.literalEnd(at) !== undefined) return true;
      const kind = this.tokens[at]?.kind;
      if (kind !== "word" && kind !== "directive") return false;
      at = this.macroEnd(at);
    }
    return false;
  }

  private macroEnd(at: number): number {
    return (this.textAt(at + 1) === "(" ? (this.tokens[at + 1]?.closer ?? at) : at) + 1;
  }

  private operandEnd(at: number): number {
    for (let token = this.tokens[at]; token; token = this.tokens[at]) {
      const endsOperand = /^(?:[+,;:?)\]}]|<<|if|else|for)$/.test(token.text) || token.kind === "directive";
      if (endsOperand) break;
      at = (token.closer ?? at) + 1;
    }
    return at;
  }

  /** A joint is free if it is no more than an operator and white space. */
  private jointBefore(at: number, lastLiteral: number): Run["joint"] {
    const before = this.tokens[lastLiteral];
    const after = this.tokens[at];
    if (before?.kind !== "string" || after?.kind !== "string") return undefined;
    const between = this.text.slice(before.end, after.start);
    if (/^[\s\\+<]*$/.test(between)) return "free";
    return at - lastLiteral <= 2 || /^\)\s*\.append\($/.test(between) ? "fixed" : undefined;
  }

  /** Whether a `)` there only wraps the chain that starts at `from`. */
  private closesChain(at: number, from: number | undefined): boolean {
    const opener = this.tokens[at]?.opener ?? -1;
    if (this.textAt(at) !== ")" || (from !== undefined && opener < from - 1)) return false;
    const callee = this.tokens[opener - 1];
    return callee?.kind !== "word" || callee.text === "return" || transparentCall.test(callee.text);
  }

  private calleeStart(opener: number): number {
    if (!transparentCall.test(this.textAt(opener - 1))) return opener;
    return /^(?:::|\.)$/.test(this.textAt(opener - 2)) ? opener - 3 : opener - 1;
  }

  private textAt(index: number): string {
    return this.tokens[index]?.text ?? "";
  }
}
