import { describe, expect, test } from "vitest";
import { afterFix, expectAlarm, inBoost, inC, inCpp, inJocl, inLwjgl, inPython, inSilk, kernel } from "./support";

const rule = "buffer-size";
const make = (size: string) => `cl_mem b = clCreateBuffer(ctx, 0, ${size}, NULL, NULL);`;
const launch = (items = "n", group = "NULL") =>
  `size_t items = ${items}, group = 64; clEnqueueNDRangeKernel(q, k, 1, NULL, &items, ${group}, 0, NULL, NULL);`;
const host = (size: string, items = "n", top = "") => inC(`${make(size)} SET(0, b); SET(1, n); ${launch(items)}`, top);
const over = (type: string, body: string, top = "") => kernel(`__global ${type} *v, int n`, body, top);
const floats = "n * sizeof(float)";
const roundedUp = "(n + 63) / 64 * 64";
const ray = "typedef struct { float4 from, to; int owner; } Ray;";

describe("against a kernel", () => {
  test.each([
    ["float", "v[i] = 0;", "n", "n", "count of elements"],
    ["float", "if (i < n) v[i] = 0;", "n", roundedUp, "count of elements"],
    ["float", "if (i >= n) return; v[i] = 0;", "n", roundedUp, "count of elements"],
    ["float", "for (int j = 0; j < n; j++) v[j] = 0;", "n", "1", "count of elements"],
    ["float", "for (; i < n; i += get_global_size(0)) v[i] = 0;", "n", "256", "count of elements"],
    ["float", "v[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 0;", "n", "n", "count of elements"],
    ["float4", "v[i] = 0;", floats, "n", "sized by `float`"],
    ["float", "v[i + 1] = 0;", floats, "n", "4 bytes less"],
    ["float", "v[2 * i + 1] = 0;", floats, "n", "4 bytes for every 8"],
    ["float", "vstore4(0, i, v);", floats, "n", "4 bytes for every 16"],
    ["float", "v[i] = 0;", "1000 * sizeof(float)", "1024", "4000 bytes, but .* 4096"],
    ["int", "atomic_inc(&v[3]);", "sizeof(int)", "n", "4 bytes, but .* 16"],
    ["uchar", "((__global uchar3 *)v)[i] = 0;", "3 * n", "n", "casts it to `uchar3`"],
    ["Ray", "v[i].owner = 0;", "n * 32", "n", "32 bytes for each `Ray`"],
    ["Ray", "v[i].owner = 0;", "n * (2 * sizeof(cl_float4) + sizeof(int))", "n", "36 bytes for each `Ray`"],
    ["Ray", "clear(v + i);", "n * 32", "n", "32 bytes for each `Ray`"],
  ])("%s *: %s overruns %s", async (type, body, size, items, words) => {
    const top = `${ray} void clear(__global Ray *r) { r->owner = 0; }`;
    await expectAlarm({ ...over(type, body, top), ...host(size, items) }, rule, words);
  });

  test.each([
    ["float", "v[i] = 0;", floats, "n"],
    ["float", "if (i < n) v[i] = 0;", floats, roundedUp],
    ["float", "if (i < n) v[i] = 0;", floats, "2 * n"],
    ["float", "if (i < 1000) v[i] = 0;", "4000", "1024"],
    ["float", "RETURN_PAST(1000); v[i] = 0;", "4000", "1024"],
    ["float", "if (i > n) return; v[i] = 0;", floats, "itemsFor(n)"],
    ["float", "if (i + 1 < n) v[i + 1] = 0;", floats, "n"],
    ["float", "if (i != n - 1) v[i + 1] = 0;", floats, "n"],
    ["float", "v[i == n - 1 ? i : i + 1] = 0;", floats, "n"],
    ["float", "v[min(i + 1, n - 1)] = 0;", floats, "n"],
    ["float", "v[(i + 1) % n] = 0;", floats, "n"],
    ["float", "int j = i + 1; if (j == n) j = 0; v[j] = 0;", floats, "n"],
    ["float", "if (i % 4 == 0) v[i / 4] = 0;", "n", "n"],
    ["float", "v[i] = 0;", "n", "n / 4"],
    ["float4", "if (i < n / 4) v[i] = 0;", floats, "n"],
    ["float4", "if (4 * i < n) v[i] = 0;", floats, "n"],
    ["float", "if (n > 100) v[100] = 0;", "64", "1"],
    ["float", "__global float *end = &v[n]; end[-1] = 0;", floats, "n"],
    ["uchar", "vstore3(0, i, v);", "3 * n", "n"],
    ["Ray", "v[i].owner = 0;", "n * 64", "n"],
  ])("%s *: %s fits %s", async (type, body, size, items) => {
    await expectAlarm({ ...over(type, body, ray), ...host(size, items) });
  });

  test("a context whose class is not known is not taken for the flags", () => {
    const code = `k.setArg(0, cl::Buffer{ inherited, CL_MEM_READ_WRITE, 64, nullptr });`;
    return expectAlarm({ ...over("float", "v[3] = 0;"), ...inCpp(code) });
  });

  test.each([
    [floats, rule],
    ["n * sizeof(cl_float4)", undefined],
  ])("a count with a default is one value in %s", (size, expected) => {
    const code = `if (rand()) n = 64; ${make(size)} SET(0, b); SET(1, n); ${launch()}`;
    return expectAlarm({ ...over("float4", "v[i] = 0;"), ...inC(code) }, expected);
  });

  test("one of two buffers that is too small proves nothing", async () => {
    const code = `${make("n")} if (rand()) b = clCreateBuffer(ctx, 0, 4 * n, 0, 0); SET(0, b); SET(1, n); ${launch()}`;
    await expectAlarm({ ...over("float", "v[i] = 0;"), ...inC(code) });
  });

  test.each([
    ["64", rule],
    ["64 * sizeof(float)", undefined],
  ])("local memory of %s", async (size, expected) => {
    const code = `clSetKernelArg(k, 0, ${size}, NULL); ${launch("n", "&group")}`;
    await expectAlarm({ ...kernel("__local float *tile", "tile[get_local_id(0)] = 0;"), ...inC(code) }, expected);
  });
});

describe("in a copy", () => {
  const read = (size: string, offset = "0") => `clEnqueueReadBuffer(q, b, 1, ${offset}, ${size}, a, 0, NULL, NULL);`;
  const files = (code: string) => ({ ...over("float", ""), ...inC(`${make(floats)} SET(0, b); ${code}`) });

  test.each([
    [`float *a = malloc(n); ${read(floats)}`, "host's memory"],
    [`float a[16]; ${read("17 * sizeof(float)")}`, "64 bytes, but this call copies 68"],
    [`float *a = load(); ${read(`2 * ${floats}`)}`, "CL_INVALID_VALUE"],
    [`float *a = load(); ${read(floats, "4")}`, "CL_INVALID_VALUE"],
    [`float *a = malloc(${floats}); ${read("n")}`, "Only 1 byte of every 4"],
    ["float zero = 0; clEnqueueFillBuffer(q, b, &zero, 4, 0, 8 * n, 0, NULL, NULL);", "CL_INVALID_VALUE"],
    ["cl_buffer_region part = { 0, 8 * n }; clCreateSubBuffer(b, 0, 0, &part, NULL);", "CL_INVALID_VALUE"],
  ])("is wrong: %s", (code, words) => expectAlarm(files(code), rule, words));

  test.each([
    `float *a = malloc(${floats}); ${read(floats)}`,
    `float *a = malloc(4); a = realloc(a, ${floats}); ${read(floats)}`,
    `float a[4]; ${read("sizeof a")}`,
    `struct { float from[2], to[2]; } s; float *a = s.from; ${read("sizeof s")}`,
    `float *a = malloc(${floats}); ${read("count() * sizeof(float)")}`,
  ])("is right: %s", (code) => expectAlarm(files(code)));
});

describe.each([
  ["C", "n * sizeof(cl_float)", host("n")],
  [
    "C++",
    "n * sizeof(cl_float)",
    inCpp(
      "cl::Buffer b(ctx, 0, n); k.setArg(0, b); k.setArg(1, n); q.enqueueNDRangeKernel(k, cl::NullRange, cl::NDRange(n));",
    ),
  ],
  [
    "Boost.Compute",
    "(ctx, n * ",
    inBoost("bc::buffer b(ctx, n); k.set_args(b, n); q.enqueue_1d_range_kernel(k, 0, n, 0);"),
  ],
  ["Python", "n * 4", inPython("b = cl.Buffer(ctx, mf.READ_WRITE, n)\np.step(q, (n,), None, b, np.int32(n))")],
  [
    "JOCL",
    "n * Sizeof.cl_float",
    inJocl(`cl_mem b = clCreateBuffer(ctx, 0, n, null, null); clSetKernelArg(k, 0, Sizeof.cl_mem, Pointer.to(b));
      clSetKernelArg(k, 1, Sizeof.cl_int, Pointer.to(new int[] { n }));
      clEnqueueNDRangeKernel(q, k, 1, null, new long[] { n }, null, 0, null, null);`),
  ],
  [
    "LWJGL",
    "0, n * ",
    inLwjgl(`long b = clCreateBuffer(ctx, 0, n, error); clSetKernelArg1p(k, 0, b); clSetKernelArg1i(k, 1, n);
      clEnqueueNDRangeKernel(q, k, 1, null, BufferUtils.createPointerBuffer(1).put(0, n), null, null, null);`),
  ],
  [
    "Silk.NET",
    "(nuint)n * ",
    inSilk(`nint b = cl.CreateBuffer(ctx, MemFlags.ReadWrite, (nuint)n, null, null); var items = (nuint)n;
      cl.SetKernelArg(k, 0, (nuint)sizeof(nint), &b); cl.SetKernelArg(k, 1, sizeof(int), &n);
      cl.EnqueueNdrangeKernel(q, k, 1, (nuint*)null, &items, (nuint*)null, 0, (nint*)null, (nint*)null);`),
  ],
])("in %s", (_, wanted, files) => {
  test("a count for bytes is found and fixed", async () => {
    expect(await afterFix({ ...over("float", "if (i < n) v[i] = 0;"), ...files }, rule, "unsafe")).toContain(wanted);
  });
});

test.each([
  ["float4", "v[i] = 0;", floats, "", "n * sizeof(cl_float4)"],
  ["Ray", "v[i].owner = 0;", "n * RAY", "#define RAY 32", "#define RAY 48"],
  ["Ray", "v[i].owner = 0;", "n * ray", "static const size_t ray = 32;", "ray = 48;"],
])("the fix for a %s * sized by %s", async (type, body, size, top, wanted) => {
  expect(await afterFix({ ...over(type, body, ray), ...host(size, "n", top) }, rule, "unsafe")).toContain(wanted);
});
