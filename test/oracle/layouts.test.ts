import { describe, expect, test } from "vitest";
import { clangAnswers, dialects, disagreements } from "../support/clang-answers";
import { generateStructs } from "../support/struct-generator";

const seed = Number(process.env.SEED ?? 1);
const structsPerLanguage = 500;

describe.each(dialects)("generated structs in $language", ({ language, targets }) => {
  const program = generateStructs(language, seed, structsPerLanguage);

  test.each(targets)("have clang's sizes and offsets on %s", (target) => {
    const { wrong, unknown } = disagreements(program, language, target, clangAnswers(program, language, target));
    expect(wrong).toEqual([]);
    // An unknown struct makes those that hold it unknown too. MinGW has the most, from packed bit-fields.
    expect(unknown).toBeLessThanOrEqual(structsPerLanguage * (target === "windows-x64-mingw" ? 0.25 : 0.1));
  });
});

// `npm test` replays this sample without clang. `vitest run --project oracle layouts --update` records it again.
test.each(dialects)("the recorded sample of $language is what clang says", async ({ language, targets }) => {
  const program = generateStructs(language, 2, language === "c++" ? 120 : 50);
  const answers = targets.map((target) => clangAnswers(program, language, target));
  const rows = program.structs.map((struct, index) => ({ ...struct, answers: answers.map((all) => all[index]) }));
  const path = `../layout/recorded/${language}`;
  await expect(program.text).toMatchFileSnapshot(`${path}.txt`);
  await expect(rows.map((row) => `${JSON.stringify(row)}\n`).join("")).toMatchFileSnapshot(`${path}.jsonl`);
});
