// Finds where a project now lies, from the paths that a build recorded in a container, on another machine or before a move.
import { addTo, best, groupBy } from "../base/collections";
import { childOf, folderOf, isWithin, nameOf } from "../base/paths";

export interface Relocation {
  readonly from: string;
  readonly to: string;
}

/** What is left of two paths without the names that they both end in. */
function differingRoots(recorded: string, present: string): Relocation {
  let [from, to] = [folderOf(recorded), folderOf(present)];
  // From the root, it would move the system's headers too.
  while (nameOf(from) === nameOf(to) && folderOf(from) !== folderOf(folderOf(from))) {
    [from, to] = [folderOf(from), folderOf(to)];
  }
  return { from, to };
}

/** The move that explains the most recorded files. Among equals, the one that ends around `database`, if one alone does. */
export function findRelocation(
  recorded: readonly string[],
  present: readonly string[],
  database: string,
): Relocation | undefined {
  const presentByName = groupBy(present, (path) => [nameOf(path)]);
  const votes = new Map<string, Relocation[]>();
  for (const path of recorded) {
    for (const namesake of presentByName.get(nameOf(path)) ?? []) {
      const relocation = differingRoots(path, namesake);
      addTo(votes, `${relocation.from}\0${relocation.to}`, relocation);
    }
  }
  const likeliest = best([...votes.values()], ({ length }) => length).flatMap((same) => same.slice(0, 1));
  const [only, rival] = best(likeliest, ({ to }) => (isWithin(to, database) ? to.length : 0));
  return rival ? undefined : only;
}

export function relocated(path: string, { from, to }: Relocation): string {
  if (path === from) return to;
  return isWithin(from, path) ? childOf(to, path.slice(childOf(from, "").length)) : path;
}
