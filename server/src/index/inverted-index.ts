// From each key to the files that have it. An edit costs the keys of one file, however many files there are, and a
// reader sees a change only if the answer for its own key changes.
import { remember } from "../base/collections";
import { sameItems } from "../base/equality";
import type { Memo } from "../base/memo";

type Keys = readonly string[];

/** Up to this length a list is copied to grow, as `push` would leave room for 16 more. */
const shortList = 8;

function without(keys: Keys, others: Keys): Keys {
  if (others.length === 0) return keys;
  const excluded = new Set(others);
  return keys.filter((key) => !excluded.has(key));
}

/** `keysOf` must be a cell that gives each key once, and keeps its list while the keys are the same. Answers are sorted. */
export function invertedIndex(
  memo: Memo,
  paths: () => readonly string[],
  keysOf: (path: string) => Keys,
): (key: string) => readonly string[] {
  /** Most keys are in one file, for which a list would take most of the memory. */
  const table = new Map<string, string | string[]>();
  const answers = new Map<string, readonly string[]>();
  let filed: ReadonlyMap<string, Keys> = new Map();

  const pathsWith = (key: string): string[] => [table.get(key) ?? []].flat();
  const refile = (path: string, before: Keys, after: Keys): void => {
    if (before === after) return;
    for (const key of without(after, before)) {
      const others = table.get(key);
      if (typeof others !== "object") table.set(key, others === undefined ? path : [others, path]);
      else if (others.length < shortList) table.set(key, others.concat(path));
      else others.push(path);
      if (answers.size > 0) answers.delete(key);
    }
    for (const key of without(before, after)) {
      const others = pathsWith(key).filter((other) => other !== path);
      if (others.length > 0) table.set(key, others);
      else table.delete(key);
      answers.delete(key);
    }
  };
  const update = memo.cell(() => {
    // Reading may be interrupted, so the table is touched only afterwards.
    const current = new Map(paths().map((path) => [path, keysOf(path)]));
    for (const [path, keys] of filed) if (!current.has(path)) refile(path, keys, []);
    for (const [path, keys] of current) refile(path, filed.get(path) ?? [], keys);
    return (filed = current);
  });
  return memo.keyed((key) => {
    update();
    return remember(answers, key, () => pathsWith(key).sort());
  }, sameItems);
}
