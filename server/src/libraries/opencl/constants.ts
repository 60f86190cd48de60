// The API's constants for memory objects, with the values that the specification gives them. As numbers, flags can be
// combined and tested, and a project's own copy of the headers means the same.
import type { Access, Image, MemoryFlags, PixelKind } from "../../model/memory-objects";
import type { Operand } from "../../trace/library";
import { integerOf, numberValue, type Value } from "../../trace/values";

const memoryFlags = {
  CL_MEM_READ_WRITE: 1,
  CL_MEM_WRITE_ONLY: 2,
  CL_MEM_READ_ONLY: 4,
  CL_MEM_USE_HOST_PTR: 8,
  CL_MEM_ALLOC_HOST_PTR: 16,
  CL_MEM_COPY_HOST_PTR: 32,
  CL_MEM_HOST_WRITE_ONLY: 128,
  CL_MEM_HOST_READ_ONLY: 256,
  CL_MEM_HOST_NO_ACCESS: 512,
  CL_MEM_KERNEL_READ_AND_WRITE: 4096,
} as const;

// The rows of each table have consecutive values.
const firstOrder = 0x10b0;
/** With the number of channels, where that gives a pixel's size. */
const channelOrders: readonly (readonly [string, number?])[] = [
  ["CL_R", 1],
  ["CL_A", 1],
  ["CL_RG", 2],
  ["CL_RA", 2],
  ["CL_RGB"],
  ["CL_RGBA", 4],
  ["CL_BGRA", 4],
  ["CL_ARGB", 4],
  ["CL_INTENSITY", 1],
  ["CL_LUMINANCE", 1],
];

const firstChannelType = 0x10d0;
/** With the size of a channel, unless several are packed together. */
const channelTypes: readonly (readonly [string, PixelKind, number?])[] = [
  ["CL_SNORM_INT8", "float", 1],
  ["CL_SNORM_INT16", "float", 2],
  ["CL_UNORM_INT8", "float", 1],
  ["CL_UNORM_INT16", "float", 2],
  ["CL_UNORM_SHORT_565", "float"],
  ["CL_UNORM_SHORT_555", "float"],
  ["CL_UNORM_INT_101010", "float"],
  ["CL_SIGNED_INT8", "signed", 1],
  ["CL_SIGNED_INT16", "signed", 2],
  ["CL_SIGNED_INT32", "signed", 4],
  ["CL_UNSIGNED_INT8", "unsigned", 1],
  ["CL_UNSIGNED_INT16", "unsigned", 2],
  ["CL_UNSIGNED_INT32", "unsigned", 4],
  ["CL_HALF_FLOAT", "float", 2],
  ["CL_FLOAT", "float", 4],
];

const firstImageType = 0x10f1;
const imageTypes: readonly string[] = "IMAGE2D IMAGE3D IMAGE2D_ARRAY IMAGE1D IMAGE1D_ARRAY IMAGE1D_BUFFER".split(" ");

const values: ReadonlyMap<string, number> = new Map([
  ...Object.entries(memoryFlags),
  ...channelOrders.map(([name], index) => [name, firstOrder + index] as const),
  ...channelTypes.map(([name], index) => [name, firstChannelType + index] as const),
  ...imageTypes.map((name, index) => [`CL_MEM_OBJECT_${name}`, firstImageType + index] as const),
]);

export function constantNamed(name: string): number | undefined {
  return values.get(name);
}

export function constantValue(name: string): Value | undefined {
  const value = constantNamed(name);
  return value === undefined ? undefined : numberValue(value);
}

/** Undefined where they name no access: a sub-buffer then has its parent's. */
export function flagsIn(operand: Operand | undefined): MemoryFlags | undefined {
  const flags = integerOf(operand?.value) ?? 0;
  const accesses: Readonly<Record<number, Access>> = { 1: "read-write", 2: "write", 4: "read" };
  const access = accesses[flags & 7];
  let chosen = operand;
  while (chosen?.provenance?.role === "argument" && integerOf(chosen.provenance.argument.value) === flags)
    chosen = chosen.provenance.argument;
  return access && { access, place: chosen?.place };
}

export type PixelFormat = Pick<Image, "channelType" | "pixelKind" | "pixelSize">;

export function pixelFormatOf(order: Value | undefined, type: Value | undefined): PixelFormat {
  const [, channels] = channelOrders[(integerOf(order) ?? 0) - firstOrder] ?? [];
  const [channelType, pixelKind, channelSize] = channelTypes[(integerOf(type) ?? 0) - firstChannelType] ?? [];
  return { channelType, pixelKind, pixelSize: channels && channelSize && channels * channelSize };
}

/** As a kernel declares an image of that `cl_mem_object_type`. */
export function imageTypeOf(value: Value | undefined): string | undefined {
  const name = imageTypes[(integerOf(value) ?? 0) - firstImageType];
  return name && `${name.toLowerCase()}_t`;
}
