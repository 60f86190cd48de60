// Tells what tools wrote from what people wrote, for projects whose .gitignore does not.
import type { Dirent } from "node:fs";
import { addTo } from "../base/collections";
import type { Pacer } from "./pacer";
import { nameOf } from "../base/paths";

const buildFolderName = /^(\..*|_?build|(cmake-)?build-.*|CMakeFiles|node_modules|__pycache__|site-packages)$/i;

/** Builds copy kernels into these, but some projects keep their only copy there. */
const outputFolder = /\/(bin|out|obj|dist|target|debug|release|x64)\//i;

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
export async function withoutBuildCopies(root: string, files: readonly string[], pacer: Pacer): Promise<string[]> {
  const sourcesByName = new Map<string, string[]>();
  const outputs: { readonly path: string; readonly project: string }[] = [];
  const kept: string[] = [];
  for (const path of files) {
    const outputAt = path.slice(root.length).search(outputFolder);
    if (outputAt >= 0) {
      outputs.push({ path, project: path.slice(0, root.length + outputAt + 1) });
    } else {
      kept.push(path);
      addTo(sourcesByName, nameOf(path), path);
    }
    if (pacer.isDue()) await pacer.pause();
  }
  for (const { path, project } of outputs) {
    if (!sourcesByName.get(nameOf(path))?.some((source) => source.startsWith(project))) kept.push(path);
    if (pacer.isDue()) await pacer.pause();
  }
  return kept;
}
