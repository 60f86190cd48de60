// `NDRange`, `EnqueueArgs`, and the queue's methods that launch a kernel.
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { libraryNameOf } from "../../trace/types";
import { success, type Value } from "../../trace/values";
import { extentsOf, launch, rangeValue } from "../opencl";

/** Of `(global)`, `(global, local)` and `(offset, global, local)`, after any kernel, queue and events. */
export function globalRangeIn(args: readonly Operand[]): readonly Value[] | undefined {
  const ranges = args.filter(({ type }) => !/Queue|Event|Kernel|vector/.test(libraryNameOf(type) ?? ""));
  return extentsOf(ranges[ranges.length === 3 ? 1 : 0]);
}

export function constructRange({ path, args }: Call): Answer {
  const [first] = args;
  if (first && libraryNameOf(first.type) === path) return first.value;
  return rangeValue(path === "cl::NDRange" ? args.map(({ value }) => value) : globalRangeIn(args));
}

export function enqueueKernel(call: Call, interpreter: Interpreter): Answer {
  const [kernel, , global] = call.args;
  if (!kernel || (call.name !== "enqueueNDRangeKernel" && call.name !== "enqueueTask")) return undefined;
  launch(interpreter, call, { kernel, extents: call.name === "enqueueTask" ? [] : extentsOf(global) });
  return success;
}
