// The functions of the C API for buffers, images, samplers and shared virtual memory.
import type { Transfer } from "../../model/host-facts";
import { numberValue, unset } from "../../trace/values";
import {
  allocate,
  allocateShared,
  createBuffer,
  createImage,
  createSubBuffer,
  extentsAt,
  formatAt,
  needCopyRanges,
  needRange,
  regionAt,
  shapeAt,
  transferImage,
  mapMemory,
  samplerValue,
  transfer,
  transferRect,
} from "../opencl";
import { creating, type Model } from "./model";

function copying(direction: Transfer["direction"]): Model {
  return {
    arity: 9,
    isEntry: true,
    run(call, interpreter) {
      const [, buffer, , offset, size, host] = call.args;
      transfer(interpreter, call, { memory: buffer?.value ?? unset, direction, host, size, offset });
    },
  };
}

function copyingRect(direction: Transfer["direction"]): Model {
  return {
    arity: 14,
    isEntry: true,
    run: (call, interpreter) =>
      transferRect(interpreter, call, call.args[1]?.value ?? unset, direction, call.args.slice(6)),
  };
}

function describedImage(arity: number): Model {
  return creating(arity, (call, interpreter) => {
    const [flags, format, description, host] = call.args.slice(-5);
    const shape = shapeAt(interpreter, description);
    return createImage(interpreter, call, { flags, format: formatAt(interpreter, format), ...shape, host });
  });
}

function sizedImage(arity: number, dimensions: number): Model {
  return creating(arity, (call, interpreter) => {
    const [, flags, format, ...rest] = call.args;
    const [type, extents] = [`image${dimensions}d_t`, rest.slice(0, dimensions).map(({ value }) => value)];
    return createImage(interpreter, call, {
      flags,
      format: formatAt(interpreter, format),
      type,
      extents,
      host: rest.at(-2),
    });
  });
}

/** Its format is that of an OpenGL object. */
function sharedImage(arity: number): Model {
  return creating(arity, (call, interpreter) => createImage(interpreter, call, { flags: call.args[1] }));
}

const copyingImage: Model = {
  arity: 11,
  run(call, interpreter) {
    const [, image, , , region, , , host] = call.args;
    transferImage(interpreter, call, image, {
      extents: extentsAt(interpreter, region, { value: numberValue(3) }),
      host,
    });
    if (host && call.name.includes("Read")) interpreter.skipInert({ ...call, receiver: undefined, args: [host] });
  },
};

export const memoryFunctions: Readonly<Record<string, Model>> = {
  CreateBuffer: creating(5, (call, interpreter) => createBuffer(interpreter, call, call.args.slice(1)), true),
  CreateBufferWithProperties: creating(
    6,
    (call, interpreter) => createBuffer(interpreter, call, call.args.slice(2)),
    true,
  ),
  CreateSubBuffer: creating(5, (call, interpreter) =>
    createSubBuffer(interpreter, call, [...call.args.slice(0, 2), ...regionAt(interpreter, call.args[3])]),
  ),
  CreateFromGLBuffer: creating(4, (call, interpreter) => allocate(interpreter, call, { flags: call.args[1] })),
  CreateImage: describedImage(6),
  CreateImageWithProperties: describedImage(7),
  CreateImage2D: sizedImage(8, 2),
  CreateImage3D: sizedImage(10, 3),
  CreateFromGLTexture: sharedImage(6),
  CreateFromGLTexture2D: sharedImage(6),
  CreateFromGLTexture3D: sharedImage(6),
  CreateFromGLRenderbuffer: sharedImage(4),
  EnqueueWriteImage: copyingImage,
  EnqueueReadImage: copyingImage,
  EnqueueCopyBuffer: { arity: 9, run: (call, interpreter) => needCopyRanges(interpreter, call, call.args.slice(1)) },
  EnqueueFillBuffer: {
    arity: 9,
    run: (call, interpreter) => needRange(interpreter, call, [call.args[1], ...call.args.slice(4)]),
  },
  CreateSampler: creating(5, () => samplerValue),
  CreateSamplerWithProperties: creating(3, () => samplerValue),
  SVMAlloc: { arity: 4, run: (call, interpreter) => allocateShared(interpreter, call.args[2]?.value) },
  EnqueueWriteBuffer: copying("upload"),
  EnqueueReadBuffer: copying("download"),
  EnqueueWriteBufferRect: copyingRect("upload"),
  EnqueueReadBufferRect: copyingRect("download"),
  EnqueueMapBuffer: creating(
    10,
    (call, interpreter) => {
      needRange(interpreter, call, [call.args[1], ...call.args.slice(4)]);
      return mapMemory(interpreter, call, call.args[1]?.value ?? unset);
    },
    true,
  ),
};
