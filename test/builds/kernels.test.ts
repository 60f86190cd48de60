// Every kernel is found with its parameters, however the program is put together.
import { describe, expect, it } from "vitest";
import { kernelsOf } from "../support/project";
import { openWorkspace } from "../support/workspace";

const kernel = (name: string, parameters = "int n") => `\n__kernel void ${name}(${parameters}) { }\n`;
const passing = (options: string) =>
  `void build(cl_program p, int fast) { load("k.cl"); char o[99]; ${options} clBuildProgram(p, 0, 0, o, 0, 0); }`;

it("finds a kernel in a C++ file that spells the keyword with a macro of the device's", async () => {
  const files = { "prelude.cl": "#define ENTRY __kernel\n", "shared/blur.cc": "ENTRY void blur(int n) { }\n" };
  expect(await kernelsOf(files)).toEqual(["blur(int)"]);
});

describe("kernels behind switches", () => {
  it.each([
    ["one that is off", `#ifdef EXTRA${kernel("a")}#endif`, ["a(int)"]],
    [
      "the else of one that is on",
      `#define FAST\n#ifdef FAST${kernel("a")}#else${kernel("b", "long n")}#endif`,
      ["a(int)", "b(long)"],
    ],
    [
      "each value of one",
      `#define D 1\n#if D == 1${kernel("a")}#elif D == 2${kernel("b")}#elif D == 3${kernel("c")}#endif`,
      ["a(int)", "b(int)", "c(int)"],
    ],
    ["two in each other", `#if A\n#ifndef B\n#else${kernel("a")}#endif\n#endif`, ["a(int)"]],
    ["a later version", `#if __OPENCL_C_VERSION__ >= 200${kernel("a")}#endif`, ["a(int)"]],
    [
      "a type under the same switch",
      `#ifdef A\ntypedef long big;\n#endif\n#ifdef A${kernel("a", "big n")}#endif`,
      ["a(long)"],
    ],
    ["a macro for the keyword", "#define ENTRY __kernel\n#ifdef A\nENTRY void a(int n) { }\n#endif", ["a(int)"]],
    ["a macro for the kernel", "#define MAKE(f) __kernel void f(int n) { }\n#ifdef A\nMAKE(a)\n#endif", ["a(int)"]],
    [
      "parameters that depend on the switch",
      `#define W 1\n#if W > 1\n#define T long\n#else\n#define T int\n#endif\n#if W == 4${kernel("a", "T n")}#endif`,
      ["a(?)"],
    ],
    ["another build's version of a kernel", `#ifdef WIDE${kernel("a", "long n")}#else${kernel("a")}#endif`, ["a(int)"]],
    [
      "one that chooses only the name",
      "#ifdef A\n__kernel void a\n#else\n__kernel void b\n#endif\n(int n) { }",
      ["a(int)", "b(int)"],
    ],
    ["dead code", `#if 0${kernel("old")}#endif\n#ifdef __CUDACC__${kernel("other")}#endif${kernel("a")}`, ["a(int)"]],
  ])("%s", async (_, code, kernels) => {
    expect(await kernelsOf({ "k.cl": code })).toEqual(kernels);
  });

  it.each([
    [
      "blocks",
      'if (fast) { clBuildProgram(p, 0, 0, "-DFAST", 0, 0); } else { clBuildProgram(p, 0, 0, "", 0, 0); }',
      "unknown type",
    ],
    [
      "statements",
      'if (fast) clBuildProgram(p, 0, 0, "-DFAST", 0, 0); else clBuildProgram(p, 0, 0, "", 0, 0);',
      "unknown type",
    ],
    ["one block", 'if (fast) { clBuildProgram(p, 0, 0, "-DFAST", 0, 0); }', "long"],
  ])("an option is certain only if no other build goes without it: %s", async (_, builds, type) => {
    const code = `#ifdef FAST\ntypedef long big;\n#else\ntypedef int big;\n#endif${kernel("a", "big n")}`;
    const host = `void build(cl_program p, int fast) { load("k.cl"); ${builds} }`;
    expect(await kernelsOf({ "k.cl": code, "h.c": host })).toEqual([`a(${type})`]);
  });

  it("both sides of one that the host sets at run time are certain", async () => {
    const code = `#ifdef FAST${kernel("a")}#else${kernel("b", "long n")}#endif`;
    expect(await kernelsOf({ "k.cl": code, "h.c": passing('if (fast) strcat(o, "-DFAST");') })).toEqual([
      "a(int)",
      "b(long)",
    ]);
  });

  it("a kernel that has a rival, or a switch among its parameters, stays in doubt", async () => {
    const host = passing('if (fast) strcat(o, "-DFAST -DT=int");');
    const rivals = `#ifdef FAST${kernel("a")}${kernel("b")}#else${kernel("a", "long n")}#endif`;
    expect(await kernelsOf({ "k.cl": rivals, "h.c": host })).toEqual(["a(?)", "b(int)"]);
    expect(
      await kernelsOf({ "k.cl": `#if 1${kernel("a", "\n#ifdef FAST\nint n\n#endif\n")}#endif`, "h.c": host }),
    ).toEqual(["a(?)"]);
  });

  it("so is a kernel whose file is included on one side of it", async () => {
    const files = {
      "k.cl": '#ifdef FAST\n#include "a.cl"\n#else\n#include "b.cl"\n#endif',
      "a.cl": kernel("a"),
      "b.cl": kernel("b"),
    };
    expect(await kernelsOf({ ...files, "h.c": passing('if (fast) strcat(o, "-DFAST");') })).toEqual([
      "a(int)",
      "b(int)",
    ]);
  });

  it("a choice among attributes leaves the parameters certain", async () => {
    const code =
      "#ifdef FAST\n__kernel __attribute__((vec_type_hint(int)))\n#else\n__kernel\n#endif\nvoid a(int n) { }";
    expect(await kernelsOf({ "k.cl": code, "h.c": passing('if (fast) strcat(o, "-DFAST");') })).toEqual(["a(int)"]);
  });

  it("a header's kernel is read once, by the program that switches it on", async () => {
    const files = {
      "a.cl": '#include "more.h"',
      "b.cl": '#define MORE\n#include "more.h"',
      "more.h": `#ifdef MORE${kernel("m")}#endif`,
    };
    expect(await kernelsOf(files)).toEqual(["m(int)"]);
  });

  it("a header that is included behind one", async () => {
    expect(await kernelsOf({ "k.cl": '#ifdef MORE\n#include "more.h"\n#endif', "more.h": kernel("m") })).toEqual([
      "m(int)",
    ]);
  });

  it("more alternatives than the limit are a gap", async () => {
    const branches = Array.from({ length: 40 }, (_, index) => `#elif N == ${index + 1}${kernel(`k${index}`)}`);
    const workspace = await openWorkspace({ "k.cl": `#if N == 99\n${branches.join("")}#endif` });
    expect(workspace.findings()).toContainEqual(
      expect.objectContaining({ message: expect.stringContaining("32 further readings") }),
    );
  });

  it("a struct is compared as the default build has it, and is unknown under the switch", async () => {
    const struct = "typedef struct { int a;\n#ifdef EXTRA\nint b;\n#endif\n} Item;\n";
    const workspace = await openWorkspace({
      "item.h": struct,
      "k.cl": `#include "item.h"${kernel("a", "__global Item *p")}#ifdef EXTRA${kernel("b", "__global Item *p")}#endif`,
      "h.c":
        '#include "item.h"\nvoid f(cl_mem m, Item *p) { clEnqueueWriteBuffer(q, m, 1, 0, sizeof(Item), p, 0, 0, 0); }',
    });
    expect(workspace.findings()).toMatchObject([{ rule: "not-checked", message: expect.stringContaining("`EXTRA`") }]);
    expect(workspace.pairs()).toContainEqual(expect.objectContaining({ size: 4, differsOn: [], unknownOn: [] }));
  });
});

describe("programs in pieces", () => {
  it("device files that are strings are joined as the host includes them", async () => {
    const wrapped = (code: string) => `// One string.\nR"cl(\n${code}\n)cl"\n`;
    const files = {
      "single.opencl": wrapped("typedef float real;"),
      "double.opencl": wrapped("typedef double real;"),
      "a.opencl": wrapped(`API void helper() { }${kernel("a", "real x")}`),
      "b.opencl": wrapped(kernel("b", "real x")),
      "h.cpp":
        'auto a =\n#include "single.opencl"\n#include "a.opencl"\n;\nauto b =\n#include "double.opencl"\n#include "b.opencl"\n;',
    };
    expect(await kernelsOf(files)).toEqual(["a(float)", "b(double)"]);
  });

  it("such a file lends its types to one that is joined to it elsewhere", async () => {
    expect(
      await kernelsOf({ "types.cl": '"typedef short small;\\n"', "k.cl": `SOURCE(${kernel("a", "small x")})` }),
    ).toEqual(["a(short)"]);
  });

  it("stringified parts with quoted directives and brackets between them", async () => {
    const code = `string code() { return S(
      )+S(kernel void a)+"("+S(global int* p // ) {
      )+"#ifdef HEAT"+S( , float heat )+"#endif"+S( // HEAT
      )+") {"+S( if (p) { )+"#ifdef HEAT"+S( p++; )+"#endif"+S( } } )+"#ifdef DRAW"+S(
      )+S(kernel void b(long n) { }
      )+"#endif"+S(
      ); }`;
    expect(await kernelsOf({ "code.cpp": code })).toEqual(["a(*)", "b(long)"]);
  });

  it("a kernel in one file's strings meets its bindings in another", async () => {
    const workspace = await openWorkspace({
      "code.c": `const char *code = "#ifdef MORE\\n__kernel void a(long n) { }\\n#endif";`,
      "h.c":
        'void f(cl_program p, int n) { cl_kernel k = clCreateKernel(p, "a", 0); clSetKernelArg(k, 0, sizeof n, &n); }',
    });
    expect(workspace.alarms()).toMatchObject([{ rule: "kernel-arg", file: "h.c" }]);
  });

  it("a list of parameters comes from the one file that defines it", async () => {
    const files = { "base.cl": `#define ARGS __global int *p, long n${kernel("a")}`, "more.cl": kernel("b", "ARGS") };
    expect(await kernelsOf(files)).toEqual(["a(int)", "b(*, long)"]);
  });

  it("a length comes from the one header of constants that defines it", async () => {
    const struct = "typedef struct { int cells[CELLS]; } Row;";
    const files = {
      "sizes.h": "#define CELLS 6",
      "k.cl": struct + kernel("a", "Row r"),
      "h.c": `#include "sizes.h"\n${struct}`,
    };
    expect((await openWorkspace(files)).pairs()).toMatchObject([{ size: 24 }]);
    expect((await openWorkspace({ ...files, "other.h": "#define CELLS 8" })).pairs()).toMatchObject([
      { size: undefined },
    ]);
  });

  it("a C++ file is device code if it has a kernel and nothing of C++", async () => {
    expect(await kernelsOf({ "a.cpp": kernel("a"), "b.cpp": `#include <vector>${kernel("b")}` })).toEqual(["a(int)"]);
  });

  it("a comment does not make a file CUDA, but its code does", async () => {
    const files = {
      "a.cl": "// was __global__ void a(int)\n#define K kernel\nK void a(int n) { }",
      "b.cl": "__global__ void b(int n) { } // __kernel void",
    };
    expect(await kernelsOf(files)).toEqual(["a(int)"]);
  });
});

describe("options", () => {
  const code = `#ifndef BITS\n#define BITS 32\n#endif\n#if BITS == 64\n#define T long\n#else\n#define T int\n#endif${kernel("a", "T n")}`;
  const python = (lines: string) => `import pyopencl as cl\nsource = open("k.cl").read()\nWIDE = 64\n${lines}\n`;
  const java = (lines: string) =>
    `import org.jocl.*; class A { static final int WIDE = 64; void f() { load("k.cl"); ${lines} clBuildProgram(p, 0, null, o, null, null); } }`;

  it.each([
    ["h.py", python('cl.Program(c, source).build("-DBITS=%d" % WIDE)'), "long"],
    ["h.py", python('cl.Program(c, source).build(\n  ["-D",\n   f"BITS={WIDE}"])'), "long"],
    ["h.py", python('cl.Program(c, source).build("-DA={} -DBITS={w}".format(x, w=WIDE))'), "long"],
    ["h.py", python('cl.Program(c, source).build("-DA=%f -DBITS=%s" % (g(1, 2), 64))'), "long"],
    ["h.py", python('if ready:\n    o = "-DBITS=" + str(WIDE)\n    cl.Program(c, source).build(o)'), "long"],
    ["h.py", python('if wide:\n    log()\n    o = "-DBITS=64"\ncl.Program(c, source).build(o)'), "?"],
    ["h.py", python('WIDE += 1\ncl.Program(c, source).build("-DBITS=%d" % WIDE)'), "?"],
    ["h.py", python('# WIDE = 2, or "-DBITS=1"\ncl.Program(c, source).build(f"-DBITS={WIDE}")'), "long"],
    ["h.py", python('print("try -DBITS=64")\ncl.Program(c, source).build()'), "int"],
    ["A.java", java('String o = String.format("-DBITS=%d", WIDE);'), "long"],
    ["A.java", java('String o = "-DBITS=" + A.WIDE;'), "long"],
    ["h.c", passing('sprintf(o, "%s -DBITS=64", fast ? "-DFAST" : "");'), "long"],
    ["h.c", passing('sprintf(o, "%s %s%d", fast ? "-DFAST" : "", "-DBITS=", 64);'), "long"],
    ["h.c", passing('sprintf(o, "-DA %s", fast ? pick("-DBITS=64") : "");'), "?"],
    ["h.py", python('if a:\n    f, o = "k.cl", "-DBITS=64"\ncl.Program(c, f).build(o)'), "long"],
    ["h.cpp", passing('s = "#ifdef WIDE\\n#define BITS 64\\n#endif\\n";'), "?"],
    ["h.py", python('cl.Program(c, source).build("-DBITS=64" if wide else "")'), "?"],
    ["h.cpp", passing('s.append("-DBITS=").append(std::to_string(8 * 8));'), "long"],
    ["h.cpp", passing('s = boost::format("-DA=%d -DBITS=%d") % 3 % 64;'), "long"],
    ["h.cpp", passing('s << "-DBITS=" << 6 + 4;'), "?"],
    ["h.cpp", passing('program.build({device}, QString("-DBITS=") + QString::number(64));'), "long"],
    ["h.cpp", passing('each([&] { if (wide) { s += "-DBITS=64"; } });'), "?"],
    ["h.c", passing('puts("try -DBITS=64");'), "int"],
    ["h.c", 'void f(cl_kernel k) { if (!p) { char o[9]; sprintf(o, "-DBITS=%d", 64); p = load("k.cl", o); } }', "long"],
    ["h.cpp", 'struct A { A(); cl::Program p; }; A::A() : p(build("k.cl", "-DBITS=64")) { }', "long"],
  ])("%s: %j", async (name, host, type) => {
    expect(await kernelsOf({ "k.cl": code, [name]: host })).toEqual([`a(${type})`]);
  });
});
