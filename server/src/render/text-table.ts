// A layout table as aligned lines of plain text.
import { isUnknown } from "../base/unknown";
import type { Column } from "./columns";
import type { Cell, LayoutTable, Row } from "./table";
import { aligned } from "./terminal-text";
import { clipped, counted } from "./words";

export interface TextLine {
  readonly text: string;
  /** Absent in the heading. */
  readonly row?: Row;
}

/** `4`, or `4.3` for a bit-field that starts at bit 3 of byte 4. */
export function offsetText({ offset, bits }: Cell): string {
  return bits ? `${Math.floor(bits.offset / 8)}.${bits.offset % 8}` : String(offset ?? "");
}

export function widthText({ size, bits }: Cell): string {
  return bits ? counted(bits.width, "bit") : `${size} B`;
}

function sizeText({ size, bits }: Cell): string {
  return bits ? `${bits.width} bit` : String(size);
}

function columnTexts(column: Column, index: number, rows: readonly Row[], headingHeight: number): string[] {
  const cells = rows.map((row) => row.cells[index]);
  const total = isUnknown(column.layout) ? ["?", "?"] : [String(column.layout.size), String(column.layout.align)];
  const offsets = aligned(["offset", ...cells.map((cell) => (cell ? offsetText(cell) : "")), ""], "right");
  const sizes = aligned(["size", ...cells.slice(0, -1).map((cell) => (cell ? sizeText(cell) : "")), ...total], "right");
  const names = column.side === "device" ? ["kernel", ...column.targets] : column.targets;
  const heading = [...Array<string>(headingHeight - names.length).fill(""), ...names];
  return aligned([...heading, ...offsets.map((offset, line) => `${offset} ${sizes[line] ?? ""}`)], "right");
}

/** The last two lines are the total size and the alignment. `>` and `*` mark a first difference's row and cell. */
export function textTable({ columns, rows }: LayoutTable): TextLine[] {
  const headingHeight = Math.max(
    0,
    ...columns.map(({ side, targets }) => targets.length + (side === "device" ? 1 : 0)),
  );
  const total = rows.at(-1);
  const alignment = total && { ...total, name: "alignment", cells: [], isFirstDifference: false };
  const lines = [...Array<undefined>(headingHeight + 1).fill(undefined), ...rows, alignment];
  const label = (row: Row): string => (row.kind === "padding" ? `(${row.name})` : clipped(row.name, 40));
  const names = aligned(lines.map((row) => (row ? label(row) : "")));
  const types = aligned(lines.map((row) => clipped(row?.type ?? "", 32)));
  const figures = columns.map((column, index) => columnTexts(column, index, rows, headingHeight));
  return lines.map((row, line) => {
    const cells = figures.map(
      (texts, index) => (texts[line] ?? "") + (row?.cells[index]?.isFirstDifference ? "*" : " "),
    );
    const text = `${row?.isFirstDifference ? ">" : " "} ${[names[line], types[line], ...cells].join("  ")}`;
    return { text: text.trimEnd(), row };
  });
}
