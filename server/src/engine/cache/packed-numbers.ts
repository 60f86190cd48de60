// Lists of numbers from 0 to 2^31 - 1 in LEB128: seven bits to a byte, low bits first, and the high bit set while more follow.
// Most of a snapshot's numbers are small, so it takes less than half of what an `Int32Array` would.

/** In pages, so that growing copies nothing. */
export type PackedNumbers = readonly Uint8Array[];

const pageBits = 16;
const pageMask = (1 << pageBits) - 1;

export class NumberWriter {
  /** In bytes. To lower it takes back what was pushed since. */
  length: number = 0;
  private readonly pages: Uint8Array[] = [];

  push(number: number): void {
    for (; number > 0x7f; number >>= 7) this.pushByte(number | 0x80);
    this.pushByte(number);
  }

  finish(): PackedNumbers {
    return this.pages.map((page, index) => page.subarray(0, Math.max(0, this.length - (index << pageBits))));
  }

  private pushByte(byte: number): void {
    const at = this.length++;
    if (at >> pageBits === this.pages.length) this.pages.push(new Uint8Array(pageMask + 1));
    (this.pages[at >> pageBits] as Uint8Array)[at & pageMask] = byte;
  }
}

export class NumberReader {
  constructor(
    private readonly pages: PackedNumbers,
    private at: number = 0,
  ) {}

  next(): number {
    for (let number = 0, shift = 0; ; shift += 7) {
      const at = this.at++;
      const byte = this.pages[at >> pageBits]?.[at & pageMask] ?? 0;
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }
}
