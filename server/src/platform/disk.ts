import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { existsSync, readFileSync, statSync } from "node:fs";
import { fileLimits } from "../base/limits/files";
import { unknown, type Unknown } from "../base/unknown";
import { tooLarge, type FileSystem } from "../base/platform";
import { listFiles } from "./listing";
import { nameOf } from "../base/paths";

export { mayMatter } from "./listing";

/** Compilers pass over NULs at the end of a text, so those alone do not make it binary. */
const binaryContent = /\0[^\0\s]/;
const sniffedLength = 8000;

/** "permission denied", from Node's "EACCES: permission denied, open '/a/b'". */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}

function isAbsence(error: unknown): boolean {
  return error instanceof Error && "code" in error && /^(ENOENT|ENOTDIR|ENAMETOOLONG|ELOOP)$/.test(String(error.code));
}

function read(path: string): string | Unknown | undefined {
  const name = `\`${nameOf(path)}\``;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    if (stats.size > fileLimits.fileSize.most) return tooLarge(path);
    const text = legacyHookDecode(readFileSync(path));
    if (!binaryContent.test(text.slice(0, sniffedLength))) return text;
    return unknown(`${name} is binary, or UTF-16 without a byte-order mark`);
  } catch (error) {
    return isAbsence(error) ? undefined : unknown(`${name} cannot be read: ${causeOf(error)}`);
  }
}

export const diskFileSystem: FileSystem = { read, list: listFiles };

export function isFolder(path: string): boolean {
  return existsSync(`${path}/`);
}

/** What is at a path that the user named. A pipe or a device is neither. */
export function kindAt(path: string): "file" | "folder" | undefined {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return "folder";
    return stats.isFile() ? "file" : undefined;
  } catch (error) {
    if (isAbsence(error)) return undefined;
    throw new Error(`${path}: ${causeOf(error)}`, { cause: error });
  }
}
