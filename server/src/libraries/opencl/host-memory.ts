// Blocks of the host's memory that are allocated by size, and take their type from the first pointer to them.
import { over, type Quantity, sizeOf } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Interpreter } from "../../trace/library";
import { numberValue, pointerTo, quantityOf, singleOf, type Value } from "../../trace/values";

/** The blocks that were filled with zeros. Only the run that made a block sees all that is stored in it afterwards. */
const cleared: WeakSet<Cell> = new WeakSet();

export function allocateBlock({ heap }: Interpreter, bytes: Value | undefined, element?: Type): Cell {
  const block = heap.allocate(undefined);
  if (bytes) heap.store(heap.attribute(block, "bytes"), bytes);
  return heap.element(block, 0, element);
}

export function bytesOfBlock({ heap }: Interpreter, block: Cell): Quantity | undefined {
  return block.whole.birth > 0 ? quantityOf(heap.load(heap.attribute(block, "bytes"))) : undefined;
}

/** How many elements of that type a block has room for. */
export function capacityOf(interpreter: Interpreter, block: Cell, element: Type | undefined): Quantity | undefined {
  const bytes = element && bytesOfBlock(interpreter, block);
  return element && bytes && over(bytes, sizeOf(element));
}

export function markCleared(block: Cell): void {
  if (block.whole.birth > 0) cleared.add(block);
}

export function isStillCleared({ heap }: Interpreter, block: Cell): boolean {
  return cleared.has(block) && heap.elementsOf(block).length === 0;
}

export function markShared({ heap }: Interpreter, block: Cell): void {
  heap.store(heap.attribute(block, "shared"), numberValue(1));
}

/** A pointer to new shared virtual memory. */
export function allocateShared(interpreter: Interpreter, bytes: Value | undefined, element?: Type): Value {
  const first = allocateBlock(interpreter, bytes, element);
  if (first.parent) markShared(interpreter, first.parent);
  return pointerTo(first);
}

/** Whether the run made the object itself, and not as shared virtual memory. */
export function isOnlyOnHost(cell: Cell): boolean {
  for (let part: Cell | undefined = cell; part; part = part.parent)
    if (part.children?.get("#shared")?.isWritten) return false;
  return (
    cell.whole.birth > 0 && cell.whole.initial.kind === "unset" && (cell.whole.value?.kind ?? "unset") !== "unknown"
  );
}

/** Gives a block the key under which its byte order is watched. */
export function markHostMemory({ heap }: Interpreter, block: Cell, key: string): void {
  heap.store(heap.attribute(block, "host key"), { kind: "handle", sort: "host key", key, isData: true });
}

export function hostKeyOf({ heap }: Interpreter, block: Cell): string | undefined {
  const mayHaveOne =
    block.whole.birth === 0 || block.aliases !== undefined || block.children?.has("#host key") === true;
  const key = mayHaveOne ? singleOf(heap.load(heap.attribute(block, "host key"))) : undefined;
  return key?.kind === "handle" ? key.key : undefined;
}
