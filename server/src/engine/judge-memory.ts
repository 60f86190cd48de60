// Runs the checks on a program's buffers for one host. They come after the checks on single calls, since a fault that
// those have found, such as a misplaced argument or a wrong element type, explains a wrong size too.
import { placeKey } from "../base/source";
import type { KernelResolver } from "../facts/calls/bound-parameters";
import type { Realigned } from "../facts/signatures/realign";
import type { KernelDefinition } from "../model/bindings";
import type { CallSite } from "../model/host-facts";
import type { MemoryFacts } from "../model/memory";
import type { MemoryContext } from "../rules/memory";
import type { RuleFault } from "./judge-calls";
import { rules } from "./rules";

export interface MemoryInputs extends Pick<MemoryContext, "contextAt" | "accessesOf"> {
  readonly meant: Realigned;
  readonly resolve: KernelResolver;
  readonly found: readonly RuleFault[];
}

export function judgeMemory(memory: MemoryFacts, { meant, resolve, found, ...rest }: MemoryInputs): RuleFault[] {
  const faulted = new Set(found.filter(({ isHarmless }) => !isHarmless).map(({ site }) => placeKey(site.place)));
  const misplaced = new Set(meant.misplacements.flatMap(({ kernels }) => kernels));
  const hidden = new Map(meant.kernels.map((facts) => [facts.kernel, facts.hidden]));
  const context: MemoryContext = {
    ...rest,
    kernelsOf(handle) {
      const { kernels } = resolve(handle);
      return kernels.some((kernel) => misplaced.has(kernel)) ? [] : kernels;
    },
    isFaulted: ({ place }: CallSite) => faulted.has(placeKey(place)),
    mayBeHidden: (kernel: KernelDefinition, at: number) =>
      hidden.get(kernel)?.some(({ index }) => index === undefined || index === at) === true,
  };
  return rules.flatMap(
    ({ name, checks }) => checks.memory?.(memory, context).map((fault) => ({ ...fault, rule: name })) ?? [],
  );
}
