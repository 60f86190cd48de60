import { expect, test } from "vitest";
import { abridged, layoutTable } from "../../server/src/render/table";
import { textTable } from "../../server/src/render/text-table";
import { lens, viewOf } from "./view";

const linux = ["linux-x64"] as const;
const names = (...args: Parameters<typeof viewOf>) => layoutTable(viewOf(...args)).rows.map(({ name }) => name);

test("merges identical hosts, and marks and explains the first difference", () => {
  const table = layoutTable(lens());
  expect(textTable(table).map(({ text }) => text)).toEqual([
    "                          kernel     linux-x64",
    "                        opencl64   macos-arm64   windows-x64",
    "                     offset size   offset size   offset size",
    "  focus      float        0    4        0    4        0    4",
    "  (padding)               4   12        4   12",
    "> origin     float3      16   16       16   16        4   16*",
    "  axis       float3      32   16       32   16       20   16",
    "  total                       48            48            36",
    "  alignment                   16            16             4",
  ]);
  expect(table.notes.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^`origin` is at byte 16 in the kernel but at byte 4 on windows-x64, because MSVC/),
    "Twin of `S` at `host.cpp:1`: same name.",
  ]);
});

test("lines the columns up after a name whose letters are two cells wide", () => {
  const declaration = "struct S { float 质量; int count; };";
  const lines = textTable(layoutTable(viewOf(declaration, declaration, linux))).map(({ text }) => text);
  expect(lines.filter((line) => /float|int/.test(line)).map((line) => line.slice(0, line.search(/float|int/)))).toEqual(
    ["  质量       ", "  count      "],
  );
});

test("keeps hosts apart that differ only inside a nested struct", () => {
  const view = viewOf(
    "struct In { char c; char2 v; int n; }; struct S { struct In in; };",
    "struct In { cl_char c; cl_char2 v; cl_int n; }; struct S { In in; };",
  );
  expect(layoutTable(view).columns.map(({ label }) => label)).toEqual([
    "kernel",
    "linux-x64, macos-arm64",
    "windows-x64",
  ]);
});

test("marks the total when only the size differs", () => {
  const { rows } = layoutTable(viewOf("struct S { float4 a; int n; };", "struct S { cl_float4 a; cl_int n; };"));
  expect(rows.filter(({ isFirstDifference }) => isFirstDifference).map(({ kind }) => kind)).toEqual(["total"]);
});

test("gives a row to members of other names, to the host's own, and to a vtable pointer", () => {
  expect(names("struct S { float2 at; int n; };", "struct S { float x, y; int n; };", linux)).toEqual([
    ...["at / x", "y", "n", "padding", "total"],
  ]);
  expect(names("struct S { long n; };", "struct S { virtual ~S(); long n; };", linux)).toEqual([
    "vtable pointer",
    "n",
    "total",
  ]);
});

test("shows bit-fields in bits", () => {
  const table = layoutTable(viewOf("struct S { int a, b; };", "struct S { int a : 3, b : 9; };", linux));
  expect(textTable(table).find(({ row }) => row?.name === "b")?.text).toMatch(/0\.3 9 bit$/);
});

test("gives no figure for an unknown layout, and says why", () => {
  const table = layoutTable(viewOf("struct S { int n; };", "struct S { Mystery n; };"));
  expect(table.rows.map(({ cells }) => cells[1])).toEqual([undefined, undefined]);
  expect(table.notes[0].text).toMatch(/^Unknown for linux-x64, macos-arm64 and windows-x64: .*`Mystery`/);
});

test("a long table keeps its first difference, and counts what it leaves out", () => {
  const members = Array.from({ length: 300 }, (_, index) => `int m${index};`).join("");
  const view = viewOf(`struct S { ${members} };`, `struct S { ${members.replace("int m150", "long m150")} };`, linux);
  const { rows } = abridged(layoutTable(view), 24);
  expect(rows.length).toBeLessThan(32);
  expect(rows.find(({ isFirstDifference }) => isFirstDifference)?.name).toBe("m150");
  const omitted = rows.filter(({ kind }) => kind === "omitted").map(({ name }) => Number(/\d+/.exec(name)));
  expect(omitted[0] + omitted[1] + rows.filter(({ kind }) => kind === "member").length).toBe(300);
});
