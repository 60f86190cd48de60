import { describe, expect, test } from "vitest";
import { fixed, loudRules } from "../support/fixes";

const imports =
  "import static org.jocl.CL.*;\nimport java.nio.ByteBuffer;\nimport java.nio.FloatBuffer;\nimport org.jocl.*;\n";
const create = 'clCreateKernel(program, "step", null)';
const inClass = (parameters, members, more = {}) => ({
  "k.cl": `__kernel void step(${parameters}) { }\n`,
  "Main.java": `${imports}class Main {\n${members}\n}\n`,
  ...more,
});
const workspace = (parameters, code) => inClass(parameters, `void run(int n) {\ncl_kernel k = ${create};\n${code}\n}`);
const buffer = (size, pointer) => `clCreateBuffer(context, flags, ${size}, ${pointer}, null)`;
const bind = (name) => `clSetKernelArg(k, 0, Sizeof.cl_mem, Pointer.to(${name}));`;
const launch = "clEnqueueNDRangeKernel(queue, k, 1, null, new long[] { n }, null, 0, null, null);";
const upload = (declaration, size) =>
  `${declaration}; cl_mem m = ${buffer(size, "Pointer.to(a)")}; ${bind("m")} ${launch}`;

describe("buffers", () => {
  test.each([
    ["float3", "float[] a = new float[n * 3]", "Sizeof.cl_float * a.length"],
    ["float3", "float a[] = new float[3 * n]", "(long) Sizeof.cl_float * 3 * n"],
    ["float3", "var a = new float[n * 3]", "a.length * 4"],
    ["float3", "float[] a = new float[n * 3]", "Sizeof.cl_float3 * n"],
    ["float3", "float[] a = { 1, 2, 3, 4, 5, 6 }", "Float.BYTES * a.length"],
    ["float3", "FloatBuffer a = FloatBuffer.allocate(n * 3)", "Sizeof.cl_float * a.capacity()"],
    ["int3", "int[] a = new int[n * 3]", "Sizeof.cl_int * a.length"],
    ["float", "double[] a = load()", "Sizeof.cl_double * n"],
    ["float", "int[] a = new int[n]", "Sizeof.cl_int * n"],
    ["char", "char[] a = new char[n]", "Sizeof.cl_char * n"],
    ["long", "int[] a = new int[n]", "Sizeof.cl_int * n"],
    ["double", "FloatBuffer a = load()", "size"],
  ])("%s * misreads %s", async (type, declaration, size) => {
    expect(await loudRules(workspace(`__global ${type} *p`, upload(declaration, size)))).toEqual(["buffer-element"]);
  });

  test.each([
    ["float3", "float[] a = new float[n * 4]", "Sizeof.cl_float3 * n"],
    ["float3", "float[] a = load()", "Sizeof.cl_float * a.length"],
    ["float", "float[] a = new float[n * 3]", "Sizeof.cl_float * a.length"],
    ["float4", "float[] a = new float[n * 4]", "Sizeof.cl_float4 * n"],
    ["uchar4", "int[] a = new int[n]", "Sizeof.cl_int * n"],
    ["uint", "int[] a = new int[n]", "Sizeof.cl_uint * n"],
    ["ushort", "char[] a = new char[n]", "2 * n"],
    ["half", "short[] a = new short[n]", "2 * n"],
    ["float", "byte[] a = new byte[n * 4]", "a.length"],
  ])("%s * may read %s", async (type, declaration, size) => {
    expect(await loudRules(workspace(`__global ${type} *p`, upload(declaration, size)))).toEqual([]);
  });

  test("a pointer to a buffer's handle is not data", async () => {
    const read = "clEnqueueReadBuffer(queue, m, true, 0, 4 * n, Pointer.to(m), 0, null, null);";
    const files = workspace("__global float *p", `cl_mem m = ${buffer("4 * n", "null")}; ${read}`);
    expect(await loudRules(files)).toEqual(["host-pointer"]);
  });

  test("a pointer to a pointer is not data, and the fix unwraps it", async () => {
    const files = workspace("__global float *p", upload("Pointer a = Pointer.to(new float[n])", "Sizeof.cl_float * n"));
    expect(await loudRules(files)).toEqual(["host-pointer"]);
    expect((await fixed(files, "Pass a itself")).files["Main.java"]).toContain("* n, a, null)");
  });
});

describe("values", () => {
  const set = (args) => `int i = 0; clSetKernelArg(k, i++, ${args});`;

  test.each([
    [
      "int x",
      "Sizeof.cl_long, Pointer.to(new long[] { n })",
      "Pass it as cl_int",
      "Sizeof.cl_int, Pointer.to(new int[] { (int) n })",
    ],
    [
      "float x",
      "Sizeof.cl_int, Pointer.to(new int[]{n})",
      "Pass it as cl_float",
      "Sizeof.cl_float, Pointer.to(new float[]{n})",
    ],
    [
      "ulong x",
      "Sizeof.cl_int, Pointer.to(new long[]{n})",
      "Pass Sizeof.cl_ulong",
      "Sizeof.cl_ulong, Pointer.to(new long[]{n})",
    ],
    [
      "float3 x",
      "3 * Sizeof.cl_float, Pointer.to(new float[]{1, 2, n})",
      "Pass it as cl_float4",
      "Sizeof.cl_float4, Pointer.to(new float[]{1, 2, n, 0})",
    ],
    [
      "float3 x",
      "Sizeof.cl_float3, Pointer.to(new float[]{1, 2, n})",
      "Pass it as cl_float4",
      "Sizeof.cl_float4, Pointer.to(new float[]{1, 2, n, 0})",
    ],
    [
      "__global int *x",
      `Sizeof.cl_int * n, Pointer.to(${buffer(4, null)})`,
      "Pass Sizeof.cl_mem",
      "i++, Sizeof.cl_mem, ",
    ],
  ])("%s refuses %s", async (parameter, args, title, after) => {
    const files = workspace(parameter, set(args));
    expect(await loudRules(files)).toEqual(["kernel-arg"]);
    expect((await fixed(files, title)).files["Main.java"]).toContain(after);
  });

  test.each([
    ["int x", "Sizeof.cl_uint, Pointer.to(new int[] { n })"],
    ["int x", "Integer.BYTES, Pointer.to(new int[] { n, 2 })"],
    ["float3 x", "Sizeof.cl_float3, Pointer.to(new float[4])"],
    ["__local float *x", "Sizeof.cl_float * n, null"],
    ["__local float *x", "Sizeof.cl_float * n, new Pointer()"],
  ])("%s takes %s", async (parameter, args) => {
    expect(await loudRules(workspace(parameter, set(args) + launch))).toEqual([]);
  });

  test("a missing argument is unset", async () => {
    expect(await loudRules(workspace("int x, int y", set("4, Pointer.to(new int[1])") + launch))).toEqual([
      "unset-kernel-arg",
    ]);
  });
});

describe.each([
  [3, ["buffer-element"]],
  [4, []],
])("%i floats for each float3 are followed", (lanes, rules) => {
  const made = buffer("Sizeof.cl_float * a.length", "Pointer.to(a)");

  test.each([
    [
      "instance fields",
      `cl_kernel k; cl_mem m; int n; float[] a;
      Main(int n) { this.n = n; a = new float[n * ${lanes}]; k = ${create}; m = ${made}; }
      void run() { ${bind("this.m")} ${launch} }`,
    ],
    [
      "initialised fields",
      `private final int n = 1000; private float[] a = new float[n * ${lanes}]; cl_mem m;
      void init() { m = ${made}; }
      void run() { cl_kernel k = ${create}; ${bind("m")} ${launch} }`,
    ],
    [
      "static fields",
      `static final int n = 64, LANES = ${lanes}; static float[] a = new float[n * LANES]; static cl_kernel k;
      static void init() { k = CL.${create}; }
      static void run() { cl_mem m = ${made}; ${bind("m")} ${launch} }`,
    ],
    [
      "an array of handles",
      `void run(int n) { cl_kernel k = ${create}; float[] a = new float[n * ${lanes}];
      cl_mem[] all = new cl_mem[2]; all[0] = ${made}; try { ${bind("all[0]")} } finally { ${launch} } }`,
    ],
    [
      "helpers",
      `static cl_mem send(float[] a) { return ${made}; }
      static void set(cl_kernel k, cl_mem... all) { for (int i = 0; i < all.length; i++) clSetKernelArg(k, i, Sizeof.cl_mem, Pointer.to(all[i])); }
      void run(int n) { cl_kernel k = ${create}; set(k, send(new float[n * ${lanes}])); ${launch} }`,
    ],
    [
      "another file",
      `void run(int n) { cl_kernel k = ${create}; cl_mem m = Util.send(new float[n * Util.LANES]); ${bind("m")} ${launch} }`,
    ],
    [
      "a size alone",
      `void run(int n) { cl_kernel k = ${create}; cl_mem m = ${buffer(`Sizeof.cl_float * ${lanes} * n`, null)}; ${bind("m")} ${launch} }`,
    ],
  ])("through %s", async (_, members) => {
    const other = `${imports}class Util { static final int LANES = ${lanes}; static cl_mem send(float[] a) { return ${made}; } }`;
    expect(await loudRules(inClass("__global float3 *p", members, { "Util.java": other }))).toEqual(rules);
  });
});

describe("byte-order", () => {
  const allocate = "ByteBuffer a = ByteBuffer.allocateDirect(n * 4)";
  const native = ".order(ByteOrder.nativeOrder())";
  const download = "clEnqueueReadBuffer(queue, m, true, 0, n * 4, Pointer.to(a), 0, null, null);";
  const map = "clEnqueueMapBuffer(queue, m, true, flags, 0, n * 4, 0, null, null, null)";
  const send = (declaration) => upload(declaration, "n * 4");

  test.each([
    send(`${allocate}; for (int i = 0; i < n; i++) a.putFloat(1f); a.flip()`),
    send(`${allocate}; a.asFloatBuffer().put(values)`),
    send(`${allocate}; a.putInt(n); a${native}`),
    send("FloatBuffer a = ByteBuffer.allocateDirect(n * 4).asFloatBuffer()"),
    send("byte[] a = ByteBuffer.allocate(4).putFloat(1f).array()"),
    send("byte[] a = new byte[4 * n]; ByteBuffer.wrap(a).putFloat(1f)"),
    send(`${allocate}${native}; a.slice().putFloat(1f)`),
    `${allocate}; ${download} float sum = a.getFloat(0);`,
    `${map}.asFloatBuffer().put(0, 1f);`,
    `${allocate}; a.putFloat(1f); cl_mem m = ${buffer("n * 4", null)}; ${download.replace("Read", "Write")}`,
  ])("is wrong, and fixed: %s", async (code) => {
    const files = workspace("__global float *p", code);
    expect(await loudRules(files)).toEqual(["byte-order"]);
    const after = (await fixed(files, "Add .order(ByteOrder.nativeOrder())")).files;
    expect(after["Main.java"]).toContain("import java.nio.ByteOrder;");
    expect(await loudRules(after)).toEqual([]);
  });

  test.each([
    send(`${allocate}${native}; a.putFloat(1f)`),
    send(`${allocate}; a.order(ByteOrder.LITTLE_ENDIAN); a.putFloat(1f)`),
    send(`${allocate}; if (little) a${native}; a.putFloat(1f)`),
    send(`${allocate}; Buffers.prepare(a); a.putFloat(1f)`),
    send(`${allocate}; a.put((byte) 1)`),
    send(`${allocate}; a.putFloat(0f); a.putInt(4, 0); a.putLong(-1)`),
    send(`${allocate}; a.putInt(Integer.reverseBytes(n))`),
    `${allocate}; ${download} int first = Integer.reverseBytes(a.getInt(0));`,
    send(`${allocate}; channel.read(a); int count = a.getInt(0)`),
    send("FloatBuffer a = FloatBuffer.wrap(new float[n]); a.put(1f)"),
    `${allocate}; a.putFloat(1f); channel.write(a);`,
    `${map}${native}.asFloatBuffer().put(0, 1f);`,
  ])("is right: %s", async (code) => {
    expect(await loudRules(workspace("__global float *p", code))).toEqual([]);
  });

  test("big-endian integers may be what a kernel that reads bytes expects", async () => {
    expect(await loudRules(workspace("__global uchar *p", send(`${allocate}; a.putLong(n)`)))).toEqual([]);
  });

  test.each([
    ["", ["byte-order"]],
    [`void init() { a${native}; }`, []],
  ])("a field is followed across methods: %s", async (more, rules) => {
    const members = `private ${allocate}; ${more} void fill() { a.putFloat(1f); } void send() { ${buffer(4, "Pointer.to(a)")}; }`;
    expect(await loudRules(inClass("int x", members))).toEqual(rules);
  });
});

test("a call in a field's initialiser is read with each constructor", async () => {
  const members = `cl_kernel k = ${create};
    int status = clSetKernelArg(k, 0, Sizeof.cl_float, Pointer.to(new float[] { 1 }));
    Main() { }`;
  expect(await loudRules(inClass("int count", members))).toEqual(["kernel-arg"]);
});
