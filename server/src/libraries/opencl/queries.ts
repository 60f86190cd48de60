// What a host asks about its kernels at run time, answered from their source.
import type { Interpreter } from "../../trace/library";
import { integerOf, numberValue, singleOf, type Value } from "../../trace/values";
import type { LibraryContext } from "../registration";
import { kernelOf } from "./kernels";

/** `name` is a constant such as `CL_KERNEL_NUM_ARGS`. Undefined for those that are not modelled. */
export function kernelInfo(
  interpreter: Interpreter,
  context: LibraryContext,
  kernels: Value,
  name: string,
  index?: Value,
): Value | undefined {
  if (!["CL_KERNEL_FUNCTION_NAME", "CL_KERNEL_NUM_ARGS", "CL_KERNEL_ARG_NAME"].includes(name)) return undefined;
  return interpreter.map(singleOf(kernels) ?? kernels, (option): Value => {
    const kernel = option.kind === "handle" ? kernelOf(option) : undefined;
    const unknown = (): Value =>
      interpreter.unknown(`\`${name}\` is not known before the program runs`, kernel?.namePlace, [option]);
    if (!kernel) return unknown();
    if (name === "CL_KERNEL_FUNCTION_NAME") return { kind: "text", text: kernel.name, place: kernel.namePlace };
    const parameters = context.parameterNamesOf(kernel);
    if (name === "CL_KERNEL_NUM_ARGS") return parameters ? numberValue(parameters.length) : unknown();
    const text = parameters?.[integerOf(index) ?? -1];
    return text === undefined ? unknown() : { kind: "text", text, place: kernel.namePlace };
  });
}
