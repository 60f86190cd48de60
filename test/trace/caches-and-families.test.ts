// Kernels that come from a cache or a framework, and kernels of which the trace knows only that one of them is meant.
import { expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";
import { expectTraced } from "./traced";

const both = { narrow: "checked", wide: "checked" };

test("a kernel from a cache is the one that would have been made", async () => {
  const main = `#include <vector>
struct Pool { std::vector<cl_kernel> all; int find(const char *name);
  void get(const char *name, cl_kernel *out) {
    int at = find(name);
    if (at >= 0) *out = all[at]; else { all.push_back(MAKE(name)); *out = all.back(); }
  } };
struct App { Pool *pool; cl_kernel first, second; void make(); void run(int i, cl_long l); };
void App::make() { pool->get("narrow", &first); pool->get("wide", &second); }
void App::run(int i, cl_long l) {
  SET(first, 0, i); SET(first, 1, i); RUN(first);
  SET(second, 0, i);
  SET(second, 1, i); // ! kernel-arg
  RUN(second);
}`;
  await expectTraced({ "main.cpp": main }, both);
});

test("a function that chooses the names itself keeps both kernels", async () => {
  const main = `cl_kernel slow; void make(void) { slow = MAKE("narrow"); }
void run(int fast, int i, cl_long l) {
  cl_kernel k = slow; if (fast) k = MAKE("wide");
  SET(k, 0, i); if (fast) SET(k, 1, l); else SET(k, 1, i); RUN(k);
}`;
  await expectTraced({ "main.c": main }, both);
});

test("an object that a framework hands back holds what was stored in it", async () => {
  const main = `typedef struct { cl_kernel kernel; } Private;
void setup(void *task) { Private *own = PRIVATE_OF(task); own->kernel = MAKE("wide"); }
void run(void *task, int i) { Private *own = PRIVATE_OF(task);
  SET(own->kernel, 0, i);
  SET(own->kernel, 1, i); // ! kernel-arg
}`;
  await expectTraced({ "main.c": main }, { wide: "checked" });
});

test("clearing a table does not mix up its rows", async () => {
  const main = `struct { const char *name; cl_kernel kernel; } rows[] = { { "narrow" }, { "wide" } };
void clear(int count) { for (int at = 0; at < count; at++) if (rows[at].kernel) rows[at].kernel = 0; }
void load(int count) { for (int at = 0; at < count; at++) rows[at].kernel = 0;
  for (int at = 0; at < 2; at++) rows[at].kernel = MAKE(rows[at].name); }
void run(int i) {
  SET(rows[0].kernel, 0, i); SET(rows[0].kernel, 1, i); SET(rows[1].kernel, 0, i);
  SET(rows[1].kernel, 1, i); // ! kernel-arg
}`;
  await expectTraced({ "main.c": main }, both);
});

test("a list of names that branches have made longer is still unrolled", async () => {
  const main = `#include <vector>
void run(bool more, int i) {
  std::vector<const char *> names = { "wide" }; names.insert(names.begin(), "narrow");
  if (more) names.push_back("triple");
  cl_kernel made[3]; for (int at = 0; at < names.size(); at++) made[at] = MAKE(names[at]);
  SET(made[0], 0, i); SET(made[0], 1, i); SET(made[1], 0, i);
  SET(made[1], 1, i); // ! kernel-arg
}`;
  await expectTraced({ "main.cpp": main }, both);
});

async function outcome(files: Record<string, string>) {
  const workspace = await openWorkspace(files);
  return { alarms: workspace.alarms().map(({ message }) => message), verdicts: workspace.verdicts() };
}

const shapes = (ball: string, extra = "") => ({
  "k.cl": `kernel void box(float size, int count, int steps) {}\nkernel void ball(${ball}) {}`,
  "main.cpp": `#include <CL/opencl.hpp>
#include <vector>
struct Shape { cl::Kernel *kernel; cl::Kernel *get() { return kernel; } };
struct Box : Shape { void make(cl::Program p) { kernel = new cl::Kernel(p, "box"); } };
struct Ball : Shape { void make(cl::Program p) { kernel = new cl::Kernel(p, "ball"); } };
struct Scene { Shape *shapes[2]; cl::CommandQueue queue;
  void fill() { shapes[0] = new Box; shapes[1] = new Ball; }
  void draw(int at, float a, int b, int c, bool isRound) {
    cl::Kernel *k = shapes[at]->get();
    k->setArg(0, a); k->setArg(1, b); k->setArg(2, c); ${extra}
    queue.enqueueTask(*k);
  } };`,
});

test.each([
  ["float size, int count, int steps", "", undefined],
  ["float size, int count, int steps, float radius", "if (isRound) k->setArg(3, a);", undefined],
  ["float size, int count, int steps, float radius", "", /`radius`.* not bound/],
  ["float size, long count, int steps", "", /`count` of `ball` is `long`/],
  ["float size, int steps", "", /`ball`/],
])("each kernel of a family must suit the list that serves it: %s %s", async (ball, extra, message) => {
  const { alarms, verdicts } = await outcome(shapes(ball, extra));
  expect(alarms).toEqual(message ? [expect.stringMatching(message)] : []);
  if (!extra) expect(verdicts).toEqual({ box: "checked", ball: "checked" });
});

test.each([
  ["int width, int height, float gain, int seed", [], "checked"],
  ["int width, int height, int gain, int seed", [expect.stringMatching(/`gain` of `shade`/)], "checked"],
  ["int a, int b, int c, int d", [], "not-checked"],
])("a kernel that the build names is told by its arguments' names: %s", async (parameters, alarms, verdict) => {
  const files = {
    "k.cl": `kernel void shade(${parameters}) {}`,
    "main.cpp.OpenCL": `#include <CL/opencl.hpp>
void run(cl::Program p, int width, int height, float gain, int seed) {
  cl::Kernel k(p, NAME_FROM_BUILD); k.setArg(0, width); k.setArg(1, height); k.setArg(2, gain); k.setArg(3, seed);
}`,
  };
  expect(await outcome(files)).toEqual({ alarms, verdicts: { shade: verdict } });
});

test("an `#if` whose branches have as many parameters leaves the others in their places", async () => {
  const files = {
    "k.cl": "kernel void fill(\n#ifdef WIDE\nlong value,\n#else\nint value,\n#endif\nfloat gain) {}",
    "main.cpp": `#include <CL/opencl.hpp>
void run(cl::Program p, cl_long value, int gain) { cl::Kernel k(p, "fill"); k.setArg(0, value); k.setArg(1, gain); }`,
  };
  expect((await outcome(files)).alarms).toEqual([expect.stringMatching(/`gain` of `fill`/)]);
});

test("an address that is cast to `cl_mem` is still an address", async () => {
  const files = {
    "k.cl": "kernel void fill(global float *out) {}",
    "main.c": `#include <CL/cl.h>
void run(cl_program p, cl_mem out) { clSetKernelArg(clCreateKernel(p, "fill", 0), 0, sizeof out, (cl_mem)&out); }`,
  };
  expect(await outcome(files)).toEqual({ alarms: [], verdicts: { fill: "checked" } });
});

test.each([
  ["int count, float gain", []],
  ["int count, int gain", [expect.stringMatching(/`gain` of `shade`/)]],
  ["int count, float gain, int seed", [expect.stringMatching(/`seed`.* not bound/)]],
])("a wrapper that is not checked out binds and launches as its names say: %s", async (parameters, alarms) => {
  const files = {
    "k.cl": `kernel void shade(${parameters}) {}`,
    "main.cpp": `#include "wrapper.h"
void run(WrappedProgram program, WrappedContext context, int count, float gain) {
  WrappedKernel k = program.GetKernel("shade"); int at = 0;
  k.SetArg(at++, count); k.SetArg(at++, gain); context.Launch1D(64, k);
}`,
  };
  expect(await outcome(files)).toEqual({ alarms, verdicts: { shade: "checked" } });
});

test.each([
  ["int count, float gain", "plain.cl", 0],
  ["int count, int gain", "plain.cl", 1],
  ["int count, int gain", "other.cl", 0],
])("each file that the host may load must suit it: %s in %s", async (parameters, loaded, count) => {
  const files = {
    "fast.cl": "kernel void shade(int count, float gain) {}",
    "plain.cl": `kernel void shade(${parameters}) {}`,
    "load.c": `const char *file_for(int fast) { return fast ? "fast.cl" : "${loaded}"; }`,
    "main.cpp": `#include <CL/opencl.hpp>
void run(cl::Program p, int count, float gain) { cl::Kernel k(p, "shade"); k.setArg(0, count); k.setArg(1, gain); }`,
  };
  const { alarms, verdicts } = await outcome(files);
  expect(alarms).toEqual(Array(count).fill(expect.stringMatching(/`gain` of `shade`/)));
  expect(verdicts["shade"]).not.toBe("not-checked");
});

test.each([
  ["float gain", 1],
  ["global float *spare", 0],
])("a buffer at an unknown index can only stand for a buffer: %s", async (last, count) => {
  const files = {
    "k.cl": `kernel void shade(int count, ${last}) {}`,
    "main.c": `#include "own-cl.h"
void run(cl_program p, int count, int at, cl_mem data) { cl_kernel k = clCreateKernel(p, "shade", 0);
  clGetKernelWorkGroupInfo(k, 0, 0, 0, 0, 0);
  clSetKernelArg(k, 0, sizeof count, &count); clSetKernelArg(k, at, sizeof data, &data); clEnqueueTask(0, k, 0, 0, 0); }`,
    "own-cl.h": "#include <CL/cl.h>\nint clGetKernelWorkGroupInfo(cl_kernel, void *, int, size_t, void *, size_t *);",
  };
  expect((await outcome(files)).alarms).toEqual(Array(count).fill(expect.stringMatching(/`gain`.* not bound/)));
});

test.each([
  ["int count, float gain", 0],
  ["int count", 1],
])("an argument too many is refused, whatever its type: %s", async (parameters, count) => {
  const files = {
    "k.cl": `kernel void shade(${parameters}) {}`,
    "main.cpp": `#include <CL/opencl.hpp>
void run(cl::Program p, int count) { cl::Kernel k(p, "shade"); k.setArg(0, count); k.setArg(1, unread_gain()); }`,
  };
  expect((await outcome(files)).alarms).toEqual(Array(count).fill(expect.stringMatching(/Argument 1 is refused/)));
});

test("the address of one number is not taken for shared memory", async () => {
  const files = {
    "k.cl": "kernel void shade(int count) {}",
    "main.c": `#include <CL/cl.h>
void run(cl_program p, int count) { clSetKernelArgSVMPointer(clCreateKernel(p, "shade", 0), 0, &count); }`,
  };
  expect(await outcome(files)).toEqual({ alarms: [], verdicts: { shade: "partly" } });
});

test("an array is no instance of a class that is made at run time", async () => {
  const files = {
    "k.cl": "kernel void shade(global float *data) {}",
    "main.py": `import numpy as np, pyopencl as cl, other
Wrapped = other.wrap()
def run(ctx, queue):
    data = np.zeros(4, np.float32)
    k = cl.Program(ctx, open("k.cl").read()).build().shade
    if isinstance(data, Wrapped):
        k(queue, (4,), None, data.data)
    else:
        k(queue, (4,), None, cl.Buffer(ctx, cl.mem_flags.COPY_HOST_PTR, hostbuf=data))
`,
  };
  expect(await outcome(files)).toEqual({ alarms: [], verdicts: { shade: "checked" } });
});

test("names that are not known do not hide the later rows of a table", async () => {
  const main = `void run(int i) { const char *names[] = { pick(0), pick(1), pick(2), "narrow", "wide" }; cl_kernel made[5];
  for (int at = 0; at < 5; at++) made[at] = MAKE(names[at]);
  SET(made[3], 0, i); SET(made[3], 1, i); SET(made[4], 0, i);
  SET(made[4], 1, i); // ! kernel-arg
}`;
  await expectTraced({ "main.c": main }, both);
});

test("a name from a dict is followed into a subclass of PyOpenCL's Program", async () => {
  const main = `import numpy as np, pyopencl as cl
class Tool(cl.Program):
    def run(self, name, *args):
        getattr(self, name)(0, (1,), None, *args)
def main(ctx, data):
    names = {np.float32: "narrow", np.uint16: "wide"}
    Tool(ctx, open("k.cl").read()).run(names[data.dtype.type], np.int32(1), np.int32(2))
`;
  const kernels = "kernel void narrow(int a, int b) {}\nkernel void wide(int a, long b) {}";
  const alarms = [expect.stringMatching(/`b` of `wide`/)];
  expect(await outcome({ "k.cl": kernels, "main.py": main })).toEqual({ alarms, verdicts: both });
});

test.each([
  ["length", 1, "checked"],
  ["length / 4", 1, "checked"],
  ["length / sizeof(ulong)", 0, "partly"],
  ["(length + 7) >> 3", 0, "partly"],
  ["8 * get_global_id(0) < length", 0, "partly"],
])("a kernel that counts bytes may read integers in wider words: %s", async (length, count, verdict) => {
  const files = {
    "k.cl": `kernel void sum(global ulong *words, int length) { words[0] += words[${length}]; }`,
    "main.c": `#include <CL/cl.h>
void run(cl_context c, cl_program p, int *data, int n) { cl_kernel k = clCreateKernel(p, "sum", 0);
  cl_mem words = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, n * sizeof(int), data, 0);
  clSetKernelArg(k, 0, sizeof words, &words); clSetKernelArg(k, 1, sizeof n, &n); }`,
  };
  const alarms = Array(count).fill(expect.stringMatching(/8-byte integers/));
  expect(await outcome(files)).toEqual({ alarms, verdicts: { sum: verdict } });
});

test("an argument that only one of two near copies gets is no fault of the other", async () => {
  const files = {
    "fast.cl": "kernel void shade(int count, float gain, int tile) {}",
    "plain.cl": "kernel void shade(int count, float gain) {}",
    "load.c": 'const char *file_for(int fast) { return fast ? "fast.cl" : "plain.cl"; }',
    "main.cpp": `#include <CL/opencl.hpp>
void run(cl::Program p, cl::CommandQueue queue, int count, float gain, int tile) { cl::Kernel k(p, "shade");
  k.setArg(0, count); k.setArg(1, gain); if (tile) k.setArg(2, tile); queue.enqueueTask(k); }`,
  };
  const { alarms, verdicts } = await outcome(files);
  expect([alarms, verdicts["shade"] === "not-checked"]).toEqual([[], false]);
});
