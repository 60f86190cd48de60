// A launch with a parameter that nothing has bound.
import type { KernelDefinition, Launch } from "../../model/bindings";
import { listInWords } from "../../base/words";
import { type Fault, relatedTo } from "../faults";
import { parameterAt } from "../../facts/calls/bound-parameters";

export function unsetKernelArgFault({ site, bound }: Launch, kernel: KernelDefinition): Fault | undefined {
  const unset = kernel.parameters.flatMap((parameter, index) =>
    bound.has(index) || !parameterAt(kernel, index) ? [] : [{ parameter, index }],
  );
  const [first] = unset;
  if (!first) return undefined;
  const names = listInWords(unset.map(({ parameter, index }) => `\`${parameter.name}\` (index ${index})`));
  const [are, them] = unset.length === 1 ? ["is", "it"] : ["are", "them"];
  return {
    site,
    subject: kernel.name,
    message: `the launch of \`${kernel.name}\` is refused, because ${names} ${are} not bound by then. Bind ${them} first.`,
    related: relatedTo(site, kernel, first.parameter),
  };
}
