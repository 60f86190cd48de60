import { describe, expect, test, vi } from "vitest";
import { Scheduler } from "../../server/src/trace";
import { openWorkspace, pathOf } from "../support/workspace";
import { check, inC, inCpp } from "./check";

const takes = (type: string) => `__kernel void step(${type} amount) {}`;
const bindsFloat = (setup: string, marker = "") =>
  `void run(cl_context ctx, float amount) {
    ${setup}
    cl_program p = clCreateProgramWithSource(ctx, 1, &text, NULL, NULL);
    clSetKernelArg(clCreateKernel(p, "step", NULL), 0, sizeof amount, &amount); ${marker}
  }`;

describe("a name that several kernels have", () => {
  const rivals = { "whole.cl": takes("int"), "real.cl": takes("float") };

  test("means the one in the program's file", async () => {
    const other = bindsFloat(`char *text = slurp("whole.cl");`, "// ! kernel-arg").replace("run", "other");
    await check({ ...rivals, "main.c": `${bindsFloat(`char *text = slurp("real.cl");`)}\n${other}` });
  });

  test("means the one in the program's string", async () => {
    await check({
      "real.cl": takes("float"),
      "main.c": bindsFloat(`const char *text = "${takes("int")}";`, "// ! kernel-arg"),
    });
  });

  test("means the nearest", async () => {
    await check({
      "a/x.cl": takes("int"),
      "a/main.c": bindsFloat("", "// ! kernel-arg"),
      "b/x.cl": takes("float"),
      "b/main.c": bindsFloat(""),
    });
  });

  test("is not judged while rivals disagree", async () => {
    await check({ ...rivals, "main.c": bindsFloat("") }, { partly: ["step"] });
  });

  test("does not mean an old copy with quite other parameters", async () => {
    const old = "__kernel void step(float amount, int a, int b, int c, int d) {}";
    await check({ "old.cl": old, "whole.cl": takes("int"), "main.c": bindsFloat("", "// ! kernel-arg") });
  });

  test("does not mean another program's kernel", async () => {
    await check(
      { "a/x.cl": takes("int"), "a/main.c": bindsFloat("", "// ! kernel-arg"), "b/main.c": bindsFloat("") },
      { untraced: 1 },
    );
  });
});

test("each host reads its own branch", async () => {
  const { findings } = await check({
    "types.h": "#ifdef _WIN32\ntypedef long long Count;\n#else\ntypedef int Count;\n#endif\n",
    "main.c": `#include "types.h"
      void run(cl_program p, Count count) {
        clSetKernelArg(clCreateKernel(p, "ints", NULL), 0, sizeof count, &count); // ! kernel-arg
      }`,
  });
  expect(findings[0].targets).toEqual(["windows-x64"]);
});

test("a header's macro is followed in the files that use it", async () => {
  await check({
    "set.h": "#define SET(k, i, x) clSetKernelArg(k, i, sizeof(x), &x)\ncl_kernel make(const char *name);",
    "make.c": "cl_kernel make(const char *name) { return clCreateKernel(0, name, 0); }",
    "main.c": `#include "set.h"\nvoid run(float gain) { SET(make("ints"), 0, gain); } // ! kernel-arg`,
  });
});

test("a bound struct is the twin, whatever its name", async () => {
  const workspace = await openWorkspace({
    "k.cl":
      "typedef struct { float4 eye; float zoom; } Camera;\n__kernel void look(__global Camera *all) { all[1].zoom = 1; }",
    "main.cpp": `struct Camera { int id; };
      struct Viewpoint { float where[3]; float factor; };
      void run(cl::Program p, std::vector<Viewpoint> &views) {
        cl::Kernel(p, "look").setArg(0, cl::Buffer(views.begin(), views.end(), false));
      }`,
  });
  expect(workspace.pairs()).toMatchObject([{ host: "main.cpp Viewpoint", reason: "bound to `all` of `look`" }]);
  expect(workspace.alarms().map(({ rule }) => rule)).toEqual(["layout-mismatch"]);
});

test("a call points at its parameter, and a name at its kernel", async () => {
  const files = inCpp(`cl::Kernel k(p, "scale"); cl::Buffer b; k.setArg(1, 2.0f);
    cl::KernelFunctor<cl::Buffer, float> f(k); f(cl::EnqueueArgs(n), b, 3.0f);`);
  const { workspace } = await check(files);
  const at = (needle: string) => {
    const found = workspace.service.bindingAt(pathOf("main.cpp"), files["main.cpp"].indexOf(needle));
    return found && [found.kernel.name, found.parameter?.name];
  };
  expect(["scale", "setArg", "b, 3", "3.0f", "Buffer b"].map(at)).toEqual([
    ["scale", undefined],
    ["scale", "gain"],
    ["scale", "data"],
    ["scale", "gain"],
    undefined,
  ]);
});

test("an edit to a kernel changes the findings without reading host code again", async () => {
  const host = inC(`float x = 1; clSetKernelArg(clCreateKernel(p, "step", NULL), 0, sizeof x, &x);`);
  const trace = vi.spyOn(Scheduler.prototype, "trace");
  const workspace = await openWorkspace({ "k.cl": takes("float"), ...host });
  expect(workspace.alarms()).toEqual([]);
  await workspace.write("k.cl", takes("int"));
  expect(workspace.alarms()).toMatchObject([{ rule: "kernel-arg" }]);
  expect(trace).toHaveBeenCalledTimes(1);
  await workspace.write("main.c", host["main.c"].replace("float", "int"));
  expect(workspace.alarms()).toEqual([]);
});

test("cleared memory says nothing of a buffer's type", async () => {
  const upload = (fill: string, marker: string) =>
    inC(`float *x = malloc(n); memset(x, 0, n); ${fill}
      cl_mem b = clCreateBuffer(ctx, 0, n, x, NULL);
      clSetKernelArg(clCreateKernel(p, "counts", NULL), 0, sizeof b, &b); ${marker}`);
  await check(upload("", ""));
  await check(upload("for (int i = 0; i < n; i++) x[i] = 1;", "// ! buffer-element"));
  await check(upload("fread(x, 1, n, stdin);", "// ! buffer-element"));
});

test("a platform's branch reaches past a conditional inside it", async () => {
  const { findings } = await check(
    inC(`float gain; cl_kernel k = clCreateKernel(p, "floats", NULL);
      clSetKernelArg(k, 0, sizeof gain, &gain);
      #ifdef _WIN32
      #ifdef VERBOSE
      #endif
      clSetKernelArg(k, 1, sizeof gain, &gain); // ! kernel-arg
      #endif`),
  );
  expect(findings[0].targets).toEqual(["windows-x64"]);
});

test("a macro at the end of a parameter list may hold more parameters in another build", async () => {
  await check({
    "step.cl":
      "#ifdef TRACE\n#define MORE , int level\n#else\n#define MORE\n#endif\n__kernel void step(float amount MORE) {}",
    ...inC(`int level; cl_kernel k = clCreateKernel(p, "step", NULL);
      clSetKernelArg(k, 0, sizeof level, &level); // ! kernel-arg
      clSetKernelArg(k, 1, sizeof level, &level);`),
  });
});

test("a parameter that only CUDA's compiler leaves out is judged", async () => {
  await check({
    "step.cl": "__kernel void step(float amount\n#ifndef __NVCC__\n, int level\n#endif\n) {}",
    ...inC(`clSetKernelArg(clCreateKernel(p, "step", NULL), 1, sizeof n, &n); // ! kernel-arg`),
  });
});

test("each of two kernels that one call launches needs all its arguments", async () => {
  await check(
    inC(`cl_kernel bound = clCreateKernel(p, "flat", NULL), unbound = clCreateKernel(p, "ints", NULL);
      clSetKernelArg(bound, 0, sizeof(cl_mem), NULL);
      clEnqueueTask(q, n ? bound : unbound, 0, NULL, NULL); // ! unset-kernel-arg`),
  );
});

test("a misfit that another build may excuse is not reported, and costs the verdict", async () => {
  const body = `cl_kernel k = clCreateKernel(p, "step", NULL); float narrow; double wide;
    if (n) clSetKernelArg(k, 0, sizeof narrow, &narrow); else clSetKernelArg(k, 0, sizeof wide, &wide);`;
  await check(
    { "step.cl": "typedef float real;\n__kernel void step(real amount) {}", ...inC(body) },
    { partly: ["step"] },
  );
});

test.each([
  ["WIDTH == 16", " // ! kernel-arg"],
  ["WIDTH < 32", ""],
])("a size that no build gives is reported if `#if %s` tells all builds", async (condition, mark) => {
  const device = `#ifndef WIDTH\n#define WIDTH 32\n#endif
#if WIDTH == 64\ntypedef double real;\n#elif ${condition}\ntypedef half real;\n#else\ntypedef float real;\n#endif
#if WIDTH == 16\ntypedef float amount_t;\n#else\ntypedef real amount_t;\n#endif\n__kernel void step(amount_t amount) {}`;
  const body = `cl_kernel k = clCreateKernel(p, "step", NULL); cl_half tiny; float narrow; double wide;
    if (n == 2) clSetKernelArg(k, 0, sizeof tiny, &tiny);${mark}
    if (n == 4) clSetKernelArg(k, 0, sizeof narrow, &narrow);
    if (n == 8) clSetKernelArg(k, 0, sizeof wide, &wide);`;
  await check({ "step.cl": device, ...inC(body) }, { partly: ["step"] });
});

describe("variants that the program's text holds together", () => {
  const files = (bindings: string) => ({
    "whole.opencl": `R"(\n${takes("int")}\n)"`,
    "real.opencl": `R"(\n${takes("float")}\n)"`,
    "main.cpp": `const std::string text = "#if WHOLE\\n"
      #include "whole.opencl"
      "#else\\n"
      #include "real.opencl"
      "#endif\\n";
      void run(cl::Context ctx, bool isWhole) { cl::Kernel k(cl::Program(ctx, text), "step");
        ${bindings}
      }`,
  });

  test("must each fit a call that is made for all", async () => {
    await check(files("k.setArg(0, 1); // ! kernel-arg"));
  });

  test("may each have a call of their own", async () => {
    await check(files("if (isWhole) k.setArg(0, 1); else k.setArg(0, 1.0f);"), { partly: ["step"] });
  });
});
