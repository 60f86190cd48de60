// Tells what tools wrote from what people wrote, for projects whose .gitignore does not.
import type { Dirent } from "node:fs";
import { addTo } from "../base/collections";
import { nameOf } from "../base/paths";
import type { Pacer } from "./pacer";

export type FolderKind =
  | "source"
  | "hidden"
  /** Named as a build folder is. People put kernels there, beside the program that loads them. */
  | "build"
  /** A build folder that CMake or Meson has marked as its own. */
  | "generated"
  /** Other people's packages, or a tool's private files. */
  | "foreign";

const foreignName = /^(\.(git|hg|svn|cache|ccls-cache|history)|CMakeFiles|node_modules|__pycache__|site-packages)$/i;
const foreignMarkers: ReadonlySet<string> = new Set(["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"]);
const boostMarkers: readonly string[] = ["config.hpp", "version.hpp"];
const buildName = /^(_?build|(cmake-)?build-.*)$/i;
const buildMarkers: ReadonlySet<string> = new Set(["CMakeCache.txt", "meson-private"]);

/** Builds copy kernels into these, but some projects keep their only copy there. */
const outputName = /^(bin|out|obj|dist|target|debug|release|x64)$/i;

/** With no entries, it goes by the name alone. */
export function folderKindOf(folder: string, entries: readonly Dirent[]): FolderKind {
  const name = nameOf(folder);
  if (foreignName.test(name)) return "foreign";
  // Boost's types are built in, and a copy of it is larger than most programs.
  if (name === "boost" && boostMarkers.every((marker) => entries.some((entry) => entry.name === marker)))
    return "foreign";
  // A CMake build that was run among its sources is still a source folder.
  if (!entries.some((entry) => entry.name === "CMakeLists.txt")) {
    if (entries.some((entry) => foreignMarkers.has(entry.name))) return "foreign";
    if (entries.some((entry) => buildMarkers.has(entry.name))) return "generated";
  }
  if (name.startsWith(".")) return "hidden";
  return buildName.test(name) ? "build" : "source";
}

export function mayHoldCopies(folder: string, kind: FolderKind): boolean {
  return kind !== "source" || outputName.test(nameOf(folder));
}

export interface FoundFile {
  readonly path: string;
  /** If it may be a copy: the folder around the output folder that it lies in, through the last `/`. */
  readonly project?: string;
}

/** Drops a file in an output folder if the project has a source or a `.in` template of the same name. */
export async function withoutBuildCopies(found: readonly FoundFile[], pacer: Pacer): Promise<string[]> {
  const sourcesByName = new Map<string, string[]>();
  for (const { path, project } of found) {
    if (project === undefined) addTo(sourcesByName, nameOf(path).replace(/\.in$/, ""), path);
    if (pacer.isDue()) await pacer.pause();
  }
  const kept: string[] = [];
  for (const { path, project } of found) {
    const isCopy = project !== undefined && sourcesByName.get(nameOf(path))?.some((one) => one.startsWith(project));
    if (!isCopy) kept.push(path);
    if (pacer.isDue()) await pacer.pause();
  }
  return kept;
}
