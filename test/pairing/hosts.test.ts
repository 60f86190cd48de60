// Kernels with several hosts, and hosts whose real twin is not the obvious one.
import { describe, expect, it } from "vitest";
import { openWorkspace } from "../support/workspace";

const kernel = (type: string, body = "items[get_global_id(0)] = items[0];") =>
  `\n__kernel void run(__global ${type} *items) { ${body} }\n`;
const upload = (type: string, file = "k.cl") =>
  `\nvoid up(void *data) { load("${file}"); clEnqueueWriteBuffer(q, b, 1, 0, sizeof(${type}), data, 0, 0, 0); }`;
const job = (steps: string) => `typedef struct { int first; ${steps} steps; int last; } Job;`;

async function verdicts(files: Record<string, string>) {
  const pairs = (await openWorkspace(files)).pairs();
  return pairs
    .map(
      ({ host, differsOn, unknownOn }) =>
        `${host} ${differsOn.length ? "differs" : unknownOn.length ? "unknown" : "agrees"}`,
    )
    .sort();
}

describe("every host of a kernel", () => {
  const device = { "k.cl": job("int") + kernel("Job") };

  it("is compared with its own struct", async () => {
    const hosts = {
      "a.c": job("int") + upload("Job"),
      "b.c": job("double") + upload("Job"),
      "c.c": job("short") + upload("Job"),
    };
    expect(await verdicts({ ...device, ...hosts })).toEqual(["a.c Job agrees", "b.c Job differs", "c.c Job differs"]);
  });

  it("is compared when all differ, each in its own way", async () => {
    const workspace = await openWorkspace({
      ...device,
      "b.c": job("double") + upload("Job"),
      "c.c": job("short") + upload("Job"),
    });
    expect(workspace.findings().map(({ rule }) => rule)).toEqual(["layout-mismatch", "layout-mismatch"]);
  });

  it("is compared beside one that reads the kernel's header", async () => {
    const files = {
      "job.h": job("int"),
      "k.cl": `#include "job.h"${kernel("Job")}`,
      "a.c": `#include "job.h"${upload("Job")}`,
      "b.c": job("double") + upload("Job"),
    };
    expect(await verdicts(files)).toEqual(["b.c Job differs", "job.h Job agrees"]);
  });

  it("is not blamed for a namesake that it only includes", async () => {
    const files = {
      ...device,
      "a.c": job("int") + upload("Job"),
      "cpu.h": job("double"),
      "list.c": '#include "cpu.h"\nconst char *all = "k.cl";',
    };
    expect(await verdicts(files)).toEqual(["a.c Job agrees"]);
  });

  it("is not blamed for the namesake that it keeps for another version of that kernel", async () => {
    const state = (length: number, name: string) => `typedef struct { int words[${length}]; } ${name};`;
    const files = {
      "cl/m0200-fast.cl": state(8, "State") + kernel("State"),
      "load.c": 'const char *pattern = "m%04d.cl";',
      "mod_0200.c": `static const int KERNEL = 200;\n${state(2, "State")}${state(8, "FastState")}`,
    };
    expect(await verdicts(files)).toEqual(["mod_0200.c FastState agrees"]);
  });

  it("is found by the number from which the kernel's name is put together", async () => {
    const files = {
      "cl/m0200.cl": job("int") + kernel("Job"),
      "load.c": 'const char *pattern = "m%04d.cl";',
      "mod_0200.c": job("int"),
      "mod_0201.c": `static const int KERNEL = 200;\n${job("short")}`,
      "mod_0300.c": `static const int KERNEL = 300; // not 200\n${job("double")}`,
    };
    expect(await verdicts(files)).toEqual(["mod_0200.c Job agrees", "mod_0201.c Job differs"]);
  });
});

describe("a header that both sides read", () => {
  const files = (sized: string) => ({
    "job.h": job("int").replace("Job", "GpuJob"),
    "k.cl": `#include "job.h"${kernel("GpuJob")}`,
    "main.c": `#include "job.h"\n${job("double")}${upload(sized)}`,
  });

  it("does not hide the struct that is uploaded in its place", async () => {
    expect(await verdicts(files("Job"))).toEqual(["job.h GpuJob agrees", "main.c Job differs"]);
  });

  it("raises no alarm of its own where another struct is uploaded", async () => {
    const workspace = await openWorkspace({
      "job.h": job("long").replace("Job", "GpuJob"),
      "k.cl": `#include "job.h"${kernel("GpuJob")}`,
      "main.c": `#include "job.h"\n${job("cl_long")}${upload("Job")}`,
    });
    expect(workspace.alarms()).toEqual([]);
    expect(workspace.pairs()).toMatchObject([{ host: "main.c Job", differsOn: [] }, { differsOn: ["windows-x64"] }]);
  });

  it.each([
    ["Job", ["job.h Job agrees", "scene.h Job differs"]],
    ["app::Job", ["job.h Job agrees", "scene.h Job differs"]],
    ["app::ocl::Job", ["job.h Job agrees"]],
  ])("is told from a namesake by its namespace, where a wrapper uploads %s", async (sized, expected) => {
    const files = {
      "job.h": job("int"),
      "k.cl": `#include "job.h"${kernel("Job")}`,
      "scene.h": `namespace app { namespace ocl {\n#include "job.h"\n} ${job("double")} }`,
      "main.cpp": `#include "scene.h"\nusing namespace app;
        void OCLEngine::up() { save(file, sizeof(Job)); device.allocBuffer(data, n * sizeof(${sized})); }`,
    };
    expect(await verdicts(files)).toEqual(expected);
  });

  it("is the only twin where it is itself uploaded", async () => {
    expect(await verdicts(files("GpuJob) + sizeof(Job"))).toEqual(["job.h GpuJob agrees"]);
  });
});

describe("a longer name with a renamed member", () => {
  const files = (use: string) => ({
    "k.cl": `typedef struct { int cell; int age; int kind; int alive; } Seed;${kernel("Seed")}`,
    "main.cpp": `struct SeedState { int cell; double age; int kind; int flag; };\ncl_mem m; ${use}\nvoid f() { load("k.cl"); }`,
  });

  it("is a twin if it is kept in device memory", async () => {
    expect(await verdicts(files("gpu::Buffer<SeedState> seeds;"))).toEqual(["main.cpp SeedState differs"]);
  });

  it("is none if only a comment or a string says so", async () => {
    const workspace = await openWorkspace(files('/* Buffer<SeedState> */ const char *s = "sizeof(SeedState)";'));
    expect(workspace.findings()).toMatchObject([{ rule: "not-checked", struct: "Seed" }]);
  });
});

it("a host struct of pointers to the kernel's arrays is a twin only if it is transferred whole", async () => {
  const host = "typedef struct { float *x; float *y; } Cloud;";
  const workspace = await openWorkspace({
    "k.cl": `typedef struct { float x[64]; float y[64]; } Cloud;${kernel("Cloud", "items->x[0] = items->y[0];")}`,
    "main.c": host + upload("float"),
  });
  expect(workspace.findings()).toMatchObject([{ rule: "not-checked" }]);
  await workspace.write("main.c", host + upload("Cloud"));
  expect(workspace.alarms()).not.toEqual([]);
});

it("a look-alike in the host of another kernel is no twin", async () => {
  const files = {
    "k.cl": `typedef struct { int found; int count; } ZipResult;${kernel("ZipResult")}`,
    "other.cl": "__kernel void other() {}",
    "zip.c": upload("int"),
    "other.c": `typedef struct { int found; int count; } TarOutput;${upload("TarOutput", "other.cl")}`,
  };
  expect(await verdicts(files)).toEqual([]);
});

it("a point of integers is no twin of a point of floats, unless it is transferred", async () => {
  const files = (sized: string) => ({
    "k.cl": `typedef struct { float x, y; } d_point_t;${kernel("d_point_t")}`,
    "main.c": `typedef struct { unsigned x, y; } Point;${upload(sized)}`,
  });
  expect(await verdicts(files("int"))).toEqual([]);
  expect(await verdicts(files("Point"))).toHaveLength(1);
});

it("members that are named like padding count once a kernel reads them", async () => {
  const device = "typedef struct { int width; int top_pad; int left_pad; } Frame;";
  const workspace = await openWorkspace({
    "k.cl": device + kernel("Frame", "items->width = 1;"),
    "main.c": `typedef struct { int width; int left_pad; int top_pad; } Frame;${upload("Frame")}`,
  });
  expect([workspace.findings(), workspace.pairs().length]).toEqual([[], 1]);
  await workspace.write("k.cl", device + kernel("Frame", "items->width = items->top_pad;"));
  expect(workspace.alarms()).toMatchObject([{ struct: "Frame", field: "top_pad" }]);
});

it("a member before one that depends on a run-time macro is compared", async () => {
  const workspace = await openWorkspace({
    "k.cl": `typedef struct { int id; int kind;\n#ifdef EXTRA\nint extra;\n#endif\nint last; } Item;${kernel("Item")}`,
    "main.c": `typedef struct { int id; short kind; int last; } Item;${upload("Item")}
      void build(cl_program p, int on) { clBuildProgram(p, 0, 0, on ? "-D EXTRA" : "", 0, 0); }`,
  });
  expect(workspace.alarms()).toMatchObject([{ rule: "layout-mismatch", field: "kind" }]);
});

describe("a struct inside one without a twin", () => {
  const device = `typedef struct { float3 from; float3 to; } Ray; typedef struct { Ray ray; int depth; } Task;${kernel("Task")}`;

  it("is listed as not checked", async () => {
    const { service } = await openWorkspace({ "k.cl": device, "ray.h": "struct Ray { float from[3]; float to[3]; };" });
    expect(service.check().notChecked.map(({ record, reason }) => `${record.name}: ${reason}`)).toEqual([
      "Task: no host twin was found",
      "Ray: it is part of `Task`, which was not compared",
    ]);
  });

  it("is compared with a namesake that was written for the device", async () => {
    const workspace = await openWorkspace({
      "k.cl": device,
      "ray.h": "struct Ray { cl_float from[3]; cl_float to[3]; };",
    });
    expect(workspace.alarms()).toMatchObject([{ rule: "layout-mismatch", struct: "Ray" }]);
  });
});

it("a struct that the loader transfers beats a namesake that another loader does", async () => {
  const members = (steps: string) => `{ int first; ${steps} steps; int last; }`;
  const files = {
    "k.cl": job("int") + kernel("Job"),
    "other.cl": "__kernel void other() {}",
    "jobs.h": `typedef struct ${members("double")} Job;`,
    "tasks.h": `typedef struct ${members("int")} Task;`,
    "main.c": `#include "jobs.h"\n#include "tasks.h"${upload("Task")}`,
    "other.c": `#include "jobs.h"${upload("Job", "other.cl")}`,
  };
  expect(await verdicts(files)).toEqual(["tasks.h Task agrees"]);
});

it.each([
  ["has a namesake of its own in the kernel", "typedef struct { float r, g, b; } Tint;", "Tint"],
  ["is not the type that the loader transfers", "", "Tint) + sizeof(ScreenTint"],
])("a struct with a shorter name is no twin if it %s", async (_, more, sized) => {
  const workspace = await openWorkspace({
    "k.cl": `${more} typedef struct { uchar r, g, b, a; } ScreenTint;${kernel("ScreenTint")}`,
    "main.c": `typedef struct { float r, g, b; } Tint;${upload(sized)}`,
  });
  expect(workspace.findings()).toMatchObject([{ rule: "not-checked", struct: "ScreenTint" }]);
});

describe("a type that a kernel takes and its program does not define", () => {
  const files = {
    "arguments.cl": "#define ARGUMENTS __global Job *jobs",
    "k.cl": "__kernel void run(ARGUMENTS) { }",
  };

  it("is the one struct of that name in a file without kernels", async () => {
    const workspace = await openWorkspace({ ...files, "types.cl": job("int"), "main.c": job("short") + upload("Job") });
    expect(workspace.findings()).toMatchObject([{ rule: "layout-mismatch", file: "types.cl" }]);
  });

  it("is not paired with a class that only has its name", async () => {
    const workspace = await openWorkspace({ ...files, "job.hpp": "class Job { virtual void run(); char *name; };" });
    expect(workspace.findings()).toMatchObject([{ rule: "not-checked", struct: "Job" }]);
  });
});

it("each specialisation of a twin is compared with the members before a run-time switch", async () => {
  const files = {
    "k.cl": `typedef struct { int id; int kind;\n#ifdef WIDE\nint extra;\n#endif\nint last; } Item;${kernel("Item")}`,
    "main.cpp": `template <int> struct Item;
      template <> struct Item<0> { int id; int kind; int last; };
      template <> struct Item<1> { int id; short kind; int extra; int last; };
      void build(cl_program p, int on, Item<0> *items) {
        load("k.cl");
        clBuildProgram(p, 0, 0, on ? "-D WIDE" : "", 0, 0);
        cl_mem m = clCreateBuffer(0, 0, sizeof(Item<0>), items, 0);
        clSetKernelArg(clCreateKernel(p, "run", 0), 0, sizeof m, &m);
      }`,
  };
  expect(await verdicts(files)).toEqual(["main.cpp Item<0> unknown", "main.cpp Item<1> differs"]);
});

describe("a namesake that belongs elsewhere", () => {
  it("is not blamed for a kernel that no host loads, if a loaded one includes its twin", async () => {
    const files = {
      "job.clh": job("int"),
      "k.cl": `#include "job.clh"${kernel("Job")}`,
      "old.cl": job("double") + kernel("Job").replace("run", "retired"),
      "a.c": job("int") + upload("Job"),
    };
    const workspace = await openWorkspace(files);
    expect(workspace.pairs()).toMatchObject([{ device: "job.clh Job", differsOn: [], unknownOn: [] }]);
    expect(workspace.findings()).toContainEqual(expect.objectContaining({ rule: "not-checked", file: "old.cl" }));
  });

  it.each([
    ["miner-cuda/job.h", []],
    ["miner-common/job.h", ["miner-common/job.h Job agrees"]],
  ])("is no twin in another API's backend: %s", async (path, expected) => {
    const files = { "cl/k.cl": job("int") + kernel("Job"), "cl/a.c": upload("int"), [path]: job("int") };
    expect(await verdicts(files)).toEqual(expected);
  });
});

it.each([
  ["calls its function", "__kernel void run(__global int *out) { *out = cost(2); }", []],
  ["has a variable of its struct", "__kernel void run(__global int *out) { Job job; *out = job.last; }", []],
  ["casts to its struct", "__kernel void run(__global int *p) { *p = ((__global Job *)p)->last; }", ["Job"]],
  ["has a function of that name", "int cost(int n) { return 0; }\n__kernel void run() { cost(2); }", ["Job"]],
])("a file without kernels shares its structs unless it is a helper: a kernel %s", async (_, text, alarms) => {
  const workspace = await openWorkspace({
    "helpers.cl": `${job("double")}\nint cost(int n) { Job job; return n; }`,
    "k.cl": text,
    "job.h": job("int"),
  });
  expect(workspace.pairs()).toMatchObject([{ device: "helpers.cl Job" }]);
  expect(workspace.alarms().map(({ struct }) => struct)).toEqual(alarms);
});
