import { expect } from "vitest";
import { openWorkspace } from "../support/workspace";

/** `narrow` takes two ints, `wide` an int and a long, and `triple` three ints. */
const kernels = `__kernel void narrow(int a, int b) {}
__kernel void wide(int a, long b) {}
__kernel void triple(int a, int b, int c) {}`;

const prologue =
  "#include <CL/cl.h>\n#define SET(k, i, v) clSetKernelArg(k, i, sizeof v, &v)\n#define RUN(k) clEnqueueTask(0, k, 0, 0, 0)\n#define MAKE(name) clCreateKernel(0, name, 0)\n";

/**
 * Expects an error or warning on just the lines that end in `// ! RULE`, and these verdicts, so that giving up fails.
 * Each C or C++ source gets macros for the API.
 */
export async function expectTraced(files: Record<string, string>, verdicts: Record<string, string>) {
  const sources = Object.entries(files).map(
    ([name, text]) => [name, /\.c(pp)?$/.test(name) ? prologue + text : text] as const,
  );
  const workspace = await openWorkspace({ "k.cl": kernels, ...Object.fromEntries(sources) });
  const wanted = sources.flatMap(([file, text]) =>
    text
      .split("\n")
      .flatMap((line, index) => (/\/\/ ! /.test(line) ? `${file}:${index + 1} ${line.split("// ! ")[1]}` : [])),
  );
  const alarms = workspace.alarms();
  const report = workspace.service.check();
  const told = [
    ...alarms.map(({ message }) => message),
    ...report.kernels.flatMap(({ name, gaps }) => gaps.map(({ reason }) => `${name}: ${reason}`)),
  ].join("\n");
  expect([...new Set(alarms.map(({ file, line, rule }) => `${file}:${line} ${rule}`))].sort(), told).toEqual(
    wanted.sort(),
  );
  expect(Object.fromEntries(report.kernels.map(({ name, status }) => [name, status])), told).toMatchObject(verdicts);
  return report;
}

/** The body of a function with an `int i`, a `cl_long l`, and two values that are not known. */
export const inFunction = (body: string, before = "") => ({
  "main.c": `${before}\nvoid run(int x, int y) {\nint i = 1; cl_long l = 2;\n${body}\n}`,
});
