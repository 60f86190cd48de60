// What a reading takes for granted against the text, so as to reach code that the default build leaves out.
import { remember } from "../../../base/collections";
import type { SourceFile } from "../../../base/source";

export interface Assumptions {
  /** These macros stay as the unit starts with them: no `#define` or `#undef` changes one. */
  readonly pinned: readonly string[];
  /** Whether a branch is taken, whatever its condition, by the offset after its directive's name. */
  readonly branches?: ReadonlyMap<SourceFile, ReadonlyMap<number, boolean>>;
}

const pinnedKeys: WeakMap<Assumptions, string> = new WeakMap();

/** Equal for assumptions under which a file is read alike. */
export function assumptionsKey(assumptions: Assumptions | undefined, source: SourceFile): string {
  if (!assumptions) return "";
  const pinned = remember(pinnedKeys, assumptions, () => assumptions.pinned.join());
  const branches = assumptions.branches?.get(source);
  return branches ? `${pinned} ${[...branches].join()}` : pinned;
}
