// Generated workspaces of any size. Every tenth struct has one fault, so each run can be seen to have done its work.
export interface Size {
  /** Programs, each of a kernel file, a header and a host file. */
  readonly files: number;
  /** In each program, each with a kernel and a host function that binds it. */
  readonly structs: number;
  /** In each struct. */
  readonly members: number;
}

export interface Workspace {
  readonly files: Readonly<Record<string, string>>;
  readonly pairs: number;
  readonly calls: number;
  readonly faults: number;
}

const memberTypes: readonly string[] = ["float", "int", "uint", "float"];

function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

function isFaulty(id: number): boolean {
  return id % 10 === 0;
}

function struct(id: number, members: number, prefix: "" | "cl_"): string {
  const lines = range(members).map((at) => `    ${prefix}${memberTypes[at % memberTypes.length]} value${at};\n`);
  const last = `    ${prefix}float tail[${prefix && isFaulty(id) ? 3 : 4}];\n`;
  return `typedef struct {\n${lines.join("")}${last}} Item${id};\n\n`;
}

function kernel(id: number): string {
  return `__kernel void scale${id}(__global Item${id} *items, __global float4 *out, float factor)
{
    size_t i = get_global_id(0);
    out[i] = (float4)(items[i].value0, items[i].tail[0], 0.0f, 1.0f) * factor;
}\n\n`;
}

function hostFunction(id: number): string {
  return `void run${id}(cl_context context, cl_program program, Item${id} *items, size_t count, cl_mem out)
{
    cl_float factor = 2.0f;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(Item${id}), items, NULL);
    cl_kernel kernel = clCreateKernel(program, "scale${id}", NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof out, &out);
    clSetKernelArg(kernel, 2, sizeof factor, &factor);
}\n\n`;
}

export function generate(size: Size): Workspace {
  const files: Record<string, string> = {};
  for (const program of range(size.files)) {
    const ids = range(size.structs).map((index) => program * size.structs + index);
    const each = (write: (id: number) => string): string => ids.map(write).join("");
    const name = `part${program}`;
    files[`kernels/${name}.cl`] = each((id) => struct(id, size.members, "") + kernel(id));
    files[`include/${name}.h`] = `#include <CL/cl.h>\n\n${each((id) => struct(id, size.members, "cl_"))}`;
    files[`src/${name}.c`] =
      `#include "${name}.h"\n\nconst char *${name}_file = "kernels/${name}.cl";\n\n${each(hostFunction)}`;
  }
  const pairs = size.files * size.structs;
  return { files, pairs, calls: 3 * pairs, faults: range(pairs).filter(isFaulty).length };
}

/** One program in which the host misplaces a vector in every struct, which a safe fix mends. */
export function faultyProgram(structs: number): Workspace["files"] {
  const each = (write: (id: number) => string): string => range(structs).map(write).join("");
  const item = (id: number, value: string, tail: string): string =>
    `typedef struct {\n    ${value} value0;\n    ${tail};\n} Item${id};\n\n`;
  return {
    "part.cl": each((id) => item(id, "float", "float4 tail") + kernel(id).replace("tail[0]", "tail.x")),
    "part.c": `#include <CL/cl.h>\n\n${each((id) => item(id, "cl_float", "cl_float tail[4]") + hostFunction(id))}`,
  };
}
