// Which list is meant for a kernel that the trace only ever sees as one of several.
import { best, groupBy } from "../../base/collections";
import { placeKey, type SourceFile } from "../../base/source";
import type { Binding, HostCalls, KernelDefinition } from "../../model/bindings";
import { describeType } from "../../model/describe";
import type { KernelHandle } from "../../model/host-facts";
import { withoutAliases } from "../../model/types";
import type { KernelResolver } from "../calls/bound-parameters";
import { type Claim, isMixed, type List, listsIn, listsOf } from "./lists";
import { areSiblings, isNamedFor, type Matching, namedAmongAll, namedAmongFew, rankOf } from "./suitability";
import type { Suitability } from "./suitability";

interface Offer {
  readonly list: List;
  readonly handle: KernelHandle;
  readonly kernel: KernelDefinition;
  readonly suitability: Suitability;
}

/**
 * With the arguments that the kernel is given elsewhere, as those that never change are when it is made. What a branch
 * binds past its end is then for another kernel.
 */
function completed(list: List, fixed: readonly Binding[], { parameters }: KernelDefinition): List {
  const added = fixed.filter(({ index }) => !list.slots.has(index));
  if (added.length === 0) return list;
  const bindings = list.bindings.filter((one) => list.certain.has(one) || one.index < parameters.length);
  const slots = groupBy([...bindings, ...added], ({ index }) => [index]);
  return { ...list, bindings, slots, certain: new Set([...list.certain, ...added]) };
}

function typesOf({ bindings }: List): string {
  const data = bindings.flatMap(({ index, argument }) =>
    argument.kind === "data" ? `${index} ${describeType(withoutAliases(argument.type))}` : [],
  );
  return [...new Set(data)].sort().join();
}

/** Whether a list that is too long to suit by chance is written in the file that names the kernel. */
function liesBeside(
  { certain }: List,
  { namePlace }: KernelHandle,
  { parameters, conditional }: KernelDefinition,
): boolean {
  const isLong = !conditional && parameters.length >= namedAmongAll && certain.size >= namedAmongAll;
  return isLong && [...certain].some(({ site }) => site.place.source === namePlace.source);
}

export function claimsOfMembers({ bindings }: HostCalls, resolve: KernelResolver, matching: Matching): Claim[] {
  const served = new Set(bindings.flatMap(({ list, index, handle }) => (index === 0 && !list ? handle.name : [])));
  const settled = new Set(
    bindings.flatMap(({ list, index, site }) => (index === 0 && !list ? placeKey(site.place) : [])),
  );
  const offered = groupBy(bindings, ({ list, handle }) => (list === undefined ? [] : [handle]));
  const fixed = groupBy(bindings, ({ list, handle }) => (list === undefined ? [handle] : []));
  const offerOf = (given: List, handle: KernelHandle, kernel: KernelDefinition): Offer | undefined => {
    const list = completed(given, fixed.get(handle) ?? [], kernel);
    const suitability = matching.suitability(list, kernel);
    return suitability && { list, suitability, handle, kernel };
  };
  const members = [...offered].flatMap(([handle, own]) => {
    const [kernel, rival] = resolve(handle).kernels;
    if (!kernel || rival || served.has(handle.name)) return [];
    const lists = listsIn(own, ({ list }) => list).filter((list) => !isMixed(list));
    const rated = lists.flatMap((list) => offerOf(list, handle, kernel) ?? []);
    const exact = rated.filter(({ suitability }) => suitability.edits === 0);
    // Where callers have shown whose list it is, this kernel may simply be unused.
    const open = rated.filter(({ list }) => !list.slots.get(0)?.some(({ site }) => settled.has(placeKey(site.place))));
    return [best(exact.length > 0 ? exact : open, ({ suitability }) => rankOf(suitability))];
  });
  const suited = groupBy(members.flat(), ({ list, suitability }) => (suitability.edits === 0 ? [list.key] : []));
  const byList = groupBy(bindings, ({ list }) => (list === undefined ? [] : [list]));
  /** Whether the list suits none of the kernels that it may be for, and that this file names. */
  const isSpare = ({ key, start }: List, file: SourceFile): boolean => {
    const named = groupBy(byList.get(key) ?? [], ({ handle }) => (handle.namePlace.source === file ? [handle] : []));
    return ![...named].some(([handle, own]) => {
      const list = listsOf(key, own).find((one) => one.start === start);
      return list && resolve(handle).kernels.some((kernel) => offerOf(list, handle, kernel)?.suitability.edits === 0);
    });
  };
  return members.flatMap((closest) => {
    const shown = closest.filter(
      ({ list, suitability, kernel, handle }) =>
        isNamedFor(suitability, kernel, namedAmongFew) ||
        (suitability.edits > 0 && liesBeside(list, handle, kernel) && isSpare(list, handle.namePlace.source)) ||
        suited.get(list.key)?.some((other) => other.kernel !== kernel && areSiblings(kernel, other.kernel)),
    );
    // Of lists that suit it alike and still differ, some are for its siblings.
    const isSettled = new Set(closest.map(({ list }) => typesOf(list))).size === 1;
    return shown[0] && isSettled ? { handle: shown[0].handle, lists: shown.map(({ list }) => list) } : [];
  });
}
