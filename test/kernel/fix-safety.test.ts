import { describe, expect, test } from "vitest";
import { fixAll } from "../../server/src/engine/fix-all";
import { fixed, hazardLines, loudRules, offered } from "../support/fixes";
import { openWorkspace } from "../support/workspace";
import { kernel } from "./support";

const rows = "{(float3)(1, 2, 3), (float3)(4, 5, 6)}";
const table = `__constant float3 tint[2] = ${rows};`;
const reader = "out[i] = length(tint[i]);";

describe("promoting a table", () => {
  const promoted = (files: Record<string, string>) =>
    fixed(files, "Promote float3 to float4 in tint", undefined, "vec3-table");

  test.each([
    [
      "a use under a switch",
      kernel(`${reader}\n#ifdef DEBUG\nout[0] = length(tint[0]);\n#endif\n`, table),
      "length(tint[0])",
    ],
    ["a pasted name", kernel(reader, `${table}\n#define NAMED(end) ti##end`), "NAMED"],
    ["a macro that is not used", kernel(reader, `${table}\n#define FIRST tint[0]`), "FIRST"],
    ["an argument that a macro drops", kernel(`${reader}\nSHOW(tint[0]);`, `${table}\n#define SHOW(x)`), "SHOW(tint"],
    [
      "a row under a switch",
      kernel(reader, table.replace(", (float3)(4", ",\n#if 0\n(float3)(0),\n#endif\n(float3)(4")),
      "#if 0",
    ],
    [
      "another declaration",
      kernel(reader, `#ifndef HALF\n${table}\n#else\n__constant half3 tint[2];\n#endif`),
      "half3",
    ],
    [
      "a type under a switch",
      kernel(
        reader,
        `#ifdef WIDE\ntypedef double3 real3;\n#else\ntypedef float3 real3;\n#endif\n${table.replace("float3", "real3")}`,
      ),
      "typedef float3 real3",
    ],
    [
      "a local's use under a switch",
      kernel(`const float3 tint[2] = ${rows}; ${reader}\n#if 0\nuse(tint[1]);\n#endif\n`),
      "use(tint",
    ],
  ])("is unsafe with %s", async (_, text, line) => {
    expect(hazardLines((await promoted({ "k.cl": text })).fix)).toEqual([expect.stringContaining(line)]);
  });

  const use = "float first() { return length(tint[0]); }";
  const excluding = { "opencl-layout.json": '{ "exclude": ["old"] }' };

  test.each([
    [
      "a piece that is joined to it at run time",
      { "other/piece.cl": kernel("out[0] = length(tint[0]);").replace("k(", "other(") },
      1,
    ],
    ["an excluded kernel", { "old/extra.cl": use, ...excluding }, 1],
    ["an excluded header that includes it", { "old/extra.h": `#include "../k.cl"\n${use}`, ...excluding }, 1],
    ["a host's string", { "main.py": 'source += "x += tint[%d];" % n' }, 1],
    ["a program with its own table", { "b.cl": kernel("out[i] = tint[i];", "__constant float tint[2] = {1, 2};") }, 0],
    ["a host's variable", { "main.c": 'float tint[2]; void f(void) { tint[0] = 1; puts("tint"); }' }, 0],
  ])("counts the hazards of %s", async (_, others, count) => {
    const { fix } = await promoted({ "k.cl": kernel(reader, table), ...others });
    expect(hazardLines(fix)).toEqual(Array(count).fill(expect.stringContaining("tint[")));
  });

  test("is safe in a host's string", async () => {
    const { fix, files } = await promoted({ "main.py": `source = """${kernel(reader, table)}"""\n` });
    expect([fix.safety.kind, files["main.py"]]).toEqual(["safe", expect.stringContaining("tint[i].xyz")]);
  });

  test.each([
    ["a comment", `${table} // tint is read below`],
    ["a member", `${table} typedef struct { float tint; } S; float get(S s) { return s.tint; }`],
    ["a parameter", `${table} float unused(float tint); float twice(float tint) { return 2 * tint; }`],
    ["a macro's parameter", `${table}\n#define TWICE(tint) (2 * tint)`],
    [
      "an include guard",
      `#ifndef T_H\n#define T_H\ntypedef float3 colour;\n${table.replace("float3", "colour")}\n#endif`,
    ],
  ])("is safe beside %s of its name", async (_, before) => {
    expect((await promoted({ "k.cl": kernel(reader, before) })).fix.safety).toEqual({ kind: "safe" });
  });

  test.each([
    ["{1, 2, 3, 4, 5, 6}", "{(float4)(1, 2, 3, 0.0f), (float4)(4, 5, 6, 0.0f)}"],
    ["{(1, 2, 3), (float3)((4, 5, 6))}", "{(float4)(1, 2, 3, 0.0f), (float4)(4, 5, 6, 0.0f)}"],
  ])("keeps the rows of %s", async (before, after) => {
    const { fix, files } = await promoted({ "k.cl": kernel(reader, table.replace(rows, before)) });
    expect(files["k.cl"]).toContain(`float4 tint[2] = ${after};`);
    expect([fix.safety.kind, await loudRules(files)]).toEqual(["safe", []]);
  });

  test.each([
    ["values that make no whole rows", "__constant float3 tint[3] = {1, 2, 3, 4, 5, 6, 7, 8};"],
    [
      "a flat list that is meant",
      "// opencl-layout-ignore vector-initializer: meant\n__constant float3 tint[2] = {1, 2, 3, 4, 5, 6};",
    ],
  ])("is not offered for %s, which four lanes would regroup", async (_, before) => {
    expect(await offered({ "k.cl": kernel(reader, before) }, undefined, "vec3-table")).toMatchObject({
      finding: {},
      fixes: [],
    });
  });

  test("waits for the fix of a list that is only an operand", async () => {
    const files = { "k.cl": kernel(reader, table.replace(rows, "{2 * (1, 2, 3), -(4, 5, 6)}")) };
    expect(await offered(files, undefined, "vec3-table")).toMatchObject({ finding: {}, fixes: [] });
    const { service } = await openWorkspace(files);
    const { changes } = await fixAll(service, { unsafe: false, findings: () => service.check().findings });
    expect(changes[0].after).toContain("{(float4)(2 * (float3)(1, 2, 3), 0.0f), (float4)(-(float3)(4, 5, 6), 0.0f)}");
  });

  test("of structs waits until their flat rows are literals", async () => {
    const before = "typedef struct { float3 c; float r; } Ball; __constant Ball t[2] = {{1, 2, 3, 4}, {5, 6, 7, 8}};";
    const files = { "k.cl": kernel("out[i] = length(t[i].c);", before) };
    expect(await offered(files, undefined, "vec3-table")).toMatchObject({ finding: {}, fixes: [] });
    const { service } = await openWorkspace(files);
    const { changes } = await fixAll(service, { unsafe: true, findings: () => service.check().findings });
    expect(changes[0].after).toContain("{{(float4)(1, 2, 3, 0.0f), 4}, {(float4)(5, 6, 7, 0.0f), 8}}");
  });
});

const real = (type: string) => `#ifdef WIDE\ntypedef double${type} real;\n#else\ntypedef float${type} real;\n#endif`;

test.each([
  ["Write float2 literals in a", kernel("float2 a[] = {1, 2, 3, 4};"), "count on its 4 elements"],
  ["Write float2 literals in a", kernel("float2 a[2] = {1, 2, 3, 4,\n#ifdef MORE\n0, 0\n#endif\n};"), "directive"],
  ["Write a float2 literal in v", kernel("real v = (1, 2);", real("2")), "`real` may be another type"],
  ["Write a float2 literal", kernel("", `${real("2")}\nreal up() { return (0, 1); }`), "`real` may be another type"],
  ["Write a float3 literal", kernel("double d = in[i]; out[i] = length((d, 2, 1));"), "`d` is a `double`"],
  ["Use vload4 for in + 1", kernel("float4 v = *(__global const volatile float4 *)(in + 1);"), "volatile"],
  ["Use vload4 for in + 1", kernel("float4 v = *(__global const real *)(in + 1);", real("4")), "`real` may be"],
  [
    "Use vload4",
    kernel("__global float4 *p = (__global float4 *)(out + 1); float4 v = p[0];\n#if 0\np[1] = v;\n#endif\n"),
    "`p` is used",
  ],
  ["Use %f for in[i]", kernel('printf("%x", in[i]);'), "bits"],
  ["Use %f for in[i]", kernel('printf("%d", in[i], i);'), "more or fewer arguments"],
  ["Use %p for in", kernel('printf("%f", in);'), "another sort"],
  ["Use %f for x", kernel('real x = 0; printf("%d", x);', real("")), "`real` may be"],
])("%s is unsafe in %j", async (title, text, reason) => {
  const { fix } = await fixed({ "k.cl": text }, title);
  expect(fix.safety).toMatchObject({ hazards: [{ reason: expect.stringContaining(reason) }] });
});

test("a fix that changes a length says so", async () => {
  const { fix } = await fixed({ "k.cl": kernel("float2 a[] = {1, 2, 3, 4};") }, "Write float2 literals");
  expect(fix.effect).toBe("The array goes from 4 elements to 2.");
});

test("swapped arguments of printf get no other format", async () => {
  const { finding, fixes } = await offered({ "k.cl": kernel('printf("%d %f", in[i], i);') });
  expect([finding?.message, fixes]).toEqual([expect.stringContaining("look swapped"), []]);
});

test("no fix edits a file that the config excludes", async () => {
  const files = {
    "t.h": table,
    "a.cl": kernel(reader, '#include "t.h"\n#include "vendor/use.h"'),
    "vendor/use.h": "float first() { return length(tint[0]); }",
  };
  expect((await offered(files)).fixes).toHaveLength(1);
  const excluding = { ...files, "opencl-layout.json": '{ "exclude": ["vendor"] }' };
  expect(await offered(excluding)).toMatchObject({ finding: { rule: "vec3-table" }, fixes: [] });
});
