// Which fixes are safe for each use of a struct. The oracle suite runs the same programs.
import { describe, expect, test } from "vitest";
import { hazardsOf, isSafe } from "../../server/src/model/finding";
import { edited, type Files, fixed, hazardPlaces, offered } from "../support/fixes";
import { kernel, kinds, ordinaryUses, riskyUses, workspaceOf } from "./uses";

describe.each([
  ["an ordinary use", ordinaryUses],
  ["a use that depends on the layout", riskyUses],
])("%s", (_, uses) => {
  // A use in both languages is read as C and as C++ in turn.
  test.each(uses.map((use, index) => ({ ...use, index })))("$name", async (use) => {
    const language = use.language ?? (use.index % 2 ? "c" : "c++");
    const { fixes } = await offered(workspaceOf(language, [use]), undefined, "layout-mismatch");
    const byKind = kinds.map((kind) => fixes.find(({ title }) => title.startsWith(kind)));
    const reasons = fixes.flatMap(hazardsOf).map(({ reason }) => reason);
    expect(
      byKind.map((fix) => fix && !isSafe(fix)),
      [...new Set(reasons)].join("\n"),
    ).toEqual(kinds.map((kind) => use.unsafe.includes(kind)));
    expect(fixes.flatMap(hazardsOf).filter(({ place }) => !place)).toEqual([]);
  });
});

const header = "typedef struct { float mass; float pos[3]; int id; float charge; } Body;\nextern Body all[4];\n";
const program = { "k.cl": kernel, "body.h": header, "main.c": '#include "body.h"\nBody all[4];\n' };

async function alignment(files: Files) {
  return (await fixed({ ...program, ...files }, "Align host members", undefined, "layout-mismatch")).fix;
}

describe("other files", () => {
  const exclude = { "opencl-layout.json": '{"exclude": ["tools"]}' };

  test.each([
    ["an excluded file", "tools/dump.c", '#include "../body.h"\nBody b;'],
    ["an excluded file that names only a global", "tools/dump.c", '#include "../body.h"\nvoid f(void) { save(all); }'],
    ["CUDA", "scene.cu", '#include "body.h"\n__global__ void f(Body *b) { ((float *)b)[1] = 0; }'],
    ["Rust", "src/lib.rs", "#[repr(C)]\nstruct Body { mass: f32 }"],
    ["Python", "load.py", "import ctypes\nlibrary.load.argtypes = [Body]"],
    ["a file that only declares it", "save.c", "typedef struct Body Body;\nvoid f(Body *b) { fwrite(b, 24, 1, 0); }"],
    [
      "a file with its own copy that shares a global",
      "copy.c",
      "typedef struct { char text[24]; } Body;\nextern Body all[4];",
    ],
  ])("%s is a hazard", async (_, path, text) => {
    expect(hazardPlaces(await alignment({ ...exclude, [path]: text }))).toEqual([`${path}:2`]);
  });

  test.each([
    ["a document", "notes.txt", "Body is the struct."],
    ["a comment", "tools/dump.c", "// Body is not used here.\n"],
    [
      "another program's struct",
      "demo/main.c",
      "typedef struct { char *text; } Body;\nvoid f(Body *b) { fwrite(b, 8, 1, 0); }",
    ],
  ])("%s is none", async (_, path, text) => {
    expect(hazardPlaces(await alignment({ ...exclude, [path]: text }))).toEqual([]);
  });

  test.each([
    ["clEnqueueWriteBuffer(0, 0, 1, 0, size, data, 0, 0, 0);", []],
    ["fwrite(data, 1, size, 0);", ["send.c:2"]],
  ])("a wrapper is followed into a file that does not know the struct: %s", async (call, places) => {
    const main = `${program["main.c"]}void send(const void *, size_t);\nvoid f(void) { send(all, sizeof all); }\n`;
    const send = `void send(const void *data, size_t size) {\n${call}\n}\n`;
    expect(hazardPlaces(await alignment({ "main.c": main, "send.c": send }))).toEqual(places);
  });
});

test.each([
  ["a function that returns it", "Body *load(void);\nfloat f(void) { return load()->mass; }"],
  ["a global", "\nextern Body saved; float f(void) { return saved.mass; }"],
])("%s from outside the workspace is a hazard", async (_, text) => {
  expect(hazardPlaces(await alignment({ "main.c": program["main.c"] + text }))).toEqual(["main.c:4"]);
});

test.each([
  ["bench.py", 'program = cl.Program(context, open("k.cl").read()).build()\nprogram.step(queue, (1,), None, floats)'],
  ["bench.c", 'int main(void) { load("k.cl");\nclCreateKernel(0, "step", 0); }'],
])("the kernel's layout does not change safely under a host that has no twin: %s", async (path, text) => {
  const files = {
    ...program,
    "main.c": `${program["main.c"]}int main(void) { load("k.cl", "step"); }\n`,
    [path]: text,
  };
  const { fixes } = await offered(files, undefined, "layout-mismatch");
  const [alignment, reordering] = ["Align", "Reorder"].map((kind) =>
    fixes.filter(({ title }) => title.startsWith(kind)),
  );
  expect([alignment.flatMap(hazardPlaces), reordering.flatMap(hazardPlaces)]).toEqual([[], [`${path}:2`]]);
});

describe("allocators", () => {
  const star =
    "typedef struct { double mass; double4 pos; } Star;\n__kernel void k(__global Star *s) { s[1] = s[0]; }\n";
  const starIn = (use: string) => `struct Star { double mass; double pos[4]; };\nvoid f() { ${use} }\n`;

  test.each([
    ["Star *s = (Star *)malloc(sizeof(Star));", "17", false],
    ["Star *s = (Star *)aligned_alloc(32, sizeof(Star));", "11", true],
    ["Star *s = (Star *)_aligned_malloc(sizeof(Star), 16);", "11", false],
    ["Star s[4];", "11", true],
    ["Star *s = new Star[4];", "14", false],
    ["Star *s = new Star[4];", "17", true],
    ["std::vector<Star> s(4);", "14", false],
    ["auto s = std::make_shared<Star>();", "14", false],
    ["std::vector<Star> s(4);", "20", true],
  ])("an alignment of 32 for %s in C++%s", async (use, standard, isAlignmentSafe) => {
    const files = { "k.cl": star, "main.cpp": starIn(use), "CMakeLists.txt": `set(CMAKE_CXX_STANDARD ${standard})\n` };
    const { fixes } = await offered(files);
    const safe = fixes.filter(isSafe).map(({ title }) => title);
    expect([safe.includes("Align host members of Star"), safe.includes("Insert padding in Star")]).toEqual([
      isAlignmentSafe,
      true,
    ]);
  });
});

test.each([
  [
    "main.cpp",
    { "compile_commands.json": '[{"directory": ".", "file": "main.cpp", "command": "g++ -std=gnu++03 -c main.cpp"}]' },
    false,
  ],
  ["main.cpp", { Makefile: "CXXFLAGS = -O2 -std=c++98\n" }, false],
  ["main.cpp", { Makefile: "# Once -std=c++98\nCXXFLAGS = -std=c++11\nCFLAGS = -std=c99\n" }, true],
  ["main.cpp", { "app.vcxproj": "<PlatformToolset>v120</PlatformToolset>" }, false],
  ["main.cpp", { "CMakeLists.txt": "set(CMAKE_CXX_STANDARD 11)", "old/Makefile": "CXXFLAGS = -ansi" }, true],
  ["main.c", { "CMakeLists.txt": "set_property(TARGET app PROPERTY C_STANDARD 99)" }, false],
  ["main.c", { "meson.build": "project('app', 'c', default_options: ['c_std=c11'])" }, true],
])("%s with %j is padded unless it has alignas", async (path, build, hasAlignas) => {
  const files = { "k.cl": kernel, [path]: header, ...build };
  const { fixes } = await offered(files);
  const texts = fixes.map(({ edits }) => edited(files, edits)[path]);
  expect([fixes.length > 2, texts.some((text) => /alignas/i.test(text))]).toEqual([true, hasAlignas]);
});

test("an assertion that the fix makes true is no hazard", async () => {
  const main = `${program["main.c"]}_Static_assert(sizeof(Body) == 48 && offsetof(Body, id) == 32, "as the kernel");\n`;
  expect((await alignment({ "main.c": main })).safety).toEqual({ kind: "safe" });
});

test("each fix says what it does to the size, and where", async () => {
  const files = { "k.cl": kernel, "main.c": header.replace("float pos[3]", "cl_float3 pos") };
  expect((await offered(files)).fixes.slice(0, 2).map(({ effect }) => effect)).toEqual([
    "`Body` grows from 28 to 48 bytes on windows-x64; it stays at 48 bytes on linux-x64 and macos-arm64.",
    "`Body` shrinks from 48 to 32 bytes on linux-x64 and macos-arm64 and in the kernel; it grows from 28 to 32 bytes on windows-x64.",
  ]);
});

test.each(["Load.java", "load.groovy", "load.pyi"])("a struct that %s names too is unsafe to realign", async (name) => {
  const files = {
    "k.cl": "typedef struct { float mass; float3 at; } Body;\n__kernel void k(__global Body *all) { }",
    "main.c": "#include <CL/cl.h>\ntypedef struct { cl_float mass; cl_float3 at; } Body;",
  };
  const hazardsWith = async (more: object) => hazardPlaces((await offered({ ...files, ...more })).fixes[0]!);
  expect([await hazardsWith({}), await hazardsWith({ [name]: "Body" })]).toEqual([[], [`${name}:1`]]);
});

describe("a buffer that is sized by the struct", () => {
  const places = async (use: string) => {
    const main = `${program["main.c"]}void send(cl_mem m, size_t size, void *data) { clEnqueueWriteBuffer(0, m, 1, 0, size, data, 0, 0, 0); }
void f(float *raw, int i) { cl_mem m = clCreateBuffer(0, 0, sizeof all, all, 0), other = clCreateBuffer(0, 0, sizeof all, NULL, 0);
${use} }`;
    return hazardPlaces(await alignment({ "main.c": main }));
  };
  const map = (offset: string) => `clEnqueueMapBuffer(0, m, 1, CL_MAP_READ, ${offset}, sizeof(Body), 0, 0, 0, 0)`;

  test.each([
    "clEnqueueReadBuffer(0, m, 1, 0, sizeof all, raw, 0, 0, 0);",
    "clCreateBuffer(0, CL_MEM_USE_HOST_PTR, sizeof all, (void *)raw, 0);",
    "send(m, sizeof all, all); send(other, sizeof all, raw);",
    `float *mapped = ${map("0")}; raw[0] = mapped[1];`,
    `Body *second = ${map("24")};`,
    "clEnqueueCopyBuffer(0, m, other, 24, 0, sizeof(Body), 0, 0, 0);",
    "clEnqueueFillBuffer(0, m, raw, 4, 24, 24, 0, 0, 0);",
    "cl_buffer_region second = {24, 24}; clCreateSubBuffer(m, 0, CL_BUFFER_CREATE_TYPE_REGION, &second, 0);",
    "float *cleared = memset(all, 0, sizeof all); cleared[1] = 2;",
    "i = memcmp(raw, raw + 6, sizeof(Body));",
  ])("is a hazard in %s", async (use) => {
    expect(await places(use)).toEqual(["main.c:5"]);
  });

  test.each([
    "send(m, sizeof all, all); send(0, 8, raw);",
    "void *bytes = malloc(sizeof all); clEnqueueReadBuffer(0, m, 1, 0, sizeof all, bytes, 0, 0, 0); Body *read = bytes;",
    `Body *one = ${map("i * sizeof(Body)")}; raw[0] = one->mass; clEnqueueUnmapMemObject(0, m, one, 0, 0, 0);`,
    "clEnqueueCopyBuffer(0, m, other, sizeof(Body), 0, sizeof(Body), 0, 0, 0);",
    "float zero = 0.0f; clEnqueueFillBuffer(0, m, &zero, sizeof zero, 0, sizeof all, 0, 0, 0);",
    "clEnqueueFillBuffer(0, m, &all[0], sizeof(Body), 0, sizeof all, 0, 0, 0);",
    "Body *shared = clSVMAlloc(0, 0, sizeof all, 0); clEnqueueSVMMemcpy(0, 1, shared, all, sizeof all, 0, 0, 0);",
    "char zero = 0; clEnqueueFillBuffer(0, m, &zero, 1, 0, sizeof all, 0, 0, 0);",
  ])("is none in %s", async (use) => {
    expect(await places(use)).toEqual([]);
  });
});

describe("a buffer's handle is followed", () => {
  const peek = (buffer: string) => `clEnqueueReadBuffer(0, ${buffer}, 1, 24, 4, raw, 0, 0, 0);`;
  const made = "clCreateBuffer(0, 0, sizeof all, all, 0)";
  const places = async (code: string) =>
    hazardPlaces(await alignment({ "main.c": `${program["main.c"]}float raw[64];\n${code}` }));

  test.each([
    ["into a function", `void peek(cl_mem from) { ${peek("from")} } void f() { cl_mem m = ${made}; peek(m); }`],
    ["into a copy", `void f() { cl_mem m = ${made}, copy; copy = m; ${peek("copy")} }`],
    [
      "into a member",
      `struct App { cl_mem kept; }; void f() { cl_mem m = ${made}; struct App app = {m}; ${peek("app.kept")} }`,
    ],
    ["in an array", `cl_mem list[2]; void f() { list[0] = ${made}; } void g() { ${peek("list[0]")} }`],
    ["through a choice", `void f(cl_mem other, int i) { cl_mem m = ${made}; ${peek("i ? m : other")} }`],
    ["out of a function", `cl_mem make() { return ${made}; } void f() { cl_mem m = make(); ${peek("m")} }`],
    ["out of a getter", `cl_mem m; cl_mem get() { return m; } void f() { m = ${made}; ${peek("get()")} }`],
    [
      "from a buffer that only has its size",
      `void f() { cl_mem m = clCreateBuffer(0, 0, sizeof all, NULL, 0); ${peek("m")} }`,
    ],
    [
      "into a wrapper that other calls give the struct",
      `void get(cl_mem m, size_t size, void *to) { clEnqueueReadBuffer(0, m, 1, 0, size, to, 0, 0, 0); } ` +
        `void f() { cl_mem m = ${made}; get(m, sizeof all, all); get(m, 24, raw); }`,
    ],
    [
      "back to a size that is counted by hand",
      "cl_mem make() { return clCreateBuffer(0, 0, 96, NULL, 0); } " +
        "void f() { cl_mem m = make(); clEnqueueWriteBuffer(0, m, 1, 0, sizeof all, all, 0, 0, 0); }",
    ],
    ["to code that is not read", `void draw(cl_mem); void f() { cl_mem m = ${made}; draw(m); }`],
  ])("%s, where it is a hazard", async (_, code) => {
    expect(await places(code)).toEqual(["main.c:4"]);
  });

  test.each([
    [
      "functions that bind and release it",
      `void bind(cl_kernel k, cl_mem m) { clSetKernelArg(k, 0, sizeof m, &m); clReleaseMemObject(m); } ` +
        `void f(cl_kernel k, cl_mem other) { cl_mem m = ${made}; bind(k, m); bind(k, other); ${peek("other")} }`,
    ],
    [
      "a stand-in for an empty one",
      `void f(int n) { cl_mem m = n ? ${made} : clCreateBuffer(0, 0, 1, NULL, 0); m = ${made}; }`,
    ],
    [
      "a function that makes other buffers too",
      "cl_mem make(size_t size) { cl_mem m = clCreateBuffer(0, 0, size, NULL, 0); return m; } " +
        `void f() { cl_mem bodies = make(sizeof all), other = make(sizeof raw); ${peek("other")} }`,
    ],
  ])("through %s, where it is none", async (_, code) => {
    expect(await places(code)).toEqual([]);
  });

  test.each([
    "void f() { clCreateBuffer(0, 0, sizeof(Body) * 0.2, NULL, 0); }",
    "void f() { for (int i = -1; i < 3; i++) raw[0] += all[0].pos[i]; }",
    "void f() { for (int i = 0; i < 3; i++) raw[0] += all[0].pos[i - 1]; }",
    "void f() { for (int i = 0; i < 3; i++) raw[0] += all[0].pos[i + 1]; }",
  ])("and %s is a hazard too", async (code) => {
    expect(await places(code)).toEqual(["main.c:4"]);
  });
});

test.each([
  ["cl::copy(queue, buffer, raw.begin(), raw.end());", ["main.cpp:5"]],
  ["clEnqueueReadBuffer(queue(), buffer(), 1, 24, 24, raw.data(), 0, 0, 0);", ["main.cpp:5"]],
  ["clEnqueueReadBuffer(queue(), buffer.get(), 1, 24, 24, raw.data(), 0, 0, 0);", ["main.cpp:5"]],
  ["clEnqueueReadBuffer(queue(), buffer(), 1, 0, sizeof all, all, 0, 0, 0);", []],
])("a cl::Buffer of the struct in %s has hazards at %j", async (use, places) => {
  const main = `#include "body.h"
#include <CL/opencl.hpp>
void f(cl::Context context, cl::CommandQueue queue, std::vector<float> raw) {
cl::Buffer buffer(context, 0, sizeof all, all);
${use} }`;
  expect(hazardPlaces(await alignment({ "main.cpp": main }))).toEqual(places);
});

// By clang, a `true` that fills an integer vector sets every bit of it.
test.each([
  ["*out = lamp->isOn;", ["k.cl:3"]],
  ["*out = (int4)lamp->isOn;", ["k.cl:3"]],
  ["int4 masks[1] = {lamp->isOn};", ["k.cl:3"]],
  ["out->x = lamp->isOn;", []],
])("a bool that becomes an integer in %s has hazards at %j", async (use, places) => {
  const files = {
    "k.cl": `typedef struct { bool isOn; int id; } Lamp;\n__kernel void k(__global Lamp *lamp, __global int4 *out) {\n${use} }`,
    "main.c": "#include <CL/cl.h>\ntypedef struct { cl_int isOn; cl_int id; } Lamp;",
  };
  expect(hazardPlaces((await fixed(files, "Use fixed-width types")).fix)).toEqual(places);
});

test.each([
  ["float", ["main.c:4"]],
  ["Body", []],
])("a second kernel that takes the struct's buffer as %s has hazards at %j", async (element, places) => {
  const main = `${program["main.c"]}void f(cl_program p) { cl_mem m = clCreateBuffer(0, 0, sizeof all, all, 0);
clSetKernelArg(clCreateKernel(p, "second", 0), 0, sizeof m, &m); }`;
  const second = `__kernel void second(__global ${element} *in) { in[0] = in[3]; }`;
  expect(hazardPlaces(await alignment({ "main.c": main, "k.cl": kernel + second }))).toEqual(places);
});

test.each([
  ["64 * sizeof(Lamp)", "64 * sizeof(Lamp)", []],
  ["128", "64 * sizeof(Lamp)", ["main.c:4"]],
  ["64 * sizeof(Lamp)", "128", ["main.c:5"]],
])("a kernel's struct that grows, with %s of global and %s of local memory", async (global, local, places) => {
  const files = {
    "k.cl": `typedef struct { bool isOn; char id; } Lamp;
__kernel void k(__global Lamp *lamps, __global Lamp *work, __local Lamp *near) { work[0] = near[0] = lamps[0]; }`,
    "main.c": `#include <CL/cl.h>
typedef struct { cl_int isOn; cl_char id; } Lamp;
void f(cl_program p) { cl_kernel k = clCreateKernel(p, "k", 0);
cl_mem work = clCreateBuffer(0, 0, ${global}, 0, 0); clSetKernelArg(k, 1, sizeof work, &work);
clSetKernelArg(k, 2, ${local}, 0); }`,
  };
  expect(hazardPlaces((await fixed(files, "Use fixed-width types")).fix)).toEqual(places);
});

test.each([
  ["float", ["main.py:6"]],
  ["Body", []],
])("a second kernel that takes a numpy twin's buffer as %s has hazards at %j", async (element, places) => {
  const files = {
    "k.cl": `${kernel}__kernel void second(__global ${element} *in) { in[0] = in[3]; }`,
    "main.py": `import numpy as np, pyopencl as cl
Body = np.dtype([("mass", np.float32), ("pos", np.float32, 3), ("id", np.int32), ("charge", np.float32)])
program = cl.Program(context, open("k.cl").read()).build()
bodies = cl.Buffer(context, flags, hostbuf=np.zeros(4, Body))
program.step(queue, (4,), None, bodies)
program.second(queue, (1,), None, bodies)\n`,
  };
  const { fixes } = await offered(files, undefined, "layout-mismatch");
  expect(hazardPlaces(fixes[0]!)).toEqual(places);
});
