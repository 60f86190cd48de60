// Draws one column's blocks as a tree of boxes.
import type { PanelBlock } from "../../../server/src/render/panel";
import { bytes, element } from "./dom";
import type { Link } from "./messages";
import { longestRun, place, type Scale } from "./scale";

export type Block = PanelBlock<Link>;

export interface Drawn {
  readonly block: Block;
  readonly node: HTMLElement;
  readonly column: number;
  readonly parent?: Drawn;
}

export const colours: number = 6;

/** Members that overlap, in a union or as bit-fields, stand side by side. Each gets its track and the track count. */
function tracksOf(blocks: readonly Block[]): Map<Block, { track: number; ends: number[] }> {
  const tracks = new Map<Block, { track: number; ends: number[] }>();
  let ends: number[] = [];
  for (const block of blocks) {
    if (ends.every((end) => end <= block.offset)) ends = [];
    const free = ends.findIndex((end) => end <= block.offset);
    const track = free < 0 ? ends.length : free;
    ends[track] = block.offset + block.size;
    tracks.set(block, { track, ends });
  }
  return tracks;
}

/** In pixels: a letter, what a caption needs beside its name, and what an open block takes from its parts. */
const sizes = { letter: 7.3, margins: 14, lanes: 24, mark: 22, spine: 19 } as const;

/** The members that share their bytes and are too narrow for their names, each with the height that it needs upright. */
export function uprightNames(blocks: readonly Block[], width: number): [Block, number][] {
  return [...tracksOf(blocks.filter(({ size }) => size > 0))].flatMap(([block, { ends }]): [Block, number][] => {
    const room = width / ends.length;
    if (block.isOpen) return uprightNames(block.children, room - sizes.spine);
    const needed = block.label.length * sizes.letter + sizes.margins + (block.isOpen === false ? sizes.margins : 0);
    const isCut = ends.length > 1 && needed + (block.children.length > 0 ? sizes.lanes : 0) > room;
    return isCut ? [[block, needed + (block.differs ? sizes.mark : 0)]] : [];
  });
}

/** An open block leaves its mark to its parts, if any of them bears one. */
function isMarked({ differs, isOpen, children }: Block): boolean {
  return differs && !(isOpen && children.some((child) => child.differs));
}

export function describe({ kind, label, type, offset, size, differs, isFirstDifference, drift }: Block): string {
  const where = size === 1 ? `byte ${offset}` : `bytes ${offset}–${offset + size - 1}`;
  const moved = drift === 0 ? "" : `${bytes(Math.abs(drift))} ${drift < 0 ? "earlier" : "later"} than in the kernel`;
  const fault = isFirstDifference ? "the first difference" : differs && drift === 0 ? "differs" : "";
  return [kind === "spare" ? "spare lane" : label, type, where, moved, fault].filter((part) => part !== "").join(", ");
}

function captionOf(block: Block, isHost: boolean): HTMLElement {
  const { kind, label, type, size, isFirstDifference, drift, isOpen } = block;
  if (kind === "lane" || kind === "spare") return element("span", "caption", kind === "lane" ? label : "");
  const shift = drift === 0 ? "≠" : `≠ ${drift < 0 ? "−" : "+"}${Math.abs(drift)}`;
  return element(
    "span",
    "caption",
    isOpen !== undefined && element("span", "twisty", isOpen ? "▾" : "▸"),
    element("span", "name", kind === "padding" ? `${size} ${label}` : label),
    isMarked(block) && (isHost || isFirstDifference) && element("span", "badge", isOpen ? "≠" : shift),
    type !== "" && !isOpen && element("span", "type", type),
    size > longestRun && !isOpen && element("span", "length", bytes(size)),
  );
}

/** Adds the blocks to `into`, whose top is at `origin`, and lists them in `drawn` in reading order. */
export function drawBlocks(
  blocks: readonly Block[],
  into: HTMLElement,
  sheet: { readonly scale: Scale; readonly upright: ReadonlyMap<Block, number> },
  drawn: Drawn[],
  { column, parent }: Pick<Drawn, "column" | "parent">,
): void {
  const { scale, upright } = sheet;
  const origin = parent ? scale(parent.block.offset) : 0;
  for (const [block, { track, ends }] of tracksOf(blocks.filter(({ size }) => size > 0))) {
    const node = element("div", `block ${block.kind} colour-${block.colour % colours}`, captionOf(block, column > 0));
    node.classList.toggle("differs", isMarked(block));
    node.classList.toggle("first", block.isFirstDifference && isMarked(block));
    node.classList.toggle("upright", upright.has(block));
    node.classList.toggle("open", block.isOpen === true);
    node.classList.toggle("folded", block.size > longestRun && block.children.length === 0);
    place(node, scale(block.offset) - origin, scale(block.offset + block.size) - origin);
    node.style.left = `${(100 * track) / ends.length}%`;
    node.style.width = `${100 / ends.length}%`;
    node.role = "treeitem";
    node.tabIndex = -1;
    node.ariaLabel = describe(block);
    if (block.isOpen !== undefined) node.ariaExpanded = String(block.isOpen);
    into.append(node);

    const self = { block, node, column, parent };
    drawn.push(self);
    if (block.children.length === 0 || upright.has(block)) continue;
    const inside = element("div", block.isOpen ? "parts" : "lanes");
    inside.role = "group";
    node.append(inside);
    drawBlocks(block.children, inside, sheet, drawn, { column, parent: self });
  }
}
