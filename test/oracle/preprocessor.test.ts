import fc from "fast-check";
import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { tokenize } from "../../server/src/languages/c/preprocess/lexer";
import { macroProgram } from "../support/macro-programs";
import { preprocess } from "../support/preprocess";

const seed = Number(process.env.SEED ?? 7);
const count = Number(process.env.PROGRAMS ?? 400);
const reset = [..."ABCFGV"].map((name) => `#undef ${name}\n`).join("");

/** Compilers differ on whether a macro that expands to nothing leaves a space inside a stringified argument. */
const textOf = ({ text }: { text: string }) => text.replaceAll(" ", "");

it("gives the tokens of clang -E for generated macro programs", () => {
  const programs = fc.sample(macroProgram, { seed, numRuns: count });
  const input = programs
    .map((program, index) => `${reset}#line 1 "program${index}"\n${program}NEXT_PROGRAM\n`)
    .join("");
  const args = ["-E", "-P", "-std=gnu2x", "-w", "-ferror-limit=0", "-fno-caret-diagnostics", "-x", "c", "-"];
  const clang = spawnSync("clang-19", args, { input, encoding: "utf8", maxBuffer: 2 ** 30, timeout: 30_000 });
  expect(clang.error, "clang does not end on a rare generated program, so try another SEED").toBeUndefined();
  const outputs = clang.stdout.split("NEXT_PROGRAM");
  const invalid = new Set(Array.from(clang.stderr.matchAll(/^program(\d+):.*error/gm), (match) => Number(match[1])));
  expect(outputs).toHaveLength(count + 1);
  expect(invalid.size).toBeLessThan(count / 2);

  for (const [index, program] of programs.entries()) {
    if (invalid.has(index)) continue;
    const wanted = tokenize({ path: "", text: outputs[index]! }).map(textOf);
    expect(preprocess(program).map(textOf), program).toEqual(wanted);
  }
});
