// What `check` reports, and `fix` after it has done what it can.
import { isLoud } from "../model/finding";
import { isWithin, nameOf, resolvePath } from "../base/paths";
import { realPath } from "../platform/entries";
import { annotationLines, failureLine, logLine } from "../render/github";
import { reportHtml } from "../render/html-report";
import { reportJson } from "../render/json";
import { reportSarif } from "./sarif";
import { faultsOf, isIncomplete } from "../render/summary";
import { faultLines } from "../render/terminal-finding";
import { staleLines, strictFailure, summaryLines, verboseLines } from "../render/terminal-summary";
import type { Outcome } from "../engine";
import { exitCodes, type ExitCode, type ReportOptions } from "./options";
import { noColors, outputColors, print, printJson } from "./output";
import type { Session } from "./session";

export function exitCodeOf(outcome: Outcome, { strict }: ReportOptions): ExitCode {
  return outcome.findings.some(isLoud) || (strict && isIncomplete(outcome)) ? exitCodes.findings : exitCodes.clean;
}

function textLines(outcome: Outcome, { service, base }: Session, { verbose, strict }: ReportOptions): string[] {
  const style = { base, colors: outputColors() };
  return [
    ...faultsOf(outcome.findings).flatMap((fault) => faultLines(fault, (one) => service.viewOf(one), style, verbose)),
    ...staleLines(outcome, style, verbose),
    ...(verbose ? verboseLines(outcome, style) : []),
    ...summaryLines(outcome, { verbose, strict }, style),
  ];
}

/** GitHub takes paths from the root of the checkout, whichever folder a step runs in. */
function checkoutAround(base: string): string {
  const given = process.env.GITHUB_WORKSPACE;
  const checkout = given ? realPath(resolvePath(base, given)) : base;
  return isWithin(checkout, base) ? checkout : base;
}

function githubLines(outcome: Outcome, { base }: Session, { verbose, strict }: ReportOptions): string[] {
  const style = { base: checkoutAround(base), colors: noColors };
  const log = [
    ...staleLines(outcome, style, verbose),
    ...(verbose ? verboseLines(outcome, style) : []),
    ...summaryLines(outcome, { verbose }, style),
  ];
  return [
    ...annotationLines(outcome.findings, style.base),
    ...(strict && isIncomplete(outcome) ? [failureLine(strictFailure)] : []),
    ...log.map(logLine),
  ];
}

function htmlPage(outcome: Outcome, { service, base, folders }: Session, { strict }: ReportOptions): string {
  const { device, hosts } = service.targets();
  // The page lists all that `--verbose` would.
  const summary = summaryLines(outcome, { verbose: true, strict }, { base, colors: noColors });
  return reportHtml(outcome, { title: folders.map(nameOf).join(", "), base, targets: [device, ...hosts], summary });
}

export async function printOutcome(outcome: Outcome, session: Session, options: ReportOptions): Promise<void> {
  if (options.format === "json") await printJson(reportJson(outcome, session.base));
  else if (options.format === "sarif") await printJson(reportSarif(outcome.findings, checkoutAround(session.base)));
  else if (options.format === "github") print(githubLines(outcome, session, options));
  else if (options.format === "html") print([htmlPage(outcome, session, options)]);
  else print(textLines(outcome, session, options));
}
