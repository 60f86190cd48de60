// From each key to the files that have it. An edit costs the keys of one file, however many files there are, and a
// reader sees a change only if the answer for its own key changes.
import { addTo } from "./collections";
import { sameItems, type Memo } from "./memo";

const noKeys: ReadonlySet<string> = new Set();

/** `keysOf` must be a cell that keeps its set while the keys are the same. Answers are sorted. */
export function invertedIndex(
  memo: Memo,
  paths: () => readonly string[],
  keysOf: (path: string) => ReadonlySet<string>,
): (key: string) => readonly string[] {
  const table = new Map<string, string[]>();
  let filed: ReadonlyMap<string, ReadonlySet<string>> = new Map();

  const refile = (path: string, before: ReadonlySet<string>, after: ReadonlySet<string>): void => {
    if (before === after) return;
    for (const key of after) if (!before.has(key)) addTo(table, key, path);
    for (const key of before) {
      if (after.has(key)) continue;
      const others = table.get(key)?.filter((other) => other !== path) ?? [];
      if (others.length > 0) table.set(key, others);
      else table.delete(key);
    }
  };
  const update = memo.cell(() => {
    // Reading may be interrupted, so the table is touched only afterwards.
    const current = new Map(paths().map((path) => [path, keysOf(path)]));
    for (const [path, keys] of filed) if (!current.has(path)) refile(path, keys, noKeys);
    for (const [path, keys] of current) refile(path, filed.get(path) ?? noKeys, keys);
    return (filed = current);
  });
  return memo.keyed((key) => {
    update();
    return table.get(key)?.toSorted() ?? [];
  }, sameItems);
}
