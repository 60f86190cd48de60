// What `check` reports, and `fix` after it has done what it can.
import { isLoud, type Finding } from "../model/finding";
import { inRealFile } from "../base/source";
import type { StructView } from "../model/view";
import { reportJson } from "../render/json";
import { reportSarif } from "./sarif";
import { faultsOf, isIncomplete } from "../render/summary";
import { faultLines } from "../render/terminal-finding";
import { staleLines, summaryLines, verboseLines } from "../render/terminal-summary";
import type { Outcome } from "../engine";
import { exitCodes, type ExitCode, type ReportOptions } from "./options";
import { outputColors, print, printJson } from "./output";
import type { Session } from "./session";

export function exitCodeOf(outcome: Outcome, { strict }: ReportOptions): ExitCode {
  return outcome.findings.some(isLoud) || (strict && isIncomplete(outcome)) ? exitCodes.findings : exitCodes.clean;
}

function textLines(outcome: Outcome, { service, base }: Session, { verbose, strict }: ReportOptions): string[] {
  const style = { base, colors: outputColors() };
  const viewOf = ({ struct, place }: Finding): StructView | undefined => {
    const { source, start } = inRealFile(place);
    return struct === undefined ? undefined : service.layoutAt(source.path, start)?.view;
  };
  return [
    ...faultsOf(outcome.findings).flatMap((fault) => faultLines(fault, viewOf, style, verbose)),
    ...staleLines(outcome, style, verbose),
    ...(verbose ? verboseLines(outcome, style) : []),
    ...summaryLines(outcome, { verbose, strict }, style),
  ];
}

export function printOutcome(outcome: Outcome, session: Session, options: ReportOptions): void {
  if (options.format === "json") printJson(reportJson(outcome, session.base));
  else if (options.format === "sarif") printJson(reportSarif(outcome.findings, session.base));
  else print(textLines(outcome, session, options));
}
