// Edits that end a finding without fixing its fault must not pass.
import { expect, test } from "vitest";
import { isLoud, safe } from "../../server/src/model/finding";
import { openWorkspace, pathOf } from "../support/workspace";

async function verifies(files: Record<string, string>, name: string, from: string, to: string) {
  const { service } = await openWorkspace(files);
  const finding = service.check().findings.find(isLoud)!;
  const [source, start] = [service.source(pathOf(name))!, files[name].indexOf(from)];
  const edits = [{ place: { source, start, end: start + from.length }, text: to }];
  return service.verifies([{ finding, fix: { title: "", edits, safety: safe } }]);
}

const twins = {
  "k.cl": "typedef struct { int id; long stamp; } Entry;\n__kernel void k(__global Entry *e) { e[1].stamp = 0; }",
  "entry.h": "#include <stdint.h>\ntypedef struct { int id; short stamp; } Entry;",
  "opencl-layout.json": '{ "rules": { "not-checked": "off" } }',
};

test.each([
  ["short stamp", "int64_t stamp", true],
  ["short stamp", "Missing stamp", false],
  ["short stamp", "long stamp", false],
  ["int id; short stamp; } Entry", "double x; } Other", false],
])("a twin's `%s` as `%s`: %s", async (from, to, passes) => {
  expect(await verifies(twins, "entry.h", from, to)).toBe(passes);
});

const calls = {
  "k.cl": "__kernel void k(long wide, long other) {}",
  "main.c": `#include <CL/cl.h>\nvoid run(cl_program p, int a, cl_long b, long c) { cl_kernel k = clCreateKernel(p, "k", 0);
    clSetKernelArg(k, 0, sizeof a, &a); clSetKernelArg(k, 1, sizeof c, &c); }`,
};

test.each([
  ["sizeof a, &a", "sizeof b, &b", true],
  ["k, 0, sizeof a", "k, next(), sizeof a", false],
  ["a, &a); clSetKernelArg(k, 1, sizeof c, &c", "b, &b); clSetKernelArg(k, 1, sizeof a, &a", false],
])("a call's `%s` as `%s`: %s", async (from, to, passes) => {
  expect(await verifies(calls, "main.c", from, to)).toBe(passes);
});
