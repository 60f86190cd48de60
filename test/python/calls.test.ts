import { describe, expect, test } from "vitest";
import { fixed, loudRules } from "../support/fixes";

const imports =
  "import ctypes, struct\nimport numpy as np\nimport pyopencl as cl\nimport pyopencl.array as cla\nfrom pyopencl import cltypes\n";
const program = 'prg = cl.Program(ctx, open("k.cl").read()).build()\n';
const workspace = (parameters, code, more = {}) => ({
  "k.cl": `__kernel void step(${parameters}) { }\n`,
  "main.py": imports + program + code + "\n",
  ...more,
});
const upload = (array) => `a = ${array}\nb = cl.Buffer(ctx, flags, hostbuf=a)\nprg.step(queue, (n,), None, b)`;
const pass = (value) => `prg.step(queue, (n,), None, ${value})`;

describe("arrays", () => {
  test.each([
    ["float", "np.zeros(n)"],
    ["float", "np.random.rand(n)"],
    ["float", "np.random.rand(n) * 2.0"],
    ["float", "np.random.default_rng().random(n)"],
    ["float", "np.linspace(0, 1, 50)"],
    ["float", "np.array([1.0, 2.5])"],
    ["float", "np.arange(n, dtype='i4')"],
    ["float", "np.ones(n, float)"],
    ["float", "np.zeros_like(np.empty(n))"],
    ["float", "(ctypes.c_double * n)()"],
    ["int", "np.array([1, 2, 3])"],
    ["int", "np.arange(100)"],
    ["int", "load().astype(np.int64)"],
    ["double", "np.fromfile(path, dtype=np.float32)"],
    ["float2", "np.zeros(n, np.complex128)"],
    ["float3", "np.zeros((n, 3), np.float32)"],
    ["float3", "np.zeros((400, 3), dtype=cltypes.float)"],
    ["float3", "np.zeros(3 * n, np.float32)"],
    ["float3", "np.random.rand(n, 3).astype(np.float32)"],
    ["float3", "np.random.rand(n, 3).astype('f4').flatten()"],
    ["float3", "load().astype(np.float32).reshape(-1, 3)"],
    ["float3", "np.array([[0, 0, 1], [0, 1, 0], [1, 0, 0], [1, 1, 1]], dtype=np.float32)"],
    ["float3", "np.ascontiguousarray(np.zeros((h, w, 3)), dtype=np.float32)"],
    ["float3", "np.zeros(n, dtype=[('x', 'f4'), ('y', 'f4'), ('z', 'f4')])"],
    ["float3", "np.zeros(n, dtype=(np.float32, 3))"],
    ["float4", "np.zeros((n, 3), np.float32)"],
    ["uchar3", "np.zeros((h, w, 3), np.uint8)"],
    ["int3", "np.zeros((n, 3), np.int32)"],
    ["float", "np.sin(np.linspace(0, 1, n))"],
    ["float", "np.arange(10) / 10"],
    ["int", "np.arange(n)"],
    ["float3", "np.stack([x, y, z], axis=1).astype(np.float32)"],
    ["float3", "np.array([(f(i), i, 0) for i in range(8)], dtype=np.float32)"],
    ["float3", "np.array([[p.x, p.y, p.z], [q.x, q.y, q.z]], dtype=np.float32)"],
  ])("%s * misreads %s", async (type, array) => {
    expect(await loudRules(workspace(`__global ${type} *p`, upload(array)))).toEqual(["buffer-element"]);
  });

  test.each([
    ["float", "np.zeros(n, np.float32)"],
    ["float", "np.zeros((n, 3), np.float32)"],
    ["float", "np.zeros(n, dtype=chosen())"],
    ["float", "np.zeros(n).view(np.float32)"],
    ["float", "np.zeros(n, np.float32) * 2.0"],
    ["float", "np.zeros(n) if wide else np.zeros(n, np.float32)"],
    ["float", "np.zeros(n, np.complex64)"],
    ["float", "np.zeros(n, np.uint8)"],
    ["float", "np.zeros(n, **options)"],
    ["float", "np.array(rows)"],
    ["float", "np.linspace(np.float32(0), np.float32(1), 3)"],
    ["uint", "np.zeros(n, np.int32)"],
    ["uchar", "np.zeros(n, bool)"],
    ["half", "np.zeros(n, np.float16)"],
    ["float2", "np.zeros(n, np.complex64)"],
    ["float3", "np.zeros((n, 4), np.float32)"],
    ["float3", "np.zeros((3, 4), np.float32)"],
    ["float3", "np.zeros(n, cltypes.float3)"],
    ["float3", "np.array([(1, 2, 3, 0)] * 3, cltypes.float3)"],
    ["float3", "np.pad(np.zeros((n, 3), np.float32), ((0, 0), (0, 1)))"],
    ["float4", "np.zeros(4 * n, np.float32)"],
    ["float4", "np.zeros((4, 3), np.float32).T.copy()"],
    ["uchar4", "np.zeros(n, np.uint32)"],
    ["float3", "np.array([[first, second, third]], np.float32)"],
    ["float3", "np.stack([first, second, third]).astype(np.float32)"],
  ])("%s * may read %s", async (type, array) => {
    expect(await loudRules(workspace(`__global ${type} *p`, upload(array)))).toEqual([]);
  });

  test.each(["a.resize((n, 4))", "a.shape = (-1, 4)"])("%s changes the rows and keeps the dtype", async (change) => {
    const code = upload(`np.zeros((n, 3), np.float32)\n${change}`);
    expect(await loudRules(workspace("__global float3 *p", code))).toEqual([]);
    expect(await loudRules(workspace("__global int *p", code))).toEqual(["buffer-element"]);
  });
});

describe("values", () => {
  test.each([
    ["int", "np.int64(n)"],
    ["int", "5"],
    ["int", "np.float32(n)"],
    ["float", "np.float64(dt)"],
    ["float", "0.5"],
    ["ulong", "cltypes.uint(n)"],
    ["int", "ctypes.c_size_t(n)"],
    ["float3", "np.array([0, 1, 2], dtype=np.float32)"],
    ["float4", "np.array([0.0, 1.0, 2.0, 3.0])"],
  ])("%s refuses %s, and a fix corrects it", async (type, value) => {
    const files = workspace(`${type} x`, pass(value));
    expect(await loudRules(files)).toEqual(["kernel-arg"]);
    const title =
      type === "float3" ? "Add a fourth lane" : `Pass it as np.${{ int: "int32", ulong: "uint64" }[type] ?? "float32"}`;
    expect(await loudRules((await fixed(files, title)).files)).toEqual([]);
  });

  test.each([
    ["__local float *x", "cl.Buffer(ctx, flags, 64)"],
    ["__global float *x", "np.zeros(8, np.float32)"],
    ["__global float *x", "cl.LocalMemory(64)"],
    ["int x", "np.int32(1), np.int32(2)"],
    ["float4 x", "cltypes.make_float2(1, 2)"],
    ["float3 x", "struct.pack('fff', 1, 2, 3)"],
  ])("%s refuses %s", async (parameter, value) => {
    expect(await loudRules(workspace(parameter, pass(value)))).toEqual(["kernel-arg"]);
  });

  test.each([
    ["int x", "np.uint32(n)"],
    ["int x", "n"],
    ["int x", "np.int32(4) * 2"],
    ["float x", "np.zeros(4, np.float32)[0]"],
    ["float3 x", "cltypes.make_float3(1, 2, 3)"],
    ["float3 x", "np.array([1, 2, 3, 0], np.float32)"],
    ["float4 x", "np.float32([1, 2, 3, 4])"],
    ["float4 x", "np.float32(colour)"],
    ["float4 x", "np.ones(2, 'f4').tobytes() * 2"],
    ["float4 x", "load().astype(np.float32)"],
    ["float3 x", "struct.pack('3f4x', 1, 2, 3)"],
    ["__local float *x", "cl.LocalMemory(4 * n)"],
    ["__global float *x", "None"],
    ["int x, int y", "*values"],
    ["int x", "np.int32(1), wait_for=events, global_offset=(4,)"],
  ])("%s takes %s", async (parameter, value) => {
    expect(await loudRules(workspace(parameter, pass(value)))).toEqual([]);
  });

  test("a missing argument is unset", async () => {
    expect(await loudRules(workspace("int x, int y", pass("np.int32(1)")))).toEqual(["unset-kernel-arg"]);
  });

  test("declared types convert plain numbers", async () => {
    const code = (type) => `k = prg.step\nk.set_scalar_arg_dtypes([None, np.${type}])\nk(queue, (n,), None, None, 5)`;
    expect(await loudRules(workspace("__global int *p, int x", code("int32")))).toEqual([]);
    expect(await loudRules(workspace("__global int *p, int x", code("int64")))).toEqual(["kernel-arg"]);
  });
});

describe.each([
  ["float64", ["buffer-element"]],
  ["float32", []],
])("a %s buffer is followed", (dtype, rules) => {
  const array = `np.zeros(n, np.${dtype})`;
  const buffer = `cl.Buffer(ctx, flags, hostbuf=${array})`;

  test.each([
    ["set_args", `k = cl.Kernel(prg, "step")\nk.set_args(${buffer})\ncl.enqueue_nd_range_kernel(queue, k, (n,), None)`],
    ["set_arg", `k = getattr(prg, "step")\nk.set_arg(0, ${buffer})`],
    ["a list", `args = []\nargs.append(${buffer})\nprg.step(queue, (n,), None, *args)`],
    ["a dict", `held = {"a": ${buffer}}\n${pass('held["a"]')}`],
    ["an upload", `b = cl.Buffer(ctx, flags, size)\ncl.enqueue_copy(queue, b, ${array})\n${pass("b")}`],
    [
      "a download",
      `a = ${array}\nb = cl.Buffer(ctx, flags, a.nbytes)\n${pass("b")}\ncl.enqueue_copy(queue, a, b).wait()`,
    ],
    ["to_device", `d = cla.to_device(queue, ${array})\n${pass("d.data")}`],
    ["a device array", `d = cla.empty_like(cla.zeros(queue, (n,), np.${dtype}))\n${pass("d.data")}`],
    ["a global", `b = ${buffer}\ndef run():\n    ${pass("b")}`],
    [
      "a constant type",
      `REAL = np.${dtype}\ndef run():\n    ${pass("cl.Buffer(ctx, flags, hostbuf=np.zeros(n, REAL))")}`,
    ],
    [
      "helpers",
      `def send(a):\n    return cl.Buffer(ctx, flags, hostbuf=a)\ndef run(program, b):\n    program.step(queue, (n,), None, b)\nrun(prg, send(${array}))`,
    ],
    ["a closure", `def outer():\n    b = ${buffer}\n    def inner():\n        ${pass("b")}\n    inner()`],
    [
      "with and try",
      `with cl.CommandQueue(ctx) as queue:\n    try:\n        ${pass(buffer)}\n    finally:\n        pass`,
    ],
    [
      "a class",
      `class Sim:\n    def __init__(self):\n        self.k = prg.step\n        self.a = ${array}\n        self.b = cl.Buffer(ctx, flags, hostbuf=self.a)\n    def run(self):\n        self.k(self.queue, self.a.shape, None, self.b)`,
    ],
    ["another file's type", `from precision import REAL\n${pass("cl.Buffer(ctx, flags, hostbuf=np.zeros(n, REAL))")}`],
    ["another file's function", `from precision import send\n${pass(`send(${array})`)}`],
  ])("through %s", async (_, code) => {
    const other = `${imports}REAL = np.${dtype}\ndef send(a):\n    return cl.Buffer(ctx, flags, hostbuf=a)\n`;
    expect(await loudRules(workspace("__global float *p", code, { "precision.py": other }))).toEqual(rules);
  });
});

test("a call finds the kernel in the string that its program was built from", async () => {
  const run = (type) =>
    `def ${type}s():\n    prg = cl.Program(ctx, "__kernel void f(${type} x) { }").build()\n    prg.f(queue, (1,), None, np.int32(1))\n`;
  expect(await loudRules({ "a.py": imports + run("int") + run("long") })).toEqual(["kernel-arg"]);
});

test("parameters that a template fills in are not judged", async () => {
  const code = `prg = cl.Program(ctx, "__kernel void f(int n, %s) { }" % more).build()\nprg.f(queue, (1,), None, np.int32(1), a, b)\n`;
  expect(await loudRules({ "a.py": imports + code })).toEqual([]);
});

test("an array that is only sent can be converted on the way", async () => {
  const { fix, files } = await fixed(
    workspace("__global float *p", upload("np.zeros(n)")),
    "Convert the array to np.float32",
  );
  expect(files["main.py"]).toContain("hostbuf=a.astype(np.float32))");
  expect(fix.safety.kind).toBe("unsafe");
});
