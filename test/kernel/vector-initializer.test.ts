import { describe, expect, test } from "vitest";
import { findingsIn, kernel, squiggles } from "./support";

const declarations = `
  typedef struct { float4 f; float2 g; float4 h; } A;
  typedef struct { int n; A parts[2]; } B;
  float2 same(float2 v) { return v; }
  void log_it(void);`;
const found = (body: string, before = "") => squiggles("vector-initializer", kernel(body, declarations + before));
const message = (body: string) => findingsIn(kernel(body, declarations))[0].message;

describe("a flat list", () => {
  test.each([
    ["A a = @;", "{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}"],
    ["float4 a[2] = @;", "{1, 2, 3, 4, 5, 6, 7, 8}"],
    ["float2 a[] = @;", "{1, 2, 3, 4}"],
    ["float2 a[2][2] = {{{1, 2}, {3, 4}}, @};", "{5, 6, 7, 8}"],
    ["B b = {1, {@}};", "{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}"],
    ["B b = @;", "{1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9}"],
    ["A a = @;", "{(float4)(1), in[0], in[1], (float4)(2)}"],
    ["A a = @;", "{.g = 1, 2, 3, 4, 5, 6}"],
    ["A a; a = (A)@;", "{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}"],
    ["struct { float2 v; } a = @;", "{1, 2}"],
  ])("is found in %s with %s", (body, list) => expect(found(body.replace("@", list))).toEqual([list]));

  test("is found at program scope", () => {
    expect(found("", "__constant int2 t[2] = {1, 2, 3, 4};")).toEqual(["{1, 2, 3, 4}"]);
  });

  test("has a message with the values that the kernel gets", () => {
    expect(message("A a = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};")).toContain(
      "`a.f` = (0, 0, 0, 0), `a.g` = (1, 1), `a.h` = (2, 2, 2, 2), and 7 values are dropped",
    );
  });
});

describe("a list without its cast", () => {
  test.each([
    "float2 v = @;",
    "float2 v; v = @;",
    "float2 v = 0; v += @;",
    "A a; a.f.xy = @;",
    "float2 v = (float2)(@);",
    "float2 v[2] = {@, 0};",
    "A a = {.g = @};",
    "same(@);",
    "float2 v = 0; v = v * @;",
    "float2 v = -@ * in[0];",
    "float2 v = i ? @ : 0.0f;",
    "float2 v = 0; out[i] = dot(v, @);",
    "out[i] = length(@);",
    "vstore2(@, i, out);",
  ])("is found in %s", (body) => expect(found(body.replace("@", "(1.0f, in[1])"))).toEqual(["(1.0f, in[1])"]));

  test("is found in a return, in image calls and in a macro", () => {
    const before = `
      #define GREY (0.5f, 0.5f, 0.5f, 1.0f)
      int2 pair(int x) { return (x, 1); }
      void copy(read_only image2d_t a, write_only image2d_t b, int x, int y) {
        read_imagef(a, (x, y));
        write_imagef(b, (int2)(x, y), GREY);
      }`;
    expect(found("", before)).toEqual(["(x, 1)", "(x, y)", "GREY"]);
  });

  test("is found in C++ for OpenCL", () => {
    const text = "struct S { float2 v; void set() { v = (1.0f, 2.0f); } };";
    expect(findingsIn(text, "clcpp").map(({ rule }) => rule)).toEqual(["vector-initializer"]);
  });

  test("has a message with the values that the kernel gets", () => {
    expect(message("float4 v = (1, 2, 3, 4);")).toMatch(/gets \(4, 4, 4, 4\).*Write `\(float4\)\(1, 2, 3, 4\)`/);
  });
});

test.each([
  "A a = {0};",
  "A a = {1, 2, 3};",
  "float4 a[2] = {1, 2};",
  "float4 a[] = {1, 2, 3, 4};",
  "float2 a[2] = {0, 0, 0, 0};",
  "A a = {{0, 1, 2, 3}, {4, 5}, {6, 7, 8, 9}};",
  "A a = {(float4)(1), (float2)(2, 3), 4};",
  "float2 a[2] = {UNKNOWN, UNKNOWN2, 1};",
  "float4 v = {1, 2, 3, 4};",
  "float4 v = (float4)(1, 2, 3, 4);",
  "float4 v = (float4)((float2)(1, 2), (3), 4);",
  "float4 v = (0.0f, 0.0f, 0.0f, 0.0f);",
  "float2 v = (i++, 1.0f);",
  "float2 v = (log_it(), 1.0f);",
  "float2 u = 0, v = (i, u);",
  "float f = (1.0f, 2.0f); float2 v = 0;",
  "float2 u, v; for (u = 0, v = 1; i; u++, v++) {}",
  "float2 v = make_float2(1, 2);",
])("is silent on %s", (body) => expect(found(body)).toEqual([]));

test("values that a macro writes are shown as it writes them", () => {
  const code = kernel("float2 all[2]; float2 v = SWAPPED(all[i]);", "#define SWAPPED(p) (-p.y, p.x * 2)");
  expect(findingsIn(code).map(({ message }) => message)).toEqual([
    expect.stringMatching(
      /gets \(all\[i\]\.x \* 2, all\[i\]\.x \* 2\),.* `\(float2\)\(-all\[i\]\.y, all\[i\]\.x \* 2\)`/,
    ),
  ]);
});
