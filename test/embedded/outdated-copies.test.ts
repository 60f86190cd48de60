// A header that a tool made from a kernel's file, and that the host builds.
import { expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";

const program = (parameters: string) =>
  `kernel void scale(${parameters}) { size_t i = get_global_id(0); float twice = 2 * by; twice += 1; twice -= 3; twice *= 4; all[i] = all[i] * twice; }`;
const usual = "global float *all, float by";

function workspaceWith(inCopy: string, inFile = usual, others = {}) {
  return openWorkspace({
    ...others,
    "scale.cl": program(inFile),
    "scale_cl.h": `static const char *text = "${program(inCopy)}";`,
    "main.c": `#include <CL/cl.h>
#include "scale_cl.h"
void run(cl_context c, float *host, size_t n, float by) {
  cl_mem b = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, 3 * n * sizeof(float), host, 0);
  cl_kernel k = clCreateKernel(clCreateProgramWithSource(c, 1, &text, 0, 0), "scale", 0);
  clSetKernelArg(k, 0, sizeof b, &b);
  clSetKernelArg(k, 1, sizeof by, &by);
}`,
  });
}

test("a copy that differs only in spacing costs nothing", async () => {
  const { verdicts, alarms } = await workspaceWith("global float* all,float /* gain */ by");
  expect([verdicts(), alarms()]).toEqual([{ scale: "checked" }, []]);
});

test("a copy with other parameters costs the verdict, and is named", async () => {
  const { verdicts, alarms, kernelGaps } = await workspaceWith("global float *all, double by");
  expect([verdicts(), alarms()]).toEqual([{ scale: "partly" }, []]);
  expect(kernelGaps()[0]?.message).toContain("`scale_cl.h` holds a copy of `scale` with other parameters");
});

test("a copy of a near namesake's file is not taken for an outdated one", async () => {
  const wide = "global float *all, double by";
  const { service } = await workspaceWith(wide, usual, { "wide.cl": program(wide) });
  const { kernels } = service.check();
  expect(kernels.some(({ parameters }) => parameters[0].bindings.length > 0)).toBe(true);
  expect(kernels.flatMap(({ gaps }) => gaps.map(({ cause }) => cause))).not.toContain("outdated-copy");
});

test("a fix to the kernel's parameters is offered, though it outdates the copy", async () => {
  const vectors = "global float3 *all, float by";
  const { service } = await workspaceWith(vectors, vectors);
  const [finding] = service.check().findings.filter(({ rule }) => rule === "buffer-element");
  const edited = service.fixesFor(finding).flatMap(({ edits }) => edits.map(({ place }) => place.source.path));
  expect(edited).toContainEqual(expect.stringContaining("scale.cl"));
});
