// What the reader makes of declarations. Sizes and offsets are checked against clang in the oracle suite.
import { describe, expect, it } from "vitest";
import { readUnit } from "../../server/src/languages/c/standalone";
import type { CLanguage } from "../../server/src/languages/c/unit";
import { layoutOf } from "../../server/src/layout/measure";

function open(text: string, language: CLanguage = "c++", headers = {}) {
  return readUnit({ main: text, ...headers }, "main", language, language === "opencl" ? "opencl64" : "linux-x64");
}

/** Each named record's members, or why its layout is unknown. */
function records(text: string, language?: CLanguage, headers?: Record<string, string>) {
  const unit = open(text, language, headers);
  const named = unit.parts.flatMap((part) => part.records).filter(({ name }) => name !== "");
  return Object.fromEntries(
    named.map((record) => {
      const layout = layoutOf(record, unit.target);
      const members =
        layout.kind === "known" ? layout.members.map(({ field }) => `${field.spelling} ${field.name}`) : [];
      return [record.within + record.name, layout.kind === "known" ? members.join("; ") : layout.reason];
    }),
  );
}

describe("members", () => {
  it("leaves out methods, static members and nested declarations", () => {
    const text = `class A { public: A() : x{1}, y(2) {} template <class T> T as() const { return T{x}; }
      static const int n = 2; bool operator<(const A &o) const; using Self = A; enum { k = 3 }; friend class B;
      int x, y; private: void (*done)(int); float grid[n][k]; };`;
    expect(records(text)).toEqual({ A: "int x; int y; void * done; float[2][3] grid" });
  });

  it("reads a struct whose braces or members come from macros and includes", () => {
    const text =
      '#define BEGIN(n) typedef struct n {\n#define END(n) } n;\nBEGIN(S)\n#include "members.h"\nint b; END(S)';
    expect(records(text, "c", { "members.h": "int a;" })).toEqual({ S: "int a; int b" });
  });

  it("finds a struct inside a function", () => {
    expect(records("void send() { const int n = 2; struct Args { int a[n]; } args; }")).toEqual({ Args: "int[2] a" });
  });

  it("looks names up through namespaces, aliases and directives", () => {
    const text = `namespace a::b { constexpr int n = 2; } namespace c = a::b; namespace d { const int m = c::n + 1; }
      using namespace d; struct S { char x[m]; char y[::a::b::n]; };`;
    expect(records(text)).toEqual({ S: "char[3] x; char[2] y" });
  });

  it("calls a constexpr function of one statement", () => {
    const text = `constexpr int round_up(int n, int to) { return (n + to - 1) / to * to; }
      struct S { char name[round_up(round_up(5, 4) + 1, 8)]; };`;
    expect(records(text)).toEqual({ S: "char[16] name" });
  });

  it("spells a truth value in an instance's name", () => {
    const text = "template <bool B, int N> struct Flag { int a; }; struct S { Flag<true, 1> flag; };";
    expect(Object.keys(records(text))).toContain("Flag<true, 1>");
  });

  it("names a struct by its typedef, wherever that stands", () => {
    const { parts } = open(
      "typedef struct ray ray_t; struct ray { int a; }; typedef struct { int b; } hit, *hit_p;",
      "c",
    );
    expect(parts.flatMap((part) => part.records).map(({ name, aliases }) => [name, aliases])).toEqual([
      ["ray_t", ["ray"]],
      ["hit", []],
    ]);
  });
});

describe("what cannot be resolved is unknown, with a reason", () => {
  it.each([
    ['#include "vec.h"\nstruct S { Vec3 a; };', "the type `Vec3` is not defined, and `vec.h` was not found"],
    ["struct S { int a[COUNT]; };", "`COUNT` is not defined"],
    ["struct S { int a; } PACKED;", "`PACKED` is not defined"],
    ["typedef struct { int a; } PACKED S;", "`PACKED` is not defined"],
    ["struct ALIGN(16) S { int a; };", "`ALIGN` is not defined"],
    ["PACK_BEGIN\nstruct S { int a; };", "`PACK_BEGIN` is not defined"],
    ["struct S { ALIGNED(16) float a; };", "`ALIGNED` is not defined"],
    ["struct S {\n  COMMON_MEMBERS(x)\n  int a;\n};", "`COMMON_MEMBERS` is not defined"],
    ["struct S { int a; S inner; };", "`S` contains itself"],
    ["struct S { int a[4 / 0]; };", "divides by zero"],
    ["struct S { int a[2 - 3]; };", "negative"],
    ["constexpr int f(int n) { return n ? f(n - 1) : 1; } struct S { int a[f(2)]; };", "`f(...)` is not known"],
    ["constexpr int f(int) { return 1; } constexpr int f(long) { return 2; } struct S { int a[f(2)]; };", "not known"],
    [
      "template <class T> struct B { T a; }; template <class T> struct B<T *> { int b; }; template <class T> struct B<const T *> { char b; }; struct S { B<int *> c; };",
      "which specialisation",
    ],
    ["typedef float real;\ntypedef double real;\nstruct S { real a; };", "defined twice"],
  ])("%s", (text, reason) => {
    expect(records(text).S).toContain(reason);
  });

  it("is not troubled by an export macro", () => {
    expect(records("class LIB_API S { public: LIB_INLINE int get(); int a; };")).toEqual({ S: "int a" });
  });
});

describe("a half-typed declaration damages only itself", () => {
  it.each([
    "typedef struct { int a;\n",
    "typedef struct { int a; } A\n",
    "struct A { int a; }\n",
    "void f() {\n  if (1) {\n}\n",
    "int f(int a,\n",
    "typedef struct { float3 } A;\n",
  ])("%j", (damaged) => {
    expect(records(`${damaged}typedef struct { int b; } B;`, "opencl").B).toBe("int b");
  });
});

it("expands a skipped body with the macros of its own place", () => {
  const unit = open("#define N 1\nint f() { return N; }\n#undef N\n#define N 2\nint g() { return N; }", "opencl");
  const bodies = unit.parts
    .flatMap((part) => part.functions)
    .map(({ body }) =>
      unit
        .tokensOf(body!)
        .map(({ text }) => text)
        .join(" "),
    );
  expect(bodies).toEqual(["{ return 1 ; }", "{ return 2 ; }"]);
});

it("finds the end of a body whose braces come from macros", () => {
  const text = "#define EACH(i) for (;;) {\nvoid f() { EACH(i) i++; } }\ntypedef struct { int b; } B;";
  expect(records(text, "opencl")).toEqual({ B: "int b" });
});

it.each([
  ["linux-x64", 1],
  ["linux-arm64", 513],
] as const)("gives plain char the sign that it has on %s", (target, size) => {
  const text = "struct S { char a[(char)255 + '\\377' + 3]; };";
  const [record] = readUnit({ main: text }, "main", "c", target).parts.flatMap((part) => part.records);
  expect(layoutOf(record!, target)).toMatchObject({ size });
});

describe("parameters that are passed over as text", () => {
  const signatures = (text: string, language: CLanguage = "c++") => {
    const unit = open(text, language);
    return unit.parts
      .flatMap(({ prototypes, functions }) => [...prototypes, ...functions])
      .map(
        (one) =>
          `${one.name}(${unit
            .signatureOf(one)
            .parameters.map(({ spelling }) => spelling)
            .join()})`,
      );
  };

  it("are read with the macros of their own place", () => {
    const text = `#define LIST(t) t *a, int n\n__kernel void run(LIST(float)) {}\n#undef LIST\n#define LIST(t) t`;
    expect(signatures(text, "opencl")).toEqual(["run(float *,int)"]);
  });

  it("are read when a macro writes the start of the head", () => {
    expect(signatures("#define NEXT ; static\nint a NEXT void run(const int n, float x) {}")).toEqual([
      "run(int,float)",
    ]);
  });

  it("are not taken from a variable's initialiser", () => {
    expect(signatures("#define N 4\nGrid a(N, N); Grid b(new Cell, 2); Grid c(N * N); Grid d(Cell* first);")).toEqual([
      "d(Cell *)",
    ]);
  });
});

describe("a declaration ahead", () => {
  it("gives a template its defaults, and hides no definition", () => {
    const text = `template <class T, int N = 2> struct Box;\ntemplate <class T, int N> struct Box { T items[N]; };
      template <class T, int N> struct Box;\nstruct S { Box<int> box; };`;
    expect(records(text)).toEqual({ "Box<int, 2>": "T[2] items", S: "Box<int> box" });
  });

  it("leaves an enum its enumerators", () => {
    const text =
      "enum class Axis : int { X, Y, Count };\nenum class Axis : int;\nstruct S { int n[(int)Axis::Count]; };";
    expect(records(text)).toEqual({ S: "int[2] n" });
  });
});

describe("an old-style definition", () => {
  function declared(text: string) {
    const unit = open(text, "c");
    const signatures = unit.parts
      .flatMap(({ functions }) => functions)
      .map((one) => [one.name, ...unit.signatureOf(one).parameters.map(({ spelling, name }) => `${spelling} ${name}`)]);
    return { signatures, globals: unit.parts.flatMap(({ variables }) => variables.map(({ name }) => name)) };
  }

  it("has its name, and its parameters in the order of the list", () => {
    const text = "static int run(kernel, n, a, b)\ndouble *b, a;\ncl_kernel kernel;\n{ return n; }\nint after;";
    expect(declared(text)).toEqual({
      signatures: [["run", "cl_kernel kernel", "int n", "double a", "double * b"]],
      globals: ["after"],
    });
  });

  it("is told from a prototype that a macro follows", () => {
    const text = "int run(handle) CHECKED(handle);\nhandle last;\nint main(void) { return 0; }";
    expect(declared(text)).toEqual({ signatures: [["main"]], globals: ["last"] });
  });
});
