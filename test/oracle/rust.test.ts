// Rust's layouts, fixes and generated twins against rustc. `RECORD=1` writes the answers that the unit suite reads.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startTreeSitter } from "../../server/src/languages/parsing/tree-sitter";
import { generatedFrom, structFixes } from "../rust/fix-cases";
import { ownLayouts, randomStructs, recorded, type Sample } from "../rust/random-structs";
import { edited, offered, refactoringsAt } from "../support/fixes";

const folder = mkdtempSync(join(tmpdir(), "rustc-"));
beforeAll(startTreeSitter);
afterAll(() => rmSync(folder, { recursive: true }));

function run(text: string): string {
  writeFileSync(join(folder, "main.rs"), text);
  execFileSync(process.env.RUSTC ?? "rustc", ["--edition=2021", "-Awarnings", "main.rs"], { cwd: folder });
  return execFileSync(join(folder, "main"), { encoding: "utf8" });
}

function rustcLayouts({ text, names }: Sample): string[] {
  const rows = names.map(([name, ...fields]) => [
    `size_of::<${name}>()`,
    `align_of::<${name}>()`,
    ...fields.map((field) => `core::mem::offset_of!(${name}, ${field})`),
  ]);
  const lines = rows.map((row) => `println!("${row.map(() => "{}").join(" ")}", ${row.join(", ")});`);
  return run(`${text}fn main() {\n${lines.join("\n")}\n}`)
    .trim()
    .split("\n");
}

test("the recorded answers are rustc's", () => {
  const answers = `${rustcLayouts(randomStructs(recorded.seed, recorded.count)).join("\n")}\n`;
  if (process.env.RECORD) writeFileSync(recorded.file, answers);
  expect(readFileSync(recorded.file, "utf8")).toBe(answers);
});

test("other random structs have rustc's layouts", () => {
  const sample = randomStructs(1, 1000);
  const [answers, own] = [rustcLayouts(sample), ownLayouts(sample, "linux-x64")];
  expect(own.filter(Boolean).length).toBeGreaterThan(800);
  expect(own.map((layout, at) => layout?.join(" ") ?? answers[at])).toEqual(answers);
});

test.each(structFixes)("the fix for $name compiles, runs and has the kernel's size", async ({ files, size }) => {
  const after = edited(files, (await offered(files)).fixes[0].edits)["src/main.rs"];
  expect(run(after.replace("fn main() {", 'fn main() { print!("{}", size_of::<S>());'))).toBe(`${size}`);
});

test("a generated twin compiles, and meets the assertions of the kernel's struct", async () => {
  const twin = (await refactoringsAt(generatedFrom, "k.cl", "S;")).find(({ title }) => title.includes("in Rust"));
  const files = { ...generatedFrom, "s_host.rs": twin!.withNewFile!.text };
  const assertions = (await refactoringsAt(files, "s_host.rs", "S {")).find(({ title }) =>
    title.includes("assertions"),
  );
  expect(run(`${edited(files, assertions!.edits)["s_host.rs"]}\nfn main() { print!("{}", size_of::<S>()); }`)).toBe(
    "128",
  );
});
