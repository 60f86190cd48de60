// Kernels written as the argument of a macro that turns it into a string.
import type { Quoting, Run } from "../../base/embedding";
import { holeWord } from "../../base/source";
import type { HostToken } from "./host-tokens";
import { replaceInCode } from "./runs";

/**
 * The macros of this file that stringify code. The definition may be in another file, so the use is evidence too:
 * nothing else can take a kernel's definition as its argument.
 */
export function stringifyMacros(tokens: readonly HostToken[]): Map<string, Quoting> {
  const textAt = (index: number): string => tokens[index]?.text ?? "";
  const names = new Set<string>();
  const variadic = new Set<string>();
  for (const [index, token] of tokens.entries()) {
    if (token.kind !== "word") continue;
    if (/STRINGI(?:FY|[SZ]E)/i.test(token.text)) names.add(token.text);
    const close = textAt(index - 1) === "define" ? tokens[index + 1]?.closer : undefined;
    if (close !== undefined && textAt(close - 1) === ".") variadic.add(token.text);
    if (close !== undefined && textAt(close + 1) === "#" && tokens[close + 3]?.startsLine !== false)
      names.add(token.text);
    const startsKernel = /^(?:__)?kernel$/.test(token.text) && /^(?:void|__attr)/.test(textAt(index + 1));
    const macro = tokens[token.opener - 1];
    if (startsKernel && textAt(token.opener) === "(" && macro?.kind === "word") names.add(macro.text);
  }
  const quotingOf = (name: string): Quoting => ({
    kind: name.startsWith("BOOST_") || variadic.has(name) ? "variadic-macro" : "macro",
    closer: ")",
    doubled: "",
  });
  return new Map([...names].map((name) => [name, quotingOf(name)]));
}

const special = /\\n|\\?\r?\n|(?<=^[ \t]*)#[ \t]*(if|elif)\w*.*/gm;

/** The macro's argument, between the parentheses. Line ends are kept, so that fixes can keep the indentation. */
export function readStringified(text: string, quoting: Quoting, start: number, end: number): Run[] {
  let isInDirective = false;
  // A first argument may name the variable that gets the text.
  start += /^\s*\w+\s*,(?=\s*(?:__)?kernel\b)/.exec(text.slice(start, end))?.[0].length ?? 0;
  return replaceInCode([{ text: text.slice(start, end), start, end, quoting }], special, (match) => {
    const [spelling, hostCondition] = match;
    if (hostCondition) return { text: `#${hostCondition} ${holeWord}` };
    if (spelling === "\\n") {
      // The kernel's own directives are written from one `\n` to the next.
      isInDirective = /^[ \t]*#/.test(match.input.slice(match.index + 2, match.index + 40));
      return { text: "\n", isEscape: true };
    }
    return isInDirective || spelling.startsWith("\\") ? { text: " " } : undefined;
  });
}
