// Kernels that are called like functions. A functor converts its arguments to its template arguments, so those decide
// what is sent. The functor of OpenCL 1.1 has none, and is given its ranges when it is made.
import type { TemplateArgument, Type } from "../../model/types";
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, elementTypeOf, libraryNameOf, typeArgumentOf } from "../../trace/types";
import { handlesIn, type Value } from "../../trace/values";
import { launch, type Ranges, rangesOf } from "../opencl";
import { constructKernel, isKernel } from "../opencl/wrapper-classes";
import { bindValue } from "./arguments";
import { rangesIn } from "./launches";

/** Kept in the kernel's handle, as a functor's type is lost in a `std::function`. */
interface FunctorData {
  readonly functor?: { readonly types: readonly TemplateArgument[]; readonly ranges?: Ranges };
}

export function isFunctorClass(name: string | undefined): boolean {
  return /^cl::(?:compatibility::)?(?:KernelFunctor|make_kernel)$/.test(name ?? "");
}

function functorIn(value: Value): FunctorData["functor"] {
  return handlesIn(value, "kernel")
    .map(({ data }) => (data as FunctorData).functor)
    .find(Boolean);
}

export function isFunctor({ value, type }: Operand): boolean {
  return (
    isFunctorClass(libraryNameOf(type)) || (functorIn(value) !== undefined && libraryNameOf(type) !== "cl::Kernel")
  );
}

function typesOf(type: Type | undefined): readonly TemplateArgument[] {
  const bare = bareOf(type);
  return isFunctorClass(libraryNameOf(type)) && (bare?.kind === "library" || bare?.kind === "incomplete")
    ? (bare.args ?? [])
    : [];
}

function asFunctor(interpreter: Interpreter, kernel: Value, functor: FunctorData["functor"]): Value {
  return interpreter.map(kernel, (one) =>
    one.kind === "handle" ? { ...one, isCallable: true, data: { ...(one.data as object), functor } } : one,
  );
}

export function constructFunctor(call: Call, interpreter: Interpreter): Answer {
  const [first] = call.args;
  if (first && isFunctorClass(libraryNameOf(first.type))) return first.value;
  const ranges = first && isKernel(first) ? rangesIn(call.args.slice(1)) : undefined;
  return asFunctor(interpreter, constructKernel(interpreter, call, true), {
    types: typesOf(call.receiver?.type),
    ranges,
  });
}

/** `kernel.bind(queue, global, local)`. */
export function bindFunctor(call: Call, interpreter: Interpreter, kernel: Value): Value {
  return asFunctor(interpreter, kernel, { types: [], ranges: rangesIn(call.args) });
}

function withoutReference(type: Type): Type {
  const bare = bareOf(type);
  return bare?.kind === "pointer" && bare.isReference ? bare.to : type;
}

function isEventList({ type }: Operand): boolean {
  return libraryNameOf(typeArgumentOf(elementTypeOf(type), 0)) === "cl::Event";
}

export function callFunctor(call: Call, interpreter: Interpreter, functor: Operand): Answer {
  const own = functorIn(functor.value);
  const declared = typesOf(functor.type);
  const types = declared.length > 0 ? declared : (own?.types ?? []);
  const [first] = call.args;
  const hasRange = types.length > 0 || libraryNameOf(first?.type) === "cl::EnqueueArgs";
  const given = call.args.slice(hasRange ? 1 : 0);
  // After its arguments, a functor may take an error code, or the address of events to wait for.
  const args = types.length > 0 ? given.slice(0, types.length) : given.filter((one) => !isEventList(one));
  for (const [index, argument] of args.entries()) {
    const type = types[index];
    const isConverted = typeof type === "object";
    const value = isConverted ? interpreter.convert(argument, withoutReference(type)) : argument;
    bindValue(interpreter, call, { kernel: functor.value, index, value, isConverted });
  }
  if (call.spread) interpreter.skip({ ...call, args: [functor] });
  launch(interpreter, call, { kernel: functor, ...(hasRange ? rangesOf(first) : own?.ranges) });
  return interpreter.unknown("an event is not followed", call.place);
}
