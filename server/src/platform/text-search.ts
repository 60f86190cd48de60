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

/** Of a larger file, or once the room is used up, only the distinct identifiers are kept. */
const largestKept = 2 ** 18;
const room = 64 * 2 ** 20;
/** Pieces overlap, so that an identifier on the border is whole in one of them. */
const piece = { size: 2 ** 20, overlap: 1024 } as const;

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

/** What is searched in a file's place. Empty for one that is not text. */
function searchableText(path: string, isKeptWhole: (size: number) => boolean): string {
  const stats = statSync(path);
  if (!stats.isFile()) return "";
  const head = readPiece(path, 0, Math.min(stats.size, sniffedLength));
  const isUtf16 = getBOMEncoding(head)?.startsWith("utf-16") === true;
  if (!isUtf16 && isBinary(head.toString("latin1"))) return "";
  const textAt = (position: number): string => {
    const text = readPiece(path, position, Math.min(stats.size - position, piece.size + piece.overlap)).toString();
    // Without its NULs, ASCII is the same in either byte order.
    return isUtf16 ? text.replaceAll("\0", "") : text;
  };
  if (isKeptWhole(stats.size)) return textAt(0);
  const identifiers = new Set<string>();
  for (let position = 0; position < stats.size; position += piece.size) {
    for (const identifier of textAt(position).match(/\b[A-Za-z_]\w*/g) ?? []) identifiers.add(identifier);
  }
  return [...identifiers].join(" ");
}

export function textSearch(root: string, accepts: (path: string) => boolean): TextSearch {
  let kept = 0;
  const isKeptWhole = (size: number): boolean => size <= largestKept && (kept += size) <= room;
  const files = listText(root)
    .filter(accepts)
    .flatMap((path): { path: string; text?: string }[] => {
      try {
        return [{ path, text: searchableText(path, isKeptWhole) }];
      } catch (error) {
        return isAbsence(error) ? [] : [{ path }];
      }
    });
  return (word) => files.filter(({ text }) => text?.includes(word) ?? true).map(({ path }) => path);
}
