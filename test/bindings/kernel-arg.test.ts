import { describe, expect, test } from "vitest";
import { check, inC } from "./check";

function binding(kernel: string, declarations: string, call: string, marker = "") {
  return inC(`cl_kernel k = clCreateKernel(p, "${kernel}", NULL);
    cl_mem buffer = clCreateBuffer(ctx, 0, n, NULL, NULL);
    ${declarations};
    clSetKernelArg(k, ${call}); ${marker}`);
}

describe("kernel-arg", () => {
  test.each([
    ["ints", "size_t x = n", "0, sizeof x, &x", /`count` of `ints` is `int`, 4 bytes, but the call sends `size_t`/],
    ["ints", "float x = 1", "0, sizeof x, &x", /bits of `float` unconverted/],
    ["ints", "short x = 1", "0, sizeof(int), &x", /only 2 bytes/],
    ["ints", "int x = 1", "0, sizeof(&x), &x", /sends 8 bytes/],
    ["ints", "int x = 1", "1, sizeof x, &x", /has one parameter/],
    ["ints", "", "0, sizeof buffer, &buffer", /binds a buffer/],
    ["ints", "", "0, sizeof(int), NULL", /binds a null value/],
    ["floats", "double x = 1", "0, sizeof(float), &x", /bits of `double`/],
    ["floats", "int x = 1", "0, sizeof(float), (void *)&x", /bits of `int`/],
    ["triple", "float x[3] = {0}", "0, sizeof x, x", /16 bytes, but the call sends `float\[3\]`/],
    ["triple", "struct { float x, y, z; } v", "0, sizeof v, &v", /which is 12 bytes/],
    ["look", "struct View { cl_float4 a, b; } *v = 0", "0, sizeof v, v + n", /sends 8 bytes/],
    ["scale", "", "0, n * sizeof(float), &buffer", /the size of the data/],
    ["scale", "", "0, sizeof(float), &buffer", /sizeof\(cl_mem\)/],
    ["scale", "float x[64]", "0, sizeof x, x", /takes a buffer/],
    ["scale", "float *x = malloc(n)", "0, sizeof(cl_mem), &x", /host's own memory/],
    ["scale", "", "0, 256, NULL", /is not `__local`/],
    ["stage", "", "0, sizeof buffer, &buffer", /is `__local`/],
    ["stage", "", "0, 0, NULL", /0 bytes of local memory/],
    ["blur", "", "0, sizeof buffer, &buffer", /takes an image/],
    ["blur", "int x = 0", "1, sizeof x, &x", /takes a sampler/],
  ])("%s: %s; (%s)", async (kernel, declarations, call, message) => {
    const { findings } = await check(binding(kernel, declarations, call, "// ! kernel-arg"));
    expect(findings.find(({ rule }) => rule === "kernel-arg")?.message).toMatch(message);
  });

  test.each([
    ["ints", "unsigned x = 1", "0, sizeof x, &x"],
    ["ints", "enum Mode { FAST } x = FAST", "0, sizeof x, &x"],
    ["ints", "int x[8]", "0, sizeof(int), &x[2]"],
    ["ints", "cl_uchar4 x", "0, 4, &x"],
    ["triple", "cl_float4 x", "0, sizeof x, &x"],
    ["triple", "float x[4]", "0, sizeof x, x"],
    ["triple", "struct { float x, y, z, w; } v", "0, sizeof(cl_float3), &v.x"],
    ["scale", "", "0, sizeof(void *), (void *)&buffer"],
    ["scale", "", "0, sizeof(cl_mem), NULL"],
    ["scale", "float *disguised = (float *)buffer", "0, sizeof disguised, &disguised"],
    ["stage", "", "0, n * sizeof(float), NULL"],
    ["blur", "cl_mem x = load()", "0, sizeof x, &x"],
    ["blur", "cl_sampler x = load()", "1, sizeof x, &x"],
  ])("is silent on %s: %s; (%s)", async (kernel, declarations, call) => {
    await check(binding(kernel, declarations, call));
  });

  test("a handle needs its address", async () => {
    const { findings } = await check(binding("scale", "", "0, sizeof(cl_mem), buffer", "// ! kernel-arg"), {
      partly: ["scale"],
    });
    expect(findings[0]?.message).toMatch(/Put `&`/);
  });

  test("parameters after an `#if` are not judged", async () => {
    await check(binding("optional", "float x = 1", "1, sizeof x, &x"), { partly: ["optional"] });
  });

  test("names the hosts on which a `long` is too wide", async () => {
    const { findings } = await check(binding("ints", "long x = 1", "0, sizeof x, &x", "// ! kernel-arg"));
    expect(findings[0]).toMatchObject({ severity: "warning", targets: ["linux-x64", "macos-arm64"] });
    expect(findings[0]?.message).toMatch(/^On linux-x64 and macos-arm64, /);
  });

  test("the low half of a wider integer is harmless on these hosts", async () => {
    const { findings } = await check(binding("ints", "", "0, sizeof(int), &n"));
    expect(findings).toMatchObject([{ rule: "kernel-arg", severity: "info" }]);
  });
});

describe("unset-kernel-arg", () => {
  const create = `cl_kernel k = clCreateKernel(p, "scale", NULL); float gain = 2;
    clSetKernelArg(k, 0, sizeof(cl_mem), NULL);`;
  const setGain = "clSetKernelArg(k, 1, sizeof gain, &gain);";
  const launch = "clEnqueueNDRangeKernel(q, k, 1, NULL, &n, NULL, 0, NULL, NULL);";

  test.each([
    `${launch} // ! unset-kernel-arg`,
    `${launch} // ! unset-kernel-arg\n${setGain}`,
    `${setGain} k = clCreateKernel(p, "scale", NULL);\n${launch} // ! unset-kernel-arg`,
    `clGetKernelWorkGroupInfo(k, 0, 0, sizeof n, &n, NULL); ${launch} // ! unset-kernel-arg`,
    `${setGain} ${launch}`,
    `if (n) ${setGain} ${launch}`,
    `for (size_t i = 0; i < n; i++) { if (i) ${launch} ${setGain} }`,
  ])("%s", async (rest) => {
    await check(inC(`${create}\n${rest}`));
  });

  test("is silent when an index is not known", async () => {
    await check(inC(`${create} clSetKernelArg(k, n, sizeof gain, &gain); ${launch}`), {
      untraced: 1,
      partly: ["scale"],
    });
  });

  test("is silent when code that is missing may bind it", async () => {
    await check(inC(`${create} finish_binding(k); ${launch}`), { partly: ["scale"] });
  });
});
