// A kernel's file that the host includes, and that declares the variable which holds its text.
import { expect, test } from "vitest";
import { outcomeOf } from "../support/idioms";
import { openWorkspace } from "../support/workspace";

const main = `#include <CL/cl.h>\n#define AS_TEXT(...) #__VA_ARGS__\n#include "k.cl"
void run(int n) { const char *all = text; cl_program p = clCreateProgramWithSource(0, 1, &all, 0, 0);
  clSetKernelArg(clCreateKernel(p, "step", 0), 0, sizeof n, &n); }`;

test.each([
  "#ifndef K_CL\n#define K_CL\nstatic const char *const text = AS_TEXT(\n__kernel void step(TYPE n) { }\n);\n#endif",
  'const char *text = "__kernel void step(TYPE n)\\n"\n"{ }";',
])("reads the kernel in %j", async (file) => {
  const outcome = (type: string) => outcomeOf({ "k.cl": file.replace("TYPE", type), "main.c": main });
  expect(await outcome("int")).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome("long")).rules).toEqual(["kernel-arg"]);
});

test("a constant at the top of a plain kernel file is not its text", async () => {
  const file = '__constant char note[] = "start";\n__kernel void step(int n) { }';
  expect(await outcomeOf({ "k.cl": file, "main.c": main })).toMatchObject({ rules: [], verdict: "checked" });
});

test("each kernel is listed in a file that a tool turns into one string", async () => {
  const { verdicts } = await openWorkspace({
    "all.cl":
      'static const char *text = "\n#define N 4\n__kernel void first(int n) { }\n__kernel void second(int n) { }\n";\n',
  });
  expect(Object.keys(verdicts())).toEqual(["first", "second"]);
});
