import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";

const runner = createRequire(import.meta.url).resolve("vscode-tmgrammar-test/dist/unit.js");
const samples = readdirSync("test/syntaxes").filter((name) => name.endsWith(".cl"));

test.each(samples)("the grammar gives %s the scopes marked in it", (name) => {
  const run = spawnSync(process.execPath, [runner, `test/syntaxes/${name}`], { encoding: "utf8" });
  expect(run.status, run.stdout + run.stderr).toBe(0);
  expect(run.stdout).toContain("run successfuly");
});
