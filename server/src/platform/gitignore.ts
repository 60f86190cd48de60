// Applies .gitignore files as git does.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import ignore, { type Ignore } from "ignore";
import { readFileSync, statSync } from "node:fs";
import { childOf, folderOf } from "../base/paths";

export interface Gitignore {
  /** Its folder, through the last `/`. */
  readonly prefix: string;
  readonly patterns: Ignore;
}

/** Puts the folder's own file, if it has a readable one, ahead of those around it. */
export function withGitignoreOf(folder: string, outer: readonly Gitignore[]): readonly Gitignore[] {
  const path = childOf(folder, ".gitignore");
  try {
    if (!statSync(path).isFile()) return outer;
    const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(legacyHookDecode(readFileSync(path)));
    return [{ prefix: childOf(folder, ""), patterns }, ...outer];
  } catch {
    return outer;
  }
}

/**
 * The nearest file that mentions the path decides. A folder's path ends in `/`.
 * A file that ignores a folder around the path has no say: a nearer one took that folder back, or the user opened it.
 */
export function isIgnored(gitignores: readonly Gitignore[], path: string): boolean {
  for (const { prefix, patterns } of gitignores) {
    // A link may have led out of its folder.
    if (!path.startsWith(prefix) || path === prefix) continue;
    const relative = path.slice(prefix.length);
    const { ignored, unignored } = patterns.test(relative);
    if (unignored) return false;
    if (!ignored) continue;
    const parent = relative.replace(/[^/]*\/?$/, "");
    if (parent === "" || !patterns.test(parent).ignored) return true;
  }
  return false;
}

/** Those of the repository around a folder. Whoever opens a folder that they ignore means to see it, so none then. */
export function gitignoresAbove(folder: string, top: string): readonly Gitignore[] {
  const ancestors: string[] = [];
  for (let current = folder; current !== top; current = folderOf(current)) ancestors.push(folderOf(current));
  const gitignores = ancestors.reduceRight<readonly Gitignore[]>((outer, path) => withGitignoreOf(path, outer), []);
  return isIgnored(gitignores, `${folder}/`) ? [] : gitignores;
}
