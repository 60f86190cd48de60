import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { agreeing, cliPath, header, kernel, lens, run, runJson, uncheckable } from "./run";

const loud = (report: { findings: { severity: string }[] }) =>
  report.findings.filter(({ severity }) => severity === "error" || severity === "warning");

describe("text", () => {
  test("shows the rule, both source lines, both layouts and a summary", () => {
    const { status, stdout, stderr } = run(folderWith({ ...lens, ...agreeing }), ["check"]);
    expect([status, stderr]).toEqual([1, ""]);
    expect(stdout).toMatch(/^kernels\/lens\.cl:3:12: warning: .*windows-x64.* \[layout-mismatch\]$/m);
    expect(stdout).toContain("    3 |     float3 origin;\n      |            ^^^^^^\n");
    expect(stdout).toContain("    3 |     cl_float3 origin;\n");
    expect(stdout).toMatch(/> origin +float3 +16 +16 +16 +16 +4 +16\*/);
    expect(stdout).toContain("0 errors, 1 warning.\n2 pairs checked, 1 agreeing, 0 shared structs not checked.\n");
    expect(stdout).not.toContain("\x1b");
  });

  test("has colour when asked", () => {
    expect(run(folderWith(lens), ["check"], { FORCE_COLOR: "1" }).stdout).toContain("\x1b[33mwarning:");
  });

  test("shows control characters harmlessly, and marks the right cells after tabs and emoji", () => {
    const members = "float focus;\n\t/* 😀 */ float3 origin; // \x1b[2J\u202E";
    const { stdout } = run(folderWith({ ...lens, "kernels/lens.cl": kernel("Lens", members) }), ["check"]);
    expect(stdout).toContain(`|     /* 😀 */ float3 origin; // \uFFFD[2J\uFFFD\n      | ${" ".repeat(20)}^^^^^^\n`);
  });

  test("--verbose lists pairs and what was not checked, and --strict fails on the latter", () => {
    const folder = folderWith({ ...agreeing, ...uncheckable });
    const { status, stdout } = run(folder, ["check", "--verbose"]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Tile \(kernels\/tile\.cl:\d\) ~ Tile \(src\/tile\.hpp:1\): agrees \[same name/);
    expect(stdout).toMatch(/Not checked\n {2}Mesh \(kernels\/mesh\.cl:\d\): .*Missing/);
    expect(run(folder, ["check", "--strict"]).status).toBe(1);
    expect(run(folder, ["check", "--strict", "kernels/tile.cl"]).stdout).not.toContain("Mesh");
  });

  test("a file that cannot be read is named, stops nothing, and fails --strict", () => {
    const { status, stdout, stderr } = run(folderWith({ ...agreeing, "blob.cl": "\0\x01" }), [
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

test("JSON keeps the contract", () => {
  const report = runJson(folderWith(lens), ["check", "--host", "linux-x64,windows-x64"]);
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

test("SARIF has escaped paths, and fingerprints that survive moved lines", () => {
  const resultWith = (lead: string) => {
    const folder = folderWith({ "my é/a#.cl": lead + lens["kernels/lens.cl"], "lens.hpp": lens["src/lens.hpp"] });
    const { version, runs } = JSON.parse(run(folder, ["check", "--format", "sarif"]).stdout);
    const result = runs[0].results.find(({ level }: { level: string }) => level === "warning");
    expect([version, runs[0].tool.driver.rules[result.ruleIndex].id]).toEqual(["2.1.0", "layout-mismatch"]);
    return result;
  };
  const result = resultWith("");
  expect(result.locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: "my%20%C3%A9/a%23.cl" },
    region: { startLine: 3, startColumn: 12, endColumn: 18 },
  });
  expect(resultWith("\n\n").partialFingerprints).toEqual(result.partialFingerprints);
});

describe("paths", () => {
  test.each([
    ["kernels/lens.cl", 1],
    ["src", 1],
    ["src/tile.hpp", 0],
  ])("check %s finds twins elsewhere and reports what concerns it", (path, status) => {
    expect(run(folderWith({ ...lens, ...agreeing }), ["check", path]).status).toBe(status);
  });

  test("a path outside the current folder is its own workspace", () => {
    const report = runJson(`${folderWith({ ...lens, "other/a.txt": "" })}/other`, ["check", ".."]);
    expect(loud(report)).toMatchObject([{ file: "../kernels/lens.cl" }]);
  });

  test("a path that git ignores is read when it is named", () => {
    const folder = folderWith({ ...lens, ".gitignore": "kernels\n" });
    expect([[], ["kernels"], ["kernels/lens.cl"]].map((paths) => run(folder, ["check", ...paths]).status)).toEqual([
      0, 1, 1,
    ]);
  });

  test("a subfolder with a config is a project of its own", () => {
    const files = { "app/lens.cl": lens["kernels/lens.cl"], "app/lens.hpp": lens["src/lens.hpp"] };
    const folder = folderWith({ ...files, "app/opencl-layout.json": '{"hosts": ["linux-x64"]}' });
    expect(run(folder, ["check", "app"]).status).toBe(0);
  });
});

describe("settings", () => {
  test("-D and -I are the kernels' build options", () => {
    const folder = folderWith({
      "k.cl": `#include <real.h>\n${kernel("Row", "real cells[N];")}`,
      "single/real.h": "typedef float real;",
      "double/real.h": "typedef double real;",
      "row.hpp": header("Row", "float cells[3];"),
    });
    const size = (...flags: string[]) => runJson(folder, ["check", ...flags]).pairs[0].device.size;
    expect([size("-DN=3", "-Isingle"), size("-D", "N=5", "-I", "double")]).toEqual([12, 40]);
  });

  test("flags win over the config, and --config's paths start at the current folder", () => {
    const folder = folderWith({
      ...lens,
      "opencl-layout.json": '{"hosts": ["linux-x64"]}',
      "ci/skip.json": '{"exclude": ["./kernels"]}',
      "ci/plain.json": "{}",
    });
    const flags = [[], ["--host", "windows-x64"], ["--config", "ci/plain.json"], ["--config", "ci/skip.json"]];
    expect(flags.map((more) => run(folder, ["check", ...more]).status)).toEqual([0, 1, 1, 0]);
  });
});

test.each([
  ["check --hots linux-x64", "unknown option '--hots' (Did you mean --host?)"],
  ["check --host linux-x64,win64", "'win64' is not a host target. Use linux-x64,"],
  ["check --device linux-x64", "opencl64, opencl32"],
  ["check --format xml", "text, json, sarif"],
  ["check -D 3=x", "NAME=value"],
  ["check -I nowhere", "-I nowhere: no such folder"],
  ["check nowhere", "nowhere: no such file or folder"],
  ["check notes.txt", "notes.txt: not an OpenCL, C, C++, Java or Python file"],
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
])("`%s` gives one clear line and exit code 2", (command, message) => {
  const folder = folderWith({
    ...lens,
    "notes.txt": "",
    "blob.cl": "\0\x01",
    "bad.json": '{\n  "hosts": ["amiga"]\n}',
    "future.json": '{"version": 3}',
  });
  const { status, stdout, stderr } = run(folder, command.split(" "));
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^opencl-layout: [^\n]+\n$/);
  expect(stderr).toContain(message);
});

test.skipIf(process.platform === "win32")(
  "a pipe is neither checked as an empty file nor replaced by a baseline",
  () => {
    const folder = folderWith(lens);
    execFileSync("mkfifo", [`${folder}/pipe.cl`, `${folder}/pipe.json`]);
    expect(run(folder, ["check", "pipe.cl"]).status).toBe(2);
    expect(run(folder, ["check", "--write-baseline", "pipe.json"]).stderr).toContain("it is not a plain file");
    expect(statSync(`${folder}/pipe.json`).isFIFO()).toBe(true);
  },
);

test("a folder with the config's name is no config", () => {
  expect(run(folderWith({ ...agreeing, "opencl-layout.json/a.txt": "" }), ["check"]).status).toBe(0);
});

test("help and the version are no failure, but a missing command is", () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(run(".", ["--version"])).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
  expect(run(".", ["check", "--help"])).toMatchObject({ status: 0, stdout: expect.stringContaining("--strict") });
  expect(run(".", [])).toMatchObject({ status: 2, stderr: expect.stringMatching(/^Usage:/) });
});

test("each example has the one fault that its README describes", () => {
  expect(loud(runJson("examples", ["check"]))).toMatchObject([
    { file: "heat/heat.py", rule: "buffer-element", severity: "error" },
    { file: "lights/shade.cl", rule: "layout-mismatch", severity: "error" },
    { file: "particles/step.cl", rule: "layout-mismatch", targets: ["windows-x64"] },
  ]);
});
