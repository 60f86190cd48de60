// Memory objects, and the copies between them and the host's memory.
import { remember } from "../../base/collections";
import { precisionLimits } from "../../base/limits/tracing";
import type { BoundValue, Transfer } from "../../model/host-facts";
import type { ColumnOrder } from "../../model/memory-objects";
import { coefficientOf, lengthOf, type Quantity, sizeOf, times, typesIn } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { bareOf } from "../../trace/types";
import { flagsIn } from "./constants";
import { bytesOfBlock, capacityOf, hostKeyOf, isStillCleared } from "./host-memory";
import {
  handlesIn,
  isNull,
  keyOf,
  optionsOf,
  pointerTo,
  quantityKey,
  quantityOf,
  singleOf,
  type Value,
} from "../../trace/values";
import { siteOf } from "./sites";

export interface Pointee {
  readonly first: Operand;
  /** Of the elements. For `&rows[0][0]` it is a whole row's. */
  readonly type?: Type;
  /** How many there are, if it points at the start of an array. */
  readonly count?: Quantity;
  /** It is one variable, and no place in an array or a struct. */
  readonly isSingle: boolean;
  /** The array, list or block whose start it points at. */
  readonly container?: Cell;
}

function isFirstElement(cell: Cell): cell is Cell & { readonly parent: Cell } {
  return cell.parent !== undefined && cell.path.step?.kind === "element" && cell.path.step.key === "0";
}

function countIn(interpreter: Interpreter, container: Cell, element: Type | undefined): Quantity | undefined {
  const { heap } = interpreter;
  const bare = bareOf(container.type);
  const declared = bare?.kind === "array" ? lengthOf(bare) : undefined;
  return (
    declared ??
    capacityOf(interpreter, container, element) ??
    quantityOf(heap.load(heap.attribute(container, "length")))
  );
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
    count: cell.parent && countIn(interpreter, cell.parent, cell.type),
    isSingle: false,
    container: cell.parent,
  };
}

/** How many bytes there are from the pointer on. An array inside an object may be meant as the start of the whole. */
export function roomAt(interpreter: Interpreter, pointee: Pointee): Quantity | undefined {
  const { first, type, count, isSingle, container } = pointee;
  const isOwnVariable = isSingle && !first.cell?.aliases && (first.cell?.birth ?? 0) > 0;
  if (isOwnVariable) return type && first.cell?.initial.kind === "unset" ? sizeOf(type) : undefined;
  if (!container || (container.parent && bareOf(container.type)?.kind === "array")) return undefined;
  return bytesOfBlock(interpreter, container) ?? (count && type && times(count, sizeOf(type)));
}

/** Of a range of iterators. They are counted only if it is a whole container. */
export function elementsBetween(
  interpreter: Interpreter,
  begin: Operand,
  end: Operand,
): Pick<Pointee, "type" | "count"> {
  const { first, type, count } = pointeeOf(interpreter, begin);
  const last = singleOf(end.value);
  const step = last?.kind === "pointer" && last.cell.parent === first.cell?.parent ? last.cell.path.step : undefined;
  const isWhole = step?.kind === "element" && count !== undefined && step.key === quantityKey(count);
  return { type, count: isWhole ? count : undefined };
}

/** A member that the program fills with buffers of its own. Whatever else it is given stands in for one of those. */
function isKnownMember(value: Value): boolean {
  return value.kind === "choice" && value.isShared && handlesIn(value, "memory").length > 0;
}

/** The memory objects that a value may be. Two uses of one unknown value are of one object. */
function memoryKeysOf(interpreter: Interpreter, value: Value): string[] {
  const options = optionsOf(value).map((option) => option.value);
  if (options.some(({ kind }) => kind !== "null" && kind !== "handle") && !isKnownMember(value))
    interpreter.demand(value, "optional");
  return options.flatMap((one) =>
    one.kind === "unknown" || (one.kind === "handle" && one.sort === "memory") ? one.key : [],
  );
}

export function boundMemory(interpreter: Interpreter, value: Value): BoundValue {
  const unknowns = optionsOf(value).flatMap((option) => (option.value.kind === "unknown" ? option.value : []));
  const isFromCaller =
    unknowns.length > 0 &&
    unknowns.every(({ needs }) => needs.length > 0 && needs.every(({ kind }) => kind === "caller"));
  return {
    kind: "memory",
    keys: memoryKeysOf(interpreter, value),
    gap: isKnownMember(value) ? undefined : unknowns[0]?.gap,
    isFromCaller,
    isKnownMember: isKnownMember(value),
  };
}

export interface AllocationRequest {
  /** In bytes. */
  readonly size?: Operand;
  readonly element?: Type;
  readonly count?: Quantity;
  /** The buffer that a sub-buffer lies in. */
  readonly partOf?: Value;
  readonly flags?: Operand;
  readonly columnOrder?: ColumnOrder;
}

/** For each run and call, the times at which the call has allocated. */
const allocationTimes: WeakMap<Interpreter, Map<string, Map<number, number>>> = new WeakMap();

/** The passes of a loop that is unrolled make objects of their own, as for a table of buffers with their types. */
function allocationKey(interpreter: Interpreter, { place }: Call): string {
  const key = interpreter.keyAt(place);
  const ofRun = remember(allocationTimes, interpreter, () => new Map<string, Map<number, number>>());
  const passes = remember(ofRun, key, () => new Map<number, number>());
  const pass = remember(passes, interpreter.eventTime, () => passes.size) % precisionLimits.allocationPasses.most;
  return pass === 0 ? key : `${key} #${pass}`;
}

export function allocate(
  interpreter: Interpreter,
  call: Call,
  { size, element, count, partOf: parent, flags, columnOrder }: AllocationRequest,
): Value {
  const key = allocationKey(interpreter, call);
  const bytes = quantityOf(size?.value);
  // A size that is handed in says nothing of the elements, but the code that works it out may.
  const isHandedIn = size?.value.kind === "unknown" && size.value.isCalculated !== true;
  if (isHandedIn && !element && size.provenance?.role !== "member") interpreter.demand(size.value, "optional");
  // In `count * hitSize()`, the function has the size of an element.
  else if (size && bytes?.sizes.length === 0 && bytes.symbols.length > 1)
    interpreter.demand(size.value, "optional", "call");
  const { site } = siteOf(call, { value: size, size }, "other");
  const partOf = parent && memoryKeysOf(interpreter, parent);
  interpreter.record(
    {
      kind: "allocation",
      site: { ...site, value: undefined },
      key,
      bytes,
      element,
      count,
      partOf,
      flags: flagsIn(flags),
      columnOrder,
    },
    true,
  );
  return { kind: "handle", sort: "memory", key };
}

/** A buffer of `size` bytes, which starts as a copy of the memory at `host` unless that is absent or null. */
export function createBuffer(
  interpreter: Interpreter,
  call: Call,
  [flags, size, host]: readonly (Operand | undefined)[],
): Value {
  const memory = allocate(interpreter, call, { size, flags });
  transfer(interpreter, call, { memory, direction: "upload", host, size });
  return memory;
}

export interface TransferRequest {
  readonly memory: Value;
  readonly direction: Transfer["direction"];
  /** The pointer to the host's memory. Nothing is copied if it is null. */
  readonly host: Operand | undefined;
  /** In bytes. */
  readonly size?: Operand;
  /** In bytes, from the start of the buffer. */
  readonly offset?: Operand;
  /** In place of what `host` points at. */
  readonly elements?: Pick<Pointee, "type" | "count"> & Pick<Transfer, "columnOrder">;
  readonly isScattered?: boolean;
  readonly onManagedHeap?: Transfer["onManagedHeap"];
  readonly startsAfter?: Transfer["startsAfter"];
}

/** A caller's bytes, with a size that is worked out here in larger units. Only the caller knows if there are so many. */
function mayOverrunCaller({ value }: Operand, type: Type | undefined, bytes: Quantity | undefined): boolean {
  const bare = bareOf(type);
  const isParameter = value.kind === "unknown" && value.needs.length === 1 && value.needs[0]?.kind === "caller";
  const isOfBytes = bare?.kind === "scalar" && bare.name.endsWith("char");
  if (!isParameter || !isOfBytes || !bytes || bytes.symbols.length === 0) return false;
  return coefficientOf(bytes) > 1 || typesIn(bytes).some((unit) => bareOf(unit) !== bare);
}

export function transfer(interpreter: Interpreter, call: Call, request: TransferRequest): void {
  const { memory, direction, host, size, offset, elements } = request;
  if (!host || isNull(host.value)) return;
  const pointee = elements ? undefined : pointeeOf(interpreter, host);
  const { type, count } = elements ?? pointee ?? {};
  const bytes = quantityOf(size?.value);
  if (!bareOf(type) || mayOverrunCaller(host, type, bytes)) interpreter.demand(host.value, "optional");
  const block = pointee?.first.cell?.parent;
  interpreter.record(
    {
      kind: "transfer",
      site: siteOf(call, { value: host, size }, "other").site,
      direction,
      keys: memoryKeysOf(interpreter, memory),
      pointee: bareOf(type) && type,
      count,
      bytes,
      offset: quantityOf(offset?.value),
      room: pointee && roomAt(interpreter, pointee),
      isOfWholeArray: elements !== undefined,
      columnOrder: elements?.columnOrder,
      isBlank: direction === "upload" && bareOf(type)?.kind === "scalar" && block && isStillCleared(interpreter, block),
      hostKey: block && hostKeyOf(interpreter, block),
      onManagedHeap: request.onManagedHeap,
      startsAfter: request.startsAfter,
      isScattered: request.isScattered ?? (offset !== undefined && !isNull(offset.value)),
    },
    bareOf(type) !== undefined,
  );
  if (direction === "download") interpreter.skipInert({ ...call, receiver: undefined, args: [host] });
}

/** `rest` is what follows the region: the pitches of the buffer's rows and slices, those of the host's, and the pointer. */
export function transferRect(
  interpreter: Interpreter,
  call: Call,
  memory: Value,
  direction: Transfer["direction"],
  [bufferRow, , hostRow, , host]: readonly Operand[],
): void {
  const isScattered = !bufferRow || !hostRow || keyOf(bufferRow.value) !== keyOf(hostRow.value);
  transfer(interpreter, call, { memory, direction, host, isScattered });
}

/** A pointer to mapped memory, which tells what the object holds once the program gives it a type. */
export function mapMemory(interpreter: Interpreter, call: Call, memory: Value): Value {
  const first = interpreter.heap.element(
    interpreter.heap.allocate(undefined, interpreter.unknown("what a buffer holds is not known", call.place)),
    0,
  );
  const { site } = siteOf(call, {}, "other");
  const keys = memoryKeysOf(interpreter, memory);
  interpreter.defer(() => {
    if (first.type)
      interpreter.record({ kind: "transfer", site, direction: "upload", keys, pointee: first.type }, true);
  });
  return pointerTo(first);
}

/**
 * What is filed in a map under a key that is not known. One call then makes the buffers for all keys, so each reader
 * gets one of its own, by the key that it asks for, and none takes on another's elements or size.
 */
export function underUnknownKey(interpreter: Interpreter, item: Operand): Operand {
  if (handlesIn(item.value, "memory").length === 0) return item;
  const value = interpreter.map(item.value, (one) =>
    one.kind === "handle" && one.sort === "memory" ? { ...one, takesKey: true } : one,
  );
  return { ...item, value, cell: undefined };
}
