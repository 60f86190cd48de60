import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { accessSync, constants, readFileSync, realpathSync, statSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import type { SourceFile } from "../base/source";
import { causeOf } from "./disk";
import { folderOf, isWithin, normalizePath } from "../base/paths";

/** The text in the encoding of the bytes that it replaces, with their byte-order mark. */
function encodeLike(original: Uint8Array, text: string): Buffer {
  const encoding = getBOMEncoding(original);
  if (encoding === null) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** The byte-order mark that a diff must show to apply to the file: UTF-8's, if it has that. */
export function utf8MarkOf(path: string): string {
  return getBOMEncoding(readFileSync(path)) === "utf-8" ? "\uFEFF" : "";
}

/** Why rewriting the file would do more than was asked, as a clause; undefined if it would not. */
export function whyNotRewrite(source: SourceFile, folders: readonly string[]): string | undefined {
  const real = (path: string): string => normalizePath(realpathSync(path));
  try {
    const bytes = readFileSync(source.path);
    if (legacyHookDecode(bytes) !== source.text) return "it changed while it was being checked";
    if (!encodeLike(bytes, source.text).equals(bytes)) {
      return "it is not valid UTF-8 or UTF-16, so writing it would damage other characters";
    }
    if (!folders.some((folder) => isWithin(real(folder), real(source.path)))) return "it lies outside the workspace";
    accessSync(source.path, constants.W_OK);
    // An atomic write makes a new file beside the old.
    accessSync(folderOf(real(source.path)), constants.W_OK);
    return undefined;
  } catch (error) {
    return causeOf(error);
  }
}

/** Atomic. It keeps the file's mode, encoding and byte-order mark, and writes through a link. */
export function rewriteFile(path: string, text: string): void {
  writeFile(path, encodeLike(readFileSync(path), text));
}

/** Atomic, by a rename. That would put a plain file in the place of a pipe or of `/dev/null`, so those are refused. */
export function writeFile(path: string, contents: string | Buffer): void {
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error("it is not a plain file");
  writeFileAtomic.sync(path, contents);
}
