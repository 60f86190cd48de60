import { expect, test } from "vitest";
import { fixed } from "../support/fixes";
import { expectFollowed, outcomeOf } from "../support/idioms";

const host = (code) => ({
  "Main.java": `import static org.lwjgl.opencl.CL10.*;\nimport static org.lwjgl.system.MemoryUtil.*;\nimport java.nio.*;
import org.lwjgl.*;\nimport org.lwjgl.system.MemoryStack;
class Main { void run(int n, IntBuffer error) { try (var stack = MemoryStack.stackPush()) {
long k = clCreateKernel(program, "step", error);\n${code}
clEnqueueNDRangeKernel(queue, k, 1, null, stack.pointers(n), null, null, null); } } }`,
});
const outcome = (parameter, code) => outcomeOf({ "k.cl": `__kernel void step(${parameter}) { }`, ...host(code) });
const buffer = "clCreateBuffer(context, 0, 64, error)";

test.each([
  "BufferUtils.createFloatBuffer(n)",
  "memAllocFloat(n).put(values).flip()",
  "stack.callocFloat(8)",
  "stack.floats(1, 2)",
  "new float[n]",
  "memAlloc(4 * n).asFloatBuffer()",
  "ByteBuffer.allocateDirect(4 * n).order(ByteOrder.nativeOrder()).asFloatBuffer()",
])("follows the elements of %s", (data) =>
  expectFollowed(
    host(`clSetKernelArg1p(k, 0, clCreateBuffer(context, 0, ${data}, error)); clSetKernelArg1i(k, 1, n);`),
  ),
);

test("follows a buffer that is written later", () =>
  expectFollowed(
    host(`long m = ${buffer}; clEnqueueWriteBuffer(queue, m, true, 0, memAllocFloat(n), null, null);
    clSetKernelArg(k, 0, stack.mallocPointer(1).put(0, m)); clSetKernelArg(k, 1, new int[] { n });`),
  ));

test.each([
  ["char x", "short x", "clSetKernelArg1b(k, 0, (byte) 1);"],
  ["ushort x", "int x", "clSetKernelArg1s(k, 0, (short) 1);"],
  ["long x", "int x", "clSetKernelArg1l(k, 0, n);"],
  ["float x", "int x", "clSetKernelArg1f(k, 0, n);"],
  ["double x", "float x", "clSetKernelArg1d(k, 0, 0.5f);"],
  ["int2 x", "float2 x", "clSetKernelArg2i(k, 0, 1, 2);"],
  ["float3 x", "float2 x", "clSetKernelArg4f(k, 0, 1, 2, 3, 0);"],
  ["float4 x", "float2 x", "clSetKernelArg(k, 0, stack.floats(1, 2, 3, 4));"],
  ["int2 x", "int4 x", "clSetKernelArg(k, 0, stack.mallocInt(4).put(1).put(2).flip());"],
  ["float2 x", "float x", "clSetKernelArg(k, 0, stack.malloc(8).putFloat(1).putFloat(2).rewind());"],
  ["__local int *x", "__global int *x", "clSetKernelArg(k, 0, 64 * Integer.BYTES);"],
  ["__global int *x", "int x", `clSetKernelArg1p(k, 0, ${buffer});`],
  ["__global int *x", "__local int *x", `clSetKernelArg1l(k, 0, ${buffer});`],
])("%s and not %s takes %s", async (right, wrong, code) => {
  expect(await outcome(right, code)).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome(wrong, code)).rules).toEqual(["kernel-arg"]);
});

test.each([
  ["a buffer that was not flipped", "kernel-arg", "int x", "clSetKernelArg(k, 0, stack.mallocInt(1).put(n));"],
  [
    "an upload that was not flipped",
    "buffer-size",
    "__global float *x",
    "var f = memAllocFloat(n); for (int i = 0; i < n; i++) f.put(i); clSetKernelArg1p(k, 0, clCreateBuffer(context, 0, f, error));",
  ],
  [
    "a heap buffer",
    "host-pointer",
    "__global float *x",
    "clSetKernelArg1p(k, 0, clCreateBuffer(context, 0, FloatBuffer.allocate(n), error));",
  ],
  [
    "a big-endian buffer",
    "byte-order",
    "__global float *x",
    "clSetKernelArg1p(k, 0, clCreateBuffer(context, 0, ByteBuffer.allocateDirect(4).putFloat(0, 1), error));",
  ],
  ["a missing argument", "unset-kernel-arg", "int x, int y", "clSetKernelArg1i(k, 0, n);"],
])("reports %s", async (_, rule, parameters, code) => {
  expect((await outcome(parameters, code)).rules).toEqual([rule]);
});

test.each([
  ["float x", "clSetKernelArg1i(k, 0, n);", "clSetKernelArg1f(k, 0, n);"],
  ["short2 x", "clSetKernelArg2i(k, 0, n, n + 1);", "clSetKernelArg2s(k, 0, (short) n, (short) (n + 1));"],
])("%s gets the setter of its type", async (parameter, code, after) => {
  const { files } = await fixed({ "k.cl": `__kernel void step(${parameter}) { }`, ...host(code) }, "Call");
  expect(files["Main.java"]).toContain(after);
});

test("a flag may choose both the file and the setter", async () => {
  const files = (wide, narrow) => ({
    "narrow.cl": `__kernel void step(${narrow}) { }`,
    "wide.cl": `__kernel void step(${wide}) { }`,
    "Main.java": `import static org.lwjgl.opencl.CL10.*;
class Main { void run(boolean isWide) { String source; if (isWide) source = read("wide.cl"); else source = read("narrow.cl");
long k = clCreateKernel(clCreateProgramWithSource(context, source, error), "step", error);
if (isWide) clSetKernelArg1d(k, 0, 1); else clSetKernelArg1f(k, 0, 1); } }`,
  });
  expect(await outcomeOf(files("double x", "float x"))).toMatchObject({ rules: [], verdict: "partly" });
  expect((await outcomeOf(files("int4 x", "char x"))).rules).toContain("kernel-arg");
});

test("a closure in a member keeps the kernel and the index that it captured", () =>
  expectFollowed({
    "Main.java": `import static org.lwjgl.opencl.CL10.*;\nimport java.util.function.*;
class Main { LongConsumer data; IntConsumer count;
  void load() { long k = clCreateKernel(program, "step", error); int last = 1;
    data = m -> clSetKernelArg1p(k, 0, m); count = n -> clSetKernelArg1i(k, last, n); }
  void run(int n) { data.accept(clCreateBuffer(context, 0, new float[n], error)); count.accept(n); } }`,
  }));
