// What every row of the benchmark is given, and gives.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Figure } from "./figures";

export interface Options {
  readonly dist: string;
  readonly clang: string;
  readonly clangd: string;
  readonly openclHeaders: string;
  readonly hashcatData: string;
  readonly hashcat?: string;
  readonly bullet3?: string;
  readonly katago?: string;
  readonly gromacs?: string;
  readonly earlierDist?: string;
  /** The folder of the product's cache. Without it there is none. */
  readonly cache?: string;
  readonly sample: number;
  readonly allKernels?: boolean;
  readonly runs: number;
  /** An empty folder, which is removed at the end. */
  readonly scratch: string;
}

export type Row = (options: Options) => AsyncIterable<Figure> | Iterable<Figure>;

/** Skips the rest of a row. */
export class MissingInput extends Error {}

export function neededFile(folder: string | undefined, file: string, flag: string): string {
  if (folder === undefined) throw new MissingInput(`${flag} is not given`);
  const path = join(folder, file);
  if (!existsSync(path)) throw new MissingInput(`there is no ${path} (see ${flag})`);
  return path;
}

export function neededProgram(program: string): string {
  if (spawnSync(program, ["--version"]).error) throw new MissingInput(`${program} is not installed`);
  return program;
}

export function earlierBuild(options: Options): Options {
  return { ...options, dist: dirname(neededFile(options.earlierDist, "cli.js", "--earlier-dist")) };
}

/** With an empty cache of its own. */
export function withCache(options: Options): Options {
  return { ...options, cache: folderWith(options, {}) };
}

export function environmentOf({ cache }: Options): NodeJS.ProcessEnv {
  return { ...process.env, OPENCL_LAYOUT_NO_CACHE: cache ? "" : "1", OPENCL_LAYOUT_CACHE_DIR: cache };
}

export function folderWith({ scratch }: Options, files: Readonly<Record<string, string>>): string {
  const folder = mkdtempSync(join(scratch, "workspace-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
