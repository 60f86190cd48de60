import { describe, expect, test } from "vitest";
import { fixAll } from "../../server/src/engine";
import { isSafe } from "../../server/src/model/finding";
import { openWorkspace } from "../support/workspace";
import { inCpp, inJocl, inPython, kernel, soleFinding } from "./support";
import { filesOf, tripleCases, triplesIn, valueCases } from "./value-cases";

test.each(valueCases)("$call in $file", async (valueCase) => {
  const { fixes, fixed } = await soleFinding(filesOf(valueCase));
  expect(fixes().map(isSafe)).toEqual([!valueCase.isUnsafe]);
  expect(await fixed()).toContain(valueCase.after);
});

test("setArg gets a vector in place of an array", async () => {
  const { fixed } = await soleFinding({
    ...kernel("float3 tint"),
    ...inCpp(`float w[3]; cl::Kernel(p, "step").setArg(0, w);`),
  });
  expect(await fixed()).toContain("setArg(0, cl_float3{{w[0], w[1], w[2]}})");
});

test("and in place of a library's vector", async () => {
  const { "main.cpp": text } = inCpp(`glm::vec3 w; cl::Kernel(p, "step").setArg(0, w);`);
  const { fixed } = await soleFinding({ ...kernel("float3 tint"), "main.cpp": `#include <glm/glm.hpp>\n${text}` });
  expect(await fixed()).toContain("setArg(0, cl_float3{{w[0], w[1], w[2]}})");
});

test.each([
  "float w[2]; clSetKernelArg(k, 0, sizeof w, w);",
  "float w[9]; clSetKernelArg(k, 0, 12, &w[3]);",
  "struct { float x, y, z; } w; clSetKernelArg(k, 0, 12, &w.x);",
])("no vector is made from %s", async (call) => {
  const { fixes } = await soleFinding(filesOf({ ...valueCases[0], parameter: "float3 tint", call }));
  expect(fixes()).toEqual([]);
});

describe("three values for each 3-vector", () => {
  test.each(tripleCases)("$body", async ({ body, after }) => {
    const { fixes, fixed } = await soleFinding(triplesIn(body));
    expect(fixes()).toMatchObject([
      { title: "Take float * for points, with vload3 and vstore3", safety: { kind: "unsafe" } },
    ]);
    const text = await fixed();
    expect(text).toContain("step(__global float *points)");
    expect(text).toContain(after);
  });

  test.each([
    "touch(&points[i]);",
    "touch(points + i);",
    "points[i].xy = 0;",
    "points[i++] += 1;",
    "float3 kept = (points[i] = 0);",
  ])("have no fix under %s", async (body) => expect((await soleFinding(triplesIn(body))).fixes()).toEqual([]));

  test("have no fix while another call binds whole vectors", async () => {
    const other = "std::vector<cl_float3> whole(n); k.setArg(0, cl::Buffer(whole.begin(), whole.end(), false));";
    expect((await soleFinding(triplesIn("points[i] = 0;", other))).fixes()).toEqual([]);
  });

  test("are fixed in a kernel that is written in a string", async () => {
    const { "main.py": text } = inPython(
      `rows = cl.Buffer(ctx, 1, hostbuf=np.zeros((9, 3), np.float32))\nprg.step(queue, (9,), None, rows)`,
    );
    const source = '"""\n__kernel void step(__global float3 *points) { points[get_global_id(0)].y = 1; }\n"""';
    const { fixed } = await soleFinding({ "main.py": text.replace('open("k.cl").read()', source) });
    expect(await fixed()).toContain("(__global float *points) { points[3 * get_global_id(0) + 1] = 1; }");
  });
});

test("a fix that uncovers another finding is offered, and so is that one's", async () => {
  const files = {
    "k.cl": "__kernel void step(__global float3 *points) { points[get_global_id(0)] *= 2; }",
    ...inJocl(`float[] flat = new float[3 * count];
Pointer data = Pointer.to(flat);
cl_mem points = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, (long) Sizeof.cl_float * flat.length, Pointer.to(data), null);
clSetKernelArg(k, 0, Sizeof.cl_mem, Pointer.to(points));`),
  };
  const { service } = await openWorkspace(files);
  const { applied } = await fixAll(service, { unsafe: true, findings: () => service.check().findings });
  expect(applied.map(({ finding }) => finding.rule).sort()).toEqual(["buffer-element", "host-pointer"]);
  expect(service.check().findings).toEqual([]);
});
