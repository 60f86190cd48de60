// Turns the text of opencl-layout.json into the answers that the analysis asks of it.
import picomatch from "picomatch";
import type { RuleName, Violation } from "../model/finding";
import type { Build, Config, PairPattern, StructPattern } from "../model/settings";
import type { Place, Side, SourceFile } from "../base/source";
import { readConfigFile, type BuildEntry, type PairEntry, type StructEntry } from "./config-schema";
import type { Mistake } from "./checked-json";
import { relativePath, resolvePath } from "../base/paths";

type Matcher = (path: string) => boolean;

const emptyBuild: Build = { defines: [], includePaths: [], prelude: [] };

export const emptyConfig: Config = {
  pairs: [],
  notPairs: [],
  wrappers: [],
  rules: {},
  problems: [],
  excludes: () => false,
  buildFor: () => emptyBuild,
};

/** A glob without a folder matches at any depth, and one that names a folder matches all that is in it. */
function expandGlob(glob: string, base: string): string[] {
  const relative = relativePath(base, resolvePath(base, glob));
  if (relative === ".") return ["**"];
  // In `lib (old)` the parentheses are part of the name. In `@(a|b)` they are the library's syntax.
  const pattern = relative.replace(/(?<![?*+@!])\(([^()|]*)\)/g, "\\($1\\)");
  const anchored = /[\\/]./.test(glob) ? pattern : `**/${pattern}`;
  return [anchored, `${anchored}/**`];
}

/** `!` takes files out again. */
function matcherOf(globs: readonly string[], base: string): Matcher {
  if (globs.length === 0) return () => false;
  const wanted = globs.filter((glob) => !glob.startsWith("!")).flatMap((glob) => expandGlob(glob, base));
  const ignore = globs.filter((glob) => glob.startsWith("!")).flatMap((glob) => expandGlob(glob.slice(1), base));
  const matches = picomatch(wanted, { dot: true, ignore });
  return (path) => matches(relativePath(base, path));
}

function buildOf(entry: BuildEntry, base: string, files: readonly string[]): Build {
  const preludeFiles = (name: string): string[] =>
    /[*?{]/.test(name) ? files.filter(matcherOf([name], base)).sort() : [resolvePath(base, name)];
  return {
    defines: entry.defines ?? [],
    includePaths: (entry.includePaths ?? []).map((folder) => resolvePath(base, folder)),
    prelude: (entry.prelude ?? []).flatMap(preludeFiles),
  };
}

function joinBuilds(builds: readonly Build[]): Build {
  return {
    defines: builds.flatMap((build) => build.defines),
    includePaths: builds.flatMap((build) => build.includePaths),
    prelude: [...new Set(builds.flatMap((build) => build.prelude))],
  };
}

function pairPatterns(
  entries: readonly PairEntry[] | undefined,
  base: string,
  placeOf: (index: number, side: Side) => Place,
): PairPattern[] {
  const pattern = ({ struct, file }: StructEntry, place: Place): StructPattern => ({
    struct,
    place,
    matchesFile: file === undefined ? () => true : matcherOf([file], base),
  });
  return (entries ?? []).map(({ device, host }, index) => ({
    device: pattern(device, placeOf(index, "device")),
    host: pattern(host, placeOf(index, "host")),
  }));
}

function problemOf(source: SourceFile, { start, end, message }: Mistake): Violation {
  return {
    severity: "error",
    message,
    place: { source, start, end },
    targets: [],
    related: [],
  };
}

/** Paths and globs are relative to `base`. Globs in a prelude choose among `files`. */
export function parseConfig(
  source: SourceFile,
  base: string,
  ruleNames: readonly RuleName[],
  files: readonly string[] = [],
): Config {
  const { file, mistakes, json } = readConfigFile(source.text, ruleNames);
  const layers = [{ ...file, files: undefined, side: "device" }, ...(file.overrides ?? [])].map((entry) => ({
    side: entry.side,
    matches: entry.files === undefined ? undefined : matcherOf([entry.files].flat(), base),
    build: buildOf(entry, base, files),
  }));

  // Files that the same layers apply to share one object, so that work can be reused by its identity.
  const builds = new Map<string, Build>();
  function buildFor(path: string, side: Side): Build {
    const applying = layers.filter((layer) => (layer.side ?? side) === side && (layer.matches?.(path) ?? true));
    const key = applying.map((layer) => layers.indexOf(layer)).join();
    let build = builds.get(key);
    if (!build) builds.set(key, (build = joinBuilds(applying.map((layer) => layer.build))));
    return build;
  }

  const patternsUnder = (key: "pairs" | "notPairs"): PairPattern[] =>
    pairPatterns(file[key], base, (index, side) => ({ source, ...json.rangeOf([key, index, side, "struct"]) }));
  return {
    hosts: file.hosts && [...new Set(file.hosts)],
    device: file.device,
    pairs: patternsUnder("pairs"),
    notPairs: patternsUnder("notPairs"),
    wrappers: file.wrappers ?? [],
    rules: file.rules ?? {},
    baseline:
      file.baseline === undefined
        ? undefined
        : { path: resolvePath(base, file.baseline), base, place: { source, ...json.rangeOf(["baseline"]) } },
    problems: mistakes.map((mistake) => problemOf(source, mistake)),
    excludes: matcherOf(file.exclude ?? [], base),
    buildFor,
  };
}
