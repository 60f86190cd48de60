// The trace often ends with a list of arguments for one of several kernels, or for one that it could not name. A kernel
// that has no list of its own must be served by one of those. It claims the list that suits it but for one edit, if
// names or elimination show that the two belong together, and is then judged by that list like any other.
import { best, groupBy, remember } from "../../base/collections";
import { callLimits } from "../../base/limits/calls";
import type { Binding, HandleReach, HostCalls, KernelDefinition } from "../../model/bindings";
import type { KernelUse, Launch, Meaning } from "../../model/bindings";
import type { KernelHandle } from "../../model/host-facts";
import { type Claim, isMixed, type List, listsIn, unproved } from "./lists";
import { claimsOfMembers } from "./member-claims";
import type { HostFiles } from "./misplacements";
import { areSiblings, isNamedFor, Matching, namedAmongAll, rankOf } from "./suitability";
import { type Builds, withoutOthersPaths, withWrongPaths } from "./wrong-paths";

/** Of the kernels that no handle means. Each list goes to the one kernel of the workspace that it suits best. */
function claimsOfOrphans(calls: HostCalls, { resolve, kernelNames }: Kernels, matching: Matching): Claim[] {
  const lists = [
    ...listsIn(calls.unnamed.bindings, ({ list }) => list),
    ...listsIn(calls.bindings, ({ handle, list }) => (!list && !resolve(handle).kernels[0] ? handle.key : undefined)),
  ].filter((list) => list.slots.size >= namedAmongAll && !isMixed(list));
  if (lists.length === 0 || kernelNames().size > callLimits.kernelsForOneList.most) return [];
  const made = new Set(calls.handles.map(({ handle }) => handle.name));
  const byFile = new Map<string, KernelHandle[]>();
  return lists.flatMap((list) => {
    const namePlace = (list.bindings[0] as Binding).site.place;
    const handles = remember(byFile, namePlace.source.path, () =>
      [...kernelNames()].map((name) => ({ key: `claimed ${name}`, name, namePlace, sources: [] })),
    );
    const rated = handles.flatMap((handle) =>
      resolve(handle).kernels.flatMap((kernel) => {
        const suitability = matching.suitability(list, kernel);
        return suitability && suitability.named >= namedAmongAll ? { handle, kernel, suitability } : [];
      }),
    );
    const [only, rival] = best(rated, ({ suitability }) => rankOf(suitability));
    if (!only || rival || made.has(only.handle.name) || !isNamedFor(only.suitability, only.kernel, namedAmongAll))
      return [];
    const isServed = ({ handle }: HandleReach): boolean =>
      handle.namePlace.source === namePlace.source &&
      resolve(handle).kernels.some((kernel) => matching.suitability(list, kernel)?.edits === 0);
    // Names count for less than a kernel that the list's own file makes, and that it suits as it is.
    if (calls.handles.some(isServed)) return [];
    return { handle: { ...only.handle, key: `${only.handle.key} ${list.key}` }, lists: [list] };
  });
}

/** Of the kernels that share their name with another, in files that the host loads in turn. Each must be served. */
function claimsOfNamesakes({ bindings }: HostCalls, { resolve, isLoaded }: Kernels, matching: Matching): Claim[] {
  const contested = new Set(bindings.flatMap(({ handle }) => (resolve(handle).kernels.length > 1 ? handle.name : [])));
  const uncontested = [...new Set(bindings.map(({ handle }) => handle))].filter(({ name }) => !contested.has(name));
  // A file is also built if the host binds a kernel that no other file has.
  const built = new Set(uncontested.flatMap((handle) => resolve(handle).kernels.map(({ root }) => root)));
  const lists = listsIn(bindings, ({ handle }) => (contested.has(handle.name) ? handle.key : undefined));
  const meaningOf = ({ bindings: [first] }: List): Meaning => resolve((first as Binding).handle);
  return [...groupBy(lists, (list) => meaningOf(list).kernels)].flatMap(([kernel, own]) => {
    const rated = own.map((list) => ({ list, edits: matching.suitability(list, kernel)?.edits }));
    const suitsSibling = (list: List): boolean =>
      meaningOf(list).kernels.some(
        (other) => areSiblings(kernel, other) && matching.suitability(list, other)?.edits === 0,
      );
    const { list } = rated.find((one) => one.edits === 1 && suitsSibling(one.list)) ?? {};
    if (!list || meaningOf(list).areVariants || rated.some(({ edits }) => edits === 0)) return [];
    const suitsAny = (one: List): boolean =>
      meaningOf(one).kernels.some((other) => matching.suitability(one, other)?.edits === 0);
    // A list that suits no copy may be this one's own.
    if (!isLoaded(kernel) && !(built.has(kernel.root) && own.every(suitsAny))) return [];
    const { handle } = list.bindings[0] as Binding;
    // Within one file the preprocessor chooses, and the host may bind accordingly.
    const isAlone = meaningOf(list).kernels.every((one) => one === kernel || one.place.source !== kernel.place.source);
    if (!isAlone || list.slots.get(0)?.some((one) => one.list !== undefined)) return [];
    return { handle: { ...handle, key: `${handle.key} ${kernel.root}`, settled: kernel }, lists: [list] };
  });
}

export interface Kernels extends Builds {
  /** Whether a host file names the kernel's file. */
  readonly isLoaded: (kernel: KernelDefinition) => boolean;
  readonly kernelNames: () => ReadonlySet<string>;
}

/** The calls of a claimed list, as calls on that handle alone. */
function bindingsOf({ handle, lists }: Claim): Binding[] {
  return lists.flatMap(({ bindings, certain }) => {
    const ways = groupBy(bindings, ({ alternatives }) => [alternatives]);
    return bindings.map((binding) => {
      const isAlone = binding.alternatives === undefined || ways.get(binding.alternatives)?.length === 1;
      const own = isAlone ? undefined : `${binding.alternatives} ${handle.key}`;
      // A call whose index depends on a branch is right if any of its ways is.
      const isCertain = (isAlone ? [binding] : ways.get(binding.alternatives))?.every((way) => certain.has(way));
      return { ...binding, handle, alternatives: isCertain ? own : unproved, among: undefined };
    });
  });
}

function withClaims(calls: HostCalls, kernels: Kernels, matching: Matching): HostCalls {
  const [members, others] = [
    claimsOfMembers(calls, kernels.resolve, matching),
    [...claimsOfOrphans(calls, kernels, matching), ...claimsOfNamesakes(calls, kernels, matching)],
  ];
  if (members.length + others.length === 0) return calls;
  const listsOfMember = new Map(members.map(({ handle, lists }) => [handle, new Set(lists.map(({ key }) => key))]));
  const started = new Set(calls.bindings.flatMap(({ index, list }) => (index === 0 && list ? list : [])));
  const isReplaced = ({ handle, list }: KernelUse): boolean => listsOfMember.has(handle) && started.has(list ?? "");
  const launchesOf = ({ handle, lists: [list] }: Claim): Launch[] =>
    [...calls.unnamed.launches, ...calls.launches].flatMap((launch) =>
      (launch.list ?? launch.handle.key) === list?.key ? { ...launch, handle, bound: [...list.slots.keys()] } : [],
    );
  const adopted = new Set(others.flatMap(({ lists }) => lists.map(({ key }) => key)));
  return {
    ...calls,
    handles: [...calls.handles, ...others.map(({ handle }) => ({ handle, paths: [handle.namePlace.source.path] }))],
    bindings: [...calls.bindings.filter((one) => !isReplaced(one)), ...[...members, ...others].flatMap(bindingsOf)],
    launches: [
      ...calls.launches.flatMap((launch) => {
        if (listsOfMember.get(launch.handle)?.has(launch.list ?? "")) return { ...launch, alternatives: undefined };
        return isReplaced(launch) ? [] : launch;
      }),
      ...others.flatMap(launchesOf),
    ],
    // The other ways of a claimed call are no longer all of its ways.
    partlyTraced: [
      ...calls.partlyTraced,
      unproved,
      ...[...calls.bindings, ...calls.launches].flatMap((use) => (isReplaced(use) ? (use.alternatives ?? []) : [])),
    ],
    blindSpots: calls.blindSpots.filter(({ list }) => !adopted.has(list ?? "")),
  };
}

export function withClaimedLists(calls: HostCalls, kernels: Kernels, files: HostFiles): HostCalls {
  const matching = new Matching(files);
  const claimed = withClaims(withoutOthersPaths(calls, kernels, matching), kernels, matching);
  return withWrongPaths(claimed, kernels, matching);
}
