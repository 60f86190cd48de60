// Hovers in host code that show the kernel's side.
import { parameterSpelling } from "../model/describe";
import { measure } from "../layout/measure";
import type { PointedBinding } from "../model/bindings";
import type { Variable } from "../model/declarations";
import type { DeviceTarget } from "../model/targets";
import { isUnknown } from "../base/unknown";
import { type Type, withoutAliases } from "../model/types";
import { bytes } from "../base/words";
import type { HoverStyle } from "./hover";
import { codeBlock, prose } from "./markdown";
import { where } from "./words";

function declared(parameter: Variable): string {
  return `${parameterSpelling(parameter)}${parameter.spelling.endsWith("*") ? "" : " "}${parameter.name}`;
}

/** What the host must pass for a parameter. */
function expectation({ type }: Variable, device: DeviceTarget): string {
  const bare = withoutAliases(type);
  const sized = (measured: Type, words: (size: string) => string): string => {
    const found = measure(measured, device);
    return isUnknown(found) ? "" : words(bytes(found.size));
  };
  if (bare.kind === "opaque") return `It takes a handle to the \`${bare.name}\`.`;
  if (bare.kind !== "pointer") return sized(type, (size) => `It takes a value of ${size}.`);
  const elements = sized(bare.to, (size) => ` whose elements are ${size} apart`);
  return bare.space === "local" ? `It takes the size of local memory${elements}.` : `It takes a buffer${elements}.`;
}

/** The hover on a call that binds an argument, or on the string that names a kernel. */
export function bindingHover({ kernel, parameter }: PointedBinding, style: HoverStyle, device: DeviceTarget): string {
  const parameters = kernel.parameters.map((each, index) => `\n    /* ${index} */ ${declared(each)}`);
  const code = parameter ? declared(parameter) : `__kernel void ${kernel.name}(${parameters.join(",")})`;
  const note = parameter
    ? `Parameter ${kernel.parameters.indexOf(parameter)} of \`${kernel.name}\`, at ${where(parameter.place)}. ${expectation(parameter, device)}`
    : `The kernel at ${where(kernel.place)}.`;
  return style === "plain" ? `${code}\n\n${note}` : `${codeBlock(code, "opencl")}\n\n${prose(note)}`;
}
