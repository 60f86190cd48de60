// Bodies are skipped by their text and tokens, and a header's findings are reused. Neither may lose a finding.
import { expect, test, vi } from "vitest";
import { OpenUnit } from "../../server/src/languages/c/open-unit";
import type { SourceFile } from "../../server/src/base/source";
import { unknown } from "../../server/src/base/unknown";
import { kernelFindings } from "../../server/src/engine/kernel-findings";
import { findingsIn } from "./support";

test.each([
  ["a pasted type", "#define VEC(n) float##n\nvoid f() { VEC(2) v = (1, 2); }"],
  ["a pasted call", '#define JOIN(a, b) a##b\nvoid f() { JOIN(pri, ntf)("%d"); }'],
  ["a macro that is defined after its user", "#define A B\n#define B float2\nvoid f() { A v = (1, 2); }"],
  ["a chain of typedefs", "typedef float2 A; typedef A *B; void f(B p) { *p = (1, 2); }"],
  ["a member", "struct A { int2 v; }; struct B { struct A *a; }; void f(struct B b) { b.a->v = (1, 2); }"],
  ["a struct that is completed later", "typedef struct A *P; struct A { int2 v; }; void f(P p) { p->v = (1, 2); }"],
  ["a parameter of another function", "void g(int2 v); void f() { g((1, 2)); }"],
  ["a global", "__global int2 g; void f() { g = (1, 2); }"],
  ["a built-in function", "float f(float a) { return length((a, 2)); }"],
  ["a continued line", "void f() { flo\\\nat2 v = (1, 2); }"],
  ["a local typedef", "void f() { typedef int2 T; T a[2] = {1, 2, 3, 4}; }"],
  ["a local struct", "void f() { struct S { int2 v; }; struct S s = {1, 2}; }"],
  ["typeof", "void f(int2 v) { __typeof__(v) a[1] = {1, 2}; }"],
  ["literals in a table", "__constant int2 t[3] = {(int2)(1, 2), {3, 4}, (5, 6)};"],
  ["rows of a table", "__constant int2 t[2][1] = {{{1, 2}}, {3, 4}};"],
  ["a compound literal", "typedef struct { int2 v; } S; void g(S s); void f() { g((S){1, 2}); }"],
  ["a body that a macro writes", "#define MAKE void f() { int2 v = (1, 2); }\nMAKE"],
  [
    "many vector names",
    `${Array.from({ length: 80 }, (_, n) => `typedef int2 T${n};`).join("")} void f() { T79 v = (1, 2); }`,
  ],
])("a fault is found behind %s", (_, text) => expect(findingsIn(text)).toHaveLength(1));

function unitIncluding(header: SourceFile, before: string, after = "") {
  const root = { path: "/w/k.cl", text: `${before}\n#include "h.h"\n${after}` };
  const doubtAbout = (name: string) => (name === "AT_RUN_TIME" ? unknown("the host sets it") : undefined);
  const surroundings = { find: () => header, doubtAbout };
  return new OpenUnit({ root, language: "opencl", target: "opencl64", defines: [], prelude: [], surroundings });
}

const headerWith = (text: string) => ({ path: "/w/h.h", text });

test.each([
  ["macro", 'void f() { printf("%d", VALUE); }', "#define VALUE 1", "#define VALUE 1.0f"],
  ["type", 'void f() { T t; printf("%d", t); }', "typedef int T;", "typedef float T;"],
  ["function", 'void f() { printf("%d", g()); }', "int g();", "float g();"],
])("a shared body is checked again where a %s differs", (_, text, right, wrong) => {
  const header = headerWith(text);
  expect([right, wrong, right].map((before) => kernelFindings(unitIncluding(header, before)).length)).toEqual([
    0, 1, 0,
  ]);
});

test("a shared helper is judged by each unit's calls", () => {
  const header = headerWith("void f(__global int *p) { *(__global int2 *)p = 0; }");
  const callers = ["p", "p + 1", "p"].map((pointer) => `__kernel void k(__global int *p) { f(${pointer}); }`);
  expect(callers.map((after) => kernelFindings(unitIncluding(header, "", after)).length)).toEqual([0, 1, 0]);
});

test("a shared body is read once, and one without vectors never", () => {
  const header = headerWith("void f() { int2 v = (1, 2); } void g() { int a[] = {1, 2}; }");
  const readings = ["#define A", "#define B"].map((before) => {
    const unit = unitIncluding(header, before);
    const tokensOf = vi.spyOn(unit, "tokensOf");
    expect(kernelFindings(unit)).toHaveLength(1);
    return tokensOf.mock.calls.map(([{ place }]) => header.text.slice(place.start, place.end)).join("");
  });
  expect(readings[0]).toContain("int2 v");
  expect(readings[0]).not.toContain("int a[]");
  expect(readings[1]).toBe("");
});

test("nothing is said that depends on a macro which the host sets", () => {
  const choose = (wide: string, narrow: string) => `#ifdef AT_RUN_TIME\n${wide}\n#else\n${narrow}\n#endif\n`;
  const texts = [
    `${choose("#define T int", "#define T float")} void f(T t) { printf("%d", t); }`,
    `${choose("typedef int T;", "typedef float T;")} void f() { T t; printf("%d", t); }`,
    `${choose("#define T float", "#define T float2")} void f() { T t = (1, 2); }`,
    `${choose("#define SKIP 4", "#define SKIP 1")} __kernel void k(__global int *p) { *(__global int4 *)(p + SKIP) = 0; }`,
    `${choose("#define N 4", "#define N 2")} void f() { int2 t[N] = {1, 2, 3, 4}; }`,
  ];
  expect(
    texts.flatMap((text) => kernelFindings(unitIncluding(headerWith(text), "")).map(({ message }) => message)),
  ).toEqual([]);
});
