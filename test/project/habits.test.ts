// One small workspace for each way in which real projects share structs. Sizes are clang's.
import { describe, expect, it } from "vitest";
import { openWorkspace } from "../support/workspace";

const allHosts = ["linux-x64", "macos-arm64", "windows-x64"];
const kernel = (type: string) =>
  `\n__kernel void run(__global ${type} *items) { items[get_global_id(0)] = items[0]; }\n`;
const build = (file: string, options: string, before = "") =>
  `#include <CL/cl.h>\n${before}\nvoid build(cl_program p) { load("${file}"); ${options} clBuildProgram(p, 0, 0, options, 0, 0); }`;

async function pairsOf(files: Record<string, string>) {
  return (await openWorkspace(files)).pairs();
}

async function expectClean(files: Record<string, string>, pair: object) {
  const workspace = await openWorkspace(files);
  expect(workspace.alarms()).toEqual([]);
  expect(workspace.pairs()).toContainEqual(expect.objectContaining({ agreesOn: allHosts, ...pair }));
}

describe("twins", () => {
  it("a second copy in a source file", async () => {
    const files = {
      "k.cl": `typedef struct { int a; long b; } Item;${kernel("Item")}`,
      "main.c": "typedef struct { int a; long b; } Item;",
    };
    expect(await pairsOf(files)).toMatchObject([
      { host: "main.c Item", size: 16, reason: "same name", differsOn: ["windows-x64"] },
    ]);
  });

  it("a nested C++ class with methods and private members", async () => {
    const host =
      "namespace sim { class World { class Item { public: Item(); float mass() const { return m_mass; } private: float m_mass; int m_id; }; }; }";
    await expectClean(
      { "k.cl": `typedef struct { float mass; int id; } Item;${kernel("Item")}`, "world.hpp": host },
      { host: "world.hpp Item" },
    );
  });

  it.each(["cl_Item", "GPUItem", "item_t", "ItemData", "b2ItemCL"])("a related name, %s", async (name) => {
    const files = {
      "k.cl": `typedef struct { int a; float4 b; } Item;${kernel("Item")}`,
      "h.h": `struct ${name} { int a; float b[4]; };`,
    };
    expect(await pairsOf(files)).toMatchObject([{ host: `h.h ${name}`, differsOn: allHosts }]);
  });

  it("the same member names under another name", async () => {
    const members = "{ int first; int count; long total; }";
    const files = { "k.cl": `typedef struct ${members} Span;${kernel("Span")}`, "h.h": `struct Slice ${members};` };
    expect(await pairsOf(files)).toMatchObject([{ reason: "same member names", differsOn: ["windows-x64"] }]);
  });

  it("the same name over the same numbers, with other member names", async () => {
    const files = {
      "k.cl": `typedef struct { float a; float4 p; } S;${kernel("S")}`,
      "main.c": "typedef struct { float b, x, y, z, w; } S;",
    };
    expect(await pairsOf(files)).toMatchObject([{ differsOn: allHosts }]);
  });

  it("different member lists over the same bytes", async () => {
    const files = {
      "k.cl": `typedef struct { float4 at; } Item;${kernel("Item")}`,
      "h.h": "struct Item { float x, y, z, w; };",
    };
    await expectClean(files, { size: 16 });
  });

  it("a home-made float3 of 12 bytes, and one of 16", async () => {
    const device = `typedef struct { float3 a; float3 b; } Item;${kernel("Item")}`;
    const host = (spare: string) => `struct float3 { float x, y, z${spare}; }; struct Item { float3 a, b; };`;
    expect(await pairsOf({ "k.cl": device, "h.hpp": host("") })).toMatchObject([{ differsOn: allHosts }]);
    await expectClean({ "k.cl": device, "h.hpp": host(", pad") }, { size: 32 });
  });

  it("cl_floatN members, which break under MSVC only", async () => {
    const files = {
      "k.cl": `typedef struct { int a; float4 b; } Item;${kernel("Item")}`,
      "h.h": "typedef struct { cl_int a; cl_float4 b; } Item;",
    };
    expect(await pairsOf(files)).toMatchObject([
      { agreesOn: ["linux-x64", "macos-arm64"], differsOn: ["windows-x64"] },
    ]);
  });
});

describe("strangers", () => {
  const device = `typedef struct { float4 colour; float4 glow; } Material;${kernel("Material")}`;

  it("a CPU-only struct of the same name beside the one that is uploaded", async () => {
    await expectClean(
      {
        "k.cl": device,
        "material.hpp": "struct Material { float colour[3]; float glow[3]; };",
        "gpu/upload.cpp": `#include "../material.hpp"\nstruct cl_Material { cl_float4 colour, glow; };
          void up() { load("k.cl"); clCreateBuffer(c, 0, sizeof(cl_Material), 0, 0); }`,
      },
      { host: "gpu/upload.cpp cl_Material" },
    );
  });

  it("the same name with nothing else in common is not checked", async () => {
    const workspace = await openWorkspace({
      "k.cl": device,
      "ui.hpp": "struct Material { int theme; char name[9]; };",
    });
    expect(workspace.findings()).toMatchObject([{ rule: "not-checked", severity: "info" }]);
  });

  it("a struct of another program in the repository", async () => {
    const workspace = await openWorkspace({
      "a/k.cl": device,
      "a/main.c": build("k.cl", ""),
      "b/main.c": "typedef struct { float colour[3]; float glow[3]; } Material;",
    });
    expect(workspace.alarms()).toEqual([]);
  });

  it("a kernel that no host loads, while a host does load another with a struct of that name", async () => {
    const material = "typedef struct { float colour[4]; float glow[4]; } Material;";
    const workspace = await openWorkspace({
      "old/k.cl": "typedef struct { float2 colour; float2 glow; } Material; __kernel void old(Material m) {}",
      "app/main.c": build("new.cl", "", material),
    });
    expect(workspace.alarms()).toMatchObject([{ file: "old/k.cl" }]);
    await workspace.write("app/new.cl", material + kernel("Material"));
    expect(workspace.alarms()).toEqual([]);
    expect(workspace.pairs()).toMatchObject([{ device: "app/new.cl Material" }]);
  });

  it("the CPU's variant of a struct, where the kernel's host includes its own in a branch that is off", async () => {
    const host = (condition: string, macro: string) =>
      `#if ${condition}\n#define ${macro}\n#include "item.h"\n#endif\n${build("k.cl", "")}`;
    const workspace = await openWorkspace({
      "k.cl": `typedef struct { int a; int extra; int b; } Item;${kernel("Item")}`,
      "item.h": "typedef struct { cl_int a;\n#ifdef FOR_GPU\ncl_int extra;\n#endif\ncl_int b; } Item;",
      "cpu.c": '#include "item.h"',
      "gpu.c": host("FROM_CONFIGURE", "FOR_GPU"),
    });
    expect(workspace.findings()).toMatchObject([{ rule: "not-checked", message: expect.stringContaining("FOR_GPU") }]);
    await workspace.write("gpu.c", host("1", "FOR_GPU"));
    expect(workspace.findings()).toEqual([]);
    await workspace.write("gpu.c", host("FROM_CONFIGURE", "UNRELATED"));
    expect(workspace.alarms()).toMatchObject([{ rule: "layout-mismatch" }]);
  });

  it("many structs of one name, told apart by a part of the file name", async () => {
    const numbers = Array.from({ length: 30 }, (_, index) => 100 + index);
    const struct = (length: number) => `typedef struct { int words[${length}]; int used; } state_t;`;
    const files = numbers.flatMap((n) => [
      [`cl/m${n}.cl`, struct(n) + kernel("state_t")],
      [`src/module_${n}.c`, struct(n === 117 ? 118 : n)],
    ]);
    const workspace = await openWorkspace(Object.fromEntries(files) as Record<string, string>);
    expect(workspace.alarms()).toMatchObject([{ rule: "layout-mismatch", file: "cl/m117.cl" }]);
  });

  it("equal rivals that disagree are not checked, until the config chooses", async () => {
    const rival = (length: number) => `struct Material { float colour[${length}]; float glow[4]; };`;
    const workspace = await openWorkspace({ "k.cl": device, "a.h": rival(2), "b.h": rival(3) });
    expect(workspace.findings()).toMatchObject([{ rule: "not-checked" }]);
    await workspace.write(
      "opencl-layout.json",
      '{ "pairs": [{ "device": { "struct": "Material" }, "host": { "struct": "Material", "file": "b.h" } }] }',
    );
    expect(workspace.pairs()).toMatchObject([{ host: "b.h Material", reason: "named in the config" }]);
    await workspace.write(
      "opencl-layout.json",
      '{ "notPairs": [{ "device": { "struct": "Material" }, "host": { "struct": "Material", "file": "b.h" } }] }',
    );
    expect(workspace.pairs()).toMatchObject([{ host: "a.h Material" }]);
  });

  it("a name match inside a struct without a twin earns no squiggle", async () => {
    const workspace = await openWorkspace({
      "k.cl": `typedef struct { float3 from; float3 to; } Ray; typedef struct { Ray ray; int depth; } Scratch;${kernel("Scratch")}`,
      "ray.h": "struct Ray { float from[3]; float to[3]; };",
    });
    expect(workspace.alarms()).toEqual([]);
  });
});

describe("a header that each kernel sizes for itself", () => {
  const program = (name: string, length: number) => ({
    [`${name}.cl`]: `#define N ${length}\n#include "key.h"\n__kernel void ${name}(__global Key *keys) { keys[1].v[0] = 0; }`,
    [`${name}.c`]: `typedef struct { int v[${length}]; } Key;
      void run(cl_program p, Key *keys) { load("${name}.cl"); cl_mem m = clCreateBuffer(0, 0, 8 * sizeof(Key), keys, 0);
        clSetKernelArg(clCreateKernel(p, "${name}", 0), 0, sizeof m, &m); }`,
  });

  it("is compared with each kernel's own host", async () => {
    const header = { "key.h": "typedef struct { int v[N]; } Key;", "tool.c": '#define N 9\n#include "key.h"' };
    const workspace = await openWorkspace({ ...header, ...program("small", 2), ...program("large", 4) });
    expect(workspace.alarms()).toEqual([]);
    expect(workspace.pairs()).toMatchObject([
      { host: "large.c Key", size: 16 },
      { host: "small.c Key", size: 8 },
    ]);
  });
});

describe("sides", () => {
  const shared = (test: string) =>
    `${test}\ntypedef long wide;\n#else\ntypedef long long wide;\n#endif\ntypedef struct { int a; wide b; } Item;`;
  const once = { reason: "one declaration read by both sides", size: 16 };

  it.each([
    ["an OpenCL macro", "#ifdef __OPENCL_VERSION__", "", ""],
    ["__cplusplus", "#ifndef __cplusplus", "", ""],
    ["a macro that the kernel defines", "#ifdef ON_DEVICE", "#define ON_DEVICE\n", ""],
    ["a macro that the host passes", "#ifdef ON_DEVICE", "", 'const char *options = "-DON_DEVICE";'],
  ])("a shared header switched by %s", async (_, test, prefix, options) => {
    await expectClean(
      {
        "item.h": shared(test),
        "k.cl": `${prefix}#include "item.h"${kernel("Item")}`,
        "main.cpp": build("k.cl", options, '#include "item.h"'),
      },
      once,
    );
  });

  it.each(['namespace ocl {\n#include "types.cl"\n}', 'struct Gpu {\n#include "types.cl"\n};'])(
    "a .cl that the host includes: %j",
    async (host) => {
      await expectClean({ "types.cl": "typedef struct { int a; float b[3]; } Item;", "main.cpp": host }, once);
    },
  );

  it.each(["h", "hpp", "clh"])("device structs in a .%s", async (extension) => {
    await expectClean(
      {
        [`cl/types.${extension}`]: "typedef struct { float4 a; } Item;",
        "cl/k.cl": `#include "types.${extension}"${kernel("Item")}`,
        "host.h": "typedef struct { cl_float4 a; } Item;",
      },
      { device: `cl/types.${extension} Item`, host: "host.h Item" },
    );
  });

  it("a header that relies on its includer for a type", async () => {
    await expectClean(
      {
        "item.cl": "typedef struct { real a; } Item;",
        "k.cl": `typedef double real;\n#include "item.cl"${kernel("Item")}`,
        "item.h": "struct Item { real a; };",
        "main.cpp": 'using real = double;\n#include "item.h"',
      },
      { size: 8 },
    );
  });

  it("macros that write members, attributes and braces", async () => {
    const header = `#define BEGIN(n) typedef struct n {\n#define END(n) } __attribute__((aligned(16))) n;\n#define TWO(n) float n##0, n##1;
      BEGIN(Item) TWO(a) END(Item)\nBEGIN(Other) TWO(b) TWO(c) TWO(d) END(Other)`;
    const pairs = await pairsOf({
      "item.h": header,
      "k.cl": `#include "item.h"${kernel("Item")}`,
      "main.c": '#include "item.h"',
    });
    expect(pairs).toMatchObject([
      { host: "item.h Item", size: 16 },
      { host: "item.h Other", size: 32 },
    ]);
  });

  it("host code behind a switch that only the build files set", async () => {
    const host = "#ifdef USE_OPENCL\ntypedef struct { cl_int a; } Item;\nvoid f() { clCreateBuffer(); }\n#endif";
    await expectClean({ "k.cl": `typedef struct { int a; } Item;${kernel("Item")}`, "main.c": host }, { size: 4 });
  });

  it("Lisp in a .cl is not device code", async () => {
    const workspace = await openWorkspace({ "a.cl": ";;; struct S { Missing m; };\n(defun f () 1)" });
    expect(workspace.findings()).toEqual([]);
  });
});

describe("includes", () => {
  const item = (type: string) => `typedef struct { ${type} a; } Item;`;

  it.each(["common/types.h", "Common\\\\Types.H", "./types.h", "../elsewhere/../types.h"])(
    "finds %s, nearest first",
    async (name) => {
      const files = {
        "app/common/types.h": item("long"),
        "lib/common/types.h": item("int"),
        "app/cl/k.cl": `#include "${name}"${kernel("Item")}`,
      };
      const { service } = await openWorkspace(files);
      expect(service.structsIn("/workspace/app/common/types.h")[0]?.layouts[0]).toMatchObject({
        side: "device",
        layout: { size: 8 },
      });
    },
  );

  it("does not guess between equally near files that differ", async () => {
    const workspace = await openWorkspace({
      "a/types.h": item("long"),
      "b/types.h": item("int"),
      "k.cl": `#include "types.h"${kernel("Item")}`,
    });
    expect(workspace.findings()).toMatchObject([
      { rule: "not-checked", message: expect.stringContaining("`types.h`") as string },
    ]);
  });

  it("takes the choice from -I in the host's options", async () => {
    await expectClean(
      {
        "a/types.h": item("short"),
        "b/types.h": item("int"),
        "k.cl": `#include "types.h"${kernel("Item")}`,
        "main.c": build("k.cl", 'const char *options = "-I ./b";', '#include "b/types.h"'),
      },
      { size: 4 },
    );
  });

  it("uses compile_commands.json for host files", async () => {
    const commands = [{ directory: "/workspace", file: "main.c", command: "cc -DLENGTH=3 -c main.c" }];
    await expectClean(
      {
        "k.cl": `typedef struct { int a[3]; } Item;${kernel("Item")}`,
        "main.c": "typedef struct { int a[LENGTH]; } Item;",
        "compile_commands.json": JSON.stringify(commands),
      },
      { size: 12 },
    );
  });
});

describe("kernel options", () => {
  const device = `#ifndef N\n#define N 2\n#endif\ntypedef struct { int a[N]; } Item;${kernel("Item")}`;
  const host = (options: string) =>
    build("k.cl", options, "#define LENGTH 5\n#define S(x) #x\n#define STR(x) S(x)\nstruct Item { int a[LENGTH]; };");

  it.each([
    'const char *options = "-cl-mad-enable -D N=5";',
    'sprintf(options, "-DX=%f -DN=%d", 1.5, LENGTH);',
    'auto options = std::string("-DN=") + std::to_string(LENGTH) + " -w";',
    'const int n = LENGTH; stream << "-DN=" << n;',
    'const char *options = "-DN=" STR(LENGTH);',
    'addDefinition(source, "N", LENGTH);',
    'static Item *item; sprintf(options, "-DN=%d", (int)(sizeof(item->a) / sizeof(item->a[0])));',
    'source += "#define N " + std::to_string(LENGTH) + "\\n";',
  ])("%s", async (options) => {
    await expectClean({ "k.cl": device, "main.cpp": host(options) }, { size: 20 });
  });

  it.each([
    'sprintf(options, "-DN=%d", atoi(argv[1]));',
    'options += "-DN="; options += text;',
    'if (big) options += " -DN=5";',
    'options = big ? "-DN=5" : "-DN=6";',
    'defines["N"] = count;',
  ])("is unknown despite the kernel's fallback after %s", async (options) => {
    const workspace = await openWorkspace({ "k.cl": device, "main.cpp": host(options) });
    expect(workspace.pairs()).toMatchObject([{ size: undefined, unknownOn: allHosts }]);
    expect(workspace.findings()).toMatchObject([
      { rule: "not-checked", message: expect.stringMatching(/`N`.*`defines`/) as string },
    ]);
  });

  it("a switch that a host string names leaves only the structs that depend on it unknown", async () => {
    const workspace = await openWorkspace({
      "k.cl": `typedef struct { int a;\n#ifdef SHINY\nint b;\n#endif\n} Item;\ntypedef struct { int c; } Plain;\n__kernel void run(Item i, Plain p) {}`,
      "main.cpp": 'const char *mode() { return "SHINY"; } struct Item { int a, b; }; struct Plain { int c; };',
    });
    expect(workspace.pairs()).toMatchObject([{ agreesOn: allHosts }, { unknownOn: allHosts }]);
  });

  it("belong to the kernel that their host builds", async () => {
    const other = build("other.cl", 'const char *options = "-DN=5";');
    await expectClean(
      {
        "k.cl": device,
        "main.c": build("k.cl", "", "struct Item { int a[2]; };"),
        "other.cl": "__kernel void other() {}",
        "other.c": other,
      },
      { size: 8 },
    );
  });

  it("yield to the user's", async () => {
    const workspace = await openWorkspace(
      { "k.cl": device, "main.cpp": host('sprintf(o, "-DN=%d", n);') },
      { defines: ["N=5"] },
    );
    expect(workspace.pairs()).toMatchObject([{ size: 20, agreesOn: allHosts }]);
  });
});

describe("fragments that are joined at run time", () => {
  const host = "struct Point { float x, y; }; struct Item { Point at[3]; };";
  const user = `typedef struct { Point at[CORNERS]; } Item;${kernel("Item")}`;

  it("lend each other types and macros", async () => {
    await expectClean(
      {
        "a.cl": "#define CORNERS 3\ntypedef float real;",
        "b.cl": "typedef struct { real x, y; } Point;",
        "k.cl": user,
        "main.cpp": host,
      },
      { device: "k.cl Item", size: 24 },
    );
  });

  it("lend nothing that they disagree on", async () => {
    const point = (type: string) => `#define CORNERS 3\ntypedef struct { ${type} x, y; } Point;`;
    const pairs = await pairsOf({ "a.cl": point("float"), "b.cl": point("double"), "k.cl": user, "main.cpp": host });
    expect(pairs).toContainEqual(expect.objectContaining({ device: "k.cl Item", size: undefined }));
  });
});

describe("severity follows consequence", () => {
  const severityWith = async (body: string) => {
    const workspace = await openWorkspace({
      "k.cl": `typedef struct { float4 a; float b; } Item;\nfloat get(__global Item *i) { return i->b; }\n__kernel void run(__global Item *p, __global float *o) { ${body} }`,
      "h.h": "struct Item { float a[4]; float b; };",
    });
    return workspace.findings().find(({ rule }) => rule === "layout-mismatch")?.severity;
  };

  it("follows an edit to the kernel that uses a header's struct", async () => {
    const using = (index: number) => `#include "item.cl"\n__kernel void run(__global Item *p) { p[${index}].b = 1; }`;
    const workspace = await openWorkspace({
      "item.cl": "typedef struct { float4 a; float b; } Item;",
      "k.cl": using(0),
      "h.h": "struct Item { float a[4]; float b; };",
    });
    expect(workspace.alarms()).toEqual([]);
    await workspace.write("k.cl", using(1));
    expect(workspace.alarms()).toMatchObject([{ rule: "layout-mismatch" }]);
  });

  it("a longer last array on the host matters only when the struct is indexed", async () => {
    const severityAt = async (index: string) => {
      const workspace = await openWorkspace({
        "k.cl": `typedef struct { int n; uchar text[12]; } Salt;\n__kernel void run(__global Salt *s) { s[${index}].n = 1; }`,
        "h.h": "struct Salt { int n; unsigned char text[16]; };",
      });
      return workspace.findings().map(({ severity }) => severity);
    };
    expect([await severityAt("0"), await severityAt("1")]).toEqual([["info"], ["error"]]);
  });

  it.each([
    ["*o = elsewhere(o, p);", "info"],
    ["*o = elsewhere(p + 1);", "error"],
    ["prefetch(p, 8);", "error"],
    ["*o = get(p DEBUG_ARGUMENTS);", "info"],
    ["(void)p; if (!p || p == 0) return; if (p) *o = 1;", "info"],
    ["*o = (p)[1].b;", "error"],
    ["*o = (*p++).b;", "error"],
    ["__global Item *q = &p[0]; *o = q[1].b;", "error"],
  ])("for missing tail padding, `%s` is an %s", async (body, severity) => {
    expect(await severityWith(body)).toBe(severity);
  });

  it.each([
    ["p->b", "info"],
    ["p[1].b", "error"],
  ])("a pointer is followed through 40 helpers that each pass it on twice, to `%s`", async (use, severity) => {
    const helpers = Array.from(
      { length: 40 },
      (_, n) => `float f${n + 1}(int x, __global Item *p) { return f${n}(max(x, 1), p) + f${n}(2, p); }`,
    );
    const workspace = await openWorkspace({
      "k.cl": `typedef struct { float4 a; float b; } Item;
        float f0(int x, __global Item *p) { return ${use}; }\n${helpers.join("\n")}
        __kernel void run(__global Item *p, __global float *o) { *o = f40(0, p); }`,
      "h.h": "struct Item { float a[4]; float b; };",
    });
    expect(workspace.findings()).toMatchObject([{ rule: "layout-mismatch", severity }]);
  });

  it("a stale struct is harmless in a second version of a kernel that never uses it", async () => {
    const stale = (body: string) => `typedef struct { int b; } Item; __kernel void run(__global Item *p) { ${body} }`;
    const workspace = await openWorkspace({
      "k.cl": `typedef struct { int a; int b; } Item;${kernel("Item")}`,
      "probe.cl": stale(""),
      "h.h": "struct Item { int a; int b; };",
    });
    expect(workspace.findings()).toMatchObject([{ rule: "layout-mismatch", severity: "info", file: "probe.cl" }]);
    await workspace.write("probe.cl", stale("p->b = 1;"));
    expect(workspace.alarms()).toMatchObject([{ file: "probe.cl" }]);
    await workspace.write("probe.cl", stale(""));
    expect(workspace.alarms()).toEqual([]);
    for (const name of ["probe.cl", "%s.cl"]) {
      await workspace.write("main.c", build(name, "", '#include "h.h"'));
      expect(workspace.alarms()).toMatchObject([{ file: "probe.cl" }]);
    }
    await workspace.write("main.c", undefined);
    await workspace.write("k.cl", undefined);
    expect(workspace.alarms()).toMatchObject([{ file: "probe.cl" }]);
  });

  it("missing tail padding matters only when the struct is indexed", async () => {
    expect(await severityWith("*o = p->b + p[0].b + get(p);")).toBe("info");
    expect(await severityWith("*o = p[get_global_id(0)].b;")).toBe("error");
    expect(await severityWith("*o = get(p + 1);")).toBe("error");
  });
});
