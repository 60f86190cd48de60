// The containers of Boost.Compute, which are buffers that know their element type. A change of length makes a new buffer.
import { constant, type Quantity, sizeOf, times } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, libraryNameOf, typeArgumentOf } from "../../trace/types";
import { handlesIn, numberValue, quantityOf, success, type Value } from "../../trace/values";
import { allocate, elementsBetween } from "../opencl";

export function isContainer(type: Type | undefined): boolean {
  return /^boost::compute::(?:vector|array|mapped_view|valarray)$/.test(libraryNameOf(type) ?? "");
}

function newBuffer(interpreter: Interpreter, call: Call, type: Type | undefined, count?: Quantity): Value {
  const element = typeArgumentOf(type, 0);
  const size = element && count && { value: numberValue(times(count, sizeOf(element))) };
  return allocate(interpreter, call, { size, element, count });
}

/** A container that was not seen to be made still has its element type. */
export function asBuffer(interpreter: Interpreter, call: Call, operand: Operand): Operand {
  if (!isContainer(operand.type) || operand.value.kind === "handle") return operand;
  const isTraced =
    operand.value.kind === "choice" && !interpreter.gapOf(operand.value) && handlesIn(operand.value).length > 0;
  return isTraced
    ? operand
    : { ...operand, value: newBuffer(interpreter, { ...call, place: operand.place ?? call.place }, operand.type) };
}

function countOf({ name, form, args }: Call, interpreter: Interpreter): Quantity | undefined {
  const [first, second] = args;
  if (name === "mapped_view") return quantityOf(second?.value);
  if (!first || name === "array") return undefined;
  // Braces hold elements only if nothing among them is a queue or a context.
  if (form === "braces" && args.every(({ type }) => bareOf(type)?.kind === "scalar")) return constant(args.length);
  if (bareOf(first.type)?.kind === "scalar" || first.value.kind === "number") return quantityOf(first.value);
  return second && bareOf(first.type)?.kind === "pointer"
    ? elementsBetween(interpreter, first, second).count
    : undefined;
}

export function constructContainer(call: Call, interpreter: Interpreter): Value {
  return newBuffer(interpreter, call, call.receiver?.type, countOf(call, interpreter));
}

export function containerMethod(call: Call, interpreter: Interpreter, container: Operand): Answer {
  const { heap } = interpreter;
  const { name, args } = call;
  const [cell, other] = [interpreter.locate(container), args[0]];
  if (name === "get_buffer") {
    const type = { kind: "library", name: "boost::compute::buffer", args: [], role: "handle" } as const;
    return { value: asBuffer(interpreter, call, container).value, type };
  }
  if (name === "swap" && other?.cell) {
    heap.store(cell, other.value);
    heap.store(other.cell, container.value);
  } else if (/^(?:resize|assign|insert|erase|clear|(?:push|pop)_back|reserve|shrink_to_fit)$/.test(name)) {
    heap.store(
      cell,
      newBuffer(interpreter, call, container.type, name === "resize" ? quantityOf(other?.value) : undefined),
    );
  } else return interpreter.unknown(`the result of \`${name}\` is not known`, call.place);
  return success;
}
