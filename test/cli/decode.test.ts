import { spawnSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { agreeing, cli, cliJson, cliPath, header, kernel, lens } from "./run";

/** Two of MSVC's 20-byte `Lens`. */
const fromWindows = new Uint8Array(new Float32Array([1, 2, 3, 4, 0, 5, 6, 7, 8, 0]).buffer);
const tiles = new Uint8Array(new Int32Array([1, -2, 3, 4]).buffer);

test("the text sets the kernel's values beside each host's, and points out the length", async () => {
  const { status, stdout } = await cli(folderWith({ ...lens, dump: fromWindows }), "decode dump --struct Lens");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^ {2}focus +float +1 +1 +1$/m);
  expect(stdout).toMatch(/^> origin\.x +float +0 +0 +2\*$/m);
  expect(stdout).toMatch(/^> origin\.x +float +past the end +past the end +6\*$/m);
  expect(stdout).toContain("linux-x64, macos-arm64: the same values as the kernel");
  expect(stdout).toMatch(/40 bytes is exactly 2 elements of 20 bytes for windows-x64, but 1 element of 32/);
});

test("JSON has an entry for each whole element and target", async () => {
  const json = await cliJson(
    folderWith({ ...lens, dump: fromWindows }),
    "decode dump --struct Lens --host windows-x64",
  );
  expect(json).toMatchObject({ struct: "Lens", length: 40, strides: { opencl64: 32, "windows-x64": 20 }, next: null });
  expect(json.elements).toMatchObject([
    { index: 0, target: "opencl64", values: { focus: 1, "origin.x": 0, "origin.y": 5, "origin.z": 6 }, differs: [] },
    { index: 0, target: "windows-x64", values: { "origin.x": 2 }, differs: ["origin.x", "origin.y", "origin.z"] },
    { index: 1, target: "windows-x64", offset: 20, values: { focus: 5, "origin.z": 8 } },
  ]);
});

test("a member's name stays text in CSV, JSON and the terminal", async () => {
  const folder = folderWith({
    ...agreeing,
    "odd.py": `import numpy as np\nOdd = np.dtype([("=1+1", "i4"), ('a,"b"', "i4"), ("index", "i4"), ("\x1b[2J", "i4")])\n`,
    dump: tiles,
  });
  const command = "decode dump --struct Odd --in odd.py --host linux-x64";
  expect((await cli(folder, `${command} --format csv`)).stdout).toBe(
    `index,target,'=1+1,"a,""b""",.index,\uFFFD[2J,differs\n0,linux-x64,1,-2,3,4,\n`,
  );
  expect((await cliJson(folder, command)).elements[0].values).toEqual({
    "=1+1": 1,
    'a,"b"': -2,
    index: 3,
    "\x1b[2J": 4,
  });
  expect((await cli(folder, command)).stdout).toContain("\uFFFD[2J");
});

test("hex with addresses needs no flag, and bare hex is not read as binary in silence", async () => {
  const folder = folderWith({ ...agreeing, gdb: "0x10:\t0x00000007\t0xffffffff\n", bare: "07000000ffffffff\n" });
  for (const args of ["gdb", "gdb --hex", "bare --hex"]) {
    expect((await cliJson(folder, `decode ${args} --struct Tile`)).elements[0].values).toEqual({ x: 7, y: -1 });
  }
  expect((await cli(folder, "decode bare --struct Tile")).stdout).toContain("add --hex");
});

test("a file of gigabytes is read in part", async () => {
  const folder = folderWith({ ...agreeing, dump: tiles });
  truncateSync(`${folder}/dump`, 2 ** 33);
  expect((await cli(folder, "decode dump --struct Tile")).stdout).toContain("Go on with --first 8");
  const { elements } = await cliJson(folder, "decode dump --struct Tile --host linux-x64 --offset 0x4 --count 1");
  expect(elements.map(({ values }: { values: object }) => values)).toEqual(Array(2).fill({ x: -2, y: 3 }));
});

test("`-` reads standard input", () => {
  const args = [cliPath, "decode", "-", "--struct", "Tile", "--format", "csv", "--first", "1"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: folderWith(agreeing), input: tiles, encoding: "utf8" });
  expect(stdout).toMatch(/^index,target,x,y,differs\n1,opencl64,3,4,\n/);
});

test("namesakes that read a dump differently need --in", async () => {
  const other = { "b/tile.cl": kernel("Tile", "short x;"), "b/tile.hpp": header("Tile", "short x;") };
  const first = { "a/tile.cl": agreeing["kernels/tile.cl"], "a/tile.hpp": agreeing["src/tile.hpp"] };
  const folder = folderWith({ ...first, ...other, dump: tiles });
  expect((await cli(folder, "decode dump --struct Tile")).stderr).toMatch(
    /several structs.*a\/tile\.cl.*b\/tile\.cl.*--in/,
  );
  expect((await cliJson(folder, "decode dump --struct Tile --in b/tile.hpp")).strides.opencl64).toBe(2);
});

test.each([
  ["decode dump", /required option '--struct/],
  ["decode dump --struct Nope", /has no struct `Nope`/],
  ["decode dump --struct Nope --in src/tile.hpp", /It has Tile/],
  ["decode gone --struct Tile", /gone: no such file/],
  ["decode src --struct Tile", /src: .*(folder|directory)/],
  ["decode dump --struct Tile --hex", /dump: line 1 is not hex/],
  ["decode dump --struct Tile --count 0", /whole number of 1 or more/],
  ["decode dump --struct Tile --offset 1.5", /whole number of 0 or more/],
  ["decode dump --struct Tile --offset 16", /ends before offset 16/],
  ["decode dump --struct Tile --first 99999999999999999999", /whole number of 0 or more/],
  ["decode dump --struct Tile --in dump", /`dump` is binary/],
  ["decode empty --struct Tile", /empty: it is empty/],
  ["decode dump --struct Loop", /`Loop` contains itself/],
  ["decode dump --struct Ratio", /a constant divides by zero/],
  ["decode dump --struct Hollow", /it has no bytes/],
])("`%s` says what is wrong", async (command, message) => {
  const bad = "struct Loop { struct Loop again; }; struct Ratio { int a[1 / 0]; }; struct Hollow { };";
  const { status, stdout, stderr } = await cli(
    folderWith({ ...agreeing, "bad.cl": bad, dump: tiles, empty: "" }),
    command,
  );
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(message);
});
