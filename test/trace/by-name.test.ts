// Kernels that a framework hands out by name, and C++ that stands between a kernel and its calls.
import { expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";

const kernel = "__kernel void scale(__global float *values, int count, float by) { values[count] *= by; }";
const launch = "q.enqueueNDRangeKernel(k, cl::NullRange, cl::NDRange(1));";

async function outcomeOf(declarations: string, make: string, last: string, file = "main.cpp") {
  const workspace = await openWorkspace({
    "k.cl": kernel,
    [file]: `#include <CL/opencl.hpp>\n#include "absent.h"\n${declarations}
      void run(cl::Program p, cl::CommandQueue q, cl::Buffer values, int count) {
        ${make}; k.setArg(0, values); k.setArg(1, count); ${last} ${launch}
      }`,
  });
  return { rules: workspace.alarms().map(({ rule }) => rule), resolved: workspace.service.check().bindings.resolved };
}

const getters = [
  ["a framework that is not checked out", "", 'framework::kernel("scale")'],
  [
    "a getter whose store cannot be followed",
    "cl::Kernel &named(const std::string &name) { return *(cl::Kernel *) lookUp(hash(name.size())); }",
    'named("scale")',
  ],
];

test.each(getters)("%s gives the kernel of that name", async (_, declarations, get) => {
  const outcome = (last: string) => outcomeOf(declarations, `cl::Kernel k = ${get}`, last);
  expect(await outcome("k.setArg(2, 1.5f);")).toEqual({ rules: [], resolved: 3 });
  expect((await outcome("k.setArg(2, 1.5);")).rules).toEqual(["kernel-arg"]);
  expect((await outcome("")).rules).toEqual(["unset-kernel-arg"]);
});

test.each(getters)("%s may give the same kernel to another function", async (_, declarations, get) => {
  const earlier = `${declarations}\nvoid prepare() { ${get}.setArg(2, 1.5f); }`;
  expect(await outcomeOf(earlier, `cl::Kernel k = ${get}`, "")).toEqual({ rules: [], resolved: 3 });
});

test("a name that is followed by an unknown one may be the program's", async () => {
  const make = 'std::string which = ask(); cl::Kernel k = framework::kernel("scale", which)';
  expect(await outcomeOf("", make, "k.setArg(2, 1.5);")).toEqual({ rules: [], resolved: 0 });
});

test("a class template may be defined outside its namespace", async () => {
  const declarations = `namespace gpu::util { template <class T> struct Maker; }
    template <class T> struct gpu::util::Maker { T make(cl::Program p); };
    template <class T> T gpu::util::Maker<T>::make(cl::Program p) { return T(p, "scale"); }`;
  const outcome = (last: string) => outcomeOf(declarations, "auto k = gpu::util::Maker<cl::Kernel>().make(p)", last);
  expect(await outcome("k.setArg(2, 1.5f);")).toEqual({ rules: [], resolved: 3 });
  expect((await outcome("k.setArg(2, 1.5);")).rules).toEqual(["kernel-arg"]);
});

test("a launch of a CUDA kernel hides no binding", async () => {
  const make = 'cl::Kernel k(p, "scale"); twin<std::vector<int>><<<dim3(count >> 4), 32>>>(setArg, count)';
  expect(await outcomeOf("", make, "")).toEqual({ rules: ["unset-kernel-arg"], resolved: 2 });
});

test("a file that ends in .C is C++", async () => {
  expect((await outcomeOf("", 'cl::Kernel k(p, "scale")', "k.setArg(2, 1.5);", "main.C")).rules).toEqual([
    "kernel-arg",
  ]);
});
