// Tells what tools wrote from what people wrote, for projects whose .gitignore does not.
import type { Dirent } from "node:fs";
import { nameOf } from "./paths";

const buildFolderName: RegExp = /^(\..*|_?build|(cmake-)?build-.*|CMakeFiles|node_modules|__pycache__|site-packages)$/i;

/** Builds copy kernels into these, but some projects keep their only copy there. */
const outputFolder: RegExp = /\/(bin|out|obj|dist|target|debug|release|x64)\//i;

const markers: ReadonlySet<string> = new Set([
  "CMakeCache.txt",
  "meson-private",
  "CACHEDIR.TAG",
  "pyvenv.cfg",
  "conda-meta",
]);

export function isBuildFolderName(name: string): boolean {
  return buildFolderName.test(name);
}

/** A CMake build that was run among its sources is still a source folder. */
export function isBuildFolder(entries: readonly Dirent[]): boolean {
  return entries.some(({ name }) => markers.has(name)) && !entries.some(({ name }) => name === "CMakeLists.txt");
}

/** Drops a file in an output folder if the folder around that one holds a source of the same name. */
export function withoutBuildCopies(root: string, files: readonly string[]): string[] {
  const outputAt = (path: string): number => path.slice(root.length).search(outputFolder);
  const sourcesByName = new Map<string, string[]>();
  for (const path of files.filter((file) => outputAt(file) < 0)) {
    const namesakes = sourcesByName.get(nameOf(path));
    if (namesakes) namesakes.push(path);
    else sourcesByName.set(nameOf(path), [path]);
  }
  return files.filter((path) => {
    if (outputAt(path) < 0) return true;
    const project = path.slice(0, root.length + outputAt(path) + 1);
    return !sourcesByName.get(nameOf(path))?.some((source) => source.startsWith(project));
  });
}
