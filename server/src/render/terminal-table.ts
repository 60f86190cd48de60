// Layout tables for the terminal.
import type { StructView } from "../model/view";
import { describeLocation } from "./location";
import { abridged, layoutTable, type LayoutTable } from "./table";
import { harmless, type Colors, type TerminalStyle } from "./terminal-text";
import { textTable } from "./text-table";
import { twinOf } from "./words";

const mostRowsInFinding = 24;

function tableLines(table: LayoutTable, colors: Colors): string[] {
  return textTable(table).map(({ text, row }) => {
    const line = harmless(text);
    if (row?.isFirstDifference) return `  ${colors.red(line)}`;
    return `  ${!row || row.kind === "padding" ? colors.dim(line) : line}`;
  });
}

/** The kernel's layout beside the hosts', under a finding that has already said what differs. */
export function comparisonLines(view: StructView, colors: Colors): string[] {
  return tableLines(abridged(layoutTable(view), mostRowsInFinding), colors).map((line) => `    ${line}`);
}

/** All that is known of one struct. */
export function structLines(view: StructView, { base, colors }: TerminalStyle): string[] {
  const table = layoutTable(view);
  const twin = twinOf(view);
  const places =
    describeLocation(view.record.place, base) + (twin ? `, twin at ${describeLocation(twin.place, base)}` : "");
  return [
    `${colors.bold(harmless(table.title))} ${colors.dim(harmless(`(${places})`))}`,
    ...tableLines(table, colors),
    ...table.notes.map(({ text }) => `  ${harmless(text)}`),
  ];
}
