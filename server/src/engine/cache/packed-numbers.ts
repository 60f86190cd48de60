// Lists of numbers from 0 to 2^31 - 1 in LEB128: seven bits to a byte, low bits first, and the high bit set while more follow.
// Most of a snapshot's numbers are small, so it takes less than half of what an `Int32Array` would.

const longest = 5;

export class NumberWriter {
  /** In bytes. To lower it takes back what was pushed since. */
  length: number = 0;
  private bytes: Uint8Array = new Uint8Array(1024);

  push(number: number): void {
    if (this.length + longest > this.bytes.length) this.grow();
    const { bytes } = this;
    let at = this.length;
    for (; number > 0x7f; number >>= 7) bytes[at++] = number | 0x80;
    bytes[at] = number;
    this.length = at + 1;
  }

  finish(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  private grow(): void {
    const larger = new Uint8Array(this.bytes.length * 2);
    larger.set(this.bytes);
    this.bytes = larger;
  }
}

export class NumberReader {
  constructor(
    private readonly bytes: Uint8Array,
    private at: number = 0,
  ) {}

  next(): number {
    for (let number = 0, shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++] ?? 0;
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }
}
