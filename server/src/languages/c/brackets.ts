// Matches brackets and finds separators in a list of tokens.
import { declarationLimits } from "../../base/limits/declarations";
import { Token } from "./preprocess/token";

function depthChange(text: string | undefined): number {
  return text === "(" || text === "[" || text === "{" ? 1 : text === ")" || text === "]" || text === "}" ? -1 : 0;
}

/** The index of the bracket that closes the one at `open`, or the length if none does. */
export function closingBracket(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let index = open; index < tokens.length; index++) {
    depth += depthChange(tokens[index]?.text);
    if (depth === 0) return index;
  }
  return tokens.length;
}

const closerOf: ReadonlyMap<string, string> = new Map(Object.entries({ "(": ")", "[": "]", "{": "}" }));

/** For each opening bracket of a body the index of its closer, and otherwise -1. */
export function closersIn(items: readonly { readonly text: string }[]): Int32Array {
  const closers = new Int32Array(items.length).fill(-1);
  const open: number[] = [];
  const innermost = (): string => items[open.at(-1) ?? -1]?.text ?? "";
  items.forEach(({ text }, index) => {
    const change = depthChange(text);
    if (change > 0) open.push(index);
    if (change >= 0) return;
    // A half-typed `(` or `[` ends with its block.
    while (text === "}" && open.length > 0 && innermost() !== "{") open.pop();
    if (closerOf.get(innermost()) === text) closers[open.pop() ?? 0] = index;
  });
  return closers;
}

/** After the brackets that open at an index, or else after its item. `closers` are from `closersIn`. */
export function afterItem(closers: Int32Array, index: number): number {
  // A read out of bounds makes V8 drop the fast code for this, again and again.
  const closer = index >= 0 && index < closers.length ? (closers[index] as number) : -1;
  return Math.max(closer, index) + 1;
}

/** The index of the `>` or `>>` that closes template arguments, or -1 if the `<` at `open` starts none. */
export function closingAngle(tokens: readonly Token[], open: number): number {
  const isHeader = tokens[open - 1]?.text === "template";
  let depth = 1;
  for (let index = open + 1; index < tokens.length; index++) {
    const text = tokens[index]?.text;
    if (depthChange(text) > 0) index = closingBracket(tokens, index);
    else if (depthChange(text) < 0 || text === ";" || (text === "=" && !isHeader)) break;
    else if (text === "<" && tokens[index - 1]?.kind === "word") depth++;
    else if (text === ">" || text === ">>") depth -= text.length;
    if (depth <= 0) return index;
    if (depth > declarationLimits.declarationNesting.most) break;
  }
  return -1;
}

/** The index of the `<` that the `>` or `>>` at `close` closes, or -1. */
export function openingAngle(tokens: readonly Token[], close: number): number {
  let [angles, brackets] = [0, 0];
  for (let index = close; index >= 0; index--) {
    const text = tokens[index]?.text;
    brackets -= depthChange(text);
    if (brackets > 0) continue;
    if (text === ">" || text === ">>") angles += text.length;
    else if (text === "<" && --angles === 0) return index;
  }
  return -1;
}

/** What stands between the angle brackets. A closing `>>` leaves its first half there. */
export function insideAngles(tokens: readonly Token[], open: number, close: number): Token[] {
  const inside = tokens.slice(open + 1, close);
  const last = tokens[close];
  if (last?.text === ">>") inside.push(new Token("punctuator", ">", last.source, last.start, last.start + 1));
  return inside;
}

/** The index of the next `separator` outside all brackets, or the length. */
export function nextAtTop(tokens: readonly Token[], from: number, separator: string, hasTemplates: boolean): number {
  for (let index = from; index < tokens.length; index++) {
    const text = tokens[index]?.text;
    if (text === separator || text === ";") return index;
    if (depthChange(text) > 0) index = closingBracket(tokens, index);
    else if (hasTemplates && text === "<" && tokens[index - 1]?.kind === "word") {
      index = Math.max(index, closingAngle(tokens, index));
    }
  }
  return tokens.length;
}

export function splitAtCommas(tokens: readonly Token[], hasTemplates: boolean): Token[][] {
  const parts: Token[][] = [];
  for (let start = 0; start < tokens.length;) {
    const end = nextAtTop(tokens, start, ",", hasTemplates);
    parts.push(tokens.slice(start, end));
    start = end + 1;
  }
  return parts;
}
