// The OpenCL C API. JOCL has the same functions with the same parameters, so Java uses this model too.
import type { Api, Call } from "../../trace/previous/api";
import type { Machine } from "../../trace/previous/machine";
import { type Value, unknownValue } from "../../trace/previous/values";
import { boundPointee, copy, createBuffer, extentsAt, mapBuffer } from "./host-memory";

type Model = (call: Call, machine: Machine) => Value | void;

function transfer(direction: "upload" | "download"): Model {
  return (call, machine) => {
    const [, buffer, , , size, host] = call.args;
    if (buffer) copy(machine, call, { buffer: buffer.value, direction, host, size });
  };
}

/** A region has no one size, so this tells only what the buffer holds. */
function regionTransfer(direction: "upload" | "download"): Model {
  return (call, machine) => {
    const [buffer, host] = [call.args[1], call.args[10]];
    if (buffer) copy(machine, call, { buffer: buffer.value, direction, host });
  };
}

function launch(call: Call, machine: Machine): void {
  const [, kernel, dimensions, , global] = call.args;
  if (kernel) machine.facts.launch(call, kernel.value, extentsAt(machine, global, dimensions), kernel);
}

/** By name, without the `cl`. */
const models: ReadonlyMap<string, Model> = new Map<string, Model>(
  Object.entries({
    CreateProgramWithSource: (_, { facts }) => facts.program(),
    CreateKernel: (call, { facts }) => facts.kernel(call, call.args[0]?.value, call.args[1]?.value),
    CreateBuffer: (call, machine) => createBuffer(call, machine, call.args[2], call.args[3]),
    CreateBufferWithProperties: (call, machine) => createBuffer(call, machine, call.args[3], call.args[4]),
    CreateSubBuffer: (call, { facts }) => facts.buffer(call),
    CreateFromGLBuffer: (call, { facts }) => facts.buffer(call),
    CreateImage: () => ({ kind: "image" }),
    CreateImage2D: () => ({ kind: "image" }),
    CreateImage3D: () => ({ kind: "image" }),
    CreateSampler: () => ({ kind: "sampler" }),
    EnqueueWriteBuffer: transfer("upload"),
    EnqueueReadBuffer: transfer("download"),
    EnqueueWriteBufferRect: regionTransfer("upload"),
    EnqueueReadBufferRect: regionTransfer("download"),
    EnqueueMapBuffer: (call, machine) => mapBuffer(call, machine, call.args[1]?.value),
    EnqueueNDRangeKernel: launch,
    EnqueueTask: (call, { facts }) => facts.launch(call, call.args[1]?.value ?? unknownValue(), [], call.args[1]),
    CloneKernel: (call, { facts }) => facts.escape(call.args[0]?.value ?? unknownValue()),
    SetKernelArg(call, machine) {
      const [kernel, index, size, value] = call.args;
      if (!kernel || !value) return;
      machine.facts.bind(call, { kernel: kernel.value, index, size, value, argument: boundPointee(machine, value) });
    },
    SetKernelArgSVMPointer(call, { facts }) {
      const [kernel, index, value] = call.args;
      if (kernel) facts.bind(call, { kernel: kernel.value, index, value, argument: { kind: "unknown" } });
    },
  } satisfies Record<string, Model>),
);

export const cApi: Api = {
  call(call, machine) {
    // Loaders such as clew reach the same functions through pointers.
    const name = /^(?:cl|__clew)([A-Z]\w+)$/.exec(call.name)?.[1];
    if (name === undefined) return undefined;
    const model = models.get(name);
    if (model) return model(call, machine) ?? unknownValue();
    if (!/^(Retain|Release|Get|SetKernelExecInfo|Enqueue|Build|Finish|Flush|Wait)/.test(name)) return undefined;
    // None of these binds an argument, though some write through their pointers.
    machine.loseTrack({
      ...call,
      receiver: undefined,
      args: call.args.filter(({ value }) => value.kind === "pointer"),
    });
    return unknownValue();
  },
};
