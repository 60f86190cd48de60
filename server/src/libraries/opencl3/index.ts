// The crate opencl3, and the C API as cl-sys and opencl-sys declare it. A buffer's length counts elements; offsets and the
// size of local memory count bytes.
import type { BoundValue } from "../../model/host-facts";
import type { Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf } from "../../trace/types";
import { numberValue, quantityOf, unset, type Value } from "../../trace/values";
import { cApi } from "../c-api";
import {
  bind,
  type BindRequest,
  bindShared,
  constantNamed,
  copyKernel,
  createImage,
  createKernel,
  createKernels,
  createProgram,
  extentsAt,
  extentsOf,
  formatAt,
  kernelInfo,
  launch,
  needCopyRanges,
  needRange,
  rangeValue,
  shapeAt,
  transfer,
} from "../opencl";
import type { LibraryContext, LibrarySet } from "../registration";
import {
  asBorrowed,
  boundValueOf,
  closeArguments,
  elementCountOf,
  extentsIn,
  inBytes,
  loseCount,
  subBuffer,
  takeIndex,
  transferSlice,
  typedBuffer,
} from "../rust-opencl";
import { Builder } from "../rust-opencl/builder";
import { type Model, modelsOf, runModel, typeArgument } from "../rust-std/model";

type Slot = Pick<BindRequest, "kernel" | "index">;

/** `set_arg` copies the bytes behind its reference. Those of another reference or of a `Vec` are only an address. */
function bindBytes(interpreter: Interpreter, call: Call, slot: Slot, value: Operand): void {
  const type = bareOf(typeArgument(call));
  const isAddress =
    (type?.kind === "pointer" && type.isReference) || (type?.kind === "library" && type.role === "container");
  const sends: BoundValue = isAddress ? { kind: "host-address" } : boundValueOf(interpreter, call, asBorrowed(value));
  bind(interpreter, call, { ...slot, value, sends });
}

function bindLocal(interpreter: Interpreter, call: Call, slot: Slot, value: Operand): void {
  bind(interpreter, call, {
    ...slot,
    value,
    sends: { kind: "local", bytes: quantityOf(value.value), size: value.place },
  });
}

function nextSlot(interpreter: Interpreter, { value }: Operand): Slot {
  const builder = new Builder(interpreter, value);
  return { kernel: builder.get("kernel")?.value ?? unset, index: takeIndex(builder) };
}

/** Each call of the singular form adds a dimension. */
function sizeSetter(name: "global" | "local"): Model {
  return ([{ value }, size], call, interpreter) => {
    const builder = new Builder(interpreter, value);
    const [before, given] = [call.name.endsWith("s") ? [] : sizesOf(builder, name), extentsIn(interpreter, size)];
    builder.set(name, { value: rangeValue({ extents: before && given && [...before, ...given] }) });
  };
}

function sizesOf(builder: Builder, name: "global" | "local"): readonly Value[] | undefined {
  const kept = builder.get(name);
  return !kept ? [] : kept.value.kind === "handle" ? extentsOf(kept) : undefined;
}

function createBuffer(interpreter: Interpreter, call: Call, [flags, count, host]: readonly Operand[]): Value {
  const element = typeArgument(call);
  const memory = typedBuffer(interpreter, call, element, [count, flags]);
  transfer(interpreter, call, { memory, direction: "upload", host, size: inBytes(interpreter, count, element) });
  return memory;
}

function table(context: LibraryContext): Record<string, Model> {
  const info =
    (name: string): Model =>
    ([kernel], _, interpreter) =>
      kernelInfo(interpreter, context, kernel.value, name);
  return {
    "Program.create_from_source create_from_sources create_and_build_from_source create_and_build_from_sources": (
      [, source],
      call,
      interpreter,
    ) => createProgram(interpreter, call, source.value),
    "Program.create_from_binary create_from_il create_and_build_from_binary create_and_build_from_il": (
      _,
      call,
      interpreter,
    ) => createProgram(interpreter, call),
    create_program_kernels: ([program], call, interpreter) => {
      const container = interpreter.heap.allocate(undefined);
      createKernels(interpreter, call, program.value, { container });
      return interpreter.read(container);
    },
    "Kernel.create": ([program, name], call, interpreter) =>
      createKernel(interpreter, call, { program: program.value, name }),
    "Kernel.new get": () => undefined,
    "Kernel.function_name": info("CL_KERNEL_FUNCTION_NAME"),
    "Kernel.num_args": info("CL_KERNEL_NUM_ARGS"),
    "Kernel.set_arg": ([kernel, index, value], call, interpreter) =>
      bindBytes(interpreter, call, { kernel: kernel.value, index }, value),
    "Kernel.set_arg_local_buffer": ([kernel, index, size], call, interpreter) =>
      bindLocal(interpreter, call, { kernel: kernel.value, index }, size),
    "Kernel.set_arg_svm_pointer": ([kernel, index, value], call, interpreter) =>
      bindShared(interpreter, call, { kernel: kernel.value, index, value }),

    // It must be given every argument, whatever the kernel had before.
    "ExecuteKernel.new": ([kernel], call, interpreter) =>
      Builder.make(interpreter, call, { kernel: { value: copyKernel(interpreter, call, kernel.value) } }, true),
    "ExecuteKernel.set_arg": ([builder, value], call, interpreter) =>
      bindBytes(interpreter, call, nextSlot(interpreter, builder), value),
    "ExecuteKernel.set_arg_local_buffer": ([builder, size], call, interpreter) =>
      bindLocal(interpreter, call, nextSlot(interpreter, builder), size),
    "ExecuteKernel.set_arg_svm": ([builder, value], call, interpreter) =>
      bindShared(interpreter, call, { ...nextSlot(interpreter, builder), value }),
    "ExecuteKernel.set_global_work_size set_global_work_sizes": sizeSetter("global"),
    "ExecuteKernel.set_local_work_size set_local_work_sizes": sizeSetter("local"),
    "ExecuteKernel.set_global_work_offset set_global_work_offsets set_wait_event set_event_wait_list set_exec_info":
      () => undefined,
    "ExecuteKernel.enqueue_nd_range": ([{ value }], call, interpreter) => {
      const builder = new Builder(interpreter, value);
      const [kernel = { value: unset }, local] = [builder.get("kernel"), sizesOf(builder, "local")];
      closeArguments(builder, kernel.value);
      launch(interpreter, call, {
        kernel,
        extents: sizesOf(builder, "global"),
        local: local?.length ? local : undefined,
      });
      // It starts afresh after a launch.
      for (const name of ["count", "global", "local"] as const) builder.set(name, undefined);
      return interpreter.unknown("an event is not followed", call.place);
    },
    "CommandQueue.enqueue_nd_range_kernel": ([, kernel, dimensions, , global, local], call, interpreter) =>
      launch(interpreter, call, {
        kernel,
        extents: extentsAt(interpreter, global, dimensions),
        local: extentsAt(interpreter, local, dimensions),
      }),
    "CommandQueue.enqueue_task": ([, kernel], call, interpreter) => launch(interpreter, call, { kernel, extents: [] }),

    "Buffer.create": (args, call, interpreter) => createBuffer(interpreter, call, args.slice(1)),
    "Buffer.create_with_properties": (args, call, interpreter) => createBuffer(interpreter, call, args.slice(2)),
    "Buffer.create_from_gl_buffer": ([, flags], call, interpreter) =>
      typedBuffer(interpreter, call, typeArgument(call), [undefined, flags]),
    "Buffer.create_sub_buffer": (args, call, interpreter) => subBuffer(interpreter, call, args),
    "Buffer.size": ([buffer], call, interpreter) =>
      inBytes(interpreter, { value: elementCountOf(interpreter, buffer, call) }, typeArgument(call)),
    "Buffer.get get_mut": () => undefined,
    "Image.get get_mut": () => undefined,
    "Sampler.get": () => undefined,
    "Image.create": ([, flags, format, description, host], call, interpreter) =>
      createImage(interpreter, call, {
        flags,
        format: formatAt(interpreter, format),
        ...shapeAt(interpreter, description),
        host,
      }),
    "CommandQueue.enqueue_read_buffer enqueue_write_buffer": (
      [, { value: memory }, , offset, slice],
      call,
      interpreter,
    ) =>
      transferSlice(interpreter, call, {
        memory,
        direction: call.name.includes("write") ? "upload" : "download",
        element: typeArgument(call),
        slice,
        offset,
      }),
    "CommandQueue.enqueue_fill_buffer": ([, buffer, , offset, size], call, interpreter) =>
      needRange(interpreter, call, [buffer, offset, size]),
    "CommandQueue.enqueue_copy_buffer": (args, call, interpreter) => needCopyRanges(interpreter, call, args.slice(1)),
  };
}

function opencl3(context: LibraryContext): Library {
  const [models, api] = [modelsOf("opencl3", table(context)), cApi(context)];
  return {
    ...api,
    entryNames: [
      ...(api.entryNames ?? []),
      "Kernel",
      "ExecuteKernel",
      "create_program_kernels",
      "set_arg",
      "set_arg_local_buffer",
      "set_arg_svm_pointer",
      "enqueue_nd_range_kernel",
    ],
    call: (call, interpreter) =>
      runModel(models.get(call.path), call, interpreter) ??
      (/^cl[A-Z]/.test(call.name) ? api.call?.(call, interpreter) : undefined),
    symbol(path, place, interpreter) {
      const name = path.replace(/^opencl3::/, "");
      const value = constantNamed(name);
      return value === undefined ? api.symbol?.(name, place, interpreter) : numberValue(value);
    },
    escape: loseCount,
  };
}

export const opencl3Library: LibrarySet = {
  language: "rust",
  usedIf: ["opencl3", "cl3", "opencl_sys", "cl_sys", "clSetKernelArg"],
  make: (context) => [opencl3(context)],
};
