// Declarations whose layout must be right or unknown, and never a guess.
import { describe, expect, it } from "vitest";
import { readUnit } from "../../server/src/languages/c/standalone";
import type { CLanguage } from "../../server/src/languages/c/unit";
import { layoutOf } from "../../server/src/layout/measure";
import { layoutCases } from "./layout-cases";

/** The size and alignment of `S`, or why they are unknown. */
function layoutOfS(text: string, language: CLanguage = "c++") {
  const { parts } = readUnit({ main: text }, "main", language, "linux-x64");
  const record = parts.flatMap((part) => part.records).find(({ name }) => name === "S");
  const layout = record && layoutOf(record, "linux-x64");
  return layout?.kind === "known" ? [layout.size, layout.align] : layout?.reason;
}

it.each(layoutCases)("reads $name", ({ text, expected, language }) => {
  expect(layoutOfS(text, language)).toEqual(expected);
});

it.each(['LIB_DEPRECATED("old") double *b;', "Q_DISABLE_COPY(S)\n::size_t b;"])("keeps the member in %j", (member) => {
  expect(layoutOfS(`struct S { int a; ${member} };`)).toEqual(layoutOfS("struct S { int a; void *b; };"));
});

it.each(["HD Vec XY() const;", "HD Vec AT(int) { return {}; }", "const RESULT(Vec) at(int);", "OBJECT_ID const id();"])(
  "takes %j for a method",
  (member) => {
    expect(layoutOfS(`struct S { int a; ${member} };`)).toEqual([4, 4]);
  },
);

it("is not troubled by a missing include outside a struct", () => {
  expect(layoutOfS("WARNINGS_OFF\n#include <lib/all.h>\nstruct S { int a; };")).toEqual([4, 4]);
});

it("takes a name from a dependent base if nothing else has it, as Microsoft's compiler does", () => {
  const text = `template <class T> struct Base { typedef T value; };
    template <class T> struct Derived : Base<T> { value a; }; struct S { Derived<double> a; };`;
  expect(layoutOfS(text)).toEqual([8, 8]);
});

it("spells an argument once, however often defaults repeat it", () => {
  const nested = `${"Two<".repeat(40)}int${" >".repeat(40)}`;
  const text = `template <class T, class U = T> struct Two { char c; }; struct S { ${nested} a; };`;
  expect(layoutOfS(text)).toEqual([1, 1]);
});

it.each(["packed", "aligned(16)"])(
  "does not know a struct of C that only an earlier declaration calls %s",
  (attribute) => {
    const text = `struct __attribute__((${attribute})) S; struct S { char c; int a; };`;
    expect(layoutOfS(text, "c")).toContain("an earlier declaration");
  },
);

describe("is unknown", () => {
  const packing = "#cmakedefine TIGHT\n#ifdef TIGHT\n#define P __attribute__((packed))\n#else\n#define P\n#endif\n";
  const traits = "template <class T, int N> struct Traits { char c; };";
  it.each([
    ["struct S { int a; int b GUARDED_BY(a); };", "`GUARDED_BY`"],
    ["struct S { int a; int b GUARDED_BY(a){0}; };", "`GUARDED_BY`"],
    ["struct S { int a; float b[4] ALIGNED(LINE); };", "`ALIGNED`"],
    ["struct S { int a; const VECTOR(float) b; };", "`VECTOR`"],
    ["struct S { int a; LIB_DEPRECATED(int b); };", "`LIB_DEPRECATED`"],
    ["struct S { int a; int b, f(); };", "has no size"],
    ["struct Q_DECL_ALIGN(16) S { float a; };", "`Q_DECL_ALIGN`"],
    ["struct S { PUBLIC_FIELDS; int a; };", "`PUBLIC_FIELDS`"],
    ['struct S {\n#include "fields.inc"\nint a; };', "`fields.inc` was not found"],
    ['enum {\n#include "kinds.inc"\ncount }; struct S { int a[count + 1]; };', "`kinds.inc` was not found"],
    ["struct S {\n#pragma pack(1)\nchar c; int a; };", "compilers disagree"],
    ["#pragma pack(push, LIB_ALIGNMENT)\nstruct S { char c; int a; };", "`LIB_ALIGNMENT`"],
    ["#pragma options align=packed\nstruct S { char c; int a; };", "`#pragma options align=packed`"],
    ["#pragma pack(push, 1);\nstruct S { char c; int a; };", "malformed `#pragma pack`"],
    ["#pragma pack 1\nstruct S { char c; int a; };", "malformed `#pragma pack`"],
    ["using Wide = float __attribute__((aligned(16))); struct S { Wide a; };", "after the `=`"],
    ["struct S { char c; __attribute__((packed)) struct { int a; }; };", "anonymous member"],
    ["float v __attribute__((aligned(32))); struct S { char a[__alignof__(v)]; };", "__alignof__"],
    ["#pragma ms_struct on\nstruct S { char c : 1; int a : 1; };", "`#pragma ms_struct`"],
    ["#if AT_LEAST(1, 2)\n#define N 1\n#else\n#define N 2\n#endif\nstruct S { int a[N]; };", "`AT_LEAST`"],
    ["struct S { int a; LIB_VIRTUAL void draw(); };", "`LIB_VIRTUAL`"],
    ["struct S { OBJECT_HEADER void draw(); int a; };", "`OBJECT_HEADER`"],
    [
      `${traits} template <> struct Traits<const int, 1> { int a; }; struct S { Traits<const int, 1> a; };`,
      "which specialisation",
    ],
    [
      `${traits} template <class T> struct Traits<const T, 1> { T a; }; struct S { Traits<const int, 1> a; };`,
      "which specialisation",
    ],
    [
      `${traits} template <class T> struct Traits<const T, 1> { T a; }; typedef const int Id; struct S { Traits<Id, 1> a; };`,
      "which specialisation",
    ],
    [
      `${traits} template <> struct Traits<int, 1> { int a; }; struct S { Traits<const int, 1> a; };`,
      "which specialisation",
    ],
    [`${packing}template <class T> struct Box { T a; P void f(); }; struct S { Box<int> a; };`, "`TIGHT`"],
    ["typedef enum PACKED { on } Mode; struct S { Mode mode; };", "`PACKED`"],
    ["enum Mode { on } LIB_PACKED; struct S { Mode mode; };", "`LIB_PACKED`"],
    ["enum __attribute__((aligned(8))) Mode { on }; struct S { Mode mode; };", "compilers disagree"],
    [`${packing}enum P Mode { on }; struct S { Mode mode; };`, "`TIGHT`"],
    [`${packing}template <class T> struct P Box { char c; T a; }; struct S { Box<int> a; };`, "`TIGHT`"],
    ["template <class T> struct Box { char c; T a; } PACKED; struct S { Box<int> a; };", "`PACKED`"],
    [
      `${traits} template <> struct Traits<float, 1> { int a; }; struct S { Traits<real, 1> a; };`,
      "which specialisation",
    ],
    [
      `${traits} template <class T> struct Traits<T, 3> { T a; }; struct S { Traits<int, DIM> a; };`,
      "which specialisation",
    ],
  ])("%j", (text, reason) => {
    expect(layoutOfS(text)).toContain(reason);
  });
});
