// PyOpenCL. A kernel argument is a memory object, a sampler, `LocalMemory`, `None`, or else the bytes of a numpy value.
import type { Elements } from "../../model/bindings";
import { remember } from "../../base/collections";
import { constantOf, sizeOf, times } from "../../model/quantity";
import { type SourceFile, textAt } from "../../base/source";
import type { Type } from "../../model/types";
import type { Api, Call, Operand } from "../../trace/previous/api";
import { argumentOf } from "../../trace/previous/api";
import { boundHandle } from "../c/host-memory";
import type { Machine } from "../../trace/previous/machine";
import type { Cell } from "../../trace/previous/memory";
import type { Bound } from "../../trace/previous/recorder";
import type { Value } from "../../trace/previous/values";
import { integerOf, numberValue, optionsOf, quantityOf, unknownValue } from "../../trace/previous/values";
import { pythonTypes } from "../../languages/python/records";
import { matchedToDevice } from "../../languages/python/matched";
import type { HostArray } from "./arrays";
import { arrayOf, arrayValue, dtypeOf, dtypeValue, elementsOf, shapeOf, typeIn, unknownShape } from "./arrays";

type Model = (call: Call, machine: Machine) => Value | void;

/** Any other attribute of a `Program` is the kernel of that name. */
const programAttribute =
  /^(?:_.*|build|compile|all_kernels|get_(?:build_)?info|int_ptr|set_specialization_constant|binaries|binary_sizes|context|devices|kernel_names|num_(?:devices|kernels)|reference_count|source|il)$/;

interface Habits {
  readonly declaresTypes: boolean;
  /** A host that edits type names in its kernel's text builds other parameters than the file shows. */
  readonly retypesKernels: boolean;
}

const habits: WeakMap<SourceFile, Habits> = new WeakMap();

function habitsOf(source: SourceFile): Habits {
  return remember(habits, source, () => ({
    declaresTypes: /set_(?:scalar_arg_dtypes|arg_types)/.test(source.text),
    retypesKernels: /\.replace\(\s*["'](?:float|double|half|u?int|u?long)\d*\W/.test(source.text),
  }));
}

function fill(machine: Machine, buffer: Value, host: Operand, evidence: Elements["evidence"]): void {
  const array = arrayOf(host.value);
  const elements = array && elementsOf(array, evidence, host.expression.place);
  if (elements) machine.facts.fill(buffer, elements);
  else machine.facts.untraced(host.value);
}

function deviceArray(call: Call, machine: Machine, array: HostArray): Value {
  const buffer = machine.facts.buffer(call, array.dtype && times(array.size, sizeOf(array.dtype)));
  const elements = elementsOf(array, "declaration", call.place);
  if (elements) machine.facts.fill(buffer, elements);
  return arrayValue("device-array", array, buffer);
}

const allocated: Model = (call, machine) =>
  deviceArray(call, machine, {
    ...shapeOf(machine, argumentOf(call, 1, "shape")?.value),
    dtype: dtypeOf(argumentOf(call, 2, "dtype")),
  });

function copied(position: number): Model {
  return (call, machine) => {
    const model = argumentOf(call, position, "ary")?.value ?? unknownValue();
    machine.facts.untraced(model);
    return deviceArray(call, machine, arrayOf(model) ?? unknownShape());
  };
}

function transfer(evidence: Elements["evidence"]): Model {
  return (call, machine) => {
    const [, buffer, host] = call.args;
    if (buffer && host && call.args.length === 3) fill(machine, buffer.value, host, evidence);
  };
}

const models: readonly (readonly [RegExp, Model])[] = [
  [/^Program$/, (_, { facts }) => facts.program()],
  [/^Kernel$/, (call, { facts }) => facts.kernel(call, call.args[0]?.value, argumentOf(call, 1, "name")?.value)],
  [/^LocalMemory$/, () => ({ kind: "local" })],
  [/^(?:Image|create_image|image_from_array|GLTexture)$/, () => ({ kind: "image" })],
  [/^Sampler$/, () => ({ kind: "sampler" })],
  [/^GLBuffer$/, (call, { facts }) => facts.buffer(call)],
  [/^Buffer$/, createBuffer],
  [/^enqueue_copy$/, copy],
  [/^_?enqueue_write_buffer$/, transfer("upload")],
  [/^_?enqueue_read_buffer$/, transfer("download")],
  [/^enqueue_nd_range_kernel$/, (call, machine) => launch(call, machine, argumentOf(call, 1, "kernel")?.value, 2)],
  [/^array\.(?:Array|zeros|empty)$|^clrandom\.rand$/, allocated],
  [/^array\.to_device$/, copied(1)],
  [/^array\.(?:empty|zeros)_like$/, copied(0)],
  [/^tools\.get_or_register_dtype$/, (call) => dtypeValue(dtypeOf(argumentOf(call, 1, "dtype")))],
  [/^tools\.match_dtype_to_c_struct$/, matchedDtype],
];

function createBuffer(call: Call, machine: Machine): Value {
  const host = argumentOf(call, 3, "hostbuf");
  const buffer = machine.facts.buffer(call, quantityOf(argumentOf(call, 2, "size")?.value));
  if (host) fill(machine, buffer, host, "upload");
  return buffer;
}

/** A copy at an offset may be of one part of a buffer that holds several things. */
function copy(call: Call, machine: Machine): void {
  const [target, source] = [argumentOf(call, 1, "dest"), argumentOf(call, 2, "src")];
  if (!target || !source || call.args.some(({ name }) => /offset|origin/.test(name ?? ""))) return;
  if (arrayOf(target.value) || boundHandle({ value: source.value })) fill(machine, source.value, target, "download");
  else fill(machine, target.value, source, "upload");
}

function matchedDtype(call: Call, machine: Machine): Value {
  const given = dtypeOf(argumentOf(call, 2, "dtype"));
  const written = pythonTypes(call.place.source).resultAt(call.place);
  const dtype = dtypeValue(written ?? (given?.kind === "record" ? matchedToDevice(given) : undefined));
  return machine.newList(call.place, [{ value: dtype }, { value: unknownValue() }]);
}

function launch(call: Call, machine: Machine, kernel: Value | undefined, sizeAt: number): void {
  const size = argumentOf(call, sizeAt, sizeAt === 1 ? "global_size" : "global_work_size");
  const isInGroups = call.args.some(({ name }) => name === "g_times_l");
  const extents = size && !isInGroups ? [numberValue(shapeOf(machine, size.value).size)] : undefined;
  machine.facts.launch(call, kernel ?? unknownValue(), extents);
}

/** Holds what `set_scalar_arg_dtypes` was given, by which later calls convert their arguments. */
function declaredTypes(machine: Machine, kernel: Value): Cell | undefined {
  return kernel.kind === "kernel"
    ? machine.memory.member({ kind: "object", key: kernel.key }, "argument types")
    : undefined;
}

function sent({ value, expression }: Operand): Bound {
  const array = arrayOf(value);
  if (value.kind === "null") return { kind: "null" };
  if (value.kind === "custom" && value.tag === "device-array" && value.inner)
    return { kind: "buffer", handle: value.inner };
  if (array?.dtype && array.shape?.length === 0) return { kind: "data", type: array.dtype, mayBeMany: array.mayBeMany };
  if (array?.dtype)
    return { kind: "data", type: { kind: "array", element: array.dtype, length: constantOf(array.size) } };
  const isFloat = expression.kind === "literal" && typeof expression.value === "number";
  const isLength = value.kind === "number" && /^len\(.*\)$|\.size$|\.shape\[\d\]$/.test(textAt(expression.place));
  if (isFloat || isLength || integerOf(value) !== undefined) return { kind: "plain-number" };
  return boundHandle({ value }) ?? { kind: "unknown" };
}

function bindAll(call: Call, machine: Machine, kernel: Value, args: readonly Operand[], isFresh: boolean): void {
  const cell = declaredTypes(machine, kernel);
  const stored = cell && machine.memory.read(cell);
  const types = stored?.kind === "custom" ? (stored.data as readonly (Type | undefined)[]) : undefined;
  // Types may have been declared where the kernel was not traced.
  const { declaresTypes, retypesKernels } = habitsOf(call.place.source);
  const mayConvert = (!isFresh && declaresTypes) || stored?.kind === "one-of";
  const boundAs = (value: Operand, type: Type | undefined): Bound => {
    if (retypesKernels) return { kind: "unknown" };
    if (type) return { kind: "data", type };
    const plain = sent(value);
    return mayConvert && (plain.kind === "data" || plain.kind === "plain-number") ? { kind: "unknown" } : plain;
  };
  for (const [index, value] of args.entries()) {
    machine.facts.bind(call, { kernel, index, value, argument: boundAs(value, types?.[index]) });
  }
  if (call.isOpenEnded) machine.facts.escape(kernel);
}

function callKernel(call: Call, machine: Machine, kernel: Value, isFresh: boolean): Value {
  bindAll(
    call,
    machine,
    kernel,
    call.args.slice(3).filter(({ name }) => name === undefined),
    isFresh,
  );
  launch(call, machine, kernel, 1);
  return unknownValue();
}

function callOnKernel(call: Call, machine: Machine, kernel: Value): Value | undefined {
  const [first, second] = call.args;
  if (call.name === "set_args") bindAll(call, machine, kernel, call.args, false);
  else if (call.name === "set_arg" && second)
    machine.facts.bind(call, { kernel, index: first, value: second, argument: sent(second) });
  else if (/^set_(?:scalar_arg_dtypes|arg_types)$/.test(call.name)) {
    const data = machine.itemsOf(first?.value)?.map(({ value }) => typeIn(value)) ?? [];
    const cell = declaredTypes(machine, kernel);
    if (cell) machine.memory.write(cell, { kind: "custom", tag: "types", key: machine.keyAt(call.place), data });
  } else if (!call.name.startsWith("get_")) return undefined;
  return unknownValue();
}

function kernelOf(machine: Machine, program: Value, name: string, place: Call["place"]): Value | undefined {
  return programAttribute.test(name)
    ? undefined
    : machine.facts.kernel({ place }, program, { kind: "text", text: name, place });
}

/** `(queue, global_size, local_size, ...)`, for a program or kernel that came from somewhere that was not followed. */
function looksLikeLaunch({ args: [queue, , local] }: Call): boolean {
  const isLocalSize =
    local?.value.kind === "null" ||
    local?.value.kind === "object" ||
    /local/i.test(local ? textAt(local.expression.place) : "");
  return queue !== undefined && /(?:queue|\bc?q)$/i.test(textAt(queue.expression.place)) && isLocalSize;
}

function isKernel(value: Value | undefined): boolean {
  return !!value && optionsOf(value)[0]?.kind === "kernel";
}

function callMethod(call: Call, machine: Machine, receiver: Operand): Value | undefined {
  const { value } = receiver;
  const written = textAt(receiver.expression.place);
  if (value.kind === "program" && /^(?:build|compile)$/.test(call.name)) return value;
  if (
    value.kind === "program" ||
    (value.kind === "unknown" && /pro?g(?:ram)?$/i.test(written) && looksLikeLaunch(call))
  ) {
    machine.facts.untraced(value);
    const kernel = kernelOf(machine, value, call.name, call.namePlace);
    return kernel ? callKernel(call, machine, kernel, true) : unknownValue();
  }
  const mayBeKernel = value.kind === "unknown" && call.name.startsWith("set_") && /k(?:er)?ne?l/i.test(written);
  return isKernel(value) || mayBeKernel ? callOnKernel(call, machine, value) : undefined;
}

export const pyOpenClApi: Api = {
  call(call, machine) {
    const { callee, receiver, path, args } = call;
    if (path.startsWith("pyopencl.") && !/^pyopencl\.(?:cltypes|array\.vec)\./.test(path)) {
      const model = models.find(([pattern]) => pattern.test(path.slice("pyopencl.".length)))?.[1];
      return (call.isOpenEnded ? undefined : model?.(call, machine)) ?? unknownValue();
    }
    if (path === "getattr" && args[0]?.value.kind === "program")
      return machine.facts.kernel(call, args[0].value, args[1]?.value);
    if (callee && isKernel(callee.value)) return callKernel(call, machine, callee.value, false);
    const answer = receiver && callMethod(call, machine, receiver);
    const mayBeKernel =
      callee?.value.kind === "unknown" && /^_?k(?:er)?ne?l$|_knl$/.test(call.name) && looksLikeLaunch(call);
    return answer ?? (mayBeKernel ? callKernel(call, machine, callee.value, false) : undefined);
  },

  member({ value }, name, place, machine) {
    if (value.kind === "program") return kernelOf(machine, value, name, place) ?? unknownValue();
    return value.kind === "custom" && value.tag === "device-array" && /^(?:base_)?data$/.test(name)
      ? value.inner
      : undefined;
  },
};
