import { describe, expect, test } from "vitest";
import { findingsIn, kernel, squiggles } from "./support";

const packed = (members: string, name = "S") => `typedef struct __attribute__((packed)) { ${members} } ${name};`;

describe("members", () => {
  const found = (text: string) => findingsIn(text).map(({ struct, field }) => `${struct}.${field}`);

  test.each([
    [packed("int2 id; float4 c, d;"), "S.c"],
    ["#pragma pack(4)\nstruct S { int n; float4 v; };", "S.v"],
    ["struct S { char c; int2 v __attribute__((packed)); };", "S.v"],
    [packed("float4 v; int n;"), "S.v"],
    [packed("int n; float3 corners[2];"), "S.corners"],
    [`typedef struct { float4 v; } Inner; ${packed("int n; Inner inner;")}`, "S.inner"],
    [`${packed("float4 v;", "Inner")} struct S { int n; Inner inner; };`, "S.inner"],
    [packed("int n; union { float4 v; int4 m; };"), "S.v"],
    [`${packed("int n; float4 v;", "Inner")} struct Outer { Inner inner; };`, "Inner.v"],
  ])("%s", (text, member) => expect(found(text)).toEqual([member]));

  test.each([
    packed("int4 id; float4 c, d;"),
    packed("float4 v; float2 w; int a, b;"),
    packed("char c; int n;"),
    "struct S { char c; float4 v; };",
    "#pragma pack(8)\nstruct S { int n; float2 v; };",
    "typedef struct __attribute__((packed, aligned(16))) { float4 v; int n; } S;",
    "typedef float4 loose __attribute__((aligned(4))); struct S { int n; loose v; };",
    packed("Missing m; float4 v;"),
  ])("is silent on %s", (text) => expect(found(text)).toEqual([]));

  test("the message gives the offset, in a later element if need be", () => {
    expect(findingsIn(packed("int2 id; float4 c;"))[0].message).toContain("at byte 8 of `S`");
    expect(findingsIn(packed("float4 v; int n;"))[0].message).toContain("at byte 20 in the second element");
  });
});

describe("casts", () => {
  const before = "#define V __global float4 *\ntypedef struct { int n; float w[7]; } S;";
  const count = (body: string, more = "") => squiggles("misaligned-vector", kernel(body, before + more)).length;

  test.each([
    "*(V)(out + 1) = 0;",
    "*(V)&out[4 * i + 2] = 0;",
    "*(V)(out + (i << 2) - 1) = 0;",
    "*(V)(out + (2 * i + 1)) = 0;",
    "*(V)(out + ((i & ~3) | 1)) = 0;",
    "int j = i * 8 + 3; __global float *p = out + j; *(V)p = 0;",
    "for (int j = 1; j < i; j += 4) *(V)(out + j) = 0;",
    "*(V)((__global char *)out + i * 4 + 2) = 0;",
    "*(V)((__global S *)out)[i].w = 0;",
    "__local float tile[8]; *(__local float4 *)&tile[2] = 0;",
  ])("%s", (body) => expect(count(body)).toBe(1));

  test.each([
    "*(V)out = 0;",
    "*(V)(out + 4 * i + 8) = 0;",
    "*(V)(out + i) = 0;",
    "*(V)(out + i + 1) = 0;",
    "*(V)(out + OFFSET + 1) = 0;",
    "((V)out + 1)[i] = 0;",
    "*(__global float2 *)(out + 2) = 0;",
    "out += 3; *(V)(out + 1) = 0;",
    "int j = 1; change(&j); *(V)(out + j) = 0;",
    "for (int j = 1; j < i; j++) if (j % 4 == 0) *(V)(out + j) = 0;",
    "*(V)&((__global S *)out)[i].w[3] = 0;",
    "vstore4(0.0f, 0, out + 1);",
  ])("is silent on %s", (body) => expect(count(body)).toBe(0));

  test("a helper's pointer is judged by what it is given", () => {
    const helper = "void clear(__global float *p) { *(V)(p + 1) = 0; }";
    expect(["clear(out);", "clear(out + 3);", "clear(out + i);", ""].map((body) => count(body, helper))).toEqual([
      1, 0, 0, 0,
    ]);
  });

  test("each of many helpers is judged by its own calls", () => {
    const names = Array.from({ length: 40 }, (_, n) => `clear${n}`);
    const helpers = names.map((name) => `void ${name}(__global float *p) { *(V)p = 0; }`).join("");
    expect(count(names.map((name, n) => `${name}(out + ${n});`).join(""), helpers)).toBe(30);
  });

  test("a typedef of the pointer hides nothing", () => {
    expect(count("*(Quad)(out + 1) = 0;", "typedef __global float4 *Quad;")).toBe(1);
  });
});
