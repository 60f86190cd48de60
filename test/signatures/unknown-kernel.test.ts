import { describe, expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";
import { inJocl, inPython, soleFinding } from "./support";

const javaSource = inJocl("")["Main.java"];

const blur = "__kernel void blur_rows(__global float *pixels) { float blur_row = 1; }\n";

const inC = (
  name: string,
  { top = "", make = "clCreateProgramWithSource(c, 1, &text, NULL, NULL)", file = "k.cl" } = {},
) => ({
  "main.c": `#include <CL/cl.h>\n${top}\nconst char *load(const char *);
cl_kernel make(cl_context c, cl_program given) {
    const char *text = load("${file}");
    return clCreateKernel(${make}, ${name}, NULL);
}\n`,
});

describe("a name that the program lacks", () => {
  test.each([
    ["in C", inC('"blur_row"'), '"blur_rows"'],
    ["behind a macro", inC("ENTRY", { top: '#define ENTRY "blur_row"' }), '#define ENTRY "blur_rows"'],
    ["in a constant", inC("entry", { top: 'static const char *entry = "blurRows";' }), 'entry = "blur_rows"'],
    ["after a whole rename", inC('"smear"'), '"blur_rows"'],
    ["of a program that was not traced", inC('"blur_row"', { make: "given" }), '"blur_rows"'],
    ["in Python", inPython("prg.blur_row(queue, (1,), None, out)"), "prg.blur_rows("],
    [
      "in Java",
      {
        "Main.java": javaSource.replace('"step"', '"blur_row"').replace(/clEnqueue.*/, ""),
      },
      '"blur_rows"',
    ],
    [
      "in C++",
      {
        "main.cpp": `#include <CL/opencl.hpp>\nvoid run(cl::Context c, cl::CommandQueue q) { cl::Kernel k(cl::Program(c, load("k.cl")), "blur_row"); }`,
      },
      '"blur_rows"',
    ],
  ])("%s", async (_, host, after) => {
    const { finding, fixes, fixed } = await soleFinding({ "k.cl": blur, ...host });
    expect(finding).toMatchObject({ rule: "unknown-kernel", severity: "error" });
    expect(finding.message).toContain("`k.cl` has no kernel of that name. Did you mean `blur_rows`?");
    expect(fixes()[0].safety.kind).toBe("unsafe");
    expect(await fixed()).toContain(after);
  });

  test("beside pasting that makes no kernel, and a header for the host", async () => {
    const top = "#ifndef __OPENCL_VERSION__\n#include <stdint.h>\n#endif\n#define WIDE(row) row##4\n";
    expect((await soleFinding({ "k.cl": top + blur, ...inC('"blur_row"') })).finding.rule).toBe("unknown-kernel");
  });

  test("of a kernel in a string", async () => {
    const { "main.py": text } = inPython("prg.blur_rows(queue, (1,), None, out)\nprg.sharpen(queue, (1,), None, out)");
    const { finding, fixes } = await soleFinding({ "main.py": text.replace('open("k.cl").read()', `"""\n${blur}"""`) });
    expect(finding.message).toContain("its program has no kernel of that name. Its kernels are `blur_rows`.");
    expect(fixes()).toEqual([]);
  });

  test("though another program of the workspace has it", async () => {
    const [host] = Object.values(inC('"blur_row"'));
    const files = {
      "b/k.cl": blur.replace("blur_rows", "blur_row"),
      "b/main.c": host,
      "a/k.cl": blur,
      "a/main.c": host,
    };
    expect((await openWorkspace(files)).alarms()).toMatchObject([{ rule: "unknown-kernel", file: "a/main.c" }]);
  });

  test("is fixed though that uncovers a wrong argument", async () => {
    const { fixes } = await soleFinding({ "k.cl": blur, ...inPython("prg.blur_row(queue, (1,), None, np.int32(1))") });
    expect(fixes()).toHaveLength(1);
  });
});

describe("a name that the program may have", () => {
  const plain = inC('"blur_row"');
  test.each([
    ["in a binary", blur, inC('"blur_row"', { make: "clCreateProgramWithBinary(c, 1, 0, 0, (void *)&text, 0, 0)" })],
    ["in a second text", blur, inC('"blur_row"', { make: "clCreateProgramWithSource(c, 2, &text, NULL, NULL)" })],
    ["in a file that is not there", blur, inC('"blur_row"', { file: "made.cl" })],
    ["in an include that is not there", `#include "made.h"\n${blur}`, plain],
    ["in a branch that is off", `${blur}#if 0\n__kernel void blur_row(int a) {}\n#endif`, plain],
    ["from a macro of the host's", `${blur}DEFINE_FILTER(blur_row)`, plain],
    ["by pasting", `${blur}#define K(n) __kernel void blur_##n(int a) {}\n#if 0\nK(row)\n#endif`, plain],
    ["from a macro that names it", "#ifndef NAME\n#define NAME blur_rows\n#endif\n__kernel void NAME(int a) {}", plain],
    ["from a template", `${blur}__kernel void blur_\${axis}(int a) {}`, plain],
    ["from an option", "__kernel void NAME(int a) {}", inC('"blur_row"', { top: 'const char *o = "-DNAME=%s";' })],
    ["from the host's own text", blur, inC('"blur_row"', { top: 'const char *head = "__kernel void %s(";' })],
    [
      "from a program that was not traced, under no similar name",
      blur,
      { "main.c": inC('"smear"', { make: "given", file: "x" })["main.c"] },
    ],
    [
      "in a binary, in Python",
      blur,
      {
        "main.py": inPython("prg.blur_row(queue, (1,), None)")["main.py"].replace(
          "ctx, open",
          "ctx, ctx.devices, open",
        ),
      },
    ],
  ])("%s", async (_, source, host) => {
    const workspace = await openWorkspace({ "k.cl": source, ...host });
    expect(workspace.alarms()).toEqual([]);
    expect(Object.values(workspace.verdicts())).toContain("not-checked");
  });
});
