import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesOf, tripleCases, triplesIn, valueCases } from "../signatures/value-cases";
import { fixed } from "../support/fixes";
import { folderWith } from "../support/folder";
import { runOnPocl } from "../support/pocl";

test.each(tripleCases)("after the fix, $body steps over the host's triples", async ({ body, gives }) => {
  const source = (await fixed(triplesIn(body), "Take float *")).files["k.cl"].replace("step", "k");
  const points = Float32Array.of(1, 2, 3, 4, 5, 6, -1, -1);
  runOnPocl({ source, buffers: [points], workItems: 2 });
  expect([...points]).toEqual([...gives, -1, -1]);
});

/** Stands in for the driver, and prints the size and the values that it is sent. */
const driver = `#include <stdio.h>
cl_kernel clCreateKernel(cl_program p, const char *name, cl_int *status) { return 0; }
cl_int clSetKernelArg(cl_kernel k, cl_uint index, size_t size, const void *value) {
    const float *lanes = (const float *)value;
    if (size == 8) printf("8 %d", (int)*(const cl_long *)value);
    else printf("%d %g %g %g", (int)size, lanes[0], lanes[1], lanes[2]);
    return 0;
}
int main(void) { run(0); return 0; }\n`;

test.each(valueCases)("after the fix, $call in $file sends the kernel's type", async (valueCase) => {
  const { file, sends } = valueCase;
  const folder = folderWith({ [file]: (await fixed(filesOf(valueCase), "Pass")).files[file] + driver });
  const options = ["-DCL_TARGET_OPENCL_VERSION=120", "-pedantic-errors", "-O1", "-o", "program", file];
  execFileSync(file.endsWith(".c") ? "gcc" : "g++", options, { cwd: folder });
  expect(execFileSync(join(folder, "program"), { encoding: "utf8" })).toBe(
    [sends.length > 1 ? 16 : 8, ...sends].join(" "),
  );
});
