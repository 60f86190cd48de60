// Parameter packs are expanded among the tokens, before anything parses them. The items of a pack `Ts` are declared as
// `Ts#0`, `Ts#1` and so on, which no program can spell. A `...` whose pack is not bound is left as it is.
import { requireWithin } from "../../base/limit-error";
import { syntaxLimits } from "../../base/limits/syntax";
import { Token } from "./preprocess/token";
import { closingBracket, openingAngle } from "./brackets";
import type { Scope } from "./unit";

const foldOperator = /^(?:,|&&|\|\||<<|>>|[-+*/%|&^])$/;
const emptyFolds: Readonly<Record<string, string>> = { "&&": "1" };

export function itemName(pack: string, index: number): string {
  return `${pack}#${index}`;
}

/** The name as it is written. */
export function withoutItemIndex(name: string): string {
  return name.replace(/#\d+$/, "");
}

function tokenAt(place: Token, kind: Token["kind"], text: string): Token {
  return new Token(kind, text, place.source, place.start, place.end).at(place);
}

function lengthOf(name: string, innermost: Scope): number | undefined {
  for (let scope: Scope | undefined = innermost; scope; scope = scope.parent) {
    const entity = scope.names?.get(name);
    if (entity) return entity.kind === "pack" ? entity.length : undefined;
  }
  return undefined;
}

/** One copy of the pattern for each item. Undefined if it names no pack that is bound. */
function copiesOf(pattern: readonly Token[], scope: Scope): Token[][] | undefined {
  const lengths = pattern.map(({ kind, text }, index) =>
    kind === "word" && !/^(?:\.|->|::)$/.test(pattern[index - 1]?.text ?? "") ? lengthOf(text, scope) : undefined,
  );
  const length = lengths.find((one) => one !== undefined);
  if (length === undefined) return undefined;
  requireWithin(syntaxLimits.tokens, length * pattern.length, pattern[0]);
  return Array.from({ length }, (_, item) =>
    pattern.map((token, index) =>
      lengths[index] === undefined ? token : tokenAt(token, "word", itemName(token.text, item)),
    ),
  );
}

/** Where the list item that ends with the tokens begins, or else all that stands within the open bracket. */
function startOfLast(tokens: readonly Token[], what: "item" | "bracket"): number {
  let depth = 0;
  for (let index = tokens.length - 1; index >= 0; index--) {
    const text = tokens[index]?.text ?? "";
    if (/^[)\]}]$/.test(text)) depth++;
    else if (/^[([{]$/.test(text) && depth-- === 0) return index + 1;
    else if (depth > 0 || what === "bracket") continue;
    else if (/^[,<:;]$/.test(text)) return index + 1;
    else if ((text === ">" || text === ">>") && openingAngle(tokens, index) > 0) index = openingAngle(tokens, index);
  }
  return 0;
}

function joined(parts: readonly (readonly Token[])[], separator: Token): Token[] {
  return parts.flatMap((part, index) => (index > 0 ? [separator, ...part] : part));
}

class Expansion {
  readonly output: Token[] = [];
  private index: number = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly scope: Scope,
  ) {
    for (let token = tokens[0]; token; token = tokens[++this.index]) {
      if (token.text !== "..." || !(this.count(token) || this.fold(token) || this.list(token))) this.output.push(token);
    }
  }

  private text(ahead: number): string {
    return this.tokens[this.index + ahead]?.text ?? "";
  }

  /** `sizeof...(Ts)`. */
  private count(dots: Token): boolean {
    const length = this.text(-1) === "sizeof" ? lengthOf(this.text(2), this.scope) : undefined;
    if (length === undefined) return false;
    this.output.splice(-1, 1, tokenAt(dots, "number", `${length}uz`));
    this.index += 3;
    return true;
  }

  /** `(e op ...)`, `(... op e)` and `(e op ... op e)`. */
  private fold(dots: Token): boolean {
    const { output, tokens, scope } = this;
    const operator = this.text(-1) === "(" ? this.text(1) : this.text(-1);
    const start = startOfLast(output, "bracket");
    const isFold = foldOperator.test(operator) && [operator, ")"].includes(this.text(1)) && output[start - 1];
    // In `f(Ts&&...)` and `f(g<Ts<int>>...)` the sign ends a type.
    const isList = this.text(1) === ")" && operator !== "," && output[start - 2]?.kind === "word";
    if (!isFold || (isList && !/^(?:return|else|do)$/.test(output[start - 2]?.text ?? ""))) return false;
    const close = closingBracket([tokenAt(dots, "punctuator", "("), ...tokens.slice(this.index + 1)], 0) + this.index;
    const sides = [output.slice(start, -1), expandPacks(tokens.slice(this.index + 2, close), scope)];
    const copies = sides.map((side) => copiesOf(side, scope));
    if (!copies.some(Boolean)) return false;
    const operands = sides.flatMap((side, index) => copies[index] ?? (side.length > 0 ? [side] : []));
    if (operands.length === 0) operands.push([tokenAt(dots, "number", emptyFolds[operator] ?? "0")]);
    output.splice(start, Infinity, ...joined(operands, tokenAt(dots, "punctuator", operator)));
    this.index = close - 1;
    return true;
  }

  /** `f(args)...` among arguments, or `Ts... args` among parameters, which declares a pack in its turn. */
  private list(dots: Token): boolean {
    const { output, scope } = this;
    let start = startOfLast(output, "item");
    const copies = copiesOf(output.slice(start), scope);
    if (!copies) return false;
    const name = this.tokens[this.index + 1];
    if (name?.kind === "word") {
      scope.names?.set(name.text, { kind: "pack", length: copies.length });
      copies.forEach((copy, item) => copy.push(tokenAt(name, "word", itemName(name.text, item))));
      this.index++;
    }
    if (copies.length === 0 && output[start - 1]?.text === ",") start--;
    else if (copies.length === 0 && this.text(1) === ",") this.index++;
    output.splice(start, Infinity, ...joined(copies, tokenAt(dots, "punctuator", ",")));
    return true;
  }
}

export function expandPacks(tokens: readonly Token[], scope: Scope): readonly Token[] {
  const isPack = ({ kind, text }: Token): boolean => kind === "word" && lengthOf(text, scope) !== undefined;
  return tokens.some(({ text }) => text === "...") && tokens.some(isPack)
    ? new Expansion(tokens, scope).output
    : tokens;
}
