// The real disk, as the analysis sees it.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { readFileSync, statSync } from "node:fs";
import { fileLimits } from "../base/limits/files";
import { nameOf } from "../base/paths";
import { tooLarge, type FileSystem } from "../base/platform";
import { unknown, type Unknown } from "../base/unknown";
import { realPath } from "./entries";
import { causeOf, isAbsence } from "./errors";
import { listFiles } from "./listing";
import { isBinary, textSearch } from "./text-search";

function read(path: string): string | Unknown | undefined {
  const name = `\`${nameOf(path)}\``;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    if (stats.size > fileLimits.fileSize.most) return tooLarge(path);
    const text = legacyHookDecode(readFileSync(path));
    return isBinary(text) ? unknown(`${name} is binary, or UTF-16 without a byte-order mark`) : text;
  } catch (error) {
    return isAbsence(error) ? undefined : unknown(`${name} cannot be read: ${causeOf(error)}`);
  }
}

export const diskFileSystem: FileSystem = { read, list: listFiles, realPath, textSearch };
