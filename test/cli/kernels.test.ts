import { appendFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith } from "../support/folder";
import { cli, cliJson, statusesOf } from "./run";

const host = `#include <CL/cl.h>
void run(cl_program program, cl_command_queue queue, cl_context context, int radius, size_t size) {
    cl_mem image = clCreateBuffer(context, 0, size * sizeof(float), 0, 0); cl_kernel blur = clCreateKernel(program, "blur", 0);
    clSetKernelArg(blur, 0, sizeof image, &image);
    clSetKernelArg(blur, 1, sizeof radius, &radius);
    clEnqueueNDRangeKernel(queue, blur, 1, 0, &size, 0, 0, 0, 0);
}
`;
const program = {
  "blur.cl": "__kernel void blur(__global float *image, int radius) {}\n",
  "spare.cl": "\n__kernel void spare(int count) {}\n",
  "main.c": host,
};
/** The type of `radius` is declared in a header that is not there. */
const vague = host.replace("int radius", "Radius radius");

test("text gives each parameter's host lines, the launches and the gaps", async () => {
  const { status, stdout } = await cli(folderWith(program), "kernels");
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^blur\.cl:1:15: blur: checked\n {3}0 .*float \*image +checked +main\.c:4\n {3}1 {2}int radius +checked +main\.c:5\n {2}launched at main\.c:6\n\n/,
  );
  expect(stdout).toMatch(
    /^spare\.cl:2:15: spare: not checked\n.*count +not checked +no binding was found\n.*\n {2}gap: .*no host code/m,
  );
  expect(stdout).toMatch(/\n1 of 2 kernels checked\.\n$/);
});

test("JSON keeps the contract, and is what check prints under the same key", async () => {
  const folder = folderWith(program);
  const listed = await cliJson(folder, "kernels");
  expect(listed).toEqual({ kernels: (await cliJson(folder, "check")).kernels });
  expect(listed.kernels).toMatchObject([
    {
      name: "blur",
      file: "blur.cl",
      line: 1,
      status: "checked",
      parameters: [
        { name: "image" },
        { name: "radius", type: "int", status: "checked", bindings: [{ file: "main.c", line: 5 }] },
      ],
      launches: [{ file: "main.c", line: 6 }],
    },
    {
      name: "spare",
      status: "not-checked",
      reason: expect.stringContaining("no host code"),
      gaps: [{ cause: "no-host" }],
    },
  ]);
  expect(listed.kernels[0]).not.toHaveProperty("reason");
});

test("a path or a name selects kernels, and a wrong name is an error", async () => {
  const folder = folderWith(program);
  expect((await cliJson(folder, "kernels main.c")).kernels).toMatchObject([{ name: "blur" }]);
  expect((await cliJson(folder, "kernels --kernel spare")).kernels).toMatchObject([{ name: "spare" }]);
  expect(await cli(folder, "kernels --kernel blurr")).toMatchObject({
    status: 2,
    stderr: "opencl-layout: there is no kernel `blurr`. The kernels are blur, spare\n",
  });
});

test("check ends with the count, and --strict fails on the kernels in its paths", async () => {
  const folder = folderWith(program);
  expect((await cli(folder, "check --strict")).stdout).toMatch(/\n1 of 2 kernels checked\.\n$/);
  expect(await statusesOf(folder, "check", "check --strict", "check --strict blur.cl")).toEqual([0, 1, 0]);
});

test("a suppression comment lets a kernel pass --strict, and switching the rule off does not", async () => {
  const comment = { "spare.cl": `// opencl-layout-ignore not-checked: run from a script${program["spare.cl"]}` };
  const off = { "opencl-layout.json": '{"rules": {"not-checked": "off"}}' };
  expect(await statusesOf(folderWith({ ...program, ...comment }), "check --strict")).toEqual([0]);
  expect(await statusesOf(folderWith({ ...program, ...off }), "check --strict")).toEqual([1]);
});

test("a baseline holds today's unchecked kernels, but not a new one, nor one that gets worse", async () => {
  const folder = folderWith({ ...program, "main.c": vague, "opencl-layout.json": '{"baseline": "old.json"}' });
  expect(await statusesOf(folder, "check --write-baseline")).toEqual([0]);
  const { status, stdout } = await cli(folder, "check --strict");
  expect([status, stdout]).toEqual([
    0,
    expect.stringContaining("excuses 2 unchecked kernels.\n0 of 2 kernels checked, 1 partly."),
  ]);
  expect(stdout).not.toContain("[not-checked]");

  writeFileSync(`${folder}/main.c`, vague.replace("image, &image", "other, &other"));
  expect(await statusesOf(folder, "check --strict")).toEqual([1]);
  writeFileSync(`${folder}/main.c`, host);
  expect(await cliJson(folder, "check --strict")).toMatchObject({
    findings: [],
    baseline: { stale: [{ kernel: "blur" }] },
  });
  appendFileSync(`${folder}/spare.cl`, "__kernel void more(int count) {}\n");
  expect(await cli(folder, "check --strict")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("1 kernel, `more`,"),
  });
});
