import type { Pair } from "../model/pair";
import type { RecordType } from "../model/types";
import { comparePair } from "../layout/comparison/pair";
import type { Report } from "../model/report";
import { locationOf } from "./location";
import { isIncomplete, pairVerdict, summaryOf } from "./summary";
import { harmless, type TerminalStyle } from "./terminal-text";
import { counted, titleOf } from "./words";

export interface SummaryOptions {
  readonly inBaseline: number;
  readonly verbose?: boolean;
  readonly strict?: boolean;
}

function describeRecord(record: RecordType, base: string): string {
  const { file, line } = locationOf(record.keywordPlace, base);
  return `${titleOf(record)} (${file}:${line})`;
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

export function verboseLines({ pairs, notChecked, bindings }: Report, style: TerminalStyle): string[] {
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
    `${bindings.resolved} of ${counted(bindings.total, "binding call")} resolved${share}.`,
  ];
}

export function summaryLines(report: Report, options: SummaryOptions, { colors }: TerminalStyle): string[] {
  const summary = summaryOf(report);
  const { errors, warnings, pairsChecked, pairsAgreeing, notChecked, filesNotChecked } = summary;
  const where = notChecked > 0 && !options.verbose ? " (--verbose lists them)" : "";
  const unchecked = `${counted(notChecked, "shared struct")} not checked${where}`;
  const alarm = errors > 0 ? colors.red : colors.yellow;
  const counts = `${counted(errors, "error")}, ${counted(warnings, "warning")}.`;
  return [
    colors.bold(errors + warnings === 0 ? colors.green("No errors or warnings.") : alarm(counts)) +
      (options.inBaseline > 0 ? ` The baseline hides ${counted(options.inBaseline, "finding")}.` : ""),
    `${counted(pairsChecked, "pair")} checked, ${pairsAgreeing} agreeing, ${unchecked}.`,
    ...(filesNotChecked > 0 ? [`${counted(filesNotChecked, "file")} could not be checked in full.`] : []),
    ...(options.strict && isIncomplete(summary) ? [colors.red("--strict fails on what was not checked.")] : []),
  ];
}
