// Searches the files that the analysis does not read, so that a fix knows of every use of what it changes.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { closeSync, openSync, readdirSync, readSync, statSync, type Dirent } from "node:fs";
import { childOf, isWithin } from "../base/paths";
import type { TextSearch } from "../base/platform";
import { folderKindOf } from "./build-output";
import { isFolder, realPath } from "./entries";
import { isAbsence } from "./errors";
import { isWorktree } from "./git";

/** Compilers pass over NULs at the end of a text, so those alone do not make it binary. */
const binaryContent = /\0[^\0\s]/;
const sniffedLength = 8000;

/** Documents, data and what compilers make of code. None of it is built into a program, and much of it is large. */
const notCode =
  /\.(md|rst|adoc|tex|html?|log|csv|tsv|jsonl?|sarif|svg|obj|ply|stl|pbrt|pp[gm]|png|jpe?g|o|a|so|d|map|patch|diff|orig|bak)$|~$/i;

/** A file is read in pieces of this size. One that takes a single piece is kept for the next word, while there is room. */
const pieceSize = 2 ** 20;
const keptSize = 64 * 2 ** 20;

export function isBinary(text: string): boolean {
  return binaryContent.test(text.slice(0, sniffedLength));
}

/** The listing names the folders that cannot be read. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function listText(root: string): string[] {
  const files: string[] = [];
  const entered = [realPath(root)];

  function addEntries(folder: string, entries: readonly Dirent[]): void {
    for (const entry of entries) {
      const path = childOf(folder, entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && leadsToNewFolder(path))) addFolder(path);
      else if (!notCode.test(entry.name)) files.push(path);
    }
  }

  function leadsToNewFolder(link: string): boolean {
    const target = realPath(link);
    if (!isFolder(target) || entered.some((path) => isWithin(path, target) || isWithin(target, path))) return false;
    entered.push(target);
    return true;
  }

  function addFolder(folder: string): void {
    if (folderKindOf(folder, []) === "foreign") return;
    const entries = entriesOf(folder);
    const kind = folderKindOf(folder, entries);
    const isCheckout = entries.some(({ name }) => name === ".git") && isWorktree(folder);
    if (kind !== "foreign" && kind !== "generated" && !isCheckout) addEntries(folder, entries);
  }

  addEntries(root, entriesOf(root));
  return files;
}

function readPiece(path: string, position: number, length: number): Buffer {
  const descriptor = openSync(path, "r");
  try {
    const piece = Buffer.allocUnsafe(length);
    return piece.subarray(0, readSync(descriptor, piece, 0, length, position));
  } finally {
    closeSync(descriptor);
  }
}

interface TextFile {
  readonly path: string;
  readonly size: number;
  readonly isUtf16: boolean;
  bytes?: Buffer;
}

function textFileAt(path: string): TextFile | undefined {
  const stats = statSync(path);
  if (!stats.isFile()) return undefined;
  const head = readPiece(path, 0, Math.min(stats.size, sniffedLength));
  const isUtf16 = getBOMEncoding(head)?.startsWith("utf-16") === true;
  return isUtf16 || !isBinary(head.toString("latin1")) ? { path, size: stats.size, isUtf16 } : undefined;
}

function holds({ path, size, isUtf16, bytes }: TextFile, word: string): boolean {
  // Without its last byte, an ASCII word is spelled alike in both byte orders.
  const wanted = isUtf16 ? Buffer.from(word, "utf16le").subarray(0, -1) : Buffer.from(word);
  if (bytes) return bytes.includes(wanted);
  for (let position = 0; position < size; position += pieceSize) {
    if (readPiece(path, position, Math.min(size - position, pieceSize + wanted.length)).includes(wanted)) return true;
  }
  return false;
}

export function textSearch(root: string, accepts: (path: string) => boolean): TextSearch {
  const files: TextFile[] = [];
  const unreadable: string[] = [];
  let room = keptSize;
  for (const path of listText(root).filter(accepts)) {
    try {
      const file = textFileAt(path);
      if (file && file.size <= pieceSize && (room -= file.size) >= 0) file.bytes = readPiece(path, 0, file.size);
      if (file) files.push(file);
    } catch (error) {
      if (!isAbsence(error)) unreadable.push(path);
    }
  }
  const mayHold = (file: TextFile, word: string): boolean => {
    try {
      return holds(file, word);
    } catch (error) {
      return !isAbsence(error);
    }
  };
  return (word) => [...files.filter((file) => mayHold(file, word)).map(({ path }) => path), ...unreadable];
}
