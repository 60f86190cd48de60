import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { lens, run } from "./run";

function bundlesLoadedBy(args: string[], files: Record<string, string>) {
  const report = "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));";
  const folder = folderWith({ ...files, "report.cjs": report });
  const { stderr } = run(folder, args, { NODE_OPTIONS: "--require ./report.cjs" });
  return [...stderr.matchAll(/dist[\\/]([\w-]+)\.js/g)].map(([, name]) => name);
}

test("a run loads only what it needs", () => {
  expect(bundlesLoadedBy(["--version"], {})).toEqual(["cli"]);
  expect(bundlesLoadedBy(["check"], lens).filter((name) => name !== "web-tree-sitter")).toEqual(["cli", "commands"]);
  expect(bundlesLoadedBy(["check"], { ...lens, "opencl-layout.json": "{}" })).toContain("config-schema");
});

test("the notices cover each shipped grammar and the bundled libraries", () => {
  const notices = readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8");
  const grammars = readdirSync("dist").flatMap((name) => /^(.*)\.wasm$/.exec(name)?.[1] ?? []);
  expect(grammars).toContain("tree-sitter-python");
  for (const name of [...grammars, "commander", "zod", "vscode-jsonrpc", "vscode-languageclient"]) {
    expect(notices).toMatch(new RegExp(`^${name}( .*)?\\n=+\\n`, "m"));
  }
});
