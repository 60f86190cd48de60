// Replays clang's answers, as test/oracle/layouts.test.ts recorded them.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { dialects, disagreements } from "../support/clang-answers";

const read = (name: string) => readFileSync(new URL(`recorded/${name}`, import.meta.url), "utf8");

describe.each(dialects)("recorded structs in $language", ({ language, targets }) => {
  const structs = read(`${language}.jsonl`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

  test.each(targets)("have clang's sizes and offsets on %s", (target) => {
    const answers = structs.map((struct) => struct.answers[targets.indexOf(target)]);
    const { wrong, unknown } = disagreements({ text: read(`${language}.txt`), structs }, language, target, answers);
    expect(wrong).toEqual([]);
    expect(unknown).toBeLessThan(structs.length / 4);
  });
});
