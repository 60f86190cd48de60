// The lists of arguments that a run binds to one value, whichever kernel that is.
import { groupBy } from "../../base/collections";
import type { Binding } from "../../model/bindings";
import type { KernelHandle } from "../../model/host-facts";

/** The calls of one run through one value, less those in a branch that starts a list of its own. */
export interface List {
  readonly key: string;
  /** The branch that binds index 0. */
  readonly start?: string;
  readonly bindings: readonly Binding[];
  /** Those at the indices that are bound whenever index 0 is, and only then. The others may be for another kernel. */
  readonly certain: ReadonlySet<Binding>;
  readonly slots: ReadonlyMap<number, readonly Binding[]>;
}

/** The lists that a kernel is judged by. */
export interface Claim {
  readonly handle: KernelHandle;
  readonly lists: readonly List[];
}

/** The `alternatives` of the calls in a claimed list that may be for another kernel. */
export const unproved: string = "unproved";

export function listsOf(key: string, all: readonly Binding[]): List[] {
  const starts = [...new Set(all.flatMap(({ index, branch = "" }) => (index === 0 ? branch : [])))];
  return starts.map((start) => {
    const isOwn = ({ branch = "" }: Binding): boolean =>
      start.startsWith(branch) ||
      !starts.some((other) => other !== start && branch.startsWith(other) && !start.startsWith(other));
    const bindings = all.filter(isOwn);
    const open = new Set(bindings.flatMap(({ index, branch = "" }) => (start.startsWith(branch) ? [] : index)));
    const certain = new Set(bindings.filter(({ index }) => !open.has(index)));
    return { key, start, bindings, certain, slots: groupBy(bindings, ({ index }) => [index]) };
  });
}

/** Two calls surely bind different kinds of thing at one index, so it is the lists of several kernels. */
export function isMixed({ slots, certain }: List): boolean {
  return [...slots.values()].some((ways) => {
    const sure = ways.filter((way) => certain.has(way) && /^(?:buffer|data|image)$/.test(way.argument.kind));
    const kindsBySite = groupBy(sure, ({ site }) => [site.place]);
    const kinds = [...kindsBySite.values()].map((own) => new Set(own.map(({ argument }) => argument.kind)));
    return new Set(kinds.flatMap((own) => (own.size === 1 ? [...own] : []))).size > 1;
  });
}

export function listsIn(bindings: readonly Binding[], keyOf: (binding: Binding) => string | undefined): List[] {
  return [...groupBy(bindings, (binding) => [keyOf(binding) ?? []].flat())].flatMap(([key, all]) => listsOf(key, all));
}
