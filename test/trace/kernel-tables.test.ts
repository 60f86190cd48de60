// Tables with a slot for each device and each input, which hold a few kernels many times.
import { expect, it } from "vitest";
import { openWorkspace } from "../support/workspace";

const kernels = `kernel void few(global float *data, float by) { data[0] *= by; }
  kernel void many(global float *data, float by) { data[0] += by; }`;

async function check(host: string) {
  const { alarms, verdicts, kernelGaps } = await openWorkspace({ "k.cl": kernels, "main.c": host });
  return {
    rules: alarms().map(({ rule }) => rule),
    gaps: kernelGaps().map(({ message }) => message),
    verdicts: verdicts(),
  };
}

const run = (slot: string, type: string) => `void run(int input, cl_mem b, ${type} by) {
  clSetKernelArg(${slot}, 0, sizeof b, &b); clSetKernelArg(${slot}, 1, sizeof by, &by); }`;
const make = 'few = clCreateKernel(p, "few", 0), many = clCreateKernel(p, "many", 0)';
const perDevice = `static cl_kernel **table; extern int device; int size(int);
  void start(void) { table = calloc(4, sizeof *table); for (int i = 0; i < 4; i++) table[i] = calloc(4096, sizeof(cl_kernel)); }`;

const hosts: Record<string, (type: string) => string> = {
  "filled with the same two kernels thousands of times": (type) => `static cl_kernel table[4096]; int size(int);
    void fill(cl_program p) { cl_kernel ${make};
      for (int i = 0; i < 4096; i++) { int n = size(i); ${"n = n * 3 + i; ".repeat(40)} table[i] = n < 9 ? few : many; } }
    ${run("table[input]", type)}`,
  "whose slots are released one by one": (type) => `${perDevice}
    void fill(cl_program p, int a, int b) { cl_kernel ${make}; table[device][a] = few; table[device][b] = many; }
    void release(int other) { for (int i = 0; i < 4096; i++) if (size(i)) { clReleaseKernel(table[other][i]); table[other][i] = 0; } }
    ${run("table[device][1]", type)}`,
  "that is cleared before it is filled again": (type) => `${perDevice}
    ${run("table[device][input]", type)}
    void fillAndRun(cl_program p, int input, cl_mem b, ${type} by) { cl_kernel ${make};
      table[device][0] = few; memset(table[device], 0, 4096 * sizeof(cl_kernel));
      if (size(1)) table[device][1] = few; else table[device][2] = many;
      run(input, b, by); }`,
};

const verdicts = { few: "checked", many: "checked" };

it.each(Object.entries(hosts))("follows a table %s", async (_, host) => {
  expect(await check(host("float"))).toEqual({ rules: [], gaps: [], verdicts });
  expect(await check(host("double"))).toEqual({ rules: ["kernel-arg"], gaps: [], verdicts });
});
