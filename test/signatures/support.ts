import { expect } from "vitest";
import { isAboutCode, openWorkspace } from "../support/workspace";

export const structs = `typedef struct { float4 centre; float radius; } Star;
typedef struct { float4 from; float4 to; int owner; } Beam;\n`;

export const kernel = (parameters: string) => ({ "k.cl": `${structs}__kernel void step(${parameters}) {}\n` });

const launchInC = "clEnqueueNDRangeKernel(q, k, 1, NULL, &items, NULL, 0, NULL, NULL);";

export const inC = (parameters: string, calls: string, { top = "", launch = launchInC } = {}) => ({
  "main.c": `#include <CL/cl.h>\n${top}
void run(cl_command_queue q, cl_program p, size_t items, ${parameters}) {
    cl_kernel k = clCreateKernel(p, "step", NULL);
    ${calls.split("\n").join("\n    ")}
    ${launch}
}\n`,
});

/** One call for each name, at rising indices or at the given ones. */
export const calls = (names: string, indices?: string[]) =>
  names
    .split(" ")
    .map((name, at) => `clSetKernelArg(k, ${indices?.[at] ?? at}, sizeof ${name}, &${name});`)
    .join("\n");

export const inCpp = (code: string) => ({
  "main.cpp": `#include <CL/opencl.hpp>\n#include <vector>
struct alignas(16) Star { cl_float4 centre; float radius; };
struct alignas(16) Beam { cl_float4 from; cl_float4 to; int owner; };
void run(cl::Context context, cl::CommandQueue q, cl::Program p, std::vector<Star> &s, std::vector<Beam> &b, cl::Buffer out, int count, float gain) {
    cl::Buffer first(s.begin(), s.end(), true), second(b.begin(), b.end(), true);
    ${code}
}\n`,
});

export const inPython = (code: string) => ({
  "main.py": `import numpy as np\nimport pyopencl as cl
ctx = cl.create_some_context()\nqueue = cl.CommandQueue(ctx)
prg = cl.Program(ctx, open("k.cl").read()).build()
out = cl.Buffer(ctx, cl.mem_flags.READ_WRITE, 64)\n${code}\n`,
});

export const inJocl = (code: string, top = "") => ({
  "Main.java": `import static org.jocl.CL.*;\nimport org.jocl.*;
class Main {\n    ${top}
    void run(cl_context context, cl_command_queue q, cl_program p, cl_mem out, int count, float gain) {
        cl_kernel k = clCreateKernel(p, "step", null);
        ${code.split("\n").join("\n        ")}
        clEnqueueNDRangeKernel(q, k, 1, null, new long[] { count }, null, 0, null, null);
    }
}\n`,
});

export const inLwjgl = (code: string) => ({
  "Main.java": `import static org.lwjgl.opencl.CL10.*;\nimport java.nio.*;\nimport org.lwjgl.*;
class Main {
    void run(long context, long q, long p, IntBuffer error, PointerBuffer size, int count, float gain) {
        long k = clCreateKernel(p, "step", error), out = clCreateBuffer(context, 0, 64, error);
        ${code.split("\n").join("\n        ")}
        clEnqueueNDRangeKernel(q, k, 1, null, size, null, null, null);
    }
}\n`,
});

/** The one finding that the files give, with its fixes. Hints and the infos on unchecked kernels do not count. */
export async function soleFinding(files: Record<string, string>) {
  const workspace = await openWorkspace(files);
  const found = () => workspace.service.check().findings.filter((one) => isAboutCode(one) && one.severity !== "hint");
  expect(found().map(({ message }) => message)).toHaveLength(1);
  const [finding] = found();
  const fixes = () => workspace.service.fixesFor(finding);
  /** The host file after the first fix, which must leave nothing to report. */
  async function fixed(file = Object.keys(files).at(-1)!) {
    expect(fixes(), finding.message).not.toEqual([]);
    await workspace.apply(fixes()[0]);
    expect(found().map(({ message }) => message)).toEqual([]);
    return workspace.texts[file].replace(/\n +/g, "\n");
  }
  return { workspace, finding, fixes, fixed };
}
