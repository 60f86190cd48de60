// What is left on disk when a write goes wrong. These run the built command, since they change its process.
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, linkSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { cli, cliPath, header, kernel, lens, run, statusesOf } from "./run";

function filesIn(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => path.join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((file) => [path.relative(folder, file), readFileSync(file, "utf8")]));
}

/** Two faults, whose fixes change two files. The second file is larger than 16 KB. */
const twoFixes = {
  ...lens,
  "kernels/ray.cl": lens["kernels/lens.cl"].replaceAll("Lens", "Ray").replace("focus", "reach"),
  "src/ray.hpp": lens["src/lens.hpp"].replace("Lens", "Ray").replace("focus", "reach") + "// filler\n".repeat(3000),
};

/** Runs the command with a script loaded before it. */
function runAfter(script: string, files: Record<string, string>, args: string[]) {
  const folder = folderWith(files);
  const preload = `${folderWith({ "before.cjs": `const fs = require("node:fs");\n${script}` })}/before.cjs`;
  return { folder, ...run(folder, args, { NODE_OPTIONS: `--require "${preload}"` }) };
}

describe.skipIf(process.platform === "win32")("on a full disk", () => {
  // A limit on the size of files makes writes short in the same way.
  const runLimited = (cwd: string, command: string) =>
    spawnSync("bash", ["-c", `ulimit -f 16; exec "$0" "$1" ${command}`, process.execPath, cliPath], {
      cwd,
      encoding: "utf8",
    });

  test("fix changes no file, leaves none behind, and claims no fix", () => {
    const folder = folderWith(twoFixes);
    const { status, stdout, stderr } = runLimited(folder, "fix --unsafe");
    expect([status, stdout, filesIn(folder)]).toEqual([2, "", twoFixes]);
    expect(stderr).toBe("opencl-layout: cannot write src/ray.hpp: file too large. No file was changed\n");
  });

  test("a report that is cut short is a failure", () => {
    const calls = Array.from({ length: 60 }, (_, line) => `printf("%d ${line}", x);\n`).join("");
    const folder = folderWith({ "k.cl": `__kernel void k(float x) {\n${calls}}` });
    const { status, stderr } = runLimited(folder, "check --format json > report.json");
    expect([status, stderr]).toEqual([2, "opencl-layout: cannot write the output: file too large\n"]);
  });
});

test("if a rename fails half-way, the message says which files changed", () => {
  const script = `const { renameSync } = fs;
    fs.renameSync = (from, to) => { if (to.endsWith("ray.hpp")) throw new Error("EIO: i/o error, rename"); renameSync(from, to); };`;
  const { folder, status, stderr } = runAfter(script, twoFixes, ["fix", "--unsafe"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("Changed: src/lens.hpp. Not changed: src/ray.hpp\n")]);
  expect(filesIn(folder)).toEqual({ ...twoFixes, "src/lens.hpp": expect.not.stringContaining(lens["src/lens.hpp"]) });
});

test("a file that is saved during the run is not overwritten", () => {
  // The user saves as the new text is being written beside it.
  const script = `fs.fsyncSync = () => fs.writeFileSync("src/lens.hpp", "// newer");`;
  const { folder, status, stderr } = runAfter(script, lens, ["fix", "--unsafe"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("it changed while it was being checked")]);
  expect(filesIn(folder)).toEqual({ ...lens, "src/lens.hpp": "// newer" });
});

describe.skipIf(process.platform === "win32")("without permission", () => {
  /** Root may do anything, so then the command runs as `nobody`, from a copy that this user can read. */
  function runRestricted(mode: number, args: string[]) {
    const top = folderWith({
      "w/private/a.txt": "",
      ...Object.fromEntries(Object.entries(lens).map(([name, text]) => [`w/${name}`, text])),
    });
    cpSync(path.dirname(cliPath), `${top}/dist`, { recursive: true });
    const restricted = `${top}/w/${mode === 0 ? "private" : "src"}`;
    chmodSync(top, 0o755);
    chmodSync(`${top}/w/src/lens.hpp`, 0o666);
    chmodSync(restricted, mode);
    const script = "data:text/javascript,if (process.getuid() === 0) process.setuid(65534)";
    const result = spawnSync(process.execPath, ["--import", script, `${top}/dist/cli.js`, ...args], {
      cwd: `${top}/w`,
      encoding: "utf8",
    });
    chmodSync(restricted, 0o755);
    return result;
  }

  test("a read-only folder is left alone, in a dry run too", () => {
    expect(runRestricted(0o555, ["fix", "--dry-run"]).stderr).toContain("left src/lens.hpp alone: permission denied");
  });

  test("a folder that cannot be read is named, and fails --strict", () => {
    const { status, stdout } = runRestricted(0, ["check", "--strict", "--host", "linux-x64"]);
    expect([status, stdout]).toEqual([
      1,
      expect.stringContaining("The folder `private` cannot be read: permission denied"),
    ]);
  });
});

test("a header with two names takes the fixes made through both", async () => {
  const members = (name: string) => `    cl_float ${name};\n    cl_float3 origin;`;
  const folder = folderWith({
    "common/types.hpp": header("Near", members("focus")) + header("Far", members("reach")),
    "one/near.cl": kernel("Near", members("focus").replaceAll("cl_", "")),
    "one/main.cpp": '#include "common/types.hpp"\nconst char *file = "near.cl";\n',
    "two/far.cl": kernel("Far", members("reach").replaceAll("cl_", "")),
    "two/main.cpp": '#include "types.hpp"\nconst char *file = "far.cl";\n',
  });
  symlinkSync("../common", `${folder}/one/common`);
  symlinkSync("../common/types.hpp", `${folder}/two/types.hpp`);
  expect(await statusesOf(folder, "check two/types.hpp", "check one/common")).toEqual([1, 1]);
  expect((await cli(folder, "fix --unsafe")).stdout).toContain("Fixed 2 findings in 1 file.");
  expect(await cli(folder, "check")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("2 pairs checked, 2 agreeing"),
  });
});

test("a hard link is parted from its other name, with a message", async () => {
  const folder = folderWith(lens);
  linkSync(`${folder}/src/lens.hpp`, `${folder}/backup.txt`);
  expect((await cli(folder, "fix --unsafe")).stderr).toContain("src/lens.hpp had hard links");
  expect(readFileSync(`${folder}/backup.txt`, "utf8")).toBe(lens["src/lens.hpp"]);
});
