// Follows the disk where the editor does not: outside its folders, and in editors that watch nothing.
import { existsSync, type FSWatcher, watch } from "node:fs";
import type { FileSystem } from "../base/platform";
import { childOf, folderOf } from "../base/paths";

export interface DiskChange {
  readonly path: string;
  /** It may have appeared or vanished. */
  readonly isStructural: boolean;
}

/** Watches each folder that `files` is asked about, if `needsWatch` says so. The watchers keep no process alive. */
export function watching(
  files: FileSystem,
  needsWatch: (folder: string) => boolean,
  onChange: (change: DiskChange) => void,
): FileSystem {
  const watchers = new Map<string, FSWatcher>();

  function forget(folder: string): void {
    watchers.get(folder)?.close();
    watchers.delete(folder);
  }

  function follow(folder: string): void {
    if (watchers.has(folder) || !needsWatch(folder) || !existsSync(folder)) return;
    try {
      const watcher = watch(folder, { persistent: false }, (event, name) => {
        if (name === null) return;
        const path = childOf(folder, name);
        // A folder that is made again under its old name needs a new watcher.
        if (event === "rename") forget(path);
        onChange({ path, isStructural: event === "rename" });
      });
      watchers.set(
        folder,
        watcher.on("error", () => forget(folder)),
      );
    } catch {
      // The folder is unreadable, or the system has no watches left. Its files are read again when they are opened.
    }
  }

  return {
    ...files,
    read(path) {
      follow(folderOf(path));
      return files.read(path);
    },
    async list(root, options) {
      const isKnown = watchers.has(root);
      follow(root);
      const listing = await files.list(root, options);
      const fresh = listing.folders?.filter((folder) => !watchers.has(folder)) ?? [];
      fresh.forEach(follow);
      // A new folder may have been filled between its listing and its watcher.
      const late = isKnown ? fresh.find((folder) => watchers.has(folder)) : undefined;
      if (late !== undefined) onChange({ path: late, isStructural: true });
      return listing;
    },
  };
}
