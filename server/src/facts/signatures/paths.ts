// The lists of arguments that a host's branches may put together for one handle. Which branches exclude each other is not
// known, so there are more of these than can happen.
import { distinctBy, groupBy } from "../../base/collections";
import { callLimits } from "../../base/limits/calls";
import { placeKey } from "../../base/source";
import type { Binding } from "../../model/bindings";

/** The ways in which one call may go. */
export type Ways = readonly Binding[];
/** For each call that is made, its ways at one index. */
export type Path = ReadonlyMap<Ways, Ways>;

/** The run, which need not happen either, and the branches that lie around all of the ways. */
function branchOf(ways: Ways): string {
  const [own = [], ...others] = ways.map(({ run, branch = "" }) => [`${run}\n`, ...branch.split(/(?<=,)/)]);
  const end = own.findIndex((step, at) => others.some((other) => other[at] !== step));
  return own.slice(0, end < 0 ? undefined : end).join("");
}

/** A call with several indices counts on from the call before it, or starts a list. */
function pathThrough(calls: readonly Ways[]): Path | undefined {
  const path = new Map<Ways, Ways>();
  let next = 0;
  for (const call of calls) {
    const wanted = call.some(({ index }) => index === next) ? next : 0;
    const taken = hasOneIndex(call) ? call : call.filter(({ index }) => index === wanted);
    if (!taken[0]) return undefined;
    path.set(call, taken);
    next = taken[0].index + 1;
  }
  return path;
}

/** The passes of a loop count once. */
export function callsIn(bindings: readonly Binding[]): Ways[] {
  const calls = [...groupBy(bindings, (one) => [one.alternatives ?? one]).values()];
  return distinctBy(calls, (ways) =>
    ways.map(({ run, site, index, argument }) => `${run} ${placeKey(site.place)} ${index} ${argument.kind}`).join(),
  );
}

export function hasOneIndex(call: Ways): boolean {
  return call.every(({ index }) => index === call[0]?.index);
}

/** Whether one path starts at index 0 more than once, and so holds several lists. */
export function startsOver(calls: readonly Ways[]): boolean {
  const starts = calls.filter((call) => call.every(({ index }) => index === 0));
  const follows = (one: Ways, other: Ways): boolean =>
    one[0]?.site.place !== other[0]?.site.place && branchOf(one).startsWith(branchOf(other));
  return starts.some((one) => starts.some((other) => follows(one, other)));
}

/** None unless they account for every way of every call. */
export function pathsThrough(calls: readonly Ways[]): Path[] {
  const branches = calls.map(branchOf);
  const distinct = [...new Set(branches)].sort();
  const optional = distinct.filter((branch) => !distinct.every((other) => other.startsWith(branch)));
  if (optional.length > callLimits.branchesOfOneList.most) return [];
  const skips = optional.reduce<string[][]>(
    (all, branch) =>
      all.flatMap((skip) => (skip.some((outer) => branch.startsWith(outer)) ? [skip] : [skip, [...skip, branch]])),
    [[]],
  );
  const paths = skips.flatMap(
    (skip) => pathThrough(calls.filter((_, at) => !skip.some((branch) => branches[at]?.startsWith(branch)))) ?? [],
  );
  const reached = new Set(paths.flatMap((path) => [...path.values()].flat()));
  return calls.every((call) => call.every((way) => reached.has(way))) ? paths : [];
}
