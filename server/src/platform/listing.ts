// Finds a folder's sources. The walk never enters what it skips, so a huge build tree costs nothing.
// It makes synchronous calls in short slices. Asynchronous ones cost three times as much, and their answers come in bursts.
import { existsSync, readdirSync, realpathSync, statSync, type Dirent } from "node:fs";
import { isBuildFolder, isBuildFolderName, withoutBuildCopies } from "./build-output";
import { gitignoresAbove, isIgnored, withGitignoreOf, type Gitignore } from "./gitignore";
import { Pacer } from "./pacer";
import { childOf, folderOf, isWithin, nameOf, normalizePath } from "../base/paths";

const header: string = String.raw`h|hh|hpp|hxx|h\+\+|inl|inc|ipp|tpp|tcc|txx|cl|clh`;
const sourceName: RegExp = new RegExp(
  String.raw`\.((${header})(\.in)?|c|cc|cpp|cxx|c\+\+|ocl|opencl|clcpp|java|py)$`,
  "i",
);

export const configFileName: string = "opencl-layout.json";
export const compileCommandsName: string = "compile_commands.json";

/** These steer the analysis, so they count even where git ignores them. */
function isSettingsFile(name: string): boolean {
  return name === configFileName || name === compileCommandsName;
}

/** By its name alone. */
export function mayMatter(path: string): boolean {
  return sourceName.test(path) || isSettingsFile(nameOf(path));
}

interface Walk {
  readonly recursive: boolean;
  readonly pacer: Pacer;
  readonly files: string[];
  readonly links: { readonly path: string; readonly gitignores: readonly Gitignore[] }[];
}

function addFile(walk: Walk, folder: string, name: string, gitignores: readonly Gitignore[]): void {
  const path = childOf(folder, name);
  if (isSettingsFile(name) || (sourceName.test(name) && !isIgnored(gitignores, path))) walk.files.push(path);
}

async function addEntries(
  walk: Walk,
  folder: string,
  entries: readonly Dirent[],
  outer: readonly Gitignore[],
): Promise<void> {
  const gitignores = entries.some(({ name }) => name === ".gitignore") ? withGitignoreOf(folder, outer) : outer;
  for (const entry of entries) {
    if (entry.isFile()) addFile(walk, folder, entry.name, gitignores);
    else if (entry.isDirectory()) await addSubfolder(walk, childOf(folder, entry.name), gitignores);
    else if (entry.isSymbolicLink()) walk.links.push({ path: childOf(folder, entry.name), gitignores });
    if (walk.pacer.isDue()) await walk.pacer.pause();
  }
}

async function addSubfolder(walk: Walk, folder: string, gitignores: readonly Gitignore[]): Promise<void> {
  if (!walk.recursive) return;
  if (!isBuildFolderName(nameOf(folder)) && !isIgnored(gitignores, `${folder}/`)) {
    const entries = entriesOf(folder);
    if (!isBuildFolder(entries)) return addEntries(walk, folder, entries, gitignores);
  }
  const database = childOf(folder, compileCommandsName);
  if (existsSync(database)) walk.files.push(database);
}

/** A folder that is unreadable, or has just vanished, is empty. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function targetOf(path: string): { readonly path: string; readonly isFolder: boolean } | undefined {
  try {
    return { path: normalizePath(realpathSync.native(path)), isFolder: statSync(path).isDirectory() };
  } catch {
    return undefined;
  }
}

/** Follows only links to new ground, which ends cycles and lists no file twice. */
async function addLinks(walk: Walk, root: string): Promise<void> {
  const covered = [targetOf(root)?.path ?? root];
  while (walk.links.length > 0) {
    for (const link of walk.links.splice(0).sort((a, b) => (a.path < b.path ? -1 : 1))) {
      if (walk.pacer.isDue()) await walk.pacer.pause();
      const target = targetOf(link.path);
      if (!target) continue;
      const isCovered = covered.some((path) => isWithin(path, target.path) || isWithin(target.path, path));
      if (isCovered && !isSettingsFile(nameOf(link.path))) continue;
      covered.push(target.path);
      if (target.isFolder) await addSubfolder(walk, link.path, link.gitignores);
      else addFile(walk, folderOf(link.path), nameOf(link.path), link.gitignores);
    }
  }
}

export async function listFiles(root: string, { recursive }: { readonly recursive: boolean }): Promise<string[]> {
  const walk: Walk = { recursive, pacer: new Pacer(), files: [], links: [] };
  await addEntries(walk, root, entriesOf(root), gitignoresAbove(root));
  await addLinks(walk, root);
  return (await withoutBuildCopies(root, walk.files, walk.pacer)).sort();
}
