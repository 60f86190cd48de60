// Macro expansion with a stack of contexts. A macro is active until its context has been read to the end, and its
// name, met meanwhile, is painted so that it never expands. Arguments are expanded on their own before they are put in.
import { preprocessorLimits } from "../../../base/limits/preprocessor";
import { requireWithin } from "../../../base/limit-error";
import { positionAt } from "../../../base/position";
import type { Place } from "../../../base/source";
import type { Unknown } from "../../../base/unknown";
import type { Macro } from "./macro";
import { setState, stateOf, type Macros } from "./macro-table";
import { substitute } from "./substitute";
import { Token } from "./token";

/** Unexpanded tokens. */
export interface TokenInput {
  read(): Token;
  nextIsParenthesis(): boolean;
}

/** Shared by an expander and those that it starts for arguments. */
export class Expansion {
  readonly active: Set<string> = new Set();
  tokensMade: number = 0;
  argumentDepth: number = 0;

  constructor(readonly macros: Macros) {}
}

interface Context {
  readonly tokens: readonly Token[];
  readonly name: string;
  readonly outer: Context | undefined;
  index: number;
}

export const endToken: Token = new Token("end", "", { path: "", text: "" }, 0, 0);

export function listInput(tokens: readonly Token[]): TokenInput {
  let index = 0;
  return { read: () => tokens[index++] ?? endToken, nextIsParenthesis: () => tokens[index]?.text === "(" };
}

export class Expander {
  /** Passed on to the next token, so that a doubtful macro which expands to nothing still leaves a mark. */
  pendingDoubt: Unknown | undefined = undefined;
  /** The innermost. */
  private context: Context | undefined = undefined;
  /** The outermost macro's name, until its first token has been given out. */
  private call: Token | undefined = undefined;
  private pendingSpace: boolean = false;

  constructor(
    private readonly input: TokenInput,
    private readonly expansion: Expansion,
  ) {}

  /** Whether the next token will come straight from the input. */
  get isIdle(): boolean {
    return this.openContext() === undefined;
  }

  next(): Token {
    for (;;) {
      const isWritten = this.isIdle;
      let token = isWritten && this.expansion.active.size === 0 ? this.input.read() : this.nextUnexpanded();
      if (token.kind === "end") return token;
      if (token.kind === "word" && !token.painted) {
        const macro = this.expansion.macros.get(token.text);
        if (macro && this.enter(macro, token)) {
          if (isWritten) this.call ??= token;
          continue;
        }
        if (!macro && token.text.startsWith("__")) token = this.dynamicMacro(token);
      }
      return this.release(token, isWritten);
    }
  }

  nextUnexpanded(): Token {
    const context = this.openContext();
    const token = context ? (context.tokens[context.index++] ?? endToken) : this.input.read();
    const { active } = this.expansion;
    if (active.size === 0 || token.kind !== "word" || token.painted || !active.has(token.text)) return token;
    const painted = token.at(token);
    painted.painted = true;
    return painted;
  }

  private release(token: Token, isWritten: boolean): Token {
    if (this.pendingDoubt || this.pendingSpace || this.call) {
      const startsLine = token.startsLine;
      token = token.at(token);
      token.doubt ??= this.pendingDoubt;
      token.spaceBefore ||= this.pendingSpace;
      token.startsLine = startsLine || this.call?.startsLine === true;
    }
    if (this.expansion.argumentDepth === 0) {
      const first = this.call ?? (isWritten ? token : undefined);
      token.resumeAt = first?.source === token.source ? first.start : -1;
    }
    this.pendingDoubt = this.call = undefined;
    this.pendingSpace = false;
    return token;
  }

  private openContext(): Context | undefined {
    let { context } = this;
    for (; context && context.index >= context.tokens.length; context = this.context = context.outer)
      this.expansion.active.delete(context.name);
    return context;
  }

  private enter(macro: Macro, name: Token): boolean {
    const { shape } = macro;
    let place: Place = { source: name.source, start: name.start, end: name.end, fromMacro: true };
    const args: Token[][] = [];
    if (shape.parameters) {
      const context = this.openContext();
      if (!(context ? context.tokens[context.index]?.text === "(" : this.input.nextIsParenthesis())) return false;
      const close = this.readArguments(args, shape.isVariadic ? shape.parameters.length : Infinity);
      if (close.source === name.source && close.end > name.end) place = { ...place, end: close.end };
    }
    const doubt = name.doubt ?? macro.doubt;
    const tokens = substitute(shape, { args, place, doubt, expand: (argument) => this.expandArgument(argument, name) });
    this.spend(tokens.length + 1, name);
    this.pendingDoubt ??= doubt;
    this.pendingSpace ||= name.spaceBefore;
    if (tokens.length === 0) return true;
    this.expansion.active.add(macro.name);
    this.context = { tokens, name: macro.name, index: 0, outer: this.context };
    return true;
  }

  private readArguments(args: Token[][], most: number): Token {
    this.nextUnexpanded();
    let argument: Token[] = [];
    args.push(argument);
    for (let depth = 0; ;) {
      const token = this.nextUnexpanded();
      if (token.kind === "end" || (token.text === ")" && depth-- === 0)) return token;
      if (token.text === "(") depth++;
      if (token.text === "," && depth === 0 && args.length < most) args.push((argument = []));
      else argument.push(token);
    }
  }

  private expandArgument(argument: readonly Token[], name: Token): readonly Token[] {
    const { expansion } = this;
    this.spend(argument.length, name);
    const isInert = (token: Token): boolean =>
      token.kind !== "word" || (!expansion.macros.get(token.text) && !token.text.startsWith("__"));
    if (argument.every(isInert)) return argument;
    requireWithin(preprocessorLimits.macroNesting, ++expansion.argumentDepth, name);
    const tokens = new Expander(listInput(argument), expansion).rest();
    expansion.argumentDepth--;
    return tokens;
  }

  rest(): Token[] {
    const tokens: Token[] = [];
    for (let token = this.next(); token.kind !== "end"; token = this.next()) tokens.push(token);
    return tokens;
  }

  private spend(tokens: number, name: Token): void {
    this.expansion.tokensMade += tokens;
    requireWithin(preprocessorLimits.macroTokens, this.expansion.tokensMade, name);
  }

  private dynamicMacro(name: Token): Token {
    let text: string;
    if (name.text === "__LINE__") text = String(positionAt(name.source, name.start).line + 1);
    else if (name.text === "__FILE__") text = JSON.stringify(name.source.path);
    else if (name.text === "__COUNTER__") {
      text = stateOf(this.expansion.macros, "<counter>") ?? "0";
      setState(this.expansion.macros, "<counter>", String(Number(text) + 1));
    } else return name;
    const token = new Token(text.startsWith('"') ? "string" : "number", text, name.source, name.start, name.end);
    token.fromMacro = true;
    token.spaceBefore = name.spaceBefore;
    return token;
  }
}
