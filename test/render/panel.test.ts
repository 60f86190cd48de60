import { expect, test } from "vitest";
import { textAt } from "../../server/src/base/source";
import type { StructView } from "../../server/src/model/view";
import { type PanelBlock, panelOf, type PanelOptions } from "../../server/src/render/panel";
import { lens, viewOf } from "./view";

const flat = (blocks: readonly PanelBlock<string>[]): PanelBlock<string>[] =>
  blocks.flatMap((block) => [block, ...flat(block.children)]);

function columnsOf(view: StructView, options: PanelOptions = {}) {
  return panelOf(view, options, textAt).columns.map(({ blocks }) => flat(blocks));
}

const readings = (blocks: PanelBlock<string>[], key: string) =>
  blocks.find((block) => block.key === key)?.readings.at(-1)?.sentences;

test("counterparts share a colour, and only those out of place are marked", () => {
  const [kernel, linux, windows] = columnsOf(lens()).map((blocks) => blocks.filter(({ kind }) => kind === "member"));
  expect(windows.map(({ colour }) => colour)).toEqual(kernel.map(({ colour }) => colour));
  expect(linux.filter(({ differs }) => differs)).toEqual([]);
  expect(windows.map(({ offset }) => offset)).toEqual([0, 4, 20, 36, 40, 56]);
  expect(windows.map(({ drift }) => drift)).toEqual([0, -12, -12, -12, -24, -24]);
  expect(kernel.filter(({ isFirstDifference }) => isFirstDifference).map(({ key, link }) => [key, link])).toEqual([
    ["[0].origin", "origin"],
  ]);
});

test("tells what each lane really reads, and where the host's values land", () => {
  const [kernel, , windows] = columnsOf(lens());
  expect(readings(kernel, "[0].origin")).toEqual([
    "`origin.x` reads the host's `origin.w` (a spare lane)",
    "`origin.y` reads the host's `axis.x`",
    "`origin.z` reads the host's `axis.y`",
  ]);
  expect(readings(kernel, "[0].axis.y")).toEqual(["`axis.y` reads the host's `[1].focus`"]);
  expect(readings(windows, "[0].origin.x")).toEqual(["`origin.x` lands in padding"]);
  expect(kernel.filter(({ kind }) => kind === "spare").map(({ offset }) => offset)).toEqual([28, 44, 76, 92]);
});

test("tells when a member reads a part of one, or several", () => {
  const [kernel] = columnsOf(viewOf("struct S { long a; int b, c; };", "struct S { int a, b; double c; };"));
  expect(readings(kernel, "[0].a")).toEqual(["`a` reads the host's `a` and `b`"]);
  expect(readings(kernel, "[0].b")).toEqual(["`b` reads part of the host's `c`"]);
});

test("opens the nested struct that differs, and others when asked", () => {
  const text = "struct A { int n; }; struct B { float f; float4 v; }; struct S { float4 p; struct B b; struct A a; };";
  const view = viewOf(text, text.replaceAll("float4", "cl_float4"));
  const open = (options?: PanelOptions) =>
    columnsOf(view, { showsSecond: false, ...options })[2]
      .filter(({ isOpen }) => isOpen)
      .map(({ key }) => key);
  expect(open()).toEqual(["[0].b"]);
  expect(open({ opened: { "[0].a": true, "[0].b": false } })).toEqual(["[0].a"]);
  expect(
    columnsOf(view)[2]
      .filter(({ isFirstDifference }) => isFirstDifference)
      .map(({ key }) => key),
  ).toEqual(["[0].b", "[0].b.v"]);
});

test("folds a large array, and a struct of thousands of members", () => {
  const members = Array.from({ length: 3000 }, (_, index) => `int m${index};`).join("");
  const text = `struct S { float big[1000000]; ${members} };`;
  const [kernel] = columnsOf(viewOf(text, text), { opened: { "[0].big": true } });
  expect(kernel.filter(({ kind }) => kind === "fold").map(({ label }) => label)).toEqual([
    "999998 more elements",
    "2601 more members",
  ]);
});

test("a union's member is told by its own name, on both sides", () => {
  const union = "union { float gain; int level; };";
  const [kernel, host] = columnsOf(viewOf(`struct S { int n; ${union} };`, `struct S { int n; int m; ${union} };`));
  expect(readings(kernel, "[0].level:")).toEqual(["`level` reads the host's `m`"]);
  expect(readings(host, "[0].level:")?.[0]).toMatch(/^`level` lands in/);
});

test("a fold bears the mark of what it hides, and opens", () => {
  const view = viewOf("struct S { int a[20]; };", "struct S { int a[21]; };");
  const folds = (opened: PanelOptions["opened"]) =>
    columnsOf(view, { opened, showsSecond: false }).flatMap((blocks) => blocks.filter(({ kind }) => kind === "fold"));
  const [first] = folds({ "[0].a": true });
  expect([first.label, first.differs]).toEqual(["18 more elements", true]);
  expect(folds({ "[0].a": true, [first.key]: true }).map(({ label }) => label)).toEqual([
    "10 more elements",
    "11 more elements",
  ]);

  const many = Array.from({ length: 402 }, (_, index) => `int m${index};`).join("");
  const [kernel] = columnsOf(viewOf(`struct S { ${many} int z; };`, `struct S { ${many} double z; };`));
  expect(kernel.filter(({ isFirstDifference }) => isFirstDifference).map(({ label }) => label)).toEqual([
    "3 more members",
  ]);
});
