// Which host structs are measured or put in buffers, going by the text of the host files.
import { groupBy } from "../../base/collections";
import { sameItems, sameSet } from "../../base/memo";
import type { Project } from "../../engine/project";

const sizeTaken =
  /\bsizeof\s*\(\s*(?:(?:const|struct|union)\s+)*(?:\w+::)*(\w+)|(?:Buffer|CLArray|buffer)\s*<\s*(?:\w+::)*(\w+)|\bdtype\s*=\s*(\w+)/g;

export class Transfers {
  /** The host files that take the size of a type of that name, or keep it in a buffer. */
  readonly filesSizing: (name: string) => readonly string[];
  /** The roots that read such a file, if it calls OpenCL. */
  readonly rootsTransferring: (name: string) => ReadonlySet<string>;

  constructor({ memo, files, inventory, hosts }: Project) {
    const sizesTaken = memo.keyed((path) => {
      const text = files.source(path)?.text ?? "";
      return [...new Set(Array.from(text.matchAll(sizeTaken), (match) => match.slice(1).find(Boolean) ?? ""))];
    }, sameItems);
    this.filesSizing = memo.index(() => groupBy(inventory.hostFiles(), sizesTaken));
    this.rootsTransferring = memo.keyed((name) => {
      const users = this.filesSizing(name).filter((path) => inventory.facts(path).usesOpenCl);
      return new Set(users.flatMap(hosts.rootsReading));
    }, sameSet);
  }
}
