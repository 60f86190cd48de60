// The part of a workspace that a run reports on: the paths that the user named, and the files that depend on those.
import type { Gap } from "../base/gap";
import { folderOf, isWithin, nameOf } from "../base/paths";
import { isSettingsFile, unreadInput } from "../base/platform";
import { placeKey } from "../base/source";
import type { Finding } from "../model/finding";

export interface NamedPath {
  readonly path: string;
  readonly kind: "file" | "folder";
}

export interface Scope {
  has(path: string): boolean;
  /** Why the run checks less than it was asked to. No baseline excuses these. */
  readonly gaps: readonly Gap[];
}

export interface ScopeWorkspace {
  readonly folders: readonly string[];
  /** Excluded ones too. */
  readonly listed: readonly string[];
  /** The folders and settings that could not be read. They may bear on any file, so they are in every scope. */
  readonly unread: readonly string[];
  isExcluded(path: string): boolean;
  hasKernels(): boolean;
  /** The files that include one of these, directly or through others. */
  includersOf(paths: readonly string[]): readonly string[];
  findings(): readonly Finding[];
  findingsIfEmpty(paths: readonly string[]): readonly Finding[];
  isHeader(path: string): boolean;
}

export const wholeWorkspace: Scope = { has: () => true, gaps: [] };

export function concerns(scope: Pick<Scope, "has">, finding: Finding): boolean {
  return [finding, ...finding.related].some(({ place }) => scope.has(place.source.path));
}

function containing(paths: readonly string[]): (path: string) => boolean {
  const named = new Set(paths);
  return (path) => {
    while (!named.has(path) && path !== folderOf(path)) path = folderOf(path);
    return named.has(path);
  };
}

function gapOf({ path, kind }: NamedPath, workspace: ScopeWorkspace): Gap[] {
  const name = `\`${nameOf(path)}\``;
  const sources =
    kind === "file" ? [path] : workspace.listed.filter((file) => isWithin(path, file) && !isSettingsFile(file));
  if (sources.some((file) => !workspace.isExcluded(file))) return [];
  if (sources.length === 0) return workspace.hasKernels() ? [unreadInput(path, `${name} holds no file to check`)] : [];
  const subject = kind === "file" ? name : `every file in ${name}`;
  return [unreadInput(path, `${subject} is excluded by the config`, "Take it out of `exclude` to have it checked.")];
}

function noKernels([folder = "/"]: readonly string[]): Gap {
  const remedy = "Run it in the project's folder, and see that neither `exclude` nor `.gitignore` names the kernels.";
  return unreadInput(folder, "no kernel was found in the workspace", remedy);
}

/**
 * A file can change a finding without being included by it: as a prelude, a fragment, or the source of a `-D` option.
 * So this asks which findings would be different without the files' text.
 */
function filesAffectedBy(paths: readonly string[], has: Scope["has"], workspace: ScopeWorkspace): string[] {
  // A finding that counts kernels changes with any of them.
  const matters = ({ severity, costs }: Finding): boolean => severity !== "hint" && costs === undefined;
  const others = workspace.findings().filter((finding) => matters(finding) && !concerns({ has }, finding));
  if (others.length === 0) return [];
  const keyOf = ({ rule, place, message }: Finding): string => `${rule} ${placeKey(place)} ${message}`;
  const independent = new Set(workspace.findingsIfEmpty(paths).map(keyOf));
  return others.filter((finding) => !independent.has(keyOf(finding))).map(({ place }) => place.source.path);
}

/** `current` is the folder that the user is in. What depends on its headers is not taken in, as it is for other paths. */
export function scopeOf(named: readonly NamedPath[], current: string, workspace: ScopeWorkspace): Scope {
  const gaps = named.flatMap((path) => gapOf(path, workspace));
  if (!workspace.hasKernels()) gaps.push(noKernels(workspace.folders));
  const paths = [...named.map(({ path }) => path), ...workspace.unread];
  const isNamed = containing(paths);
  // The config and the compilation database bear on every file.
  const steering = named
    .map(({ path }) => path)
    .filter(isSettingsFile)
    .flatMap((path) => workspace.folders.filter((one) => isWithin(one, path)));
  if (workspace.folders.every(isNamed) || steering.length > 0)
    return { has: containing([...paths, ...steering]), gaps };

  const isInNamedFolder = containing(
    named.flatMap(({ path, kind }) => (kind === "folder" && path !== current ? path : [])),
  );
  const sources = [
    ...named.flatMap(({ path, kind }) => (kind === "file" ? path : [])),
    ...workspace.listed.filter((path) => isInNamedFolder(path) && workspace.isHeader(path)),
  ];
  if (sources.length === 0) return { has: isNamed, gaps };
  const withIncluders = [...paths, ...workspace.includersOf(sources)];
  return {
    has: containing([...withIncluders, ...filesAffectedBy(sources, containing(withIncluders), workspace)]),
    gaps,
  };
}
