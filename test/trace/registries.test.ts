// Wrappers that keep buffers by name, count their own indices, or are nothing but a handle.
import { expect, test } from "vitest";
import { expectFollowed, outcomeOf } from "../support/idioms";
import { openWorkspace } from "../support/workspace";

const registry = (filing: string) => ({
  "main.cpp": `#include <CL/opencl.hpp>
struct Device {
  cl::Context context; cl::CommandQueue queue; cl::Program program;
  std::map<std::string, cl::Buffer> buffers; std::map<std::string, cl::Image2D> images;
  void add(std::string name, size_t count) { cl::Buffer made(context, CL_MEM_READ_WRITE, count * 4); ${filing}; }
  void fill(std::string name, size_t bytes, const void *from) { queue.enqueueWriteBuffer(buffers.at(name), 1, 0, bytes, from); }
  void prepare(std::string name, std::vector<std::string> names, int n) {
    cl::Kernel k(program, name.c_str());
    for (unsigned i = 0; i < names.size(); i++) {
      if (buffers.count(names[i])) k.setArg(i, buffers.at(names[i]));
      else k.setArg(i, images.at(names[i]));
    }
    k.setArg(2, n);
  }
};
void make(Device &device, char **names, int count) { for (int i = 0; i < count; i++) device.add(names[i], 64); }
void load(Device &device, std::vector<float> &weights) { device.fill("weights", 256, weights.data()); }
void start(Device &device) { device.prepare("step", {"weights", "counts"}, 1); }`,
});

test.each(["buffers[name] = made", "buffers.insert({name, made})", "buffers.emplace(name, made)"])(
  "what is copied to one name says nothing of another, after %s",
  async (filing) => {
    const outcome = (last: string) =>
      outcomeOf({
        "k.cl": `__kernel void step(__global float *w, __global int *c, ${last} n) { c[0] = w[0]; }`,
        ...registry(filing),
      });
    expect(await outcome("int")).toMatchObject({ rules: [], verdict: "partly" });
    expect((await outcome("long")).rules).toEqual(["kernel-arg"]);
  },
);

test("a class whose only member is a memory object is bound as that", () =>
  expectFollowed({
    "main.cpp": `#include <CL/cl.h>
class Owned { cl_mem handle; public: Owned(float *from, int n) : handle(clCreateBuffer(0, CL_MEM_COPY_HOST_PTR, n * sizeof(float), from, 0)) {} };
template <class T> void set(cl_kernel k, int i, const T &value) { clSetKernelArg(k, i, sizeof(T), &value); }
void run(cl_program p, float *values, int n) { Owned data(values, n);
  cl_kernel k = clCreateKernel(p, "step", 0); set(k, 0, data); set(k, 1, n); }`,
  }));

test("an object that counts its arguments is run from its callers, however long they are", async () => {
  const sums = "total = total * 3 + n; ".repeat(6000);
  const files = (parameters: string) => ({
    "k.cl": `__kernel void step(${parameters}) { }`,
    "main.cpp": `#include <CL/cl.h>
cl_kernel kept;
void make(cl_program p) { kept = clCreateKernel(p, "step", 0); }
struct Binder { cl_kernel k; int next;
  Binder() : k(kept), next(0) {}
  Binder &add(int value) { clSetKernelArg(k, next++, sizeof value, &value); return *this; } };
void run(int n) { int total = 0; Binder().add(n).add(total); clEnqueueTask(0, kept, 0, 0, 0); }
void again(int n) { int total = 0; ${sums} Binder().add(n).add(total); }`,
  });
  expect(await outcomeOf(files("int a, int b"))).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcomeOf(files("int a, int b, int c"))).rules).toEqual(["unset-kernel-arg"]);
});

test.each([
  ["void plan(struct Outputs *o);", "plan(&outputs);", []],
  ["void plan(const struct Outputs *o) { *o->width = measure(); }", "plan(&outputs);", []],
  ["void plan(struct Outputs o);", "plan(outputs);", []],
  ["", "", ["kernel-arg"]],
])("%s may set a number that a member points at", async (declaration, call, rules) => {
  const outcome = await outcomeOf({
    "k.cl": "__kernel void step(__local float *tile) { }",
    "main.c": `#include <CL/cl.h>\nstruct Outputs { int *width; };\n${declaration}
void run(cl_program p) { int width = 0; struct Outputs outputs; outputs.width = &width; ${call}
  clSetKernelArg(clCreateKernel(p, "step", 0), 0, width * sizeof(float), NULL); }`,
  });
  expect(outcome).toMatchObject({ rules, verdict: "checked" });
});

test.each([
  'tools.kernels["step"](queue, (4,), None, np.int32(1))',
  "tools.programs[0].step(tools.queues[0], (4,), None, np.int32(1))",
  "Tools(tools).step(queue, (4,), None, np.int32(1))",
])("a kernel whose origin was not followed is launched by %s", async (launch) => {
  const rulesWith = async (type: string) =>
    outcomeOf({
      "k.cl": `__kernel void step(${type} n) { }`,
      "main.py": `import numpy as np, pyopencl as cl
import loader
class Tools:
    def __init__(self, program):
        loader.attach_kernels(self, program)
def run(queue, tools):
    ${launch}
`,
    });
  expect(await rulesWith("int")).toMatchObject({ rules: [], verdict: "checked" });
  expect((await rulesWith("long")).rules).toEqual(["kernel-arg"]);
});

test("an overload that a template leaves open may bind the arguments that seem to be missing", async () => {
  const outcome = await outcomeOf({
    "k.cl": "__kernel void step(int a, int b) { }",
    "main.cpp": `#include <CL/cl.h>
struct Binder { cl_kernel k; int next = 0;
  Binder &operator<<(int value) { clSetKernelArg(k, next++, sizeof value, &value); return *this; }
  Binder &operator<<(float value) { clSetKernelArg(k, next++, sizeof value, &value); return *this; } };
template <class T> void run(cl_program p, T &source) {
  Binder binder; binder.k = clCreateKernel(p, "step", 0); binder << 1 << source.count(); clEnqueueTask(0, binder.k, 0, 0, 0); }`,
  });
  expect(outcome).toMatchObject({ rules: [], verdict: "partly" });
});

test("a plain pointer that is sent with the size of a handle is one, wherever it comes from", async () => {
  const outcome = (first: string) =>
    outcomeOf({
      "k.cl": `__kernel void step(${first}) { }`,
      "main.c": `#include <CL/cl.h>
struct Frame { unsigned char *planes[4]; };
void run(cl_program p, struct Frame *frame) { clSetKernelArg(clCreateKernel(p, "step", 0), 0, sizeof(cl_mem), &frame->planes[0]); }`,
    });
  expect(await outcome("read_only image2d_t picture")).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome("long count")).rules).toEqual(["kernel-arg"]);
});

test("a method that appends to a kernel's name in a member does so once", async () => {
  const { service, alarms } = await openWorkspace({
    "k.cl": "__kernel void pool_max(int n) { }",
    "main.cpp": `#include <CL/opencl.hpp>
struct Pool { std::string name{"pool_"}; cl::Kernel kernel;
  void prepare(cl::Program p) { name += "max"; kernel = cl::Kernel(p, name.c_str()); }
  void run(long n) { kernel.setArg(0, n); } };`,
  });
  expect(alarms().map(({ rule }) => rule)).toEqual(["kernel-arg"]);
  expect(service.check().bindings).toEqual({ total: 1, resolved: 1 });
});

test("a template may spell its parameter into a kernel's name", () =>
  expectFollowed({
    "main.cpp": `#include <CL/opencl.hpp>
template <class T> struct Traits {};
template <> struct Traits<float> { static constexpr const char *ending = "ep"; };
template <class T> void run(cl::Program p, cl::Buffer data, int n) {
  cl::Kernel k(p, (std::string("st") + Traits<T>::ending).c_str()); k.setArg(0, data); k.setArg(1, n); }
void start(cl::Context c, cl::Program p, std::vector<float> &all) { run<float>(p, cl::Buffer(c, all.begin(), all.end(), false), 1); }`,
  }));

test("a wrapper may be written in an `.hcl` header, and its kernel in a template for the build", async () => {
  const { alarms, service } = await openWorkspace({
    "sort/step.cl.in": "#define RADIX @RADIX@\n__kernel void step(long n) { }",
    "tests/step.cl": "__kernel void step(int n) { }",
    "main.hcl": 'variable "region" { default = "north" }',
    "sort/put.hcl": "inline void put(cl_kernel k, int n) { clSetKernelArg(k, 0, sizeof n, &n); }",
    "sort/main.cpp":
      '#include <CL/cl.h>\n#include "put.hcl"\nvoid run(cl_program p) { put(clCreateKernel(p, "step", 0), 1); }',
  });
  expect(alarms()).toMatchObject([{ rule: "kernel-arg", file: "sort/put.hcl" }]);
  expect(service.check().kernels).toHaveLength(2);
});
