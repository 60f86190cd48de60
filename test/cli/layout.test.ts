import { expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { cli, cliJson, lens, uncheckable } from "./run";

test("JSON keeps the contract", async () => {
  const args = ["layout", "src/lens.hpp", "--struct", "Lens", "--target", "windows-x64"];
  expect((await cliJson(folderWith(lens), args)).structs).toEqual([
    {
      name: "Lens",
      aliases: [],
      file: "src/lens.hpp",
      line: 1,
      target: "windows-x64",
      size: 20,
      align: 4,
      fields: [
        { name: "focus", type: "cl_float", offset: 0, size: 4 },
        { name: "origin", type: "cl_float3", offset: 4, size: 16 },
      ],
    },
  ]);
});

test("JSON lists the file's own structs, not their twins", async () => {
  const folder = folderWith(lens);
  const targetsOf = async (file: string) =>
    (await cliJson(folder, ["layout", file])).structs.map(({ target }: never) => target);
  expect(await targetsOf("kernels/lens.cl")).toEqual(["opencl64"]);
  expect(await targetsOf("src/lens.hpp")).toEqual(["linux-x64", "macos-arm64", "windows-x64"]);
});

test("an unknown size is null, with its reason", async () => {
  expect((await cliJson(folderWith(uncheckable), ["layout", "kernels/mesh.cl"])).structs).toMatchObject([
    { name: "Mesh", size: null, unknown: expect.stringContaining("Missing") },
  ]);
});

test("--struct takes a tag or a qualified name", async () => {
  const folder = folderWith({
    "a.hpp": "typedef struct tag { char c; } Name;\nnamespace gpu { struct P { int a; }; }\nstruct P { short a; };",
  });
  const sizesOf = async (name: string) =>
    (await cliJson(folder, ["layout", "a.hpp", "--struct", name, "--target", "linux-x64"])).structs.map(
      ({ size }: never) => size,
    );
  expect([await sizesOf("tag"), await sizesOf("gpu::P"), await sizesOf("P")]).toEqual([[1], [4], [2]]);
});

test("text shows a struct beside its twin", async () => {
  const { status, stdout } = await cli(folderWith(lens), ["layout", "kernels/lens.cl"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Lens \(kernels\/lens\.cl:\d+:\d+, twin at src\/lens\.hpp:1:8\)/);
  expect(stdout).toMatch(/total +32 +32 +20/);
});

test("svg is one picture and nothing else", async () => {
  const { stdout } = await cli(folderWith(lens), ["layout", "kernels/lens.cl", "--format", "svg"]);
  expect(stdout).toMatch(/^<svg .*origin.*<\/svg>\n$/s);
});
