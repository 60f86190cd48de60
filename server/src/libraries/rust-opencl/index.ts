// What Rust's bindings of OpenCL have in common: typed buffers, and builders that take a kernel's arguments in order.
import { textAt } from "../../base/source";
import type { BoundValue } from "../../model/host-facts";
import type { Callable } from "../../model/program";
import { sizeOf } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, libraryNameOf, typeArgumentOf } from "../../trace/types";
import {
  type Handle,
  type Need,
  type Single,
  handlesIn,
  integerOf,
  keyOf,
  numberValue,
  optionsOf,
  quantityOf,
  singleOf,
  type Value,
} from "../../trace/values";
import { allocate, boundByValue, kernelsIn, needRange, transfer } from "../opencl";
import { countOf, itemsOf } from "../rust-std/collections";
import { Builder, builderSort } from "./builder";
import { typeArgument } from "../rust-std/model";

/** Of so many elements. It is written where their number is. */
export function inBytes(
  interpreter: Interpreter,
  count: Operand | undefined,
  element: Type | undefined,
): Operand | undefined {
  if (!count || integerOf(count.value) === 0) return count;
  const size = element
    ? numberValue(sizeOf(element))
    : interpreter.unknown("the type of a buffer's elements is not known", count.place);
  return { ...count, value: interpreter.calculate("*", count.value, size), cell: undefined };
}

/** Its handle has the number of its elements. */
export function typedBuffer(
  interpreter: Interpreter,
  call: Call,
  element: Type | undefined,
  [count, flags, parent]: readonly (Operand | undefined)[],
): Value {
  if (!element && interpreter.root.isGeneric) interpreter.demandCallers("optional");
  const size = inBytes(interpreter, count, element);
  const made = allocate(interpreter, call, {
    element,
    count: quantityOf(count?.value),
    size,
    flags,
    partOf: parent?.value,
  });
  return { ...(made as Handle), data: count?.value };
}

/** The origin and the size count elements. */
export function subBuffer(
  interpreter: Interpreter,
  call: Call,
  [parent, flags, origin, count]: readonly (Operand | undefined)[],
): Value {
  const element = typeArgument(call);
  needRange(interpreter, call, [parent, ...[origin, count].map((one) => inBytes(interpreter, one, element))]);
  return typedBuffer(interpreter, call, element, [count, flags, parent]);
}

export function elementCountOf(interpreter: Interpreter, { value }: Operand, { place }: Call): Value {
  const single = singleOf(value);
  const known = single?.kind === "handle" ? (single.data as Value | undefined) : undefined;
  return (
    known ?? {
      ...interpreter.unknown("the length of a buffer is not known", place, [value]),
      key: `the length of ${keyOf(value)}`,
    }
  );
}

const bufferMakers: readonly string[] = ["create", "builder", "create_buffer", "buffer_builder", "buffer"];
const launchers: readonly string[] = ["ExecuteKernel", "kernel_builder", "enq"];

/**
 * A buffer's type is known, so only its size and flags are still to be learnt. That is worth the writers of its field, or
 * a function that just makes it, but no search through callers.
 */
function withNearNeeds({ program }: Interpreter, memory: Value): Value {
  const mentionsAny = (callable: Callable, names: readonly string[]): boolean =>
    names.some((name) => program.mentions(callable, name));
  const isNear = (need: Need): boolean =>
    need.kind === "call"
      ? mentionsAny(need.callable, bufferMakers) && !mentionsAny(need.callable, launchers)
      : need.kind === "writers" && !need.isOuter;
  const narrowed = (one: Single): Single =>
    one.kind === "unknown" ? { ...one, needs: one.needs.filter(isNear) } : one;
  if (memory.kind !== "choice") return narrowed(memory);
  return {
    ...memory,
    needs: [],
    options: memory.options.map((option) => ({ ...option, value: narrowed(option.value) })),
  };
}

export interface SliceTransfer {
  readonly memory: Value;
  readonly direction: "upload" | "download";
  readonly element: Type | undefined;
  readonly slice: Operand | undefined;
  /** In elements, in place of the slice's length. */
  readonly count?: Operand;
  /** In bytes. */
  readonly offset?: Operand;
}

export function transferSlice(interpreter: Interpreter, call: Call, request: SliceTransfer): void {
  const { direction, element, slice, offset } = request;
  const memory = withNearNeeds(interpreter, request.memory);
  if (!slice || slice.value.kind === "null") return;
  const length = countOf(interpreter, slice);
  const size = inBytes(interpreter, request.count ?? { value: length }, element);
  // A copy of the items takes the download, so that the slice keeps its length.
  const host = {
    value: interpreter.unknown("the items are not known", slice.place),
    place: slice.place,
    provenance: slice.provenance,
  };
  transfer(interpreter, call, {
    memory,
    direction,
    host,
    size,
    offset,
    elements: { type: element, count: quantityOf(length) },
  });
  const items = direction === "download" ? interpreter.heap.elementsOf(interpreter.locate(slice)) : [];
  for (const item of items) interpreter.heap.forget(item, host.value);
}

/** The type of a `Buffer<T>` says what it holds, wherever it was made. ocl also checks that of a `None`. */
function boundBuffer(interpreter: Interpreter, call: Call, operand: Operand, element: Type): BoundValue {
  const { value, place = call.place } = operand;
  const keys = handlesIn(value, "memory").map(({ key }) => key);
  const isTraced = optionsOf(value).every((option) => option.value.kind === "handle" || option.value.kind === "null");
  if (isTraced && keys.length > 0) return { kind: "memory", keys };
  interpreter.demand(withNearNeeds(interpreter, value), "optional");
  return { kind: "memory", keys: [...keys, keyOf(allocate(interpreter, { ...call, place }, { element }))] };
}

/** A number that is bound through a reference is named as one, which a cast must follow first. */
export function asBorrowed(operand: Operand): Operand {
  const { type, place } = operand;
  const isNumber = type?.kind === "alias" && place !== undefined && !textAt(place).startsWith("&");
  return isNumber ? { ...operand, type: { ...type, name: `&${type.name}` } } : operand;
}

export function boundValueOf(interpreter: Interpreter, call: Call, operand: Operand): BoundValue {
  const [name = "", element] = [libraryNameOf(operand.type), typeArgumentOf(operand.type, 0)];
  const isMemory = /::(?:Buffer|Mem)$/.test(name);
  if (isMemory && element && bareOf(element)) return boundBuffer(interpreter, call, operand, element);
  if (name.endsWith("::Sampler")) return { kind: "sampler" };
  if (name.endsWith("::Image") && handlesIn(operand.value).length === 0) return { kind: "image" };
  if (isMemory && interpreter.root.isGeneric) interpreter.demandCallers("required");
  const type: Type | undefined = isMemory
    ? { kind: "library", name: "cl_mem", args: [], role: "handle" }
    : operand.type;
  return boundByValue(interpreter, { ...operand, type }, operand.place ?? call.place);
}

/** The index of a builder's next argument, which it then counts. */
export function takeIndex(builder: Builder): Operand {
  const { interpreter } = builder;
  const index = builder.get("count") ?? { value: numberValue(0) };
  builder.set("count", { value: interpreter.calculate("+", index.value, numberValue(1)) });
  return index;
}

/** Notes that the builder's kernel may have arguments that were not seen. Gives their number, if it is known. */
export function closeArguments(builder: Builder, kernel: Value): number | undefined {
  const { interpreter } = builder;
  const count = builder.get("count")?.value ?? numberValue(0);
  const gap = interpreter.gapOf(count);
  if (gap) for (const handle of kernelsIn(kernel)) interpreter.record({ kind: "escape", kernel: handle, gap }, false);
  return integerOf(count);
}

/** From a number, or from an array or a tuple of them. */
export function extentsIn(interpreter: Interpreter, size: Operand | undefined): readonly Value[] | undefined {
  if (!size) return undefined;
  const bare = bareOf(size.type);
  if (bare?.kind === "scalar" || singleOf(size.value)?.kind === "number") return [size.value];
  const isList = bare?.kind === "array" || (bare?.kind === "library" && bare.role === "container");
  return isList ? itemsOf(interpreter, size)?.map(({ value }) => value) : undefined;
}

/** Code that is not followed may give a builder further arguments. */
export const loseCount: NonNullable<Library["escape"]> = (handle, gap, interpreter) => {
  if (handle?.sort === builderSort)
    new Builder(interpreter, handle).set("count", { value: { ...interpreter.unknown(gap.reason, gap.place), gap } });
};
