// Turns paths and flags into a service. Whatever stops a run is thrown as an Error whose message is for the user.
import { homedir } from "node:os";
import type { Finding } from "../model/finding";
import type { Settings } from "../model/settings";
import type { Place, SourceFile } from "../base/source";
import { isUnknown } from "../base/unknown";
import { describeLocation } from "../render/location";
import { createService } from "../engine/service";
import type { Service } from "../engine/service-api";
import { configFileName, parseConfig } from "../builds/config";
import { diskFileSystem, kindAt, mayMatter } from "../platform/disk";
import type { FileSystem } from "../base/platform";
import { childOf, folderOf, isWithin, normalizePath, resolvePath } from "../base/paths";
import type { WorkspaceOptions } from "./options";
import { note, showProgress } from "./output";
import { ruleNames } from "../engine";

export interface Session {
  readonly service: Service;
  /** The current folder. Paths in output are relative to it. */
  readonly base: string;
  readonly folders: readonly string[];
  /** Whether the place is in one of the paths that the user named. */
  readonly covers: (place: Place) => boolean;
}

interface NamedPath {
  readonly path: string;
  readonly kind: "file" | "folder";
}

export function currentFolder(): string {
  return normalizePath(process.cwd());
}

export function concerns(session: Session, finding: Finding): boolean {
  return session.covers(finding.place) || finding.related.some(({ place }) => session.covers(place));
}

/** Reads a file that a flag names. */
export function readNamedFile(name: string, role: string): SourceFile {
  const path = resolvePath(currentFolder(), name);
  const text = diskFileSystem.read(path);
  if (text === undefined) throw new Error(`${name}: no such ${role} file`);
  if (isUnknown(text)) throw new Error(text.reason);
  return { path, text };
}

function namedPath(name: string, base: string): NamedPath {
  const path = resolvePath(base, name);
  const kind = kindAt(path);
  if (!kind) throw new Error(`${name}: no such file or folder`);
  if (kind === "file" && !mayMatter(path)) throw new Error(`${name}: not an OpenCL, C, C++, Java or Python file`);
  return { path, kind };
}

function isProject(folder: string): boolean {
  return kindAt(childOf(folder, configFileName)) === "file" || kindAt(childOf(folder, ".git")) === "folder";
}

/** Where a path's twins are looked for: the current folder, unless the path lies in another project. */
function workspaceOf({ path, kind }: NamedPath, base: string): string {
  const ownFolder = kind === "folder" ? path : folderOf(path);
  if (!isWithin(base, path)) return ownFolder;
  for (let folder = ownFolder; folder !== base; folder = folderOf(folder)) {
    if (isProject(folder)) return folder;
  }
  const holdsEverything = base === folderOf(base) || base === normalizePath(homedir());
  return holdsEverything ? ownFolder : base;
}

function outermost(folders: readonly string[]): string[] {
  const distinct = [...new Set(folders)];
  return distinct.filter((folder) => !distinct.some((other) => other !== folder && isWithin(other, folder)));
}

/** What the user names is read even if .gitignore names it too, or it looks like build output. */
function diskWith(named: readonly NamedPath[]): FileSystem {
  return {
    read: (path) => diskFileSystem.read(path),
    async list(folder, options) {
      const files = new Set(await diskFileSystem.list(folder, options));
      for (const { path, kind } of named.filter(({ path }) => path !== folder && isWithin(folder, path))) {
        for (const file of kind === "file" ? [path] : await diskFileSystem.list(path, options)) files.add(file);
      }
      return [...files].sort();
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
function requireSoundConfigs(names: readonly string[], base: string): void {
  const problems = names.flatMap((name) => parseConfig(readNamedFile(name, "config"), base, ruleNames).problems);
  const lines = problems.map(({ place, message }) => `${describeLocation(place, base)}: ${message} [invalid-config]`);
  if (lines.length > 0) throw new AggregateError(lines);
}

/** Checks the arguments, then reads the whole workspace. */
export async function openSession(names: readonly string[], options: WorkspaceOptions): Promise<Session> {
  const base = currentFolder();
  const named = (names.length > 0 ? names : ["."]).map((name) => namedPath(name, base));
  const folders = outermost(named.map((path) => workspaceOf(path, base)));
  const settings = settingsOf(options, base);
  const ownConfigs = folders.map((folder) => childOf(folder, configFileName)).filter((path) => kindAt(path) === "file");
  requireSoundConfigs(options.config === undefined ? ownConfigs : [options.config], base);

  const log = (message: string): void => note(`opencl-layout: ${message.split("\n", 1).join()}`);
  const service = await createService({ files: diskWith(named), folders, settings, log });
  do showProgress(service.scan());
  while (await service.recover());
  for (const { path } of named.filter(({ path, kind }) => kind === "file" && !service.source(path))) {
    const content = diskFileSystem.read(path);
    if (isUnknown(content)) log(content.reason);
  }

  const namedPaths = new Set(named.map(({ path }) => path));
  const covers = ({ source }: Place): boolean => {
    let { path } = source;
    while (!namedPaths.has(path) && path !== folderOf(path)) path = folderOf(path);
    return namedPaths.has(path);
  };
  return { service, base, folders, covers };
}
