// The oracle suite has the same against the real xxd, hexdump and gdb.
import fc from "fast-check";
import { expect, test } from "vitest";
import { HexDump, hexFormOf } from "../../server/src/engine/decoding/hex-dump";
import { DumpError } from "../../server/src/engine/decoding/hex-lines";
import { bytesInMemory } from "../../server/src/platform/byte-file";

function hexOf(text: string | Buffer) {
  const dump = new HexDump(bytesInMemory(Buffer.from(text)));
  return Buffer.from(dump.read(0, dump.length!)).toString("hex");
}

test.each([
  ["xxd, whose characters look like hex", "00000010: 6162 2063 64                             ab cd", "6162206364"],
  ["xxd -g4", "00000000: 0000803f 00000040  ...?...@", "0000803f00000040"],
  ["xxd -e", "00000000: 3f800000 40000000     4241           ...?...@AB", "0000803f000000404142"],
  ["hexdump -C", "00000000  01 7c  |.||\n*\n00000006  03     |.|\n00000007\n", "017c017c017c03"],
  ["hexdump", "0000000 0201 0003          \n0000003\n", "010203"],
  [
    "gdb",
    "(gdb) x/3xh p\n0xffff800000001000 <a<int>::b+8>:\t0x0201\t0x0403\n0xffff800000001004:\t0x0605\n",
    "010203040506",
  ],
  ["od -Ax -tx4", "000000 04030201 00000005\n000005\n", "0102030405"],
  ["bare groups of four bytes", "01020304 05060708", "0102030405060708"],
  ["a shell's prompt", "ada@lab:~/fluid$ xxd a\n00000000: 0102  ..\nada@lab:~/fluid$ ", "0102"],
  ["PowerShell's prompt", "PS C:\\fluid> xxd a\r\n00000000: 0102  ..\r\n", "0102"],
  ["lines that end in CR", "00000000: 0102  ..\r00000002: 03  .\r", "010203"],
  ["bare bytes", "\uFEFFDE AD\r\nbeef\r\n", "deadbeef"],
  ["bare numbers", "0x3f800000, 0x00000002,", "0000803f02000000"],
  ["UTF-16", Buffer.from("\uFEFF00000000: 0102  ..\r\n", "utf16le"), "0102"],
  ["UTF-16, big-endian", Buffer.from("\uFEFF00000000: 0102  ..\n", "utf16le").swap16(), "0102"],
])("%s", (_, text, expected) => {
  expect(hexOf(text)).toBe(expected);
});

test.each([
  ["00000000: 0102  ..\n00000010: 0304  ..", /line 2 does not start at the address/],
  ["0x10:\t1\t2", /line 1 is not the output of gdb/],
  ["0x10:\t0x01\tCannot access memory at address 0x11", /line 1 is not/],
  ["01 02\n0g", /line 2 is not hex bytes.*`0g`/],
  ["0x1, 0x100", /line 1 is not hex bytes/],
  ["0000000 01 02\n0000002", /line 1 is not hex bytes/],
  ["00000000  00 00  |..|\n*\n", /ends with `\*`/],
  [`00000000: 0000  ..\n*\n${"f".repeat(20)}0: 01  .`, /line 3 has an address that is over/],
  ["00000000: 00000001 00000002  ........", /whether `xxd -e` swapped/],
])("%j is refused, not guessed at", (text, reason) => {
  expect(() => hexOf(text)).toThrow(reason);
});

test("binary data is not taken for hex", () => {
  expect(hexFormOf(bytesInMemory(new Uint8Array(new Float32Array([0, 1, 2.5]).buffer)))).toBeUndefined();
  expect(hexFormOf(bytesInMemory(Buffer.from("$ xxd a\n00000000: 0102  ..\n")))).toBe("xxd");
});

test("text of no known form is told from binary data, so that a note can say so", () => {
  expect(hexFormOf(bytesInMemory(Buffer.from("Dump of particles\n00 00 80 3f\n")))).toBe("hex");
  expect(hexFormOf(bytesInMemory(Buffer.from("ab\n\0\0\x01")))).toBeUndefined();
});

test("a `*` that stands for gigabytes is not expanded", () => {
  const dump = new HexDump(bytesInMemory(Buffer.from("00000000  01 02  |..|\n*\n200000000  03  |.|\n200000001\n")));
  expect([dump.length, ...dump.read(2 ** 33 - 1, 8)]).toEqual([2 ** 33 + 1, 2, 3]);
});

test("in gigabytes of text, a range and the length are found by their addresses", () => {
  // Each line holds its own number.
  const line = (number: number) =>
    `0x${(4 * number).toString(16).padStart(10, "0")}:\t0x${number.toString(16).padStart(8, "0")}\n`;
  const [width, lines] = [line(0).length, 2 ** 30];
  let read = 0;
  const dump = new HexDump({
    length: width * lines,
    read(offset, length) {
      read += length;
      const first = Math.floor(offset / width);
      const count = Math.min(lines - first, Math.ceil(length / width) + 1);
      const text = Array.from({ length: count }, (_, nth) => line(first + nth)).join("");
      return Buffer.from(text.slice(offset % width, (offset % width) + length));
    },
  });
  expect(dump.length).toBe(4 * lines);
  expect([...new Uint32Array(dump.read(4 * 987_654_321, 8).buffer)]).toEqual([987_654_321, 987_654_322]);
  expect(read).toBeLessThan(8 * 2 ** 20);
});

test("one long line of bare hex is read as far as needed", () => {
  const dump = new HexDump(bytesInMemory(Buffer.from("010203".repeat(2 ** 20))));
  expect([dump.length, ...dump.read(300_001, 3)]).toEqual([undefined, 2, 3, 1]);
});

test("a damaged dump gives bytes or a reason, and no other error", () => {
  const dumps = [
    "00000000: 6162 2063  ab c\n*\n00000010: 01  .\n",
    "00000000  01 7c  |.||\n*\n00000006\n",
    "0x10:\t0x0201\t0x0403\n",
  ];
  const change = fc.tuple(fc.nat(40), fc.nat(2), fc.constantFrom(..."0f7 \n*:|x", "", "ffffffff"));
  const property = fc.property(fc.constantFrom(...dumps), fc.array(change, { maxLength: 3 }), (dump, changes) => {
    const text = changes.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), dump);
    try {
      expect(new HexDump(bytesInMemory(Buffer.from(text))).read(0, 64).length).toBeLessThanOrEqual(64);
    } catch (error) {
      expect(error).toBeInstanceOf(DumpError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
