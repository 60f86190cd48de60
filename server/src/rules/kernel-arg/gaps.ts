// Why a binding in which no fault was found is still not judged in full, by its size and its kind.
import type { Gap } from "../../base/gap";
import { bufferElementOf, parameterAt, structOf } from "../../facts/calls/bound-parameters";
import type { Binding, KernelDefinition, Platform } from "../../model/bindings";
import type { Variable } from "../../model/declarations";
import { innermostElement, withoutAliases } from "../../model/types";
import { bytesOn, nameOf, quoted, unmeasured } from "../faults";

function takesObject(parameter: Variable): boolean {
  const type = withoutAliases(parameter.type);
  if (type.kind === "pointer") return type.space === "local" || bufferElementOf(parameter) !== undefined;
  return type.kind === "opaque" && (type.name === "sampler_t" || type.name.startsWith("image"));
}

export function bindingGap(binding: Binding, kernel: KernelDefinition, platform: Platform): Gap | undefined {
  const { site, index, argument, size } = binding;
  const untraced = (reason: string): Gap => ({ cause: "untraced-call", reason, place: site.value ?? site.place });
  const parameter = parameterAt(kernel, index);
  if (!parameter)
    return kernel.conditional?.gap ?? untraced(`\`${kernel.name}\` has no parameter ${index} for this call`);
  if (argument.kind === "unknown") return { ...argument.gap, place: argument.gap.place ?? site.value ?? site.place };
  const name = nameOf(parameter, kernel);
  if (takesObject(parameter)) {
    return argument.kind === "data"
      ? untraced(`${name} is given ${quoted(argument.type)}, which may or may not hold a handle`)
      : undefined;
  }
  if (["pointer", "opaque"].includes(withoutAliases(parameter.type).kind)) {
    return { cause: "unknown-type", reason: `it is not known what ${name} takes`, place: parameter.place };
  }
  // Two structs are a pair, which has a gap of its own.
  if (argument.kind === "data" && structOf(parameter) && innermostElement(argument.type).kind === "record" && size)
    return undefined;
  const onDevice = unmeasured(parameter.type, platform.device, parameter.place);
  if (onDevice || argument.kind !== "data") return onDevice;
  const onHost = unmeasured(innermostElement(argument.type), platform.host, site.place);
  const mayBeMany = argument.mayBeMany && withoutAliases(parameter.type).kind !== "scalar";
  const isSized = !mayBeMany && bytesOn(size, platform) !== undefined;
  return onHost ?? (isSized ? undefined : untraced(`the size of what ${name} is given is not known`));
}
