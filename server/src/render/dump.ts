// A decoded dump as a table for the terminal and for the panel, as JSON and as CSV.
import { bytes } from "../base/words";
import type { DecodedDump, DumpColumn, DumpElement, DumpForm, DumpReading, DumpValue } from "../model/dump";
import type { Target } from "../model/targets";
import { displayWidth, harmless, type Colors } from "./terminal-text";
import { counted } from "./words";

/** `String` and `JSON.stringify` both drop the sign of a zero. */
function valueText(value: DumpValue): string {
  return Object.is(value, -0) ? "-0.0" : String(value);
}

const formWords: Readonly<Record<DumpForm, string>> = {
  binary: "binary",
  xxd: "hex from xxd",
  hexdump: "hex from hexdump",
  gdb: "hex from gdb",
  hex: "hex",
};

interface Cell {
  readonly text: string;
  readonly paint?: (text: string) => string;
}

/** The first two columns hold names and the rest hold numbers. An empty row is a blank line. */
function alignedLines(rows: readonly (readonly Cell[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach(({ text }, at) => (widths[at] = Math.max(widths[at] ?? 0, displayWidth(text))));
  const padded = ({ text, paint = String }: Cell, at: number): string => {
    const space = " ".repeat((widths[at] ?? 0) - displayWidth(text));
    return at < 2 ? paint(harmless(text)) + space : space + paint(harmless(text));
  };
  return rows.map((row) => row.map(padded).join("  ").trimEnd());
}

function headingRows(columns: readonly DumpColumn[], paint: Cell["paint"]): Cell[][] {
  const names = columns.map(({ side, targets, stride }) => [
    ...(side === "device" ? ["kernel"] : []),
    ...targets,
    `stride ${stride}`,
  ]);
  const height = Math.max(...names.map(({ length }) => length));
  return Array.from({ length: height }, (_, line) => [
    { text: "" },
    { text: "" },
    ...names.map((lines) => ({ text: `${lines[line - height + lines.length] ?? ""} `, paint })),
  ]);
}

function cellText({ columns }: DecodedDump, { values }: DumpReading, column: number, row: number): string {
  const value = values[row] ?? null;
  return value !== null ? valueText(value) : columns[column]?.paths[row] === null ? "-" : "past the end";
}

function factsOf({ form, length }: DecodedDump): string {
  return [formWords[form], ...(length === undefined ? [] : [bytes(length)])].join(", ");
}

function elementRows(dump: DecodedDump, { index, readings }: DumpElement, colors: Colors): Cell[][] {
  const differing = readings.map((reading) => new Set(reading.differing));
  const valueRows = dump.rows.map(({ path, type }, row): Cell[] => {
    const differs = differing.some((some) => some.has(row));
    const values = readings.map((reading, column): Cell => {
      const text = cellText(dump, reading, column, row);
      if (differing[column]?.has(row)) return { text: `${text}*`, paint: colors.red };
      return { text: `${text} `, paint: reading.values[row] === null ? colors.dim : undefined };
    });
    return [
      { text: `${differs ? ">" : " "} ${path}`, paint: differs ? colors.red : undefined },
      { text: type, paint: colors.dim },
      ...values,
    ];
  });
  const offsets = readings.map(({ offset }) => ({ text: `at ${offset} `, paint: colors.dim }));
  return [[], [{ text: `[${index}]`, paint: colors.bold }, { text: "" }, ...offsets], ...valueRows];
}

function verdictLines({ columns, elements }: DecodedDump, colors: Colors): string[] {
  if (columns[0]?.side !== "device" || columns.length === 1) return [];
  const shown = `the ${elements.length === 1 ? "element" : counted(elements.length, "element")} shown`;
  return columns.slice(1).map(({ targets }, host) => {
    const count = elements.reduce((sum, { readings }) => sum + (readings[host + 1]?.differing.length ?? 0), 0);
    const hosts = targets.join(", ");
    if (count === 0) return colors.green(`${hosts}: the same values as the kernel in ${shown}.`);
    return colors.red(`${hosts}: ${counted(count, "value")} (*) unlike the kernel's in ${shown}.`);
  });
}

/** `>` marks a row in which a host reads another value than the kernel, and `*` that value. */
export function dumpLines(dump: DecodedDump, fileName: string, colors: Colors): string[] {
  const { struct, columns, elements } = dump;
  return [
    `${colors.bold(harmless(`${fileName} as an array of ${struct}`))} ${colors.dim(`(${factsOf(dump)})`)}`,
    "",
    ...alignedLines([
      ...headingRows(columns, colors.bold),
      ...elements.flatMap((one) => elementRows(dump, one, colors)),
    ]),
    "",
    ...verdictLines(dump, colors),
  ];
}

export interface DumpTableRow {
  readonly path: string;
  readonly type: string;
  readonly cells: readonly { readonly text: string; readonly differs: boolean }[];
}

/** All that the panel draws of a dump. */
export interface DumpTable extends Pick<DecodedDump, "notes" | "next"> {
  readonly facts: string;
  readonly columns: readonly Omit<DumpColumn, "paths">[];
  readonly elements: readonly {
    readonly index: number;
    readonly offsets: readonly number[];
    readonly rows: readonly DumpTableRow[];
  }[];
}

export function dumpTable(dump: DecodedDump): DumpTable {
  const elements = dump.elements.map(({ index, readings }) => {
    const differing = readings.map((reading) => new Set(reading.differing));
    const cellsOf = (row: number): DumpTableRow["cells"] =>
      readings.map((reading, at) => ({
        text: cellText(dump, reading, at, row),
        differs: differing[at]?.has(row) === true,
      }));
    const rows = dump.rows.map((one, row) => ({ ...one, cells: cellsOf(row) }));
    return { index, offsets: readings.map(({ offset }) => offset), rows };
  });
  const columns = dump.columns.map(({ side, targets, stride }) => ({ side, targets, stride }));
  return { facts: factsOf(dump), columns, elements, notes: dump.notes, next: dump.next };
}

interface Entry {
  readonly index: number;
  readonly target: Target;
  readonly column: DumpColumn;
  readonly reading: DumpReading;
}

/** One for each element and target, unless the dump ends before the element does there. */
function entriesOf({ columns, elements }: DecodedDump): Entry[] {
  return elements.flatMap(({ index, readings }) =>
    columns.flatMap((column, at) => {
      const reading = readings[at];
      return reading?.isWhole ? column.targets.map((target) => ({ index, target, column, reading })) : [];
    }),
  );
}

function entryJson({ index, target, column: { paths }, reading: { offset, values, differing } }: Entry): string {
  const members = values.flatMap((value, row) =>
    value === null
      ? []
      : `${JSON.stringify(paths[row])}: ${typeof value === "string" ? `"${value}"` : valueText(value)}`,
  );
  const differs = JSON.stringify(differing.map((row) => paths[row]));
  return `{ "index": ${index}, "target": "${target}", "offset": ${offset}, "values": { ${members.join(", ")} }, "differs": ${differs} }`;
}

/** An element takes one line. Scripts depend on it: keys may be added, never changed. */
export function dumpJsonLines(dump: DecodedDump): string[] {
  const heading = {
    struct: dump.struct,
    length: dump.length ?? null,
    strides: Object.fromEntries(
      dump.columns.flatMap(({ targets, stride }) => targets.map((target) => [target, stride])),
    ),
    next: dump.next ?? null,
    notes: dump.notes.map(({ text }) => text),
  };
  return [
    "{",
    ...Object.entries(heading).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},`),
    '  "elements": [',
    ...entriesOf(dump).map((entry, at, all) => `    ${entryJson(entry)}${at < all.length - 1 ? "," : ""}`),
    "  ]",
    "}",
  ];
}

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
function csvText(text: string): string {
  const inert = harmless(text).replace(/^(?=\s*[=+\-@]|\t)/, "'");
  return /[",;\t]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function dumpCsvLines(dump: DecodedDump): string[] {
  // A member may bear the name of one of the other columns.
  const names = dump.rows.map(({ path }) => (["index", "target", "differs"].includes(path) ? `.${path}` : path));
  const records = entriesOf(dump).map(({ index, target, reading: { values, differing } }) => [
    index,
    target,
    ...values.map((value) => (value === null ? "" : valueText(value))),
    csvText(differing.map((row) => names[row]).join(" ")),
  ]);
  return [["index", "target", ...names.map(csvText), "differs"], ...records].map((fields) => fields.join());
}
