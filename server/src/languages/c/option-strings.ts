// Finds the text that a C or C++ host builds from string literals, so that kernel options can be read from it.
import { stringLimits } from "../../base/limits/strings";
import { syntaxLimits } from "../../base/limits/syntax";
import { LimitError } from "../../base/limit-error";
import type { SourceFile } from "../../base/source";
import { hole, type BuiltText } from "../embedded/option-texts";
import { stringValue } from "./preprocess/literals";
import { placeOf, type Token } from "./preprocess/token";
import { closingAngle, closingBracket, nextAtTop, splitAtCommas } from "./brackets";
import type { Scope, Unit } from "./unit";

const optionString = /(?:["\s]|\\n)-(?:D|I|cl-std)|"[^"\n]*#\s*define\b/;
/** A project's own helper, as in `addDefine(options, "N", 4)`. */
const definingCall = /[dD]efin(?:e|ition)\w*\s*\(/;
const mayHoldOptions: RegExp = new RegExp(`${optionString.source}|${definingCall.source}`);
const buildFunction = /build|compile/i;
const toText = /^(?:to_?string|number|str|lexical_cast|itos|string|QString|QByteArray)$/i;
const conversion = /%%|%[-+ #0]*\d*(?:\.\d+)?(?:hh|h|ll|l|z|j|I64)?([a-zA-Z])|\{\}/g;

export function builtTexts(unit: Unit, source: SourceFile): BuiltText[] {
  return unit.parts.flatMap(({ functions, variables }) => [
    ...functions.flatMap((declaration) => {
      const { body } = declaration;
      if (body?.place.source !== source) return [];
      if (!unit.mayMatch(body, mayHoldOptions) && !unit.mayMatch(declaration.head, optionString)) return [];
      const { memberInitializers, scope } = unit.signatureOf(declaration);
      return textsIn(unit, [...unit.expand(memberInitializers), ...unit.tokensOf(body)], scope);
    }),
    ...variables.flatMap(({ place, initializer, scope }) => {
      const hasOptions = initializer?.some((token) =>
        token.deferred ? unit.mayMatch(token.deferred, optionString) : optionString.test(token.text),
      );
      return place.source === source && initializer && hasOptions
        ? textsIn(unit, unit.expand(initializer), unit.blockScope(scope))
        : [];
    }),
  ]);
}

function stringsOf(tokens: readonly Token[]): string[] {
  return tokens.filter((token) => token.kind === "string").map((token) => stringValue(token.text));
}

function callsBuild(tokens: readonly Token[]): boolean {
  return tokens.some(
    (token, index) => token.kind === "word" && buildFunction.test(token.text) && tokens[index + 1]?.text === "(",
  );
}

/** Options beside the name of a kernel file are there whenever that file is loaded. */
function loadsProgram(tokens: readonly Token[]): boolean {
  return callsBuild(tokens) || stringsOf(tokens).some((value) => /\w\.cl$/.test(value));
}

function isBranch(statement: readonly Token[]): boolean {
  return /^(?:if|else|switch|case|default|catch)$/.test(statement[0]?.text ?? "");
}

/** Whether the token is in an arm of a `?:`. One in an earlier argument, or in brackets that have closed, is not its own. */
function isChosen(statement: readonly Token[], index: number): boolean {
  let isEarlierArgument = false;
  for (let at = index - 1, depth = 0; at >= 0; at--) {
    const text = statement[at]?.text;
    if (text === ")") depth++;
    else if (text === "(" && depth > 0) depth--;
    else if (text === "(") isEarlierArgument = false;
    else if (depth === 0 && text === ",") isEarlierArgument = true;
    else if (depth === 0 && text === "?" && !isEarlierArgument) return true;
  }
  return false;
}

function isOption(text: string): boolean {
  return optionString.test(`"${text}`);
}

/** Each with its first token. */
function optionsIn(unit: Unit, statement: readonly Token[], scope: Scope): [string, Token][] {
  if (statement.length <= stringLimits.optionTokens.most) {
    return new Concatenations(unit, statement, scope).all().filter(([text]) => isOption(text));
  }
  if (!stringsOf(statement).some(isOption)) return [];
  throw new LimitError(stringLimits.optionTokens, statement[0]);
}

function textsIn(unit: Unit, tokens: readonly Token[], scope: Scope): BuiltText[] {
  const texts: BuiltText[] = [];
  const functionStrings = stringsOf(tokens);
  /** For each open brace, whether a build may happen without passing through it. */
  const skippable: boolean[] = [];
  for (let start = 0, index = 0; index <= tokens.length; index++) {
    const text = tokens[index]?.text ?? ";";
    if (text === "(") index = Math.min(closingBracket(tokens, index), tokens.length - 1);
    if (text !== ";" && text !== "{" && text !== "}") continue;
    const statement = tokens.slice(start, index);
    start = index + 1;
    if (/^(?:static|const|constexpr)$/.test(statement[0]?.text ?? "") && text === ";")
      unit.readDeclaration(statement, scope);
    const isInBuildCall = callsBuild(statement);
    const mayBeSkipped = skippable.at(-1) === true || (isBranch(statement) && !isInBuildCall);
    const statementStrings = stringsOf(statement);
    for (const [value, first] of optionsIn(unit, statement, scope)) {
      const place = placeOf(first);
      const isConditional = mayBeSkipped || isChosen(statement, statement.indexOf(first));
      texts.push({ text: value, place, isConditional, isInBuildCall, statementStrings, functionStrings });
    }
    if (text === "{") {
      const holdsBuild = (): boolean => loadsProgram(tokens.slice(index, closingBracket(tokens, index)));
      const isTooDeep = skippable.length > syntaxLimits.nesting.most;
      skippable.push(skippable.at(-1) === true || (isBranch(statement) && (isTooDeep || !holdsBuild())));
    } else if (text === "}") skippable.pop();
  }
  return texts;
}

/** Reads `"a" "b"`, `"a" + to_string(N)`, `<< "a" << N` and `sprintf(buffer, "a%d", N)`. */
class Concatenations {
  private index: number = 0;
  /** The literals that a format has taken in. */
  private readonly inserted: Set<Token> = new Set();
  private readonly firstDefiningCall: number;

  constructor(
    private readonly unit: Unit,
    private readonly tokens: readonly Token[],
    private readonly scope: Scope,
  ) {
    this.firstDefiningCall = tokens.findIndex(
      ({ text }, at) => tokens[at + 1]?.text === "(" && definingCall.test(`${text}(`),
    );
  }

  all(): [string, Token][] {
    const found: [string, Token][] = [];
    while (this.index < this.tokens.length) {
      const first = this.tokens[this.index];
      if (first?.kind === "string" && !this.inserted.has(first)) found.push([this.chain(), first]);
      else this.index++;
    }
    return found;
  }

  private chain(): string {
    const { tokens } = this;
    const isWrapped = tokens[this.index - 1]?.text === "(" && toText.test(tokens[this.index - 2]?.text ?? "");
    let text = "";
    while (tokens[this.index]?.kind === "string") text += stringValue(tokens[this.index++]?.text ?? "");
    if (tokens[this.index]?.text === ",") {
      const isDefined =
        /^[A-Za-z_]\w*$/.test(text) && this.firstDefiningCall >= 0 && this.firstDefiningCall < this.index;
      return this.formatted(isDefined ? `-D${text}=%s` : text);
    }
    if (isWrapped && tokens[this.index]?.text === ")") this.index++;
    text = text.replace(/%\d/g, hole);
    while (/^(?:\+|<<)$/.test(tokens[this.index]?.text ?? "")) {
      const start = ++this.index;
      while (!/^(?:\+|<<|[,;):?])$/.test(tokens[this.index]?.text ?? ";")) {
        if (/^[([]$/.test(tokens[this.index]?.text ?? "")) this.index = closingBracket(tokens, this.index);
        this.index++;
      }
      const operand = tokens.slice(start, this.index);
      text += this.valueOf(operand);
      // Options inside an operand, as in `(fast ? "-DFAST" : "")`, are read on their own.
      if (text.endsWith(hole) && operand.some((token) => token.kind === "string")) {
        this.index = start;
        break;
      }
    }
    return text;
  }

  private formatted(format: string): string {
    if (!/%|\{\}/.test(format)) return format;
    let end = this.index;
    while (end < this.tokens.length && this.tokens[end]?.text !== ")")
      end = this.tokens[end]?.text === "(" ? closingBracket(this.tokens, end) + 1 : end + 1;
    const args = splitAtCommas(this.tokens.slice(this.index + 1, end), false);
    return format.replace(conversion, (written, letter: string | undefined) => {
      if (written === "%%") return "%";
      const operand = args.shift() ?? [];
      const value = this.valueOf(operand);
      if (value !== hole) for (const token of operand) this.inserted.add(token);
      return letter === undefined || "dius".includes(letter) ? value : hole;
    });
  }

  private valueOf(tokens: readonly Token[]): string {
    if (tokens.length > 0 && tokens.every((token) => token.kind === "string")) return stringsOf(tokens).join("");
    if (tokens.at(-1)?.text === "endl") return "\n";
    const open = nextAtTop(tokens, 0, "(", true);
    const angle = tokens.findIndex((token, index) => token.text === "<" && closingAngle(tokens, index) === open - 1);
    const callee = tokens[(angle < 0 ? open : angle) - 1];
    if (callee && toText.test(callee.text) && closingBracket(tokens, open) === tokens.length - 1)
      return this.valueOf(tokens.slice(open + 1, -1));
    const value = this.unit.evaluate(tokens, this.scope);
    return typeof value === "bigint" ? String(value) : hole;
  }
}
