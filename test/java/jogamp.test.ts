import { expect, test } from "vitest";
import { expectDoubted, expectFollowed, outcomeOf } from "../support/idioms";

const imports = "import com.jogamp.opencl.*;\nimport java.nio.*;\nimport java.util.*;\n";
const host = (code) => ({
  "Main.java": `${imports}class Main { void run(CLContext context, CLCommandQueue queue, int n, FloatBuffer values) {
CLProgram program = context.createProgram(Main.class.getResourceAsStream("k.cl")).build();
CLKernel k = program.createCLKernel("step");
CLBuffer<FloatBuffer> data = context.createFloatBuffer(n, CLMemory.Mem.READ_WRITE);\n${code}
queue.putWriteBuffer(data, false).put1DRangeKernel(k, 0, n, 0).putReadBuffer(data, true); } }`,
});
const outcome = (parameters, code) => outcomeOf({ "k.cl": `__kernel void step(${parameters}) { }`, ...host(code) });

test.each([
  "k.setArg(0, data); k.setArg(1, n);",
  "k.putArg(data).putArg(n);",
  "k.putArgs(data); k.putArg(n);",
  "k.putArg(data).putArg(data.getNIOSize());",
  "k.putArg(data).putArg(data.getBuffer().capacity());",
  "k.putArg(data).putArg(Math.min(n, 4));",
  "k.putArg(context.createBuffer(Buffers.newDirectFloatBuffer(n))).putArg(n);",
  "k.setArgs(data, n);",
  "k.putArg(data).rewind().putArg(data).putArg(n);",
  "k.setArg(0, context.createBuffer(values)).setArg(1, n); k.getWorkGroupSize(null);",
])("follows %s", (code) => expectFollowed(host(code)));

test("follows members, and the map of all kernels", () =>
  expectFollowed({
    "Main.java": `${imports}class Main { CLKernel k; CLBuffer<FloatBuffer> data;
Main(CLContext context, CLProgram program) {
  Map<String, CLKernel> all = program.createCLKernels(); k = all.get("step"); data = context.createFloatBuffer(64); }
void run(CLCommandQueue queue, int n) { k.rewind(); k.putArg(data).putArg(n); queue.put2DRangeKernel(k, 0, 0, 8, 8, 0, 0); } }`,
  }));

test.each([
  ["short x", "char x", "k.putArg((byte) 1);"],
  ["int x", "short x", "k.putArg('a');"],
  ["double x", "float x", "k.putArg(0.5);"],
  ["__local int *x", "__global int *x", "k.putNullArg(256);"],
  ["__global int *x", "int x", "k.putArg(context.createByteBuffer(n));"],
])("%s and not %s takes %s", async (right, wrong, code) => {
  expect(await outcome(right, code)).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome(wrong, code)).rules).toEqual(["kernel-arg"]);
});

test("reports a parameter that is never bound", async () =>
  expect((await outcome("int a, int b", "k.putArg(n);")).rules).toEqual(["unset-kernel-arg"]));

test("does not judge a wide number that the kernel's object may narrow", () =>
  expectDoubted(host("k.setForce32BitArgs(n > 0).putArg(data).putArg(1L);")));

test("does not guess where the count stands in a kernel that another method made", () =>
  expectDoubted({
    "Main.java": `${imports}class Main { CLKernel k;
Main(CLProgram program, CLBuffer<FloatBuffer> data) { k = program.createCLKernel("step").putArg(data); }
void run(CLCommandQueue queue, int n) { k.putArg(n); queue.putTask(k); } }`,
  }));

test("a chain that ends by rewinding starts from the first parameter", () =>
  expectFollowed({
    "Main.java": `${imports}class Main { CLKernel k; CLBuffer<FloatBuffer> data;
Main(CLContext context, CLProgram program) { k = program.createCLKernel("step"); data = context.createFloatBuffer(64); }
void run(CLCommandQueue queue, int n) { k.putArg(data).putArg(n).rewind(); queue.putTask(k); } }`,
  }));

test("takes the elements of a buffer that is not traced from its declaration", () =>
  expectFollowed({
    "Main.java": `${imports}class Main { CLKernel k;
Main(CLProgram program) { k = program.createCLKernel("step"); }
void run(CLBuffer<FloatBuffer> data, int n) { k.setArg(0, data).setArg(1, n); } }`,
  }));
