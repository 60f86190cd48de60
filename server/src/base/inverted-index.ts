// From each key to the files that have it. An edit costs the keys of one file, however many files there are, and a
// reader sees a change only if the answer for its own key changes.
import { remember } from "./collections";
import { sameItems } from "./equality";
import type { Memo } from "./memo";

const noKeys: ReadonlySet<string> = new Set();

/** `keysOf` must be a cell that keeps its set while the keys are the same. Answers are sorted. */
export function invertedIndex(
  memo: Memo,
  paths: () => readonly string[],
  keysOf: (path: string) => ReadonlySet<string>,
): (key: string) => readonly string[] {
  /** Most keys are in one file, for which a list would take most of the memory. */
  const table = new Map<string, string | string[]>();
  const answers = new Map<string, readonly string[]>();
  let filed: ReadonlyMap<string, ReadonlySet<string>> = new Map();

  const pathsWith = (key: string): string[] => [table.get(key) ?? []].flat();
  const refile = (path: string, before: ReadonlySet<string>, after: ReadonlySet<string>): void => {
    if (before === after) return;
    for (const key of after) {
      if (before.has(key)) continue;
      const others = table.get(key);
      if (typeof others === "object") others.push(path);
      else table.set(key, others === undefined ? path : [others, path]);
      if (answers.size > 0) answers.delete(key);
    }
    for (const key of before) {
      if (after.has(key)) continue;
      const others = pathsWith(key).filter((other) => other !== path);
      if (others.length > 0) table.set(key, others);
      else table.delete(key);
      answers.delete(key);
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
    return remember(answers, key, () => pathsWith(key).sort());
  }, sameItems);
}
