// The trace often ends with a list of arguments for one of several kernels, or for one that it could not name. A kernel
// that has no list of its own must be served by one of those. It claims the list that suits it but for one edit, if
// names show that the two belong together, and is then judged by that list like any other.
import { best, groupBy, remember, total } from "../../base/collections";
import { callLimits } from "../../base/limits/calls";
import type { Binding, HandleReach, HostCalls, KernelDefinition } from "../../model/bindings";
import type { KernelUse, Launch, Meaning } from "../../model/bindings";
import type { Variable } from "../../model/declarations";
import { describeType } from "../../model/describe";
import type { KernelHandle } from "../../model/host-facts";
import { withoutAliases } from "../../model/types";
import { boundRecords, type KernelResolver } from "../calls/bound-parameters";
import { type Fit, fitOf, structLikeness } from "./fit";
import { type HostFiles, namedAlike } from "./misplacements";

/** The calls of one run through one value, less those in a branch that starts a list of its own. */
interface List {
  readonly key: string;
  readonly bindings: readonly Binding[];
  /** Those at the indices that are bound whenever index 0 is, and only then. The others may be for another kernel. */
  readonly certain: ReadonlySet<Binding>;
  readonly slots: ReadonlyMap<number, readonly Binding[]>;
}

interface Suitability {
  /** 0 or 1. A list that needs more has no suitability. */
  readonly edits: number;
  /** The parameters whose arguments are named like them. */
  readonly named: number;
  readonly doubts: number;
  /** The sum of the likenesses of the host's structs and the parameters'. */
  readonly structs: number;
}

/** The share of parameters that must be named alike, and their least number: for one of a few kernels, and for any. */
const [namedShare, namedAmongFew, namedAmongAll] = [0.6, 2, 3];
const alike = 0.6;
/** The `alternatives` of the calls in a claimed list that may be for another kernel. */
export const unproved: string = "unproved";

function listsOf(key: string, all: readonly Binding[]): List[] {
  const starts = [...new Set(all.flatMap(({ index, branch = "" }) => (index === 0 ? branch : [])))];
  return starts.map((start) => {
    const isOwn = ({ branch = "" }: Binding): boolean =>
      start.startsWith(branch) ||
      !starts.some((other) => other !== start && branch.startsWith(other) && !start.startsWith(other));
    const bindings = all.filter(isOwn);
    const open = new Set(bindings.flatMap(({ index, branch = "" }) => (start.startsWith(branch) ? [] : index)));
    const certain = new Set(bindings.filter(({ index }) => !open.has(index)));
    return { key, bindings, certain, slots: groupBy(bindings, ({ index }) => [index]) };
  });
}

function listsIn(bindings: readonly Binding[], keyOf: (binding: Binding) => string | undefined): List[] {
  return [...groupBy(bindings, (binding) => [keyOf(binding) ?? []].flat())].flatMap(([key, all]) => listsOf(key, all));
}

/** Whether two kernels' parameters have the same names, but for one. */
function areSiblings({ parameters: own }: KernelDefinition, { parameters: others }: KernelDefinition): boolean {
  const common = own.filter(({ name }) => others.some((other) => other.name === name)).length;
  return common >= Math.max(namedAmongFew, own.length - 1, others.length - 1);
}

function typesOf({ bindings }: List): string {
  const data = bindings.flatMap(({ index, argument }) =>
    argument.kind === "data" ? `${index} ${describeType(withoutAliases(argument.type))}` : [],
  );
  return [...new Set(data)].sort().join();
}

function rankOf({ edits, named, doubts, structs }: Suitability): number {
  return named + 4 * structs - doubts / 2 - edits * 2.25;
}

function structsAlike(ways: readonly Binding[], parameter: Variable): number {
  return structLikeness(
    ways.flatMap((way) => boundRecords(way, parameter)),
    parameter,
  );
}

class Matching {
  constructor(private readonly files: HostFiles) {}

  suitability({ slots, certain }: List, { parameters, conditional }: KernelDefinition): Suitability | undefined {
    const count = conditional?.from ?? parameters.length;
    const end = Math.max(...[...certain].map(({ index }) => index + 1));
    if (slots.size < count - 1 || (end > count + 1 && !conditional)) return undefined;
    const known = new Map<number, Fit>();
    const fitAt = (index: number, at: number): Fit =>
      remember(known, index * count + at, () => this.fit(slots.get(index) ?? [], parameters[at] as Variable));
    /** From parameter `from` on, the arguments are `shift` further. Unless that is 1, the parameter itself is left out. */
    const lineUp = (from: number, shift: number): Suitability | undefined => {
      if (end > count + shift && !conditional) return undefined;
      const pairs: (readonly [number, number])[] = [];
      for (let at = 0; at < count; at++) {
        const index = at < from ? at : at + shift;
        if (at === from && shift < 1) continue;
        if (fitAt(index, at) === "clashes") return undefined;
        pairs.push([index, at]);
      }
      return {
        edits: Number(from < count || shift !== 0),
        named: pairs.filter(([index, at]) => this.isNamed(slots.get(index) ?? [], parameters[at] as Variable)).length,
        doubts: pairs.filter(([index, at]) => fitAt(index, at) === "doubtful").length,
        structs: total(pairs.map(([index, at]) => structsAlike(slots.get(index) ?? [], parameters[at] as Variable))),
      };
    };
    const places = Array.from({ length: count + 1 }, (_, from) => from);
    const edited = (): Suitability[] =>
      places.flatMap((from) => (from < count ? [-1, 0, 1] : [1]).flatMap((shift) => lineUp(from, shift) ?? []));
    return lineUp(count, 0) ?? best(edited(), rankOf)[0];
  }

  private fit(ways: readonly Binding[], parameter: Variable): Fit {
    const fits = ways.map((way) => fitOf(way, parameter, this.files.platformsAt(way.site.place)));
    return fits.includes("fits") ? "fits" : fits.includes("doubtful") ? "doubtful" : "clashes";
  }

  private isNamed(ways: readonly Binding[], parameter: Variable): boolean {
    return ways.some((way) => namedAlike(way, parameter, this.files) >= alike);
  }
}

function isNamedFor({ named, edits }: Suitability, { parameters }: KernelDefinition, least: number): boolean {
  return named >= Math.max(least, namedShare * (parameters.length - edits));
}

interface Claim {
  readonly handle: KernelHandle;
  readonly lists: readonly List[];
}

/** Of the handles that are only ever one of several. */
function claimsOfMembers({ bindings }: HostCalls, resolve: KernelResolver, matching: Matching): Claim[] {
  const served = new Set(bindings.flatMap(({ list, index, handle }) => (index === 0 && !list ? handle.name : [])));
  const offered = groupBy(bindings, ({ list, handle }) => (list === undefined ? [] : [handle]));
  const members = [...offered].flatMap(([handle, own]) => {
    const [kernel, rival] = resolve(handle).kernels;
    if (!kernel || rival || served.has(handle.name)) return [];
    const rated = listsIn(own, ({ list }) => list).flatMap((list) => {
      const suitability = matching.suitability(list, kernel);
      return suitability ? { list, suitability, handle, kernel } : [];
    });
    const exact = rated.filter(({ suitability }) => suitability.edits === 0);
    return [best(exact.length > 0 ? exact : rated, ({ suitability }) => rankOf(suitability))];
  });
  const suited = groupBy(members.flat(), ({ list, suitability }) => (suitability.edits === 0 ? [list.key] : []));
  return members.flatMap((closest) => {
    const shown = closest.filter(
      ({ list, suitability, kernel }) =>
        isNamedFor(suitability, kernel, namedAmongFew) ||
        suited.get(list.key)?.some((other) => other.kernel !== kernel && areSiblings(kernel, other.kernel)),
    );
    // Of lists that suit it alike and still differ, some are for its siblings.
    const isSettled = new Set(closest.map(({ list }) => typesOf(list))).size === 1;
    return shown[0] && isSettled ? { handle: shown[0].handle, lists: shown.map(({ list }) => list) } : [];
  });
}

/** Of the kernels that no handle means. Each list goes to the one kernel of the workspace that it suits best. */
function claimsOfOrphans(calls: HostCalls, { resolve, kernelNames }: Kernels, matching: Matching): Claim[] {
  const lists = [
    ...listsIn(calls.unnamed.bindings, ({ list }) => list),
    ...listsIn(calls.bindings, ({ handle, list }) => (!list && !resolve(handle).kernels[0] ? handle.key : undefined)),
  ].filter(({ slots }) => slots.size >= namedAmongAll);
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
  const lists = listsIn(bindings, ({ handle }) => (contested.has(handle.name) ? handle.key : undefined));
  const meaningOf = ({ bindings: [first] }: List): Meaning => resolve((first as Binding).handle);
  return [...groupBy(lists, (list) => meaningOf(list).kernels)].flatMap(([kernel, own]) => {
    const rated = own.map((list) => ({ list, edits: matching.suitability(list, kernel)?.edits }));
    const suitsSibling = (list: List): boolean =>
      meaningOf(list).kernels.some(
        (other) => areSiblings(kernel, other) && matching.suitability(list, other)?.edits === 0,
      );
    const { list } = rated.find((one) => one.edits === 1 && suitsSibling(one.list)) ?? {};
    if (!list || meaningOf(list).areVariants || rated.some(({ edits }) => edits === 0) || !isLoaded(kernel)) return [];
    const { handle } = list.bindings[0] as Binding;
    // Within one file the preprocessor chooses, and the host may bind accordingly.
    const isAlone = meaningOf(list).kernels.every((one) => one === kernel || one.place.source !== kernel.place.source);
    if (!isAlone || list.slots.get(0)?.some((one) => one.list !== undefined)) return [];
    return { handle: { ...handle, key: `${handle.key} ${kernel.root}`, root: kernel.root }, lists: [list] };
  });
}

export interface Kernels {
  readonly resolve: KernelResolver;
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

export function withClaimedLists(calls: HostCalls, kernels: Kernels, files: HostFiles): HostCalls {
  const matching = new Matching(files);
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
