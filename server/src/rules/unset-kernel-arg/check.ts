// A launch with a parameter that nothing has bound.
import { listInWords } from "../../base/words";
import type { CheckedLaunch, KernelDefinition } from "../../model/bindings";
import { type Fault, relatedTo } from "../faults";

export function unsetKernelArgFault({ site, unbound }: CheckedLaunch, kernel: KernelDefinition): Fault | undefined {
  const [first] = unbound;
  if (first === undefined) return undefined;
  const names = listInWords(unbound.map((index) => `\`${kernel.parameters[index]?.name}\` (index ${index})`));
  const [are, them] = unbound.length === 1 ? ["is", "it"] : ["are", "them"];
  return {
    site,
    subject: kernel.name,
    message: `the launch of \`${kernel.name}\` is refused, because ${names} ${are} not bound by then. Bind ${them} first.`,
    related: relatedTo(site, kernel, kernel.parameters[first]),
  };
}
