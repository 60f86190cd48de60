// A fault as a compiler would print it: its message, the lines that it concerns, and the layouts that explain it.
import { isLoud, type Finding, type Severity } from "../model/finding";
import { lineText, positionAt } from "../base/position";
import { inRealFile, type Place } from "../base/source";
import type { StructView } from "../model/view";
import { describeLocation } from "./location";
import { comparisonLines } from "./terminal-table";
import { displayWidth, harmless, type Colors, type TerminalStyle } from "./terminal-text";
import { counted } from "./words";
import { ruleNamed } from "../engine";

type Paint = (text: string) => string;

const severityColors = {
  error: "red",
  warning: "yellow",
  info: "cyan",
  hint: "dim",
} as const satisfies Record<Severity, keyof Colors>;

/** A longer line is cut to this many characters around the place. */
const longestExcerpt = 160;

export function excerptLines(place: Place, paint: Paint, colors: Colors): string[] {
  const { source, start, end } = inRealFile(place);
  const { line, character } = positionAt(source, start);
  const text = lineText(source, line);
  const from = text.length > longestExcerpt ? Math.max(0, character - longestExcerpt / 2) : 0;
  const to = from + longestExcerpt;
  const shown = (part: string): string => harmless(part).replaceAll("\t", "    ");

  const before = (from > 0 ? "..." : "") + shown(text.slice(from, character));
  const marked = shown(text.slice(character, Math.min(to, character + end - start)));
  const rest = shown(text.slice(character, to)) + (to < text.length ? "..." : "");
  const number = String(line + 1).padStart(5);
  const markers = " ".repeat(displayWidth(before)) + paint("^".repeat(Math.max(1, displayWidth(marked))));
  return [
    `${colors.dim(`${number} |`)} ${before}${rest}`,
    `${colors.dim(`${" ".repeat(number.length)} |`)} ${markers}`,
  ];
}

const mostCopiesNamed = 3;

function copiesLine(copies: readonly Finding[], { base, colors }: TerminalStyle, verbose?: boolean): string {
  const named = (verbose ? copies : copies.slice(0, mostCopiesNamed)).map(({ place }) => describeLocation(place, base));
  const rest = named.length < copies.length ? ", ... (--verbose lists them)" : "";
  const text = `The same fault is in ${counted(copies.length, "more place")}: ${named.join(", ")}${rest}`;
  return `${colors.cyan("note:")} ${harmless(text)}`;
}

/** Takes the findings of one fault. The first line has the form that compilers use, so that editors and CI services can match it. */
export function faultLines(
  [finding, ...copies]: readonly Finding[],
  viewOf: (finding: Finding) => StructView | undefined,
  style: TerminalStyle,
  verbose?: boolean,
): string[] {
  if (!finding) return [];
  const { base, colors } = style;
  const elsewhere = copies.length > 0 ? [copiesLine(copies, style, verbose)] : [];
  const { place, severity, message, rule, related } = finding;
  const paint = colors[severityColors[severity]];
  const at = (where: Place): string => colors.bold(`${harmless(describeLocation(where, base))}:`);
  const heading = `${at(place)} ${colors.bold(paint(`${severity}:`))} ${harmless(message)} ${colors.dim(`[${rule}]`)}`;
  if (!isLoud(finding)) return [heading, ...elsewhere, ""];

  const view = ruleNamed(rule)?.showsLayout ? viewOf(finding) : undefined;
  return [
    heading,
    ...excerptLines(place, paint, colors),
    ...related.flatMap((other) => [
      `${at(other.place)} ${colors.cyan("note:")} ${harmless(other.message)}`,
      ...excerptLines(other.place, colors.cyan, colors),
    ]),
    ...elsewhere,
    ...(view ? ["", ...comparisonLines(view, colors)] : []),
    "",
  ];
}
