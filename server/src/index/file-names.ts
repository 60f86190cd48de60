// A file is one file, whatever links lead to it. Its one name is the workspace's spelling of where it really lies.
import { childOf, folderOf } from "../base/paths";
import { isNamedAlike, type Link } from "../base/platform";

/** Replaces the longest leading part of the path that is a key. */
function respelled(path: string, prefixes: ReadonlyMap<string, string>): string | undefined {
  for (let prefix = path; ; prefix = folderOf(prefix)) {
    const replacement = prefixes.get(prefix);
    if (replacement !== undefined) {
      return prefix === path ? replacement : childOf(replacement, path.slice(childOf(prefix, "").length));
    }
    if (prefix === folderOf(prefix)) return undefined;
  }
}

/** The first link to a target wins. */
function byTarget(links: readonly Link[]): Map<string, string> {
  return new Map(links.toReversed().map(({ path, target }) => [target, path]));
}

export class FileNames {
  private readonly folders: ReadonlyMap<string, string>;
  private readonly links: ReadonlyMap<string, string>;
  private readonly targets: ReadonlyMap<string, string>;

  /** `folders` are the workspace's, each with its real path, and `links` are those that their listings followed. */
  constructor(folders: readonly Link[], links: readonly Link[]) {
    this.folders = byTarget(folders);
    this.links = byTarget(links);
    this.targets = new Map([...folders, ...links].map(({ path, target }) => [path, target]));
  }

  /** Takes a real path. */
  nameAt(real: string): string {
    const inFolder = respelled(real, this.folders);
    const link = this.links.get(real);
    if (link !== undefined && !isNamedAlike(link, real)) return link;
    return inFolder ?? respelled(real, this.links) ?? real;
  }

  /** Takes a path from a listing, and asks nothing of the disk. */
  nameOfListed(path: string): string {
    return this.nameAt(respelled(path, this.targets) ?? path);
  }
}
