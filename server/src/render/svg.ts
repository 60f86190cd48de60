// The small byte map: one strip for the kernel and one for each distinct host, on one scale.
import { isUnknown } from "../model/types";
import type { StructView } from "../model/view";
import { type Block, blocksOf, boundariesOf } from "./blocks";
import { type Column, columnsOf } from "./columns";
import { verdictOf } from "./notes";
import { clipped, counted, titleOf } from "./words";

export const themes = ["light", "dark", "high-contrast", "high-contrast-light"] as const;
export type Theme = (typeof themes)[number];

interface Palette {
  readonly paper: string;
  readonly ink: string;
  readonly faint: string;
  readonly alarm: string;
  readonly edge: string;
  readonly fills: readonly string[];
}

const paleFills: readonly string[] = ["#b3d4f5", "#f7dba0", "#b2e3c3", "#dcc6f2", "#a8e2e6", "#e0e5a3"];
const deepFills: readonly string[] = ["#24558a", "#7a5a14", "#246b45", "#5f4190", "#1b6670", "#59631c"];

// The picture paints its own paper, so it stays legible where the theme is not known.
const palettes: Record<Theme, Palette> = {
  light: { paper: "#f8f8f8", ink: "#1f1f1f", faint: "#616161", alarm: "#c4161c", edge: "#f8f8f8", fills: paleFills },
  dark: { paper: "#202020", ink: "#f0f0f0", faint: "#a6a6a6", alarm: "#ff8079", edge: "#202020", fills: deepFills },
  "high-contrast": { paper: "#000", ink: "#fff", faint: "#fff", alarm: "#ff9d96", edge: "#fff", fills: deepFills },
  "high-contrast-light": {
    paper: "#fff",
    ink: "#000",
    faint: "#000",
    alarm: "#b5200d",
    edge: "#000",
    fills: paleFills,
  },
};

const width: number = 460;
const margin: number = 6;
const stripHeight: number = 22;
const rowHeight: number = 44;
const rulerHeight: number = 16;
const characterWidth: number = 6.1;

/** Long runs of bytes are drawn short, so that padding and large arrays leave room for their neighbours' names. */
function drawnLength(run: number): number {
  return Math.min(run, 2.5 + run * 0.375, 16);
}

/** Text stays text. XML cannot hold most control characters or half of a surrogate pair at all. */
function escaped(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ").replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function rounded(value: number): number {
  return Math.round(value * 10) / 10;
}

function text(x: number, y: number, content: string, attributes: string): string {
  return `<text x="${rounded(x)}" y="${y}" ${attributes}>${escaped(content)}</text>`;
}

function scaleOf(boundaries: readonly number[]): Map<number, number> {
  let total = 0;
  const distances = boundaries.map((offset, index) => (total += drawnLength(offset - (boundaries[index - 1] ?? 0))));
  const unit = (width - 2 * margin) / Math.max(total, 1);
  return new Map(boundaries.map((offset, index) => [offset, margin + (distances[index] ?? 0) * unit]));
}

function drawStrip(blocks: readonly Block[], top: number, scale: Map<number, number>, palette: Palette): string {
  const [boxes, marks, labels]: [string[], string[], string[]] = [[], [], []];
  const edges = ({ offset, size }: Block): [number, number] => [scale.get(offset) ?? 0, scale.get(offset + size) ?? 0];
  const box = (block: Block, attributes: string): string => {
    const [left, right] = edges(block);
    return `<rect x="${rounded(left)}" y="${top}" width="${rounded(right - left)}" height="${stripHeight}" ${attributes}/>`;
  };
  let drawnTo = 0;
  // Of the members that overlap, in a union or as bit-fields, one that adds no bytes is left to the table.
  for (const block of blocks.toSorted((a, b) => a.offset - b.offset || b.size - a.size)) {
    if (block.offset + block.size <= drawnTo) continue;
    drawnTo = block.offset + block.size;
    const fill = block.kind === "padding" ? "url(#h)" : (palette.fills[block.colour % palette.fills.length] ?? "");
    boxes.push(box(block, `fill="${fill}"`));
    const spare = block.children.find(({ kind }) => kind === "spare");
    if (spare) boxes.push(box(spare, 'fill="url(#h)" stroke="none"'));
    if (block.kind === "padding") continue;
    const [left, right] = edges(block);
    if (block.isFirstDifference) marks.push(box(block, `fill="none" stroke="${palette.alarm}" stroke-width="2.5"`));
    if (block.differs) {
      const line = `M${rounded(left + 1)} ${top + stripHeight + 3}H${rounded(right - 1)}`;
      marks.push(`<path d="${line}" stroke="${palette.alarm}" stroke-width="2" stroke-dasharray="3 2"/>`);
    }
    const room = Math.floor(((spare ? edges(spare)[0] : right) - left - 4) / characterWidth);
    if (room >= Math.min(3, block.label.length)) {
      labels.push(text(left + 3, top + 15, clipped(block.label, room), `font-size="10" fill="${palette.ink}"`));
    }
  }
  return `<g stroke="${palette.edge}">${boxes.join("")}</g>${marks.join("")}${labels.join("")}`;
}

function drawHeading({ label, layout, verdict }: Column, y: number, palette: Palette): string {
  const size = isUnknown(layout) ? "unknown" : counted(layout.size, "byte");
  const mark = verdict === "differs" ? "≠ " : verdict === "agrees" ? "= " : "";
  const style = verdict === "differs" ? `fill="${palette.alarm}" font-weight="bold"` : `fill="${palette.ink}"`;
  return (
    text(margin, y, clipped(mark + label, 50), style) + text(width - margin, y, size, `${style} text-anchor="end"`)
  );
}

/** Offsets where members start, as many as fit. */
function drawRuler(blocks: readonly Block[], scale: Map<number, number>, palette: Palette): string {
  let free = 0;
  const starts = new Set(blocks.filter(({ kind }) => kind === "member").map(({ offset }) => offset));
  const ticks = [...scale].map(([offset, x]) => {
    const end = x + 4 + String(offset).length * 6;
    if (!starts.has(offset) || x < free || end > width) return "";
    free = end + 3;
    const tick = `<path d="M${rounded(x)} 5v11" stroke="${palette.faint}"/>`;
    return tick + text(x + 2, 14, String(offset), `fill="${palette.faint}" font-size="10"`);
  });
  return ticks.join("");
}

export function renderSvg(view: StructView, theme: Theme = "light"): string {
  const palette = palettes[theme];
  const columns = columnsOf(view);
  const strips = blocksOf(columns, 1, () => false);
  const scale = scaleOf(boundariesOf(strips.flat()));
  const height = rulerHeight + columns.length * rowHeight + margin;
  const rows = columns.map((column, index) => {
    const top = rulerHeight + index * rowHeight;
    return drawHeading(column, top + 16, palette) + drawStrip(strips[index] ?? [], top + 21, scale, palette);
  });
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ` +
    `role="img" font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="11">` +
    `<title>${escaped(`${titleOf(view.record)}: ${verdictOf(view).text}`)}</title>` +
    `<pattern id="h" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">` +
    `<path d="M1 0v5" stroke="${palette.faint}"/></pattern>` +
    `<rect width="${width}" height="${height}" rx="3" fill="${palette.paper}"/>` +
    `${drawRuler(strips.flat(), scale, palette)}${rows.join("")}</svg>`
  );
}
