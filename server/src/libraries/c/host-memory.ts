// What a host pointer leads to, for the APIs that take one.
import { type Quantity, constant, constantOf } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Call, Operand, Result } from "../../trace/previous/api";
import type { Machine } from "../../trace/previous/machine";
import type { Bound, TransferRequest } from "../../trace/previous/recorder";
import { bareOf, elementOf, libraryNameOf } from "../../trace/previous/types";
import { type Value, integerOf, isNull, optionsOf, quantityOf, unknownValue } from "../../trace/previous/values";

export interface Pointee {
  readonly type?: Type;
  /** How many of them are there, if it points at the start of an array. */
  readonly count?: Quantity;
  /** It is one variable, not a place in an array or struct. */
  readonly isWhole: boolean;
}

export function pointeeOf(machine: Machine, { value, type }: Result): Pointee {
  if (value.kind === "pointer") {
    const { cell } = value;
    const bare = bareOf(cell.type);
    if (bare?.kind === "array") return pointeeOf(machine, machine.load(cell));
    // `&rows[0][0]` leads to all the rows.
    const start = cell.slot === "[0]" ? cell.owner : undefined;
    const whole = start && machine.memory.rowsOf(start);
    if (whole)
      return { type: whole.type, count: whole.owner && machine.memory.knownCountOf(whole.owner), isWhole: false };
    return {
      type: cell.type ?? elementOf(type),
      count: start && machine.memory.knownCountOf(start),
      isWhole: !cell.owner,
    };
  }
  if (value.kind !== "object") return { type: elementOf(type), isWhole: false };
  const length = bareOf(type);
  const declared = length?.kind === "array" && typeof length.length === "number" ? length.length : undefined;
  const count =
    declared === undefined ? machine.memory.countOf(value) : (machine.memory.knownCountOf(value) ?? constant(declared));
  return { type: value.element ?? elementOf(type), count, isWhole: false };
}

/** A copy between a buffer and the memory at `host`. */
export function copy(
  machine: Machine,
  call: Call,
  request: Pick<TransferRequest, "buffer" | "direction" | "host" | "size">,
): void {
  const { host } = request;
  const isBlank = request.direction === "upload" && host?.value.kind === "object" && machine.memory.isBlank(host.value);
  if (!host || isNull(host.value)) {
    machine.facts.transfer(call, { ...request, host: undefined, direction: "allocation" });
    return;
  }
  const { type, count } = pointeeOf(machine, host);
  machine.facts.transfer(call, {
    ...request,
    pointee: type,
    count,
    isBlank: isBlank && bareOf(type)?.kind === "scalar",
  });
}

/** A buffer of `size` bytes, which starts as a copy of the memory at `host` unless that is absent or null. */
export function createBuffer(
  call: Call,
  machine: Machine,
  size: Operand | undefined,
  host: Operand | undefined,
): Value {
  const buffer = machine.facts.buffer(call, quantityOf(size?.value));
  copy(machine, call, { buffer, direction: "upload", host, size });
  return buffer;
}

/** The mapped memory tells what the buffer holds once it is given a type. */
export function mapBuffer(call: Call, machine: Machine, buffer: Value | undefined): Value {
  return machine.newObject(call.place, {
    onTyped: (type) => machine.facts.fill(buffer ?? unknownValue(), { type, evidence: "upload", place: call.place }),
  });
}

/** The global size of a launch, from an array with so many dimensions. */
export function extentsAt(
  machine: Machine,
  sizes: Operand | undefined,
  dimensions: Operand | undefined,
): Value[] | undefined {
  const count = integerOf(dimensions?.value) ?? 0;
  return sizes && count > 0 ? [0, 1, 2].slice(0, count).map((axis) => machine.elementAt(sizes, axis).value) : undefined;
}

const memoryTypes = /^(cl_mem|cl::(Buffer\w*|Memory)|boost::compute::(buffer|vector|array|mapped_view))$/;

/** A handle, by its value or else by its type. Undefined for anything else. */
export function boundHandle({ value, type }: Result): Bound | undefined {
  if (optionsOf(value).some(({ kind }) => kind === "buffer")) return { kind: "buffer", handle: value };
  if (value.kind === "image" || value.kind === "sampler" || value.kind === "local") return { kind: value.kind };
  const name = libraryNameOf(type) ?? "";
  if (memoryTypes.test(name)) return { kind: "buffer", handle: value };
  if (/^(cl::Image|boost::compute::(opengl_texture|image\d))/.test(name)) return { kind: "image" };
  if (/^(cl_sampler|cl::Sampler|boost::compute::image_sampler)$/.test(name)) return { kind: "sampler" };
  if (/^(cl::LocalSpaceArg|boost::compute::local_buffer)$/.test(name)) return { kind: "local" };
  const bare = bareOf(type);
  return bare?.kind === "library" && bare.role === "handle" ? { kind: "unknown" } : undefined;
}

function isHostMemory(value: Value): boolean {
  return value.kind === "pointer" || (value.kind === "object" && value.element !== undefined);
}

/** What is sent for a value that is passed as itself, as to `setArg(i, x)`. */
export function boundValue(result: Result): Bound {
  const bare = bareOf(result.type);
  const handle = boundHandle(result);
  if (handle) return handle;
  // Handles are often kept in a `void *` or a `float *`, so only the value can tell.
  if (bare?.kind === "pointer") return { kind: isHostMemory(result.value) ? "host-address" : "unknown" };
  return result.type && bare && bare.kind !== "incomplete" && bare.kind !== "opaque"
    ? { kind: "data", type: result.type }
    : { kind: "unknown" };
}

/** What is sent for a pointer to the value, as to `clSetKernelArg`. */
export function boundPointee(machine: Machine, pointer: Operand): Bound {
  const { value } = pointer;
  if (isNull(value)) return { kind: "null" };
  if (libraryNameOf(pointer.type) === "cl_mem") return { kind: "bare-handle" };
  const { type, count, isWhole } = pointeeOf(machine, pointer);
  const first = value.kind === "pointer" && isWhole ? machine.load(value.cell) : machine.elementAt(pointer, 0, type);
  const bound = boundValue({ value: first.value, type });
  if (bound.kind !== "data" || isWhole) return bound;
  const isMemberOrElement = value.kind === "pointer" && bareOf(value.cell.type)?.kind !== "array";
  const length = isMemberOrElement ? undefined : constantOf(count);
  return { kind: "data", type: { kind: "array", element: bound.type, length } };
}
