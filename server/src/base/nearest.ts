// A workspace of many programs has thousands of files of one name, each of which looks for the nearest of another.
import { best, groupBy, remember } from "./collections";
import { commonDepth } from "./nearness";

/** A shorter list is searched as it is. */
const worthIndexing = 32;
const indexes: WeakMap<readonly string[], ReadonlyMap<string, readonly string[]>> = new WeakMap();

/** Innermost first. */
export function* foldersAround(path: string): Iterable<string> {
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) yield path.slice(0, end);
  yield "";
}

/** Of the paths that are accepted, those that share most folders with `from`. Pass the same list each time. */
export function nearest(
  paths: readonly string[],
  from: string,
  accepts: (path: string) => boolean = () => true,
): string[] {
  const closest = (some: readonly string[]): string[] => best(some.filter(accepts), (path) => commonDepth(path, from));
  if (paths.length < worthIndexing) return closest(paths);
  const byFolder = remember(indexes, paths, () => groupBy(paths, foldersAround));
  for (const folder of foldersAround(from)) {
    const found = closest(byFolder.get(folder) ?? []);
    if (found.length > 0) return found;
  }
  return [];
}
