// Reads string literals into runs, and writes text back as a literal spells it.
import { escapeIn, unescape, type Lexicon, type Literal } from "../parsing/lexicon";
import type { Quoting, Run } from "../../base/embedding";
import { holeWord } from "../../base/source";
import { replaceMatches, textOf } from "./runs";
import { fillTemplate } from "./templates";

export function readLiteral(text: string, literal: Literal, lexicon: Lexicon): Run[] {
  const { form, contentStart: from, contentEnd: to } = literal;
  const shape = form.isBlock ? "block" : "line";
  const quoting: Quoting = { kind: form.isRaw ? `raw-${shape}` : shape, closer: form.closer, doubled: "" };
  const runs: Run[] = [];
  let at = from;
  const escape = escapeIn(form, lexicon);
  for (const match of escape ? text.slice(from, to).matchAll(escape) : []) {
    const escapeStart = from + match.index;
    if (escapeStart > at) runs.push({ text: text.slice(at, escapeStart), start: at, end: escapeStart, quoting });
    at = escapeStart + match[0].length;
    runs.push({ text: unescape(match[0]), start: escapeStart, end: at, quoting });
  }
  if (at < to || runs.length === 0) runs.push({ text: text.slice(at, to), start: at, end: to, quoting });
  if (form.holes) return replaceMatches(runs, form.holes, () => ({ text: holeWord }));
  return form.interpolates ? fillTemplate(runs, { kind: "braces" }) : runs;
}

/** The value of the literal that starts there, with a hole for each expression in it. */
export function literalTextAt(text: string, at: number, lexicon: Lexicon): string {
  const literal = lexicon.literalAt(text, at);
  return literal ? textOf(readLiteral(text, literal, lexicon)) : "";
}

/** How text with `\n` line ends is written under that quoting, or undefined if it cannot be. */
export function escapeFor(quoting: Quoting, text: string, lineEnd: string): string | undefined {
  const { kind, closer, doubled } = quoting;
  const plain = text.replace(/[{}%]/g, (character) => (doubled.includes(character) ? character.repeat(2) : character));
  switch (kind) {
    case "line":
      return plain.replaceAll("\\", "\\\\").replaceAll(closer, `\\${closer}`).replaceAll("\n", "\\n");
    case "block":
      if (closer.length === 1)
        return plain.replaceAll("\\", "\\\\").replaceAll(closer, `\\${closer}`).replaceAll("\n", lineEnd);
      // A lone quote needs no escape, unless it could join the quotes that end the block.
      return plain
        .replaceAll("\\", "\\\\")
        .replace(closer.startsWith('"') ? /"(?="|$)/g : /'(?='|$)/g, "\\$&")
        .replaceAll("\n", lineEnd);
    case "raw-line":
      return plain.includes(closer) || plain.includes("\n") ? undefined : plain;
    case "raw-block":
      return plain.includes(closer) ? undefined : plain.replaceAll("\n", lineEnd);
    case "macro":
    case "variadic-macro":
      // The host's preprocessor would take a directive for its own.
      return /^\s*#/.test(plain) ? undefined : plain.replaceAll("\n", lineEnd);
  }
}
