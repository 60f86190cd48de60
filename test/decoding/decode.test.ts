import { describe, expect, test } from "vitest";
import { decodeDump } from "../../server/src/engine";
import type { DecodeOptions } from "../../server/src/model/dump";
import type { StructView } from "../../server/src/model/view";
import { bytesInMemory } from "../../server/src/platform/byte-file";
import { lens, viewOf } from "../render/view";

const floats = (...values: number[]) => Buffer.from(new Float32Array(values).buffer);
const counting = (length: number) => floats(...Array.from({ length }, (_, index) => index));

function decoded(view: StructView, bytes: Uint8Array, options?: DecodeOptions) {
  const dump = decodeDump(view, bytesInMemory(bytes), options);
  if (dump.kind === "unknown") throw new Error(dump.reason);
  const reading = (target: string, nth = 0) => {
    const column = dump.columns.findIndex(({ targets }) => (targets as string[]).includes(target));
    const { values, differing } = dump.elements[nth].readings[column];
    const { paths } = dump.columns[column];
    return {
      values: Object.fromEntries(paths.flatMap((path, row) => (path === null ? [] : [[path, values[row]]]))),
      differing: differing.map((row) => paths[row]),
    };
  };
  return { ...dump, reading, said: dump.notes.map(({ text }) => text).join("\n") };
}

test("each side reads with its own offsets and stride, and only unlike values are marked", () => {
  const { reading, columns, said } = decoded(lens(), counting(27));
  expect(columns.map(({ targets, stride }) => [targets.join(), stride])).toEqual([
    ["opencl64", 48],
    ["linux-x64,macos-arm64", 48],
    ["windows-x64", 36],
  ]);
  expect(reading("opencl64", 1).values).toMatchObject({ focus: 12, "origin.x": 16, "axis.z": 22 });
  expect(reading("windows-x64", 1).values).toMatchObject({ focus: 9, "origin.x": 10, "axis.z": 16 });
  expect(reading("linux-x64", 1).differing).toEqual([]);
  expect(reading("windows-x64").differing).toEqual(["origin.x", "origin.y", "origin.z", "axis.x", "axis.y", "axis.z"]);
  expect(reading("opencl64", 2).values).toMatchObject({ focus: 24, "origin.x": null });
  expect(said).toMatch(
    /108 bytes is exactly 3 elements of 36 bytes for windows-x64, but 2 elements of 48 .* 12 bytes left/,
  );
});

test("the length is remarked on unless all sides find the same whole number of elements", () => {
  expect(decoded(viewOf("float a;", "float a;"), counting(3)).said).toBe("");
  expect(decoded(lens(), counting(36)).said).toMatch(/fits every stride: exactly 3 .*exactly 4 /);
  expect(decoded(lens(), counting(13)).said).toMatch(/fits no stride/);
  expect(decoded(lens(), counting(13), { offset: 4 }).said).toMatch(
    /48 bytes is exactly 1 element of 48 bytes for the kernel/,
  );
});

test("values that JSON cannot hold become strings", () => {
  const members = "float a, b, c, d; ulong big; long low; long small; half h[4];";
  const bytes = Buffer.concat([
    floats(NaN, -Infinity, -0, 0.1),
    Buffer.from(new BigInt64Array([-1n, -(2n ** 53n) - 1n, 2n ** 53n - 1n]).buffer),
    Buffer.from(new Uint16Array([0x3e00, 0xfbff, 1, 0x7c00]).buffer),
  ]);
  const { reading } = decoded(viewOf(members, members.replace(/ulong|long|half/g, "cl_$&")), bytes);
  const expected = { a: "NaN", b: "-Infinity", c: -0, d: 0.1, big: "18446744073709551615", low: "-9007199254740993" };
  const halves = { "h[0]": 1.5, "h[1]": -65504, "h[2]": 2 ** -24, "h[3]": "Infinity" };
  for (const target of ["opencl64", "windows-x64"]) {
    expect(reading(target)).toEqual({ values: { ...expected, small: 2 ** 53 - 1, ...halves }, differing: [] });
  }
});

describe("twins that agree have no marks", () => {
  test.each([
    ["float3 p; float3 v;", "float p[3]; float pad0; struct { float x, y, z; } v; float pad1;", 6],
    ["float4 sphere;", "struct V { float x, y, z; } centre; float radius;", 4],
    ["float3 corners[2];", "float corners[8];", 6],
    ["float4 rows[4];", "glm::mat4 rows;", 16],
    ["int ray_count; int depth;", "int m_rayCount; int bounces;", 2],
    ["half h; ushort u;", "uint16_t h; cl_half u;", 2],
    ["union { float f; int i; };", "union { int whole; float real; };", 2],
  ])("%s with %s", (device, host, sharedRows) => {
    const { columns, reading } = decoded(
      viewOf(device, host),
      Buffer.alloc(64).map((_, at) => at + 1),
    );
    expect(reading("linux-x64").differing).toEqual([]);
    const both = columns[0].paths.filter((path, row) => path !== null && columns[1].paths[row] !== null);
    expect(both).toHaveLength(sharedRows);
  });
});

test.each([
  ["float a, b;", "float b, a;", ["a", "b"]],
  ["float a; float2 b;", "float first; float second[2];", ["second[0]", "second[1]"]],
  ["float3 p[2];", "float p[6];", ["p[3]", "p[4]", "p[5]"]],
  ["float a, b;", "float a; int b;", ["b"]],
])("%s with %s is marked", (device, host, differing) => {
  expect(decoded(viewOf(device, host), counting(8)).reading("linux-x64").differing).toEqual(differing);
});

test("hosts with one layout part where their `char` has another sign", () => {
  const { reading } = decoded(viewOf("char c;", "char c;", ["linux-x64", "linux-arm64"]), Buffer.from([0xff]));
  expect([reading("linux-x64"), reading("linux-arm64")]).toEqual([
    { values: { c: -1 }, differing: [] },
    { values: { c: 255 }, differing: ["c"] },
  ]);
});

test("a side without a layout is named, and the other is still decoded", () => {
  const { reading, said } = decoded(viewOf("float a;", "Missing a;"), floats(2));
  expect(reading("opencl64").values).toEqual({ a: 2 });
  expect(said).toMatch(/not decoded for linux-x64, macos-arm64 and windows-x64: the type `Missing` is not defined/);
  expect(() => decoded(viewOf("Lost a;", "Missing a;"), floats(2))).toThrow(/`Lost` is not defined/);
});

test("of a terabyte only what is asked for is read, and a limit is never silent", () => {
  let read = 0;
  const file = { length: 2 ** 40, read: (_: number, length: number) => ((read += length), new Uint8Array(length)) };
  expect(decodeDump(lens(), file, { first: 2 ** 33, count: 2 })).toMatchObject({
    elements: [{ index: 2 ** 33, readings: [{ offset: 48 * 2 ** 33 }, {}, { offset: 36 * 2 ** 33 }] }, {}],
    next: 2 ** 33 + 2,
  });
  expect(JSON.stringify(decodeDump(lens(), file))).toMatch(/Decoding stopped: the limit of 100,000 values/);
  const huge = decodeDump(viewOf("uchar a[1 << 30];", "Missing a;"), file, { count: 1 });
  expect(huge.kind === "decoded" && huge.notes.map(({ text }) => text).join()).toMatch(/last members are left out/);
  expect(read).toBeLessThan(4 * 2 ** 20);
});

test("an empty dump, and a start past the end, are refused", () => {
  expect(() => decoded(lens(), Buffer.alloc(0))).toThrow("it is empty");
  expect(() => decoded(lens(), counting(12), { offset: 48 })).toThrow("it ends before offset 48, after 48 bytes");
  expect(() => decoded(lens(), counting(12), { first: 2 })).toThrow("it ends before element 2");
});
