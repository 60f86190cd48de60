// What reaches the kernel for an operand, whether it is passed as itself or by its address.
import type { Place } from "../../base/source";
import type { BoundValue } from "../../model/host-facts";
import { constantOf, type Quantity, soleSizeIn } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Interpreter, Operand } from "../../trace/library";
import { bareOf, elementTypeOf, libraryNameOf } from "../../trace/types";
import {
  type Handle,
  handlesIn,
  isNull,
  optionsOf,
  quantityKey,
  quantityOf,
  singleOf,
  type Value,
} from "../../trace/values";
import { imagesIn, imageTypeOfClass } from "./images";
import { boundMemory, pointeeOf } from "./memory";
import { libraryClassOf } from "./wrapper-classes";

export const samplerValue: Handle = { kind: "handle", sort: "sampler", key: "sampler" };

type LocalRequest = Extract<BoundValue, { kind: "local" }>;

/** `size` is where the number of bytes is written. */
export function localValue(bytes: Quantity | undefined, size?: Place): Handle {
  const data: LocalRequest = { kind: "local", bytes, size };
  return { kind: "handle", sort: "local", key: `local ${bytes && quantityKey(bytes)}`, data };
}

/** What an integer may be. Undefined for any other value. */
export function numbersIn(value: Value | undefined): Quantity[] | undefined {
  const numbers = value ? optionsOf(value).map((option) => quantityOf(option.value)) : [];
  return numbers.length > 0 && numbers.every((one) => one !== undefined) ? numbers : undefined;
}

const kindsByType: readonly (readonly [RegExp, "memory" | "image" | "sampler" | "local"])[] = [
  [/^(cl_mem|cl::(Buffer\w*|Memory)|boost::compute::(buffer|vector|array|mapped_view))$/, "memory"],
  [/^(cl::Image|boost::compute::(opengl_texture|image\d))/, "image"],
  [/^(cl_sampler|cl::Sampler|boost::compute::image_sampler)$/, "sampler"],
  [/^(cl::LocalSpaceArg|boost::compute::local_buffer)$/, "local"],
];

/** The bindings' class of memory object or sampler that a pointer points at, as for a `cl::Image3D *`. */
export function wrapperBehind(pointer: Type | undefined): string | undefined {
  const bare = bareOf(pointer);
  const name = bare?.kind === "pointer" && !bare.isReference ? libraryNameOf(bare.to) : undefined;
  return name?.includes("::") && kindsByType.some(([pattern]) => pattern.test(name)) ? name : undefined;
}

/** A handle, by its value or else by its type. Undefined for anything else. */
function boundHandle(interpreter: Interpreter, { value, type }: Operand): BoundValue | undefined {
  const bare = bareOf(type);
  // What `va_arg` gives at an unknown position may be any of the arguments, but no handle fits into these.
  if (bare?.kind === "scalar" && /^(?:u?int|float|double)$/.test(bare.name)) return undefined;
  const sorts = new Set(handlesIn(value).map(({ sort }) => sort));
  const name = libraryNameOf(type) ?? libraryClassOf(type, "cl::") ?? "";
  const kind =
    (["memory", "image", "sampler", "local"] as const).find((sort) => sorts.has(sort)) ??
    kindsByType.find(([pattern]) => pattern.test(name))?.[1];
  if (kind === "image") return { kind, images: imagesIn(value), type: imageTypeOfClass(name) };
  const single = singleOf(value);
  if (kind === "local" && single?.kind === "handle") return single.data as LocalRequest;
  if (kind !== "memory") return kind && { kind };
  if (isNull(value)) return { kind, keys: [], isNull: value.kind === "choice" ? "maybe" : "surely" };
  return sorts.has("image") ? { kind, keys: [] } : boundMemory(interpreter, value);
}

function untyped(interpreter: Interpreter, { value, type }: Operand, place: Place): BoundValue {
  // A type from a header that is not read stays unknown, unless its value should turn out to be a handle.
  const isUnread = bareOf(type)?.kind === "incomplete";
  // Knowing a number would not tell its type.
  const isNumber = optionsOf(value).some(
    ({ value: one }) => one.kind === "real" || (one.kind === "unknown" && one.isCalculated),
  );
  if (value.kind !== "number" && !isNumber)
    interpreter.demand(value, isUnread && !interpreter.root.isGeneric ? "optional" : "required");
  if (interpreter.root.isGeneric) interpreter.demandCallers("required");
  const missing =
    type?.kind === "unknown" ? type.reason : libraryNameOf(type) && `the type \`${libraryNameOf(type)}\` is not known`;
  const gap = missing ? undefined : interpreter.gapOf(value);
  return {
    kind: "unknown",
    gap: gap ?? { cause: "unknown-type", reason: missing ?? "the type of the value is not known", place },
  };
}

/** The member of a class that holds a memory object and nothing else, so that its bytes are the handle. */
function soleHandleIn(type: Type | undefined): string | undefined {
  const bare = bareOf(type);
  const [field, other] = bare?.kind === "record" && bare.hasConstructor && bare.bases.length === 0 ? bare.fields : [];
  return !other && libraryNameOf(field?.type) === "cl_mem" ? field?.name : undefined;
}

/** A struct's address is also that of its first member, which is all that is sent unless the size is the struct's. */
function leadingHandleIn(type: Type | undefined, size: Quantity | undefined): string | undefined {
  const bare = bareOf(type);
  const [field] = bare?.kind === "record" && bare.bases.length === 0 && !bare.virtualFunction ? bare.fields : [];
  const isWhole = !size || size.sizes.some((one) => one.kind !== "sum" && bareOf(one)?.kind === "record");
  return !isWhole && libraryNameOf(field?.type) === "cl_mem" ? field?.name : undefined;
}

/** As for `setArg(i, x)`. */
export function boundByValue(interpreter: Interpreter, operand: Operand, place: Place): BoundValue {
  const { value, type } = operand;
  const bare = bareOf(type);
  const wrapper = wrapperBehind(type);
  if (wrapper && !isNull(value)) return { kind: "host-address", wrapper };
  const handle = boundHandle(interpreter, operand);
  if (handle) return handle;
  const held = soleHandleIn(type);
  if (held !== undefined) return boundByValue(interpreter, interpreter.readMember(operand, held, place), place);
  if (bare?.kind === "pointer") {
    // Handles are often kept in a `void *` or a `float *`, so only the value can tell.
    const isHostMemory = optionsOf(value).every((option) => option.value.kind === "pointer");
    if (isNull(value)) return { kind: "memory", keys: [], isNull: "maybe" };
    return isHostMemory ? { kind: "host-address" } : untyped(interpreter, operand, place);
  }
  const isData =
    bare &&
    bare.kind !== "incomplete" &&
    bare.kind !== "opaque" &&
    !(bare.kind === "library" && bare.role === "handle");
  return type && isData ? { kind: "data", type, numbers: numbersIn(value) } : untyped(interpreter, operand, place);
}

/** A pointer of unknown origin that is sent with `sizeof(cl_mem)`, as a frame's `uint8_t *data[]` may be. */
function isDeclaredHandle(value: Value, type: Type | undefined, size: Quantity | undefined): boolean {
  const isOpen = optionsOf(value).every((option) => option.value.kind === "unknown" || option.value.kind === "null");
  const isPlainPointer = bareOf(type)?.kind === "pointer" && wrapperBehind(type) === undefined;
  return isOpen && isPlainPointer && !isNull(value) && libraryNameOf(soleSizeIn(size)) === "cl_mem";
}

/** As for `clSetKernelArg`. */
export function boundByAddress(interpreter: Interpreter, pointer: Operand, place: Place, size?: Quantity): BoundValue {
  if (isNull(pointer.value)) return { kind: "null" };
  // An address that is cast to `cl_mem` is still the address.
  const isHandleType = libraryNameOf(pointer.type) === "cl_mem" && pointer.value.kind !== "pointer";
  if (isHandleType || handlesIn(pointer.value, "memory").length > 0) return { kind: "bare-handle" };
  const { first, type, count, isSingle } = pointeeOf(interpreter, pointer);
  if (isDeclaredHandle(first.value, type, size)) return boundMemory(interpreter, first.value);
  if (!bareOf(type)) {
    const handle = boundHandle(interpreter, first);
    if (handle) return handle;
    interpreter.demand(pointer.value, "required");
  }
  const whole = { value: first.value, type, cell: first.cell };
  const leading = leadingHandleIn(type, size);
  const bound = boundByValue(interpreter, leading ? interpreter.readMember(whole, leading, place) : whole, place);
  // No compiler lets another object stand for a `cl_mem`, so an overload was followed that is not the one called.
  if (bound.kind === "data" && interpreter.frame.call && libraryNameOf(elementTypeOf(pointer.type)) === "cl_mem")
    return {
      kind: "unknown",
      gap: { cause: "unknown-type", reason: "it is not known which overload is called", place },
    };
  if (bound.kind !== "data" || isSingle) return bound;
  const length = pointer.type && bareOf(pointer.type)?.kind === "array" ? constantOf(count) : undefined;
  return { kind: "data", type: { kind: "array", element: bound.type, length }, numbers: bound.numbers };
}
