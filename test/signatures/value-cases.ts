// Values that C and C++ convert on their way to the kernel. The oracle suite compiles and runs what the fixes write.
const check = "#define CHECK(call) do { if ((call) != CL_SUCCESS) return; } while (0)";
const set = "#define SET(k, i, x) clSetKernelArg(k, i, sizeof(x), &x)";
const scalar = { parameter: "long wide", before: "int n = 7;", sends: [7] };
const triple = { parameter: "float3 tint", before: "float w[3] = {1, 2, 3};", sends: [1, 2, 3] };

export const valueCases = [
  {
    ...scalar,
    file: "main.c",
    top: check,
    call: "CHECK(clSetKernelArg(k, 0, sizeof n, &n));",
    after: "&(cl_long){(cl_long)n}",
  },
  {
    ...scalar,
    file: "main.cpp",
    top: check,
    call: "CHECK(clSetKernelArg(k, 0, sizeof n, (void *)&n));",
    after: "&static_cast<const cl_long &>((cl_long)n)",
  },
  {
    ...scalar,
    file: "main.cpp",
    top: "#define TRY(call) (call)",
    call: "TRY(clSetKernelArg(k, 0, sizeof n, &n));",
    after: "&static_cast<const cl_long &>",
  },
  {
    ...scalar,
    file: "main.cpp",
    call: "if (k == k) clSetKernelArg(k, 0, sizeof n, &n);",
    after: "&static_cast<const cl_long &>",
  },
  {
    ...scalar,
    file: "main.c",
    top: set,
    call: "SET(k, 0, n);",
    after: "cl_long n_arg = (cl_long)n;\nSET(k, 0, n_arg);",
    isUnsafe: true,
  },
  {
    ...triple,
    file: "main.c",
    call: "clSetKernelArg(k, 0, sizeof w, w);",
    after: "cl_float3 w_arg = {{w[0], w[1], w[2]}};\nclSetKernelArg(k, 0, sizeof(cl_float3), &w_arg);",
  },
  { ...triple, file: "main.c", call: "clSetKernelArg(k, 0, 3 * sizeof(float), &w[0]);", after: "{{w[0], w[1], w[2]}}" },
  {
    ...triple,
    file: "main.c",
    top: check,
    call: "CHECK(clSetKernelArg(k, 0, sizeof w, &w));",
    after: "&(cl_float3){{w[0], w[1], w[2]}}",
  },
  {
    ...triple,
    file: "main.cpp",
    top: check,
    call: "CHECK(clSetKernelArg(k, 0, 12, w));",
    after: "(cl_float3{{w[0], w[1], w[2]}})",
  },
  {
    ...triple,
    file: "main.cpp",
    top: "#include <array>",
    before: "std::array<float, 3> w = {1, 2, 3};",
    call: "clSetKernelArg(k, 0, sizeof w, w.data());",
    after: "{{w[0], w[1], w[2]}}",
  },
  {
    ...triple,
    file: "main.c",
    top: "typedef struct { float r, g, b; } Rgb;",
    before: "Rgb w = {1, 2, 3};",
    call: "clSetKernelArg(k, 0, sizeof w, &w);",
    after: "{{w.r, w.g, w.b}}",
  },
  {
    ...triple,
    file: "main.cpp",
    before: "double w[3] = {1, 2, 3};",
    call: "clSetKernelArg(k, 0, sizeof w, w);",
    after: "{{(cl_float)w[0],",
    isUnsafe: true,
  },
] as {
  parameter: string;
  file: string;
  top?: string;
  before: string;
  call: string;
  after: string;
  sends: number[];
  isUnsafe?: boolean;
}[];

export function filesOf({ parameter, file, top = "", before, call }: (typeof valueCases)[number]) {
  return {
    "k.cl": `__kernel void step(${parameter}) {}`,
    [file]: `#include <CL/cl.h>\n${top}\nvoid run(cl_program p) {\ncl_kernel k = clCreateKernel(p, "step", NULL);\n${before}\n${call}\n}\n`,
  };
}

/** Bodies of a kernel over `float3 *points`, with what they make of the host's two points 1 2 3 and 4 5 6. */
export const tripleCases = [
  {
    body: "points[i] = points[i].zyx;",
    after: "vstore3(vload3(i, points).zyx, i, points);",
    gives: [3, 2, 1, 6, 5, 4],
  },
  {
    body: "points[i] *= 1.0f + 1.0f;",
    after: "vstore3(vload3(i, points) * (1.0f + 1.0f), i, points);",
    gives: [2, 4, 6, 8, 10, 12],
  },
  {
    body: "points[i + 0].z += points[i].x;",
    after: "points[3 * (i + 0) + 2] += points[3 * i];",
    gives: [1, 2, 4, 4, 5, 10],
  },
  {
    body: "if (i) points[i] = 9; else (*points).y++;",
    after: "vstore3((float3)(9), i, points); else points[1]++;",
    gives: [1, 3, 3, 9, 9, 9],
  },
  {
    body: "if (i) points[(int)points[0].x] = (float3)(dot(*points, points[1]));",
    after: "dot(vload3(0, points), vload3(1, points))",
    gives: [1, 2, 3, 32, 32, 32],
  },
];

export function triplesIn(body: string, more = "") {
  return {
    "main.cpp": `#include <CL/opencl.hpp>\nvoid run(cl::Program p, size_t n) {
std::vector<float> flat(3 * n); cl::Buffer buffer(flat.begin(), flat.end(), false);
cl::Kernel k(p, "step"); k.setArg(0, buffer); ${more} }`,
    "k.cl": `void touch(__global float3 *one) {}\n__kernel void step(__global float3 *points) { size_t i = get_global_id(0); ${body} }`,
  };
}
