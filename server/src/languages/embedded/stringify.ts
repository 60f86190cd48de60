// Kernels written as the argument of a macro that turns it into a string.
import { holeWord } from "../../base/source";
import { commentsAndStrings } from "../c/preprocess/raw-text";
import type { HostToken } from "./host-tokens";
import type { Quoting, Run } from "./runs";
import { replaceMatches } from "./runs";

/**
 * The macros of this file that stringify code. The definition may be in another file, so the use is evidence too:
 * nothing else can take a kernel's definition as its argument.
 */
export function stringifyMacros(text: string, tokens: readonly HostToken[]): Map<string, Quoting> {
  const names = new Set<string>();
  for (const [, name] of text.matchAll(/#[ \t]*define[ \t]+(\w+)\([^()]*\)[ \t]+#[ \t]*\w+[ \t]*$/gm)) {
    if (name) names.add(name);
  }
  for (const [index, token] of tokens.entries()) {
    if (token.kind !== "word") continue;
    if (/STRINGI(?:FY|[SZ]E)/i.test(token.text)) names.add(token.text);
    const startsKernel = /^(?:__)?kernel$/.test(token.text) && /^(?:void|__attr)/.test(tokens[index + 1]?.text ?? "");
    const macro = tokens[token.opener - 1];
    if (startsKernel && tokens[token.opener]?.text === "(" && macro?.kind === "word") names.add(macro.text);
  }
  const variadic = new Set(Array.from(text.matchAll(/define\s+(\w+)\([^()]*\.\.\./g), ([, name]) => name));
  const quotingOf = (name: string): Quoting => ({
    kind: name.startsWith("BOOST_") || variadic.has(name) ? "variadic-macro" : "macro",
    closer: ")",
    doubled: "",
  });
  return new Map([...names].map((name) => [name, quotingOf(name)]));
}

const special: RegExp = new RegExp(
  String.raw`${commentsAndStrings.source}|\\n|\\?\r?\n|(?<=^[ \t]*)#[ \t]*(if|elif)\w*.*`,
  "gm",
);

/** The macro's argument, between the parentheses. Line ends are kept, so that fixes can keep the indentation. */
export function readStringified(text: string, quoting: Quoting, start: number, end: number): Run[] {
  let isInDirective = false;
  return replaceMatches([{ text: text.slice(start, end), start, end, quoting }], special, (match) => {
    const [spelling, hostCondition] = match;
    if (hostCondition) return { text: `#${hostCondition} ${holeWord}` };
    if (spelling === "\\n") {
      // The kernel's own directives are written from one `\n` to the next.
      isInDirective = /^[ \t]*#/.test(match.input.slice(match.index + 2, match.index + 40));
      return { text: "\n", isEscape: true };
    }
    if (!spelling.endsWith("\n")) return undefined;
    return isInDirective || spelling.startsWith("\\") ? { text: " " } : undefined;
  });
}
