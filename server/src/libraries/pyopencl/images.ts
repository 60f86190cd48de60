// PyOpenCL's images, and its classes of constants.
import { constantOf, sizeOf, times } from "../../model/quantity";
import { argumentOf, type Call, type Interpreter, type Operand } from "../../trace/library";
import { integerOf, numberValue, singleOf, type Value } from "../../trace/values";
import { arrayIn, shapeOf } from "../numpy/arrays";
import { codeOf } from "../numpy/promotion";
import { constantValue, createImage, pixelFormatOf } from "../opencl";
import type { PixelFormat } from "../opencl/constants";

const prefixes: Readonly<Record<string, string>> = { mem_flags: "CL_MEM_", channel_order: "CL_", channel_type: "CL_" };

/** As `pyopencl.mem_flags.READ_ONLY`. */
export function constantAt(path: string): Value | undefined {
  const [, group = "", name] = /^pyopencl\.(mem_flags|channel_order|channel_type)\.(\w+)$/.exec(path) ?? [];
  return name === undefined ? undefined : constantValue(`${prefixes[group]}${name}`);
}

export function imageFormat(call: Call): Value {
  const data = pixelFormatOf(argumentOf(call, 0, "channel_order")?.value, argumentOf(call, 1, "channel_type")?.value);
  return { kind: "handle", sort: "format", key: `${data.channelType} ${data.pixelSize}`, data, isData: true };
}

function isGiven(operand: Operand | undefined): boolean {
  return operand !== undefined && integerOf(operand.value) !== 0;
}

/** `Image` and `create_image`. */
export function describedImage(call: Call, interpreter: Interpreter): Value {
  const given = singleOf(argumentOf(call, 2, "format")?.value);
  const format = given?.kind === "handle" && given.sort === "format" ? (given.data as PixelFormat) : undefined;
  const [lengths, host] = [argumentOf(call, 3, "shape"), argumentOf(call, 5, "hostbuf")];
  const { shape } = shapeOf(interpreter, lengths, call.place);
  const isPlain = !isGiven(argumentOf(call, 6, "is_array")) && !argumentOf(call, 7, "buffer");
  const { dtype, size, mayBeMany } = arrayIn(host?.value) ?? {};
  const room = dtype && size && !mayBeMany ? times(size, sizeOf(dtype)) : undefined;
  return createImage(interpreter, call, {
    flags: argumentOf(call, 1, "flags"),
    format,
    type: shape && isPlain ? `image${shape.length}d_t` : undefined,
    extents: shape?.map((quantity) => numberValue(quantity)),
    host: room && host,
    room,
  });
}

/** The format follows from the array's dtype. */
export function imageFromArray(call: Call, interpreter: Interpreter): Value {
  const { dtype, shape } = arrayIn(argumentOf(call, 1, "ary")?.value) ?? {};
  const [kind = "", size] = codeOf(dtype) ?? "";
  const [mode, normalises] = [argumentOf(call, 3, "mode")?.value, argumentOf(call, 4, "norm_int")];
  const integers =
    !normalises || integerOf(normalises.value) === 0
      ? ["SIGNED", "UNSIGNED"]
      : integerOf(normalises.value)
        ? ["SNORM", "UNORM"]
        : [];
  const name =
    kind === "f" ? (size === "2" ? "HALF_FLOAT" : "FLOAT") : `${integers["iu".indexOf(kind)]}_INT${8 * Number(size)}`;
  const access = !mode ? "READ_ONLY" : mode.kind === "text" ? (mode.text === "r" ? "READ_ONLY" : "WRITE_ONLY") : "";
  const flags = constantValue(`CL_MEM_${access}`);
  const channels = integerOf(argumentOf(call, 2, "num_channels")?.value);
  const hasChannelAxis = channels !== undefined && channels > 1 && constantOf(shape?.at(-1)) === channels;
  return createImage(interpreter, call, {
    flags: flags && { value: flags },
    format: pixelFormatOf(undefined, constantValue(`CL_${name}`)),
    type: shape && hasChannelAxis ? `image${shape.length - 1}d_t` : undefined,
  });
}
