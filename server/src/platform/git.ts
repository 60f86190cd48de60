// What a git repository tracks, from its files. Git is never run: a repository's config can make it run anything.
import { existsSync, readFileSync, statSync } from "node:fs";
import type { Gap } from "../base/gap";
import { childOf, folderOf, resolvePath } from "../base/paths";
import { unreadInput } from "../base/platform";
import { causeOf, isAbsence } from "./errors";
import { parseGitIndex } from "./git-index";

/** A pipe in a file's place would block the read. */
function readPlainFile(path: string): Buffer {
  return statSync(path).isFile() ? readFileSync(path) : Buffer.alloc(0);
}

function textOf(path: string): string {
  try {
    return readPlainFile(path).toString().trim();
  } catch {
    return "";
  }
}

/** In a worktree or a submodule, `.git` is a file that names the folder. */
function gitFolderOf(top: string): string {
  const path = childOf(top, ".git");
  return resolvePath(top, /^gitdir: (.*)/.exec(textOf(path))?.[1] ?? path);
}

export function isRepository(folder: string): boolean {
  return existsSync(childOf(folder, ".git"));
}

/** Whether `git worktree add` made it. That shows even if its repository has moved. */
export function isWorktree(folder: string): boolean {
  return /\/worktrees\/[^/]+$/.test(gitFolderOf(folder));
}

export function isSubmodule(folder: string): boolean {
  return gitFolderOf(folder) !== childOf(folder, ".git") && !isWorktree(folder);
}

export function repositoryAround(folder: string): Repository | undefined {
  if (isRepository(folder)) return new Repository(folder);
  return folderOf(folder) === folder ? undefined : repositoryAround(folderOf(folder));
}

/** The index is read on the first question. */
export class Repository {
  /** Set if the index was needed and could not be read. */
  gap: Gap | undefined = undefined;
  private paths: readonly string[] | undefined = undefined;
  /** The tracked files, and the folders around them. */
  private tracked: Set<string> | undefined = undefined;

  constructor(readonly top: string) {}

  /** For a folder: whether it tracks anything in there. */
  tracks(path: string): boolean {
    if (!this.tracked) {
      const tracked = (this.tracked = new Set());
      for (const file of this.trackedPaths()) {
        for (let end = file.length; end > 0 && !tracked.has(file.slice(0, end)); end = file.lastIndexOf("/", end - 1)) {
          tracked.add(file.slice(0, end));
        }
      }
    }
    return this.tracked.has(path.slice(childOf(this.top, "").length));
  }

  /** Whether a repository inside this one is a second checkout of the project, and so no part of it. */
  hasOtherCheckout(inner: Repository): boolean {
    if (this.tracks(inner.top)) return false;
    const paths = inner.trackedPaths();
    const isInner = (path: string): boolean => this.tracks(childOf(this.top, path));
    return paths.filter(isInner).length > paths.length / 2;
  }

  private trackedPaths(): readonly string[] {
    return (this.paths ??= this.readIndex());
  }

  private readIndex(): readonly string[] {
    const folder = gitFolderOf(this.top);
    const config = textOf(resolvePath(folder, `${textOf(childOf(folder, "commondir")) || "."}/config`));
    const hashLength = /^[^\S\r\n]*objectformat\s*=\s*sha256/im.test(config) ? 32 : 20;
    const path = childOf(folder, "index");
    try {
      const { paths, sharedIndex } = parseGitIndex(readPlainFile(path), hashLength);
      if (sharedIndex === undefined) return paths;
      return [...paths, ...parseGitIndex(readPlainFile(childOf(folder, sharedIndex)), hashLength).paths];
    } catch (error) {
      // A repository has no index until something is added.
      if (isAbsence(error)) return [];
      const reason = `git's index cannot be read (${causeOf(error)}), so tracked files that \`.gitignore\` names are left out`;
      this.gap = unreadInput(path, reason, "Run `git reset` to write it again.");
      return [];
    }
  }
}
