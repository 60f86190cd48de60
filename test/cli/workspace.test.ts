// Which folder is read, which findings are reported, and what is said of all that was not read.
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { committed, git } from "../support/git";
import { agreeing, cli, cliJson, header, kernel, lens, loud, statusesOf } from "./run";

const within = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

describe("from a subfolder", () => {
  test.each([".git/HEAD", "opencl-layout.json"])("the workspace is the folder above with %s", async (marker) => {
    const folder = folderWith({ ...lens, ...within("tiles", agreeing), [marker]: "{}" });
    expect(loud(await cliJson(`${folder}/src`, "check"))).toMatchObject([{ file: "../kernels/lens.cl" }]);
    expect(await cliJson(`${folder}/tiles`, "check")).toMatchObject({ summary: { warnings: 0, pairsChecked: 1 } });
  });

  test("so is that of a path that is named from elsewhere", async () => {
    const folder = folderWith({ ...within("w", { ...lens, ".git/HEAD": "" }), "other/a.txt": "" });
    symlinkSync("w", `${folder}/link`);
    expect(await statusesOf(`${folder}/other`, "check ../w/src", "check ../link/src/lens.hpp")).toEqual([1, 1]);
    expect(loud(await cliJson(`${folder}/w`, ["check", `${folder}/link/src`]))).toMatchObject([
      { file: "kernels/lens.cl" },
    ]);
  });

  test("fix obeys the config above", async () => {
    const folder = folderWith({ ...within("lib/vendor", lens), "opencl-layout.json": '{"exclude": ["vendor"]}' });
    expect((await cli(`${folder}/lib`, "fix --unsafe")).stdout).toContain("Every file in `lib` is excluded");
    expect(readFileSync(`${folder}/lib/vendor/src/lens.hpp`, "utf8")).toBe(lens["src/lens.hpp"]);
  });

  test("a repository at home counts only for the folders that it tracks", async () => {
    const home = folderWith({ ...lens, "notes/a.txt": "" });
    for (const command of ["init -q", "add notes"]) git(home, command);
    expect((await cli(`${home}/src`, "check", { HOME: home })).status).toBe(0);
    git(home, "add src");
    expect((await cli(`${home}/src`, "check", { HOME: home })).status).toBe(1);
  });

  test("a worktree's fixes neither reach nor excuse the project around it", async () => {
    const folder = committed(folderWith(lens));
    git(folder, "worktree add -q tree -b other");
    expect(await statusesOf(`${folder}/tree/src`, "fix --unsafe")).toEqual([0]);
    expect(await statusesOf(folder, "check", "check tree")).toEqual([1, 0]);
  });
});

describe("a named header brings in the findings that depend on it", () => {
  const filter = kernel("Filter", "float weights[TAPS];\nint count;");
  const host = { "filter.hpp": header("Filter", "float weights[4];\nint count;"), ...lens };
  const structsFor = async (files: Record<string, string>, path: string) =>
    loud(await cliJson(folderWith({ ...host, ...files }), ["check", path])).map(({ struct }: never) => struct);

  test.each(["inc/sizes.h", "inc"])("through other headers, for %s", async (path) => {
    const files = {
      "inc/sizes.h": "#define TAPS 8",
      "all.h": '#include "inc/sizes.h"',
      "k.cl": `#include "all.h"\n${filter}`,
    };
    expect(await structsFor(files, path)).toEqual(["Filter"]);
  });

  test("in a header that is included after it", async () => {
    const [type, code] = filter.split(/(?=__kernel)/);
    const files = {
      "sizes.h": "#define TAPS 8",
      "types.h": type!,
      "k.cl": `#include "sizes.h"\n#include "types.h"\n${code}`,
    };
    expect(await structsFor(files, "sizes.h")).toEqual(["Filter"]);
  });

  test("as a prelude", async () => {
    const files = { "sizes.h": "#define TAPS 8", "k.cl": filter, "opencl-layout.json": '{"prelude": ["sizes.h"]}' };
    expect(await structsFor(files, "sizes.h")).toEqual(["Filter"]);
    expect(await structsFor(files, "opencl-layout.json")).toEqual(["Filter", "Lens"]);
  });

  test("when the change took a definition out", async () => {
    const files = { "sizes.h": "", "k.cl": `#include "sizes.h"\n#ifndef TAPS\n#define TAPS 8\n#endif\n${filter}` };
    expect(await structsFor(files, "sizes.h")).toEqual(["Filter"]);
  });
});

test("fix leaves an excluded twin alone", async () => {
  const files = { ...lens, "src/main.cpp": '#include "lens.hpp"\n', "opencl-layout.json": '{"exclude": ["lens.hpp"]}' };
  const folder = folderWith(files);
  await cli(folder, "fix --unsafe");
  expect(readFileSync(`${folder}/src/lens.hpp`, "utf8")).toBe(lens["src/lens.hpp"]);
});

describe("compile_commands.json", () => {
  const program = {
    "k.cl": kernel("Cell", "long id;\nlong rank;"),
    "src/main.cpp": `#include <conf.h>\n${header("Cell", "Id id;\nlong long rank;")}`,
    "narrow/conf.h": "typedef float Id;",
    "wide/conf.h": "typedef long long Id;",
  };
  const databaseFor = (root: string) =>
    JSON.stringify([
      { directory: `${root}/build`, file: `${root}/src/main.cpp`, arguments: ["c++", `-I${root}/narrow`] },
    ]);

  test.each(["link", "elsewhere"])("is used though it was made under %s", async (root) => {
    const top = folderWith({ ...within("w", program), "w/build/CMakeCache.txt": "" });
    symlinkSync("w", `${top}/link`);
    expect(await statusesOf(`${top}/w`, "check")).toEqual([0]);
    writeFileSync(`${top}/w/build/compile_commands.json`, databaseFor(`${top}/${root}`));
    symlinkSync("build/compile_commands.json", `${top}/w/compile_commands.json`);
    expect(loud(await cliJson(`${top}/w`, "check"))).toMatchObject([{ struct: "Cell", field: "id" }]);
  });
});

test("a kernel that a link also gives to CUDA is checked", async () => {
  const folder = folderWith(lens);
  symlinkSync("lens.cl", `${folder}/kernels/lens.cu`);
  expect(loud(await cliJson(folder, "check"))).toMatchObject([{ file: "kernels/lens.cl" }]);
});

describe("what was not read is named, and fails --strict alone", () => {
  // The kernel has no host that binds it, which a baseline accepts.
  async function prepared() {
    const folder = folderWith({
      ...agreeing,
      "docs/a.txt": "",
      "old/b.cl": "",
      "opencl-layout.json": '{"exclude": ["old"], "baseline": "b.json"}',
    });
    expect(await statusesOf(folder, "check --write-baseline", "check --strict")).toEqual([0, 0]);
    return folder;
  }
  const write = (name: string, text: string) => (folder: string) => writeFileSync(`${folder}/${name}`, text);

  test.each<[string, string, ((folder: string) => void)?]>([
    ["old/b.cl", "old/b.cl:1:1: info: `b.cl` is excluded by the config"],
    ["old", "Every file in `old` is excluded"],
    ["docs", "`docs` holds no file to check"],
    [".", "No kernel was found in the workspace", write("kernels/tile.cl", "// nothing")],
    [
      ".",
      "compile_commands.json:2:10: info: `compile_commands.json` is not valid JSON",
      write("compile_commands.json", '[\n{"file": "a'),
    ],
    ["src", "names no file of the workspace", write("compile_commands.json", '[{"file": "/x/y.c", "command": "cc"}]')],
    [".", "`gone.cl` is a link to `nowhere`", (folder) => symlinkSync("nowhere", `${folder}/gone.cl`)],
  ])("check %s: %s", async (path, message, change) => {
    const folder = await prepared();
    change?.(folder);
    expect(await cli(folder, ["check", path])).toMatchObject({ status: 0, stdout: expect.stringContaining(message) });
    expect(await statusesOf(folder, `check --strict ${path}`)).toEqual([1]);
  });
});
