// Host code that binds a buffer of floats and an `int` to the kernel `step`, in some idiom of its language.
import { expect } from "vitest";
import type { Files } from "./fixes";
import { openWorkspace } from "./workspace";

export async function outcomeOf(files: Files, kernel = "step") {
  const workspace = await openWorkspace(files);
  return {
    rules: workspace.alarms().map(({ rule }) => rule),
    verdict: workspace.verdicts()[kernel],
    gaps: workspace.kernelGaps().map(({ message }) => message),
  };
}

const kernel = (element, scalar) => ({
  "k.cl": `__kernel void step(__global ${element} *p, ${scalar} n) { p[0] = n; }\n`,
});

/** The kernel is checked in full and found right; and with other parameters, each of them is found wrong. */
export async function expectFollowed(files: Files) {
  const right = await outcomeOf({ ...kernel("float", "int"), ...files });
  expect(right, JSON.stringify(right)).toEqual({ rules: [], verdict: "checked", gaps: [] });
  const { rules } = await outcomeOf({ ...kernel("double", "long"), ...files });
  expect([...new Set(rules)].sort()).toEqual(["buffer-element", "kernel-arg"]);
}

/** Nothing is reported under either list of parameters, and the kernel says that it was not checked in full. */
export async function expectDoubted(files: Files) {
  for (const scalar of ["int", "long"]) {
    const { rules, verdict } = await outcomeOf({ ...kernel("float", scalar), ...files });
    expect(rules).toEqual([]);
    expect(["partly", "not-checked"]).toContain(verdict);
  }
}
