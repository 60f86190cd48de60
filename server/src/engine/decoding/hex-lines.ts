// One line of hex, as xxd, hexdump or gdb prints it, or bare.
import type { DumpForm } from "../../model/dump";

export type HexForm = Exclude<DumpForm, "binary">;

/** Its message is a clause for the user. */
export class DumpError extends Error {}

export interface HexLine {
  readonly address?: bigint;
  /** Digits, two to a byte, in the groups that they are printed in. */
  readonly groups: readonly string[];
  /** Each group is a number, so its last digits are its first byte. xxd's lines do not say. */
  readonly areNumbers?: boolean;
  /** xxd's column of characters. */
  readonly characters?: string;
}

const hexBytes = /^(?:[\da-f]{2})+$/i;

/** Blank lines, prompts and gdb's pager, which come along when a terminal's text is copied. */
export function isChatter(line: string): boolean {
  return /^\s*(?:$|\((?:gdb|cuda-gdb)\)|(?:[\w.[-]+@.*?)?[$#%](?: |$)|PS .*?>(?: |$)|-+Type <)/.test(line);
}

function xxdLine(line: string): HexLine | undefined {
  const [, address, digits, rest = ""] =
    /^\s*([\da-f]{4,}): +((?:[\da-f]{2})+(?: (?:[\da-f]{2})+)*)(?: *$|( {2}.*))/i.exec(line) ?? [];
  if (!address || !digits) return undefined;
  const groups = digits.split(" ");
  // `xxd -e` pads a short last group on the left.
  const [padded = "", last] = /^ {3,}((?:[\da-f]{2})+)(?= {2})/i.exec(rest) ?? [];
  const isShortGroup = last !== undefined && padded.length === (groups[0]?.length ?? 0) + 1;
  if (isShortGroup) groups.push(last);
  return { address: BigInt(`0x${address}`), groups, characters: rest.slice(isShortGroup ? padded.length : 0).trim() };
}

/** `hexdump -C`, plain `hexdump` with its 16-bit words, and `od -Ax -tx`. The last line is an address alone. */
function hexdumpLine(line: string): HexLine | undefined {
  const [, address, digits = ""] =
    /^\s*([\da-f]{6,})((?: +[\da-f]{2})*|(?: (?:[\da-f]{4})+)+)(?: *$| +[|>])/i.exec(line) ?? [];
  if (!address) return undefined;
  const groups = digits.split(" ").filter((group) => group !== "");
  // Only od prints single bytes after seven digits, and those are octal.
  const isOctal = /^[0-7]{7}$/.test(address) && groups[0]?.length === 2;
  return isOctal ? undefined : { address: BigInt(`0x${address}`), groups, areNumbers: true };
}

/** Numbers that are padded to one width, which is then their size. */
function numbersIn(words: readonly string[]): string[] | undefined {
  const areSized = words.every((word) => /^0x(?:[\da-f]{2})+$/i.test(word) && word.length === words[0]?.length);
  return areSized ? words.map((word) => word.slice(2)) : undefined;
}

const gdbStart = /^\s*(?:=> )?(0x[\da-f]+)(?: <.*>)?:\s+(.*)/i;

function gdbLine(line: string): HexLine | undefined {
  const [, address, words = ""] = gdbStart.exec(line) ?? [];
  const groups = numbersIn(words.trim().split(/\s+/));
  return address && groups ? { address: BigInt(address), groups, areNumbers: true } : undefined;
}

function bareLine(line: string): HexLine | undefined {
  const words = line.split(/[\s,]+/).filter((word) => word !== "");
  if (words.every((word) => hexBytes.test(word))) return { groups: words };
  const groups = numbersIn(words);
  return groups && { groups, areNumbers: true };
}

/** Undefined for a line that is not of that form. */
export const lineParsers: Readonly<Record<HexForm, (line: string) => HexLine | undefined>> = {
  xxd: xxdLine,
  hexdump: hexdumpLine,
  gdb: gdbLine,
  hex: bareLine,
};

export const formNames: Readonly<Record<HexForm, string>> = {
  xxd: "the output of `xxd`",
  hexdump: "the output of `hexdump -C`",
  gdb: "the output of gdb's `x/xb`, `x/xh`, `x/xw` or `x/xg`",
  hex: "hex bytes, or the output of `xxd`, `hexdump -C` or gdb's `x/x`",
};

/** The form of a dump that starts with this line. A line that has no address is taken as bare hex. */
export function formOf(line: string): HexForm {
  if (gdbStart.test(line)) return "gdb";
  if (xxdLine(line)) return "xxd";
  const [first] = hexdumpLine(line)?.groups ?? [];
  // Before words of eight digits or more, only a shorter number is an address.
  return first && (first.length <= 4 || line.trimStart().indexOf(" ") < 8) ? "hexdump" : "hex";
}

export function bytesOf(groups: readonly string[], areNumbers: boolean): Uint8Array {
  const bytes = new Uint8Array(groups.reduce((digits, group) => digits + group.length, 0) / 2);
  let start = 0;
  for (const group of groups) {
    const size = group.length / 2;
    for (let index = 0; index < size; index++) {
      bytes[start + (areNumbers ? size - 1 - index : index)] = parseInt(group.slice(2 * index, 2 * index + 2), 16);
    }
    start += size;
  }
  return bytes;
}

/** `xxd -g4` prints bytes in order and `xxd -e` prints numbers. Only the column of characters tells them apart. */
export function areXxdGroupsNumbers(lines: readonly HexLine[]): boolean {
  const shown = (bytes: Uint8Array): string =>
    Array.from(bytes, (byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : ".")).join("");
  let isAmbiguous = false;
  for (const { groups, characters } of lines) {
    const [inOrder, swapped] = [bytesOf(groups, false), bytesOf(groups, true)];
    const [fitsInOrder, fitsSwapped] = [inOrder, swapped].map((bytes) => shown(bytes).trim() === characters);
    if (fitsInOrder !== fitsSwapped) return fitsSwapped === true;
    isAmbiguous ||= groups.length > 1 && (groups[0]?.length ?? 0) > 4 && inOrder.join() !== swapped.join();
  }
  if (isAmbiguous)
    throw new DumpError("nothing in it tells whether `xxd -e` swapped its bytes. Print it with plain `xxd`");
  return false;
}
