// The cache on disk: a file for each entry, in the user's cache folder. It is disposable, so every failure is a miss.
import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { deserialize, serialize } from "node:v8";
import type { CacheStore } from "../base/platform";

/** Of all the bundles, put in by the build. Code that runs from source has none. */
declare const BUILD_HASH: string | undefined;

export interface CacheBounds {
  readonly bytes: number;
  readonly entries: number;
}

const defaultBounds: CacheBounds = { bytes: 256 * 2 ** 20, entries: 100 };
/** The folder may be one that holds other files too, and only these are ever removed. */
const ownFile = /^[\da-f]{64}(\.[\da-f-]{36})?\.opencl-layout$/;
const checksumLength = 32;

function sha256(data: string | Uint8Array): Buffer {
  return createHash("sha256").update(data).digest();
}

function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Node's `recursive` never returns where a folder exists but refuses a child as missing, as `/proc` does. */
function makeFolder(folder: string): void {
  if (!fs.existsSync(path.dirname(folder)) && path.dirname(folder) !== folder) makeFolder(path.dirname(folder));
  // It may be there already. Any other failure shows in the write that follows.
  quietly(() => fs.mkdirSync(folder, { mode: 0o700 }));
}

/** The least recently used go first. */
function trim(folder: string, bounds: CacheBounds): void {
  const files = fs
    .readdirSync(folder)
    .filter((name) => ownFile.test(name))
    .map((name) => path.join(folder, name))
    .flatMap((file) => quietly(() => ({ file, stats: fs.statSync(file) })) ?? [])
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let bytes = 0;
  for (const [index, { file, stats }] of files.entries()) {
    bytes += stats.size;
    if (bytes > bounds.bytes || index >= bounds.entries) quietly(() => fs.unlinkSync(file));
  }
}

export function cacheIn(folder: string, build: string, bounds: CacheBounds = defaultBounds): CacheStore {
  const fileOf = (name: string, draft: string = ""): string => {
    const key = sha256(JSON.stringify([build, process.versions.v8, name])).toString("hex");
    return path.join(folder, `${key}${draft}.opencl-layout`);
  };
  function read(name: string): unknown {
    const file = fileOf(name);
    const stats = fs.statSync(file);
    if (!stats.isFile() || stats.size > bounds.bytes) return undefined;
    const bytes = fs.readFileSync(file);
    const body = bytes.subarray(checksumLength);
    if (!sha256(body).equals(bytes.subarray(0, checksumLength))) return undefined;
    quietly(() => fs.utimesSync(file, new Date(), new Date()));
    const [ownName, data] = deserialize(body) as [string, unknown];
    return ownName === path.basename(file) ? data : undefined;
  }
  function write(name: string, data: unknown): void {
    const [file, draft] = [fileOf(name), fileOf(name, `.${randomUUID()}`)];
    const body = serialize([path.basename(file), data]);
    if (body.length + checksumLength > bounds.bytes) return;
    // It holds names and strings from the user's code.
    makeFolder(folder);
    try {
      fs.writeFileSync(draft, sha256(body), { flag: "wx", mode: 0o600 });
      fs.appendFileSync(draft, body);
      // Another run that shares the folder sees the old entry or the new, and never a part.
      fs.renameSync(draft, file);
    } finally {
      fs.rmSync(draft, { force: true });
    }
    trim(folder, bounds);
  }
  return {
    digest: (text) => createHash("sha256").update(text).digest("base64"),
    read: (name) => quietly(() => read(name)),
    write: (name, data) => quietly(() => write(name, data)),
  };
}

/** Where each system keeps caches. A relative path would lead into the workspace, so it counts only if it is ours. */
export function cacheFolder(env: NodeJS.ProcessEnv, platform: string, home: string): string | undefined {
  if (env.OPENCL_LAYOUT_NO_CACHE && env.OPENCL_LAYOUT_NO_CACHE !== "0") return undefined;
  if (env.OPENCL_LAYOUT_CACHE_DIR) return path.resolve(env.OPENCL_LAYOUT_CACHE_DIR);
  const usual = platform === "darwin" ? "Library/Caches" : platform === "win32" ? "AppData/Local" : ".cache";
  const candidates = [platform === "win32" ? env.LOCALAPPDATA : env.XDG_CACHE_HOME, home && path.join(home, usual)];
  const caches = candidates.find((folder) => folder && path.isAbsolute(folder));
  return caches && path.join(caches, "opencl-layout");
}

export function userCache(): CacheStore | undefined {
  const folder = cacheFolder(process.env, process.platform, quietly(homedir) ?? "");
  return folder && typeof BUILD_HASH === "string" ? cacheIn(folder, BUILD_HASH) : undefined;
}
