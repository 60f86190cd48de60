// The hover on a struct or a member.
import { addTo } from "../base/collections";
import { isUnknown } from "../base/unknown";
import type { Field } from "../model/types";
import type { PointedStruct } from "../model/view";
import type { Column } from "./columns";
import { codeBlock, codeSpan, prose } from "./markdown";
import { verdictOf } from "./notes";
import { renderSvg, type Theme } from "./svg";
import { abridged, type Cell, holdsField, type LayoutTable, layoutTable, type Row } from "./table";
import { offsetText, textTable, widthText } from "./text-table";
import { clipped } from "./words";

/** `picture` needs an editor that draws images and tables; `markdown` suits any that reads Markdown. */
export type HoverStyle = "picture" | "markdown" | "plain";

const mostRows = 40;
/** VS Code cuts a hover at 100,000 characters. */
const longestImage = 70_000;
/** Hovers draw tables without borders or margins. */
const gutter = "&emsp;";

function cellText(cell: Cell | undefined, row: Row, column: Column | undefined): string {
  if (!cell) return row.kind === "total" && isUnknown(column?.layout) ? "unknown" : "";
  const size = widthText(cell);
  const text = row.kind === "total" ? `${size}, align ${cell.align ?? ""}` : `@${offsetText(cell)}, ${size}`;
  if (cell.isFirstDifference) return `**≠ ${text}**`;
  return row.kind === "padding" ? `*${text}*` : text;
}

function rowLabel(row: Row, field: Field | undefined): string {
  if (row.kind === "total") return "**total**";
  if (row.kind !== "member") return `*${row.name}*`;
  const name = codeSpan(clipped(row.name, 40)).replaceAll("|", "\\|");
  return `${holdsField(row, field) ? `▸ **${name}**` : name} ${prose(clipped(row.type, 32))}`;
}

function markdownTable({ columns, rows }: LayoutTable, field: Field | undefined): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(` | ${gutter}`)} |`;
  return [
    line(["member", ...columns.map(({ label }) => label)]),
    `|:--|${"--:|".repeat(columns.length)}`,
    ...rows.map((row) =>
      line([rowLabel(row, field), ...row.cells.map((cell, at) => cellText(cell, row, columns[at]))]),
    ),
  ].join("\n");
}

/** Such as "`axis` is at byte 32 for the kernel; byte 20 for windows-x64." A first difference has its own note. */
function whereItIs(table: LayoutTable, field: Field | undefined): string[] {
  const row = table.rows.find((candidate) => holdsField(candidate, field));
  if (!row || !field || row.isFirstDifference) return [];
  const targetsAt = new Map<string, string[]>();
  table.columns.forEach(({ side, targets }, index) => {
    const cell = row.cells[index];
    if (!cell) return;
    addTo(targetsAt, `byte ${offsetText(cell)}`, side === "device" ? "the kernel" : targets.join(", "));
  });
  const places = [...targetsAt].map(([at, names]) => (targetsAt.size === 1 ? at : `${at} for ${names.join(", ")}`));
  return [`\`${field.name}\` is at ${places.join("; ")}.`];
}

export function structHover({ view, field }: PointedStruct, style: HoverStyle, theme: Theme): string {
  const table = abridged(layoutTable(view), mostRows, field);
  const verdict = verdictOf(view).text;
  const hasFigures = table.columns.some(({ layout }) => !isUnknown(layout));
  const lines = textTable(table).map(({ text }) => text);
  const notes = [...whereItIs(table, field), ...table.notes.map(({ text }) => text)];
  if (style === "plain")
    return [`${table.title}: ${verdict}`, ...(hasFigures ? [lines.join("\n")] : []), ...notes].join("\n\n");

  const parts = [`**${codeSpan(table.title)}** · ${prose(verdict)}`];
  if (hasFigures && style === "markdown") parts.push(codeBlock(lines.join("\n"), "text"));
  if (hasFigures && style === "picture") {
    const image = Buffer.from(renderSvg(view, theme)).toString("base64");
    if (image.length <= longestImage) parts.push(`![Byte map](data:image/svg+xml;base64,${image})`);
    parts.push(markdownTable(table, field));
  }
  return [...parts, ...notes.map(prose)].join("\n\n");
}
