// Kernels and arguments that are kept in tables, and the counters and iterators that walk them.
import { expect, test } from "vitest";
import { expectDoubted, expectFollowed, outcomeOf } from "../support/idioms";

const parameters = "cl_context ctx, cl_command_queue q, cl_program p, float *data, int n";
const buffer = "clCreateBuffer(ctx, CL_MEM_COPY_HOST_PTR, 64, data, 0)";
const other = { "other.cl": "__kernel void other(float z) { }" };

/** `body` has the kernel `k`, the buffer `b` and the number `n`. */
const host = (path: string, head: string, body: string): Record<string, string> => ({
  [path]: `#include <CL/${path.endsWith(".c") ? "cl.h" : "opencl.hpp"}>
${head}
void run(${parameters}) {
  cl_kernel k = clCreateKernel(p, "step", 0);
  cl_mem b = ${buffer};
  ${body}
  clEnqueueTask(q, k, 0, 0, 0);
}`,
});

const argument = "typedef struct { size_t size; void *value; } Argument;";
const list = "std::list<Argument> all; all.push_back({sizeof b, &b}); all.push_back({sizeof n, &n}); int at = 0;";
const counted = `typedef struct { void *values[4]; size_t sizes[4]; int count; } List;
void add(List *list, size_t size, void *value) { list->values[list->count] = value; list->sizes[list->count++] = size; }`;
const addAndBind = `add(list, sizeof b, &b); add(list, sizeof n, &n);
  for (int i = 0; i < list->count; i++) clSetKernelArg(k, i, list->sizes[i], list->values[i]);`;
const byLetters = (start: string): string => `void bind(cl_kernel k, const char *kinds, ...) {
  va_list rest; va_start(rest, kinds);
  for (int i = ${start}; kinds[i]; i++)
    if (kinds[i] == 'm') { cl_mem m = va_arg(rest, cl_mem); clSetKernelArg(k, i, sizeof m, &m); }
    else { int v = va_arg(rest, int); clSetKernelArg(k, i, sizeof v, &v); }
}`;

test.each([
  [
    "an iterator",
    "main.cpp",
    argument,
    `${list} for (auto it = all.begin(); it != all.end(); ++it) clSetKernelArg(k, at++, it->size, it->value);`,
  ],
  [
    "an iterator with its type written out",
    "main.cpp",
    argument,
    `${list} for (std::list<Argument>::iterator it = all.begin(); it != all.end(); it++) clSetKernelArg(k, at++, it->size, it->value);`,
  ],
  [
    "a pointer, whose distance is the index",
    "main.c",
    argument,
    `Argument all[] = {{sizeof b, &b}, {sizeof n, &n}};
  for (Argument *one = all; one < all + 2; one++) clSetKernelArg(k, one - all, one->size, one->value);`,
  ],
  ["a count that `calloc` clears", "main.c", counted, `List *list = calloc(1, sizeof *list); ${addAndBind}`],
  ["a count that `{0}` clears", "main.c", counted, `List own = {0}, *list = &own; ${addAndBind}`],
  ["the letters of a string", "main.c", byLetters("0"), 'bind(k, "mi", b, n);'],
])("arguments that are walked by %s", async (_, path, head, body) => {
  await expectFollowed(host(path, head, body));
});

test("an `int` from an unknown place among variable arguments is not taken for their buffer", async () => {
  await expectDoubted(host("main.c", byLetters("rand()"), 'bind(k, "mi", b, n);'));
});

test("an array of bytes that is not sent whole may hold a handle", async () => {
  const outcome = (size: string): ReturnType<typeof outcomeOf> =>
    outcomeOf({
      "k.cl": "__kernel void step(__global float *p) { }",
      ...host("main.c", "", `char bytes[64]; memcpy(bytes, &b, sizeof b); clSetKernelArg(k, 0, ${size}, bytes);`),
    });
  expect(await outcome("sizeof b")).toMatchObject({ rules: [], verdict: "partly" });
  expect((await outcome("sizeof bytes")).rules).toEqual(["kernel-arg"]);
});

test("a check from a header that is not read binds nothing to the kernel that it is given", async () => {
  const binds = "clSetKernelArg(k, 0, sizeof b, &b); clSetKernelArg(k, 1, sizeof n, &n);";
  await expectFollowed(host("main.c", "", `CHECK_NOT_NULL(k); ${binds}`));
  await expectDoubted(host("main.c", "", "CHECK_SET_ARGS(k, b, n);"));
});

const inClass = (members: string, kernel: string): Record<string, string> => ({
  ...other,
  "main.cpp": `#include <CL/opencl.hpp>
struct Engine {
  ${members}
  void run(${parameters}) { ${kernel}.setArg(0, ${buffer}); ${kernel}.setArg(1, n); }
};`,
});

test("a kernel by the number that its maker returned", async () => {
  const members = `std::vector<cl::Kernel> all; int stepId, otherId;
  int make(cl::Program p, const char *name) { all.push_back(cl::Kernel(p, name)); return all.size() - 1; }
  void init(cl::Program p) { otherId = make(p, "other"); stepId = make(p, "step"); }
  void tune(float z) { all[otherId].setArg(0, z); }`;
  await expectFollowed(inClass(members, "all[stepId]"));
  await expectFollowed(inClass(members, "all.at(stepId)"));
});

test("a kernel by its position in a list that one function fills", async () => {
  const members = `std::vector<cl::Kernel> all;
  void init(cl::Program p) { all.push_back(cl::Kernel(p, "other")); all.emplace_back(p, "step"); }
  void tune(float z) { all[0].setArg(0, z); }`;
  await expectFollowed(inClass(members, "all[1]"));
});

test("a list that two functions add to has no known positions", async () => {
  const members = `std::vector<cl::Kernel> all;
  void first(cl::Program p) { all.emplace_back(p, "other"); }
  void second(cl::Program p) { all.emplace_back(p, "step"); all.emplace_back(p, "other"); }`;
  const found = await outcomeOf({
    "k.cl": "__kernel void step(__global float *p, int n) { }",
    ...inClass(members, "all[1]"),
  });
  expect(found).toMatchObject({ rules: [], verdict: "checked" });
});

test("a kernel in a `std::array` with two pairs of braces", async () => {
  const members = `std::array<cl::Kernel, 2> all;
  Engine(cl::Program p) : all{{cl::Kernel(p, "other"), cl::Kernel(p, "step")}} {}
  void tune(float z) { all[0].setArg(0, z); }`;
  await expectFollowed(inClass(members, "all[1]"));
});

test("subclasses of the bindings' kernel and buffer", async () => {
  await expectFollowed({
    "main.cpp": `#include <CL/opencl.hpp>
struct Step : cl::Kernel { using cl::Kernel::Kernel; };
template <class T> struct Array : cl::Buffer { Array(cl::Context c, size_t n) : cl::Buffer(c, 0, n * sizeof(T)) {} };
void run(cl::Context c, cl::Program p, int n) { Step k(p, "step"); Array<float> b(c, n); k.setArg(0, b); k.setArg(1, n); }`,
  });
});

test("the distance between pointers that were cast to bytes is not their number of elements", async () => {
  const body = `float four[4] = {1};
  cl_mem small = clCreateBuffer(ctx, 0, (char *)(four + 4) - (char *)four, 0, 0);
  clEnqueueWriteBuffer(q, small, 1, 0, sizeof four, four, 0, 0, 0);
  clSetKernelArg(k, 0, sizeof small, &small); clSetKernelArg(k, 1, sizeof n, &n);`;
  await expectFollowed(host("main.c", "", body));
});

test("a table of names whose rows get their kernels through a pointer", async () => {
  await expectFollowed({
    "main.c": `#include <CL/cl.h>
struct Row { const char *name; cl_kernel kernel; } rows[] = {{"step", 0}, {0, 0}};
void init(cl_program p) { for (struct Row *row = rows; row->name; row++) row->kernel = clCreateKernel(p, row->name, 0); }
void run(${parameters}) { cl_mem b = ${buffer};
  clSetKernelArg(rows[0].kernel, 0, sizeof b, &b); clSetKernelArg(rows[0].kernel, 1, sizeof n, &n); }`,
  });
});
