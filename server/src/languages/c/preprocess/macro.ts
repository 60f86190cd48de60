// A macro, and how far another build may define it otherwise.
import { remember } from "../../../base/collections";
import type { Place } from "../../../base/source";
import type { Unknown } from "../../../base/unknown";
import { Lexer, tokenize } from "./lexer";
import type { Token } from "./token";

export interface MacroShape {
  /** Undefined for an object-like macro. The last is the variadic one, if there is one. */
  readonly parameters: readonly string[] | undefined;
  readonly isVariadic: boolean;
  readonly body: readonly Token[];
  /** For each token of the body, the index of the parameter that it names, or -1. */
  readonly parameterAt: readonly number[];
}

/** A condition that some builds meet and others do not. */
export interface Proviso {
  readonly text: string;
  readonly doubt: Unknown;
}

/** A definition. Most are never used, so its tokens are made on first use. */
export class Macro {
  private parsed: MacroShape | undefined = undefined;

  constructor(
    readonly name: string,
    /** What follows the name: the parameter list and the body. */
    readonly text: string,
    /** Set if another build may give it another value. */
    readonly doubt?: Unknown,
    /** Set if another build may not define it at all. */
    readonly proviso?: Proviso,
  ) {}

  get shape(): MacroShape {
    return (this.parsed ??= parseShape(this.text));
  }
}

function parseShape(text: string): MacroShape {
  const tokens = tokenize({ path: "", text });
  if (!text.startsWith("(")) {
    return { parameters: undefined, isVariadic: false, body: tokens, parameterAt: tokens.map(() => -1) };
  }
  const close = tokens.findIndex((token) => token.text === ")");
  const list = tokens.slice(1, close);
  const isVariadic = list.at(-1)?.text === "...";
  const parameters = list.filter((token) => token.kind === "word").map((token) => token.text);
  if (isVariadic && list.at(-2)?.kind !== "word") parameters.push("__VA_ARGS__");
  const body = tokens.slice(close + 1);
  const indices = new Map(parameters.map((name, index) => [name, index]));
  return { parameters, isVariadic, body, parameterAt: body.map((token) => indices.get(token.text) ?? -1) };
}

export function sameMacro(a: Macro | undefined, b: Macro | undefined): boolean {
  if (a === b) return true;
  if (!a || !b) return false;
  return a.text === b.text && a.doubt?.reason === b.doubt?.reason && a.proviso?.text === b.proviso?.text;
}

/** Splits what follows `#define` into the name and the rest. */
export function splitDefinition({ source, start, end }: Place): readonly [string, string] | undefined {
  const name = new Lexer(source, start, end).next();
  return name.kind === "word" ? [name.text, source.text.slice(name.end, end)] : undefined;
}

/** Many units get the same options, and then share the tokens of their macros. */
const macrosByOption: Map<string, Macro> = new Map();
const mostOptions = 10_000;

/** From the spelling of `-D`: `NAME`, `NAME=value` or `NAME(x)=value`. */
export function macroFromOption(option: string): Macro {
  if (macrosByOption.size > mostOptions) macrosByOption.clear();
  return remember(macrosByOption, option, () => {
    const [, name = "", parameters = "", value = "1"] = /^([^=(]*)(\([^)]*\))?(?:=([^]*))?/.exec(option) ?? [];
    return new Macro(name.trim(), `${parameters} ${value}`);
  });
}

/** A macro whose value is only known when the program runs. It expands to its own name, in doubt. */
export function unknownMacro(name: string, doubt: Unknown, isAlwaysDefined: boolean): Macro {
  return new Macro(name, ` ${name}`, doubt, isAlwaysDefined ? undefined : { text: `defined ${name}`, doubt });
}
