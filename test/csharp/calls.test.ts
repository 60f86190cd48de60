import { describe, expect, test } from "vitest";
import { fixed } from "../support/fixes";
import { expectDoubted, expectFollowed, outcomeOf } from "../support/idioms";

const imports = {
  cloo: "Cloo",
  net: "OpenCL.Net;\nusing OpenCL.Net.Extensions",
  silk: "Silk.NET.OpenCL",
  tk: "OpenTK.Compute.OpenCL",
};
const file = (library, code) =>
  `using System;\nusing System.Runtime.InteropServices;\nusing ${imports[library]};\n${code}`;
const creations = {
  cloo: [
    "ComputeContext c, ComputeProgram p, ComputeCommandQueue q",
    'p.CreateKernel("step")',
    "new ComputeBuffer<float>(c, 0, data)",
    "q.Execute(k, null, new long[] { n }, null, null)",
  ],
  net: [
    "Context c, OpenCL.Net.Program p, CommandQueue q",
    'Cl.CreateKernel(p, "step", out _)',
    "Cl.CreateBuffer(c, MemFlags.None, data, out var e)",
    "Cl.EnqueueNDRangeKernel(q, k, 1, null, new[] { (IntPtr)n }, null, 0, null, out _)",
  ],
  silk: [
    "CL cl, nint c, nint p, nint q",
    'cl.CreateKernel(p, "step", out _)',
    "cl.CreateBuffer(c, MemFlags.CopyHostPtr, (nuint)(data.Length * sizeof(float)), data.AsSpan(), null)",
    "cl.EnqueueNdrangeKernel(q, k, 1, null, (nuint)n, null, 0, null, null)",
  ],
  tk: [
    "CLContext c, CLProgram p, CLCommandQueue q",
    'CL.CreateKernel(p, "step", out _)',
    "CL.CreateBuffer(c, MemoryFlags.CopyHostPtr, data, out _)",
    "CL.EnqueueNDRangeKernel(q, k, 1, null, [(nuint)n], null, 0, null, out _)",
  ],
};

/** `code` has the kernel `k`, the buffer `b` of the floats in `data`, and the `int` `n`. */
function host(library, code, { members = "", others = "", buffer = creations[library][2] } = {}) {
  const [parameters, kernel, , launch] = creations[library];
  const body = `var k = ${kernel};\nvar b = ${buffer};\n${code}\n${launch};`;
  return {
    "Host.cs": file(
      library,
      `unsafe partial class Host { ${members}\nvoid Run(${parameters}, float[] data, int n) {\n${body} } }\n${others}`,
    ),
  };
}
const outcome = (parameters, files, body = "") =>
  outcomeOf({ "k.cl": `__kernel void step(${parameters}) { ${body} }`, ...files });
const both = "k.SetMemoryArgument(0, b); k.SetValueArgument(1, n);";

describe("libraries", () => {
  test.each([
    [
      "cloo",
      "k.SetMemoryArgument(0, b); var h = GCHandle.Alloc(n, GCHandleType.Pinned); k.SetArgument(1, (IntPtr)Marshal.SizeOf(n), h.AddrOfPinnedObject());",
    ],
    ["cloo", `q.WriteToBuffer(data, b, true, null); ${both}`, "new ComputeBuffer<float>(c, 0, n)"],
    ["net", "Cl.SetKernelArg(k, 0, new IntPtr(IntPtr.Size), b); Cl.SetKernelArg(k, 1, (IntPtr)(4 * 1), new[] { n });"],
    ["net", "k.SetKernelArg(b).SetKernelArg(n);", "c.CreateBuffer(data)"],
    [
      "net",
      "Cl.EnqueueWriteBuffer(q, b, Bool.True, IntPtr.Zero, (IntPtr)(n * 4), data, 0, null, out _); Cl.SetKernelArg(k, 0, b); Cl.SetKernelArg(k, 1, n);",
      "Cl.CreateBuffer(c, 0, n * 4, out _)",
    ],
    ["silk", "cl.SetKernelArg(k, 0, (nuint)sizeof(nint), ref b); cl.SetKernelArg(k, 1, 4, n * n);"],
    [
      "silk",
      "var all = new[] { b }; fixed (nint* first = all) cl.SetKernelArg(k, 0, (nuint)IntPtr.Size, first); cl.SetKernelArg(k, 1, 4, stackalloc int[] { n });",
    ],
    ["tk", "CL.SetKernelArg(k, 0, (UIntPtr)sizeof(CLBuffer), (IntPtr)(&b)); CL.SetKernelArg<int>(k, 1, n);"],
    ["tk", "CL.SetKernelArg(k, 0, b.Handle); CL.SetKernelArg(k, 1, data.Length);"],
    [
      "tk",
      "CL.EnqueueFillBuffer(q, b, new[] { 1f }, 0, (nuint)(n * 4), null, out _); CL.SetKernelArg(k, 0, b); CL.SetKernelArg(k, 1, n);",
      "CL.CreateBuffer(c, 0, (nuint)(n * 4), 0, out _)",
    ],
  ])("%s: %s", (library, code, buffer?) => expectFollowed(host(library, code, { buffer })));

  test("a project's own import of the C API", () =>
    expectFollowed({
      "Host.cs": `using System; class Native {
        [DllImport("OpenCL", EntryPoint = "clCreateKernel")] public static extern IntPtr Make(IntPtr p, string name, out int e);
        [DllImport("OpenCL")] public static extern IntPtr clCreateBuffer(IntPtr c, ulong flags, nuint size, float[] data, out int e);
        [DllImport("OpenCL")] public static extern int clSetKernelArg(IntPtr k, uint i, nuint size, ref IntPtr value);
        [DllImport("OpenCL")] public static extern int clSetKernelArg(IntPtr k, uint i, nuint size, ref int value);
        void Run(float[] data, int n) { var k = Make(p, "step", out _); var b = clCreateBuffer(c, 32, (nuint)data.Length * 4, data, out _);
          clSetKernelArg(k, 0, (nuint)IntPtr.Size, ref b); clSetKernelArg(k, 1, 4, ref n); } }`,
    }));

  test.each([
    ["cloo", "int x", "char x", "k.SetValueArgument(0, true);"],
    ["tk", "uchar x", "int x", "CL.SetKernelArg(k, 0, true);"],
    ["tk", "ulong x", "int x", "CL.SetKernelArg(k, 0, (nuint)(n * 2));"],
    ["tk", "float4 x", "int4 x", "CL.SetKernelArg(k, 0, 2 * new System.Numerics.Vector4(1));"],
    ["cloo", "double x", "float x", "k.SetValueArgument(0, Math.Sqrt(n));"],
    ["cloo", "long x", "int x", "k.SetValueArgument(0, b.Count);"],
    ["cloo", "__local int *x", "int x", "k.SetLocalArgument(0, 256);"],
    ["net", "__local int *x", "int x", "Cl.SetKernelArg(k, 0, (IntPtr)256, null);"],
    ["net", "int x", "__local int *x", "Set(k, 0, n);"],
    ["silk", "__local int *x", "int x", "cl.SetKernelArg(k, 0, 256, null);"],
  ])("%s: %s and not %s takes %s", async (library, right, wrong, code) => {
    const files = host(library, code, {
      members: library === "net" ? "void Set<T>(Kernel k, uint i, T value) => Cl.SetKernelArg<T>(k, i, value);" : "",
    });
    expect(await outcome(right, files)).toMatchObject({ rules: [], verdict: "checked" });
    expect((await outcome(wrong, files)).rules).toEqual(["kernel-arg"]);
  });

  test("a buffer of one element has no stride", async () => {
    const of = (count) =>
      host("cloo", "k.SetMemoryArgument(0, b);", {
        buffer: `new ComputeBuffer<System.Numerics.Vector3>(c, 0, ${count})`,
      });
    expect(await outcome("__global float2 *x", of("1"))).toMatchObject({ rules: [], verdict: "checked" });
    expect((await outcome("__global float2 *x", of("2"))).rules).toEqual(["buffer-element"]);
  });

  const image =
    "new ComputeImage2D(c, ComputeMemoryFlags.ReadOnly, new ComputeImageFormat(ComputeImageChannelOrder.Rgba, ComputeImageChannelType.UNormInt8), n, n, 0, IntPtr.Zero)";
  test.each([
    [
      "buffer-access",
      "__global float *x",
      "x[0] = 1;",
      "new ComputeBuffer<float>(c, ComputeMemoryFlags.ReadOnly | ComputeMemoryFlags.CopyHostPointer, data)",
    ],
    ["buffer-size", "__global float *x", "x[get_global_id(0) * 2] = 1;", "new ComputeBuffer<float>(c, 0, n)"],
    ["image-format", "__read_only image2d_t x", "read_imageui(x, (int2)(0));", image],
    ["unset-kernel-arg", "__global float *x, int y", "", undefined],
  ])("%s", async (rule, parameters, body, buffer) =>
    expect((await outcome(parameters, host("cloo", "k.SetMemoryArgument(0, b);", { buffer }), body)).rules).toEqual([
      rule,
    ]),
  );
});

test.each([
  ["(int)Mode.FAST", { others: "enum Mode { FAST, SLOW }" }],
  ["SLOW", { members: "const int SLOW = 1;" }],
])("%s is compared with the kernel's constant", async (value, more) => {
  const kernel = (order) => ({
    "k.cl": `enum { ${order} };\n__kernel void step(int mode, __global int *p) { *p = mode == FAST ? 1 : mode == SLOW; }`,
  });
  const files = host(
    "cloo",
    `k.SetValueArgument(0, ${value}); k.SetMemoryArgument(1, new ComputeBuffer<int>(c, 0, n));`,
    more,
  );
  expect((await outcomeOf({ ...kernel("FAST, SLOW"), ...files })).rules).toEqual([]);
  expect((await outcomeOf({ ...kernel("SLOW, FAST"), ...files })).rules).toContain("value-mismatch");
});

describe("the language", () => {
  const dispatch = (test) =>
    `void Bind(ComputeKernel k, params object[] args) { for (var i = 0; i < args.Length; i++) { var arg = args[i]; ${test} } }`;
  test.each([
    [
      "a type switch",
      "Bind(k, b, n);",
      {
        members: dispatch(
          "switch (arg) { case float f: k.SetValueArgument(i, f); break; case int v when true: k.SetValueArgument(i, v); break; case ComputeMemory m: k.SetMemoryArgument(i, m); break; }",
        ),
      },
    ],
    [
      "tests of a type",
      "Bind(k, b, n);",
      {
        members: dispatch(
          "if (arg is ComputeMemory) k.SetMemoryArgument(i, arg as ComputeMemory); else if (arg.GetType() == typeof(int)) k.SetValueArgument(i, (int)arg); else k.SetValueArgument(i, (double)arg);",
        ),
      },
    ],
    [
      "a list",
      "var all = new List<object> { b }; all.Add(n); var i = 0; foreach (dynamic one in all) if (one is ComputeMemory m) k.SetMemoryArgument(i++, m); else k.SetValueArgument(i++, one);",
      {},
    ],
    [
      "extension methods",
      "k.With(0, b).With(1, n);",
      {
        others:
          "static class E { public static ComputeKernel With<T>(this ComputeKernel k, int i, T v) where T : struct { k.SetValueArgument(i, v); return k; } public static ComputeKernel With(this ComputeKernel k, int i, ComputeMemory m) { k.SetMemoryArgument(i, m); return k; } }",
      },
    ],
    [
      "a generic local function",
      "Set(1, n); k.SetMemoryArgument(0, b); void Set<T>(int i, T v) => k.SetArgument(i, (IntPtr)sizeof(T), (IntPtr)(&v));",
      {},
    ],
    [
      "a generic class",
      "var v = new Vec<float>(c, data); v.BindTo(k, 0); k.SetValueArgument(1, n);",
      {
        others:
          "class Vec<T>(ComputeContext c, T[] data) : Base<T> { public override ComputeBuffer<T> Buffer { get; } = new(c, 0, data); } abstract class Base<U> { public abstract ComputeBuffer<U> Buffer { get; } public void BindTo(ComputeKernel k, int i) => k.SetMemoryArgument(i, Buffer); }",
      },
    ],
    [
      "a counter in a wrapper",
      "new Call(k).Add(b).Add(n);",
      {
        others:
          "class Call(ComputeKernel k) { int next; public Call Add(ComputeMemory m) { k.SetMemoryArgument(next++, m); return this; } public Call Add(int v) { k.SetValueArgument(next++, v); return this; } }",
      },
    ],
    [
      "a setter",
      "k.SetMemoryArgument(0, b); new Pass { Kernel = k }.Count = n;",
      {
        others:
          "class Pass { public ComputeKernel Kernel { get; init; } public int Count { get => 0; set { Kernel.SetValueArgument(1, value); } } }",
      },
    ],
    [
      "an enum of indices",
      "k.SetMemoryArgument((int)Arg.Data, b); k.SetValueArgument(data: n, index: (int)Arg.Count);",
      { others: "enum Arg { Data, Count }" },
    ],
    [
      "spans",
      "ReadOnlySpan<int> all = [n, 2]; k.SetMemoryArgument(0, b); k.SetValueArgument(1, all[0] + all.Slice(1).Length);",
      {},
    ],
    [
      "a delegate",
      "Action<int> bind = v => k.SetValueArgument(1, v); lock (k) k.SetMemoryArgument(0, b); bind.Invoke(n);",
      {},
    ],
    [
      "an interface",
      "IBinder binder = new Binder(); binder.Bind(k, b, n);",
      {
        others:
          "interface IBinder { void Bind(ComputeKernel k, ComputeMemory m, int n, int first = 0); } class Binder : IBinder { void IBinder.Bind(ComputeKernel k, ComputeMemory m, int n, int first = 0) { k.SetMemoryArgument(first, m); k.SetValueArgument(first + 1, n); } }",
      },
    ],
    [
      "a buffer by ref",
      "ComputeBuffer<float> grown = null; Grow(c, ref grown, n); k.SetMemoryArgument(0, grown); k.SetValueArgument(1, checked((int)grown.Count));",
      {
        members:
          "static void Grow<T>(ComputeContext c, ref ComputeBuffer<T> b, long n) where T : struct { b?.Dispose(); b = new(c, 0, n); }",
      },
    ],
    [
      "a wrapper that converts",
      "using var w = new Wrapped<float>(b); k.SetMemoryArgument(0, w); k.SetValueArgument(1, n);",
      {
        others:
          "class Wrapped<T>(ComputeBuffer<T> inner) { ComputeBuffer<T> Inner = inner; public static implicit operator ComputeBuffer<T>(Wrapped<T> w) => w.Inner; }",
      },
    ],
    [
      "a swap",
      "var other = b; (b, other) = (other, b); k?.SetMemoryArgument(0, b!); k.SetValueArgument(1, n switch { > 0 => n, _ => 1 });",
      {},
    ],
    [
      "an undecided #if",
      "k.SetMemoryArgument(0, b);\n#if DEBUG\nk.SetValueArgument(1, n);\n#else\nk.SetValueArgument(1, 0);\n#endif\n",
      {},
    ],
    [
      "an #if that splits a statement",
      "k.SetMemoryArgument(0, b);\n#if DEBUG\nif (n > 0) {\n#else\nif (n > 1) {\n#endif\n}\nk.SetValueArgument(1, n);",
      {},
    ],
  ])("%s", (_, code, more) => expectFollowed(host("cloo", code, more)));

  const use = (kernel) =>
    `void Run(float[] data, int n) { var k = ${kernel}; var b = new ComputeBuffer<float>(c, 0, data); ${both} }`;
  test.each([
    [
      "a property",
      {
        "A.cs": `partial class A { ComputeKernel kernel; ComputeKernel Step { get { return kernel; } set { kernel = value; } } ${use("Step")} }`,
        "B.cs": "partial class A { void Load(ComputeProgram p) { Step = p.CreateKernel(nameof(step)); } }",
      },
    ],
    [
      "a lazy static property",
      {
        "A.cs": `class A { ${use("Kernels.Step")} }`,
        "B.cs":
          'static class Kernels { static ComputeKernel step; public static ComputeKernel Step => step ??= p.CreateKernel($"st{"ep"}"); }',
      },
    ],
    [
      "a dictionary",
      {
        "A.cs": `class A { Dictionary<string, ComputeKernel> all = new(); void Load(ComputeProgram p) { foreach (var name in new[] { "step" }) all[name] = p.CreateKernel(name); } ${use('all["step"]')} }`,
      },
    ],
    [
      "all kernels by name",
      {
        "A.cs": `class A { Dictionary<string, ComputeKernel> all; void Load(ComputeProgram p) { all = p.CreateAllKernels().ToDictionary(one => one.FunctionName); } ${use('all["step"]')} }`,
      },
    ],
    [
      "an enum's name",
      {
        "A.cs": `enum Name { other, step } class A { ComputeKernel Get(Name name) => p.CreateKernel(name.ToString()); ${use("Get(Name.step)")} }`,
      },
    ],
    [
      "a subclass's name",
      {
        "A.cs": `abstract class A { protected abstract string Name { get; } ${use("p.CreateKernel(Name)")} } class B : A { protected override string Name => "step"; }`,
      },
    ],
    [
      "statements at the top level",
      {
        "A.cs": `var p = new ComputeProgram(c, source); var k = p.CreateKernel("step"); var n = 4; var b = new ComputeBuffer<float>(c, 0, n); ${both}`,
      },
    ],
  ])("a kernel in %s", (_, files) =>
    expectFollowed(
      Object.fromEntries(
        Object.entries(files).map(([name, text]) => [
          name,
          name.endsWith(".cs") ? file("cloo", text.replace(/class \w+ \{/, "$& static ComputeProgram p;")) : text,
        ]),
      ),
    ),
  );

  test("a flag may still be false", async () => {
    const others = "class Device { public bool Shares { get; } public Device(int n) { if (n > 1) Shares = true; } }";
    const code = "var d = new Device(n); if (d.Shares) k.SetValueArgument(0, n); else k.SetValueArgument(0, 1.5);";
    expect((await outcome("int x", host("cloo", code, { others }))).rules).toEqual(["kernel-arg"]);
  });

  test.each([
    ["a type that is not read", "k.SetMemoryArgument(0, b); k.SetValueArgument(1, new Other.Number(n));"],
    ["code that is not read", "k.SetMemoryArgument(0, b); Other.Bind(k, n);"],
    ["an extension method that is not read", "k.SetMemoryArgument(0, b); k.SetAll(n);"],
    ["an indexer's setter", "k.SetMemoryArgument(0, b); new Args(k)[1] = n;"],
    ["a field of two builds", "k.SetMemoryArgument(0, b); k.SetValueArgument(1, count);"],
  ])("%s is a gap", (_, code) =>
    expectDoubted(
      host("cloo", code, {
        others: "class Args(ComputeKernel k) { public int this[int i] { set => k.SetValueArgument(i, value); } }",
        members: "\n#if WIDE\nlong count;\n#else\nint count;\n#endif\n",
      }),
    ),
  );
});

test.each([
  [
    "cloo",
    "float x",
    "k.SetValueArgument<int>(0, n + 1);",
    "Pass it as float",
    "k.SetValueArgument<float>(0, (float)(n + 1));",
  ],
  ["tk", "long x", "CL.SetKernelArg(k, 0, in n);", "Pass it as long", "CL.SetKernelArg(k, 0, (long)n);"],
  ["net", "int x", "Cl.SetKernelArg<float>(k, 0, 1.5f);", "Pass it as int", "Cl.SetKernelArg(k, 0, (int)1.5f);"],
  [
    "net",
    "short x",
    "Cl.SetKernelArg(k, 0, (IntPtr)sizeof(int), n);",
    "Pass it as short",
    "Cl.SetKernelArg(k, 0, (IntPtr)sizeof(short), (short)n);",
  ],
  [
    "silk",
    "__global float *x",
    "cl.SetKernelArg(k, 0, sizeof(int), &b);",
    "Pass IntPtr.Size",
    "cl.SetKernelArg(k, 0, (uint)IntPtr.Size, &b);",
  ],
])("%s: %s fixes %s", async (library, parameter, code, title, after) => {
  const { files } = await fixed({ "k.cl": `__kernel void step(${parameter}) { }`, ...host(library, code) }, title);
  expect(files["Host.cs"]).toContain(after);
  expect(await outcomeOf(files)).toMatchObject({ rules: [], verdict: "checked" });
});

test("a short does not choose the overload for a ushort", () =>
  expectFollowed(
    host("cloo", "k.SetMemoryArgument(0, b); Bind(k, (short)n);", {
      members: `static void Bind(ComputeKernel k, ushort x) { k.SetValueArgument(1, x); }
static void Bind(ComputeKernel k, int x) { k.SetValueArgument(1, x); }`,
    }),
  ));
