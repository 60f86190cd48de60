import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { agreeing, cli, cliJson, header, kernel, lens, loud, statusesOf, uncheckable } from "./run";

/** `long` is 4 bytes on Windows alone. */
const stack = {
  "stack.cl": kernel("Stack", "float t;\nlong top;\nint depth;"),
  "stack.hpp": header("Stack", "float t;\nlong top;\nint depth;"),
};
const call = {
  "scale.cl": "__kernel void scale(float factor) {}\n",
  "main.c": `#include <CL/cl.h>
void run(cl_program program) {
    double factor = 2;
    cl_kernel kernel = clCreateKernel(program, "scale", 0);
    clSetKernelArg(kernel, 0, sizeof factor, &factor);
}\n`,
};
const log = { "log.cl": '__kernel void log_it(float x) {\n    printf("%d", x);\n}\n' };

async function recorded(files: Record<string, string>, flags = "") {
  const folder = folderWith(files);
  expect(await statusesOf(folder, "check", `check --write-baseline old.json${flags}`)).toEqual([1, 0]);
  const text = (name: string) => readFileSync(`${folder}/${name}`, "utf8");
  return {
    folder,
    text,
    edit: (name: string, from: string, to: string) => {
      expect(text(name)).toContain(from);
      writeFileSync(`${folder}/${name}`, text(name).replaceAll(from, to));
    },
    report: (more = "") => cliJson(folder, `check --baseline old.json${more}`),
  };
}

describe("an entry still excuses its fault", () => {
  test("after lines move, and --strict lets pass what was not checked", async () => {
    const { folder, edit, text } = await recorded({ ...lens, ...agreeing, ...uncheckable, ...call });
    const before = text("old.json");
    edit("kernels/lens.cl", "typedef", "// moved\n\ntypedef");
    edit("main.c", "    ", "\n\t");
    edit("scale.cl", "__kernel", "\n__kernel");
    const { status, stdout, stderr } = await cli(folder, "check --baseline old.json --strict");
    expect([status, stderr, stdout]).toEqual([0, "", expect.stringContaining("The baseline hides")]);
    await cli(folder, "check --write-baseline old.json");
    expect([text("old.json"), JSON.parse(before).version]).toEqual([before, 2]);
  });

  test("after both twins gain a member", async () => {
    const { edit, report } = await recorded(stack);
    for (const name of Object.keys(stack)) edit(name, "int depth;", "int depth;\nint width;");
    expect(await report()).toMatchObject({ summary: { errors: 0, warnings: 0 }, baseline: { stale: [] } });
  });

  test("as an error, when only its hosts are chosen, and is not stale when they are not", async () => {
    const { report } = await recorded(lens);
    expect(await report(" --host windows-x64")).toMatchObject({ summary: { errors: 0 }, baseline: { stale: [] } });
    expect((await report(" --host linux-x64")).baseline.stale).toEqual([]);
  });

  test("in a file that has moved, but not in a copy", async () => {
    const { folder, report } = await recorded({ ...log, ...stack });
    mkdirSync(`${folder}/gpu`);
    renameSync(`${folder}/log.cl`, `${folder}/gpu/log.cl`);
    renameSync(`${folder}/stack.cl`, `${folder}/gpu/heap.cl`);
    expect(await report()).toMatchObject({ summary: { errors: 0, warnings: 0 }, baseline: { stale: [] } });
    writeFileSync(`${folder}/copy.cl`, log["log.cl"]);
    expect(loud(await report())).toMatchObject([{ file: "copy.cl" }]);
  });

  test("from another folder", async () => {
    const { folder } = await recorded({ ...lens, ".git/HEAD": "" });
    expect(await statusesOf(`${folder}/src`, "check", "check --baseline ../old.json")).toEqual([1, 0]);
  });
});

describe("an entry does not excuse", () => {
  test.each([
    ["an error on all hosts, where it recorded a warning", stack, "stack.hpp", "long top", "short top"],
    ["a second member behind the first", stack, "stack.hpp", "int depth", "long long depth"],
    [
      "another wrong type for the member",
      { ...stack, "stack.hpp": stack["stack.hpp"].replace("long", "short") },
      "stack.hpp",
      "short",
      "char",
    ],
    ["another wrong type in the same call", call, "main.c", "double", "char"],
    ["a second line like the first", log, "log.cl", "}", '    printf("%d", x);\n}'],
  ])("%s", async (_, files, name, from, to) => {
    const { edit, report } = await recorded(files);
    expect(loud(await report())).toEqual([]);
    edit(name, from, to);
    expect(loud(await report())).not.toEqual([]);
  });

  test("a host that it was not written for", async () => {
    const { report } = await recorded(lens, " --host windows-x64");
    expect(loud(await report(" --host windows-x64,windows-x86"))).toMatchObject([{ struct: "Lens" }]);
  });
});

test("a stale entry is named with its line, within the paths that are checked, and fails nothing", async () => {
  const { folder, edit, text } = await recorded({ ...log, ...agreeing });
  edit("log.cl", "%d", "%f");
  const line =
    text("old.json")
      .split("\n")
      .findIndex((one) => one.includes("printf-format")) + 1;
  const { status, stdout } = await cli(folder, "check --baseline old.json");
  expect([status, stdout]).toEqual([
    0,
    expect.stringContaining(`old.json:${line}:5: note: This entry is stale: the printf-format`),
  ]);
  expect((await cliJson(folder, "check src --baseline old.json")).baseline.stale).toEqual([]);
});

describe("--write-baseline", () => {
  test("keeps the entries outside PATH and for other hosts, and drops the stale ones inside", async () => {
    const { folder, edit, text } = await recorded({
      ...lens,
      "a/log.cl": log["log.cl"],
      "b/log.cl": log["log.cl"].replace("log_it", "other"),
    });
    edit("a/log.cl", "%d", "%f");
    await cli(folder, "check a --write-baseline old.json");
    await cli(folder, "check --host linux-x64 --write-baseline old.json");
    expect(JSON.parse(text("old.json")).findings).toMatchObject([{ file: "kernels/lens.cl" }, { file: "b/log.cl" }]);
    expect(await statusesOf(folder, "check --baseline old.json")).toEqual([0]);
  });

  test.each([
    ["kernels/lens.cl", lens["kernels/lens.cl"], "not a baseline file"],
    ["package.json", '{"version": "1.0.0"}', "not a baseline file"],
    ["presets.json", '{"version": 2, "presets": []}', "`findings` is missing"],
    ["empty.cl", "", "would be read as part of the project"],
    [
      "merged.json",
      '{\n"version": 2,\n<<<<<<< HEAD\n"findings": []}',
      "merged.json:3:1: The baseline is not valid JSON",
    ],
  ])("leaves %s as it is", async (name, text, message) => {
    const folder = folderWith({ ...lens, [name]: text });
    expect(await cli(folder, ["check", "--write-baseline", name])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
    expect(readFileSync(`${folder}/${name}`, "utf8")).toBe(text);
  });
});

test.each([
  ['{\n"version": 2,\n"findings": [\n{"rule": "kernel-arg", "fi', "old.json:4:24: The baseline is not valid JSON"],
  [
    '{"version": 1, "notChecked": [],\n"findings": [\n{"rule": "kernel-arg", "file": 3}]}',
    "old.json:3:32: `findings[0].file` should be a string",
  ],
])("a damaged baseline stops the run, at its line", async (text, message) => {
  const result = await cli(folderWith({ ...lens, "old.json": text }), "check --baseline old.json");
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("the config's baseline serves every folder and fix, unless a flag overrules it", async () => {
  const folder = folderWith({ ...lens, "opencl-layout.json": '{"baseline": "ci/old.json"}', "ci/a.txt": "" });
  const commands = ["check", "check --write-baseline", "check", "fix --unsafe", "check --no-baseline"];
  expect(await statusesOf(`${folder}/src`, ...commands)).toEqual([2, 0, 0, 0, 1]);
  expect(await statusesOf(folder, "check")).toEqual([0]);
});

describe("version 1", () => {
  // As release 0.1.0 wrote it, with paths from the folder that it ran in.
  const old = JSON.stringify({
    version: 1,
    findings: [
      { rule: "layout-mismatch", file: "kernels/lens.cl", struct: "Lens", field: "origin" },
      { rule: "not-checked", file: "kernels/mesh.cl", struct: "Mesh" },
      { rule: "printf-format", file: "log.cl", code: 'printf("%d",x);' },
    ],
    notChecked: [{ rule: "not-checked", file: "kernels/mesh.cl", struct: "Mesh" }],
  });
  const files = { ...lens, ...uncheckable, ...log, "ci/old.json": `\uFEFF${old}\r\n` };

  test("loads whole, with one line of advice", async () => {
    const { status, stdout, stderr } = await cli(folderWith(files), "check --baseline ci/old.json --format json");
    expect(JSON.parse(stdout)).toMatchObject({ notChecked: [], baseline: { findings: 3, stale: [] } });
    expect([status, stderr]).toEqual([0, expect.stringMatching(/^ci\/old\.json .*version 1.*--write-baseline\.\n$/)]);
  });

  test("becomes version 2 part by part, and loses no entry", async () => {
    const folder = folderWith(files);
    await cli(folder, "check log.cl --write-baseline ci/old.json");
    const check = () => cli(folder, "check --baseline ci/old.json");
    expect(await check()).toMatchObject({ status: 0, stderr: expect.stringContaining("version 1") });
    await cli(folder, "check --write-baseline ci/old.json");
    expect(await check()).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("hides 3 findings") });
  });
});
