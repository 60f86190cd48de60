// What is at a path.
import { existsSync, realpathSync, statSync } from "node:fs";
import { childOf, folderOf, nameOf, normalizePath } from "../base/paths";
import { causeOf, isAbsence } from "./errors";

export function isFolder(path: string): boolean {
  return existsSync(`${path}/`);
}

/** What is at a path that the user named. A pipe or a device is neither. */
export function kindAt(path: string): "file" | "folder" | undefined {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return "folder";
    return stats.isFile() ? "file" : undefined;
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw new Error(`${path}: ${causeOf(error)}`, { cause: error });
  }
}

/** Of a path that does not exist, the part that does is resolved. */
export function realPath(path: string): string {
  try {
    return normalizePath(realpathSync.native(path));
  } catch {
    const folder = folderOf(path);
    return folder === path ? path : childOf(realPath(folder), nameOf(path));
  }
}
