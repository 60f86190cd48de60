import { describe, expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";

const scale = "__kernel void scale(__global float *data, float gain) { data[0] *= gain; }\n";
const count = "__kernel void count(int first, int last) {}\n";
const host = (body: string, before = "") => `#include <CL/cl.h>
${before}
void run(cl_context ctx, cl_command_queue q, cl_program p, size_t n, float gain) {
  cl_kernel k = clCreateKernel(p, "scale", NULL);
  cl_mem data = clCreateBuffer(ctx, 0, n * sizeof(float), NULL, NULL);
  ${body}
}`;
const bindData = "clSetKernelArg(k, 0, sizeof data, &data);";
const bindAll = `${bindData} clSetKernelArg(k, 1, sizeof gain, &gain);`;
const launch = "clEnqueueNDRangeKernel(q, k, 1, NULL, &n, NULL, 0, NULL, NULL);";

async function verdictOn(name: string, files: Record<string, string>) {
  const workspace = await openWorkspace(files);
  const { status, parameters, gaps } = workspace.service.check().kernels.find((kernel) => kernel.name === name)!;
  const rules = workspace.alarms().map(({ rule }) => rule);
  return {
    status,
    parameters: parameters.map((one) => one.status),
    reason: gaps[0]?.reason,
    cause: gaps[0]?.cause,
    rules,
  };
}

const scaleIn = (body: string, before = "") => verdictOn("scale", { "k.cl": scale, "main.c": host(body, before) });

describe("a kernel is checked", () => {
  test("when each parameter has a binding that was judged", async () => {
    const workspace = await openWorkspace({ "k.cl": scale, "main.c": host(bindAll + launch) });
    expect(workspace.service.check().kernels).toMatchObject([
      {
        status: "checked",
        parameters: [
          { name: "data", type: "__global float *", bindings: [{}] },
          { name: "gain", type: "float", bindings: [{}] },
        ],
        launches: [{}],
        gaps: [],
      },
    ]);
    expect(workspace.kernelGaps()).toEqual([]);
  });

  test.each([
    ["a wrong value", `${bindData} clSetKernelArg(k, 1, sizeof n, &n);`, "kernel-arg"],
    ["a binding past its end", `${bindAll} clSetKernelArg(k, 2, sizeof n, &n);`, "kernel-arg"],
    ["a parameter that is never bound", bindData + launch, "unset-kernel-arg"],
  ])("although %s is reported", async (_, body, rule) => {
    expect(await scaleIn(body)).toMatchObject({ status: "checked", rules: [rule] });
  });

  test("with a buffer that comes from outside the workspace", async () => {
    const main = `void run(cl_program p, cl_mem data, float gain) { cl_kernel k = clCreateKernel(p, "scale", 0); ${bindAll} }`;
    expect(await verdictOn("scale", { "k.cl": scale, "main.c": main })).toMatchObject({ status: "checked" });
  });

  test("when it is embedded in its host", async () => {
    const main = host(bindAll, `const char *source = ${JSON.stringify(scale)};`);
    expect(await verdictOn("scale", { "main.c": main })).toMatchObject({ status: "checked" });
  });
});

test.each([
  [
    "no launch shows that a parameter is never bound",
    bindData,
    ["checked", "not-checked"],
    /no traced call binds `gain`/,
  ],
  [
    "an index is not known",
    `${bindAll} clSetKernelArg(k, pick(), sizeof gain, &gain);`,
    ["partly", "partly"],
    /`pick`/,
  ],
  ["a value's type is not known", `${bindData} clSetKernelArg(k, 1, 4, find());`, ["checked", "partly"], /`find`/],
  ["the handle goes to code that is missing", `${bindAll} tune(k);`, ["partly", "partly"], /`tune` is not defined/],
  ["its buffer is not traced", `data = fetch(); ${bindAll}`, ["partly", "checked"], /elements of `data`/],
  [
    "its buffer is sized by another type",
    `data = clCreateBuffer(ctx, 0, n * sizeof(short), NULL, NULL); ${bindAll}`,
    ["partly", "checked"],
    /sized by `short`/,
  ],
])("a kernel is checked in part when %s", async (_, body, parameters, reason) => {
  expect(await scaleIn(body)).toMatchObject({
    status: "partly",
    parameters,
    reason: expect.stringMatching(reason),
    rules: [],
  });
});

test("a shared handle that nothing is seen to bind is not reported as unbound", async () => {
  const main = `cl_kernel k; void start(cl_program p) { k = clCreateKernel(p, "scale", NULL); }
    void step(cl_command_queue q, size_t n) { ${launch} }`;
  expect(await verdictOn("scale", { "k.cl": scale, "main.c": main })).toMatchObject({ cause: "no-binding", rules: [] });
});

test("a struct that was not compared costs the kernels that take it, and has no second info", async () => {
  const workspace = await openWorkspace({
    "k.cl": "typedef struct { float4 eye; float zoom; } Lens;\n__kernel void scale(__global Lens *data, float gain) {}",
    "main.c": host(`data = clCreateBuffer(ctx, 0, n, NULL, NULL); ${bindAll}`),
  });
  expect(workspace.verdicts()).toEqual({ scale: "partly" });
  expect(workspace.findings()).toMatchObject([{ rule: "not-checked", struct: "Lens" }]);
  expect(workspace.kernelGaps()).toEqual([]);
});

test("of rivals that disagree, the one that the call does not fit is not called checked", async () => {
  const workspace = await openWorkspace({
    "a.cl": scale,
    "b.cl": scale.replace("float gain", "int gain"),
    "main.c": host(bindAll),
  });
  expect(workspace.alarms()).toEqual([]);
  expect(workspace.service.check().kernels.map(({ status }) => status)).toEqual(["checked", "partly"]);
});

describe("a binding of an unknown kernel", () => {
  const shared = `cl_kernel k;
    void start(cl_program p) { k = clCreateKernel(p, "scale", NULL); }
    void step(cl_command_queue q, cl_mem data, size_t n) { ${bindData} ${launch} }`;
  const stray = (index: number) =>
    `void other(float gain) { clSetKernelArg(current(), ${index}, sizeof gain, &gain); }`;
  const elsewhere = `void begin(cl_program p) { keep(clCreateKernel(p, "count", NULL)); }\n${stray(1)}`;

  test("may be the one that is missing", async () => {
    const verdict = await verdictOn("scale", { "k.cl": scale, "main.c": `${shared}\n${stray(1)}` });
    expect(verdict).toMatchObject({ status: "partly", parameters: ["checked", "not-checked"], rules: [] });
  });

  test.each([
    ["it could not fit", { "k.cl": scale, "main.c": `${shared}\n${stray(5)}` }],
    ["it lies in another program", { "a/k.cl": scale, "a/main.c": shared, "b/k.cl": count, "b/main.c": elsewhere }],
    ["the handle never leaves its function", { "k.cl": scale, "main.c": `${host(bindData + launch)}\n${stray(1)}` }],
  ])("hides nothing if %s", async (_, files) => {
    expect(await verdictOn("scale", files)).toMatchObject({ status: "checked", rules: ["unset-kernel-arg"] });
  });
});

describe("each cause gives one info, with the kernels that it costs", () => {
  test.each([
    ["no-host", {}, /no host code in the workspace makes them\./],
    [
      "unread-language",
      { "main.zig": `const cl = @import("opencl");\nfn main() void { cl.createKernel(p, "scale"); }` },
      /Zig is not read/,
    ],
    [
      "missing-code",
      { "main.cpp": `#include "runner/runner.h"\nvoid run(Runner &r) { r.start("scale"); r.start("count"); }` },
      /not in the workspace/,
    ],
    [
      "no-binding",
      { "main.c": 'void run(cl_program p) { clCreateKernel(p, "scale", 0); clCreateKernel(p, "count", 0); }' },
      /no traced call binds/,
    ],
    [
      "missing-code",
      {
        "main.c":
          'void run(cl_program p) {\nclCreateKernel(p, "other", 0);\n#ifdef EXTRAS\nclCreateKernel(p, "scale", 0); clCreateKernel(p, "count", 0);\n#endif\n}',
      },
      /behind `EXTRAS`/,
    ],
    [
      "untraced-call",
      {
        "main.c":
          'int main(int n, char **names) { char name[9]; sprintf(name, "k%x", n); clCreateKernel(0, name, 0); }',
      },
      /put together at run time/,
    ],
  ])("%s", async (cause, files, message) => {
    const workspace = await openWorkspace({ "k.cl": scale + count, ...files });
    expect(workspace.verdicts()).toEqual({ scale: "not-checked", count: "not-checked" });
    const [info, ...others] = workspace.kernelGaps();
    expect(others).toEqual([]);
    expect(info.message).toMatch(/^2 kernels, `scale` and `count`, are not checked, because/);
    expect(info.message).toMatch(message);
    expect(workspace.service.check().kernels.map(({ gaps }) => gaps[0].cause)).toEqual([cause, cause]);
  });
});

test("neighbours that spell their parameters alike each have their own", async () => {
  const text = "__kernel void first(int count) {}\n__kernel void scale(int count) {}";
  const workspace = await openWorkspace({ "k.cl": text, "main.c": host("clSetKernelArg(k, 0, sizeof n, &n);") });
  const finding = workspace.service.check().findings.find(({ rule }) => rule === "kernel-arg")!;
  expect(finding.related[0].place.start).toBe(text.lastIndexOf("count"));
});
