// The bytes that a text of hex stands for. It is read in chunks, and a line with an address is found by bisection, so
// the size of the text does not matter. Byte 0 is the first that the text shows, whatever its address.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { dumpLimits } from "../../base/limits/dumps";
import type { ByteSource } from "../../model/dump";
import { areXxdGroupsNumbers, bytesOf, DumpError, formNames, formOf, isChatter, lineParsers } from "./hex-lines";
import type { HexForm } from "./hex-lines";

const chunkSize = 2 ** 16;
/** Offsets below it stay exact in a double. */
const maxAddress = 2 ** 52;

/** `bytes`, repeated from `start` up to `end`. */
interface Run {
  readonly start: number;
  readonly end: number;
  readonly bytes: Uint8Array;
}

/** A line that is longer than a chunk comes in pieces, which are cut between bytes. */
function* linesOf(file: ByteSource, from: number): Generator<string> {
  // Windows PowerShell saves a command's output as UTF-16.
  const decoder = new TextDecoder(getBOMEncoding(file.read(0, 3)) ?? "utf-8");
  let rest = "";
  for (let position = from; position < file.length; position += chunkSize) {
    const lines = (rest + decoder.decode(file.read(position, chunkSize), { stream: true })).split(/\r?\n|\r(?!$)/);
    rest = lines.pop() ?? "";
    for (const line of lines) yield line.trimEnd();
    if (rest.length < chunkSize) continue;
    const cut = Math.max(rest.lastIndexOf(" "), rest.lastIndexOf(",")) + 1 || rest.length - (rest.length % 2);
    yield rest.slice(0, cut);
    rest = rest.slice(cut);
  }
  yield rest.trimEnd();
}

const linesSampled = 4096;

function firstLinesOf(file: ByteSource): string[] {
  const start: ByteSource = { length: Math.min(file.length, 4 * chunkSize), read: (...range) => file.read(...range) };
  return [...linesOf(start, 0)].filter((line) => !isChatter(line)).slice(0, linesSampled);
}

/** `hex` for any other plain text, and undefined if it is none. */
export function hexFormOf(file: ByteSource): HexForm | undefined {
  const lines = firstLinesOf(file);
  const form = lines[0] === undefined ? undefined : formOf(lines[0]);
  return form !== "hex" || lines.every((line) => /^[\t -~]*$/.test(line)) ? form : undefined;
}

export class HexDump {
  readonly form: HexForm;
  /** Unknown if the text has no addresses and is too long to read whole. */
  readonly length: number | undefined;
  private readonly origin: bigint;
  private readonly areXxdNumbers: boolean;

  /** It and `read` throw a `DumpError` on a line that they cannot place. */
  constructor(private readonly file: ByteSource) {
    const lines = firstLinesOf(file);
    this.form = formOf(lines[0] ?? "");
    const parsed = lines.flatMap((line) => lineParsers[this.form](line) ?? []);
    this.origin = parsed[0]?.address ?? 0n;
    this.areXxdNumbers = this.form === "xxd" && areXxdGroupsNumbers(parsed);
    const isShort = file.length <= dumpLimits.hexText.most;
    if (!isShort && this.form === "hex") return;
    this.length = 0;
    for (const { end } of this.runs(isShort ? 0 : this.positionBefore(Infinity))) this.length = end;
  }

  read(offset: number, length: number): Uint8Array {
    const limit = Math.min(offset + length, this.length ?? Infinity);
    const result = new Uint8Array(Math.max(0, limit - offset));
    let filled = 0;
    for (const { start, end, bytes } of this.runs(this.positionBefore(offset))) {
      for (let at = Math.max(start, offset); at < Math.min(end, limit); at++) {
        result[filled++] = bytes[(at - start) % bytes.length] ?? 0;
      }
      if (end >= limit) break;
    }
    return result.subarray(0, filled);
  }

  /** The line that a position falls in is left out, as its start is missing. */
  private linesAfter(position: number): Generator<string> {
    const lines = linesOf(this.file, position);
    if (position > 0) lines.next();
    return lines;
  }

  private offsetAfter(position: number): number | undefined {
    for (const line of this.linesAfter(position)) {
      const { address, groups = [] } = lineParsers[this.form](line) ?? {};
      if (address !== undefined && groups.length > 0) return Number(address - this.origin);
    }
    return undefined;
  }

  /** A position in the text that is shortly before the line with that byte. */
  private positionBefore(offset: number): number {
    let [low, high] = [0, this.form === "hex" ? 0 : Math.ceil(this.file.length / chunkSize)];
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      const found = this.offsetAfter(middle * chunkSize);
      if (found !== undefined && found <= offset) low = middle;
      else high = middle;
    }
    return low * chunkSize;
  }

  private *runs(position: number): Generator<Run> {
    let last: Run | undefined;
    let isRepeating = false;
    let number = 0;
    let wordSize = 0;
    for (const text of this.linesAfter(position)) {
      number++;
      if (isChatter(text)) continue;
      if (text.trim() === "*" && this.form !== "hex") {
        isRepeating = last !== undefined;
        continue;
      }
      const fault = (problem: string): DumpError =>
        new DumpError(`${position === 0 ? `line ${number}` : "a line"} ${problem}: \`${text.trim().slice(0, 60)}\``);
      const line = lineParsers[this.form](text);
      if (!line) throw fault(`is not ${formNames[this.form]}`);
      const start = line.address === undefined ? (last?.end ?? 0) : Number(line.address - this.origin);
      if (start > maxAddress) throw fault("has an address that is over 2^52 bytes from the first");
      if (last && isRepeating && start > last.end && last.bytes.length > 0) {
        if ((start - last.end) % last.bytes.length !== 0 && line.groups.length > 0)
          throw fault("does not follow its `*`");
        yield { ...last, start: last.end, end: start };
      } else if (last && start !== last.end) {
        // `hexdump` and `od` fill up their last word, and then give the true length.
        const isTrueEnd = line.groups.length === 0 && start < last.end && last.end - start < wordSize;
        if (!isTrueEnd) throw fault("does not start at the address where the line before it ends");
      }
      const bytes = bytesOf(line.groups, line.areNumbers ?? this.areXxdNumbers);
      last = { start, end: start + bytes.length, bytes };
      wordSize = (line.groups.at(-1)?.length ?? 0) / 2;
      isRepeating = false;
      yield last;
    }
    if (isRepeating) throw new DumpError("it ends with `*`, so its length is not known. Copy the line after that too");
  }
}
