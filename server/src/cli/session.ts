// Turns paths and flags into a service. Whatever stops a run is thrown as an Error whose message is for the user.
import { childOf, folderOf, isWithin, nameOf, resolvePath } from "../base/paths";
import { configFileName, isSettingsFile, type FileSystem } from "../base/platform";
import type { SourceFile } from "../base/source";
import { isUnknown } from "../base/unknown";
import { listInWords } from "../base/words";
import { createService, languageNames, readConfig, sourceNames, type NamedPath, type Service } from "../engine";
import type { Config, Settings } from "../model/settings";
import { userCache } from "../platform/cache-folder";
import { diskFileSystem } from "../platform/disk";
import { kindAt, realPath } from "../platform/entries";
import { heapPacer } from "../platform/heap-growth";
import { prepareRuntime } from "../platform/runtime";
import { holdsEverything, projectAround, projectWithin } from "../platform/workspace";
import { describeLocation } from "../render/location";
import type { WorkspaceOptions } from "./options";
import { note, showProgress } from "./output";

/** With the rest of the process and the writing of the cache, it comes to under 500 MB. */
const heapMegabytes = 270;

/** What the arguments say, before any source is read. */
export interface Invocation {
  /** The current folder. Paths in output are relative to it. */
  readonly base: string;
  /** The workspace of the current folder. */
  readonly workspace: string;
  readonly named: readonly NamedPath[];
  /** The workspaces of the named paths. */
  readonly folders: readonly string[];
  readonly settings: Settings;
  readonly configs: readonly Config[];
}

export interface Session extends Invocation {
  readonly service: Service;
}

export function currentFolder(): string {
  return realPath(process.cwd());
}

/** Reads a file that a flag names. */
export function readNamedFile(name: string, role: string): SourceFile {
  const path = resolvePath(currentFolder(), name);
  const text = diskFileSystem.read(path);
  if (text === undefined) throw new Error(`${name}: no such ${role} file`);
  if (isUnknown(text)) throw new Error(text.reason);
  return { path, text };
}

/** A path that reaches the workspace through a link, as `$PWD` may, is given the spelling that the workspace has. */
function namedPath(name: string, base: string, workspace: string): NamedPath {
  const path = resolvePath(base, name);
  const kind = kindAt(path);
  if (!kind) throw new Error(`${name}: no such file or folder`);
  if (kind === "file" && !sourceNames.isSource(path) && !isSettingsFile(path)) {
    throw new Error(`${name}: not an ${listInWords(languageNames, "or")} file`);
  }
  const real = kind === "file" ? childOf(realPath(folderOf(path)), nameOf(path)) : realPath(path);
  return { path: isWithin(workspace, real) ? real : path, kind };
}

/** Where a path's twins are looked for: the current workspace, unless the path lies in another project. */
function workspaceOf({ path, kind }: NamedPath, current: string, isProject: boolean): string {
  const ownFolder = kind === "folder" ? path : folderOf(path);
  if (!isWithin(current, path) || (!isProject && holdsEverything(current)))
    return projectAround(ownFolder) ?? ownFolder;
  return projectWithin(current, ownFolder) ?? current;
}

function outermost(folders: readonly string[]): string[] {
  const distinct = [...new Set(folders)];
  return distinct.filter((folder) => !distinct.some((other) => other !== folder && isWithin(other, folder)));
}

/** What the user names is read even if .gitignore names it too, or it looks like build output. */
function diskWith(named: readonly NamedPath[]): FileSystem {
  return {
    ...diskFileSystem,
    async list(folder, options) {
      const listings = [await diskFileSystem.list(folder, options)];
      for (const { path, kind } of named.filter(({ path }) => path !== folder && isWithin(folder, path))) {
        const target = realPath(path);
        listings.push({
          files: kind === "file" ? [path] : [],
          links: target === path ? [] : [{ path, target }],
          gaps: [],
        });
        if (kind === "folder") listings.push(await diskFileSystem.list(path, options));
      }
      return {
        files: [...new Set(listings.flatMap(({ files }) => files))].sort(),
        links: listings.flatMap(({ links }) => links),
        gaps: listings.flatMap(({ gaps }) => gaps),
      };
    },
  };
}

function settingsOf(options: WorkspaceOptions, base: string): Settings {
  const includePaths = options.include?.map((name) => {
    const path = resolvePath(base, name);
    if (kindAt(path) !== "folder") throw new Error(`-I ${name}: no such folder`);
    return path;
  });
  const config = options.config === undefined ? undefined : { path: resolvePath(base, options.config), base };
  return { hosts: options.host, device: options.device, defines: options.define, includePaths, config };
}

/** Half a config could give false alarms or hide true ones, so any mistake stops the run. */
function soundConfigs(given: string | undefined, folders: readonly string[], base: string): Config[] {
  const own = folders.map((folder) => childOf(folder, configFileName)).filter((path) => kindAt(path) === "file");
  const configs =
    given === undefined
      ? own.map((path) => readConfig(readNamedFile(path, "config"), folderOf(path)))
      : [readConfig(readNamedFile(given, "config"), base)];
  const problems = configs.flatMap((config) => config.problems);
  const lines = problems.map(({ place, message }) => `${describeLocation(place, base)}: ${message} [invalid-config]`);
  if (lines.length > 0) throw new AggregateError(lines);
  return configs;
}

export function invocationOf(names: readonly string[], options: WorkspaceOptions): Invocation {
  const base = currentFolder();
  const project = projectAround(base);
  const workspace = project ?? base;
  const named = (names.length > 0 ? names : ["."]).map((name) => namedPath(name, base, workspace));
  const folders = outermost(named.map((path) => workspaceOf(path, workspace, project !== undefined)));
  const settings = settingsOf(options, base);
  return { base, workspace, named, folders, settings, configs: soundConfigs(options.config, folders, base) };
}

/** Reads the whole workspace. A command that only reports may use the cache, and then saves it when it has its answers. */
export async function openSession(invocation: Invocation, usesCache: boolean = false): Promise<Session> {
  const { named, folders, settings } = invocation;
  const log = (message: string): void => note(`opencl-layout: ${message.split("\n", 1).join()}`);
  prepareRuntime();
  const cache = usesCache ? userCache() : undefined;
  const service = await createService({ files: diskWith(named), folders, settings, cache, log });
  service.restore();
  const paceHeap = heapPacer(heapMegabytes);
  do showProgress(service.scan(() => (paceHeap(), false)));
  while (await service.recover());
  for (const { path } of named.filter(({ path, kind }) => kind === "file" && !service.source(path))) {
    const content = diskFileSystem.read(path);
    if (isUnknown(content)) log(content.reason);
  }
  return { ...invocation, service };
}
