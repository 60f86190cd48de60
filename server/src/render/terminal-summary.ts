// What follows the findings: stale baseline entries, the lists of `--verbose`, and the counts.
import type { Pair } from "../model/pair";
import type { RecordType } from "../model/types";
import { comparePair } from "../layout/comparison/pair";
import { relativePath } from "../base/paths";
import type { Outcome, StoredEntry } from "../engine";
import type { KernelVerdict } from "../model/verdict";
import { kernelTally, paintedStatus } from "./terminal-kernels";
import { describeLine, describeLocation } from "./location";
import { isIncomplete, pairVerdict, summaryOf } from "./summary";
import { harmless, type TerminalStyle } from "./terminal-text";
import { counted, titleOf } from "./words";

export interface SummaryOptions {
  readonly verbose?: boolean;
  readonly strict?: boolean;
}

function describeRecord(record: RecordType, base: string): string {
  return `${titleOf(record)} (${describeLine(record.keywordPlace, base)})`;
}

function pairLine(pair: Pair, { base, colors }: TerminalStyle): string {
  const { differsOn, unknownOn } = comparePair(pair);
  const verdicts = {
    agrees: colors.green("agrees"),
    differs: colors.red(`differs on ${differsOn.join(", ")}`),
    unknown: colors.yellow(`unknown on ${unknownOn.join(", ")}`),
  };
  const twins = `${describeRecord(pair.device, base)} ~ ${describeRecord(pair.host, base)}`;
  const evidence = pair.sharing ? pair.reason : `${pair.reason}; not known to be shared`;
  return `  ${harmless(twins)}: ${verdicts[pairVerdict(pair)]} ${colors.dim(`[${harmless(evidence)}]`)}`;
}

function kernelLine({ name, place, status, gaps }: KernelVerdict, { base, colors }: TerminalStyle): string {
  return `  ${harmless(`${name} (${describeLine(place, base)})`)}: ${paintedStatus(status, colors)}: ${harmless(gaps[0]?.reason ?? "")}`;
}

export function verboseLines({ pairs, notChecked, openKernels, bindings }: Outcome, style: TerminalStyle): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [style.colors.bold(title), ...lines, ""];
  const unchecked = notChecked.map(({ record, reason }) => `  ${describeRecord(record, style.base)}: ${reason}`);
  const share = bindings.total === 0 ? "" : ` (${Math.floor((100 * bindings.resolved) / bindings.total)}%)`;
  return [
    ...section(
      "Pairs",
      pairs.map((pair) => pairLine(pair, style)),
    ),
    ...section("Not checked", unchecked.map(harmless)),
    ...section(
      "Kernels",
      openKernels.map((kernel) => kernelLine(kernel, style)),
    ),
    `${bindings.resolved} of ${counted(bindings.total, "binding call")} resolved${share}.`,
  ];
}

const mostStaleShown = 10;

function staleLine({ rule, file, struct, field, kernel, code, place }: StoredEntry, style: TerminalStyle): string {
  const subject = kernel ?? (struct === undefined ? code : [struct, field].filter(Boolean).join("."));
  const what = `${rule}${subject ? ` on \`${subject}\`` : ""} in ${relativePath(style.base, file)}`;
  const where = style.colors.bold(`${harmless(describeLocation(place, style.base))}:`);
  return `${where} ${style.colors.cyan("note:")} ${harmless(`This entry is stale: the ${what} is fixed, or is another fault now.`)}`;
}

export function staleLines({ stale }: Outcome, style: TerminalStyle, verbose?: boolean): string[] {
  const lines = (verbose ? stale : stale.slice(0, mostStaleShown)).map((entry) => staleLine(entry, style));
  return lines.length === 0 ? [] : [...lines, ""];
}

function baselineLines({ inBaseline, stale }: Outcome): string[] {
  const entries = stale.length === 1 ? "1 stale entry" : `${stale.length} stale entries`;
  return [
    ...(inBaseline.kernels > 0 ? [`The baseline excuses ${counted(inBaseline.kernels, "unchecked kernel")}.`] : []),
    ...(stale.length > 0
      ? [`The baseline has ${entries}. Write it again, so that a fault cannot come back unseen.`]
      : []),
  ];
}

export const strictFailure: string = "--strict fails on what was not checked.";

export function summaryLines(outcome: Outcome, options: SummaryOptions, { colors }: TerminalStyle): string[] {
  const { errors, warnings, pairsChecked, pairsAgreeing, notChecked, filesNotChecked } = summaryOf(outcome);
  const where = notChecked > 0 && !options.verbose ? " (--verbose lists them)" : "";
  const unchecked = `${counted(notChecked, "shared struct")} not checked${where}`;
  const alarm = errors > 0 ? colors.red : colors.yellow;
  const counts = `${counted(errors, "error")}, ${counted(warnings, "warning")}.`;
  const hidden = outcome.inBaseline.findings;
  return [
    colors.bold(errors + warnings === 0 ? colors.green("No errors or warnings.") : alarm(counts)) +
      (hidden > 0 ? ` The baseline hides ${counted(hidden, "finding")}.` : ""),
    `${counted(pairsChecked, "pair")} checked, ${pairsAgreeing} agreeing, ${unchecked}.`,
    ...(filesNotChecked > 0 ? [`${counted(filesNotChecked, "path")} could not be checked in full.`] : []),
    ...baselineLines(outcome),
    ...(options.strict && isIncomplete(outcome) ? [colors.red(strictFailure)] : []),
    `${kernelTally(outcome.kernels)}.`,
  ];
}
