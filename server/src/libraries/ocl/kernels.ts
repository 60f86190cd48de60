// ocl's programs, `ProQue`, and kernels with their builders. An argument is bound where the builder is given it.
import { groupBy, remember } from "../../base/collections";
import type { Cell } from "../../trace/cell";
import type { Call, Interpreter, Operand } from "../../trace/library";
import {
  type Handle,
  handlesIn,
  integerOf,
  keyOf,
  numberValue,
  optionsOf,
  quantityOf,
  type Single,
  singleOf,
  unset,
  type Value,
} from "../../trace/values";
import { libraryNameOf } from "../../trace/types";
import {
  allocate,
  bind,
  type BindRequest,
  createKernel,
  createProgram,
  extentsOf,
  kernelsIn,
  launch,
  localValue,
  type Ranges,
  rangeValue,
} from "../opencl";
import { isEverCalled } from "../own-code";
import type { LibraryContext } from "../registration";
import { asBorrowed, boundValueOf, closeArguments, extentsIn, inBytes, takeIndex } from "../rust-opencl";
import { Builder, builderSort, newBuilder, setter } from "../rust-opencl/builder";
import { type Model, typeArgument } from "../rust-std/model";

/** What a built kernel keeps of its builder. */
interface Built extends Ranges {
  /** The indices that each argument's name may have. */
  readonly names?: ReadonlyMap<string, readonly (number | undefined)[]>;
  /** It has too few arguments, so it is never launched. */
  readonly isRefused?: boolean;
}

/** What a builder was given on any path. */
interface History {
  readonly names: Map<string, (number | undefined)[]>;
  /** The arguments that came before the kernel's name. */
  readonly waiting: ((kernel: Value) => void)[];
}

const histories: WeakMap<Cell, History> = new WeakMap();

function historiesOf({ interpreter, state }: Builder): History[] {
  const cells = state ? interpreter.heap.locationsOf(state) : [];
  return cells.map((cell) => remember(histories, cell, (): History => ({ names: new Map(), waiting: [] })));
}

function builtOf(kernel: Single | undefined): Built {
  return (kernel?.kind === "handle" && (kernel.data as { built?: Built } | undefined)?.built) || {};
}

/** Its program, or its default size. */
export function partOfProQue(interpreter: Interpreter, { value }: Operand, part: "program" | "size"): Operand {
  const parts = optionsOf(value).map(({ value: one }) =>
    one.kind === "handle" && one.sort === "ProQue" ? (one.data as Record<string, Value>)[part] : one,
  );
  const isStale = part === "size" && isEverCalled(interpreter, "set_dims");
  return {
    value: interpreter.anyOf(
      parts.map((one) => (!isStale && one) || interpreter.unknown("the size of a `ProQue` is not known", undefined)),
    ),
  };
}

/** A size in several dimensions as one value. */
function asRange(interpreter: Interpreter, size: Operand | undefined): Operand | undefined {
  const extents = rangeIn(interpreter, size);
  return size && { value: extents ? rangeValue({ extents }) : interpreter.unknown("a size is not known", size.place) };
}

export function rangeIn(interpreter: Interpreter, size: Operand | undefined): readonly Value[] | undefined {
  return singleOf(size?.value)?.kind === "handle" ? extentsOf(size) : extentsIn(interpreter, size);
}

function proQue(interpreter: Interpreter, program: Value, size: Operand | undefined): Handle {
  const data = { program, size: asRange(interpreter, size)?.value };
  return { kind: "handle", sort: "ProQue", key: `ProQue ${keyOf(program)} ${data.size && keyOf(data.size)}`, data };
}

/** It is made when it is first needed, as the program may be given after the name. */
function kernelOf(builder: Builder, call: Call): Value | undefined {
  const [made, name] = [builder.get("kernel"), builder.get("name")];
  if (!name || (made && !optionsOf(made.value).some(({ value }) => value.kind === "null"))) return made?.value;
  const place = name.place ?? call.place;
  const kernel = createKernel(
    builder.interpreter,
    { ...call, place, namePlace: place },
    { program: builder.get("program")?.value, name },
  );
  builder.set("kernel", { value: kernel });
  for (const { waiting } of historiesOf(builder)) for (const work of waiting) work(kernel);
  return kernel;
}

function addArgument(
  interpreter: Interpreter,
  call: Call,
  request: Pick<BindRequest, "value" | "sends">,
  label?: Operand,
): void {
  const builder = new Builder(interpreter, call.args[0]?.value ?? unset);
  const [kernel, index] = [kernelOf(builder, call), takeIndex(builder)];
  const name = singleOf(label?.value);
  const work = (made: Value): void => bind(interpreter, call, { ...request, kernel: made, index });
  for (const { names, waiting } of historiesOf(builder)) {
    if (name?.kind === "text")
      remember(names, name.text, () => []).push(...optionsOf(index.value).map(({ value }) => integerOf(value)));
    if (!kernel) waiting.push(work);
  }
  if (kernel) work(kernel);
}

/** ocl refuses to build a kernel with too few arguments, which is then the place of that fault. */
function build(builder: Builder, call: Call, context: LibraryContext): Value {
  const { interpreter } = builder;
  const kernel = kernelOf(builder, call) ?? interpreter.unknown("the builder is given no name", call.place);
  const count = closeArguments(builder, kernel);
  const [only, other] = kernelsIn(kernel);
  const isRefused = only && !other && count !== undefined && count < (context.parameterNamesOf(only)?.length ?? 0);
  if (isRefused) launch(interpreter, call, { kernel: { value: kernel } });
  const [extents, local] = [rangeIn(interpreter, builder.get("global")), rangeIn(interpreter, builder.get("local"))];
  const built: Built = {
    names: new Map(historiesOf(builder).flatMap(({ names }) => [...names])),
    extents,
    local,
    isRefused,
  };
  return interpreter.map(kernel, (one) =>
    one.kind === "handle" ? { ...one, data: { ...(one.data as object), built } } : one,
  );
}

/** By index, or by the name that the builder gave it, whose index may differ from kernel to kernel. */
function setArgument(
  interpreter: Interpreter,
  call: Call,
  [kernels, key]: readonly [Value, Operand],
  request: Pick<BindRequest, "value" | "sends">,
): void {
  if (!optionsOf(key.value).some(({ value }) => value.kind === "text"))
    return bind(interpreter, call, { ...request, kernel: kernels, index: key });
  const name = singleOf(key.value);
  const indicesIn = (kernel: Single): readonly (number | undefined)[] =>
    builtOf(kernel).names?.get(name?.kind === "text" ? name.text : "") ?? [undefined];
  const options = optionsOf(kernels).flatMap(({ value }) => (value.kind === "null" ? [] : value));
  for (const group of groupBy(options, (kernel) => [indicesIn(kernel).join()]).values()) {
    const unknown = interpreter.unknown("the kernel is not seen to have an argument of that name", key.place, group);
    const indices = indicesIn(group[0] ?? unset).map((index) => (index === undefined ? unknown : numberValue(index)));
    const kernel = interpreter.map(kernels, (one) => (group.includes(one) ? one : unset));
    bind(interpreter, call, {
      ...request,
      kernel,
      index: { value: interpreter.anyOf(indices), provenance: key.provenance },
    });
  }
}

/** What an `ArgVal` was made from. */
function argumentIn(interpreter: Interpreter, call: Call, value: Operand): Pick<BindRequest, "value" | "sends"> {
  const isWrapped = handlesIn(value.value, builderSort).length > 0;
  const given = (isWrapped && new Builder(interpreter, value.value).get("host")) || value;
  // This is how a program has a kernel read a buffer as another type.
  if (call.name === "set_arg_unchecked" && libraryNameOf(given.type) === "ocl::Buffer")
    return { value: given, sends: { kind: "memory", keys: [keyOf(allocate(interpreter, call, {}))] } };
  const isBorrowed = isWrapped || typeArgument(call)?.kind === "pointer";
  const sends = boundValueOf(interpreter, call, isBorrowed ? asBorrowed(given) : given);
  const isTypeChecked = sends.kind === "memory" && !isWrapped && !isEverCalled(interpreter, "disable_arg_type_check");
  return { value: given, sends: isTypeChecked ? { ...sends, isTypeChecked } : sends };
}

function enqueue(interpreter: Interpreter, call: Call, kernel: Operand, command?: Builder): void {
  const single = singleOf(kernel.value);
  const built = builtOf(single);
  if (built.isRefused) return;
  const defaults = isEverCalled(interpreter, "set_default_global_work_size", "set_default_local_work_size")
    ? {}
    : built;
  const [global, local] = [command?.get("global"), command?.get("local")];
  launch(interpreter, call, {
    kernel,
    extents: global ? rangeIn(interpreter, global) : defaults.extents,
    local: local ? rangeIn(interpreter, local) : defaults.local,
  });
}

export function kernelModels(context: LibraryContext): Record<string, Model> {
  const start = (interpreter: Interpreter, call: Call, name?: Operand, program?: Operand, global?: Operand): Value =>
    Builder.make(interpreter, call, { name, program, global }, true);
  /** Before 0.17 a kernel was its own builder. */
  const finished = (interpreter: Interpreter, call: Call, kernel: Operand): Operand =>
    handlesIn(kernel.value, builderSort).length > 0
      ? { ...kernel, value: build(new Builder(interpreter, kernel.value), call, context) }
      : kernel;
  const sizeSetter =
    (name: "global" | "local"): Model =>
    ([builder, size], _, interpreter) =>
      new Builder(interpreter, builder.value).set(name, asRange(interpreter, size));
  const command: Model = ([kernel], call, interpreter) =>
    Builder.make(interpreter, call, { kernel: finished(interpreter, call, kernel) });
  const enqueueKernel: Model = ([kernel], call, interpreter) =>
    enqueue(interpreter, call, finished(interpreter, call, kernel));
  const programOf: Model = ([builder], call, interpreter) =>
    createProgram(interpreter, call, new Builder(interpreter, builder.value).get("program")?.value);
  const localMemory = (interpreter: Interpreter, call: Call, length: Operand): Operand => ({
    ...length,
    value: localValue(quantityOf(inBytes(interpreter, length, typeArgument(call))?.value), undefined),
    cell: undefined,
  });
  return {
    "Program.builder": newBuilder,
    "ProQue.builder": newBuilder,
    "ProgramBuilder.new": newBuilder,
    "ProQueBuilder.new": newBuilder,
    "ProgramBuilder.src source src_file source_file": setter("program"),
    "ProgramBuilder.devices cmplr_def cmplr_opt bo binaries il": () => undefined,
    "ProgramBuilder.build": programOf,
    "Program.with_source": ([, sources], call, interpreter) => createProgram(interpreter, call, sources.value),
    create_program_with_source: ([, sources], call, interpreter) => createProgram(interpreter, call, sources.value),
    "Program.with_binary with_il": (_, call, interpreter) => createProgram(interpreter, call),
    "ProQueBuilder.src": setter("program"),
    "ProQueBuilder.prog_bldr": ([builder, other], _, interpreter) =>
      new Builder(interpreter, builder.value).set("program", new Builder(interpreter, other.value).get("program")),
    "ProQueBuilder.dims": sizeSetter("global"),
    "ProQueBuilder.platform context device queue_properties": () => undefined,
    "ProQueBuilder.build": ([{ value }], call, interpreter) => {
      const builder = new Builder(interpreter, value);
      return proQue(
        interpreter,
        createProgram(interpreter, call, builder.get("program")?.value),
        builder.get("global"),
      );
    },
    "ProQue.new": ([, , program, size], _, interpreter) => proQue(interpreter, program.value, size),
    "ProQue.program": ([queue], _, interpreter) => partOfProQue(interpreter, queue, "program"),
    "ProQue.kernel_builder create_kernel": ([queue, name], call, interpreter) =>
      start(
        interpreter,
        call,
        name,
        partOfProQue(interpreter, queue, "program"),
        partOfProQue(interpreter, queue, "size"),
      ),

    "Kernel.builder": (_, call, interpreter) => start(interpreter, call),
    "KernelBuilder.new": (_, call, interpreter) => start(interpreter, call),
    "Kernel.new": ([name, program], call, interpreter) => start(interpreter, call, name, program),
    "KernelBuilder.program": setter("program"),
    "KernelBuilder.name": ([{ value }, name], _, interpreter) => {
      const builder = new Builder(interpreter, value);
      builder.set("name", name);
      builder.set("kernel", undefined);
    },
    "KernelBuilder.global_work_size gws": sizeSetter("global"),
    "KernelBuilder.local_work_size lws": sizeSetter("local"),
    "KernelBuilder.queue global_work_offset gwo disable_arg_type_check disable_mem_arg_retention": () => undefined,
    "KernelBuilder.arg arg_buf arg_img arg_scl arg_vec": ([, value], call, interpreter) =>
      addArgument(interpreter, call, argumentIn(interpreter, call, value)),
    "KernelBuilder.arg_named arg_buf_named arg_img_named arg_scl_named arg_vec_named": (
      [, name, value],
      call,
      interpreter,
    ) => addArgument(interpreter, call, argumentIn(interpreter, call, value), name),
    "KernelBuilder.arg_sampler arg_smp": ([, value], call, interpreter) =>
      addArgument(interpreter, call, { value, sends: { kind: "sampler" } }),
    "KernelBuilder.arg_sampler_named arg_smp_named": ([, name, value], call, interpreter) =>
      addArgument(interpreter, call, { value, sends: { kind: "sampler" } }, name),
    "KernelBuilder.arg_local arg_loc": ([, length], call, interpreter) =>
      addArgument(interpreter, call, argumentIn(interpreter, call, localMemory(interpreter, call, length))),
    "KernelBuilder.build": ([{ value }], call, interpreter) => build(new Builder(interpreter, value), call, context),

    "Kernel.set_arg set_arg_buf_named set_arg_img_named set_arg_scl_named set_arg_vec_named set_arg_smp_named set_arg_sampler_named set_arg_unchecked":
      ([kernel, key, value], call, interpreter) =>
        setArgument(
          interpreter,
          call,
          [finished(interpreter, call, kernel).value, key],
          argumentIn(interpreter, call, value),
        ),
    // The name serves wherever its index does.
    "Kernel.named_arg_idx": ([, name]) => name.value,
    "Kernel.as_core set_default_global_work_size set_default_local_work_size": () => undefined,
    "Kernel.cmd": command,
    "KernelBuilder.cmd": command,
    "Kernel.enq": enqueueKernel,
    "KernelBuilder.enq": enqueueKernel,
    "KernelCmd.global_work_size gws": sizeSetter("global"),
    "KernelCmd.local_work_size lws": sizeSetter("local"),
    "KernelCmd.global_work_offset gwo queue ewait enew": () => undefined,
    "KernelCmd.enq": ([{ value }], call, interpreter) => {
      const builder = new Builder(interpreter, value);
      enqueue(interpreter, call, builder.get("kernel") ?? { value: unset }, builder);
    },

    create_kernel: ([program, name], call, interpreter) =>
      createKernel(interpreter, call, { program: program.value, name }),
    "ArgVal.mem sampler scalar vector primitive": ([host], call, interpreter) =>
      Builder.make(interpreter, call, { host }),
    "ArgVal.local": ([length], call, interpreter) =>
      Builder.make(interpreter, call, { host: localMemory(interpreter, call, length) }),
    set_kernel_arg: ([kernel, index, value], call, interpreter) =>
      bind(interpreter, call, { ...argumentIn(interpreter, call, value), kernel: kernel.value, index }),
    enqueue_kernel: ([, kernel], call, interpreter) => launch(interpreter, call, { kernel }),
  };
}
