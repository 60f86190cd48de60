import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { outcomeOf } from "../support/idioms";
import { modelled } from "./promotion-cases";

/** What the script of promotion-cases.ts printed under that version. */
const recorded = (version) => readFileSync(`test/python/recorded/numpy-${version}.txt`, "utf8").trim().split(/\r?\n/);

test("the dtype of a product is that of each version of NumPy", () => {
  const table = (pick) => modelled.map((row) => row.map(pick).join(" "));
  expect(table((results) => results.at(-1))).toEqual(recorded("1.24"));
  expect(table((results) => results[0])).toEqual(recorded("2.4"));
});

test.each([
  ["int", []],
  ["long", []],
  ["short", ["kernel-arg"]],
])("where the versions differ, %s is wrong only if it is under both", async (type, rules) => {
  const files = {
    "k.cl": `__kernel void step(${type} x) { }`,
    "main.py":
      "import numpy as np, pyopencl as cl\ncl.Program(ctx, text).build().step(queue, (1,), None, np.int32(4) * 2)",
  };
  expect(await outcomeOf(files)).toMatchObject({ rules, verdict: expect.stringMatching(/^(checked|partly)$/) });
});
