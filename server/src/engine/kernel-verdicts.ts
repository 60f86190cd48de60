// Gives every kernel of the workspace its verdict, from the judged calls and the compared structs.
import { distinctBy, groupBy } from "../base/collections";
import type { Gap } from "../base/gap";
import { inRealFile, placeKey } from "../base/source";
import { structOf } from "../facts/calls/bound-parameters";
import { kernelKey } from "../facts/calls/kernel-facts";
import type { MissingHosts } from "../facts/calls/missing-hosts";
import { type StructGaps, verdictOf, verdictWithoutHost } from "../facts/calls/verdicts";
import { notCompared, type Pairing } from "../facts/twins/assemble-pairs";
import type { Kernel } from "../model/declarations";
import type { RecordType } from "../model/types";
import type { KernelVerdict } from "../model/verdict";
import type { JudgedKernel } from "./call-findings";

/** Copies of one struct in several files are compared once, so a copy goes by its name. */
export function structGapsOf(pairing: Pairing): StructGaps {
  const keyOf = ({ name, place }: RecordType): string => `${placeKey(place)} ${name}`;
  const own = new Set([...pairing.pairs, ...pairing.unpaired].map(({ device }) => keyOf(device)));
  const failures = groupBy(notCompared(pairing), ({ outermost }) => [keyOf(outermost), outermost.name]);
  return (parameter): Gap | undefined => {
    const taken = structOf(parameter);
    const [failure] = (taken && failures.get(own.has(keyOf(taken)) ? keyOf(taken) : taken.name)) ?? [];
    if (!failure) return undefined;
    const { record, reason } = failure;
    return {
      cause: "uncompared-struct",
      reason: `\`${record.name}\` was not compared, as ${reason}`,
      place: record.place,
    };
  };
}

function inFileOrder(a: KernelVerdict, b: KernelVerdict): number {
  const [first, second] = [inRealFile(a.place), inRealFile(b.place)];
  if (first.source.path !== second.source.path) return first.source.path < second.source.path ? -1 : 1;
  return first.start - second.start;
}

/** A kernel that several units read is listed once. */
export function kernelVerdicts(
  kernels: readonly Kernel[],
  judged: readonly JudgedKernel[],
  missingHosts: Pick<MissingHosts, "gapOf">,
  structGaps: StructGaps,
): KernelVerdict[] {
  const byKernel = groupBy(judged, ({ facts }) => [kernelKey(facts.kernel)]);
  const verdicts = distinctBy(kernels, kernelKey).map((kernel) => {
    const own = byKernel.get(kernelKey(kernel)) ?? [];
    const facts = [...new Set(own.map((one) => one.facts))];
    const gaps = own.flatMap((one) => one.gaps);
    const reportedUnbound = own.flatMap((one) => one.reportedUnbound);
    return facts[0]
      ? verdictOf(facts[0].kernel, facts, { gaps, reportedUnbound }, structGaps)
      : verdictWithoutHost(kernel, missingHosts.gapOf(kernel));
  });
  return verdicts.sort(inFileOrder);
}
