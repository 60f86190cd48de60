// Gives every kernel of the workspace its verdict, from the judged calls and the compared structs.
import { groupBy } from "../base/collections";
import type { Gap } from "../base/gap";
import { sameItems, savedAsIs } from "../base/equality";
import { nameOf } from "../base/paths";
import { inRealFile, type Place, placeKey } from "../base/source";
import type { Configuration } from "../builds/configuration";
import type { DeviceUnits, RootId } from "../builds/device-units";
import type { EmbeddedPrograms } from "../builds/embedded-programs";
import type { Calls } from "../facts/calls/calls";
import { hostSearch, type HostSearchInputs } from "../facts/calls/host-search";
import type { Twins } from "../facts/twins/twins";
import { structOf } from "../facts/calls/bound-parameters";
import { kernelKey } from "../facts/calls/kernel-facts";
import { MissingHosts } from "../facts/calls/missing-hosts";
import { type StructGaps, verdictOf, verdictWithoutHost } from "../facts/calls/verdicts";
import type { Kernel } from "../model/declarations";
import type { RecordType } from "../model/types";
import type { KernelVerdict } from "../model/verdict";
import type { JudgedKernel } from "./call-findings";
import { librarySets } from "./libraries";

export interface VerdictInputs extends HostSearchInputs {
  readonly configuration: Pick<Configuration, "configFor">;
  readonly devices: Pick<DeviceUnits, "roots" | "unit">;
  readonly embedded: Pick<EmbeddedPrograms, "outdatedCopiesOf">;
  readonly calls: Pick<Calls, "all" | "resolver">;
  readonly twins: Pick<Twins, "all" | "notCompared">;
}

function structKey({ name, place }: RecordType): string {
  return `${placeKey(place)} ${name}`;
}

/**
 * Copies of one struct in several files are compared once, so a copy goes by its name. A namesake that was compared
 * in its own right is listed without a gap.
 */
function structGapsOf(twins: VerdictInputs["twins"]): Map<string, Gap | undefined> {
  const gaps = new Map<string, Gap | undefined>();
  for (const { record, reason, outermost } of twins.notCompared()) {
    const gap: Gap = {
      cause: "uncompared-struct",
      reason: `\`${record.name}\` was not compared, as ${reason}`,
      place: record.place,
    };
    for (const key of [structKey(outermost), outermost.name]) if (!gaps.has(key)) gaps.set(key, gap);
  }
  for (const { device } of twins.all().pairs)
    if (gaps.has(device.name) && !gaps.has(structKey(device))) gaps.set(structKey(device), undefined);
  return gaps;
}

function sameStructGaps(a: ReadonlyMap<string, Gap | undefined>, b: typeof a): boolean {
  return sameItems(
    [...a],
    [...b],
    ([key, gap], [otherKey, other]) => key === otherKey && gap?.reason === other?.reason && gap?.place === other?.place,
  );
}

/** With what tells it from the same kernel in another unit, and what orders it. */
interface Listed {
  readonly key: string;
  readonly place: Place;
  readonly verdict: KernelVerdict;
}

function inFileOrder({ place: first }: Listed, { place: second }: Listed): number {
  if (first.source.path !== second.source.path) return first.source.path < second.source.path ? -1 : 1;
  return first.start - second.start;
}

function outdatedCopyGap({ name, place }: Kernel, copy: string): Gap {
  const reason = `\`${nameOf(copy)}\` holds a copy of \`${name}\` with other parameters, which may be the one that is built`;
  return { cause: "outdated-copy", reason, place, remedy: "Generate the copy again." };
}

function verdictOn(
  own: readonly JudgedKernel[],
  structGaps: StructGaps,
  embedded: VerdictInputs["embedded"],
): KernelVerdict | undefined {
  const facts = [...new Set(own.map((one) => one.facts))];
  const kernel = facts[0]?.kernel;
  if (!kernel) return undefined;
  const copies = embedded.outdatedCopiesOf(kernel.place.source.path, kernel.name);
  const gaps = [...own.flatMap((one) => one.gaps), ...copies.map((copy) => ({ gap: outdatedCopyGap(kernel, copy) }))];
  const reportedUnbound = own.flatMap((one) => one.reportedUnbound);
  return verdictOf(kernel, facts, { gaps, reportedUnbound }, structGaps);
}

/** Each unit's verdicts are a cell, so an edit redoes only its own. A kernel that several units read is listed once. */
export function kernelVerdicts(
  inputs: VerdictInputs,
  judgedKernels: () => readonly JudgedKernel[],
): () => readonly KernelVerdict[] {
  const { memo, configuration, devices, embedded, calls, twins } = inputs;
  const judged = memo.cell(() => groupBy(judgedKernels(), ({ facts }) => [kernelKey(facts.kernel)]));
  const search = hostSearch(inputs, librarySets);
  const missingHosts = memo.cell(() => new MissingHosts(calls.all(), calls.resolver(), search));
  const gapsByStruct = memo.cell(() => structGapsOf(twins), sameStructGaps);
  const structGaps: StructGaps = (parameter) => {
    const taken = structOf(parameter);
    if (!taken) return undefined;
    return gapsByStruct().get(gapsByStruct().has(structKey(taken)) ? structKey(taken) : taken.name);
  };
  const listedIn = memo.keyed((id: RootId) => {
    const isIncluded = ({ place: { source } }: Kernel): boolean =>
      !configuration.configFor(source.path).excludes(source.path);
    return (devices.unit(id)?.kernels.filter(isIncluded) ?? []).map((kernel): Listed => {
      const key = kernelKey(kernel);
      const verdict =
        verdictOn(judged().get(key) ?? [], structGaps, embedded) ??
        verdictWithoutHost(kernel, missingHosts().gapOf(kernel));
      return { key, place: inRealFile(kernel.place), verdict };
    });
  }, savedAsIs);
  return memo.cell(() => {
    const listed = new Map<string, Listed>();
    for (const id of devices.roots())
      for (const one of listedIn(id)) if (!listed.has(one.key)) listed.set(one.key, one);
    return [...listed.values()].sort(inFileOrder).map(({ verdict }) => verdict);
  });
}
