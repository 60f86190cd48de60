// Gathers host calls by the kernel that they mean, and says which gaps could hide a binding of it.
// A gap costs only the kernels that it could concern: those that its code can reach, and that its bindings could fit.
import { addTo, best, distinctBy, groupBy, remember } from "../../base/collections";
import { gapKey } from "../../base/gap";
import { nearest } from "../../base/nearest";
import { folderOf } from "../../base/paths";
import { placeKey } from "../../base/source";
import type { Binding, BlindSpot, CheckedLaunch, HandleReach, HostCalls } from "../../model/bindings";
import type { KernelDefinition, KernelFacts, Launch, ParameterGap } from "../../model/bindings";
import type { Kernel } from "../../model/declarations";
import type { PartialBinding } from "../../model/host-facts";
import { couldFit, type KernelResolver, parameterAt } from "./bound-parameters";

export interface Linkage {
  /** Whether two host files read a header in common, and so may be parts of one program wherever they lie. */
  shareHeader(path: string, other: string): boolean;
}

/** Equal for one kernel, whichever unit read it. One macro may write several kernels. */
export function kernelKey({ name, place }: Kernel): string {
  return `${placeKey(place)} ${name}`;
}

function gapsIn(spots: readonly BlindSpot[]): ParameterGap[] {
  const all = spots.flatMap(({ gap, bindings }) => bindings.map(({ index }) => ({ index, gap })));
  return distinctBy(all, ({ index, gap }) => `${index} ${gapKey(gap)}`);
}

class BlindSpots {
  private readonly everywhere: readonly BlindSpot[];
  private readonly byHandle: ReadonlyMap<string, readonly BlindSpot[]>;
  private readonly byRun: ReadonlyMap<string, readonly BlindSpot[]>;
  private readonly byPath: ReadonlyMap<string, readonly BlindSpot[]>;
  /** For a file that holds handles, the files with blind spots to which no other handles lie nearer. */
  private readonly neighbours: Map<string, string[]> = new Map();

  constructor(
    { gaps, blindSpots, handles, untracedCreations }: HostCalls,
    private readonly linkage: Linkage,
  ) {
    const loose = blindSpots.filter(({ handle }) => !handle);
    this.everywhere = gaps.map((gap) => ({ gap, run: "", path: "", bindings: [{}] }));
    this.byHandle = groupBy(blindSpots, ({ handle }) => (handle ? [handle.key] : []));
    this.byRun = groupBy(loose, ({ run }) => [run]);
    this.byPath = groupBy(loose, ({ path }) => [path]);
    const holders = [
      ...new Set([
        ...handles.flatMap(({ paths }) => paths),
        ...untracedCreations.map(({ site }) => site.place.source.path),
      ]),
    ];
    for (const path of this.byPath.keys()) {
      for (const holder of nearest(holders, `${folderOf(path)}/`)) addTo(this.neighbours, holder, path);
    }
  }

  /** Those of the program that the handle most likely belongs to. */
  near(reach: HandleReach, kernel: Kernel): BlindSpot[] {
    const spots = this.within(reach, kernel, () => reach.paths.flatMap((path) => this.neighbours.get(path) ?? []));
    return spots.filter(({ isUncalled }) => !isUncalled);
  }

  /** An absence needs more: that there is none in any file which may be linked with it. */
  linked(reach: HandleReach, kernel: Kernel): BlindSpot[] {
    const isLinked = (path: string): boolean => reach.paths.some((own) => this.linkage.shareHeader(own, path));
    return [...this.near(reach, kernel), ...this.within(reach, kernel, () => [...this.byPath.keys()].filter(isLinked))];
  }

  private within({ handle, privateTo }: HandleReach, kernel: Kernel, paths: () => readonly string[]): BlindSpot[] {
    const loose =
      privateTo === undefined
        ? [...this.everywhere, ...[...new Set(paths())].flatMap((path) => this.byPath.get(path) ?? [])]
        : privateTo.flatMap((run) => this.byRun.get(run) ?? []);
    return [
      ...(this.byHandle.get(handle.key) ?? []),
      ...loose.filter((spot) => spot.bindings.every((binding) => couldFit(binding, kernel))),
    ];
  }
}

/**
 * Code whose kernel may be any that a class ever holds does not mean one that has bindings of its own, and whose
 * parameters it does not fit.
 */
function withoutStrays(bindings: readonly Binding[], kernel: Kernel): readonly Binding[] {
  if (bindings.every(({ alternatives }) => alternatives !== undefined)) return bindings;
  const fits = ({ index, argument: { kind } }: Binding): boolean =>
    couldFit({ index, takes: kind === "buffer" ? "memory" : kind === "data" ? kind : undefined }, kernel);
  const misfits = groupBy(bindings, (one) => (one.among === undefined || fits(one) ? [] : [one.among]));
  if (misfits.size === 0) return bindings;
  // One function may have a list for each kernel, in branches of their own.
  const starts = bindings.flatMap(({ among, index, branch = "" }) =>
    among !== undefined && index === 0 ? branch : [],
  );
  const startOf = (branch: string): string | undefined =>
    best(
      starts.filter((one) => branch.startsWith(one)),
      ({ length }) => length,
    )[0];
  const isStray = ({ among = "", branch = "" }: Binding): boolean => {
    const start = startOf(branch);
    const isInList = (other: string): boolean =>
      start === undefined || branch.startsWith(other) || startOf(other) === start;
    return misfits.get(among)?.some((misfit) => isInList(misfit.branch ?? "")) === true;
  };
  // What comes before its own arguments must be bound by that code all the same.
  const firstOwn = Math.min(...bindings.flatMap(({ among, index }) => (among === undefined ? index : [])));
  return bindings.filter((one) => !isStray(one) || one.index < firstOwn);
}

/** The parameters that a kernel's own list lacks, and that only the whole list of code for any kernel feeds. */
function fedByOthers(bindings: readonly Binding[]): ParameterGap[] {
  const own = new Set(bindings.flatMap(({ list, index }) => (list === undefined ? index : [])));
  if (!own.has(0)) return [];
  const whole = new Set(bindings.flatMap(({ list, index }) => (index === 0 ? (list ?? []) : [])));
  const partial = new Set(bindings.flatMap(({ list, index }) => (list !== undefined && !whole.has(list) ? index : [])));
  return bindings.flatMap(({ index, site: { place } }): ParameterGap[] => {
    const reason = `argument ${index} is bound only by a call that may be for another kernel`;
    return own.has(index) || partial.has(index) ? [] : [{ index, gap: { cause: "untraced-call", reason, place } }];
  });
}

/**
 * A kernel that is made and given arguments of its own is launched. Where each launch may as well be of another kernel,
 * and all lack a parameter, the end of its arguments stands for the launch that fails.
 */
function withSureLaunch(launches: readonly CheckedLaunch[], bindings: readonly Binding[]): readonly CheckedLaunch[] {
  const [first] = launches;
  const failsAlike = ({ alternatives, unbound }: CheckedLaunch): boolean =>
    alternatives !== undefined && unbound.length > 0 && unbound.join() === first?.unbound.join();
  const own = bindings.filter(({ list }) => list === undefined);
  const [last] = best(own, ({ index }) => index);
  if (!first || !last || !launches.every(failsAlike) || !own.some(({ index }) => index === 0)) return launches;
  const { place, namePlace } = last.site;
  return [{ ...first, site: { place, namePlace }, alternatives: undefined, list: undefined }];
}

interface Gathered {
  readonly kernel: KernelDefinition;
  readonly bindings: Binding[];
  readonly launches: CheckedLaunch[];
  readonly hidden: ParameterGap[];
}

/** Each launch with what it surely lacks. A gap that may hide the binding of such a parameter is added to `hidden`. */
function checkedLaunches(
  launches: readonly Launch[],
  bindings: readonly Binding[],
  reach: HandleReach,
  { kernel, hidden }: Gathered,
  spots: BlindSpots,
): CheckedLaunch[] {
  const bound = new Set(bindings.map(({ index }) => index));
  const hiding = new Map<string | undefined, BlindSpot[]>();
  // The run that makes a kernel object launches it before any other function can bind to it.
  const hidingFrom = (run: string | undefined): BlindSpot[] =>
    spots
      .linked(run === undefined ? reach : { ...reach, privateTo: [run] }, kernel)
      .filter(({ isWhole }) => !isWhole || !bound.has(0));
  return launches.map((launch) => {
    // A handle that other code can reach, and that nothing is seen to bind, is bound by code that was not recognised.
    const isSeenBound = launch.bound.length > 0 || reach.privateTo !== undefined;
    const isMissing = (at: number): boolean =>
      isSeenBound &&
      parameterAt(kernel, at) !== undefined &&
      !launch.boundInNamesakes?.includes(at) &&
      !(launch.bound.includes(at) && (bound.has(at) || launch.alternatives !== undefined));
    const unbound = [...kernel.parameters.keys()].filter(isMissing).filter((at) => {
      const mayFeed = ({ index = at, takes }: PartialBinding): boolean =>
        index === at && couldFit({ index, takes }, kernel);
      const unseen = launch.isSelfContained ? [] : remember(hiding, launch.ownRun, () => hidingFrom(launch.ownRun));
      const gap = unseen.find((spot) => spot.bindings.some(mayFeed))?.gap;
      if (gap) hidden.push({ index: at, gap });
      return !gap;
    });
    return { ...launch, unbound };
  });
}

/** One entry for each kernel that some handle may mean. */
export function kernelFactsOf(calls: HostCalls, resolve: KernelResolver, linkage: Linkage): KernelFacts[] {
  const spots = new BlindSpots(calls, linkage);
  const bindings = groupBy(calls.bindings, ({ handle }) => [handle]);
  const launches = groupBy(calls.launches, ({ handle }) => [handle]);
  const facts = new Map<KernelDefinition, Gathered>();
  for (const reach of calls.handles) {
    const { handle } = reach;
    const meanings = resolve(handle).kernels.map((kernel) => {
      const gathered = remember(facts, kernel, () => ({ kernel, bindings: [], launches: [], hidden: [] }));
      const own = withoutStrays(bindings.get(handle) ?? [], kernel);
      for (const binding of own) gathered.bindings.push(binding);
      gathered.hidden.push(...gapsIn(spots.near(reach, kernel)), ...fedByOthers(own));
      return { gathered, own, checked: checkedLaunches(launches.get(handle) ?? [], own, reach, gathered, spots) };
    });
    // The launch may be of a namesake that lacks nothing.
    const allLack = meanings.every(({ checked }) => checked.some(({ unbound }) => unbound.length > 0));
    for (const { gathered, own, checked } of meanings)
      for (const launch of allLack ? withSureLaunch(checked, own) : checked) gathered.launches.push(launch);
  }
  return [...facts.values()];
}
