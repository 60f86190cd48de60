// The byte maps: a ruler, then one column for the kernel and each distinct host, joined by ribbons.
import type { Panel, PanelColumn } from "../../../server/src/render/panel";
import { type Block, colours, drawBlocks, type Drawn, uprightNames } from "./blocks";
import { button, bytes, element, fileNameOf, send } from "./dom";
import type { Link } from "./messages";
import { place, type Scale, scaleOf } from "./scale";

export interface ByteMap {
  readonly node: HTMLElement;
  /** Lies across all columns, over the bytes that are pointed at. */
  readonly band: HTMLElement;
  readonly drawn: readonly Drawn[];
  readonly scale: Scale;
}

const svgNamespace = "http://www.w3.org/2000/svg" as const;
const marks = { agrees: "✓", differs: "≠", unknown: "?" } as const;

function nameOf({ side, targets }: PanelColumn<Link>): string {
  return side === "device" ? "kernel" : targets.join(", ");
}

function heading(column: PanelColumn<Link>): HTMLElement {
  const { struct, verdict, side, targets } = column;
  const names = targets.map((target) => element("span", side === "device" ? "type" : "", target));
  const title = element("div", "targets", side === "device" ? "kernel" : verdict && marks[verdict], ...names);
  if (!struct) return element("div", "heading unknown", title, element("div", "figures", "layout unknown"));
  const file = fileNameOf(struct.link.uri);
  const source = button("link", () => send({ kind: "reveal", link: struct.link }), file);
  source.title = `Go to ${struct.name}`;
  const figures = element("div", "figures", element("b", "", bytes(struct.size)), `, align ${struct.align}`);
  return element("div", `heading ${verdict ?? ""}`, title, figures, source);
}

function ruler(boundaries: readonly number[], scale: Scale): HTMLElement {
  const ticks = boundaries.map((offset) => {
    const tick = element("span", "", String(offset));
    tick.style.top = `${scale(offset)}px`;
    return tick;
  });
  const node = element("div", "ruler");
  for (const tick of ticks) node.append(tick);
  node.ariaHidden = "true";
  return node;
}

/** An open block is joined by its parts, which shows where inside it the twins part. */
function joined(blocks: readonly Block[]): Block[] {
  return blocks.flatMap((block) => (block.isOpen ? joined(block.children) : block.kind === "member" ? [block] : []));
}

function ribbons(left: readonly Block[], right: readonly Block[], scale: Scale, height: number): SVGElement {
  const svg = document.createElementNS(svgNamespace, "svg");
  svg.setAttribute("viewBox", `0 0 2 ${height}`);
  svg.setAttribute("preserveAspectRatio", "none");
  svg.setAttribute("height", String(height));
  svg.ariaHidden = "true";
  const partners = new Map(joined(right).map((block) => [block.key, block]));
  const edges = ({ offset, size }: Block): [number, number] => [scale(offset) + 1, scale(offset + size) - 1];
  for (const block of joined(left)) {
    const partner = partners.get(block.key);
    if (!partner || block.size === 0) continue;
    const [[a, b], [c, d]] = [edges(block), edges(partner)];
    const path = document.createElementNS(svgNamespace, "path");
    path.setAttribute("d", `M0 ${a}C1 ${a} 1 ${c} 2 ${c}V${d}C1 ${d} 1 ${b} 0 ${b}Z`);
    path.classList.add(`colour-${block.colour % colours}`);
    svg.append(path);
  }
  return svg;
}

/** In pixels: the least that a column needs, and what the margins, the ruler and a ribbon take. */
const widths = { column: 110, roomy: 150, widest: 310, margins: 85, ribbon: 30 } as const;

/** Where room is short, the platforms that agree give way to those that do not: their bytes are the kernel's. */
function fitted(all: readonly PanelColumn<Link>[], width: number): readonly PanelColumn<Link>[] {
  const telling = all.filter(({ verdict }) => verdict !== "agrees");
  const fits = widths.margins + all.length * (widths.roomy + widths.ribbon) - widths.ribbon <= width;
  return fits ? all : telling.length < 2 ? all.slice(0, 2) : telling;
}

export function drawMap({ columns: all, boundaries, elements }: Panel<Link>, width: number): ByteMap {
  const columns = fitted(all, width);
  const share = (width - widths.margins + widths.ribbon) / columns.length - widths.ribbon;
  const columnWidth = Math.min(Math.max(share, widths.column), widths.widest);
  const upright = new Map(columns.flatMap(({ blocks }) => uprightNames(blocks, columnWidth)));
  const scale = scaleOf(boundaries, upright);
  const height = scale(Infinity);
  const drawn: Drawn[] = [];
  const band = element("div", "band");
  const headings = element("div", "headings", element("div", "ruler"));
  const body = element("div", "columns", ruler(boundaries, scale), band);
  body.style.height = `${height}px`;

  columns.forEach((column, index) => {
    const previous = columns[index - 1];
    if (previous) {
      headings.append(element("div", "between"));
      body.append(element("div", "between", ribbons(previous.blocks, column.blocks, scale, height)));
    }
    const tree = element("div", "column");
    tree.role = "tree";
    tree.ariaLabel = nameOf(column);
    drawBlocks(column.blocks, tree, { scale, upright }, drawn, { column: index });
    const size = column.struct?.size ?? 0;
    if (elements > 1 && size > 0) {
      const second = element("div", "second", element("span", "", "[1]"));
      second.title = `The second element starts at byte ${size}`;
      place(second, scale(size), scale(2 * size));
      tree.append(second);
    }
    headings.append(heading(column));
    body.append(tree);
  });
  const hidden = all.filter((column) => !columns.includes(column)).flatMap(({ targets }) => targets);
  const agreeing = hidden.length > 0 && element("p", "note", `✓ As the kernel: ${hidden.join(", ")}`);
  const node = element("div", "map", agreeing, headings, body);
  node.style.setProperty("--columns", String(columns.length));
  node.style.setProperty("--digits", String(String(boundaries.at(-1)).length));
  return { node, band, drawn, scale };
}
