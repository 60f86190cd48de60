import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { agreeing, cli, cliJson, cliPath, header, kernel, lens, loud, run, statusesOf, uncheckable } from "./run";

describe("text", () => {
  test("shows the rule, both source lines, both layouts and a summary", async () => {
    const { status, stdout, stderr } = await cli(folderWith({ ...lens, ...agreeing }), ["check"]);
    expect([status, stderr]).toEqual([1, ""]);
    expect(stdout).toMatch(/^kernels\/lens\.cl:3:12: warning: .*windows-x64.* \[layout-mismatch\]$/m);
    expect(stdout).toContain("    3 |     float3 origin;\n      |            ^^^^^^\n");
    expect(stdout).toContain("    3 |     cl_float3 origin;\n");
    expect(stdout).toMatch(/> origin +float3 +16 +16 +16 +16 +4 +16\*/);
    expect(stdout).toContain("0 errors, 1 warning.\n2 pairs checked, 1 agreeing, 0 shared structs not checked.\n");
    expect(stdout).not.toContain("\x1b");
  });

  test("has colour when asked", async () => {
    expect((await cli(folderWith(lens), ["check"], { FORCE_COLOR: "1" })).stdout).toContain("\x1b[33mwarning:");
  });

  test("shows control characters harmlessly, and marks the right cells after tabs and emoji", async () => {
    const members = "float focus;\n\t/* 😀 */ float3 origin; // \x1b[2J\u202E";
    const { stdout } = await cli(folderWith({ ...lens, "kernels/lens.cl": kernel("Lens", members) }), ["check"]);
    expect(stdout).toContain(`|     /* 😀 */ float3 origin; // \uFFFD[2J\uFFFD\n      | ${" ".repeat(20)}^^^^^^\n`);
  });

  test("--verbose lists pairs and what was not checked, and --strict fails on the latter", async () => {
    const folder = folderWith({ ...agreeing, ...uncheckable });
    const { status, stdout } = await cli(folder, ["check", "--verbose"]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Tile \(kernels\/tile\.cl:\d\) ~ Tile \(src\/tile\.hpp:1\): agrees \[same name/);
    expect(stdout).toMatch(/Not checked\n {2}Mesh \(kernels\/mesh\.cl:\d\): .*Missing/);
    expect((await cli(folder, ["check", "--strict"])).status).toBe(1);
    expect((await cli(folder, ["check", "--strict", "kernels/tile.cl"])).stdout).not.toContain("Mesh");
  });

  test("a file that cannot be read is named, stops nothing, and fails --strict", async () => {
    const { status, stdout, stderr } = await cli(folderWith({ ...agreeing, "blob.cl": "\0\x01" }), [
      "check",
      "--strict",
      "blob.cl",
      "src",
    ]);
    expect(stdout).toContain("1 pair checked, 1 agreeing, 0 shared structs not checked.\n1 path could not be checked");
    expect([status, stderr]).toEqual([1, expect.stringContaining("`blob.cl` is binary")]);
  });

  test("a closed pipe is no fault", async () => {
    const child = spawn(process.execPath, [cliPath, "check"], { cwd: folderWith(lens) });
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "exit")]);
    expect([stderr.join(""), status]).toEqual(["", 1]);
  });
});

test("JSON keeps the contract", async () => {
  const report = await cliJson(folderWith(lens), ["check", "--host", "linux-x64,windows-x64"]);
  expect(loud(report)).toMatchObject([
    {
      rule: "layout-mismatch",
      severity: "warning",
      file: "kernels/lens.cl",
      line: 3,
      column: 12,
      struct: "Lens",
      field: "origin",
      targets: ["windows-x64"],
      related: [{ file: "src/lens.hpp", line: 3, column: 15 }],
    },
  ]);
  expect(report.pairs).toMatchObject([
    {
      device: { file: "kernels/lens.cl", line: 1, struct: "Lens", aliases: [], size: 32 },
      host: { file: "src/lens.hpp", line: 1, struct: "Lens", sizes: { "linux-x64": 32, "windows-x64": 20 } },
      agreesOn: ["linux-x64"],
      differsOn: ["windows-x64"],
      unknownOn: [],
    },
  ]);
});

describe("paths", () => {
  test.each([
    ["kernels/lens.cl", 1],
    ["src", 1],
    ["src/tile.hpp", 0],
  ])("check %s finds twins elsewhere and reports what concerns it", async (path, status) => {
    expect((await cli(folderWith({ ...lens, ...agreeing }), ["check", path])).status).toBe(status);
  });

  test("a path outside the current folder is its own workspace", async () => {
    const report = await cliJson(`${folderWith({ ...lens, "other/a.txt": "" })}/other`, ["check", ".."]);
    expect(loud(report)).toMatchObject([{ file: "../kernels/lens.cl" }]);
  });

  test("a path that git ignores is read when it is named", async () => {
    const folder = folderWith({ ...lens, ".gitignore": "kernels\n" });
    expect(await statusesOf(folder, "check", "check kernels", "check kernels/lens.cl")).toEqual([0, 1, 1]);
  });

  test("a subfolder with a config is a project of its own", async () => {
    const files = { "app/lens.cl": lens["kernels/lens.cl"], "app/lens.hpp": lens["src/lens.hpp"] };
    const folder = folderWith({ ...files, "app/opencl-layout.json": '{"hosts": ["linux-x64"]}' });
    expect((await cli(folder, ["check", "app"])).status).toBe(0);
  });
});

describe("settings", () => {
  test("-D and -I are the kernels' build options", async () => {
    const folder = folderWith({
      "k.cl": `#include <real.h>\n${kernel("Row", "real cells[N];")}`,
      "single/real.h": "typedef float real;",
      "double/real.h": "typedef double real;",
      "row.hpp": header("Row", "float cells[3];"),
    });
    const size = async (...flags: string[]) => (await cliJson(folder, ["check", ...flags])).pairs[0].device.size;
    expect([await size("-DN=3", "-Isingle"), await size("-D", "N=5", "-I", "double")]).toEqual([12, 40]);
  });

  test("flags win over the config, and --config's paths start at the current folder", async () => {
    const folder = folderWith({
      ...lens,
      "opencl-layout.json": '{"hosts": ["linux-x64"]}',
      "ci/skip.json": '{"exclude": ["./kernels"]}',
      "ci/plain.json": "{}",
    });
    const flags = ["", " --host windows-x64", " --config ci/plain.json", " --config ci/skip.json"];
    expect(await statusesOf(folder, ...flags.map((more) => `check${more}`))).toEqual([0, 1, 1, 0]);
  });
});

test.each([
  ["check --hots linux-x64", "unknown option '--hots' (Did you mean --host?)"],
  ["check --host linux-x64,win64", "'win64' is not a platform. Use linux-x64,"],
  ["check --device linux-x64", "opencl64, opencl32"],
  ["check --format xml", "text, json, sarif"],
  ["check -D 3=x", "NAME=value"],
  ["check -I nowhere", "-I nowhere: no such folder"],
  ["check nowhere", "nowhere: no such file or folder"],
  ["check notes.txt", "notes.txt: not an OpenCL, C, C++, C#, Java, Python or Rust file"],
  ["layout blob.cl", "`blob.cl` is binary"],
  ["check --config nowhere.json", "nowhere.json: no such config file"],
  ["fix --config bad.json", 'bad.json:2:13: `hosts[0]` cannot be "amiga"'],
  ["check --baseline bad.json", "bad.json: not a baseline file"],
  ["check --baseline future.json", "format version 3"],
  ["check --write-baseline nowhere/a.json", "cannot write the baseline: no such file or directory"],
  ["layout kernels", "takes a file, not a folder"],
  ["layout kernels/lens.cl --struct Len", "has no struct `Len`. It has Lens"],
  ["layout kernels/lens.cl --target amiga", "opencl64, opencl32, linux-x64"],
  ["chekc", "unknown command 'chekc' (Did you mean check?)"],
])("`%s` gives one clear line and exit code 2", async (command, message) => {
  const folder = folderWith({
    ...lens,
    "notes.txt": "",
    "blob.cl": "\0\x01",
    "bad.json": '{\n  "hosts": ["amiga"]\n}',
    "future.json": '{"version": 3}',
  });
  const { status, stdout, stderr } = await cli(folder, command.split(" "));
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^opencl-layout: [^\n]+\n$/);
  expect(stderr).toContain(message);
});

test.skipIf(process.platform === "win32")(
  "a pipe is neither checked as an empty file nor replaced by a baseline",
  async () => {
    const folder = folderWith(lens);
    execFileSync("mkfifo", [`${folder}/pipe.cl`, `${folder}/pipe.json`]);
    expect((await cli(folder, ["check", "pipe.cl"])).status).toBe(2);
    expect((await cli(folder, ["check", "--write-baseline", "pipe.json"])).stderr).toContain("it is not a plain file");
    expect(statSync(`${folder}/pipe.json`).isFIFO()).toBe(true);
  },
);

test("a folder with the config's name is no config", async () => {
  expect((await cli(folderWith({ ...agreeing, "opencl-layout.json/a.txt": "" }), ["check"])).status).toBe(0);
});

test("help and the version are no failure, but a missing command is", () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(run(".", ["--version"])).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
  expect(run(".", ["check", "--help"])).toMatchObject({ status: 0, stdout: expect.stringContaining("--strict") });
  expect(run(".", [])).toMatchObject({ status: 2, stderr: expect.stringMatching(/^Usage:/) });
});

test("each example has the one fault that its README describes", async () => {
  expect(loud(await cliJson("examples", ["check"]))).toMatchObject([
    { file: "heat/heat.py", rule: "buffer-element", severity: "error" },
    { file: "lights/shade.cl", rule: "layout-mismatch", severity: "error" },
    { file: "particles/step.cl", rule: "layout-mismatch", targets: ["windows-x64"] },
  ]);
});

test("a fault that is copied into several programs prints and counts once, and JSON keeps each place", async () => {
  const copies = ["a", "b", "c", "d", "e"].flatMap((name) =>
    Object.entries(lens).map(([file, text]) => [`${name}/${file}`, text]),
  );
  const folder = folderWith(Object.fromEntries(copies));
  const { stdout } = await cli(folder, "check");
  expect(stdout.match(/\[layout-mismatch\]/g)).toHaveLength(1);
  expect(stdout).toMatch(/The same fault is in 4 more places: b\/kernels\/lens\.cl:3:12, c.*, d.*, \.\.\./);
  expect((await cli(folder, "check --verbose")).stdout).toContain(", e/kernels/lens.cl:3:12\n");
  const report = await cliJson(folder, "check");
  expect([loud(report), report.summary.warnings]).toEqual([Array(5).fill(expect.objectContaining({ fault: 1 })), 1]);
});
