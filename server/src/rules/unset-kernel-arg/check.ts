// A launch with a parameter that nothing has bound.
import { listInWords } from "../../base/words";
import type { CheckedLaunch, KernelDefinition } from "../../model/bindings";
import type { ProvedMisplacement } from "../../model/signatures";
import { type Fault, relatedTo } from "../faults";
import { misplacementAt, misplacementFault, onlyFailsLaunch } from "../kernel-arg/misplaced";

function unboundMessage(unbound: readonly number[], kernel: KernelDefinition): string {
  const names = listInWords(unbound.map((index) => `\`${kernel.parameters[index]?.name}\` (index ${index})`));
  const [are, them] = unbound.length === 1 ? ["is", "it"] : ["are", "them"];
  return `the launch of \`${kernel.name}\` is refused, because ${names} ${are} not bound by then. Bind ${them} first.`;
}

export function unsetKernelArgFault({ site, unbound }: CheckedLaunch, kernel: KernelDefinition): Fault | undefined {
  const [first] = unbound;
  if (first === undefined) return undefined;
  const related = relatedTo(site, kernel, kernel.parameters[first]);
  return { site, subject: kernel.name, message: unboundMessage(unbound, kernel), related };
}

/** A list that is too short, in which no argument is of the wrong type. */
export function lackingArgumentFault(misplacement: ProvedMisplacement): Fault | undefined {
  const { launches, moves, lacking, kernels } = misplacement;
  const site = launches[0]?.site;
  if (!site || !onlyFailsLaunch(misplacement)) return undefined;
  return moves.length > 0
    ? misplacementAt(misplacement, site)
    : misplacementFault(misplacement, site, unboundMessage(lacking, kernels[0]));
}
