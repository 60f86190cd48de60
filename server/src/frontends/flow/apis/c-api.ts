// The OpenCL C API. JOCL has the same functions with the same parameters, so Java uses this model too.
import type { Api, Call } from "../api";
import type { Machine } from "../machine";
import { type Value, integerOf, quantityOf, unknownValue } from "../values";
import { boundPointee, copy } from "./host-memory";

type Model = (call: Call, machine: Machine) => Value | void;

function createBuffer(call: Call, machine: Machine, sizeAt: number): Value {
  const [size, host] = call.args.slice(sizeAt);
  const buffer = machine.facts.buffer(call, quantityOf(size?.value));
  copy(machine, call, { buffer, direction: "upload", host, size });
  return buffer;
}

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
  const count = integerOf(dimensions?.value) ?? 0;
  const extents =
    global && count > 0 ? [0, 1, 2].slice(0, count).map((axis) => machine.elementAt(global, axis).value) : undefined;
  if (kernel) machine.facts.launch(call, kernel.value, extents, kernel);
}

/** By name, without the `cl`. */
const models: ReadonlyMap<string, Model> = new Map<string, Model>(
  Object.entries({
    CreateProgramWithSource: (_, { facts }) => facts.program(),
    CreateKernel: (call, { facts }) => facts.kernel(call, call.args[0]?.value, call.args[1]?.value),
    CreateBuffer: (call, machine) => createBuffer(call, machine, 2),
    CreateBufferWithProperties: (call, machine) => createBuffer(call, machine, 3),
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

/** The mapped memory tells what the buffer holds once it is given a type. */
export function mapBuffer(call: Call, machine: Machine, buffer: Value | undefined): Value {
  return machine.newObject(call.place, {
    onTyped: (type) => machine.facts.fill(buffer ?? unknownValue(), { type, evidence: "upload", place: call.place }),
  });
}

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
