// The functions of the C API for buffers, images, samplers and shared virtual memory.
import type { Transfer } from "../../model/host-facts";
import { unset } from "../../trace/values";
import {
  allocate,
  allocateShared,
  createBuffer,
  imageValue,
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

export const memoryFunctions: Readonly<Record<string, Model>> = {
  CreateBuffer: creating(5, (call, interpreter) => createBuffer(interpreter, call, call.args[2], call.args[3]), true),
  CreateBufferWithProperties: creating(
    6,
    (call, interpreter) => createBuffer(interpreter, call, call.args[3], call.args[4]),
    true,
  ),
  CreateSubBuffer: creating(5, (call, interpreter) => allocate(interpreter, call, { partOf: call.args[0]?.value })),
  CreateFromGLBuffer: creating(4, (call, interpreter) => allocate(interpreter, call, {})),
  CreateImage: creating(6, () => imageValue),
  CreateImageWithProperties: creating(7, () => imageValue),
  CreateImage2D: creating(8, () => imageValue),
  CreateImage3D: creating(10, () => imageValue),
  CreateFromGLTexture: creating(6, () => imageValue),
  CreateFromGLTexture2D: creating(6, () => imageValue),
  CreateFromGLTexture3D: creating(6, () => imageValue),
  CreateFromGLRenderbuffer: creating(4, () => imageValue),
  CreateSampler: creating(5, () => samplerValue),
  CreateSamplerWithProperties: creating(3, () => samplerValue),
  SVMAlloc: { arity: 4, run: (call, interpreter) => allocateShared(interpreter, call.args[2]?.value) },
  EnqueueWriteBuffer: copying("upload"),
  EnqueueReadBuffer: copying("download"),
  EnqueueWriteBufferRect: copyingRect("upload"),
  EnqueueReadBufferRect: copyingRect("download"),
  EnqueueMapBuffer: creating(
    10,
    (call, interpreter) => mapMemory(interpreter, call, call.args[1]?.value ?? unset),
    true,
  ),
};
