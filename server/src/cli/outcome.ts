// What `check` reports, and `fix` after it has done what it can.
import { isLoud, type Finding } from "../model/finding";
import { inRealFile } from "../base/source";
import type { StructView } from "../model/view";
import { reportJson } from "../render/json";
import { reportSarif } from "../render/sarif";
import { isIncomplete, summaryOf } from "../render/summary";
import { findingLines } from "../render/terminal-finding";
import { summaryLines, verboseLines } from "../render/terminal-summary";
import type { Report } from "../model/report";
import { withoutRecorded, type Baseline } from "./baseline";
import { exitCodes, type ExitCode, type ReportOptions } from "./options";
import { outputColors, print, printJson } from "./output";
import { concerns, type Session } from "./session";

export interface Outcome extends Report {
  /** How many findings the baseline took out. */
  readonly inBaseline: number;
}

/** The part of the workspace's report that concerns the named paths and is not in the baseline. */
export function outcomeOf(session: Session, baseline: Baseline): Outcome {
  const { findings, pairs, notChecked, kernels, bindings } = session.service.check();
  const covered: Report = {
    findings: findings.filter((finding) => concerns(session, finding)),
    pairs: pairs.filter(({ device, host }) => session.covers(device.place) || session.covers(host.place)),
    notChecked: notChecked.filter(({ record }) => session.covers(record.place)),
    kernels,
    bindings,
  };
  const fresh = withoutRecorded(covered, baseline, session.base);
  return { ...fresh, inBaseline: covered.findings.length - fresh.findings.length };
}

export function exitCodeOf(report: Report, { strict }: ReportOptions): ExitCode {
  const fails = report.findings.some(isLoud) || (strict && isIncomplete(summaryOf(report)));
  return fails ? exitCodes.findings : exitCodes.clean;
}

function textLines(outcome: Outcome, { service, base }: Session, { verbose, strict }: ReportOptions): string[] {
  const style = { base, colors: outputColors() };
  const viewOf = ({ struct, place }: Finding): StructView | undefined => {
    const { source, start } = inRealFile(place);
    return struct === undefined ? undefined : service.layoutAt(source.path, start)?.view;
  };
  return [
    ...outcome.findings.flatMap((finding) => findingLines(finding, viewOf, style)),
    ...(verbose ? verboseLines(outcome, style) : []),
    ...summaryLines(outcome, { inBaseline: outcome.inBaseline, verbose, strict }, style),
  ];
}

export function printOutcome(outcome: Outcome, session: Session, options: ReportOptions): void {
  if (options.format === "json") printJson(reportJson(outcome, session.base));
  else if (options.format === "sarif") printJson(reportSarif(outcome.findings, session.base));
  else print(textLines(outcome, session, options));
}
