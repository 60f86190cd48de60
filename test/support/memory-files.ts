import type { FileSystem } from "../../server/src/base/platform";
import { sourceNames } from "../../server/src/engine";

/** A file system without links, whose files `read` gives. As on a disk, those of no known language are not listed. */
export function memoryFiles(paths: () => Iterable<string>, read: FileSystem["read"]): FileSystem {
  const isListed = (path: string) =>
    sourceNames.isSource(path) || sourceNames.isUnreadSource(path) || path.endsWith(".json");
  const holds = (path: string, word: string) => {
    const text = read(path);
    return typeof text !== "string" || text.includes(word);
  };
  return {
    read,
    list: () => Promise.resolve({ files: [...paths()].filter(isListed), links: [], gaps: [] }),
    realPath: (path) => path,
    textSearch: (_, accepts) => (word) => [...paths()].filter((path) => accepts(path) && holds(path, word)),
  };
}
