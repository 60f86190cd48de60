// Buffers that no copy gives a type, and that only kernels fill and read.
import { expect, test } from "vitest";
import { outcomeOf } from "../support/idioms";

const host = (size: string): string => `#include <CL/cl.h>
#define USE(name) clSetKernelArg(clCreateKernel(p, name, 0), 0, sizeof shared, &shared)
void run(cl_context ctx, cl_program p, size_t n) {
  cl_mem shared = clCreateBuffer(ctx, CL_MEM_READ_WRITE, ${size}, 0, 0);
  USE("step");
  USE("first");
  USE("second");
}`;
const kernel = (name: string, element: string, body: string): string =>
  `__kernel void ${name}(__global ${element} *p) { ${body} }\n`;
const [reads, writes, both] = ["if (p[1] > 0) return;", "p[1] = 1;", "p[1] += 1;"];

const outcome = (size: string, own: string, ...others: string[]): ReturnType<typeof outcomeOf> =>
  outcomeOf({
    "main.c": host(size),
    "k.cl":
      kernel("step", "float", own) +
      ["first", "second"].map((name, at) => kernel(name, others[at] ? "int" : "void", others[at] ?? "")).join(""),
  });

test.each([
  ["reads what another writes", "n * sizeof(int)", reads, [writes]],
  ["is the only one to write", "n * sizeof(int)", both, [reads]],
  ["is outvoted by two others", "n", reads, [writes, reads]],
])("a kernel that takes other numbers and %s is at fault", async (_, size, own, others) => {
  expect((await outcome(size, own, ...others)).rules).toEqual(["buffer-element"]);
});

test.each([
  ["may use the buffer as scratch memory", "n * sizeof(int)", both, [both]],
  ["may only clear it", "n * sizeof(int)", writes, [both]],
  ["has only one other against it", "n", reads, [writes]],
])("one that %s only loses its verdict", async (_, size, own, others) => {
  expect(await outcome(size, own, ...others)).toMatchObject({ rules: [], verdict: "partly" });
});

test("one that reads the bits is right", async () => {
  const found = await outcome("n * sizeof(int)", "if (as_int(p[1]) > 0) return;", writes);
  expect(found).toMatchObject({ rules: [], verdict: "checked" });
});

test("one that takes floats as integers may only move them", async () => {
  const found = await outcomeOf({
    "main.c": host("n * sizeof(float)"),
    "k.cl": kernel("step", "int", reads) + kernel("first", "float", writes) + kernel("second", "float", reads),
  });
  expect(found).toMatchObject({ rules: [], verdict: "partly" });
});
