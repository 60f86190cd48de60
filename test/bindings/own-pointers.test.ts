// Pointer members, and elements, that a kernel gives a meaning of its own.
import { expect, test } from "vitest";
import { outcomeOf } from "../support/idioms";
import { openWorkspace } from "../support/workspace";

test("a pointer member that the kernel points at an argument is only advised against", async () => {
  const severitiesWith = async (statement: string): Promise<string[]> => {
    const workspace = await openWorkspace({
      "k.cl": `typedef struct { long width; __global float *rows; } Plane;
__kernel void step(Plane plane, __global float *data) { ${statement} plane.rows[plane.width] = 1; }`,
      "main.c": `#include <CL/cl.h>
typedef struct { cl_long width; float *rows; } Plane;
void run(cl_program p, Plane plane) { clSetKernelArg(clCreateKernel(p, "step", 0), 0, sizeof plane, &plane); }`,
    });
    return workspace.findings().flatMap(({ rule, severity }) => (rule === "nonportable-field" ? severity : []));
  };
  expect(await severitiesWith("plane.rows = data;")).toEqual(["info"]);
  expect(await severitiesWith("plane.rows = plane.rows + 1;")).toEqual(["warning"]);
});

const filledWith = (type: string, size: string): Record<string, string> => ({
  "main.c": `#include <CL/cl.h>
void run(cl_context ctx, cl_program p) { ${type} data[4] = {1};
  cl_mem b = clCreateBuffer(ctx, CL_MEM_COPY_HOST_PTR, ${size}, data, 0);
  clSetKernelArg(clCreateKernel(p, "step", 0), 0, sizeof b, &b); }`,
});

test("a kernel that reinterprets only some elements of another type is not called checked", async () => {
  const outcome = (body: string): ReturnType<typeof outcomeOf> =>
    outcomeOf({ "k.cl": `__kernel void step(__global int *p) { ${body} }`, ...filledWith("float", "sizeof data") });
  expect(await outcome("p[0] = as_int(1.0f);")).toMatchObject({ rules: [], verdict: "checked" });
  expect(await outcome("p[0] = as_int(1.0f); p[1] = 2;")).toMatchObject({ rules: [], verdict: "partly" });
});

test("one byte of a wider flag fills a `bool`", async () => {
  const outcome = (size: string): ReturnType<typeof outcomeOf> =>
    outcomeOf({ "k.cl": "__kernel void step(__global bool *p) { *p = 0; }", ...filledWith("cl_bool", size) });
  expect(await outcome("1")).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome("sizeof data")).rules).toEqual(["buffer-element"]);
});

test("wider integers that are only tested for equality cost the verdict, and raise no alarm", async () => {
  const outcome = async (body: string): Promise<string[]> => {
    const kernel = `__kernel void step(__global long *p) { ${body} }`;
    const { alarms, verdicts } = await openWorkspace({ "k.cl": kernel, ...filledWith("int", "sizeof data") });
    return [...alarms().map(({ rule }) => rule), String(verdicts().step)];
  };
  expect(await outcome('if (p[0] != p[1]) printf("differ");')).toEqual(["partly"]);
  expect(await outcome('if (p[0] < p[1]) printf("less");')).toEqual(["buffer-element", "checked"]);
  expect(await outcome('if (p[0] == 7) printf("seven");')).toEqual(["buffer-element", "checked"]);
  expect(await outcome("if (p[0] != p[1]) p[0]++;")).toEqual(["buffer-element", "checked"]);
});
