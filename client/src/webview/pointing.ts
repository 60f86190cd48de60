// What happens when a block is pointed at, clicked or reached by keyboard.
import { describe, type Drawn } from "./blocks";
import { element, prose, send } from "./dom";
import type { ByteMap } from "./map";
import { place } from "./scale";

function explain({ block }: Drawn): HTMLElement[] {
  const readings = block.readings
    .filter(({ sentences }) => sentences.length > 0)
    .toSorted((a, b) => Number(b.isWrong) - Number(a.isWrong))
    .map(({ host, sentences, isWrong }) =>
      element(
        "div",
        isWrong ? "reading wrong" : "reading",
        element("span", "host", host),
        element("span", "sentences", ...sentences.map((sentence) => element("span", "", ...prose(sentence)))),
      ),
    );
  return [element("div", "subject", describe(block)), ...readings];
}

function toggle({ block: { key, isOpen } }: Drawn): void {
  if (isOpen !== undefined) send({ kind: "open", key: key.replace(/^\[1\]/, "[0]"), isOpen: !isOpen });
}

function goToSource(start: Drawn): void {
  let drawn: Drawn | undefined = start;
  while (drawn && !drawn.block.link) drawn = drawn.parent;
  if (drawn?.block.link) send({ kind: "reveal", link: drawn.block.link });
}

/** The block at the same byte in the next column that way, of the same kind if there is one. */
function beside(all: readonly Drawn[], from: Drawn, step: number): Drawn | undefined {
  const { offset, kind } = from.block;
  const others = all.filter(({ column }) => (column - from.column) * step > 0);
  const column = others.at(step > 0 ? 0 : -1)?.column;
  const above = others.filter((other) => other.column === column && other.block.offset <= offset);
  const level = above.filter(({ block }) => offset < block.offset + block.size);
  return level.findLast(({ block }) => block.kind === kind) ?? level[0] ?? above.at(-1);
}

function reachedBy(key: string, all: readonly Drawn[], from: Drawn): Drawn | undefined {
  const column = all.filter((other) => other.column === from.column);
  const moves: Record<string, Drawn | undefined> = {
    ArrowDown: column[column.indexOf(from) + 1],
    ArrowUp: column[column.indexOf(from) - 1],
    ArrowRight: beside(all, from, 1),
    ArrowLeft: beside(all, from, -1),
    Home: column[0],
    End: column.at(-1),
  };
  return Object.hasOwn(moves, key) ? (moves[key] ?? from) : undefined;
}

/** The block that was last pointed at. It is found again when an edit redraws the map. */
let last: Drawn | undefined;

export function enablePointing({ node, band, drawn, scale }: ByteMap, readout: HTMLElement, takesFocus: boolean): void {
  const byNode = new Map<Element | null, Drawn>(drawn.map((each) => [each.node, each]));
  const targetOf = ({ target }: Event): Drawn | undefined => byNode.get((target as Element).closest(".block"));

  function point(at: Drawn | undefined): void {
    if (!at || at === last) return;
    last = at;
    for (const other of drawn) {
      other.node.classList.toggle("pointed", other.block.key === at.block.key);
      other.node.tabIndex = other === at ? 0 : -1;
    }
    place(band, scale(at.block.offset), scale(at.block.offset + at.block.size));
    band.classList.add("shown");
    readout.replaceChildren(...explain(at));
  }

  node.addEventListener("mouseover", (event) => point(targetOf(event)));
  node.addEventListener("focusin", (event) => point(targetOf(event)));
  node.addEventListener("click", (event) => {
    const at = targetOf(event);
    if (at && (at.block.kind === "fold" || (event.target as Element).matches(".twisty"))) toggle(at);
    else if (at) goToSource(at);
  });
  node.addEventListener("keydown", (event) => {
    const at = targetOf(event);
    if (!at || event.ctrlKey || event.altKey || event.metaKey) return;
    const next = reachedBy(event.key, drawn, at);
    if (next) next.node.focus();
    else if (event.key === "Enter") goToSource(at);
    else if (event.key === " ") toggle(at);
    else return;
    event.preventDefault();
  });

  const start =
    drawn.find(({ block, column }) => block.key === last?.block.key && column === last.column) ??
    drawn.find(({ block }) => block.isFirstDifference && !block.isOpen) ??
    drawn[0];
  point(start);
  if (takesFocus) start?.node.focus({ preventScroll: true });
}

export function forgetPointing(): void {
  last = undefined;
}
