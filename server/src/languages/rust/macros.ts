// Expands `macro_rules!`. The arguments keep their places, and what the macro adds has the place of its call.
import { Budget } from "../../base/budget";
import { countLeading } from "../../base/collections";
import { LimitError, requireWithin } from "../../base/limit-error";
import { inferenceLimits } from "../../base/limits/inference";
import { syntaxLimits } from "../../base/limits/syntax";
import type { Place } from "../../base/source";
import { type Origin, parseBlock, type Syntax, type Token } from "./syntax";

/** A token, or an opening bracket with all up to its closer. */
interface Tree {
  readonly token: Token;
  readonly inner?: readonly Tree[];
  readonly closer?: Token;
}

/** What a variable matched, or under a repetition what it did each time. */
type Capture = { readonly trees: readonly Tree[]; readonly isExpression: boolean } | Capture[];
type Captures = Map<string, Capture>;

interface Repetition {
  readonly body: readonly Tree[];
  readonly separator: readonly Tree[];
  readonly operator: string;
  readonly length: number;
}

function treesOf(tokens: readonly Token[]): Tree[] {
  const open: { readonly token: Token; readonly outer: Tree[] }[] = [];
  let trees: Tree[] = [];
  for (const token of tokens) {
    const opened = ")]}".includes(token.text) ? open.pop() : undefined;
    if (opened) {
      opened.outer.push({ token: opened.token, inner: trees, closer: token });
      trees = opened.outer;
    } else if ("([{".includes(token.text)) {
      requireWithin(syntaxLimits.nesting, open.push({ token, outer: trees }), token.place);
      trees = [];
    } else trees.push({ token });
  }
  return trees;
}

function tokensOf(trees: readonly Tree[]): Token[] {
  return trees.flatMap(({ token, inner = [], closer }) => (closer ? [token, ...tokensOf(inner), closer] : token));
}

/** The name after a `$`, which the scanner reads as one word. */
function variableAt({ token: { text } }: Tree): string | undefined {
  return text.length > 1 && text.startsWith("$") ? text : undefined;
}

function repetitionAt(trees: readonly Tree[], at: number): Repetition | undefined {
  const body = trees[at]?.token.text === "$" ? trees[at + 1]?.inner : undefined;
  const after = body ? trees.slice(at + 2, at + 5) : [];
  const isOperator = (index: number): boolean => /^[*+?]$/.test(after[index]?.token.text ?? "");
  const end = [0, 1, 2].find((index) => isOperator(index) && !isOperator(index + 1));
  if (!body || end === undefined) return undefined;
  return { body, separator: after.slice(0, end), operator: after[end]?.token.text ?? "", length: end + 3 };
}

function variablesIn(trees: readonly Tree[]): string[] {
  return trees.flatMap((tree) => variableAt(tree) ?? variablesIn(tree.inner ?? []));
}

/** Where an expression, a type or the like ends: at a token that may follow one, outside its angle brackets. */
function phraseEnd(input: readonly Tree[], from: number, kind: string): number {
  const textAt = (at: number): string => input[at]?.token.text ?? "";
  const isType = kind === "ty" || kind === "path";
  let [at, angles] = [from, 0];
  if (kind === "expr" && textAt(at) === "move") at++;
  if (kind === "expr" && textAt(at) === "|") for (at++; at < input.length && textAt(at) !== "|";) at++;
  for (; at < input.length; at++) {
    const text = textAt(at);
    if (kind === "item" && /^[;{]$/.test(text)) return at + 1;
    if (text === "<" && (isType || angles > 0 || textAt(at - 1) === ":")) angles++;
    else if (text === ">" && textAt(at - 1) !== "-" && (angles > 0 || isType) && --angles < 0) break;
    const isArrow = text === "=" && textAt(at + 1) === ">";
    if (angles === 0 && kind !== "item" && (isArrow || (isType ? /^[,;={]$/ : /^[,;]$/).test(text))) break;
  }
  return at;
}

/** The kinds of fragment that are one token or one group, with what that starts with. */
const singleTrees: ReadonlyMap<string, RegExp> = new Map(
  Object.entries({ tt: /./, block: /^\{$/, ident: /^[\p{L}_]\w*$/u, literal: /^\d|["'#]$|^(?:true|false)$/ }),
);

function fragmentEnd(input: readonly Tree[], at: number, kind: string): number | undefined {
  const text = input[at]?.token.text ?? "";
  if (kind === "vis") return text !== "pub" ? at : at + (input[at + 1]?.token.text === "(" ? 2 : 1);
  if (kind === "lifetime") return text === "'" ? at + 2 : undefined;
  if (kind === "literal" && text === "-") return fragmentEnd(input, at + 1, kind);
  const one = singleTrees.get(kind);
  const end = one ? at + Number(one.test(text)) : phraseEnd(input, at, kind);
  return end > at ? end : undefined;
}

/** The position after what the pattern matches. Like rustc's matcher, it never goes back into a repetition. */
function match(pattern: readonly Tree[], input: readonly Tree[], from: number, captures: Captures): number | undefined {
  let at: number | undefined = from;
  for (let index = 0; index < pattern.length && at !== undefined; index++) {
    const [wanted, given]: (Tree | undefined)[] = [pattern[index], input[at]];
    const [repetition, variable] = [repetitionAt(pattern, index), wanted && variableAt(wanted)];
    if (repetition) {
      at = matchRepeatedly(repetition, input, at, captures);
      index += repetition.length - 1;
    } else if (variable) {
      const kind = pattern[(index += 2)]?.token.text ?? "";
      const end = fragmentEnd(input, at, kind);
      captures.set(variable, { trees: input.slice(at, end), isExpression: kind === "expr" });
      at = end;
    } else {
      const isSame: boolean =
        given !== undefined &&
        wanted?.token.text === given.token.text &&
        match(wanted.inner ?? [], given.inner ?? [], 0, captures) === (given.inner?.length ?? 0);
      at = isSame ? at + 1 : undefined;
    }
  }
  return at;
}

function matchRepeatedly(
  { body, separator, operator }: Repetition,
  input: readonly Tree[],
  from: number,
  captures: Captures,
): number | undefined {
  const rounds: Captures[] = [];
  let at = from;
  while (operator !== "?" || rounds.length === 0) {
    const round: Captures = new Map();
    const end = match(rounds.length > 0 ? [...separator, ...body] : body, input, at, round);
    if (end === undefined || end === at) break;
    rounds.push(round);
    at = end;
  }
  for (const name of variablesIn(body))
    captures.set(
      name,
      rounds.map((round) => round.get(name) ?? []),
    );
  return operator === "+" && rounds.length === 0 ? undefined : at;
}

function transcribe(body: readonly Tree[], captures: Captures, own: (token: Token) => Token, output: Token[]): void {
  for (let at = 0, tree; (tree = body[at]); at++) {
    requireWithin(inferenceLimits.macroTokens, output.length);
    const [repetition, captured] = [repetitionAt(body, at), captures.get(variableAt(tree) ?? "")];
    if (repetition) {
      const lists = variablesIn(repetition.body).flatMap((name) => {
        const capture = captures.get(name);
        return Array.isArray(capture) ? { name, capture } : [];
      });
      for (const round of lists[0]?.capture.keys() ?? []) {
        const inner = new Map([
          ...captures,
          ...lists.map(({ name, capture }) => [name, capture[round] ?? []] as const),
        ]);
        transcribe(round > 0 ? [...repetition.separator, ...repetition.body] : repetition.body, inner, own, output);
      }
      at += repetition.length - 1;
    } else if (captured && !Array.isArray(captured)) {
      const tokens = tokensOf(captured.trees);
      const [first, last] = [tokens[0], tokens.at(-1)];
      // An expression stays one operand.
      const isWrapped = first && last && captured.isExpression && captured.trees.length > 1;
      if (isWrapped) output.push({ ...first, text: "(", isGlued: false });
      // Single tokens that are handed on one by one may be the parts of an operator.
      for (const token of tokens)
        output.push(token === first && /^\w/.test(token.text) ? { ...token, isGlued: false } : token);
      if (isWrapped) output.push({ ...last, text: ")" });
    } else {
      output.push(own(tree.token.text === "$crate" ? { ...tree.token, text: "crate" } : tree.token));
      transcribe(tree.inner ?? [], captures, own, output);
      if (tree.closer) output.push(own(tree.closer));
    }
  }
}

function originOf(tokens: readonly Token[], call: Place): Origin {
  let text = "";
  const starts = tokens.map((token) => (text += (token.isGlued ? "" : " ") + token.text).length - token.text.length);
  const indexAt = (offset: number): number => countLeading(starts, (start) => start < offset);
  const tokensIn = (start: number, end: number): Token[] => tokens.slice(indexAt(start), indexAt(end));
  const placeOf = (start: number, end: number): Place => {
    const places = tokensIn(start, end).map(({ place }) => place);
    const [first, last] = [places[0], places.at(-1)];
    const isWritten = first && last && first.start < last.end && !places.some(({ fromMacro }) => fromMacro);
    return isWritten ? { ...first, end: last.end } : call;
  };
  return { text, tokensIn, placeOf, markAt: (start) => tokens[indexAt(start)]?.mark };
}

/** The expansions in one function, or among one file's items. */
export class Expander {
  private readonly tokens: Budget = new Budget(inferenceLimits.macroTokens);
  private count: number = 0;
  private depth: number = 0;

  /** `use` gets the expansion as a block. Undefined if no rule matches, or the result does not parse. */
  expand<Result>(definition: Syntax, invocation: Syntax, use: (block: Syntax) => Result): Result | undefined {
    const place = { ...invocation.place, fromMacro: true };
    requireWithin(inferenceLimits.macroDepth, this.depth, place);
    const input = treesOf(invocation.child("token_tree")?.tokens ?? [])[0]?.inner ?? [];
    for (const rule of definition.parts.filter(({ type }) => type === "macro_rule")) {
      const [pattern, , , body] = treesOf(rule.tokens);
      const [captures, output, mark] = [new Map<string, Capture>(), [] as Token[], `${this.count++}`];
      if (match(pattern?.inner ?? [], input, 0, captures) !== input.length) continue;
      transcribe(body?.inner ?? [], captures, (token) => ({ ...token, place, mark }), output);
      if (!this.tokens.spend(output.length + 1)) throw new LimitError(this.tokens.limit, place);
      const block = parseBlock(originOf(output, place));
      this.depth++;
      const result = block && use(block);
      this.depth--;
      return result;
    }
    return undefined;
  }
}
