import { expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";
import { inC, inCpp } from "./check";
import { kernels } from "./kernels";

async function fixed(files: Record<string, string>) {
  const workspace = await openWorkspace({ "k.cl": kernels, ...files });
  const [name] = Object.keys(files);
  const finding = workspace.service.check().findings.find(({ place }) => place.source.path.endsWith(name));
  await workspace.apply(workspace.service.fixesFor(finding!)[0]);
  expect(workspace.alarms()).toEqual([]);
  return workspace.texts[name];
}

const inKernel = (name: string, body: string) => inC(`  cl_kernel k = clCreateKernel(p, "${name}", NULL);\n  ${body}`);

test.each([
  [
    "ints",
    "clSetKernelArg(k, 0, sizeof n, (void *)&n);",
    "  cl_int n_arg = (cl_int)n;\n  clSetKernelArg(k, 0, sizeof(cl_int), (void *)&n_arg);",
  ],
  [
    "ints",
    "if (n) clSetKernelArg(k, 0, sizeof n, &n);",
    "if (n) clSetKernelArg(k, 0, sizeof(cl_int), &(cl_int){(cl_int)n});",
  ],
  [
    "ints",
    "switch (n) { case 1: clSetKernelArg(k, 0, sizeof n, &n); }",
    "case 1: { cl_int n_arg = (cl_int)n; clSetKernelArg(k, 0, sizeof(cl_int), &n_arg); } }",
  ],
  [
    "ints",
    "size_t v; (v = n) && clSetKernelArg(k, 0, sizeof v, &v);",
    "size_t v; (v = n) && clSetKernelArg(k, 0, sizeof(cl_int), &(cl_int){(cl_int)v});",
  ],
  ["ints", "int x = 1; clSetKernelArg(k, 0, sizeof(&x), &x);", "clSetKernelArg(k, 0, sizeof(cl_int), &x);"],
  ["triple", "cl_float3 x; clSetKernelArg(k, 0, 3 * sizeof(float), &x);", "(k, 0, sizeof(cl_float3), &x);"],
  ["flat", "cl_mem b = load(); clSetKernelArg(k, 0, n * sizeof(float), &b);", "(k, 0, sizeof(cl_mem), &b);"],
  ["flat", "cl_mem b = load(); clSetKernelArg(k, 0, sizeof b, (void *)b);", "(k, 0, sizeof b, (void *)&b);"],
])("%s: %s", async (kernel, before, after) => {
  expect(await fixed(inKernel(kernel, before))).toContain(after);
});

test("setArg gets a cast", async () => {
  const text = await fixed(inCpp(`cl::Kernel k(p, "floats"); k.setArg(0, n * 0.5);`));
  expect(text).toContain("k.setArg(0, static_cast<cl_float>(n * 0.5));");
});

test.each([
  ["n * sizeof(float), &v", "n * sizeof(float), v.data()"],
  ["sizeof(v), &v", "v.size() * sizeof(v[0]), v.data()"],
  ["(size_t)sizeof(v), v.data()", "(size_t)v.size() * sizeof(v[0]), v.data()"],
  ["n * sizeof(f), (void *)f", "n * sizeof(*f), (void *)f"],
  ["n * sizeof(float), static_cast<void *>(&f)", "n * sizeof(float), static_cast<void *>(f)"],
])("a transfer of (%s)", async (before, after) => {
  const code = `std::vector<float> v(n); float *f = v.data(); q.enqueueWriteBuffer(cl::Buffer(), true, 0, ${before});`;
  expect(await fixed(inCpp(code))).toContain(after);
});

async function titlesFor(code: string) {
  const { service } = await openWorkspace({ "k.cl": kernels, ...inCpp(code) });
  const finding = service.check().findings.find(({ place }) => place.source.path.endsWith("main.cpp"));
  return service.fixesFor(finding!).map(({ title }) => title);
}

test.each([
  ["all", ["Pass sizeof(*all) for camera"]],
  ["&all[n + 1]", ["Pass sizeof(all[n + 1]) for camera"]],
  ["all + 1", []],
  ["static_cast<void *>(all)", []],
])("the size of the struct at %s", async (pointer, titles) => {
  const code = `struct Camera { alignas(16) cl_float4 eye; float zoom; }; Camera *all = load();
    cl::Kernel k(p, "look"); k.setArg(0, sizeof(all), ${pointer});`;
  expect(await titlesFor(code)).toEqual(titles);
});

test("a temporary is not declared ahead of its value", async () => {
  const text = await fixed(inCpp(`cl::Kernel k(p, "ints"); size_t v = n, e = k.setArg(0, sizeof v, &v);`));
  expect(text).toContain("size_t v = n, e = k.setArg(0, sizeof(cl_int), &static_cast<const cl_int &>((cl_int)v));");
});

test.each([
  ["std::vector<float> v[2];", "sizeof v[1], v[1].data()", ["Pass v[1].size() * sizeof(v[1][0])"]],
  ["float *f = load();", "(sizeof(f)), f", []],
  ["typedef float *Floats; Floats f = load();", "n * sizeof(Floats), f", []],
])("after `%s`, a transfer of (%s)", async (declaration, transfer, titles) => {
  expect(await titlesFor(`${declaration} q.enqueueWriteBuffer(cl::Buffer(), true, 0, ${transfer});`)).toEqual(titles);
});
