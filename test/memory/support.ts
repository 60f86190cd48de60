import { expect } from "vitest";
import { hazardsOf } from "../../server/src/model/finding";
import { openWorkspace } from "../support/workspace";

export const inC = (code: string, top = "") => ({
  "main.c": `#include <CL/cl.h>\n#include <stdlib.h>\n#define SET(i, x) clSetKernelArg(k, i, sizeof(x), &x)\n${top}
void run(cl_context ctx, cl_command_queue q, cl_program p, int n) {
cl_kernel k = clCreateKernel(p, "step", NULL);\n${code}\n}\n`,
});

export const inCpp = (code: string, top = "") => ({
  "main.cpp": `#include <CL/opencl.hpp>\n${top}
void run(cl::Context ctx, cl::CommandQueue q, cl::Program p, int n) {\ncl::Kernel k(p, "step");\n${code}\n}\n`,
});

export const inBoost = (code: string) => ({
  "main.cpp": `#include <boost/compute.hpp>\nnamespace bc = boost::compute;
void run(bc::context ctx, bc::command_queue q, bc::program p, int n) {\nbc::kernel k(p, "step");\n${code}\n}\n`,
});

export const inPython = (code: string, top = "") => ({
  "main.py": `import numpy as np\nimport pyopencl as cl\nmf = cl.mem_flags\n${top}
def run(ctx, q, n):
    p = cl.Program(ctx, open("k.cl").read()).build()
    ${code.replaceAll("\n", "\n    ")}\n`,
});

export const inJocl = (code: string, top = "") => ({
  "Main.java": `import static org.jocl.CL.*;\nimport org.jocl.*;\nclass Main {\n${top}
void run(cl_context ctx, cl_command_queue q, cl_program p, int n) {
cl_kernel k = clCreateKernel(p, "step", null);\n${code}\n}\n}\n`,
});

export const inLwjgl = (code: string) => ({
  "Main.java": `import static org.lwjgl.opencl.CL10.*;\nimport java.nio.*;\nimport org.lwjgl.*;\nclass Main {
void run(long ctx, long q, long p, IntBuffer error, int n) {
long k = clCreateKernel(p, "step", error);\n${code}\n}\n}\n`,
});

export const kernel = (parameters: string, body: string, top = "") => ({
  "k.cl": `${top}\n__kernel void step(${parameters}) {\nint i = get_global_id(0);\n${body}\n}\n`,
});

/** Expects just that rule's alarm, or none. Every binding must have reached its kernel, so that silence means something. */
export async function expectAlarm(files: Record<string, string>, rule?: string, words = "") {
  const workspace = await openWorkspace(files);
  const alarms = workspace.alarms().map((one) => `${one.rule}: ${one.message}`);
  expect(alarms).toEqual(rule ? [expect.stringMatching(`^${rule}: .*${words}`)] : []);
  const { bindings, pairs } = workspace.service.check();
  expect(bindings.resolved).toBe(bindings.total);
  expect(bindings.resolved + pairs.length).toBeGreaterThan(0);
  return workspace;
}

/** All the text after one of the alarm's fixes, which must leave no alarm. */
export async function afterFix(files: Record<string, string>, rule: string, safety: "safe" | "unsafe", index = 0) {
  const workspace = await expectAlarm(files, rule);
  const finding = workspace.service.check().findings.find((one) => one.rule === rule)!;
  const fix = workspace.service.fixesFor(finding)[index];
  expect(fix?.safety.kind, JSON.stringify(fix && hazardsOf(fix).map(({ reason }) => reason))).toBe(safety);
  await workspace.apply(fix);
  expect(workspace.alarms()).toEqual([]);
  return Object.values(workspace.texts).join("\n");
}

export const inSilk = (code: string, top = "") => ({
  "Main.cs": `using Silk.NET.OpenCL;\nclass Main {\n${top}
unsafe void Run(CL cl, nint ctx, nint q, nint p, int n) {\nnint k = cl.CreateKernel(p, "step", null);\n${code}\n}\n}\n`,
});

export const inCloo = (code: string, top = "") => ({
  "Main.cs": `using Cloo;\nclass Main {\n${top}
void Run(ComputeContext ctx, ComputeCommandQueue q, ComputeProgram p, int n) {\nvar k = p.CreateKernel("step");\n${code}\n}\n}\n`,
});

export const inOcl = (code: string, top = "") => ({
  "src/main.rs": `use ocl::{flags, Buffer, Image, Kernel, MemFlags, Program, Queue};
use ocl::enums::{ImageChannelDataType, ImageChannelOrder, MemObjectType};\n${top}
fn run(q: Queue, p: &Program, n: usize) -> ocl::Result<()> {\n${code}
let k = Kernel::builder().program(p).name("step").queue(q).global_work_size(n).arg(&b).build()?;\nOk(())\n}\n`,
});

export const inOpenCl3 = (code: string, top = "") => ({
  "src/main.rs": `use opencl3::{context::Context, kernel::Kernel, program::Program, Result};
use opencl3::memory::{cl_image_format, Buffer, Image, CL_MEM_READ_ONLY, CL_RGBA, CL_UNSIGNED_INT8};\n${top}
unsafe fn run(ctx: &Context, p: &Program, n: usize) -> Result<()> {\nlet k = Kernel::create(p, "step")?;\n${code}\nOk(())\n}\n`,
});
