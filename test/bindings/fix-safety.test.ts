import { describe, expect, test } from "vitest";
import { hazardsOf, isLoud } from "../../server/src/model/finding";
import { edited } from "../support/fixes";
import { openWorkspace } from "../support/workspace";

/** For each error and warning: "none", "safe", or the first hazard of its fix. */
async function verdicts(parameters: string, host: Record<string, string>, before = "") {
  const { service } = await openWorkspace({ "k.cl": `${before}\n__kernel void step(${parameters}) {}`, ...host });
  return service
    .check()
    .findings.filter(isLoud)
    .map((finding) => {
      const [fix] = service.fixesFor(finding);
      return fix ? (hazardsOf(fix)[0]?.reason ?? "safe") : "none";
    });
}

const like = (expected: readonly string[]) => expected.map((text) => expect.stringContaining(text));

const inC = (declarations: string, body: string, before = "") => ({
  "main.c": `#include <CL/cl.h>\n${before}\nvoid run(cl_command_queue q, cl_program p, cl_mem m, ${declarations}) {
    cl_kernel k = clCreateKernel(p, "step", NULL);\n${body}\n}\n`,
});
const bind = (...names: string[]) =>
  names.map((name, index) => `clSetKernelArg(k, ${index}, sizeof ${name}, &${name});`).join("\n");

describe("a converted argument in C", () => {
  test.each([
    ["long x", "int v", "safe"],
    ["ulong x", "unsigned v", "safe"],
    ["double x", "float v", "safe"],
    ["int x", "size_t v", "narrowed from 8 bytes to 4"],
    ["float x", "double v", "narrowed from 8 bytes to 4"],
    ["int x", "float v", "drops the fraction"],
    ["double x", "int v", "becomes floating point"],
    ["ulong x", "int v", "negative"],
    ["long x", "long v", "safe"],
  ])("%s from %s: %s", async (parameter, declaration, verdict) => {
    expect(await verdicts(parameter, inC(declaration, bind("v")))).toEqual(like([verdict]));
  });

  test.each([
    ["int count, float factor", "int a, float b", ["b", "a"], ["which argument is for which"]],
    ["int count, long total", "int a, cl_long b", ["b", "a"], ["which argument is for which"]],
    ["long first, long second", "int a, int b", ["a", "b"], ["safe", "safe"]],
    ["long first, int count", "int a, int count", ["count", "a"], ["meant for the parameter `count`"]],
    ["long first", "int a, int b", ["a", "b"], ["indices", "none"]],
  ])("(%s) from (%s) as %j", async (parameters, declarations, order, expected) => {
    expect(await verdicts(parameters, inC(declarations, bind(...order)))).toEqual(like(expected));
  });

  test("is unsafe where a switch picks either side's type", async () => {
    const real = "#ifdef SINGLE\ntypedef float real;\n#else\ntypedef double real;\n#endif";
    expect(await verdicts("real x", inC("float v", bind("v")), real)).toEqual(like(["`real` may be"]));
    expect(await verdicts("double x", inC("real v", bind("v"), real.replace("ifdef", "ifndef")))).toEqual(
      like(["`real` may be"]),
    );
  });

  test("is read ahead of its statement only if the call would read it", async () => {
    const files = {
      "k.cl": "__kernel void step(long x) {}",
      ...inC("int *v, int ok", "if (ok && clSetKernelArg(k, 0, sizeof v[0], &v[0])) return;"),
    };
    const { service } = await openWorkspace({
      ...files,
      "main.c": files["main.c"]
        .replaceAll("v[0]", "v->n")
        .replace("int *v", "struct S *v")
        .replace("void run", "struct S { int n; };\nvoid run"),
    });
    const [fix] = service.fixesFor(service.check().findings.filter(isLoud)[0]);
    expect(edited(files, fix.edits)["main.c"]).toContain(
      "if (ok && clSetKernelArg(k, 0, sizeof(cl_long), &(cl_long){(cl_long)v->n}))",
    );
  });
});

test.each([
  ["float x", "float v", "clSetKernelArg(k, 0, sizeof &v, &v);", "safe"],
  ["float x", "float v, int n", "clSetKernelArg(k, 0, (n++, 8), &v);", "side effect"],
  ["__global float *x", "int n", "clSetKernelArg(k, 0, n * sizeof(float), &m);", "safe"],
])("the size for %s, given %s, in %s: %s", async (parameter, declarations, body, verdict) => {
  expect(await verdicts(parameter, inC(declarations, body))).toEqual(like([verdict]));
});

test("an edit at a wrapper's call is unsafe", async () => {
  const wrapper =
    "void set(cl_kernel k, int i, size_t size, void *value) { note(size); clSetKernelArg(k, i, size, value); }";
  expect(await verdicts("float x", inC("float v", "set(k, 0, sizeof &v, &v);", wrapper))).toEqual(like(["wrapper"]));
});

describe("the size of a transfer", () => {
  const write = "clEnqueueWriteBuffer(q, m, 1, 0, n * sizeof(data), data, 0, 0, 0);";
  const declarations = "cl_float4 *data, int n";

  test("is unsafe to change while the memory is sized the old way", async () => {
    const host = inC(declarations, `data = malloc(n * sizeof(data)); ${write}`);
    expect(await verdicts("int x", host)).toEqual(like(["`sizeof(data)` stays"]));
  });

  test("changes in all transfers of the variable at once", async () => {
    const files = {
      "k.cl": "__kernel void step(int x) {}",
      ...inC(declarations, write + write.replace("Write", "Read")),
    };
    const { service } = await openWorkspace(files);
    const [fix] = service.fixesFor(service.check().findings.filter(isLoud)[0]);
    expect([fix.safety.kind, edited(files, fix.edits)["main.c"].match(/sizeof\(\*data\)/g)?.length]).toEqual([
      "safe",
      2,
    ]);
  });
});

test.each([
  ["int x", "5", "safe"],
  ["uint x", "-5", "does not fit"],
  ["int x", "2.5", "drops the fraction"],
  ["float x", "2", "becomes floating point"],
  ["float x", "0.5", "safe"],
  ["float x", "0.1", "rounded"],
  ["long x", "np.int32(n)", "safe"],
  ["int x", "np.int64(n)", "narrowed"],
  ["float3 x", "np.array([0, 1, 2], np.float32)", "safe"],
  ["float3 x", "np.array([0.0, 1.0, 2.0])", "narrowed"],
  ["int count, float factor", "np.float32(f), np.int32(n)", "which argument is for which"],
  ["int count, float factor", "0.5, 3", "none none"],
])("in Python, (%s) from (%s): %s", async (parameters, values, verdict) => {
  const code = `import numpy as np\nimport pyopencl as cl\nprg = cl.Program(ctx, open("k.cl").read()).build()\nprg.step(queue, (1,), None, ${values})\n`;
  expect(await verdicts(parameters, { "main.py": code })).toEqual(
    like(verdict === "none none" ? ["none", "none"] : [verdict]),
  );
});

describe("in Java", () => {
  const inJava = (body: string, members = "") => ({
    "Main.java": `import java.nio.*; import org.jocl.*; import static org.jocl.CL.*;
      class Main { ${members} void run(cl_command_queue q, cl_program p, cl_mem m, int n, long wide) {
        cl_kernel k = clCreateKernel(p, "step", null); ${body} } }`,
  });
  const upload = "clEnqueueWriteBuffer(q, m, true, 0, 4 * n, Pointer.to(a), 0, null, null);";
  const allocate = "a = ByteBuffer.allocateDirect(4 * n);";

  test.each([
    ["long x", "Sizeof.cl_int, Pointer.to(new int[] {n})", "safe"],
    ["int x", "Sizeof.cl_long, Pointer.to(new long[] {wide})", "narrowed"],
    ["float x", "Sizeof.cl_int, Pointer.to(new int[] {n})", "floating point"],
  ])("%s from %s: %s", async (parameter, args, verdict) => {
    expect(await verdicts(parameter, inJava(`clSetKernelArg(k, 0, ${args});`))).toEqual(like([verdict]));
  });

  test.each([
    [`ByteBuffer ${allocate} for (int i = 0; i < n; i++) a.putFloat(i); a.flip();`, "", "safe"],
    ["FloatBuffer a = ByteBuffer.allocateDirect(4 * n).asFloatBuffer(); save(a);", "", "safe"],
    ["byte[] a = new byte[4 * n]; ByteBuffer.wrap(a).putFloat(1f);", "", "safe"],
    [`${allocate} a.putFloat(1f);`, "private ByteBuffer a;", "safe"],
    [`${allocate} a.putFloat(1f);`, "ByteBuffer a;", "other classes"],
    [`${allocate} a.putFloat(1f);`, "private ByteBuffer a; byte first() { return a.get(0); }", "`get`"],
    ["byte[] a = ByteBuffer.allocate(4).putFloat(1f).array(); file.write(a);", "", "expect them big-endian"],
    [`ByteBuffer ${allocate} a.putInt(Integer.reverseBytes(n)); a.putFloat(1f);`, "", "by hand"],
  ])("the byte order of %s %s: %s", async (body, members, verdict) => {
    expect(await verdicts("int x", inJava(body + upload, members))).toEqual(like([verdict]));
  });
});
