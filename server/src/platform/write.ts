// Writes files so that no failure costs a byte: each is written in full beside its target, and only then are they renamed.
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { childOf, folderOf, isWithin, resolvePath } from "../base/paths";
import type { SourceFile } from "../base/source";
import { realPath } from "./entries";
import { causeOf } from "./errors";

export interface FileWrite {
  readonly path: string;
  /** A file that is there keeps its encoding and byte-order mark. */
  readonly text: string;
  /** The text that the file must still have. */
  readonly replaces?: string;
}

export class WriteError extends Error {
  constructor(
    readonly path: string,
    /** The files that had taken their new text by then. */
    readonly changed: readonly string[],
    cause: unknown,
  ) {
    super(causeOf(cause), { cause });
  }
}

const changedMeanwhile = "it changed while it was being checked";

/** The text in the encoding of the bytes that it replaces, with their byte-order mark. */
function encodeLike(original: Uint8Array, text: string): Buffer {
  const encoding = getBOMEncoding(original);
  if (encoding === null) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** The byte-order mark that a diff must show to apply to the file: UTF-8's, if it has that. */
export function utf8MarkOf(path: string): string {
  return getBOMEncoding(fs.readFileSync(path)) === "utf-8" ? "\uFEFF" : "";
}

/** Why rewriting the file would do more than was asked, as a clause; undefined if it would not. */
export function whyNotRewrite(source: SourceFile, folders: readonly string[]): string | undefined {
  const target = realPath(source.path);
  try {
    const bytes = fs.readFileSync(target);
    if (legacyHookDecode(bytes) !== source.text) return changedMeanwhile;
    if (!encodeLike(bytes, source.text).equals(bytes)) {
      return "it is not valid UTF-8 or UTF-16, so writing it would damage other characters";
    }
    if (!folders.some((folder) => isWithin(realPath(folder), target))) return "it lies outside the workspace";
    fs.accessSync(target, fs.constants.W_OK);
    // The new text is first written beside it.
    fs.accessSync(folderOf(target), fs.constants.W_OK);
    return undefined;
  } catch (error) {
    return causeOf(error);
  }
}

/** Only root may give a file away. For others, a file of someone else's becomes their own, and may keep its group. */
function keepOwner(descriptor: number, { uid, gid }: fs.Stats): void {
  try {
    fs.fchownSync(descriptor, process.getuid?.() === 0 ? uid : -1, gid);
  } catch {
    // The user is not in that group, or the file system has no owners.
  }
}

function writeDraft(draft: string, target: string, text: string): void {
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  // A rename would put a plain file in the place of a pipe or of `/dev/null`.
  if (stats?.isFile() === false) throw new Error("it is not a plain file");
  if (stats) fs.accessSync(target, fs.constants.W_OK);
  const descriptor = fs.openSync(draft, "wx", stats?.mode);
  try {
    // Unlike `writeSync`, it goes on after a short write, and so meets the error of a full disk.
    fs.writeFileSync(descriptor, stats ? encodeLike(fs.readFileSync(target), text) : text);
    if (stats) keepOwner(descriptor, stats);
    if (stats) fs.fchmodSync(descriptor, stats.mode);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A link to a file that is not there yet is written through too. */
function targetOf(path: string): string {
  const real = realPath(path);
  const isLink = fs.existsSync(folderOf(real)) && fs.lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPath(resolvePath(folderOf(real), fs.readlinkSync(real))) : real;
}

/** Such names keep the old text when the file is written. */
export function hasHardLinks(path: string): boolean {
  return (fs.statSync(path, { throwIfNoEntry: false })?.nlink ?? 0) > 1;
}

/** Changes all of the files or none, unless a rename fails. It writes through links. Throws a `WriteError`. */
export function writeFiles(writes: readonly FileWrite[]): void {
  const planned = writes.map((write) => {
    const target = targetOf(write.path);
    return { ...write, target, draft: childOf(folderOf(target), `.opencl-layout-${randomUUID()}.tmp`) };
  });
  const changed: string[] = [];
  const forEach = (step: (write: (typeof planned)[number]) => void): void => {
    for (const write of planned) {
      try {
        step(write);
      } catch (error) {
        for (const { draft } of planned) if (fs.existsSync(draft)) fs.rmSync(draft);
        throw new WriteError(write.path, changed, error);
      }
    }
  };
  forEach(({ draft, target, text }) => writeDraft(draft, target, text));
  forEach(({ target, replaces }) => {
    if (replaces !== undefined && legacyHookDecode(fs.readFileSync(target)) !== replaces) {
      throw new Error(changedMeanwhile);
    }
  });
  forEach(({ path, draft, target }) => {
    fs.renameSync(draft, target);
    changed.push(path);
  });
}

/** Node's own stream drops the rest after a short write to a file, and so would hide a full disk. */
export function writeOutput(text: string): void {
  const { fd } = process.stdout;
  if (fs.fstatSync(fd).isFile()) fs.writeFileSync(fd, text);
  else process.stdout.write(text);
}
