// Hosts that choose among kernels, and bind for each in its own way.
import { expect, test } from "vitest";
import { outcomeOf } from "../support/idioms";
import { openWorkspace } from "../support/workspace";

const api = "#include <CL/cl.h>\n#define SET(k, i, v) clSetKernelArg(k, i, sizeof v, &v)\n";

test("an image of other dimensions is no fault where the right one is bound too", async () => {
  const outcome = (otherwise: string) =>
    outcomeOf({
      "k.cl": "__kernel void step(__read_only image2d_t source) { }",
      "main.cpp": `#include <CL/opencl.hpp>
void run(cl::Program p, cl::Image2D flat, cl::Image3D deep, bool isDeep) {
  cl::Kernel k(p, "step"); if (isDeep) k.setArg(0, deep); ${otherwise} }`,
    });
  expect(await outcome("else k.setArg(0, flat);")).toMatchObject({ rules: [], verdict: "partly" });
  expect((await outcome("")).rules).toEqual(["kernel-arg"]);
});

test("a branch may bind the further parameter of the other file's kernel", async () => {
  const rulesWith = async (last: string, otherwise = "") => {
    const workspace = await openWorkspace({
      "short.cl": "__kernel void step(int a) { }",
      "long.cl": "__kernel void step(int a, int b) { }",
      "main.c": `${api}cl_kernel k; int isLong;
void make(int wanted) { const char *text; isLong = wanted; if (wanted) text = load("long.cl"); else text = load("short.cl");
  k = clCreateKernel(clCreateProgramWithSource(0, 1, &text, 0, 0), "step", 0); }
void run(int a, ${last} b) { SET(k, 0, a); if (isLong) SET(k, 1, b); ${otherwise} }`,
    });
    return workspace.alarms().map(({ rule }) => rule);
  };
  expect(await rulesWith("int")).toEqual([]);
  expect(await rulesWith("cl_long")).toEqual(["kernel-arg"]);
  // The short kernel is refused the argument whichever branch is its own.
  expect(await rulesWith("int", "else SET(k, 1, a);")).toContain("kernel-arg");
});

test("a read-only buffer in a list for another kernel is not written by this one", async () => {
  const workspace = await openWorkspace({
    "k.cl": `__kernel void fill(__global int *out) { out[0] = 1; }
__kernel void peek(__global const int *in, __global int *out) { out[0] = in[0]; }`,
    "main.c": `${api}cl_kernel k; cl_mem table, result;
void use(cl_program p, const char *name) { k = clCreateKernel(p, name, 0);
  table = clCreateBuffer(0, CL_MEM_READ_ONLY, 64, 0, 0); result = clCreateBuffer(0, CL_MEM_READ_WRITE, 64, 0, 0); }
void use_fill(cl_program p) { use(p, "fill"); }
void use_peek(cl_program p) { use(p, "peek"); }
void run_fill(void) { SET(k, 0, result); clEnqueueTask(0, k, 0, 0, 0); }
void run_peek(void) { SET(k, 0, table); SET(k, 1, result); clEnqueueTask(0, k, 0, 0, 0); }`,
  });
  expect(workspace.alarms()).toEqual([]);
  expect(Object.values(workspace.verdicts())).not.toContain("not-checked");
});

test("a program without a kernel of its own does not take a copy that nothing loads", async () => {
  const host = (type: string) =>
    `${api}void run(cl_program p, ${type} n) { cl_kernel k = clCreateKernel(p, "step", 0); SET(k, 0, n); }`;
  const workspace = await openWorkspace({
    "first/k.cl": "__kernel void step(int n) { }",
    "first/main.c": host("int"),
    "second/main.c": host("short"),
    "attic/old.cl": "__kernel void step(long n) { }",
  });
  expect(workspace.alarms()).toEqual([]);
  const statuses = workspace.service.check().kernels.map(({ status }) => status);
  expect(statuses.sort()).toEqual(["checked", "not-checked"]);
});

test.each([
  ["uint", "checked"],
  ["float", "partly"],
])("a kernel that takes an untyped buffer of others' integers as %s is %s", async (element, verdict) => {
  const workspace = await openWorkspace({
    "k.cl": `__kernel void one(__global int *p) { }\n__kernel void two(__global int *p) { }
__kernel void step(__global ${element} *p) { }`,
    "main.c": `${api}void run(cl_program p) { cl_mem m = clCreateBuffer(0, 0, 4096, 0, 0);
  const char *names[] = {"one", "two", "step"}; for (int i = 0; i < 3; i++) SET(clCreateKernel(p, names[i], 0), 0, m); }`,
  });
  expect([workspace.alarms(), workspace.verdicts()]).toEqual([[], { one: "checked", two: "checked", step: verdict }]);
});

test("a read-only buffer whose index is one of two is not written at the other", async () => {
  const outcome = await outcomeOf({
    "k.cl": "__kernel void step(__global int *out, __global const int *in) { out[0] = in[0]; }",
    "main.c": `${api}void run(cl_program p, int hasOutput) { cl_kernel k = clCreateKernel(p, "step", 0); int at = 0;
  cl_mem in = clCreateBuffer(0, CL_MEM_READ_ONLY, 64, 0, 0), out = clCreateBuffer(0, CL_MEM_READ_WRITE, 64, 0, 0);
  if (hasOutput) SET(k, at++, out);
  SET(k, at++, in); }`,
  });
  expect(outcome).toMatchObject({ rules: [], verdict: "checked" });
});

test.each([
  ["float", "checked"],
  ["int", "partly"],
])("a buffer that is sized by floats and read back as bytes is, as %s, %s", async (element, verdict) => {
  const outcome = await outcomeOf({
    "k.cl": `__kernel void step(__global ${element} *out) { out[0] = 1; }`,
    "main.c": `${api}void run(cl_program p, unsigned char *frame, int n) { cl_kernel k = clCreateKernel(p, "step", 0);
  cl_mem out = clCreateBuffer(0, CL_MEM_READ_WRITE, n * sizeof(float), 0, 0); SET(k, 0, out);
  clEnqueueReadBuffer(0, out, 1, 0, n * sizeof(float), frame, 0, 0, 0); }`,
  });
  expect(outcome).toMatchObject({ rules: [], verdict });
});

test("a kernel that claims a list is compared with the buffer's other readers too", async () => {
  const workspace = await openWorkspace({
    "k.cl": `__kernel void one(__global int *data, int count) { }\n__kernel void two(__global int *data, int count) { }
__kernel void step(__global float *data, int count) { }`,
    "main.c": `${api}cl_kernel k; void make(cl_program p, int mode) { k = clCreateKernel(p, mode == 1 ? "one" : mode ? "two" : "step", 0); }
void run(int count) { cl_mem data = clCreateBuffer(0, 0, 4096, 0, 0); SET(k, 0, data); SET(k, 1, count); }`,
  });
  expect([workspace.alarms(), workspace.verdicts()]).toEqual([[], { one: "checked", two: "checked", step: "partly" }]);
});

test.each([
  ["flat ? numbers : records", []],
  ["records", ["layout-mismatch"]],
])("a struct is a twin only if no other buffer may be the one that is bound: %s", async (buffer, rules) => {
  const outcome = await outcomeOf({
    "k.cl": "typedef struct { float x, y; } Point;\n__kernel void step(__global Point *all) { all[1].x = all[0].y; }",
    "main.c": `${api}typedef struct { float u, v, weight; } Sample;
  void run(cl_program p, int flat, float *floats, Sample *samples) { cl_kernel k = clCreateKernel(p, "step", 0);
  cl_mem numbers = clCreateBuffer(0, CL_MEM_COPY_HOST_PTR, 96, floats, 0);
  cl_mem records = clCreateBuffer(0, CL_MEM_COPY_HOST_PTR, 96, samples, 0);
  cl_mem chosen = ${buffer}; SET(k, 0, chosen); }`,
  });
  expect(outcome).toMatchObject({ rules, verdict: rules.length > 0 ? "checked" : "partly" });
});

test("a flag that picks a name from a table also picks the branch that binds it", async () => {
  const outcome = (extra: string) =>
    outcomeOf({
      "k.cl": `__kernel void plain(int a, float b) { }\n__kernel void step(int a, ${extra} b) { }`,
      "main.cpp": `#include <CL/opencl.hpp>
void run(cl::Program p, bool isLong, int a) {
  const char *names[] = {"plain", "step"};
  cl::Kernel k(p, names[isLong]); k.setArg(0, a); if (isLong) k.setArg(1, a); else k.setArg(1, 1.0f); }`,
    });
  expect(await outcome("int")).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome("long")).rules).toEqual(["kernel-arg"]);
});

test("a call whose index depends on a branch is not held to the way that does not suit a kernel", async () => {
  const workspace = await openWorkspace({
    "k.cl": `__kernel void whole(int rows, int width, float eps) { }
__kernel void ragged(int rows, int rest, int width, float eps) { }`,
    "main.cpp": `#include <CL/opencl.hpp>
cl::Kernel k;
void init(cl::Program p) { k = cl::Kernel(p, isWhole() ? "whole" : "ragged"); }
void run(int rows, int width, float eps) {
  int at = 0, rest = remainder();
  k.setArg(at++, rows); if (rest) k.setArg(at++, rest); k.setArg(at++, width); k.setArg(at++, eps); }`,
  });
  expect(workspace.alarms()).toEqual([]);
  expect(workspace.service.check().bindings).toEqual({ total: 4, resolved: 4 });
});

test("a list that suits a kernel which its file makes is not given to one that it is named like", async () => {
  const rulesWith = async (make: string) => {
    const workspace = await openWorkspace({
      "k.cl": `__kernel void step(int a, int b, int c, int d) { }
__kernel void lookalike(int rows, int columns, int depth) { }`,
      "main.c": `${api}void init(cl_program p) { ${make} }
void run(int rows, int columns, int depth, int last) { cl_kernel k = lookUp();
  SET(k, 0, rows); SET(k, 1, columns); SET(k, 2, depth); SET(k, 3, last); }`,
    });
    return workspace.alarms().map(({ rule }) => rule);
  };
  expect(await rulesWith('keep(clCreateKernel(p, "step", 0));')).toEqual([]);
  expect(await rulesWith("")).toEqual(["kernel-arg"]);
});

test("the last of a list that grows in loops is the kernel that was just added", async () => {
  const workspace = await openWorkspace({
    "k.cl": "__kernel void a(int n) { }\n__kernel void b(float x) { }\n__kernel void c(long m) { }",
    "main.cpp": `#include <CL/opencl.hpp>
void run(cl::Program p, int n, float x, cl_long m) {
  std::vector<cl::Kernel> all;
  for (int i = 0; i < n; i++) { all.emplace_back(p, "a"); all.back().setArg(0, n); }
  if (n > 1) { all.emplace_back(p, "a"); all.back().setArg(0, n); all.emplace_back(p, "b"); all.back().setArg(0, x); }
  else { all.emplace_back(p, "c"); all.back().setArg(0, m); }
}`,
  });
  expect(workspace.alarms()).toEqual([]);
  expect(workspace.verdicts()).toEqual({ a: "checked", b: "checked", c: "checked" });
});

test("code for any kernel of a class binds the first argument, also of one that its later ones do not fit", async () => {
  const outcome = await outcomeOf({
    "k.cl": "__kernel void step(int a, int b) { }\n__kernel void longer(int a, int b, int c) { }",
    "main.cpp": `#include <CL/opencl.hpp>
struct Runner { cl::Kernel k; bool isLong;
  void init(cl::Program p, int b) { k = cl::Kernel(p, isLong ? "longer" : "step"); k.setArg(1, b); }
  void run(int a) { k.setArg(0, a); if (isLong) k.setArg(2, a); } };`,
  });
  expect(outcome).toMatchObject({ rules: [], verdict: "checked" });
});

test("a list goes to no kernel by an edit while another suits it better as it is", async () => {
  const rulesWith = async (other: string) => {
    const workspace = await openWorkspace({
      "k.cl": `__kernel void step(int rows, int columns, int depth, int a, int b) { }\n${other}`,
      "main.c": `${api}void run(int rows, int columns, int depth, int first, int second, int third) { cl_kernel k = lookUp();
  SET(k, 0, rows); SET(k, 1, columns); SET(k, 2, depth); SET(k, 3, first); SET(k, 4, second); SET(k, 5, third); }`,
    });
    return workspace.alarms().map(({ rule }) => rule);
  };
  expect(await rulesWith("__kernel void longer(int rows, int columns, int depth, int a, int b, int c) { }")).toEqual(
    [],
  );
  expect(await rulesWith("")).toEqual(["kernel-arg"]);
});

test("a branch may bind the parameters that a conditional gives the kernel in another build", async () => {
  const outcome = (other: string) =>
    outcomeOf({
      "k.cl": `#ifdef WIDE\n__kernel void ${other}(long a) { }\n#else\n__kernel void step(int a) { }\n#endif`,
      "main.c": `${api}void run(cl_program p, int isWide, int a, cl_long b) {
  if (isWide) { clBuildProgram(p, 0, 0, "-DWIDE", 0, 0); } else { clBuildProgram(p, 0, 0, "", 0, 0); }
  cl_kernel k = clCreateKernel(p, "step", 0); if (isWide) SET(k, 0, b); else SET(k, 0, a); }`,
    });
  expect(await outcome("step")).toMatchObject({ rules: [], verdict: "partly" });
  expect((await outcome("unrelated")).rules).toEqual(["kernel-arg"]);
});

test("a wrapper that takes a size of zero to mean a buffer may be asking for local memory", async () => {
  const outcome = await outcomeOf({
    "k.cl": "__kernel void step(__local float *scratch) { }",
    "main.c": `${api}static void set(cl_kernel k, int at, void *value, int size) {
  if (!size) clSetKernelArg(k, at, sizeof value, &value); else clSetKernelArg(k, at, size, value); }
void run(cl_program p) { set(clCreateKernel(p, "step", 0), 0, 0, rand() * sizeof(float)); }`,
  });
  expect(outcome).toMatchObject({ rules: [], verdict: "partly" });
});

test.each([
  ["a handle's size", "#define LIST __global float *data", "clSetKernelArg(k, 0, 4, &b);"],
  ["a number for a pointer", "typedef float real;\n#define LIST", "SET(k, 0, n);"],
])("%s is wrong in every build, though another call binds the parameter well", async (_, macros, wrong) => {
  const outcome = await outcomeOf({
    "k.cl": `${macros}\n__kernel void step(LIST ${macros.includes("real") ? "__global real *data" : ""}) { }`,
    "main.c": `${api}cl_kernel k; void start(cl_program p, cl_mem b) { k = clCreateKernel(p, "step", 0); SET(k, 0, b); }
void again(cl_mem b, float n) { ${wrong} }`,
  });
  expect(outcome.rules).toEqual(["kernel-arg"]);
});

test("a method that binds anew for either of two kernels has a list for each", async () => {
  const workspace = await openWorkspace({
    "k.cl": `__kernel void fill(int n, __global int *mask,
#ifdef BIASED
  int bias,
#endif
  float scale) { }
__kernel void step(int n, int from, int to) { }`,
    "main.cpp": `${api}struct Layer { cl_kernel k; bool isFirst; cl_mem mask; int n; float scale;
  void first(cl_program p) { k = clCreateKernel(p, "fill", 0); SET(k, 0, n); SET(k, 1, mask); SET(k, 2, scale); }
  void next(cl_program p) { k = clCreateKernel(p, "step", 0); SET(k, 0, n); SET(k, 1, n); SET(k, 2, n); }
  void update() { if (isFirst) { SET(k, 0, n); SET(k, 1, mask); return; } SET(k, 0, n); SET(k, 2, n); } };`,
  });
  expect(workspace.alarms()).toEqual([]);
  const step = workspace.service.check().kernels.find(({ name }) => name === "step");
  expect(step.parameters.map(({ bindings }) => bindings.length)).toEqual([2, 1, 2]);
});

test("that one override is followed for a buffer's sake does not rule out the others", async () => {
  const outcome = await outcomeOf({
    "k.cl": "__kernel void step(float by) { }\n__kernel void fill(__global float *data) { }",
    "main.cpp": `${api}struct Variable { virtual void *get() = 0; virtual size_t size() = 0; };
struct Number : Variable { float value; void *get() { return &value; } size_t size() { return sizeof value; } };
struct Array final : Variable { cl_mem memory; void *get() { return &memory; } size_t size() { return sizeof memory; } };
void fill(cl_program p, Array *array) { clSetKernelArg(clCreateKernel(p, "fill", 0), 0, array->size(), array->get()); }
void put(cl_kernel k, size_t size, void *value) { clSetKernelArg(k, 0, size, value); }
void handOn(cl_kernel k, size_t size, void *value) { put(k, size, value); }
cl_kernel make(cl_program p, const char *name) { return clCreateKernel(p, name, 0); }
cl_kernel find(cl_program p, const char *name) { return make(p, name); }
void step(cl_program p, Variable *any) { handOn(find(p, "step"), any->size(), any->get()); }`,
  });
  expect(outcome).toMatchObject({ rules: [], verdict: "partly" });
});
