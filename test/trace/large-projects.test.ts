// What is put off or left out to save time in a large project must hide no fault.
import { expect, onTestFinished, test, vi } from "vitest";
import { buildThresholds } from "../../server/src/base/limits/builds";
import { precisionLimits } from "../../server/src/base/limits/tracing";
import { openWorkspace } from "../support/workspace";
import { expectTraced, inFunction } from "./traced";

const kernel = `typedef struct { float mass; int id; } Body;
  __kernel void scale(__global Body *bodies, float by) { bodies[get_global_id(0)].mass *= by; }`;
const filler = (length: number) => `/* ${"x".repeat(length)} */`;
const farCode = { "far/filler.cpp": `${filler(buildThresholds.farHostCode.most)}\nint unrelated;` };

async function alarmsIn(files: Record<string, string>) {
  const workspace = await openWorkspace({ "k.cl": kernel, ...files });
  return workspace.alarms().map(({ file, rule }) => `${file} ${rule}`);
}

const wrapper = {
  "gpu.h": "void *make(const char *name); void put(void *kernel, int index, unsigned long size, const void *value);",
  "gpu.c": `#include <CL/cl.h>\n#include "gpu.h"\ncl_program program;
    void *make(const char *name) { return clCreateKernel(program, name, 0); }
    void put(void *kernel, int index, unsigned long size, const void *value) { clSetKernelArg(kernel, index, size, value); }`,
};

test("a far file that calls a wrapper is traced", async () => {
  const app = `#include "gpu.h"\nvoid run(double by) { put(make("scale"), 1, sizeof by, &by); }`;
  expect(await alarmsIn({ ...farCode, ...wrapper, "far/app.c": app })).toEqual(["far/app.c kernel-arg"]);
});

test("a function that a far file defines is followed", async () => {
  const files = {
    "names.h": "const char *kernelName(void);",
    "far/names.c": `#include "names.h"\nconst char *kernelName(void) { return "scale"; }`,
    "main.c": `#include <CL/cl.h>\n#include "names.h"
      void run(cl_program p, double by) { clSetKernelArg(clCreateKernel(p, kernelName(), 0), 1, sizeof by, &by); }`,
  };
  expect(await alarmsIn({ ...farCode, ...files })).toEqual(["main.c kernel-arg"]);
});

test("a namesake of a kernel's struct is compared, however far it lies", async () => {
  const alarms = await alarmsIn({ ...farCode, "far/body.h": "struct Body { double mass; int id; };" });
  expect(alarms).toEqual(["k.cl layout-mismatch"]);
});

test("it is read through a source that includes it at a remove, with that source's types", async () => {
  const files = {
    "far/body.h": "struct Body { real mass; int id; };",
    "far/world.h": '#include "body.h"',
    "far/all.h": '#include "world.h"',
    "far/app.c": 'typedef double real;\n#include "all.h"',
  };
  expect(await alarmsIn({ ...farCode, ...files })).toEqual(["k.cl layout-mismatch"]);
});

test("a far struct that the config names is compared", async () => {
  const config = JSON.stringify({ pairs: [{ device: { struct: "Body" }, host: { struct: "Planet" } }] });
  const files = { "opencl-layout.json": config, "far/sky.h": "struct Planet { double weight; int number; };" };
  expect(await alarmsIn({ ...farCode, ...files })).toEqual(["k.cl layout-mismatch"]);
});

test("so is a namesake in a long file of a language that has no use of OpenCL", async () => {
  const text = `${filler(buildThresholds.farFile.most)}\nstruct Body { public double mass; public int id; }`;
  expect(await alarmsIn({ "Body.cs": text })).toEqual(["k.cl layout-mismatch"]);
});

const longFunction = (body: string) => ({
  "main.c": `#include <CL/cl.h>\nstruct App { cl_kernel kernel; int index; };
    void run(cl_program p, struct App *app, int fast, double by) {\n${filler(precisionLimits.wholeLength.most)}\n${body}\n}`,
});
const make = 'clCreateKernel(p, "scale", 0)';

test.each([
  ["a loop that counts", `int i = 0; for (int n = 0; n < 1; n++) i++; clSetKernelArg(${make}, i, sizeof by, &by);`],
  [
    "a branch that names",
    `const char *s = 0; if (1) s = "scale"; clSetKernelArg(clCreateKernel(p, s, 0), 1, sizeof by, &by);`,
  ],
  [
    "a branch that sets a member",
    `app->index = 0; if (1) app->index = 1; clSetKernelArg(${make}, app->index, sizeof by, &by);`,
  ],
  ["a branch that binds", `cl_kernel k = ${make}; if (fast) clSetKernelArg(k, 1, sizeof by, &by);`],
])("in a very long function, %s is run where a binding needs it", async (_, body) => {
  const workspace = await openWorkspace({ "k.cl": kernel, ...longFunction(body) });
  expect(workspace.alarms().map(({ message }) => message)).toEqual([expect.stringContaining("`by` of `scale`")]);
});

test.each(["if (i == 2) break;", "if (i >= 2) continue;"])(
  "in a very long function, `%s` still steers its loop",
  async (jump) => {
    const body = `cl_kernel k = ${make}; float f = by; for (int i = 1; i < 4; i++) { ${jump} clSetKernelArg(k, i, sizeof f, &f); }`;
    const workspace = await openWorkspace({ "k.cl": kernel, ...longFunction(body) });
    expect([workspace.alarms(), workspace.service.check().bindings]).toEqual([
      [],
      expect.objectContaining({ resolved: 1 }),
    ]);
  },
);

test("in a very long function, a guard that returns still decides what is bound", async () => {
  const body = `float narrow = by; cl_mem bodies = 0; cl_kernel k = ${make}; int wide = 0;
    clSetKernelArg(k, 0, sizeof bodies, &bodies); clSetKernelArg(k, 1, sizeof narrow, &narrow);
    if (!wide) return;
    clSetKernelArg(k, 1, sizeof by, &by);`;
  const alarms = async (text: string) => await alarmsIn(longFunction(text));
  expect(await alarms(body)).toEqual([]);
  expect(await alarms(body.replace("wide = 0", "wide = 1"))).toEqual(["main.c kernel-arg"]);
});

test("a loop is read though its count is only ever seen to be cleared", async () => {
  const main = `#include <CL/cl.h>\nstruct App { int devices; cl_kernel kernel; };
    void reset(struct App *app) { app->devices = 0; }
    void make(struct App *app, cl_program p) { app->kernel = clCreateKernel(p, "scale", 0); }
    void run(struct App *app, double by) {
      for (int i = 0; i < app->devices; i++) clSetKernelArg(app->kernel, i + 1, sizeof by, &by);
      for (int i = 0; i < app->devices; i++) clSetKernelArg(app->kernel, 1, sizeof by, &by);
    }`;
  expect(await alarmsIn({ "main.c": main })).toEqual(["main.c kernel-arg"]);
});

test("a loop that only its data ends, and that makes a kernel in each pass, is not unrolled for ever", async () => {
  const main = `#include <CL/opencl.hpp>\n#include <vector>\nstd::vector<cl::Kernel> levels;
    void run(cl::Program p, int left, double by) {
      int level = 0;
      while (++level) {
        levels.push_back(cl::Kernel(p, "scale"));
        levels.back().setArg(level, by);
        if ((left /= 2) <= 1) break;
      }
    }`;
  const workspace = await openWorkspace({ "k.cl": kernel, "main.cpp": main });
  const places = workspace.service.check().kernels[0]?.gaps.map(({ reason }) => reason);
  expect(workspace.alarms().length).toBeLessThanOrEqual(precisionLimits.openIterations.most + 1);
  expect(places).toContain("a value changes in a loop whose length is not known");
});

test("a loader's stub of an API function hides no binding", async () => {
  const stub = `#include "gpu.h"\nstatic cl_int (*real_clSetKernelArg)(cl_kernel, cl_uint, size_t, const void *);
    void load(void *library) { real_clSetKernelArg = dlsym(library, "clSetKernelArg"); }
    cl_int clSetKernelArg(cl_kernel k, cl_uint at, size_t size, const void *value) { return real_clSetKernelArg(k, at, size, value); }`;
  const main = `#include "gpu.h"\ncl_kernel k;
    void run(cl_program p, cl_command_queue q, cl_mem bodies, size_t n) {
      k = clCreateKernel(p, "scale", 0); clSetKernelArg(k, 0, sizeof bodies, &bodies);
      clEnqueueNDRangeKernel(q, k, 1, 0, &n, 0, 0, 0, 0);
    }`;
  const files = { "gpu.h": "#include <CL/cl.h>\nextern cl_kernel k;", "loader.c": stub, "main.c": main };
  expect(await alarmsIn(files)).toEqual(["main.c unset-kernel-arg"]);
});

test("a last member of one element may be bytes on one side and words on the other", async () => {
  const salt = (last: string) => ({
    "k.cl": "typedef struct { uint length; uint data[1]; } Salt; __kernel void f(__global Salt *s) { s->data[1] = 0; }",
    "salt.h": `#include <CL/cl.h>\ntypedef struct { cl_uint length; ${last}; } Salt;`,
  });
  expect(await alarmsIn(salt("unsigned char data[1]"))).toEqual([]);
  expect(await alarmsIn(salt("cl_ulong data[1]"))).toEqual(["k.cl layout-mismatch"]);
});

test("a static function that a header declares is each includer's own", async () => {
  const plugin = (type: string) => `#include "plugin.h"
    static void bind(cl_program p) { ${type} by = 1; clSetKernelArg(clCreateKernel(p, "scale", 0), 1, sizeof by, &by); }`;
  const header = "#include <CL/cl.h>\nstatic void bind(cl_program p);";
  const files = { "plugin.h": header, "a.c": plugin("double"), "b.c": plugin("float"), "c.c": plugin("double") };
  expect(await alarmsIn(files)).toEqual(["a.c kernel-arg", "c.c kernel-arg"]);
});

test("a struct that begins with the kernel's may be sent alone, but not as an array", async () => {
  const host = (count: string, mass = "float") => ({
    "main.c": `#include <CL/cl.h>\ntypedef struct { ${mass} mass; int id; } Body; typedef struct { Body mass; int moons; } Planet;
      void run(cl_context c, cl_program p, Planet *all, size_t n) {
        cl_mem m = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, ${count}sizeof(Planet), all, 0);
        clSetKernelArg(clCreateKernel(p, "scale", 0), 0, sizeof m, &m);
      }`,
  });
  expect(await alarmsIn(host(""))).toEqual([]);
  expect(await alarmsIn(host("", "double"))).toContain("k.cl layout-mismatch");
  expect(await alarmsIn(host("n * "))).toContain("k.cl layout-mismatch");
});

test("says so where a costly function is not run again for all that it would learn", async () => {
  // Each run hands `wide` on by one global, and `narrow` is bound in full from the start.
  const chain = () => {
    const steps = Array.from({ length: 9 }, (_, at) => `g${9 - at} = g${8 - at};`).join(" ");
    return inFunction(
      `cl_kernel k = g9; ${steps} g0 = MAKE("wide"); ${"x = x + y * 3; ".repeat(5_000)}
      SET(k, 0, i); SET(k, 1, l);
      own = MAKE("narrow"); SET(own, 0, i); SET(own, 1, i);`,
      "static cl_kernel own, g0, g1, g2, g3, g4, g5, g6, g7, g8, g9;",
    );
  };
  await expectTraced(chain(), { wide: "checked", narrow: "checked" });
  // As if other functions had taken most of the program's steps.
  const limit = vi.spyOn(precisionLimits.hopefulSteps, "most", "get").mockReturnValue(1_000 as never);
  onTestFinished(() => limit.mockRestore());
  const { kernels } = await expectTraced(chain(), { wide: "not-checked", narrow: "partly" });
  expect(kernels.find(({ name }) => name === "narrow")?.gaps[0]?.reason).toContain(
    "steps for all runs of one function",
  );
});
