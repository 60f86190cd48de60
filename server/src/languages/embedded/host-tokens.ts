// Just enough of a lexer to find a host file's strings and see how they are put together.
import { limits } from "../../base/limits";
import { LimitError } from "../../base/limit-error";
import type { HostLanguage } from "./literals";

/** A brace block, or in Python an indented one. */
export interface Block {
  /** The index of the first token after it. */
  end: number;
}

export interface HostToken {
  readonly kind: "string" | "word" | "directive" | "other";
  /** A string's text is `"`, and a Python statement ends in a `;` that is not written. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly block: Block;
  /** The index of the innermost open bracket, or -1. A closing bracket has its own opener. */
  readonly opener: number;
  /** On an opening bracket, the index of the closing one. */
  closer?: number;
}

const cComment: string = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))|\\\r?\n`;
function quoted(quote: string): string {
  return String.raw`${quote}[^${quote}\\\r\n]*(?:\\(?:\r\n|[^])[^${quote}\\\r\n]*)*${quote}?`;
}

function tripled(quote: string): string {
  return String.raw`${quote}{3}[^]*?(?<!\\)(?:\\\\)*${quote}{3}`;
}

const rest: string = String.raw`(?<word>\w+)|'(?:[^'\\\n]|\\.){1,8}'|\+=|<<|::|->|[=!<>]=|\S`;

const lexemes: Record<HostLanguage, RegExp> = {
  c: new RegExp(
    String.raw`(?<skipped>${cComment})|(?<directive>#[ \t]*(?:if|el|endif|include|pragma|error)(?:\\\r?\n|.)*)|` +
      String.raw`(?<string>(?:u8|[uUL])?(?:R"(?<tag>[^()\s]{0,16})\([^]*?(?:\)\k<tag>"|$)|${quoted('"')}))|${rest}`,
    "g",
  ),
  java: new RegExp(`(?<skipped>${cComment})|(?<string>${tripled('"')}|${quoted('"')})|${rest}`, "g"),
  python: new RegExp(
    String.raw`(?<skipped>#.*|\\\r?\n)|(?<indent>\n[ \t]*)|` +
      `(?<string>[rRbBfFuU]{0,2}(?:${tripled('"')}|${tripled("'")}|${quoted('"')}|${quoted("'")}))|${rest}`,
    "g",
  ),
};

const namedKinds: readonly HostToken["kind"][] = ["word", "string", "directive"];

export function hostTokens(text: string, language: HostLanguage): HostToken[] {
  const tokens: HostToken[] = [];
  const openers: number[] = [];
  const outermost: Block = { end: Infinity };
  const blocks: { readonly block: Block; readonly indent: number }[] = [];
  let newIndent: number | undefined;
  let escapes = 0;

  const push = (kind: HostToken["kind"], spelling: string, start: number, end: number): void => {
    const block = blocks.at(-1)?.block ?? outermost;
    tokens.push({ kind, text: spelling, start, end, block, opener: openers.at(-1) ?? -1 });
  };
  const openBlock = (indent: number): void => void blocks.push({ block: { end: Infinity }, indent });
  const closeBlock = (): void => {
    const closed = blocks.pop();
    if (closed) closed.block.end = tokens.length;
  };

  for (const match of text.matchAll(lexemes[language])) {
    const { skipped, indent, string } = match.groups ?? {};
    if (skipped !== undefined) continue;
    for (let at = string?.indexOf("\\") ?? -1; at >= 0; at = string?.indexOf("\\", at + 2) ?? -1) escapes++;
    if (tokens.length + escapes > limits.hostTokens) {
      throw new LimitError(`it has more than ${limits.hostTokens} tokens and escapes`);
    }
    if (indent !== undefined) {
      if (openers.length === 0) newIndent = indent.length - 1;
      continue;
    }
    if (newIndent !== undefined) {
      push("other", ";", match.index, match.index);
      while (newIndent < (blocks.at(-1)?.indent ?? 0)) closeBlock();
      if (newIndent > (blocks.at(-1)?.indent ?? 0)) openBlock(newIndent);
      newIndent = undefined;
    }
    const spelling = string === undefined ? match[0] : '"';
    const kind = namedKinds.find((name) => match.groups?.[name] !== undefined) ?? "other";
    push(kind, spelling, match.index, match.index + match[0].length);
    if (kind !== "other") continue;
    if ("([{".includes(spelling)) openers.push(tokens.length - 1);
    if (")]}".includes(spelling)) {
      const opener = tokens[openers.pop() ?? -1];
      if (opener) opener.closer = tokens.length - 1;
    }
    if (language !== "python" && spelling === "{") openBlock(0);
    if (language !== "python" && spelling === "}") closeBlock();
  }
  return tokens;
}
