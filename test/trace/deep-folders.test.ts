// What the trace finds must not depend on where the workspace lies.
import { expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";

test.each([1, 60])("two branches on one condition go together, %i folders deep", async (depth) => {
  const folder = "folder/".repeat(depth);
  const workspace = await openWorkspace({
    [`${folder}k.cl`]: "__kernel void fine(float by) {}\n__kernel void coarse(long by) {}",
    [`${folder}main.c`]: `#include <CL/cl.h>
      void run(cl_program p, int width, int height, float small, cl_long large) {
        cl_kernel k = width - height > 8 ? clCreateKernel(p, "fine", 0) : clCreateKernel(p, "coarse", 0);
        if (width - height > 8) clSetKernelArg(k, 0, sizeof small, &small);
        else clSetKernelArg(k, 0, sizeof large, &large);
      }`,
  });
  expect([workspace.alarms(), workspace.verdicts()]).toEqual([[], { fine: "checked", coarse: "checked" }]);
});
