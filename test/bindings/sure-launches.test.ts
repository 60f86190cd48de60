// A parameter that nothing binds, where the launch or other code is not traced in full.
import { expect, test } from "vitest";
import { outcomeOf } from "../support/idioms";

const api = "#include <CL/cl.h>\n#define SET(k, i, v) clSetKernelArg(k, i, sizeof v, &v)\n";
const launch = (kernel: string): string => `clEnqueueTask(q, ${kernel}, 0, 0, 0);`;
const kernels = (more: string): Record<string, string> => ({
  "k.cl": `__kernel void step(int a${more}) { }\n__kernel void other(int a) { }`,
});

test("a kernel with arguments of its own is launched by one of the calls that may launch it", async () => {
  const host = (last: string): Record<string, string> => ({
    "main.c": `${api}cl_kernel current;
void useStep(cl_program p, int a) { current = clCreateKernel(p, "step", 0); SET(current, 0, a); ${last} }
void useOther(cl_program p, int a) { current = clCreateKernel(p, "other", 0); SET(current, 0, a); }
void go(cl_command_queue q) { ${launch("current")} }`,
  });
  expect(await outcomeOf({ ...kernels(""), ...host("") })).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcomeOf({ ...kernels(", int b"), ...host("") })).rules).toEqual(["unset-kernel-arg"]);
  const complete = await outcomeOf({ ...kernels(", int b"), ...host("if (a) SET(current, 1, a);") });
  expect(complete).toMatchObject({ rules: [], verdict: "checked" });
});

test("no other function binds to a kernel between its making and its launch", async () => {
  const make = 'kept = clCreateKernel(p, "step", 0);';
  const outcome = (here: string, elsewhere: string): ReturnType<typeof outcomeOf> =>
    outcomeOf({
      ...kernels(", int b"),
      "main.c": `${api}cl_kernel kept;
void init(cl_program p) { ${elsewhere} }
void go(cl_program p, cl_command_queue q, int a) { ${here} SET(kept, 0, a); ${launch("kept")} }
void tune(int b) { SET(lookUp(b), 1, b); }`,
    });
  expect((await outcome(make, "")).rules).toEqual(["unset-kernel-arg"]);
  expect(await outcome("", make)).toMatchObject({ rules: [], verdict: "partly" });
});
