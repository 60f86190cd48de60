import { expect, test, vi } from "vitest";
import { fixAll } from "../../server/src/engine/fix-all";
import { safe, safeUnless, type Finding, type Fix } from "../../server/src/model/finding";
import { textAt } from "../../server/src/base/source";
import type { Service } from "../../server/src/engine/service-api";
import { openWorkspace } from "../support/workspace";

/** Each capital letter is a finding. `fixesOf` gives the letter's fixes, as replacement texts; `!` marks an unsafe one. */
async function fixLetters(text: string, unsafe: boolean, fixesOf: (letter: string, text: string) => string[]) {
  let source = { path: "/a.cl", text };
  const findings = () =>
    [...source.text.matchAll(/[A-Z]/g)].map(
      ({ index }) =>
        ({ severity: "error", related: [], place: { source, start: index, end: index + 1 } }) as unknown as Finding,
    );
  const service = {
    setOpenText: async (path: string, text: string) => void (source = { path, text }),
    verifies: () => true,
    proposalsFor: ({ place }: Finding): Fix[] =>
      fixesOf(textAt(place), source.text).map((text) => ({
        title: text,
        edits: [{ place, text }],
        safety: safeUnless(text.includes("!") ? [{ reason: "why" }] : []),
      })),
  };
  const { withheld } = await fixAll(service as unknown as Service, { unsafe, findings });
  return [source.text, withheld.length];
}

test("an unsafe fix waits for permission, and never beats a safe one", async () => {
  const fixesOf = (letter: string) => (letter === "A" ? ["a!"] : ["b!", "b"]);
  expect(await fixLetters("A B", false, fixesOf)).toEqual(["A b", 1]);
  expect(await fixLetters("A B", true, fixesOf)).toEqual(["a! b", 0]);
});

test("a later round takes what an earlier fix made possible", async () => {
  const fixesOf = (letter: string, text: string) =>
    letter === "A" && text.includes("B") ? [] : [letter.toLowerCase()];
  expect(await fixLetters("A B", false, fixesOf)).toEqual(["a b", 0]);
});

test("fixes that undo each other do not run for ever", async () => {
  expect(await fixLetters("A", false, (letter) => [letter === "A" ? "B" : "A"])).toEqual(["A", 0]);
});

/** One finding in each of 64 files. Its first proposal is `first`, and `bad` does not verify. */
async function fixFiles(first: (index: number) => string) {
  const texts = new Map(Array.from({ length: 64 }, (_, index) => [`/${index}`, "A"]));
  let verifications = 0;
  const findings = () =>
    [...texts].flatMap(([path, text]) =>
      text === "A" ? { severity: "error", related: [], place: { source: { path, text }, start: 0, end: 1 } } : [],
    ) as unknown as Finding[];
  const service = {
    setOpenText: async (path: string, text: string) => void texts.set(path, text),
    proposalsFor: ({ place }: Finding): Fix[] =>
      [first(Number(place.source.path.slice(1))), "second"].map((text) => ({
        safety: safe,
        title: text,
        edits: [{ place, text }],
      })),
    verifies: (entries: { fix: Fix }[]) => (verifications++, entries.every(({ fix }) => fix.title !== "bad")),
  };
  await fixAll(service as unknown as Service, { unsafe: false, findings });
  return { texts: [...texts.values()], verifications };
}

test("fixes in different files are verified together", async () => {
  expect(await fixFiles(() => "good")).toEqual({ texts: Array(64).fill("good"), verifications: 1 });
});

test("a proposal that fails is found by halving, and gives way to the next", async () => {
  const { texts, verifications } = await fixFiles((index) => (index === 20 ? "bad" : "good"));
  expect(texts).toEqual(Array(64).fill("good").with(20, "second"));
  expect(verifications).toBeLessThan(20);
});

test("fixes that add a typedef take turns", async () => {
  expect((await fixFiles((index) => (index < 3 ? "typedef" : "good"))).verifications).toBe(3);
});

/** Fixes a workspace in memory, and counts the verifications. */
async function fixWorkspace(files: Record<string, string>) {
  const { service, alarms } = await openWorkspace(files);
  const verifies = vi.spyOn(service, "verifies");
  const { applied, changes } = await fixAll(service, { unsafe: true, findings: () => service.check().findings });
  const text = changes.map(({ after }) => after).join("");
  return { fixes: applied.length, verifications: verifies.mock.calls.length, left: alarms(), text };
}

const times = (count: number, write: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => write(index)).join("");

test("independent fixes in one file are verified together", async () => {
  const kernel = (at: number) =>
    `typedef struct { float m; float4 p; } Item${at};\n__kernel void k${at}(__global Item${at} *a) { a->p *= a->m; }\n`;
  const host = (at: number) => `typedef struct { cl_float m; cl_float p[4]; } Item${at};\n`;
  const files = { "a.cl": times(12, kernel), "a.c": `#include <CL/cl.h>\n${times(12, host)}` };
  expect(await fixWorkspace(files)).toMatchObject({ fixes: 12, verifications: 1, left: [] });
});

test("a struct waits for the fix of one that it holds", async () => {
  const outer = "typedef struct { Inner inner; int tail[4]; } Outer;\n";
  const { fixes, left, text } = await fixWorkspace({
    "a.cl": `typedef struct { float m; float4 p; } Inner;\n${outer}
__kernel void k(__global Inner *a, __global Outer *b) { a->p *= b->inner.m * b->tail[0]; }\n`,
    "a.c": `#include <CL/cl.h>\ntypedef struct { cl_float m; cl_float p[4]; } Inner;\n${outer}`,
  });
  expect([fixes, left, text.endsWith(outer)]).toEqual([1, [], true]);
});

test("two fixes do not declare one name", async () => {
  const { left, text } = await fixWorkspace({
    "a.cl": "__kernel void k(__global float *out, float x,\n float y) { *out = x * y; }\n",
    "a.c": `#include <CL/cl.h>
struct Scale { double by; };
void run(cl_program program, cl_mem out, struct Scale a, struct Scale b) {
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clSetKernelArg(kernel, 1, sizeof a.by, &a.by);
    clSetKernelArg(kernel, 2, sizeof b.by, &b.by);
}\n`,
  });
  expect([left, new Set(text.match(/by_arg\w* =/g)).size]).toEqual([[], 2]);
});
