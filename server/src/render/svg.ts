// The small byte map: one strip for the kernel and one for each distinct host, on one scale.
import { isUnknown } from "../base/unknown";
import type { StructView } from "../model/view";
import { type Block, blocksOf, boundariesOf } from "./blocks";
import { type Column, columnsOf } from "./columns";
import { escaped } from "./html-text";
import { verdictOf } from "./notes";
import { clipped, titleOf } from "./words";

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

// A hover is 250 pixels high, and shares them with the message and the table. So names stand beside the strips.
const width = 560;
const stripLeft = 92;
const stripRight: number = width - 50;
const stripHeight = 18;
const rowHeight = 24;
const rulerHeight = 15;
/** As a share of the font size. */
const characterWidth = 0.61;

/** Long runs of bytes are drawn short, so that padding and large arrays leave room for their neighbours' names. */
function drawnLength(run: number): number {
  return Math.min(run, 2.5 + run * 0.375, 16);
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
  const unit = (stripRight - stripLeft) / Math.max(total, 1);
  return new Map(boundaries.map((offset, index) => [offset, stripLeft + (distances[index] ?? 0) * unit]));
}

/** A name shrinks a little before it is cut, and is left out if too little of it would remain. */
function drawLabel(label: string, left: number, right: number, top: number, palette: Palette): string {
  const roomAt = (size: number): number => Math.floor((right - left) / (size * characterWidth));
  const size = [10, 9].find((candidate) => roomAt(candidate) >= label.length) ?? 8;
  if (roomAt(size) < Math.min(3, label.length)) return "";
  return text(left, top + 13, clipped(label, roomAt(size)), `font-size="${size}" fill="${palette.ink}"`);
}

function drawStrip(
  blocks: readonly Block[],
  top: number,
  scale: Map<number, number>,
  palette: Palette,
  hatchId: string,
): string {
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
    const fill =
      block.kind === "padding" ? `url(#${hatchId})` : (palette.fills[block.colour % palette.fills.length] ?? "");
    boxes.push(box(block, `fill="${fill}"`));
    const spare = block.children.find(({ kind }) => kind === "spare");
    if (spare) boxes.push(box(spare, `fill="url(#${hatchId})" stroke="none"`));
    if (block.kind === "padding") continue;
    const [left, right] = edges(block);
    if (block.isFirstDifference) marks.push(box(block, `fill="none" stroke="${palette.alarm}" stroke-width="2"`));
    if (block.differs) {
      const line = `M${rounded(left + 1)} ${top + stripHeight + 3}H${rounded(right - 1)}`;
      marks.push(`<path d="${line}" stroke="${palette.alarm}" stroke-width="1.5" stroke-dasharray="3 2"/>`);
    }
    labels.push(drawLabel(block.label, left + 2, spare ? edges(spare)[0] : right, top, palette));
  }
  return `<g stroke="${palette.edge}">${boxes.join("")}</g>${marks.join("")}${labels.join("")}`;
}

/** Two lines name the hosts; the table under the picture has any more. */
function drawHeading({ side, targets, layout, verdict }: Column, top: number, palette: Palette): string {
  const style = verdict === "differs" ? `fill="${palette.alarm}" font-weight="bold"` : `fill="${palette.ink}"`;
  const [first = "", ...others] = side === "device" ? ["kernel"] : targets;
  const names = others.length > 1 ? [first, `and ${others.length} more`] : [first, ...others];
  const lines = names.map((name, line) => {
    const size = Math.min(10, rounded((stripLeft - 8) / (characterWidth * name.length)));
    return text(4, top + (names.length > 1 ? 8 + 10 * line : 13), name, `${style} font-size="${size}"`);
  });
  const total = isUnknown(layout) ? "unknown" : `${verdict === "differs" ? "≠" : ""}${layout.size} B`;
  const squeeze = total.length > 7 ? ' textLength="44" lengthAdjust="spacingAndGlyphs"' : "";
  return lines.join("") + text(width - 4, top + 13, total, `${style} text-anchor="end"${squeeze}`);
}

/** Offsets where members start, as many as fit. */
function drawRuler(blocks: readonly Block[], scale: Map<number, number>, palette: Palette): string {
  let free = 0;
  const starts = new Set(blocks.filter(({ kind }) => kind === "member").map(({ offset }) => offset));
  const ticks = [...scale].map(([offset, x]) => {
    const end = x + 4 + String(offset).length * 6;
    if (!starts.has(offset) || x < free || end > width) return "";
    free = end + 3;
    const tick = `<path d="M${rounded(x)} 3v11" stroke="${palette.faint}"/>`;
    return tick + text(x + 2, 11, String(offset), `fill="${palette.faint}"`);
  });
  return ticks.join("");
}

function draw(view: StructView, palette: Palette, hatchId: string): string {
  const columns = columnsOf(view);
  const strips = blocksOf(columns, 1, () => false);
  const scale = scaleOf(boundariesOf(strips.flat()));
  const height = rulerHeight + columns.length * rowHeight + 1;
  const rows = columns.map((column, index) => {
    const top = rulerHeight + index * rowHeight;
    return drawHeading(column, top, palette) + drawStrip(strips[index] ?? [], top, scale, palette, hatchId);
  });
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ` +
    `role="img" font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="10">` +
    `<title>${escaped(`${titleOf(view.record)}: ${verdictOf(view).text}`)}</title>` +
    `<pattern id="${hatchId}" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">` +
    `<path d="M1 0v5" stroke="${palette.faint}"/></pattern>` +
    `<rect width="${width}" height="${height}" rx="3" fill="${palette.paper}"/>` +
    `${drawRuler(strips.flat(), scale, palette)}${rows.join("")}</svg>`
  );
}

export function renderSvg(view: StructView, theme: Theme = "light"): string {
  return draw(view, palettes[theme], "h");
}

/** The CSS declarations that colour `renderPageSvg`'s pictures. */
export function paletteVariables(theme: Theme): string {
  const { fills, ...named } = palettes[theme];
  const colours = [...Object.entries(named), ...fills.map((fill, index) => [`fill${index}`, fill])];
  return colours.map(([name, colour]) => `--${name}: ${colour};`).join(" ");
}

/** For a page that has several pictures, and follows its reader's theme. `id` must be unique there. */
export function renderPageSvg(view: StructView, id: string): string {
  const named = { paper: "var(--paper)", ink: "var(--ink)", faint: "var(--faint)", alarm: "var(--alarm)" };
  return draw(view, { ...named, edge: "var(--edge)", fills: paleFills.map((_, index) => `var(--fill${index})`) }, id);
}
