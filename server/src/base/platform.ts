import { fileLimits } from "./limits/files";
import { unknown, type Unknown } from "./unknown";
import { nameOf } from "./paths";

export function tooLarge(path: string): Unknown {
  return unknown(`\`${nameOf(path)}\` is larger than the limit on file size, ${fileLimits.fileSize.most / 2 ** 20} MB`);
}

/** All that the analysis asks of a disk. Paths are absolute, with `/`. */
export interface FileSystem {
  /** The text without a byte-order mark; an Unknown if it is unreadable or too large; undefined if no file is there. */
  read(path: string): string | Unknown | undefined;
  /** The files under a folder that may matter, less what `.gitignore` names and build output. */
  list(folder: string, options: { readonly recursive: boolean }): Promise<string[]>;
}
