// Finds the folder of the project that a folder belongs to.
import { homedir } from "node:os";
import { childOf, folderOf } from "../base/paths";
import { configFileName } from "../base/platform";
import { kindAt, realPath } from "./entries";
import { isRepository, isSubmodule, Repository } from "./git";

/** Whether it is the user's home or the root, which hold far more than one project. */
export function holdsEverything(folder: string): boolean {
  return folder === folderOf(folder) || folder === realPath(homedir());
}

function hasConfig(folder: string): boolean {
  return kindAt(childOf(folder, configFileName)) === "file";
}

/** The nearest folder at or above `start` with a config or a repository. */
export function projectAround(start: string): string | undefined {
  for (let folder = start; ; folder = folderOf(folder)) {
    if (hasConfig(folder)) return folder;
    // A repository at home is usually one of settings files, and no reason to read all that the user has.
    if (isRepository(folder) && (!holdsEverything(folder) || new Repository(folder).tracks(start))) return folder;
    if (folder === folderOf(folder)) return undefined;
  }
}

/** The innermost project around `start` that lies inside the workspace. A submodule without a config is not one. */
export function projectWithin(workspace: string, start: string): string | undefined {
  for (let folder = start; folder !== workspace; folder = folderOf(folder)) {
    if (hasConfig(folder) || (isRepository(folder) && !isSubmodule(folder))) return folder;
  }
  return undefined;
}
