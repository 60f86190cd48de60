// A fault as a compiler would print it: its message, the lines that it concerns, and the layouts that explain it.
import { isLoud, type Finding, type Severity } from "../model/finding";
import type { Place } from "../base/source";
import type { StructView } from "../model/view";
import { excerptOf } from "./excerpt";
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

export function excerptLines(place: Place, paint: Paint, colors: Colors): string[] {
  const { line, before, marked, after } = excerptOf(place);
  const number = String(line).padStart(5);
  const markers = " ".repeat(displayWidth(before)) + paint("^".repeat(Math.max(1, displayWidth(marked))));
  return [
    `${colors.dim(`${number} |`)} ${before}${marked}${after}`,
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
