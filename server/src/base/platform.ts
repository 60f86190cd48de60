// What the analysis asks of the machine that it runs on. Paths are absolute, with `/`.
import type { Gap } from "./gap";
import { fileLimits } from "./limits/files";
import { unknown, type Unknown } from "./unknown";
import { extensionOf, nameOf } from "./paths";

export const configFileName: string = "opencl-layout.json";
export const compileCommandsName: string = "compile_commands.json";

/** These steer the analysis, so they count even where git ignores them. */
export function isSettingsFile(path: string): boolean {
  return nameOf(path) === configFileName || nameOf(path) === compileCommandsName;
}

/** A name tells what a file is, so a link such as `a.cl -> a.txt` cannot be read under its target's. */
export function isNamedAlike(a: string, b: string): boolean {
  return extensionOf(a) === extensionOf(b) && isSettingsFile(a) === isSettingsFile(b);
}

export function tooLarge(path: string): Unknown {
  return unknown(`\`${nameOf(path)}\` is larger than the limit on file size, ${fileLimits.fileSize.most / 2 ** 20} MB`);
}

/** The gap for a file or folder of which nothing was read. */
export function unreadInput(path: string, reason: string, remedy?: string): Gap {
  return { cause: "unread-input", reason, remedy, place: { source: { path, text: "" }, start: 0, end: 0 } };
}

/** A name under which a file or folder is listed, though it really lies at `target`. */
export interface Link {
  readonly path: string;
  readonly target: string;
}

export interface Listing {
  /** Sorted, and each under one name. */
  readonly files: readonly string[];
  readonly links: readonly Link[];
  /** The folders in which a new file could change the listing. */
  readonly folders?: readonly string[];
  /** Folders that could not be read, and links that lead nowhere. */
  readonly gaps: readonly Gap[];
}

/** Tells files apart by their names alone. */
export interface SourceNames {
  isSource(path: string): boolean;
  isKernel(path: string): boolean;
  /** It may be host code, in a language that is not read. */
  isUnreadSource(path: string): boolean;
}

export interface ListOptions {
  readonly recursive: boolean;
  readonly names: SourceNames;
}

/** The files that hold an identifier, and those that cannot be read. It may answer from what it read earlier. */
export type TextSearch = (word: string) => readonly string[];

export interface FileSystem {
  /** The text without a byte-order mark; an Unknown if it is unreadable or too large; undefined if no file is there. */
  read(path: string): string | Unknown | undefined;
  /** The files under a folder that may matter, less build output, other checkouts, and what git ignores. */
  list(folder: string, options: ListOptions): Promise<Listing>;
  /** The path with every link resolved. It need not exist. */
  realPath(path: string): string;
  /** Searches every accepted file under a folder that may hold code: of any language or size, ignored by git or not. */
  textSearch(folder: string, accepts: (path: string) => boolean): TextSearch;
}

/** Holds plain data from one run to the next. It may lose an entry at any time, but never gives a damaged one. */
export interface CacheStore {
  digest(text: string): string;
  read(name: string): unknown;
  write(name: string, data: unknown): void;
}
