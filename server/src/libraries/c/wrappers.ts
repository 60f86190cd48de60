// What the C++ libraries have in common: classes that wrap one handle, and a method that binds by size or by type.
import { builtinType } from "../../layout/library-types";
import type { Call, Operand, Result } from "../../trace/previous/api";
import type { Machine } from "../../trace/previous/machine";
import { bareOf, libraryNameOf } from "../../trace/previous/types";
import { type Value, optionsOf } from "../../trace/previous/values";
import { boundHandle, boundPointee, boundValue } from "./host-memory";

/** Whether a method of the library may be meant: the object is not of one of the program's own classes. */
export function isForeign({ type, value }: Result): boolean {
  const bare = bareOf(type);
  if (libraryNameOf(type) !== undefined) return true;
  if (bare?.kind === "record") return bare.bases.some((base) => libraryNameOf(base.type) !== undefined);
  return value.kind !== "object" || value.className === undefined;
}

export function isKernel({ value, type }: Result): boolean {
  return (
    optionsOf(value)[0]?.kind === "kernel" ||
    /^(cl_kernel|cl::Kernel|boost::compute::kernel)$/.test(libraryNameOf(type) ?? "")
  );
}

/** The C handle inside a wrapper, as `buffer()` and `buffer.get()` give it. */
export function rawHandle(wrapper: Result): Result | undefined {
  const typed = (name: string): Result => ({ value: wrapper.value, type: builtinType(name, "c++", [], () => false) });
  if (isKernel(wrapper)) return typed("cl_kernel");
  if (boundHandle(wrapper)?.kind === "buffer") return typed("cl_mem");
  return wrapper.value.kind === "program" || wrapper.value.kind === "image" ? { value: wrapper.value } : undefined;
}

/** `(program, name)`, or another handle to share. */
export function constructKernel(call: Call, machine: Machine): Value | undefined {
  const [first, name] = call.args;
  if (!first) return { kind: "null" };
  return !name || isKernel(first) ? first.value : machine.facts.kernel(call, first.value, name.value);
}

/** `(index, value)` or `(index, size, pointer)`. `value` stands in for the one that is written. */
export function setArgument(
  call: Call,
  machine: Machine,
  kernel: Value,
  value: Operand | undefined = call.args[1],
): void {
  const [index, size, pointer] = call.args;
  if (pointer) {
    machine.facts.bind(call, { kernel, index, size, value: pointer, argument: boundPointee(machine, pointer) });
  } else if (value) {
    const [type] = call.typeArguments;
    const argument = boundValue(typeof type === "object" ? { value: value.value, type } : value);
    machine.facts.bind(call, { kernel, index, value, argument });
  }
}
