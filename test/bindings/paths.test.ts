// Lists of arguments that branches put together, against kernels whose parameters differ between builds or copies.
import { describe, expect, test } from "vitest";
import { outcomeOf } from "../support/idioms";
import { openWorkspace } from "../support/workspace";

const api = "#include <CL/cl.h>\n#define SET(i, v) clSetKernelArg(k, i, sizeof v, &v)\n";

describe("a switch that the host sets, and that puts a parameter in front", () => {
  const host = `${api}void run(cl_program p, int traces, cl_mem log, cl_mem data, int count, float scale, int passes) {
  char options[40] = ""; load("k.cl"); if (traces) strcat(options, "-DTRACE"); clBuildProgram(p, 0, 0, options, 0, 0);
  cl_kernel k = clCreateKernel(p, "step", 0);
  for (int pass = 0; pass < 2; pass++) {
    int at = 0; if (traces) SET(at++, log);
    SET(at++, count); SET(at++, scale); SET(at++, data); clEnqueueTask(0, k, 0, 0, 0);
  } }`;
  const inList = (rest: string): string =>
    `__kernel void step(\n#ifdef TRACE\n__global int *log,\n#endif\n${rest}) { }`;
  const inMacro = (rest: string): string =>
    `#ifdef TRACE\n#define LOG __global int *log,\n#else\n#define LOG\n#endif\n__kernel void step(LOG ${rest}) { }`;

  describe.each([inList, inMacro])("%#", (write) => {
    test.each([
      ["int count, float scale, __global float *data", []],
      ["int count, __global float *data", ["kernel-arg"]],
      ["int count, long scale, __global float *data", ["kernel-arg"]],
      ["int count, float scale, __global float *data, int extra", ["unset-kernel-arg"]],
    ])("%s", async (rest, rules) => {
      expect(await outcomeOf({ "k.cl": write(rest), "main.c": host })).toMatchObject({ rules, verdict: "partly" });
    });
  });

  test("is left open if it has more values than on and off", async () => {
    const code = inList("int count, long scale, __global float *data").replace("ifdef TRACE", "if TRACE > 1");
    expect(await outcomeOf({ "k.cl": code, "main.c": host })).toMatchObject({ rules: [], verdict: "partly" });
  });
});

test.each([
  ["float scale, int count", []],
  ["float scale", ["kernel-arg"]],
])("each branch of the host's must suit one of a kernel's two heads: %s", async (second, rules) => {
  const outcome = await outcomeOf({
    "k.cl": `#ifdef WIDE\n__kernel void step(long total, long count) { }\n#else\n__kernel void step(${second}) { }\n#endif`,
    "main.c": `${api}void run(cl_program p, int isWide, cl_long total, float scale, int count) {
  clBuildProgram(p, 0, 0, isWide ? "-DWIDE" : "", 0, 0); cl_kernel k = clCreateKernel(p, "step", 0);
  if (isWide) { SET(0, total); SET(1, total); } else { SET(0, scale); SET(1, count); } }`,
  });
  expect(outcome).toMatchObject({ rules, verdict: "partly" });
});

test("functions that each bind for another copy of a kernel are not one list", async () => {
  const rulesWith = async (last: string): Promise<string[]> => {
    const workspace = await openWorkspace({
      "a.cl": "__kernel void step(int a, int b, float c) { }",
      "b.cl": `__kernel void step(float x, float y, ${last} z) { }`,
      "main.c": `${api}cl_kernel k; void make(cl_program p) { k = clCreateKernel(p, "step", 0); }
void first(int a, int b, float c) { SET(0, a); SET(1, b); SET(2, c); }
void second(float x, float y, int z) { SET(0, x); SET(1, y); SET(2, z); }`,
    });
    expect(workspace.service.check().bindings).toEqual({ total: 6, resolved: 6 });
    return workspace.alarms().map(({ rule }) => rule);
  };
  expect(await rulesWith("int")).toEqual([]);
  expect(await rulesWith("float")).toEqual(["kernel-arg"]);
});

test("a copy must be served if its file has another kernel that the host binds", async () => {
  const rulesWith = async (other: string): Promise<string[]> => {
    const workspace = await openWorkspace({
      "a.cl": "__kernel void step(int rows, int columns, int depth) { }",
      "b.cl": `__kernel void step(int rows, int columns) { }\n${other}`,
      "c.cl": other === "" ? "__kernel void clear(int n) { }" : "",
      "main.c": `${api}void clear(cl_program p, int n) { cl_kernel k = clCreateKernel(p, "clear", 0); SET(0, n); }
void run(cl_program p, int n) { cl_kernel k = clCreateKernel(p, "step", 0); SET(0, n); SET(1, n); SET(2, n); }`,
    });
    return workspace.alarms().map(({ rule }) => rule);
  };
  expect(await rulesWith("")).toEqual([]);
  expect(await rulesWith("__kernel void clear(int n) { }")).toEqual(["kernel-arg"]);
});

test("a list for one of several kernels is completed by the arguments that each got when it was made", async () => {
  const outcome = (type: string): ReturnType<typeof outcomeOf> =>
    outcomeOf({
      "k.cl": `__kernel void step(int rows, int mask, ${type} depth) { }\n__kernel void flat(int rows, int mask, int depth) { }`,
      "main.c": `${api}cl_kernel k;
void make(cl_program p, int isFlat, int mask) { k = clCreateKernel(p, isFlat ? "flat" : "step", 0); SET(1, mask); }
void run(int rows, int depth) { SET(0, rows); SET(2, depth); }`,
    });
  expect(await outcome("int")).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome("long")).rules).toEqual(["kernel-arg"]);
});

test("a copy whose later parameters depend on the build is no nearer for that", async () => {
  const rest = "int b, int c, int d, int e, int f, int g";
  const workspace = await openWorkspace({
    "a.cl": `__kernel void step(int a, ${rest}) { }`,
    "b.cl": `__kernel void step(__global int *a,\n#ifdef MORE\nint more,\n#endif\n${rest}) { }`,
    "main.c": `${api}void run(cl_program p, int n) { cl_kernel k = clCreateKernel(p, "step", 0); SET(0, n); }`,
  });
  expect([workspace.alarms(), workspace.service.check().bindings]).toEqual([[], { total: 1, resolved: 1 }]);
});

test("a list that suits none of its kernels goes to the one that no list suits", async () => {
  const rulesWith = async (last: string, other: string): Promise<string[]> => {
    const workspace = await openWorkspace({
      "k.cl": `__kernel void step(int a, float b, ${last} c) { }\n__kernel void other(${other} u, float v, int w) { }`,
      "main.c": `${api}cl_kernel k;
void make(cl_program p, int isOther) { k = clCreateKernel(p, isOther ? "other" : "step", 0); }
void first(int rows, float gain, int depth) { SET(0, rows); SET(1, gain); SET(2, depth); }
void second(${other === "int" ? other : "cl_mem"} data, float gain, int depth) { SET(0, data); SET(1, gain); SET(2, depth); }`,
    });
    expect(workspace.service.check().bindings).toEqual({ total: 6, resolved: 6 });
    return workspace.alarms().map(({ rule }) => rule);
  };
  expect(await rulesWith("int", "__global float *")).toEqual([]);
  expect(await rulesWith("long", "__global float *")).toEqual(["kernel-arg"]);
  expect(await rulesWith("long", "int")).toEqual([]);
});

test("a list with one wrong type is not taken to lack an argument of a longer copy", async () => {
  const workspace = await openWorkspace({
    "a.cl": "__kernel void step(int a, float b, int c) { }",
    "b.cl": "__kernel void step(int rows, float gain, int columns, int depth) { }",
    "main.c": `${api}void run(cl_program p, int rows, int columns, int depth) { cl_kernel k = clCreateKernel(p, "step", 0);
  SET(0, rows); SET(1, columns); SET(2, depth); clEnqueueTask(0, k, 0, 0, 0); }`,
  });
  expect(workspace.alarms().map(({ message }) => message)).toEqual([expect.stringContaining("the bits of `int`")]);
});
