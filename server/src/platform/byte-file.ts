// A file of any size, read in ranges.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { limitReason } from "../base/budget";
import { dumpLimits } from "../base/limits/dumps";
import { unknown, type Unknown } from "../base/unknown";
import type { ByteSource } from "../model/dump";
import { causeOf } from "./errors";

/** With a null `position` it goes on from the last read, which is all that a pipe allows. */
function readUpTo(descriptor: number, position: number | null, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let filled = 0;
  while (filled < length) {
    const count = readSync(descriptor, bytes, filled, length - filled, position === null ? null : position + filled);
    if (count === 0) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
}

export function bytesInMemory(bytes: Uint8Array): ByteSource {
  return { length: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

function sourceOf(descriptor: number): ByteSource {
  const stats = fstatSync(descriptor);
  if (stats.isDirectory()) throw new Error("it is a folder");
  if (stats.isFile()) {
    const read = (offset: number, length: number): Uint8Array =>
      readUpTo(descriptor, offset, Math.max(0, Math.min(length, stats.size - offset)));
    return { length: stats.size, read };
  }
  const bytes = readUpTo(descriptor, null, dumpLimits.pipe.most + 1);
  if (bytes.length > dumpLimits.pipe.most) throw new Error(`${limitReason(dumpLimits.pipe)}. Save it as a file`);
  return bytesInMemory(bytes);
}

export const standardInput = 0 as const;

/** Keeps the file open while `use` runs. An Unknown says why it cannot be opened. */
export function withByteFile<Result>(
  file: string | typeof standardInput,
  use: (source: ByteSource) => Result,
): Result | Unknown {
  let descriptor: number | undefined;
  let source: ByteSource | undefined;
  try {
    descriptor = file === standardInput ? file : openSync(file, "r");
    source = sourceOf(descriptor);
    return use(source);
  } catch (error) {
    if (source) throw error;
    return unknown(causeOf(error));
  } finally {
    if (descriptor !== undefined && file !== standardInput) closeSync(descriptor);
  }
}
