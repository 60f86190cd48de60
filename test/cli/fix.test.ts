import { applyPatch } from "diff";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { cli, header, kernel, lens, statusesOf } from "./run";

const hostFile = "src/lens.hpp";
const textsIn = (folder: string, files: object) =>
  Object.keys(files).map((name) => readFileSync(`${folder}/${name}`, "utf8"));

test("fixes the finding, and a second run changes nothing", async () => {
  const folder = folderWith(lens);
  expect(await cli(folder, ["fix"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Fixed 1 finding in 1 file."),
  });
  expect((await cli(folder, ["check"])).status).toBe(0);
  const fixed = textsIn(folder, lens);
  expect((await cli(folder, ["fix", "--unsafe"])).stdout).toContain("Nothing was changed.");
  expect(textsIn(folder, lens)).toEqual(fixed);
});

test("--dry-run writes nothing, and its diff is what a real run does", async () => {
  const folder = folderWith(lens);
  const { stdout } = await cli(folder, ["fix", "--dry-run"]);
  expect(stdout).toMatch(/^--- a\/src\/lens\.hpp\n\+\+\+ b\/src\/lens\.hpp\n@@/);
  expect(textsIn(folder, lens)).toEqual(Object.values(lens));
  await cli(folder, ["fix"]);
  expect(readFileSync(`${folder}/${hostFile}`, "utf8")).toBe(applyPatch(lens[hostFile], stdout));
});

test("the diff of a file with a byte-order mark has the mark, as `git apply` needs", async () => {
  const { stdout } = await cli(folderWith({ ...lens, [hostFile]: `\uFEFF${lens[hostFile]}` }), ["fix", "--dry-run"]);
  expect(stdout).toContain("\n \uFEFFstruct Lens {\n");
});

test("keeps a byte-order mark and CRLF", async () => {
  const plain = folderWith(lens);
  const asOnWindows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const windows = folderWith({ ...lens, [hostFile]: asOnWindows(lens[hostFile]) });
  expect([...(await statusesOf(plain, "fix")), ...(await statusesOf(windows, "fix"))]).toEqual([0, 0]);
  expect(readFileSync(`${windows}/${hostFile}`, "utf8")).toBe(
    asOnWindows(readFileSync(`${plain}/${hostFile}`, "utf8")),
  );
});

test("leaves alone, with a message, a file that would not survive", async () => {
  const latin1 = Buffer.from(`// Zoë\n${lens[hostFile]}`, "latin1");
  const folder = folderWith({ ...lens, [hostFile]: latin1 });
  expect((await cli(folder, ["fix"])).stderr).toContain("left src/lens.hpp alone: it is not valid UTF-8");
  expect(readFileSync(`${folder}/${hostFile}`)).toEqual(latin1);
});

test("fixes several findings in one file, and only those that concern the path", async () => {
  const members = "    float focus;\n    float3 origin;";
  const hostMembers = members.replaceAll("float", "cl_float");
  const folder = folderWith({
    "a.cl": kernel("Near", members) + kernel("Far", members),
    "b.cl": kernel("Other", members),
    "all.hpp": ["Near", "Far", "Other"].map((name) => header(name, hostMembers)).join(""),
  });
  expect((await cli(folder, ["fix", "a.cl"])).stdout).toContain("Fixed 2 findings in 1 file.");
  expect(await statusesOf(folder, "check a.cl", "check b.cl")).toEqual([0, 1]);
});

test("an unsafe fix is held back, with the lines that make it so and what it does to the size", async () => {
  const load =
    '#include <stdio.h>\n#include "lens.hpp"\nvoid load(FILE *file, Lens *lens) {\n    fread(lens, sizeof *lens, 1, file);\n}\n';
  const folder = folderWith({ ...lens, "src/load.cpp": load });
  const { status, stdout } = await cli(folder, "fix");
  expect([status, textsIn(folder, lens)]).toEqual([1, Object.values(lens)]);
  expect(stdout).toMatch(/--unsafe would fix layout-mismatch: .*\n {2}.*\b20\b.*\b32\b.*\n/);
  expect(stdout).toMatch(/ {2}unsafe: src\/load\.cpp:4:\d+: .*\n {4}4 \| {5}fread\(lens/);
});

test("the account of fixes gives a GitHub runner no command, whatever a file is called", async () => {
  const folder = folderWith({ "##[error]lens.cl": lens["kernels/lens.cl"], [hostFile]: lens[hostFile] });
  const { stderr } = await cli(folder, "fix --format github");
  expect(stderr).toMatch(/^## \[error\]lens\.cl:3:\d+: fixed layout-mismatch/);
});
