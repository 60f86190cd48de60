// The Khronos C++ bindings: cl.hpp, cl2.hpp and opencl.hpp.
import { sizeOf, times } from "../../model/quantity";
import type { TemplateArgument } from "../../model/types";
import type { Api, Call, Operand, Result } from "../../trace/previous/api";
import type { Machine } from "../../trace/previous/machine";
import { bareOf, elementOf, libraryNameOf, withoutReference } from "../../trace/previous/types";
import { type CustomValue, type Value, keyOf, unknownValue } from "../../trace/previous/values";
import { boundHandle, boundValue, copy, createBuffer, mapBuffer, pointeeOf } from "./host-memory";
import { constructKernel, isForeign, isKernel, rawHandle, setArgument } from "./wrappers";

const functorClass = /^cl::(compatibility::)?(KernelFunctor|make_kernel)$/;

interface Extents {
  readonly extents?: readonly Value[];
}

/** `types` are a functor's template arguments; `extents` were given to the functor of OpenCL 1.1 when it was made. */
interface Functor extends Extents {
  readonly types: readonly TemplateArgument[];
}

function custom(machine: Machine, call: Call, tag: string, data: Extents | Functor, inner?: Value): CustomValue {
  return { kind: "custom", tag, key: machine.keyAt(call.place) + (inner ? keyOf(inner) : ""), data, inner };
}

/** An `NDRange`, or the one number that converts to one. */
function extentsOf(operand: Result | undefined): readonly Value[] | undefined {
  if (operand?.value.kind === "custom") return (operand.value.data as Extents).extents;
  return operand && bareOf(operand.type)?.kind === "scalar" ? [operand.value] : undefined;
}

/** Of `(global)`, `(global, local)` and `(offset, global, local)`, after any queue and events. */
function globalRange(args: readonly Operand[]): readonly Value[] | undefined {
  const ranges = args.filter(
    ({ type, value }) => value.kind === "name" || !/Queue|Event|Kernel|vector/.test(libraryNameOf(type) ?? ""),
  );
  return extentsOf(ranges[ranges.length === 3 ? 1 : 0]);
}

function isIterator({ type, value }: Result): boolean {
  const kind = bareOf(type)?.kind;
  return kind === "pointer" || kind === "array" || (value.kind === "object" && value.element !== undefined);
}

function fillFrom(call: Call, machine: Machine, begin: Operand, buffer: Value, evidence: "upload" | "download"): void {
  const { type, count } = pointeeOf(machine, begin);
  if (type) machine.facts.fill(buffer, { type, count, evidence, place: call.place });
}

function constructBuffer(call: Call, machine: Machine): Value {
  const [first] = call.args;
  if (!first) return { kind: "null" };
  if (boundHandle(first)?.kind === "buffer") return first.value;
  // The context or queue in front may be left out; flags are a number or a name from the header.
  const isFlags = first.value.kind === "name" || first.value.kind === "number" || bareOf(first.type)?.kind === "scalar";
  const rest = call.args.slice(isFlags || isIterator(first) ? 0 : 1);
  const [begin, size, host] = libraryNameOf(rest[0]?.type) === "std::vector" ? rest.slice(1) : rest;
  if (begin && isIterator(begin)) {
    const { type, count } = pointeeOf(machine, begin);
    const buffer = machine.facts.buffer(call, type && count && times(count, sizeOf(type)));
    fillFrom(call, machine, begin, buffer, "upload");
    return buffer;
  }
  return createBuffer(call, machine, size, host);
}

function constructFunctor(call: Call, machine: Machine, types: readonly TemplateArgument[]): Value | undefined {
  const [first, ...rest] = call.args;
  if (first?.value.kind === "custom") return first.value;
  const kernel = constructKernel(call, machine);
  return (
    kernel &&
    first &&
    custom(machine, call, "functor", { types, extents: isKernel(first) ? globalRange(rest) : undefined }, kernel)
  );
}

function construct(call: Call, machine: Machine): Value | undefined {
  const made = bareOf(call.form === "new" ? elementOf(call.type) : call.type);
  if (functorClass.test(call.path))
    return constructFunctor(call, machine, made?.kind === "library" ? made.args : call.typeArguments);
  if (call.path.startsWith("cl::Image")) return { kind: "image" };
  switch (call.path) {
    case "cl::Kernel":
      return constructKernel(call, machine);
    case "cl::Program":
      return call.args[0]?.value.kind === "program" ? call.args[0].value : machine.facts.program();
    case "cl::Buffer":
      return constructBuffer(call, machine);
    case "cl::BufferGL":
      return machine.facts.buffer(call);
    case "cl::NDRange":
      return call.args[0]?.value.kind === "custom"
        ? call.args[0].value
        : custom(machine, call, "range", { extents: call.args.map(({ value }) => value) });
    case "cl::EnqueueArgs":
      return custom(machine, call, "enqueue-args", { extents: globalRange(call.args) });
    default:
      return undefined;
  }
}

/** The arguments are first converted to the functor's types, so those decide what is sent. */
function callFunctor(call: Call, machine: Machine, { value, type }: Result): Value {
  const declared = bareOf(type);
  const own = value.kind === "custom" ? (value.data as Functor) : undefined;
  const types = own?.types ?? (declared?.kind === "library" ? declared.args : []);
  const kernel = value.kind === "custom" ? (value.inner ?? unknownValue()) : value;
  const [first] = call.args;
  const hasRange = types.length > 0 || libraryNameOf(first?.type) === "cl::EnqueueArgs";
  const all = call.args.slice(hasRange ? 1 : 0);
  // After its arguments, a functor may take the address of an error code, or of events to wait for.
  const args =
    types.length > 0
      ? all.slice(0, types.length)
      : all.filter((operand) => !/Event/.test(libraryNameOf(elementOf(elementOf(operand.type))) ?? ""));
  args.forEach((operand, index) => {
    const converted = types[index];
    const argument = boundValue(
      typeof converted === "object" ? { value: operand.value, type: withoutReference(converted) } : operand,
    );
    machine.facts.bind(call, { kernel, index, value: operand, argument, isConverted: converted !== undefined });
  });
  machine.facts.launch(call, kernel, hasRange ? extentsOf(first) : own?.extents);
  return unknownValue();
}

function copyRange(call: Call, machine: Machine): Value {
  const position = call.args.findIndex((operand) => boundHandle(operand)?.kind === "buffer");
  const isUpload = position === call.args.length - 1;
  const [buffer, begin] = [call.args[position], call.args[isUpload ? position - 2 : position + 1]];
  if (buffer && begin) fillFrom(call, machine, begin, buffer.value, isUpload ? "upload" : "download");
  return unknownValue();
}

/** The queue's methods, and the free functions of the same names that use the default queue. */
function enqueue(call: Call, machine: Machine, first: Operand): Value | undefined {
  const [, , global, size, host] = call.args;
  if (call.name === "enqueueMapBuffer") return mapBuffer(call, machine, first.value);
  if (call.name === "enqueueNDRangeKernel") machine.facts.launch(call, first.value, extentsOf(global), first);
  else if (call.name === "enqueueTask") machine.facts.launch(call, first.value, [], first);
  else if (call.name === "enqueueWriteBuffer")
    copy(machine, call, { buffer: first.value, direction: "upload", host, size });
  else if (call.name === "enqueueReadBuffer")
    copy(machine, call, { buffer: first.value, direction: "download", host, size });
  else return undefined;
  return unknownValue();
}

function method(call: Call, machine: Machine, receiver: Operand): Result | Value | undefined {
  if (call.name === "setArg" && call.args.length > 1) {
    setArgument(call, machine, receiver.value);
    return unknownValue();
  }
  if (receiver.value.kind === "custom" && call.name === "getKernel") return receiver.value.inner;
  if (
    call.name === "get" &&
    bareOf(receiver.type)?.kind === "library" &&
    !libraryNameOf(receiver.type)?.startsWith("std::")
  )
    return rawHandle(receiver);
  if (!isKernel(receiver) || libraryNameOf(receiver.type)?.startsWith("std::")) return undefined;
  if (call.name === "bind")
    return custom(machine, call, "functor", { types: [], extents: globalRange(call.args) }, receiver.value);
  return /^get|^setSVM|^enableFineGrained/.test(call.name) ? unknownValue() : undefined;
}

export const cppBindings: Api = {
  call(call, machine) {
    const { callee, receiver } = call;
    const [first] = call.args;
    if (call.form === "value" || call.form === "new") return construct(call, machine);
    if (callee) {
      const isFunctor =
        (callee.value.kind === "custom" && callee.value.tag === "functor") ||
        functorClass.test(libraryNameOf(callee.type) ?? "");
      if (isFunctor) return callFunctor(call, machine, callee);
      return first ? undefined : rawHandle(callee);
    }
    if (receiver)
      return isForeign(receiver)
        ? ((first && enqueue(call, machine, first)) ?? method(call, machine, receiver))
        : undefined;
    if (!first) return undefined;
    if (/^(cl::)?(Local|__local)$/.test(call.path)) return { kind: "local" };
    if (call.path === "cl::copy") return copyRange(call, machine);
    return call.path.startsWith("cl::") ? enqueue(call, machine, first) : undefined;
  },
};
