import { describe, expect, test } from "vitest";
import { textAt } from "../../server/src/base/source";
import { findingsIn, kernel, squiggles } from "./support";

const rows = "{(float3)(1, 2, 3), (float3)(4, 5, 6)}";
const table = `__constant float3 t[] = ${rows};`;
const tables = (body: string, before = "") => squiggles("vec3-table", kernel(body, before));

describe("is reported", () => {
  test.each(["float", "uchar", "short", "int", "long", "double"])("for a table of %s3", (element) => {
    expect(tables("out[i] = t[i].y;", `__constant ${element}3 t[] = {{1, 2, 3}, {4, 5, 6}};`)).toEqual(["t"]);
  });

  test.each([
    [
      "structs that start with one",
      "out[i] = t[i].v.x;",
      "typedef struct { float3 v; int n; } S; __constant S t[] = {{(float3)(1), 2}, {(float3)(3), 4}};",
    ],
    [
      "structs that end with one",
      "out[i] = t[i].n;",
      "struct S { int n; float3 v; }; __constant struct S t[] = {{2, (float3)(1)}, {4, (float3)(3)}};",
    ],
    [
      "a struct that holds an array",
      "out[i] = t.v[i].x;",
      `typedef struct { float3 v[2]; } S; __constant S t = {${rows}};`,
    ],
    [
      "scalars after such an array",
      "out[i] = t.w[i];",
      `typedef struct { float3 v[2]; float w[2]; } S; __constant S t = {${rows}, {1, 2}};`,
    ],
    ["two dimensions", "out[i] = t[i][1].x;", `__constant float3 t[2][2] = {${rows}, ${rows}};`],
    ["a global of OpenCL 2.0", "out[i] = t[i].x;", `__global float3 t[2] = ${rows};`],
    ["a const local", `const float3 t[] = ${rows}; out[i] = t[i].x;`, ""],
    ["a local that is never written", `float3 t[] = ${rows}; out[i] = t[i].x;`, ""],
    ["a local of named constants", "const float a = 2; float3 t[] = {(float3)(a), (float3)(-a)}; out[i] = t[i].x;", ""],
    ["a typedef and a macro", `vec t[] = ${rows}; out[i] = AT(i).x;`, "typedef float3 vec;\n#define AT(n) t[n]"],
    ["an index from memory", "out[i] = t[(int)in[0]].x;", table],
    ["an index that a branch picks", "int j = 0; if (i) j = 1; out[i] = t[j].x;", table],
    ["an index from a helper", "out[i] = t[pick()].x;", `${table} int pick() { return get_local_id(0); }`],
    ["a loop with a run-time bound", "for (int j = 0; j < i; j++) out[j] = t[j].x;", table],
    ["a long loop", "for (int j = 0; j < 128; j++) out[j] = t[j & 1].x;", table],
    ["pointer arithmetic", "out[i] = (*(t + i)).x;", table],
    ["a pointer to the table", "__constant float3 *p = t; out[i] = p[i].x;", table],
    ["a helper that takes the index", "out[i] = at(i);", `${table} float at(int j) { return t[j].x; }`],
    [
      "a helper that takes the table",
      "out[i] = at(t, i);",
      `${table} float at(__constant float3 *p, int j) { return p[j].x; }`,
    ],
  ])("for %s", (_, body, before) => expect(tables(body, before)).toEqual(["t"]));
});

test.each([
  ["literal indices", "out[i] = t[0].x + t[2 - 1].y + t[ONE].z;", `${table} enum { ONE = 1 };`],
  ["a variable that never changes", "int j = 1; out[i] = t[j].x;", table],
  ["a short loop", "for (int j = 0; j < 2; j++) out[i] += t[j].x;", table],
  ["a short loop by sizeof", "int j; for (j = 0; j < sizeof t / sizeof t[0]; ++j) out[i] += t[j].x;", table],
  ["a helper called with literals", "out[i] = at(0) + at(1);", `${table} float at(int j) { return t[j].x; }`],
  ["an index from an undefined macro", "out[i] = t[CHOICE].x;", table],
  ["a table that is never read", "", table],
  ["a local of the same name", "float t[2]; out[i] = t[i];", table],
  ["a single vector", "out[i] = t[i];", "__constant float3 t = (float3)(1, 2, 3);"],
  [
    "a single struct",
    "out[i] = t.b.x;",
    "typedef struct { float3 a, b; } S; __constant S t = {(float3)(1), (float3)(2)};",
  ],
  ["a table of 4-vectors", "out[i] = length(t[i].xyz);", "__constant float4 t[] = {(float4)(1), (float4)(2)};"],
  ["zeros", "out[i] = t[i].x;", "__constant float3 t[2] = {0};"],
  ["a local that is written", `float3 t[] = ${rows}; t[0].x = in[0]; out[i] = t[i].x;`, ""],
  ["a local that is handed on", `float3 t[] = ${rows}; change(t); out[i] = t[i].x;`, ""],
  ["a local filled by assignment", "float3 t[2]; t[0] = 1; t[1] = 2; out[i] = t[i].x;", ""],
  ["a local of run-time values", "const float3 t[] = {(float3)(in[0]), (float3)(2)}; out[i] = t[i].x;", ""],
])("is silent on %s", (_, body, before) => expect(tables(body, before)).toEqual([]));

test("a loop that only may be unrolled is an info", () => {
  const [finding] = findingsIn(kernel("for (int j = 0; j <= 30; j += 2) out[j] = t[j & 1].x;", table));
  expect([finding.severity, finding.message]).toEqual(["info", expect.stringContaining("16 rounds")]);
});

test("the finding points to the read", () => {
  const [finding] = findingsIn(kernel("out[i] = t[0].x + t[i + 1].x;", table));
  expect([finding.severity, textAt(finding.related[0].place)]).toEqual(["warning", "t[i + 1]"]);
});
