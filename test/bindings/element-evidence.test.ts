// Pointers that differ from a buffer's elements in ways that may be meant, and what shows that they are not.
import { expect, test } from "vitest";
import { outcomeOf } from "../support/idioms";

interface Host {
  readonly size: string;
  /** The types of the arrays that are copied into the buffer. */
  readonly copies?: readonly string[];
}

function outcome({ size, copies = [] }: Host, element: string, body: string = ""): ReturnType<typeof outcomeOf> {
  return outcomeOf({
    "k.cl": `float first(__global float *all) { return all[0]; }
__kernel void step(__global ${element} *p, float given) { int i = get_global_id(0); float own = i; ${body} }`,
    "main.c": `#include <CL/cl.h>
void run(cl_program program, size_t n, float given${copies.map((type, at) => `, ${type} *from${at}`).join("")}) {
  cl_kernel k = clCreateKernel(program, "step", 0); cl_mem b = clCreateBuffer(0, 0, ${size}, 0, 0);
  ${copies.map((_, at) => `clEnqueueWriteBuffer(0, b, 1, 0, ${size}, from${at}, 0, 0, 0);`).join("")}
  clSetKernelArg(k, 0, sizeof b, &b); clSetKernelArg(k, 1, sizeof given, &given); }`,
  });
}

const floats: Host = { size: "n * sizeof(float)", copies: ["float"] };
const vectors: Host = { size: "n * sizeof(cl_float4)", copies: ["cl_float4"] };
const bytes: Host = { size: "n", copies: ["unsigned char"] };
const integers: Host = { size: "n * sizeof(int)" };

test.each<[Host, string, string]>([
  [floats, "float4", "own += p[i] * given;"],
  [vectors, "float", "p[i] = (float4)(own);"],
  [integers, "long", ""],
  [{ size: "n * sizeof(cl_float3)" }, "double", ""],
  [{ size: "n * sizeof(int)", copies: ["char"] }, "long", ""],
  [{ size: "n * sizeof(int)", copies: ["char", "int"] }, "float", ""],
  [{ size: "n * 4", copies: ["cl_uchar4"] }, "float", ""],
])("%j is misread as %s in `%s`", async (host, element, body) => {
  expect((await outcome(host, element, body)).rules).toEqual(["buffer-element"]);
});

test.each<[Host, string, string]>([
  [floats, "float4", "p[i] = given;"],
  [floats, "float4", "p[i] += own;"],
  [floats, "float4", "p[i] = own; float4 four = p[i + 1];"],
  [floats, "float4", "own = p[i].x; p[i] = own;"],
  [vectors, "float", "float4 point = p[i]; own = p[i + 1];"],
  [bytes, "uint", "uchar low = p[i], high = p[i] >> 8;"],
  [bytes, "uint", "uchar shade = i; p[i] = shade;"],
  [{ size: "n * 4", copies: ["cl_uchar4"] }, "uint", ""],
])("%j may be meant as %s in `%s`", async (host, element, body) => {
  expect(await outcome(host, element, body)).toMatchObject({ rules: [], verdict: "checked" });
});

test.each<[Host, string, string]>([
  [floats, "float4", "own = first(p);"],
  [floats, "float4", "p[i] = own * 2.0f;"],
  [vectors, "float", "float4 weight = p[4 * i + 3];"],
  [bytes, "uint", "uchar red = p[i];"],
  [integers, "float", "int count = p[i];"],
  [{ size: "n * 16 * sizeof(int)" }, "ulong", ""],
])("%j only costs the verdict as %s in `%s`", async (host, element, body) => {
  expect(await outcome(host, element, body)).toMatchObject({ rules: [], verdict: "partly" });
});

test.each([
  ["int", ["buffer-element"]],
  ["cl_long", []],
])(
  "a buffer that may be bound instead, and is only sized by %s, speaks for the kernel if it fits",
  async (type, rules) => {
    const found = await outcomeOf({
      "k.cl": "__kernel void step(__global long *p) { }",
      "main.c": `#include <CL/cl.h>
void run(cl_program program, int isEmpty, int *given) { cl_kernel k = clCreateKernel(program, "step", 0);
  cl_mem b = isEmpty ? clCreateBuffer(0, 0, 64 * sizeof(${type}), 0, 0) : clCreateBuffer(0, CL_MEM_COPY_HOST_PTR, 256, given, 0);
  clSetKernelArg(k, 0, sizeof b, &b); }`,
    });
    expect(found).toMatchObject({ rules, verdict: rules.length > 0 ? "checked" : "partly" });
  },
);
