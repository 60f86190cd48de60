// What the rules on buffers and images say will happen, does happen on PoCL.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { folderWith } from "../support/folder";

const python = process.env.PYTHON ?? "python3";
let seen: Record<string, unknown> = {};

beforeAll(() => {
  const lines = execFileSync(python, ["test/support/memory-probe.py", "Portable"], { encoding: "utf8" });
  seen = Object.assign(
    {},
    ...lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
});

test("a kernel writes past a short buffer, and into the next local array", () => {
  expect(seen["kernel overruns buffer"]).toBe(16);
  expect(seen["local overrun"]).toBeLessThan(64);
});

test("a copy past the end of a buffer is refused with CL_INVALID_VALUE", () => {
  expect(seen["download overruns buffer"]).toEqual({ error: -30 });
});

test("a uchar3 pointer steps by four bytes", () => {
  expect(seen["second uchar3"]).toBe(4);
});

test("an image's pixels are garbage through the function for another kind of number", () => {
  expect(seen["float 3 read as float"]).toEqual([3]);
  for (const probe of [
    "uint 3 read as float",
    "float 3 read as uint",
    "float 3 written to uint",
    "uint 3 written to float",
  ])
    expect(seen[probe], probe).toEqual([expect.toSatisfy((value) => value !== 3)]);
  expect(seen["unorm 200 read as uint"]).toEqual([expect.toSatisfy((value) => value !== 200)]);
});

test("the other signedness reads the same bits", () => {
  expect([seen["uchar 200 read as int"], seen["char -56 read as uint"]]).toEqual([[200], [-56]]);
});

test("PoCL lets a kernel ignore a memory object's flags", () => {
  expect([seen["read-only written"], seen["write-only read"], seen["write-only image read"]]).toEqual([6, 6, [3]]);
});

test("null is refused for an image", () => {
  expect(seen["null image"]).toHaveProperty("error");
});

test("the driver runs past a short host array", () => {
  const folder = folderWith({
    "main.c": `#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>
int main(int count, char **args) {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  return !clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 256, calloc(atoi(args[1]), 1), NULL);
}`,
  });
  const program = join(folder, "main");
  execFileSync("gcc", ["-fsanitize=address", join(folder, "main.c"), "-o", program, "-lOpenCL"]);
  const env = { ...process.env, ASAN_OPTIONS: "detect_leaks=0:symbolize=0" };
  expect(spawnSync(program, ["256"], { env }).status).toBe(0);
  expect(spawnSync(program, ["64"], { env, encoding: "utf8" }).stderr).toContain("heap-buffer-overflow");
});

test("PyOpenCL uploads an array in the order in which it lies in memory", () => {
  const script = `
import numpy as np, pyopencl as cl
context = cl.create_some_context(interactive=False)
grid = np.arange(6, dtype=np.int32).reshape(3, 2).T
for array in grid, grid.astype(np.int32), grid.copy(order="C"):
    buffer, flat = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array), np.empty(6, np.int32)
    cl.enqueue_copy(cl.CommandQueue(context), flat, buffer)
    print(flat.tolist() == grid.ravel().tolist())`;
  expect(execFileSync(python, ["-c", script], { encoding: "utf8" })).toBe("False\nFalse\nTrue\n");
});
