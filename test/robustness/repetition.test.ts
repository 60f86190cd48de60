// One word or phrase, repeated thousands of times, as the fuzzer found them. Each once took quadratic time or worse.
import { expect, test } from "vitest";
import { fixed, loudRules } from "../support/fixes";
import { openWorkspace } from "../support/workspace";

const many = 20_000;
const long = (word: string) => word.repeat(many);
const kernel = "__kernel void step(int count) { }\n";

// Each host binds a float to the kernel's int, before or after the code that is given.
const inC = (top: string, code: string) => ({
  "main.c": `#include <CL/cl.h>\n${top}
void bind(cl_kernel k, float x) { clSetKernelArg(k, 0, sizeof x, &x); }
void run(cl_program p) { cl_kernel k = clCreateKernel(p, "step", 0); bind(k, 1); ${code} }\n`,
});
const inJava = (top: string, code: string) => ({
  "Main.java": `import org.jocl.*;\n${top}\nclass Main { void run(cl_program p) { ${code}
CL.clSetKernelArg(CL.clCreateKernel(p, "step", null), 0, Sizeof.cl_float, Pointer.to(new float[] { 1 })); } }\n`,
});
const inCSharp = (top: string) => ({
  "Host.cs": `using Cloo;\n${top}
class Host { void Run(ComputeProgram p) { p.CreateKernel("step").SetValueArgument(0, 1f); } }\n`,
});
const inPython = (code: string) => ({
  "main.py": `import numpy as np\nimport pyopencl as cl\nprg = cl.Program(ctx, open("k.cl").read()).build()
prg.step(queue, (1,), None, np.float32(1))\n${code}\n`,
});

test.each<[string, () => Record<string, string>]>([
  ["a long name of a header", () => inC(`#include <${long("stdlib.h")}>`, "")],
  ["a long run of words", () => inC("", `cl_kernel ${long("k ")};`)],
  ["a long run of words among parameters", () => inC(`void f(cl_kernel k, ${long("int a ")}) { bind(k, 1); }`, "")],
  ["a long run of dots among parameters", () => inC(`void f(cl_kernel k, ${long("...")}) { bind(k, 1); }`, "")],
  [
    "a long name of a type in a kernel",
    () => ({ ...inC("", ""), "a.cl": `__kernel void f(${long("material")} x) { }` }),
  ],
  ["a long name of a namespace", () => inCSharp(`using ${long("System")};`)],
  ["a long name of a variable", () => inJava("", `int size = ${long("size")}; f(${long("null")});`)],
  ["a long name of a class", () => inJava("", `${long("cl_mem")}.f(Sizeof.${long("cl_mem")});`)],
  ["one variable that is given each of many buffers", () => inPython("b = cl.Buffer(ctx, 0, 4)\n".repeat(8000))],
])("%s leaves the call checked", async (_, host) => {
  expect(await loudRules({ "k.cl": kernel, ...host() })).toContain("kernel-arg");
});

test.each<[string, string, () => Record<string, string>]>([
  ["braces that are never closed", "not-checked", () => inC("", `f(${long("{{{")}`)],
  ["a long chain of members", "kernel-arg", () => inC(`void f(cl_kernel k) { k${long(".setArg")}(0, 1); }`, "")],
  ["an import that goes on", "kernel-arg", () => inJava(`import a.${long("*;\n")}`, "")],
  [
    "a launch with thousands of arguments",
    "kernel-arg",
    () => inPython(`prg.step(queue, (n,), None, ${"cl.Buffer(ctx, 0, n), ".repeat(3000)})`),
  ],
  [
    "Rust that the parser cannot recover from",
    "not-checked",
    () => ({
      "main.rs": `use ocl::ProQue;\nfn f(q: &ProQue) { q.kernel_builder("step"); a::${"fill(&mut k)".repeat(5000)}; }`,
    }),
  ],
])("%s gives a %s finding", async (_, rule, host) => {
  const { service } = await openWorkspace({ "k.cl": kernel, ...host() });
  expect(service.check().findings.map((finding) => finding.rule)).toContain(rule);
});

test("a struct with thousands of members is reordered", async () => {
  const members = Array.from({ length: 2000 }, (_, index) => `int m${index};\n`).join("");
  const struct = (first: string) => `typedef struct {\n${first}\n${members}\n} Wide;\n`;
  const files = {
    "k.cl": `${struct("int count;\nchar id;\nchar on;")}__kernel void step(__global Wide *all) { }`,
    "main.c": `#include <CL/cl.h>\n${struct("char id;\nint count;\nchar on;")}`,
  };
  const after = (await fixed(files, "Reorder fields")).files;
  expect(after["main.c"]).toContain("struct {\nint count;\nchar id;\nchar on;\n");
});

test("a struct that one long statement names thousands of times is aligned", async () => {
  const files = {
    "k.cl": "typedef struct { float mass; float3 at; } Body;\n__kernel void step(__global Body *all) { }",
    "main.c": `#include <CL/cl.h>\ntypedef struct { cl_float mass; cl_float3 at; } Body;
void f(Body *all) {\n#if 0\ng(${long("all->mass, ")}0);\n#endif\n}`,
  };
  expect((await fixed(files, "Align host members")).files["main.c"]).toContain("_Alignas(16) cl_float3 at");
});
