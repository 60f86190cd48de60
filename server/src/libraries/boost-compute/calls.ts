// Boost.Compute: its kernels and queues, and its containers, which are buffers that know their element type.
import { type Quantity, constant, sizeOf, times } from "../../model/quantity";
import type { Api, Call, Operand, Result } from "../../trace/previous/api";
import type { Machine } from "../../trace/previous/machine";
import { bareOf, elementOf, libraryNameOf } from "../../trace/previous/types";
import { type Value, isHandle, quantityOf, unknownValue } from "../../trace/previous/values";
import { boundHandle, boundValue, copy, createBuffer, extentsAt, mapBuffer, pointeeOf } from "../c/host-memory";
import { constructKernel, isForeign, isKernel, rawHandle, setArgument } from "../c/wrappers";

const containerClass = /^boost::compute::(vector|array|mapped_view|valarray)$/;

function typedBuffer(
  call: Pick<Call, "place">,
  machine: Machine,
  { type }: Pick<Result, "type">,
  count?: Quantity,
): Value {
  const element = elementOf(type);
  const buffer = machine.facts.buffer(call, element && count && times(count, sizeOf(element)));
  if (element) machine.facts.fill(buffer, { type: element, count, evidence: "declaration", place: call.place });
  return buffer;
}

/** A container that was not seen to be made still has its element type. */
function asBuffer(machine: Machine, operand: Operand): Operand {
  const isUntraced = containerClass.test(libraryNameOf(operand.type) ?? "") && !isHandle(operand.value);
  return isUntraced ? { ...operand, value: typedBuffer(operand.expression, machine, operand) } : operand;
}

function countOf(call: Call, machine: Machine): Quantity | undefined {
  const [first, second] = call.args;
  if (call.isBraced) return constant(call.args.length);
  if (call.name === "mapped_view") return quantityOf(second?.value);
  return first && (bareOf(first.type)?.kind === "scalar" ? quantityOf(first.value) : pointeeOf(machine, first).count);
}

function construct(call: Call, machine: Machine): Value | undefined {
  const [first, size, , host] = call.args;
  const type = call.form === "new" ? elementOf(call.type) : call.type;
  if (containerClass.test(call.path)) return typedBuffer(call, machine, { type }, countOf(call, machine));
  if (call.path === "boost::compute::kernel") return constructKernel(call, machine);
  if (call.path === "boost::compute::local_buffer") return { kind: "local" };
  if (call.path !== "boost::compute::buffer" || !first) return undefined;
  if (boundHandle(first)?.kind === "buffer") return first.value;
  return createBuffer(call, machine, size, host);
}

function extentsOf(call: Call, machine: Machine): Value[] | undefined {
  const [, second, third, fourth] = call.args;
  if (call.name === "enqueue_task") return [];
  if (call.name === "enqueue_1d_range_kernel") return third && [third.value];
  if (third?.value.kind === "custom") return third.value.data as Value[];
  return extentsAt(machine, fourth, second);
}

function method(call: Call, machine: Machine, receiver: Operand): Result | Value | undefined {
  const { facts } = machine;
  const [first, second, size, host] = call.args;
  const kernel = receiver.value;
  if (call.name === "get_buffer") return rawHandle(asBuffer(machine, receiver));
  if (!first) return isKernel(receiver) && /^(name|arity)$/.test(call.name) ? unknownValue() : undefined;
  switch (call.name.replace(/_async$/, "")) {
    case "create_kernel":
      return facts.kernel(call, receiver.value, first.value);
    case "set_arg":
      setArgument(call, machine, kernel, second && asBuffer(machine, second));
      break;
    case "set_arg_svm_ptr":
      facts.bind(call, { kernel, index: first, argument: { kind: "unknown" } });
      break;
    case "set_args":
      call.args.forEach((value, index) =>
        facts.bind(call, { kernel, index, value, argument: boundValue(asBuffer(machine, value)) }),
      );
      if (call.isOpenEnded) facts.escape(kernel);
      break;
    case "enqueue_task":
    case "enqueue_1d_range_kernel":
    case "enqueue_nd_range_kernel":
      facts.launch(call, first.value, extentsOf(call, machine), first);
      break;
    case "enqueue_write_buffer":
    case "enqueue_read_buffer":
      copy(machine, call, {
        buffer: first.value,
        direction: call.name.includes("write") ? "upload" : "download",
        host,
        size,
      });
      break;
    case "enqueue_map_buffer":
      return mapBuffer(call, machine, first.value);
    default:
      return undefined;
  }
  return unknownValue();
}

export const boostCompute: Api = {
  call(call, machine) {
    if (call.form === "value" || call.form === "new") return construct(call, machine);
    if (call.receiver) return isForeign(call.receiver) ? method(call, machine, call.receiver) : undefined;
    if (/\bkernel::create_with_source$/.test(call.path)) {
      return machine.facts.kernel(call, machine.facts.program(), call.args[1]?.value);
    }
    if (/^(create|build)_with_source(_file)?$/.test(call.name)) return machine.facts.program();
    if (!/^(\w+::)*dim$/.test(call.path)) return undefined;
    return {
      kind: "custom",
      tag: "extents",
      key: machine.keyAt(call.place),
      data: call.args.map(({ value }) => value),
    };
  },
};
