// A host file's tokens with their brackets and blocks: enough to see how its strings are put together.
import { stringLimits } from "../../base/limits/strings";
import { requireWithin } from "../../base/limit-error";
import type { Lexicon, Literal } from "../parsing/lexicon";
import { Scanner } from "../parsing/scanner";

/** A block in braces, or an indented one. */
export interface Block {
  /** The index of the first token after it. */
  end: number;
  readonly outer?: Block;
}

export interface HostToken {
  /** A `directive` is a whole line, but for `#define` and `#undef`, whose tokens are kept. */
  readonly kind: "string" | "word" | "directive" | "other";
  /** A string's text is `"`. Where line ends close statements, each is a `;` that is not written. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly startsLine: boolean;
  readonly literal?: Literal;
  readonly block: Block;
  /** The index of the innermost open bracket, or -1. A closing bracket has its own opener. */
  readonly opener: number;
  /** On an opening bracket, the index of the closing one. */
  closer?: number;
}

// Each matches what follows the first character.
const restOfOperator = /(?<=[+=!<>])=|(?<=<)<|(?<=:):|(?<=-)>/y;
const restOfDirective = /(?<=#)[ \t]*(?:if|el|endif|include|pragma|error)(?:\\\r?\n|.)*/y;

function escapesIn(spelling: string): number {
  let count = 0;
  for (let at = spelling.indexOf("\\"); at >= 0; at = spelling.indexOf("\\", at + 2)) count++;
  return count;
}

export function hostTokens(text: string, lexicon: Lexicon): HostToken[] {
  const scanner = new Scanner(text, lexicon);
  const tokens: HostToken[] = [];
  const openers: number[] = [];
  const outermost: Block = { end: Infinity };
  const blocks: { readonly block: Block; readonly indent: number }[] = [];
  let escapes = 0;
  let parentheses = 0;

  const push = (kind: HostToken["kind"], spelling: string, end: number = scanner.end, literal?: Literal): void => {
    const block = blocks.at(-1)?.block ?? outermost;
    const { start, startsLine } = scanner;
    tokens.push({ kind, text: spelling, start, end, startsLine, literal, block, opener: openers.at(-1) ?? -1 });
  };
  const openBlock = (indent: number): void =>
    void blocks.push({ block: { end: Infinity, outer: blocks.at(-1)?.block ?? outermost }, indent });
  const closeBlock = (): void => {
    const closed = blocks.pop();
    if (closed) closed.block.end = tokens.length;
  };
  const startStatement = (): void => {
    const indent = scanner.start - text.lastIndexOf("\n", scanner.start) - 1;
    push("other", ";", scanner.start);
    while (indent < (blocks.at(-1)?.indent ?? 0)) closeBlock();
    if (indent > (blocks.at(-1)?.indent ?? 0)) openBlock(indent);
  };
  const innermost = (): string | undefined => tokens[openers.at(-1) ?? -1]?.text;
  const close = (): void => {
    if (innermost() === "(" && scanner.spelling !== ")") return;
    const opener = tokens[openers.pop() ?? -1];
    if (opener) opener.closer = tokens.length - 1;
    if (opener?.text === "(") parentheses--;
  };
  const pushPunctuator = (): void => {
    if (lexicon.hasDirectives && scanner.startsLine && scanner.extend(restOfDirective)) {
      return push("directive", scanner.spelling);
    }
    scanner.extend(restOfOperator);
    const { spelling } = scanner;
    // In the argument of a macro only parentheses have to match, so a brace there may be left open, or close nothing.
    while (spelling === ")" && lexicon.hasDirectives && parentheses > 0 && innermost() !== "(") openers.pop();
    push("other", spelling);
    if (spelling === "(") parentheses++;
    if ("([{".includes(spelling)) openers.push(tokens.length - 1);
    if (")]}".includes(spelling)) close();
    if (!lexicon.hasIndentedBlocks && spelling === "{") openBlock(0);
    if (!lexicon.hasIndentedBlocks && spelling === "}") closeBlock();
  };

  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    if (kind === "string") escapes += escapesIn(scanner.spelling);
    requireWithin(stringLimits.hostTokens, tokens.length + escapes);
    if (lexicon.hasIndentedBlocks && scanner.startsLine && openers.length === 0 && tokens.length > 0) startStatement();
    if (kind === "punctuator") pushPunctuator();
    else if (kind !== "string") push("word", scanner.spelling);
    else if (scanner.literal?.form.isCharacter) push("other", scanner.spelling);
    else push("string", '"', scanner.end, scanner.literal);
  }
  return tokens;
}
