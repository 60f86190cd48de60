// Kernels and functions of the API that come from code which is not read.
import { expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";

const kernel = "__kernel void scale(__global float *data, float by) { data[get_global_id(0)] *= by; }";

async function rulesIn(files: Record<string, string>) {
  const workspace = await openWorkspace({ "k.cl": kernel, ...files });
  return workspace.alarms().map(({ rule }) => rule);
}

test("a framework that is asked for a kernel by name is taken to give it", async () => {
  const main = `#include <CL/cl.h>\n#include <framework.h>
    void run(double by) { cl_kernel k = framework_kernel("k.cl", "scale"); clSetKernelArg(k, 1, sizeof by, &by); }`;
  expect(await rulesIn({ "main.c": main })).toEqual(["kernel-arg"]);
});

test("a loader that cannot be parsed still shows its pointers, and GLib's numbers are known", async () => {
  const files = {
    "load.h":
      "#include <CL/cl.h>\nextern t_clCreateKernel my_clCreateKernel; extern t_clSetKernelArg my_clSetKernelArg;",
    "load.c": `#include "load.h"\n#define LOAD(f) BEGIN { my_##f = symbol(#f); } END
      void load(void) { LOAD(clCreateKernel); LOAD(clSetKernelArg); }`,
    "main.c": `#include "load.h"
      void run(cl_program p, gdouble by) { my_clSetKernelArg(my_clCreateKernel(p, "scale", 0), 1, sizeof by, &by); }`,
  };
  expect(await rulesIn(files)).toEqual(["kernel-arg"]);
});

test("a table of arguments that several backends share holds OpenCL's buffer for OpenCL", async () => {
  const main = `#include <CL/cl.h>\nstruct Device { int is_cuda; int cuda_data; cl_mem data; float by; void *table[2]; };
    void fill(struct Device *d) { if (d->is_cuda) d->table[0] = &d->cuda_data; else d->table[0] = &d->data; d->table[1] = &d->by; }
    void make(struct Device *d, cl_context c) { d->data = clCreateBuffer(c, 0, 64 * sizeof(float), 0, 0); }
    void run(struct Device *d, cl_program p) { cl_kernel k = clCreateKernel(p, "scale", 0);
      clSetKernelArg(k, 0, sizeof(cl_mem), d->table[0]); clSetKernelArg(k, 1, sizeof(float), d->table[1]); }`;
  const workspace = await openWorkspace({ "k.cl": kernel, "main.c": main });
  expect([workspace.alarms(), workspace.verdicts()]).toEqual([[], { scale: "checked" }]);
});

test("a subclass of PyOpenCL's Program gives its kernels by name", async () => {
  const main = `import numpy as np, pyopencl as cl
class Tool(cl.Program):
    def run(self, name, queue, *args):
        getattr(self, name)(queue, (4,), None, *args)
def main(ctx, queue):
    Tool(ctx, open("k.cl").read()).run("scale", queue, cl.Buffer(ctx, 0, 16), np.float64(2))
`;
  expect(await rulesIn({ "main.py": main })).toEqual(["kernel-arg"]);
});

test("getattr gives the kernel that another method has stored and bound", async () => {
  const main = `import numpy as np, pyopencl as cl
class Kernels:
    def __init__(self, scale):
        self.scale = scale
class Tool:
    def __init__(self, ctx):
        self.kernels = Kernels(cl.Program(ctx, open("k.cl").read()).build().scale)
        self.kernels.scale.set_args(cl.Buffer(ctx, 0, 16), np.float32(2))
    def run(self, queue, name):
        cl.enqueue_nd_range_kernel(queue, getattr(self.kernels, name), (4,), None)
    def step(self, queue):
        self.run(queue, "scale")
`;
  const workspace = await openWorkspace({ "k.cl": kernel, "main.py": main });
  expect([workspace.alarms(), workspace.verdicts()]).toEqual([[], { scale: "checked" }]);
});

test("no other code can excuse an argument that a Python launch lacks", async () => {
  const main = `import numpy as np, pyopencl as cl, other
def main(ctx, queue):
    k = cl.Program(ctx, open("k.cl").read()).build().scale
    other.prepare(k)
    k(queue, (4,), None, cl.Buffer(ctx, 0, 16))
`;
  expect(await rulesIn({ "main.py": main })).toEqual(["unset-kernel-arg"]);
});

test("a buffer that also takes arrays of any type is not blamed for the one type that is seen", async () => {
  const main = (more: string) => `import numpy as np, pyopencl as cl
def main(ctx, queue, image):
    data = cl.Buffer(ctx, 0, 64)
    cl.enqueue_copy(queue, data, np.ones(16, np.int32))
    ${more}
    cl.Program(ctx, open("k.cl").read()).build().scale(queue, (4,), None, data, np.float32(2))
`;
  expect(await rulesIn({ "main.py": main("") })).toEqual(["buffer-element"]);
  const workspace = await openWorkspace({ "k.cl": kernel, "main.py": main("cl.enqueue_copy(queue, data, image)") });
  expect([workspace.alarms(), workspace.verdicts()]).toEqual([[], { scale: "partly" }]);
});

test("a kernel that a function picks among members keeps the bindings that go with it", async () => {
  const kernels = "__kernel void one(int a, int b) {}\n__kernel void two(int a, __global int *b) {}";
  const main = `#include <CL/cl.h>\nstruct App { cl_kernel one, two; };
    void make(struct App *app, cl_program p) { app->one = clCreateKernel(p, "one", 0); app->two = clCreateKernel(p, "two", 0); }
    void run(struct App *app, int mode, int n, cl_mem m) {
      cl_kernel k = mode > 1 ? app->one : app->two;
      clSetKernelArg(k, 0, sizeof n, &n);
      if (mode >= 2) clSetKernelArg(k, 1, sizeof n, &n); else clSetKernelArg(k, 1, sizeof m, &m);
      clEnqueueTask(0, k, 0, 0, 0);
    }`;
  const workspace = await openWorkspace({ "k.cl": kernels, "main.c": main });
  expect([workspace.alarms(), workspace.verdicts()]).toEqual([[], { one: "partly", two: "partly" }]);
});

test("a container that is not in the workspace binds nothing to a kernel that is put into it", async () => {
  const main = `#include <CL/cl.h>\n#include <containers.h>
    void run(cl_program p, cl_mem data, float by, void *all) { cl_kernel k = clCreateKernel(p, "scale", 0);
      some_list_append(all, k); clSetKernelArg(k, 0, sizeof data, &data); clSetKernelArg(k, 1, sizeof by, &by); }`;
  const workspace = await openWorkspace({ "k.cl": kernel, "main.c": main });
  expect([workspace.alarms(), workspace.verdicts()]).toEqual([[], { scale: "checked" }]);
});

test("a framework that is asked for one of several kernels gives either", async () => {
  const main = `#include <CL/cl.h>\n#include <framework.h>
    void run(int up, double by) { cl_kernel k = framework_kernel("k.cl", up ? "scale" : "shift");
      clSetKernelArg(k, 1, sizeof by, &by); }`;
  const both = `${kernel}\n${kernel.replace("scale", "shift")}`;
  expect(await rulesIn({ "k.cl": both, "main.c": main })).toContain("kernel-arg");
});

test("a list that a framework's other kernel is launched with hides no missing argument", async () => {
  const main = `#include <CL/cl.h>\n#include <framework.h>
    void run(cl_mem data) { cl_kernel k = framework_kernel("scale");
      clSetKernelArg(k, 0, sizeof data, &data); framework_launch(k); }
    void other(char *text, cl_mem a, float b) { cl_kernel k = framework_compile(text);
      clSetKernelArg(k, 0, sizeof a, &a); clSetKernelArg(k, 1, sizeof b, &b); framework_launch(k); }`;
  expect(await rulesIn({ "main.c": main })).toEqual(["unset-kernel-arg"]);
});
