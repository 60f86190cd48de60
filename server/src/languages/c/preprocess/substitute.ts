// Puts a call's arguments into a macro's body: `#`, `##`, `__VA_OPT__` and GNU's `, ## __VA_ARGS__`.
import { preprocessorLimits } from "../../../base/limits/preprocessor";
import { requireWithin } from "../../../base/limit-error";
import type { Place } from "../../../base/source";
import type { Unknown } from "../../../base/unknown";
import { tokenize } from "./lexer";
import type { MacroShape } from "./macro";
import { Token } from "./token";

export interface Call {
  readonly args: readonly (readonly Token[])[];
  readonly place: Place;
  readonly doubt: Unknown | undefined;
  expand(argument: readonly Token[]): readonly Token[];
}

export function substitute(shape: MacroShape, call: Call): Token[] {
  if (shape.body.length === 0) return [];
  const tokens = new Substitution(shape, call).run(0, shape.body.length);
  const first = tokens[0];
  if (first?.spaceBefore) tokens[0] = spaced(first, false);
  return tokens;
}

function spaced(token: Token, spaceBefore: boolean): Token {
  if (token.spaceBefore === spaceBefore) return token;
  const copy = token.at(token);
  copy.spaceBefore = spaceBefore;
  return copy;
}

class Substitution {
  private readonly expanded: (readonly Token[] | undefined)[] = [];
  private index: number = 0;

  constructor(
    private readonly shape: MacroShape,
    private readonly call: Call,
  ) {}

  run(start: number, end: number): Token[] {
    const { body } = this.shape;
    const output: Token[] = [];
    let leftIsEmpty = true;
    let owedSpace = false;
    for (this.index = start; this.index < end;) {
      const pastes = body[this.index]?.text === "##" && this.index > start && this.index + 1 < end;
      if (pastes) this.index++;
      const written = body[this.index];
      if (!written) break;
      if (!pastes && !this.startsOperand(written)) {
        const token = this.made(written);
        token.spaceBefore ||= owedSpace;
        output.push(token);
        leftIsEmpty = owedSpace = false;
        this.index++;
        continue;
      }
      const followsComma = pastes && body[this.index - 2]?.text === "," && this.isVariadicAt(this.index);
      const operand = this.readOperand(written, pastes);
      const first = operand[0];
      if (followsComma && this.call.args.length < (this.shape.parameters?.length ?? 0)) output.pop();
      if (!pastes) owedSpace ||= written.spaceBefore;
      if (first) {
        const left = pastes && !leftIsEmpty && !followsComma ? output.pop() : undefined;
        if (left) output.push(...this.paste(left, first));
        else output.push(followsComma ? first : spaced(first, owedSpace));
        for (let at = 1; at < operand.length; at++) output.push(operand[at] ?? first);
        owedSpace = false;
      }
      leftIsEmpty = !first && (!pastes || leftIsEmpty);
      requireWithin(preprocessorLimits.macroTokens, output.length, this.call.place);
    }
    return output;
  }

  private startsOperand({ text }: Token): boolean {
    return this.parameter(this.index) >= 0 || text === "#" || text === "__VA_OPT__";
  }

  private readOperand(written: Token, afterPaste: boolean): readonly Token[] {
    const parameter = this.parameter(this.index++);
    if (parameter >= 0) {
      const isRaw = afterPaste || this.shape.body[this.index]?.text === "##";
      return isRaw ? (this.call.args[parameter] ?? []) : this.expandedArgument(parameter);
    }
    if (written.text === "#" && this.parameter(this.index) >= 0) {
      return [this.stringify(this.call.args[this.parameter(this.index++)] ?? [])];
    }
    if (written.text === "#" && this.shape.isVariadic && this.shape.body[this.index]?.text === "__VA_OPT__") {
      this.index++;
      return [this.stringify(this.readOptional())];
    }
    if (written.text === "__VA_OPT__" && this.shape.isVariadic) return this.readOptional();
    return [this.made(written)];
  }

  private readOptional(): readonly Token[] {
    const { body, parameters = [] } = this.shape;
    const open = this.index;
    let close = open;
    for (let depth = 0; close < body.length; close++) {
      const text = body[close]?.text;
      if (text === "(") depth++;
      if (text === ")" && --depth === 0) break;
    }
    const tokens = this.expandedArgument(parameters.length - 1).length > 0 ? this.run(open + 1, close) : [];
    this.index = close + 1;
    return tokens;
  }

  private parameter(index: number): number {
    return this.shape.parameterAt[index] ?? -1;
  }

  private isVariadicAt(index: number): boolean {
    return this.shape.isVariadic && this.parameter(index) === (this.shape.parameters?.length ?? 0) - 1;
  }

  private expandedArgument(parameter: number): readonly Token[] {
    return (this.expanded[parameter] ??= this.call.expand(this.call.args[parameter] ?? []));
  }

  private made(written: Token): Token {
    const token = written.at(this.call.place);
    token.doubt ??= this.call.doubt;
    return token;
  }

  private stringify(argument: readonly Token[]): Token {
    let text = "";
    for (const token of argument) {
      if (token.spaceBefore && text !== "") text += " ";
      const isQuoted = token.kind === "string" || token.kind === "character";
      text += isQuoted ? token.text.replace(/["\\]/g, "\\$&") : token.text;
      requireWithin(preprocessorLimits.macroTokens, text.length, this.call.place);
    }
    const token = this.made(new Token("string", `"${text}"`, this.call.place.source, 0, 0));
    token.doubt ??= argument.find((part) => part.doubt)?.doubt;
    return token;
  }

  private paste(left: Token, right: Token): Token[] {
    const text = left.text + right.text;
    requireWithin(preprocessorLimits.macroTokens, text.length, this.call.place);
    const tokens = tokenize({ path: "", text });
    const [joined] = tokens;
    // Compilers reject a paste that is not one token; leaving the two apart is what they do to go on.
    if (!joined || tokens.length > 1) return [left, right];
    joined.spaceBefore = left.spaceBefore;
    joined.doubt = left.doubt ?? right.doubt;
    return [this.made(joined)];
  }
}
