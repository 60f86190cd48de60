// Which Python files may use each other, told from their import lines alone.
import { remember } from "../../base/collections";
import type { SourceFile } from "../../base/source";

const wordsBySource: WeakMap<SourceFile, ReadonlySet<string>> = new WeakMap();

export function importsFile(user: SourceFile, { path }: SourceFile): boolean {
  const words = remember(wordsBySource, user, () => {
    const lines = user.text.match(/^[ \t]*(?:import|from)[ \t].*/gm) ?? [];
    // PyOpenCL is modelled, so a copy of it is not read for its users' sake.
    const own = lines.filter((line) => !/^\s*\w+\s+pyopencl\b/.test(line));
    return new Set(own.join().match(/\w+/g));
  });
  return words.has(/(\w+)(?:\/__init__)?\.\w+$/.exec(path)?.[1] ?? "");
}

/** Whether the files are one, or either imports the other. */
export function areLinked(a: SourceFile, b: SourceFile): boolean {
  return a.path === b.path || importsFile(a, b) || importsFile(b, a);
}
