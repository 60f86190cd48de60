// Memory objects, and the copies between them and the host's memory.
import type { Transfer } from "../../model/host-facts";
import { lengthOf, type Quantity } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { bareOf } from "../../trace/types";
import { handlesIn, isNull, optionsOf, pointerTo, quantityOf, type Value } from "../../trace/values";
import { siteOf } from "./sites";

export interface Pointee {
  readonly first: Operand;
  /** Of the elements. For `&rows[0][0]` it is a whole row's. */
  readonly type?: Type;
  /** How many there are, if it points at the start of an array. */
  readonly count?: Quantity;
  /** It is one variable, and no place in an array or a struct. */
  readonly isSingle: boolean;
}

function isFirstElement(cell: Cell): cell is Cell & { readonly parent: Cell } {
  return cell.parent !== undefined && cell.path.step?.kind === "element" && cell.path.step.key === "0";
}

function countIn({ heap }: Interpreter, container: Cell): Quantity | undefined {
  const bare = bareOf(container.type);
  return (bare?.kind === "array" && lengthOf(bare)) || quantityOf(heap.load(heap.attribute(container, "length")));
}

export function pointeeOf(interpreter: Interpreter, pointer: Operand): Pointee {
  const target = interpreter.dereference(pointer);
  const actual = target.cell?.type;
  // The object's own type holds through any cast.
  const first = bareOf(actual) ? { ...target, type: actual } : target;
  if (bareOf(first.type)?.kind === "array" && bareOf(pointer.type)?.kind !== "array" && !first.cell?.isElement)
    return pointeeOf(interpreter, first);
  let { cell } = first;
  if (!cell || !isFirstElement(cell)) return { first, type: first.type, isSingle: cell !== undefined && !cell.parent };
  while (
    bareOf(cell.parent?.type)?.kind === "array" &&
    cell.parent &&
    isFirstElement(cell.parent) &&
    cell.parent.parent.type
  )
    cell = cell.parent;
  return {
    first,
    type: cell.type ?? first.type,
    count: cell.parent && countIn(interpreter, cell.parent),
    isSingle: false,
  };
}

/** The memory objects that a value may be. Empty unless all are known. */
export function memoryKeysOf(interpreter: Interpreter, value: Value): string[] {
  const isKnown = optionsOf(value).every((option) => option.value.kind === "null" || option.value.kind === "handle");
  if (!isKnown) interpreter.demand(value, "optional");
  return isKnown ? handlesIn(value, "memory").map(({ key }) => key) : [];
}

export interface AllocationRequest {
  /** In bytes. */
  readonly size?: Operand;
  readonly element?: Type;
  readonly count?: Quantity;
}

export function allocate(interpreter: Interpreter, call: Call, { size, element, count }: AllocationRequest): Value {
  const key = interpreter.keyAt(call.place);
  const bytes = quantityOf(size?.value);
  // A size without a `sizeof` says nothing of the elements, but the caller's may.
  if (size && !element && bytes?.sizes.length === 0 && size.provenance?.role !== "member")
    interpreter.demand(size.value, "optional");
  const { site } = siteOf(call, { value: size, size }, "other");
  interpreter.record({ kind: "allocation", site: { ...site, value: undefined }, key, bytes, element, count }, true);
  return { kind: "handle", sort: "memory", key };
}

export interface TransferRequest {
  readonly memory: Value;
  readonly direction: Transfer["direction"];
  /** The pointer to the host's memory. Nothing is copied if it is null. */
  readonly host: Operand | undefined;
  /** In bytes. */
  readonly size?: Operand;
  /** In place of what `host` points at. */
  readonly elements?: Pick<Pointee, "type" | "count">;
}

export function transfer(
  interpreter: Interpreter,
  call: Call,
  { memory, direction, host, size, elements }: TransferRequest,
): void {
  if (!host || isNull(host.value)) return;
  const { type, count } = elements ?? pointeeOf(interpreter, host);
  if (!bareOf(type)) interpreter.demand(host.value, "optional");
  const { site } = siteOf(call, { value: host, size }, "other");
  const keys = memoryKeysOf(interpreter, memory);
  const pointee = bareOf(type) && type;
  interpreter.record({ kind: "transfer", site, direction, keys, pointee, count, bytes: quantityOf(size?.value) }, true);
}

/** A pointer to mapped memory, which tells what the object holds once the program gives it a type. */
export function mapMemory(interpreter: Interpreter, call: Call, memory: Value): Value {
  const first = interpreter.heap.element(interpreter.heap.allocate(undefined), 0);
  const { site } = siteOf(call, {}, "other");
  const keys = memoryKeysOf(interpreter, memory);
  interpreter.defer(() => {
    if (first.type)
      interpreter.record({ kind: "transfer", site, direction: "upload", keys, pointee: first.type }, true);
  });
  return pointerTo(first);
}
