// Reads and writes the string literals of C, C++, Java and Python.
import type { Quoting, Run } from "./runs";
import { textOf } from "./runs";
import { fillTemplate } from "./templates";

export type HostLanguage = "c" | "java" | "python";

const escapes: Record<HostLanguage, RegExp> = {
  c: /\\(?:\r\n|[0-7]{1,3}|x[\da-fA-F]+|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])/g,
  java: /\\(?:\r\n|[0-7]{1,3}|u+[\da-fA-F]{4}|[^])/g,
  python: /\\(?:\r\n|[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[\r\n\\'"abfnrtv])/g,
};

const namedEscapes: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  s: " ",
  f: "\f",
  v: "\v",
  a: "\x07",
  b: "\b",
};

function unescape(escape: string): string {
  const body = escape.slice(1);
  if (/^[\r\n]/.test(body)) return "";
  const code = /^[0-7]/.test(body) ? parseInt(body, 8) : parseInt(/^[xuU]+(.+)/.exec(body)?.[1] ?? "", 16);
  if (Number.isNaN(code)) return namedEscapes[body] ?? body;
  return code <= 0xffff ? String.fromCharCode(code) : "?";
}

/** The value of the literal that is written from `start` to `end`, prefix and quotes included. */
export function readLiteral(text: string, start: number, end: number, language: HostLanguage): Run[] {
  const spelling = text.slice(start, end);
  const cppRaw = language === "c" ? /^\w*R"([^(]*)\(/.exec(spelling) : null;
  const [opener = "", prefix = "", quote = ""] =
    cppRaw ?? (language === "c" ? /^(\w*)(")/ : /^(\w*)("""|'''|"|')/).exec(spelling) ?? [];
  const closer = cppRaw ? `)${prefix}"` : quote;
  const isRaw = cppRaw !== null || (language === "python" && /r/i.test(prefix));
  const shape = cppRaw || quote.length === 3 ? "block" : "line";
  const quoting: Quoting = { kind: isRaw ? `raw-${shape}` : shape, closer, doubled: "" };
  const isClosed = spelling.length >= opener.length + closer.length && spelling.endsWith(closer);
  const from = start + opener.length;
  const to = isClosed ? end - closer.length : end;

  const runs: Run[] = [];
  let at = from;
  for (const match of isRaw ? [] : text.slice(from, to).matchAll(escapes[language])) {
    const escapeStart = from + match.index;
    if (escapeStart > at) runs.push({ text: text.slice(at, escapeStart), start: at, end: escapeStart, quoting });
    at = escapeStart + match[0].length;
    runs.push({ text: unescape(match[0]), start: escapeStart, end: at, quoting });
  }
  if (at < to || runs.length === 0) runs.push({ text: text.slice(at, to), start: at, end: to, quoting });
  return language === "python" && /f/i.test(prefix) ? fillTemplate(runs, { kind: "braces" }) : runs;
}

export function literalValue(text: string, start: number, end: number, language: HostLanguage): string {
  return textOf(readLiteral(text, start, end, language));
}

/** How text with `\n` line ends is written under that quoting, or undefined if it cannot be. */
export function escapeFor(quoting: Quoting, text: string, lineEnd: string): string | undefined {
  const { kind, closer, doubled } = quoting;
  const plain = text.replace(/[{}%]/g, (character) => (doubled.includes(character) ? character.repeat(2) : character));
  switch (kind) {
    case "line":
      return plain.replaceAll("\\", "\\\\").replaceAll(closer, `\\${closer}`).replaceAll("\n", "\\n");
    case "block":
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
