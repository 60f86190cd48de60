// ocl's buffers and images. Lengths and offsets count elements.
import type { Call, Interpreter, Operand } from "../../trace/library";
import { integerOf, numberValue, quantityOf, type Value } from "../../trace/values";
import { sizeOf, times } from "../../model/quantity";
import { constantNamed, createImage, pixelFormatOf } from "../opencl";
import { imageTypeOf } from "../opencl/constants";
import { elementCountOf, inBytes, subBuffer, transferSlice, typedBuffer } from "../rust-opencl";
import { Builder, newBuilder, setter } from "../rust-opencl/builder";
import { countOf } from "../rust-std/collections";
import { type Model, typeArgument } from "../rust-std/model";
import { partOfProQue, rangeIn } from "./kernels";

/** The C API's constant for one of ocl's flags, or for a variant of one of its enums. */
export function constantAt(path: string): number | undefined {
  const [, owner, name = ""] = /^ocl::(?:(\w+)\.)?(\w+)$/.exec(path) ?? [];
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").toUpperCase();
  if (owner === "MemObjectType")
    return constantNamed(`CL_MEM_OBJECT_${name.replace(/(?<=d)[AB]/, "_$&").toUpperCase()}`);
  if (owner === "ImageChannelOrder" || owner === "ImageChannelDataType") return constantNamed(`CL_${words}`);
  return constantNamed(
    owner === "MemFlags" ? `CL_MEM_${words}` : owner === undefined && name.startsWith("MEM_") ? `CL_${name}` : "",
  );
}

/** A size in several dimensions counts as their product. */
function lengthIn(interpreter: Interpreter, size: Operand | undefined): Operand | undefined {
  const product = rangeIn(interpreter, size)?.reduce((a, b) => interpreter.calculate("*", a, b), numberValue(1));
  return size && { ...size, value: product ?? interpreter.unknown("a size is not known", size.place), cell: undefined };
}

function createBuffer(
  interpreter: Interpreter,
  call: Call,
  [size, flags, slice]: readonly (Operand | undefined)[],
  position: number = 0,
): Value {
  const [element, count] = [typeArgument(call, position), lengthIn(interpreter, size)];
  const memory = typedBuffer(interpreter, call, element, [count, flags]);
  transferSlice(interpreter, call, { memory, direction: "upload", element, slice, count });
  return memory;
}

function startCommand(interpreter: Interpreter, call: Call, [memory, host]: readonly [Operand, Operand?]): Value {
  return Builder.make(interpreter, call, {
    memory,
    host,
    direction: { value: numberValue(Number(call.name === "write")) },
  });
}

function runCommand(builder: Builder, call: Call): void {
  const { interpreter } = builder;
  const [memory, isUpload] = [builder.get("memory"), integerOf(builder.get("direction")?.value)];
  const element = typeArgument(call);
  const [count, offset] = [builder.get("length"), inBytes(interpreter, builder.get("offset"), element)];
  if (!memory || isUpload === undefined) return;
  transferSlice(interpreter, call, {
    memory: memory.value,
    direction: isUpload ? "upload" : "download",
    element,
    slice: builder.get("host"),
    count,
    offset,
  });
}

function buildImage(builder: Builder, call: Call): Value {
  const { interpreter } = builder;
  const valueOf = (name: "order" | "channels" | "shape", fallback: string): Value =>
    builder.get(name)?.value ?? numberValue(constantNamed(fallback) ?? 0);
  const [host, element] = [builder.get("host"), typeArgument(call)];
  const count = host && quantityOf(countOf(interpreter, host));
  return createImage(interpreter, call, {
    flags: builder.get("flags"),
    format: pixelFormatOf(valueOf("order", "CL_RGBA"), valueOf("channels", "CL_SNORM_INT8")),
    type: imageTypeOf(valueOf("shape", "CL_MEM_OBJECT_IMAGE1D")),
    extents: rangeIn(interpreter, builder.get("length")),
    host: count && element && host,
    room: count && element && times(count, sizeOf(element)),
  });
}

/** A method whose argument is not followed, and that decides those settings. */
function forgetter(...names: readonly ("direction" | "order" | "channels" | "shape" | "length")[]): Model {
  return ([{ value }], { place }, interpreter) => {
    for (const name of names)
      new Builder(interpreter, value).set(name, { value: interpreter.unknown("a setting is not followed", place) });
  };
}

export const memoryModels: Readonly<Record<string, Model>> = {
  "MemFlags.new empty": () => numberValue(0),
  "MemFlags.read_write read_only write_only use_host_ptr alloc_host_ptr copy_host_ptr host_write_only host_read_only host_no_access":
    ([flags], { name }, interpreter) =>
      interpreter.calculate("|", flags.value, numberValue(constantNamed(`CL_MEM_${name.toUpperCase()}`) ?? 0)),

  "Buffer.builder": newBuilder,
  "BufferBuilder.new": newBuilder,
  "ProQue.buffer_builder": ([queue], call, interpreter) =>
    Builder.make(interpreter, call, { length: partOfProQue(interpreter, queue, "size") }),
  "ProQue.create_buffer": ([queue], call, interpreter) =>
    createBuffer(interpreter, call, [partOfProQue(interpreter, queue, "size")]),
  "BufferBuilder.flags": setter("flags"),
  "BufferBuilder.len dims": setter("length"),
  "BufferBuilder.copy_host_slice use_host_slice host_data": setter("host"),
  "BufferBuilder.context queue fill_val fill_event": () => undefined,
  "BufferBuilder.build": ([{ value }], call, interpreter) => {
    const builder = new Builder(interpreter, value);
    return createBuffer(interpreter, call, [builder.get("length"), builder.get("flags"), builder.get("host")]);
  },
  "Buffer.new": ([, flags, size, slice], call, interpreter) => createBuffer(interpreter, call, [size, flags, slice]),
  create_buffer: ([, flags, size, slice], call, interpreter) =>
    createBuffer(interpreter, call, [size, flags, slice], 1),
  "Buffer.from_gl_buffer from_d3d11_buffer": (_, call, interpreter) => createBuffer(interpreter, call, []),
  "Buffer.create_sub_buffer": ([parent, flags, origin, size], call, interpreter) =>
    subBuffer(interpreter, call, [parent, flags, lengthIn(interpreter, origin), lengthIn(interpreter, size)]),
  "Buffer.len": ([buffer], call, interpreter) => elementCountOf(interpreter, buffer, call),
  "Buffer.as_core": () => undefined,

  "Buffer.cmd map copy": ([buffer], call, interpreter) => startCommand(interpreter, call, [buffer]),
  "Buffer.read write": ([buffer, slice], call, interpreter) => startCommand(interpreter, call, [buffer, slice]),
  "BufferCmd.read write": ([{ value }], { name, args }, interpreter) => {
    const builder = new Builder(interpreter, value);
    builder.set("host", args[1]);
    builder.set("direction", { value: numberValue(Number(name === "write")) });
  },
  "BufferCmd.len": setter("length"),
  "BufferCmd.offset": setter("offset"),
  "BufferCmd.rect src_offset dst_offset": forgetter("direction"),
  "BufferCmd.queue block ewait enew fill copy map": () => undefined,
  "BufferCmd.enq enq_async": ([{ value }], call, interpreter) => {
    runCommand(new Builder(interpreter, value), call);
    return interpreter.unknown("what a buffer holds is not known", call.place);
  },
  "enqueue_read_buffer enqueue_write_buffer": ([, memory, , offset, slice], call, interpreter) => {
    const [element, direction] = [typeArgument(call), call.name.includes("write") ? "upload" : "download"] as const;
    transferSlice(interpreter, call, {
      memory: memory.value,
      direction,
      element,
      slice,
      offset: inBytes(interpreter, offset, element),
    });
  },

  "Image.builder": newBuilder,
  "ImageBuilder.new": newBuilder,
  "Image.as_core": () => undefined,
  "ImageBuilder.flags": setter("flags"),
  "ImageBuilder.channel_order": setter("order"),
  "ImageBuilder.channel_data_type": setter("channels"),
  "ImageBuilder.image_type": setter("shape"),
  "ImageBuilder.dims": setter("length"),
  "ImageBuilder.copy_host_slice use_host_slice host_data": setter("host"),
  "ImageBuilder.image_format": forgetter("order", "channels"),
  "ImageBuilder.image_desc": forgetter("shape", "length"),
  "ImageBuilder.context queue array_size row_pitch_bytes slc_pitch_bytes": () => undefined,
  "ImageBuilder.build": ([{ value }], call, interpreter) => buildImage(new Builder(interpreter, value), call),
};
