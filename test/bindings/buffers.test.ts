import { describe, expect, test } from "vitest";
import { check, inC, inCpp } from "./check";

function uploading(kernel: string, declarations: string, sizeAndData: string, marker = "") {
  return inC(`${declarations};
    cl_mem buffer = clCreateBuffer(ctx, 0, ${sizeAndData}, NULL);
    cl_kernel k = clCreateKernel(p, "${kernel}", NULL);
    clSetKernelArg(k, 0, sizeof buffer, &buffer); ${marker}
    clEnqueueNDRangeKernel(q, k, 1, NULL, &n, NULL, 0, NULL, NULL);`);
}

describe("buffer-element", () => {
  test.each([
    ["double", "n * sizeof(float)", "// ! buffer-element", []],
    ["double4", "sizeof(cl_float4) * n", "// ! buffer-element", []],
    ["double", "2 * n * sizeof(float)", "", ["own"]],
    ["real", "n * sizeof(float)", "", ["own"]],
  ])("a buffer for %s that only the device fills, of %s bytes", async (type, size, marker, partly) => {
    const host = inC(`cl_mem buffer = clCreateBuffer(ctx, 0, ${size}, NULL, NULL);
      clSetKernelArg(clCreateKernel(p, "own", NULL), 0, sizeof buffer, &buffer); ${marker}`);
    const kernel = `typedef double real; __kernel void own(__global ${type} *all) { all[get_global_id(0)] = 0; }`;
    await check({ ...host, "own.cl": kernel }, { partly });
  });

  test.each([
    ["int stop = 0", "sizeof stop, &stop", ""],
    ["int stop[8] = { 0 }", "sizeof stop, stop", "// ! buffer-element"],
  ])("flags in %s", async (declaration, sizeAndData, marker) => {
    const kernel = "__kernel void own(__global bool *stop) { *stop = true; }";
    await check({ ...uploading("own", declaration, sizeAndData, marker), "own.cl": kernel });
  });

  test("a copy of a region tells what the buffer holds", async () => {
    const { findings } = await check(
      inC(`double x[8]; size_t origin[3] = { 0 }, region[3] = { 64, 1, 1 };
      cl_mem buffer = clCreateBuffer(ctx, 0, 64, NULL, NULL);
      clEnqueueWriteBufferRect(q, buffer, 1, origin, origin, region, 0, 0, 0, 0, x, 0, NULL, NULL);
      clSetKernelArg(clCreateKernel(p, "flat", NULL), 0, sizeof buffer, &buffer); // ! buffer-element`),
    );
    expect(findings[0]?.message).toContain("`double`");
  });

  test.each([
    ["points", "float *x = malloc(n * 3 * sizeof *x)", "n * 3 * sizeof *x, x", /three `float` values/],
    ["points", "float *x = load()", "n * 12, x", /vload3/],
    ["points", "float x[3 * 1024]", "3 * 1024 * sizeof(float), x", /steps by 16 bytes/],
    ["points", "enum { N = 64 }; float x[3 * N]", "sizeof x, x", /three `float` values/],
    ["points", "float x[(8 * 8) * 3]", "sizeof x, x", /three `float` values/],
    ["points", "float x[12]; n = 4", "sizeof x, x", /steps by 16 bytes/],
    ["points", "float x[4][3]", "sizeof x, x", /`float\[3\]` elements of 12 bytes/],
    ["points", "float x[4][3]", "48, &x[0][0]", /12 bytes/],
    ["points", "struct P { float x, y, z; } x[8]", "8 * sizeof(struct P), &x[0].x", /`P` elements/],
    ["points", "", "3 * n * sizeof(float), NULL", /three `float`/],
    ["pixels", "unsigned char *x = load()", "n * 3, x", /steps by 4 bytes/],
    ["pixels", "unsigned char x[16][3]", "sizeof x, x", /steps by 4 bytes/],
    ["quads", "float x[8][3]", "sizeof x, x", /12 bytes/],
    ["flat", "double x[8]", "sizeof x, x", /reads 4-byte floats, but the buffer holds `double`/],
    ["flat", "int x[8]", "sizeof x, (void *)x", /4-byte integers/],
    ["flat", "int *x = calloc(n, 4); x[n - 1] = 7", "n * 4, x", /4-byte integers/],
    ["counts", "bool x[8]", "sizeof x, x", /holds `bool`/],
    ["counts", "size_t x[8]", "sizeof x, x", /8-byte integers/],
    ["wide", "", "n * sizeof(float), NULL", /past its end/],
  ])("%s: %s; (%s)", async (kernel, declarations, data, message) => {
    const { findings } = await check(uploading(kernel, declarations, data, "// ! buffer-element"));
    expect(findings[0]?.message).toMatch(message);
  });

  test.each([
    ["quads", "float x[12]", "sizeof x, x"],
    ["flat", "int *x = calloc(n, sizeof(float))", "n * sizeof(float), x"],
    ["points", "struct P { float x, y, z; } x", "sizeof x, &x"],
    ["points", "float *x = load()", "n * 4 * sizeof(float), x"],
    ["points", "float *x = load()", "n * 3 * 4 * sizeof(float), x"],
    ["points", "float x[12]; n = 3", "sizeof x, x"],
    ["points", "float x[4 * 48]", "sizeof x, x"],
    ["points", "float x[3 * 16 * 4]", "sizeof x, x"],
    ["points", "cl_float4 x[3]", "sizeof x, x"],
    ["points", "cl_float3 *x = load()", "3 * n * sizeof(cl_float3), x"],
    ["points", "struct { float x, y, z; int id; } x[3]", "sizeof x, x"],
    ["points", "char *x = load()", "n * 16, x"],
    ["flat", "float x[8][3]", "sizeof x, x"],
    ["flat", "cl_float4 x[8]", "sizeof x, x"],
    ["flat", "void *x = load()", "n, x"],
    ["flat", "unsigned char x[64]", "sizeof x, x"],
    ["counts", "int x[8]", "sizeof x, x"],
    ["counts", "cl_uchar4 x[8]", "sizeof x, x"],
    ["raw", "float x[8]", "sizeof x, x"],
    ["any", "double x[8]", "sizeof x, x"],
    ["halves", "cl_half x[8]", "sizeof x, x"],
    ["recast", "float x[8][3]", "sizeof x, x"],
    ["bits", "float x[8]", "sizeof x, x"],
  ])("is silent on %s: %s; (%s)", async (kernel, declarations, data) => {
    await check(uploading(kernel, declarations, data));
  });

  test("admits that signed bytes over wider numbers are not judged, unless the kernel casts them", async () => {
    const source = (body: string) => ({
      "k.cl": `kernel void ids(global char *id) { ${body}; }`,
      ...uploading("ids", "int x[8]", "sizeof x, x"),
    });
    await check(source("id[0] = id[1]"), { partly: ["ids"] });
    await check(source("((global int *)id)[1] = 0"));
  });

  test("learns from later writes and reads, and excuses a buffer that is reused", async () => {
    await check(
      inC(`double wide[8]; float narrow[16];
        cl_mem a = clCreateBuffer(ctx, 0, 64, NULL, NULL), b = clCreateBuffer(ctx, 0, 64, NULL, NULL);
        cl_kernel k = clCreateKernel(p, "flat", NULL);
        clSetKernelArg(k, 0, sizeof a, &a); // ! buffer-element
        clSetKernelArg(k, 0, sizeof b, &b);
        clEnqueueReadBuffer(q, a, 1, 0, 64, wide, 0, NULL, NULL);
        clEnqueueReadBuffer(q, b, 1, 0, 64, wide, 0, NULL, NULL);
        clEnqueueWriteBuffer(q, b, 1, 0, 64, narrow, 0, NULL, NULL);`),
    );
  });
});

describe("host-pointer", () => {
  const declarations = `std::vector<float> v(n); float *f = v.data(); double *d = load(); float a[8]; float **rows = load();
    std::array<float, 8> fixed; std::vector<std::vector<float>> nested(n); cl::Buffer b(ctx, 0, 8 * n);`;

  test.each([
    "n * sizeof(float), &v",
    "n * sizeof(float), (void *)&f",
    "n * sizeof(float), rows",
    "n * sizeof(float), nested.data()",
    "sizeof(v), v.data()",
    "sizeof(v), &v",
    "sizeof f, f",
    "n * sizeof(f), f",
  ])("(%s)", async (args) => {
    await check(inCpp(`${declarations}\nq.enqueueReadBuffer(b, CL_TRUE, 0, ${args}); // ! host-pointer`));
  });

  test.each([
    "n * sizeof(float), &v[0]",
    "v.size() * sizeof(v[0]), v.data()",
    "sizeof a, &a",
    "sizeof fixed, &fixed",
    "n * sizeof(d), d",
    "sizeof(f), &f",
    "n * sizeof(float), rows[2]",
  ])("is silent on (%s)", async (args) => {
    await check(
      inCpp(`${declarations}\nq.enqueueWriteBuffer(b, CL_TRUE, 0, ${args});
      q.enqueueWriteBuffer(b, CL_TRUE, 0, n, &v); // ! host-pointer`),
    );
  });

  test("an array parameter is a pointer", async () => {
    await check({
      "main.c": `cl_mem upload(cl_context ctx, float data[64]) {
        return clCreateBuffer(ctx, 0, sizeof(data), data, NULL); // ! host-pointer
      }`,
    });
  });
});
