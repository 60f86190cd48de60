// Boost.Compute: its programs, kernels and queues.
import { sizeOf, times } from "../../model/quantity";
import type { Answer, Call, Interpreter, Library } from "../../trace/library";
import { libraryNameOf, typeArgumentOf } from "../../trace/types";
import { nullValue, numberValue, quantityOf, success, type Value } from "../../trace/values";
import {
  allocateShared,
  bind,
  bindShared,
  createBuffer,
  createKernel,
  createProgram,
  extentsAt,
  extentsOf,
} from "../opencl";
import {
  constantNamed,
  constructDescriptor,
  createImage,
  createSubBuffer,
  formatAt,
  imageTypeOfClass,
  needCopyRanges,
  type Ranges,
  launch,
  localValue,
  mapMemory,
  rangeValue,
  samplerValue,
  transfer,
  transferRect,
} from "../opencl";
import {
  asTypeArgument,
  constructKernel,
  isKernel,
  isLibraryMethod,
  isMemory,
  libraryClassOf,
  rawHandleOf,
} from "../opencl/wrapper-classes";
import type { LibrarySet } from "../registration";
import { asBuffer, constructContainer, containerMethod, isContainer } from "./containers";

const namespace = "boost::compute::";

const entryNames: readonly string[] =
  `set_arg set_args set_arg_svm_ptr create_kernel enqueue_task enqueue_1d_range_kernel
  enqueue_nd_range_kernel enqueue_write_buffer enqueue_read_buffer enqueue_write_buffer_async enqueue_read_buffer_async
  enqueue_write_buffer_rect enqueue_read_buffer_rect enqueue_map_buffer`.split(/\s+/);

/** `(context, lengths..., format, [flags, host])`. */
function constructImage(call: Call, interpreter: Interpreter): Value {
  const type = imageTypeOfClass(call.path);
  const axes = Number(/\d/.exec(call.name)?.[0]);
  const [format, flags, host] = call.args.slice(1 + axes);
  if (!type || libraryNameOf(format?.type) !== `${namespace}image_format`)
    return createImage(interpreter, call, { type });
  const extents = call.args.slice(1, 1 + axes).map(({ value }) => value);
  return createImage(interpreter, call, { type, flags, format: formatAt(interpreter, format), extents, host });
}

function constructLocalBuffer({ receiver, args: [length] }: Call): Value {
  const [count, element] = [quantityOf(length?.value), typeArgumentOf(receiver?.type, 0)];
  return localValue(count && element && times(count, sizeOf(element)));
}

/** The classes repeat the API's flags, orders and channel types in lower case. */
function constantAt(path: string): Answer {
  const name = path.startsWith(namespace) ? path.slice(path.lastIndexOf(":") + 1).toUpperCase() : undefined;
  const renamed = name === "FLOAT32" ? "FLOAT" : name === "FLOAT16" ? "HALF_FLOAT" : name;
  const value = name && constantNamed(path.includes("image_format::") ? `CL_${renamed}` : `CL_MEM_${name}`);
  return typeof value === "number" ? numberValue(value) : undefined;
}

function construct(call: Call, interpreter: Interpreter): Answer {
  const [first, size, flags, host] = call.args;
  if (isContainer(call.receiver?.type)) return constructContainer(call, interpreter);
  if (/^image[123]d$|^opengl_texture$/.test(call.name)) return constructImage(call, interpreter);
  if (call.name === "image_format") return constructDescriptor(call, interpreter);
  if (call.name === "image_sampler") return samplerValue;
  if (call.name === "local_buffer") return constructLocalBuffer(call);
  if (call.name === "kernel") return constructKernel(interpreter, call);
  if (!first) return nullValue;
  if (call.name === "program") return first.value;
  if (call.name === "buffer")
    return isMemory(first) ? first.value : createBuffer(interpreter, call, [flags, size, host]);
  return undefined;
}

function setArguments(call: Call, interpreter: Interpreter, kernel: Value): Value {
  const [index, second, pointer] = call.args;
  const bindOne = (at: typeof index | number, given: typeof second): void => {
    if (at === undefined || !given) return;
    const isShared = call.name === "set_arg_svm_ptr" || libraryNameOf(given.type) === `${namespace}svm_ptr`;
    if (isShared) bindShared(interpreter, call, { kernel, index: at, value: given });
    else bind(interpreter, call, { kernel, index: at, value: asBuffer(interpreter, call, given), sends: "value" });
  };
  if (call.name === "set_args") call.args.forEach((value, at) => bindOne(at, value));
  else if (index && pointer) bind(interpreter, call, { kernel, index, size: second, value: pointer, sends: "address" });
  else bindOne(index, second && asTypeArgument(call, interpreter, second));
  if (call.spread) interpreter.skip({ ...call, args: [{ value: kernel }] });
  return success;
}

function rangesIn({ name, args: [, second, third, fourth, fifth] }: Call, interpreter: Interpreter): Ranges {
  if (name === "enqueue_task") return { extents: [] };
  if (name === "enqueue_1d_range_kernel") return { extents: third && [third.value], local: fourth && [fourth.value] };
  return third?.value.kind === "handle"
    ? { extents: extentsOf(third), local: extentsOf(fourth) }
    : { extents: extentsAt(interpreter, fourth, second), local: extentsAt(interpreter, fifth, second) };
}

function enqueue(call: Call, interpreter: Interpreter): Answer {
  const [first, offset, size, host] = call.args;
  const [, verb, shape] = /^enqueue_(write|read|map)_buffer(_rect)?(?:_async)?$/.exec(call.name) ?? [];
  if (!first) return undefined;
  const direction = verb === "write" ? "upload" : "download";
  if (call.name === "enqueue_copy_buffer") needCopyRanges(interpreter, call, call.args);
  if (verb === "map") return mapMemory(interpreter, call, first.value);
  if (shape) transferRect(interpreter, call, first.value, direction, call.args.slice(4));
  else if (verb) transfer(interpreter, call, { memory: first.value, direction, host, size, offset });
  else if (/^enqueue_(?:task|[1n]d_range_kernel)$/.test(call.name))
    launch(interpreter, call, { kernel: first, ...rangesIn(call, interpreter) });
  else return undefined;
  return success;
}

function method(call: Call, interpreter: Interpreter): Answer {
  const { receiver, name, args } = call;
  if (!receiver) return undefined;
  if (isContainer(receiver.type)) return containerMethod(call, interpreter, receiver);
  if (name.startsWith("set_arg")) return setArguments(call, interpreter, receiver.value);
  if (name === "create_kernel" && args[0])
    return createKernel(interpreter, call, { program: receiver.value, name: args[0] });
  if (name === "create_subbuffer") return createSubBuffer(interpreter, call, [receiver, ...args]);
  const queued = enqueue(call, interpreter);
  if (queued || (!libraryClassOf(receiver.type, namespace) && !isKernel(receiver))) return queued;
  if (name === "get") return libraryNameOf(receiver.type)?.endsWith("svm_ptr") ? receiver : rawHandleOf(receiver);
  return inert(call, interpreter);
}

/** No other function binds the program's own kernels, or changes which buffer an object holds. */
function inert(call: Call, interpreter: Interpreter): Answer {
  return interpreter.skipInert({
    ...call,
    receiver: undefined,
    args: call.args.filter(({ type }) => !libraryClassOf(type, namespace)),
  });
}

function freeFunction(call: Call, interpreter: Interpreter): Answer {
  const { path, name, args, typeArguments } = call;
  const [first, second] = args;
  if (name === "dim") return rangeValue({ extents: args.map(({ value }) => value) });
  if (name === "svm_alloc" && typeof typeArguments[0] === "object") {
    const type = { kind: "library", name: `${namespace}svm_ptr`, args: typeArguments, role: "handle" } as const;
    return { value: allocateShared(interpreter, undefined, typeArguments[0]), type };
  }
  if (!/^(?:create|build)_with_source(?:_file)?$/.test(name)) return inert(call, interpreter);
  const program = createProgram(interpreter, call, first && interpreter.textOf(first));
  return path.includes("::kernel::") && second ? createKernel(interpreter, call, { program, name: second }) : program;
}

const library: Library = {
  entryNames,
  symbol: constantAt,
  call(call, interpreter) {
    if (call.form === "call" && call.receiver)
      return isLibraryMethod(call, interpreter, namespace) ? method(call, interpreter) : undefined;
    if (!call.path.startsWith(namespace)) return undefined;
    return call.form === "call" ? freeFunction(call, interpreter) : construct(call, interpreter);
  },
};

export const boostCompute: LibrarySet = { language: "c", usedIf: entryNames, make: () => [library] };
