import type { RuleName } from "../../server/src/model/finding";

export interface FixCase {
  readonly rule: RuleName;
  readonly title: string;
  readonly before?: string;
  /** Of a kernel with two work-items, where `in[n]` is n. */
  readonly body: string;
  /** Stretches of the fixed text. */
  readonly written: readonly string[];
  /** What the fixed kernel leaves at the start of `out`, or prints. */
  readonly gives: readonly number[] | string;
}

export function programOf({ before = "", body }: FixCase) {
  return `${before}\n__kernel void k(__global float *out, __global const float *in) { int i = get_global_id(0); ${body} }\n`;
}

const table = { rule: "vec3-table", title: "Promote float3 to float4" } as const;
const initializer = { rule: "vector-initializer" } as const;
const cast = { rule: "misaligned-vector" } as const;
const format = { rule: "printf-format" } as const;

export const fixCases: FixCase[] = [
  {
    ...table,
    before: "__constant float3 t[] = {(float3)(1, 2, 3), {4, 5, 6}}, up = (float3)(10);",
    body: "vstore3(t[i] + up + t[i].x, i, out);",
    written: ["__constant float4 t[]", "(float4)(1, 2, 3, 0.0f)", "t[i].xyz + up.xyz + t[i].x"],
    gives: [12, 13, 14, 18, 19, 20],
  },
  {
    ...table,
    before:
      "typedef struct { float r; float3 c; } Ball; __constant Ball t[] = {{1, (float3)(3, 4, 0)}, {2, (float3)(0, 6, 8)}};",
    body: "out[i] = length(t[i].c) + t[i].r;",
    written: ["float4 c;", "length(t[i].c.xyz)"],
    gives: [6, 12],
  },
  {
    ...table,
    title: "Promote int3 to int4",
    before: "#define cell int3",
    body: "const cell t[] = {(int3)(1, 2, 3), (int3)(4, 5, 6)}; vstore3(convert_float3(t[1 - i]), i, out);",
    written: ["const int4 t[]", "t[1 - i].xyz"],
    gives: [4, 5, 6, 1, 2, 3],
  },
  {
    ...table,
    before: "__constant float3 t[] = {{1, 2, 3}, {4, 5, 6}}; float3 at(__constant float3 *p, int j) { return p[j]; }",
    body: "vstore3(at(t, i), i, out);",
    written: ["__constant float4 t[]"],
    gives: [1, 2, 3, 4, 5, 6],
  },
  {
    ...initializer,
    title: "Write vector literals",
    before:
      "#define TOP 9\ntypedef struct { float4 f; int n; float2 g; } A; __constant A a[2] = {{1, 2, 3, 4, 5, 6, 7}, {0, 0, 0, 1, 2, -8, TOP}};",
    body: "vstore4((float4)(a[i].f.w, a[i].n, a[i].g), i, out);",
    written: ["{(float4)(1, 2, 3, 4), 5, (float2)(6, 7)}", "(float2)(-8, TOP)"],
    gives: [4, 5, 6, 7, 1, 2, -8, 9],
  },
  {
    ...initializer,
    title: "Write float2 literals",
    body: "float2 a[2] = {1, 2, 3, in[4]}; vstore2(a[i], i, out);",
    written: ["{(float2)(1, 2), (float2)(3, in[4])}"],
    gives: [1, 2, 3, 4],
  },
  {
    ...initializer,
    title: "Write a float4 literal",
    body: "float4 v = 2 * (1.0f, 2.0f, 3.0f, in[4]); vstore4(v, i, out);",
    written: ["2 * (float4)(1.0f, 2.0f, 3.0f, in[4])"],
    gives: [2, 4, 6, 8],
  },
  {
    ...initializer,
    title: "Write a float2 literal",
    body: "vstore2((float2)((1, 2)), i, out);",
    written: ["vstore2((float2)(1, 2), i, out)"],
    gives: [1, 2],
  },
  {
    ...cast,
    title: "Use vload4",
    body: "out[i] = (*(__global const float4 *)(in + 4 * i + 1)).w;",
    written: ["(vload4(0, in + 4 * i + 1)).w"],
    gives: [4, 8],
  },
  {
    ...cast,
    title: "Use vload3",
    body: "out[i] = ((__global const float3 *)&in[1])[i].y;",
    written: ["vload3(0, &in[1] + 4 * (i)).y"],
    gives: [2, 6],
  },
  {
    ...cast,
    title: "Use vstore2",
    body: "((__global float2 *)(out + 1))[i] = i + 5;",
    written: ["vstore2((float2)(i + 5), i, out + 1);"],
    gives: [0, 5, 5, 6, 6],
  },
  {
    ...cast,
    title: "Use vload2 and vstore2",
    body: "__global float2 *p = (__global float2 *)(out + 1); p[i] = (float2)(1, 2); p[i] *= p[i] + 1;",
    written: ["__global float *p = out + 1;", "vstore2(vload2(i, p) * (vload2(i, p) + 1), i, p);"],
    gives: [0, 2, 6, 2, 6],
  },
  {
    ...cast,
    title: "Use vload2",
    body: "out[i] = as_float2(*(__global const int2 *)(in + 2 * i + 1)).y;",
    written: ["vload2(0, (__global const int *)(in + 2 * i + 1))"],
    gives: [2, 4],
  },
  {
    ...cast,
    title: "Use vload4",
    before: "__constant uchar bytes[8] = {9, 1, 1, 2, 0};",
    body: "vstore2(convert_float2(*(__constant ushort2 *)(bytes + 1)), i, out);",
    written: ["as_ushort2(vload4(0, bytes + 1))"],
    gives: [257, 2],
  },
  {
    ...format,
    title: "Use %4.1v2hlf",
    body: 'if (i) printf("at %4.1f\\n", vload2(1, in));',
    written: ['"at %4.1v2hlf\\n"'],
    gives: "at  2.0, 3.0\n",
  },
  {
    ...format,
    title: "Use %lu",
    body: 'if (i) printf("%zu\\n", get_global_id(0) + 1);',
    written: ['"%lu\\n", (ulong)(get_global_id(0) + 1)'],
    gives: "2\n",
  },
];
