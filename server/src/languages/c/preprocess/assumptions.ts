// What a reading takes for granted against the text, so as to reach code that the default build leaves out.
import type { SourceFile } from "../../../base/source";

export interface Assumptions {
  /** These macros stay as the unit starts with them: no `#define` or `#undef` changes one. */
  readonly pinned: readonly string[];
  /** Whether a branch is taken, whatever its condition, by the offset after its directive's name. */
  readonly branches?: ReadonlyMap<SourceFile, ReadonlyMap<number, boolean>>;
}

/** Equal for assumptions under which a file is read alike. */
export function assumptionsKey(assumptions: Assumptions | undefined, source: SourceFile): string {
  if (!assumptions) return "";
  const branches = assumptions.branches?.get(source);
  return `${assumptions.pinned.join()} ${branches ? [...branches].join() : ""}`;
}
