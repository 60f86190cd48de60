// Where branches shift the host's arguments, or switches and copies give the kernel different parameters, each call by
// itself is right in some way.
// A call that lies on no path which suits any build is wrong all the same. The path and the build that are one edit apart
// are then judged as if they were the only ones.
import { best, groupBy } from "../../base/collections";
import { placeKey } from "../../base/source";
import type { Binding, HostCalls, KernelDefinition } from "../../model/bindings";
import type { Variable } from "../../model/declarations";
import type { KernelHandle } from "../../model/host-facts";
import type { KernelResolver } from "../calls/bound-parameters";
import { kernelKey } from "../calls/kernel-facts";
import { type List, unproved } from "./lists";
import { callsIn, hasOneIndex, type Path, pathsThrough, startsOver, type Ways } from "./paths";
import { type Matching, rankOf } from "./suitability";

export interface Builds {
  readonly resolve: KernelResolver;
  /** A conditional kernel as each build has it. None if they are not all known. */
  readonly buildsOf: (kernel: KernelDefinition) => readonly KernelDefinition[];
}

interface Pairing {
  readonly path: Path;
  readonly build: KernelDefinition;
  readonly isExact: boolean;
  readonly rank: number;
}

/** More than an edit costs. */
const repeatCost = 3;

function listOf(path: Path): List {
  const bindings = [...path.values()].flat();
  return { key: "", bindings, certain: new Set(bindings), slots: groupBy(bindings, ({ index }) => [index]) };
}

function pairingsOf(paths: readonly Path[], builds: readonly KernelDefinition[], matching: Matching): Pairing[] {
  return paths.flatMap((path) => {
    const list = listOf(path);
    return builds.flatMap((build) => {
      const suitability = matching.suitability(list, build);
      if (!suitability) return [];
      const suits = (ways: Ways): boolean =>
        matching.fit(ways, build.parameters[ways[0]?.index ?? 0] as Variable) !== "clashes";
      const isExact = suitability.edits === 0 && [...path.values()].every(suits);
      // Calls at one index are likelier to exclude each other than to follow each other.
      return { path, build, isExact, rank: rankOf(suitability) - repeatCost * (path.size - list.slots.size) };
    });
  });
}

/** The calls that lie on no path which suits a build as it is. */
function straysAmong(calls: readonly Ways[], pairings: readonly Pairing[]): Ways[] {
  const exact = pairings.filter(({ isExact }) => isExact);
  return calls.filter((call) => !exact.some(({ path }) => path.has(call)));
}

function wrongPathOf(
  bindings: readonly Binding[],
  kernels: readonly KernelDefinition[],
  { buildsOf }: Builds,
  matching: Matching,
): Pairing | undefined {
  const calls = callsIn(bindings);
  const hasBuilds = new Set(kernels.map(kernelKey)).size > 1 || kernels.some(({ conditional }) => conditional);
  // Lists that follow each other may each be for a program of its own.
  if (hasBuilds ? startsOver(calls) : calls.every(hasOneIndex)) return undefined;
  const paths = pathsThrough(calls);
  // Most lists suit the kernel as it was read, and then no other build needs to be.
  const asRead = kernels.map((kernel) => ({ ...kernel, conditional: undefined }));
  if (paths.length === 0 || straysAmong(calls, pairingsOf(paths, asRead, matching)).length === 0) return undefined;
  const builds = kernels.map((kernel) => (kernel.conditional ? buildsOf(kernel) : [kernel]));
  if (builds.some(({ length }) => length === 0)) return undefined;
  const pairings = pairingsOf(paths, builds.flat(), matching);
  const strays = straysAmong(calls, pairings);
  const wrong = pairings.filter(({ path }) => strays.some((call) => path.has(call)));
  // One wrong type says less against a build than a wrong number of arguments does.
  const hasCount = ({ path, build }: Pairing): boolean =>
    path.size === build.parameters.length && listOf(path).slots.has(path.size - 1);
  const [closest] = best(wrong, ({ rank }) => rank);
  return wrong.find((one) => one.path === closest?.path && hasCount(one)) ?? closest;
}

/** A wrapper may tell by a kernel's name how to bind it. Where one path suits the kernel, the others prove nothing. */
export function withoutOthersPaths(calls: HostCalls, { resolve }: Builds, matching: Matching): HostCalls {
  const handles = new Set(calls.bindings.flatMap(({ handle, mayBeForOthers }) => (mayBeForOthers ? handle : [])));
  if (handles.size === 0) return calls;
  const own = groupBy(calls.bindings, ({ run, handle, list }) =>
    handles.has(handle) && !list ? [`${run} ${handle.key}`] : [],
  );
  const doubted = new Set(
    [...own.values()].flatMap((bindings) => {
      const { handle } = bindings[0] as Binding;
      const all = callsIn(bindings);
      const pairings = pairingsOf(pathsThrough(all), resolve(handle).kernels, matching);
      const strays = pairings.some(({ isExact }) => isExact) ? straysAmong(all, pairings).flat() : [];
      const isStray = ({ site, index }: Binding): boolean =>
        strays.some((one) => one.index === index && placeKey(one.site.place) === placeKey(site.place));
      return bindings.filter((one) => one.mayBeForOthers && isStray(one));
    }),
  );
  const bindings = calls.bindings.map((one) => (doubted.has(one) ? { ...one, alternatives: unproved } : one));
  return doubted.size > 0 ? { ...calls, bindings, partlyTraced: [...calls.partlyTraced, unproved] } : calls;
}

export function withWrongPaths(calls: HostCalls, builds: Builds, matching: Matching): HostCalls {
  const open = new Set<string | undefined>(calls.partlyTraced);
  const hidden = new Set(calls.blindSpots.map(({ handle }) => handle?.key));
  const found = new Map<KernelHandle, { readonly handle: KernelHandle; readonly path: Path }>();
  for (const [handle, bindings] of groupBy(calls.bindings, (one) => [one.handle])) {
    if (hidden.has(handle.key) || bindings.some(({ list, alternatives }) => list ?? open.has(alternatives))) continue;
    const wrong = wrongPathOf(bindings, builds.resolve(handle).kernels, builds, matching);
    if (wrong)
      found.set(handle, { handle: { ...handle, key: `${handle.key} path`, settled: wrong.build }, path: wrong.path });
  }
  if (found.size === 0) return calls;
  // The handle's own bindings stay, so that its other paths still cost the kernel its verdict.
  const kept = calls.bindings.map((one) => (found.has(one.handle) ? { ...one, alternatives: unproved } : one));
  const onPaths = [...found.values()].flatMap(({ handle, path }) =>
    [...path.values()].flatMap((ways) =>
      ways.map((way) => ({ ...way, handle, alternatives: ways[1] && `${way.alternatives} path` })),
    ),
  );
  const launches = calls.launches.map((launch) => {
    const { handle, path } = found.get(launch.handle) ?? {};
    return handle && path ? { ...launch, handle, bound: [...listOf(path).slots.keys()] } : launch;
  });
  const reaches = calls.handles.flatMap((reach) => {
    const handle = found.get(reach.handle)?.handle;
    return handle ? { ...reach, handle } : [];
  });
  return {
    ...calls,
    handles: [...calls.handles, ...reaches],
    bindings: [...kept, ...onPaths],
    launches,
    partlyTraced: [...calls.partlyTraced, unproved],
  };
}
