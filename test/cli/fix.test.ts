import { applyPatch } from "diff";
import { chmodSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { header, kernel, lens, run } from "./run";

const hostFile = "src/lens.hpp";
const textsIn = (folder: string, files: object) =>
  Object.keys(files).map((name) => readFileSync(`${folder}/${name}`, "utf8"));

test("cures the finding, and a second run changes nothing", () => {
  const folder = folderWith(lens);
  expect(run(folder, ["fix"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Fixed 1 finding in 1 file."),
  });
  expect(run(folder, ["check"]).status).toBe(0);
  const fixed = textsIn(folder, lens);
  expect(run(folder, ["fix", "--unsafe"]).stdout).toContain("Nothing was changed.");
  expect(textsIn(folder, lens)).toEqual(fixed);
});

test("--dry-run writes nothing, and its diff is what a real run does", () => {
  const folder = folderWith(lens);
  const { stdout } = run(folder, ["fix", "--dry-run"]);
  expect(stdout).toMatch(/^--- a\/src\/lens\.hpp\n\+\+\+ b\/src\/lens\.hpp\n@@/);
  expect(textsIn(folder, lens)).toEqual(Object.values(lens));
  run(folder, ["fix"]);
  expect(readFileSync(`${folder}/${hostFile}`, "utf8")).toBe(applyPatch(lens[hostFile], stdout));
});

test("the diff of a file with a byte-order mark has the mark, as `git apply` needs", () => {
  const { stdout } = run(folderWith({ ...lens, [hostFile]: `\uFEFF${lens[hostFile]}` }), ["fix", "--dry-run"]);
  expect(stdout).toContain("\n \uFEFFstruct Lens {\n");
});

test("a file that is saved during the run is not overwritten", () => {
  // The user saves just after the command has seen that it may write.
  const saveLate = `const fs = require("node:fs");
    const { accessSync } = fs;
    fs.accessSync = (...args) => (accessSync(...args), fs.writeFileSync("${hostFile}", "// newer"));`;
  const folder = folderWith({ ...lens, "save.cjs": saveLate });
  const { status, stderr } = run(folder, ["fix"], { NODE_OPTIONS: "--require ./save.cjs" });
  expect([status, stderr]).toEqual([2, expect.stringContaining("it changed while it was being checked")]);
  expect(readFileSync(`${folder}/${hostFile}`, "utf8")).toBe("// newer");
});

test.skipIf(!process.getuid?.())("a read-only folder is left alone, in a dry run too", () => {
  const folder = folderWith(lens);
  chmodSync(`${folder}/src`, 0o555);
  const { stderr } = run(folder, ["fix", "--dry-run"]);
  chmodSync(`${folder}/src`, 0o755);
  expect(stderr).toContain("left src/lens.hpp alone: permission denied");
});

test("keeps a byte-order mark and CRLF", () => {
  const plain = folderWith(lens);
  const asOnWindows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const windows = folderWith({ ...lens, [hostFile]: asOnWindows(lens[hostFile]) });
  expect([plain, windows].map((folder) => run(folder, ["fix"]).status)).toEqual([0, 0]);
  expect(readFileSync(`${windows}/${hostFile}`, "utf8")).toBe(
    asOnWindows(readFileSync(`${plain}/${hostFile}`, "utf8")),
  );
});

test("leaves alone, with a message, a file that would not survive", () => {
  const latin1 = Buffer.from(`// Zoë\n${lens[hostFile]}`, "latin1");
  const folder = folderWith({ ...lens, [hostFile]: latin1 });
  expect(run(folder, ["fix"]).stderr).toContain("left src/lens.hpp alone: it is not valid UTF-8");
  expect(readFileSync(`${folder}/${hostFile}`)).toEqual(latin1);
});

test("fixes several findings in one file, and only those that concern the path", () => {
  const members = "    float focus;\n    float3 origin;";
  const hostMembers = members.replaceAll("float", "cl_float");
  const folder = folderWith({
    "a.cl": kernel("Near", members) + kernel("Far", members),
    "b.cl": kernel("Other", members),
    "all.hpp": ["Near", "Far", "Other"].map((name) => header(name, hostMembers)).join(""),
  });
  expect(run(folder, ["fix", "a.cl"]).stdout).toContain("Fixed 2 findings in 1 file.");
  expect(["a.cl", "b.cl"].map((path) => run(folder, ["check", path]).status)).toEqual([0, 1]);
});
