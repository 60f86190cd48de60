// Host code is read as the build that runs its kernels has it. Each host binds a double to a float.
import { describe, expect, it } from "vitest";
import { namesOf, openProject } from "../support/project";
import { openWorkspace } from "../support/workspace";

const kernel = "__kernel void dim(float level) { }";
const calls = 'cl_kernel k = clCreateKernel(p, "dim", 0); clSetKernelArg(k, 0, sizeof level, &level);';
const host = `\nvoid bind(cl_program p, double level) { ${calls} }\n`;

async function expectFault(files: Record<string, string>) {
  const workspace = await openWorkspace({ "dim.cl": kernel, ...files });
  expect(workspace.alarms()).toMatchObject([{ rule: "kernel-arg", text: expect.stringContaining("clSetKernelArg") }]);
}

describe("backend switches", () => {
  it("are found around Boost.Compute too", async () => {
    const workspace = await openWorkspace({
      "dim.cl": kernel,
      "h.cpp": `#ifdef APP_GPU\n#include <boost/compute.hpp>
        void bind(boost::compute::program p, double level) { p.create_kernel("dim").set_arg(0, level); }\n#endif`,
    });
    expect(workspace.alarms()).toMatchObject([{ rule: "kernel-arg" }]);
  });

  it.each<[string, Record<string, string>]>([
    ["of any name", { "h.c": `#ifdef GRAPHICS_CARD${host}#endif` }],
    ["two at once", { "h.c": `#if HAVE_OPENCL && defined(HAVE_ZIP)${host}#endif` }],
    ["in an else", { "h.c": `#ifndef ACCELERATED\nvoid bind() { }\n#else${host}#endif` }],
    [
      "one of several backends",
      { "h.c": `#if defined(USE_CUDA)\n#elif defined(USE_VULKAN) || defined(USE_OCL)${host}#endif` },
    ],
    [
      "chosen by value",
      { "h.c": `#define ON_CPU 1\n#define ON_OPENCL 2\n#define ENGINE ON_CPU\n#if ENGINE == ON_OPENCL${host}#endif` },
    ],
    [
      "off in a header",
      { "config.h": "#define WITH_OPENCL 0", "h.c": `#include "config.h"\n#if WITH_OPENCL${host}#endif` },
    ],
    [
      "left to configure",
      { "config.h.in": "#undef HAVE_OPENCL", "h.c": `#include "config.h"\n#ifdef HAVE_OPENCL${host}#endif` },
    ],
    [
      "disabled in a header",
      {
        "config.h": "#define APP_DISABLE_OPENCL",
        "h.c": `#include "config.h"\n#if !defined(APP_DISABLE_OPENCL)${host}#endif`,
      },
    ],
    [
      "in a header only",
      {
        "gpu.hpp": `#ifndef GPU_HPP\n#define GPU_HPP\n#ifdef APP_GPU${host}#endif\n#endif`,
        "h.cpp": '#include "gpu.hpp"',
      },
    ],
    [
      "around the include of a wrapper",
      {
        "wrapper.h": "static void set(cl_kernel k) { clSetKernelArg(k, 0, 0, 0); }\ntypedef double real;",
        "backend.h": '#ifdef OPENCL_API\n#include "wrapper.h"\n#elif CUDA_API\ntypedef float real;\n#endif',
        "h.c": `#include "backend.h"${host.replace("double", "real")}`,
      },
    ],
  ])("%s", (_, files) => expectFault(files));

  it("an optional feature of the host stays off", async () => {
    const text = `void bind(cl_program p, float level) { ${calls}\n#ifdef WITH_SHADOWS\nclSetKernelArg(k, 1, sizeof level, &level);\n#endif\n}`;
    const workspace = await openWorkspace({ "dim.cl": kernel, "h.c": text });
    expect(workspace.alarms()).toEqual([]);
    expect(workspace.verdicts()).toEqual({ dim: "checked" });
  });

  it("a macro that gives a number is no switch", async () => {
    const workspace = await openWorkspace({
      "k.cl": "typedef struct { int loads[4]; } Plan;\n__kernel void run(Plan plan) { }",
      "h.c": `#ifndef CARDS\n#define CARDS 4\n#endif\n#if CARDS > 0\ntypedef struct { int loads[CARDS]; } Plan; cl_mem plans;\n#endif`,
    });
    expect(workspace.pairs()).toMatchObject([{ size: 16, differsOn: [], unknownOn: [] }]);
  });
});

it("a project's own cl.h is read, and Khronos's is not", async () => {
  const user = `#include "cl.h"${host.replace("double", "real")}`;
  await expectFault({ "cl.h": "#include <CL/cl.h>\ntypedef double real;", "h.c": user });
  await expectFault({ "cl.h": "#define __OPENCL_CL_H\n#define double float", "h.c": `#include "cl.h"${host}` });
});

it("a C file that only kernels include is no host", async () => {
  const files = { "k.cl": '#include "maths.c"', "maths.c": "int twice(int x);", "tool.c": "int main() { }" };
  expect(namesOf((await openProject(files)).hosts.roots())).toEqual(["tool.c"]);
});

describe("CUDA and Objective-C", () => {
  const inClass = (members: string) => `#import <Foundation/Foundation.h>
@class Other;
@protocol Fading <NSObject>
@optional
- (void)fadeTo:(double)level;
@end
@interface Dimmer : NSObject <Fading> {
@private
  cl_program p;
}
@property (nonatomic, copy) NSString *title;
+ (id)shared;
@end
@implementation Dimmer
@synthesize title = _title;
- (NSString *)name { return [NSString stringWithFormat:@"%d", @1]; }
${members}
@end
`;

  it.each([
    [
      "h.cu",
      `__global__ void __launch_bounds__(64) twice(float *a) { a[threadIdx.x] *= 2; }\n__host__ void bind(cl_program p, double level) { twice<<<dim3(1, n >> 2), 64>>>(a); ${calls} }`,
    ],
    ["h.m", inClass("") + host],
    ["h.m", inClass(`- (void)fadeTo:(double)level { [self log:@"go" times:[list count]]; ${calls} }`)],
    [
      "h.m",
      inClass(
        `- (BOOL)step:(int)count to:(double)level{ @autoreleasepool { if (count) [self stop]; ${calls} } return YES; }`,
      ),
    ],
    [
      "h.mm",
      inClass(`- (void)run\n{ std::vector<int> v; double level = [[self slider] value] + v[(int) 0]; ${calls} }`),
    ],
  ])("%s is read as far as it is C or C++: %#", (name, text) => expectFault({ [name]: text }));

  it("a struct after a class, in a header", async () => {
    const workspace = await openWorkspace({
      "k.cl": "typedef struct { int a; long b; } Item;\n__kernel void run(Item item) { }",
      "view.h": "@interface View : NSView\n- (void)draw\n@end\ntypedef struct { int a; NSInteger b; } Item;",
      "view.m": `#import "view.h"\ncl_mem items;`,
    });
    expect(workspace.pairs()).toMatchObject([{ host: "view.h Item", size: 16, differsOn: [], unknownOn: [] }]);
  });

  it("another backend's files, and MATLAB's, are no hosts", async () => {
    const files = { "a.cu": "struct Item { float3 at; };", "b.m": 'x = run("dim.cl");', "c.cu": host };
    expect(namesOf((await openProject(files)).hosts.roots())).toEqual(["c.cu"]);
  });
});
