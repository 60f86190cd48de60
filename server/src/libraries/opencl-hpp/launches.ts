// `NDRange`, `EnqueueArgs`, and the queue's methods that launch a kernel.
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { libraryNameOf } from "../../trace/types";
import { success } from "../../trace/values";
import { extentsOf, launch, type Ranges, rangeValue } from "../opencl";

/** Of `(global)`, `(global, local)` and `(offset, global, local)`, after any kernel, queue and events. */
export function rangesIn(args: readonly Operand[]): Ranges {
  const ranges = args.filter(({ type }) => !/Queue|Event|Kernel|vector/.test(libraryNameOf(type) ?? ""));
  const [global, local] = ranges.slice(ranges.length === 3 ? 1 : 0);
  return { extents: extentsOf(global), local: extentsOf(local) };
}

export function constructRange({ path, args }: Call): Answer {
  const [first] = args;
  if (first && libraryNameOf(first.type) === path) return first.value;
  return rangeValue(path === "cl::NDRange" ? { extents: args.map(({ value }) => value) } : rangesIn(args));
}

export function enqueueKernel(call: Call, interpreter: Interpreter): Answer {
  const [kernel, , global, local] = call.args;
  if (!kernel || (call.name !== "enqueueNDRangeKernel" && call.name !== "enqueueTask")) return undefined;
  launch(interpreter, call, {
    kernel,
    extents: call.name === "enqueueTask" ? [] : extentsOf(global),
    local: extentsOf(local),
  });
  return success;
}
