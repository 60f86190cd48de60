// Sizes that are provably too small. A buffer that a kernel overruns has one finding, where it is made.
import { placeKey } from "../../base/source";
import type { MemoryFacts } from "../../model/memory";
import type { Fault } from "../faults";
import type { MemoryContext } from "../memory";
import { overrunFaults, overrunsIn } from "./kernels";
import { spanFault } from "./spans";

export function bufferSizeFaults(facts: MemoryFacts, program: MemoryContext): Fault[] {
  const overruns = overrunsIn(facts, program);
  const reported = new Set(overruns.map(({ memory }) => placeKey(memory.site.place)));
  const slots = facts.bindings.flatMap(({ slots }) => [...slots.values()].flat());
  // A wrong element type explains the sizes of the buffer's copies too.
  const misread = new Set(slots.flatMap(({ site, objects }) => (program.isFaulted(site) ? objects : [])));
  const inCalls = facts.spans.flatMap((span) => {
    if (span.objects.some((object) => misread.has(object))) return [];
    const sites = span.objects.map(({ site }) => site);
    const context = [span.site, ...sites].some(program.isFaulted) ? undefined : program.contextAt(span.site);
    return (
      (context &&
        spanFault(
          span,
          context,
          sites.some(({ place }) => reported.has(placeKey(place))),
        )) ??
      []
    );
  });
  return [...overrunFaults(overruns, facts), ...inCalls];
}
