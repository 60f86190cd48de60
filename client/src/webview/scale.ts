// Offsets run down the page. All columns share one scale, so what is level is at the same byte.

/** A run of bytes that is longer is drawn folded. */
export const longestRun: number = 64;

/** In pixels: room for a name however short the run, and a cap however long. */
function heightOf(run: number): number {
  return run < 4 ? 17 : Math.min(Math.max(19, run * 4.75), 57);
}

export type Scale = (offset: number) => number;

/** `heights` are what some blocks need at least. */
export function scaleOf(
  boundaries: readonly number[],
  heights: ReadonlyMap<{ offset: number; size: number }, number>,
): Scale {
  let top = 0;
  const tops = new Map<number, number>();
  for (const [index, offset] of boundaries.entries()) {
    if (index > 0) top += heightOf(offset - (boundaries[index - 1] ?? 0));
    for (const [block, height] of heights) {
      if (block.offset + block.size === offset) top = Math.max(top, (tops.get(block.offset) ?? 0) + height);
    }
    tops.set(offset, top);
  }
  return (offset) => tops.get(offset) ?? top;
}

export function place(node: HTMLElement, top: number, bottom: number): void {
  node.style.top = `${top}px`;
  node.style.height = `${bottom - top}px`;
}
