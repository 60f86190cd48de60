// Hovers that show the other side of a call: in host code the kernel's, and in a kernel's head the host's.
import { describeType, parameterSpelling } from "../model/describe";
import { measure } from "../layout/measure";
import type { Argument, Feed, PointedBinding } from "../model/bindings";
import type { Variable } from "../model/declarations";
import type { DeviceTarget } from "../model/targets";
import { isUnknown } from "../base/unknown";
import { type Type, withoutAliases } from "../model/types";
import type { KernelVerdict, PointedKernel } from "../model/verdict";
import { bytes, listInWords } from "../base/words";
import type { HoverStyle } from "./hover";
import { declarationOf, gapText, statusWords, wiringOf } from "./kernel-words";
import { codeBlock, prose } from "./markdown";
import { clipped, codeAt, counted, where } from "./words";

function declared(parameter: Variable): string {
  return declarationOf({ type: parameterSpelling(parameter), name: parameter.name });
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

const mostListed = 8;

const argumentWords: Partial<Record<Argument["kind"], string>> = {
  image: "an image",
  sampler: "a sampler",
  local: "local memory",
  null: "a null pointer",
  "plain-number": "a number without a size",
};

function argumentText(argument: Argument): string | undefined {
  if (argument.kind === "data") return `a value of type \`${describeType(argument.type)}\``;
  if (argument.kind !== "buffer") return argumentWords[argument.kind];
  const distinct = (texts: readonly string[]): string => listInWords([...new Set(texts)].slice(0, mostListed));
  const elements = distinct(
    argument.buffers.flatMap(({ contents }) => contents.map(({ type }) => `\`${describeType(type)}\``)),
  );
  const origins = distinct(
    argument.buffers.flatMap(({ place, isMadeElsewhere }) => (isMadeElsewhere ? [] : where(place))),
  );
  return `a buffer${elements && ` of ${elements}`}${origins && `, made at ${origins}`}`;
}

function feedText({ site, argument }: Feed): string {
  const value = codeAt(site.value ?? site.place).replaceAll("`", "'");
  const what = argumentText(argument);
  return `${where(site.place)} passes \`${value}\`${what ? `: ${what}` : ""}`;
}

/** The hover on a kernel's name, or on a parameter with the calls that feed it. */
export function kernelHover({ kernel, parameter }: PointedKernel, feeds: readonly Feed[], style: HoverStyle): string {
  const index = parameter && kernel.parameters.indexOf(parameter);
  const heading = parameter
    ? `Parameter ${index} of \`${kernel.name}\`, ${statusWords[parameter.status]}.${feeds.length === 0 ? " No binding was found." : ""}`
    : `\`${kernel.name}\` is ${statusWords[kernel.status]}: ${wiringOf(kernel)}.`;
  const all = parameter ? feeds.map(feedText) : kernel.launches.map((place) => `Launched at ${where(place)}`);
  const items = all.length > mostListed ? [...all.slice(0, mostListed), `and ${all.length - mostListed} more`] : all;
  const gaps = (parameter?.gaps ?? kernel.gaps).slice(0, 3).map(gapText);
  const text = style === "plain" ? String : prose;
  return [text(heading), items.map((item) => `- ${text(item)}`).join("\n"), ...gaps.map((gap) => text(gap))]
    .filter((part) => part !== "")
    .join("\n\n");
}

/** Such as "9 of 9 bound, 2 launches · ✓ checked". */
export function kernelLensTitle(kernel: KernelVerdict, faults: number): string {
  const { status, gaps, launches, parameters } = kernel;
  const why = gaps[0] ? `: ${clipped(gaps[0].reason.replaceAll("`", ""), 80)}` : "";
  const isWired = launches.length > 0 || parameters.some(({ bindings }) => bindings.length > 0);
  const verdict = status === "checked" ? faults === 0 && "✓ checked" : statusWords[status] + why;
  return [isWired && wiringOf(kernel), faults > 0 && `⚠ ${counted(faults, "fault")}`, verdict]
    .filter(Boolean)
    .join(" · ");
}
