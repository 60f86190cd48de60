// Findings as workflow commands, which GitHub Actions turns into annotations on the lines of a pull request.
import type { Place } from "../base/source";
import { severities, type Finding, type Severity } from "../model/finding";
import { describeLocation, locationOf } from "./location";
import { faultsOf } from "./summary";
import { harmless } from "./terminal-text";

type Level = "error" | "warning" | "notice";

const levels: Readonly<Record<Severity, Level>> = {
  error: "error",
  warning: "warning",
  info: "notice",
  hint: "notice",
};

function positionOf(place: Place, root: string): object {
  const { file, line, column, endLine, endColumn } = locationOf(place, root);
  // GitHub takes columns only within one line.
  return line === endLine ? { file, line, endLine, col: column, endColumn } : { file, line, endLine };
}

function command(level: Level, properties: object, lines: readonly string[]): string {
  const settings = Object.entries(properties).map(
    ([key, value]) => `${key}=${harmless(String(value)).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  return `::${level} ${settings.join()}::${lines.map(harmless).join("\n").replace(/[%\n]/g, encodeURIComponent)}`;
}

/**
 * `root` is the repository's. GitHub shows the first ten of each level, so every fault comes before any copy of one, and
 * infos before hints. The log hides a command's properties, so the message repeats the place.
 */
export function annotationLines(findings: readonly Finding[], root: string): string[] {
  const faults = faultsOf(findings);
  const ordered = [...faults.flatMap((same) => same.slice(0, 1)), ...faults.flatMap((same) => same.slice(1))];
  ordered.sort((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity));
  return ordered.map(({ severity, place, rule, message, related }) =>
    command(levels[severity], { ...positionOf(place, root), title: `OpenCL Layout (${rule})` }, [
      `${describeLocation(place, root)}: ${message} [${rule}]`,
      ...related.map((other) => `${describeLocation(other.place, root)}: ${other.message}`),
    ]),
  );
}

/** For a failure that has no place. */
export function failureLine(message: string): string {
  return command("error", { title: "OpenCL Layout" }, [message]);
}

/** A plain line of the log, in which the runner finds no command, whatever names it holds. */
export function logLine(text: string): string {
  return text.replace(/^(\s*:):/, "$1 :").replaceAll("##[", "## [");
}
