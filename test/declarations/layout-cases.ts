// Declarations that are easy to misread, each with a struct `S`. The oracle suite checks the numbers with clang on linux-x64.
import type { CLanguage } from "../../server/src/languages/c/unit";

export interface LayoutCase {
  readonly name: string;
  readonly text: string;
  /** The size and the alignment. */
  readonly expected: readonly [number, number];
  readonly language?: CLanguage;
}

const traits = "template <class T> struct Traits { char small; };";
const box = "template <class T> struct Box { T item; };";
const local = (body: string): string => `auto make() { ${body} } using S = decltype(make());`;

export const layoutCases: readonly LayoutCase[] = [
  {
    name: "`true` and `false` as template arguments",
    text: "template <bool B> struct Pad { char bytes[B ? 3 : 8]; }; struct S { Pad<true> a; Pad<false> b; };",
    expected: [11, 1],
  },
  {
    name: "a specialisation for `true`",
    text: `template <bool B> struct Pick { char c; }; template <> struct Pick<true> { int i; };
      struct S { Pick<(2 > 1)> a; };`,
    expected: [4, 4],
  },
  {
    name: "a specialisation by another name of its type",
    text: `#include <CL/cl.h>\n#include <cstddef>\n${traits}
      template <> struct Traits<cl_ulong> { char a[2]; }; template <> struct Traits<cl_float4> { char a[4]; };
      struct S { Traits<size_t> a; Traits<cl_float3> b; };`,
    expected: [6, 1],
  },
  {
    name: "a specialisation for an instance, however that is spelled",
    text: `${traits} template <class T, int N = 2> struct Vec { T a[N]; };
      template <> struct Traits<Vec<float, 2>> { char a[4]; };
      typedef float real; typedef Vec<real> Point; struct S { Traits<Point> a; Traits<Vec<real>> b; };`,
    expected: [8, 1],
  },
  {
    name: "instances whose arguments are spelled alike",
    text: `${box} template <class T> struct Twice { typedef T value; Box<Box<value>> a; };
      struct S { Twice<char> a; Twice<double> b; };`,
    expected: [16, 8],
  },
  {
    name: "a nested class of two instances, as an argument",
    text: `${box} template <class T> struct Outer { struct Inner { T x; }; };
      struct S { Box<Outer<char>::Inner> a; Box<Outer<double>::Inner> b; };`,
    expected: [16, 8],
  },
  {
    name: "a member template of two instances",
    text: `template <class T> struct Outer { template <class U> struct Inner { T x; U y; }; };
      namespace a { typedef char id; } namespace b { typedef int id; }
      struct S { Outer<a::id>::Inner<char> p; Outer<b::id>::Inner<char> q; };`,
    expected: [12, 4],
  },
  {
    name: "a member after a method whose template parameters compare",
    text: `template <int N> struct Vec { template <int M = N, bool Small = M < 3> int f() { return 1; } float a[N]; };
      struct S { Vec<2> v; };`,
    expected: [8, 4],
  },
  {
    name: "a brace-initialised member whose type has its keyword",
    text: "struct point { int x; }; enum Mode { on }; struct S { struct point a{}; enum Mode mode{on}; char c; };",
    expected: [12, 4],
  },
  {
    name: "methods that are named like macros",
    text: `struct Id {}; struct S { int a; Id GET(int); const Id ID(); unsigned long CRC32(int) const;
      [[nodiscard]] Id XY(); Id *UV(int) noexcept; };`,
    expected: [4, 4],
  },
  {
    name: "unsigned constants that are `auto` or enumerators",
    text: `constexpr auto used = sizeof(int); enum : unsigned { more = 20 }; constexpr auto five() { return 5u; }
      struct S { char a[-used % 16 + 8]; char b[-more % 16 + 8]; char c[-five() % 16 + 8]; };`,
    expected: [59, 1],
  },
  { name: "the size of a reference", text: "struct S { char a[sizeof(short &)]; };", expected: [2, 1] },
  {
    name: "a local struct that uses its method's class",
    text: `typedef float real; struct Solver { typedef double real; static auto make(); };
      auto Solver::make() { struct S { real a; }; return S(); } using S = decltype(Solver::make());`,
    expected: [8, 8],
  },
  {
    name: "a local constant whose `const` comes second",
    text: `const int n = 1; ${local("int const n = 4; struct S { int a[n]; }; return S();")}`,
    expected: [16, 4],
  },
  {
    name: "a local struct with an alignment",
    text: local("struct alignas(16) S { int a; }; return S();"),
    expected: [16, 16],
  },
  {
    name: "a static local of a struct with a method",
    text: local("static struct S { void f() {} int a, b; } s; return s;"),
    expected: [8, 4],
  },
  {
    name: "packing that is set and restored inside a struct",
    text: "struct S { char c;\n#pragma pack(push, 1)\nstruct { char c; int a; } inner;\n#pragma pack(pop)\nint a; };",
    expected: [12, 4],
  },
  {
    name: "a member of C that is named like a type",
    text: "typedef struct { int rgb; } Color; typedef struct { Color Color; Color other; } S;",
    language: "c",
    expected: [8, 4],
  },
  {
    name: "a directive in a namespace, beside a global namesake",
    text: `typedef float real;
      namespace app { namespace precise { typedef double real; } using namespace precise; struct S { real x; }; } using app::S;`,
    expected: [8, 8],
  },
  {
    name: "a directive in a function of a namespace",
    text: `typedef float real; namespace app { namespace precise { typedef double real; }
      auto make() { using namespace precise; struct S { real x; }; return S(); } } using S = decltype(app::make());`,
    expected: [8, 8],
  },
  {
    name: "several names after one `using`",
    text: `namespace a { typedef int id; typedef double real; } typedef char real;
      namespace b { using a::id, a::real; struct S { real x; }; } using b::S;`,
    expected: [8, 8],
  },
  {
    name: "`using enum`",
    text: "const int count = 1; enum class Sizes { count = 3 }; struct S { using enum Sizes; int a[(int)count]; };",
    expected: [12, 4],
  },
  {
    name: "an inline namespace that is opened again",
    text: `struct Item { char c; };
      namespace lib { inline namespace v2 {} namespace v2 { struct Item { int a; }; } struct S { Item a; v2::Item b; }; } using lib::S;`,
    expected: [8, 4],
  },
  {
    name: "an inline namespace in a nested definition",
    text: `namespace lib::inline v2 { struct Item { int a; }; } struct Item { char c; };
      namespace lib { struct S { Item a; }; } using lib::S;`,
    expected: [4, 4],
  },
  {
    name: "a name that a dependent base has too",
    text: `typedef float real; template <class T> struct Base { typedef double real; };
      template <class T> struct Derived : Base<T> { real x; }; struct S { Derived<int> a; };`,
    expected: [4, 4],
  },
  {
    name: "a name that is taken from a dependent base",
    text: `typedef float real; template <class T> struct Base { typedef double real; };
      template <class T> struct Derived : Base<T> { using typename Base<T>::real; real x; }; struct S { Derived<int> a; };`,
    expected: [8, 8],
  },
  {
    name: "a specialisation for a class that is only declared",
    text: `struct Body; ${traits} template <> struct Traits<Body> { char a[4]; };
      struct Body { int id; }; struct S { Traits<Body> a; Traits<int> b; };`,
    expected: [5, 1],
  },
  {
    name: "a specialisation for a struct that a typedef names later",
    text: `struct tag { int a; }; ${traits} template <> struct Traits<tag> { char a[4]; };
      typedef struct tag Item; struct S { Traits<Item> a; };`,
    expected: [4, 1],
  },
  {
    name: "a plain type beside a specialisation for its `const`",
    text: `${traits} template <> struct Traits<const int> { char a[4]; }; struct S { Traits<int> a; };`,
    expected: [1, 1],
  },
  {
    name: "the methods of a template that bear on its layout",
    text: `template <class T> struct Base { Base() {} T get() const { return a; } T a; void set(T); char c; };
      template <class T> struct Shape { T area(); virtual void draw(); };
      struct Tail : Base<int> { char d; }; struct S { Tail a; Shape<int> b; };`,
    expected: [16, 8],
  },
  {
    name: "a struct declared ahead in a namespace, beside a global namesake",
    text: "struct T { char c; }; namespace a { struct T; using Two = T[2]; struct T { double d; }; } struct S { a::Two t; };",
    expected: [16, 8],
  },
  {
    name: "a struct declared ahead in a class, beside a global namesake",
    text: "struct T { char c; }; struct O { struct T; typedef T V; struct T { double d; }; }; struct S { O::V v; };",
    expected: [8, 8],
  },
  {
    name: "a parameter that hides a global variable",
    text: "char n; auto make(double n) { struct S { decltype(n) a; }; return S(); } using S = decltype(make(1));",
    expected: [8, 8],
  },
  {
    name: "a local variable that hides a global one",
    text: `char n; ${local("unsigned short n[3]; struct S { char a[sizeof(n)]; }; return S();")}`,
    expected: [6, 1],
  },
  {
    name: "packing that a function's body leaves in force",
    text: 'void f() { _Pragma("pack(1)") } struct S { char c; int a; };',
    expected: [5, 1],
  },
  {
    name: "packing that a macro in a function's body leaves in force",
    text: '#define TIGHT _Pragma("pack(push, 2)")\nvoid f() { TIGHT } struct S { char c; int a; };',
    expected: [6, 2],
  },
  {
    name: "a GNU attribute in brackets without its vendor",
    text: "struct [[packed]] Loose { char c; int a; }; struct [[gnu::packed]] S { char c; Loose loose; };",
    expected: [9, 1],
  },
  {
    name: "an array whose name is in parentheses",
    text: "typedef float real; struct S { int a; const real (b)[2]; };",
    expected: [12, 4],
  },
  {
    name: "operators that are spelled as words",
    text: "#if 1 not_eq 2\n#define N 6\n#else\n#define N 1\n#endif\nstruct S { char a[(N bitand 3) bitor 8]; };",
    expected: [10, 1],
  },
  {
    name: "a constant that is initialised in parentheses, and hides another",
    text: "const int m = 4, n = 1; namespace app { const int n(m); struct S { int a[n]; }; } using app::S;",
    expected: [16, 4],
  },
  {
    name: "a template's constant function that hides another",
    text: `constexpr int n() { return 1; }
      template <int K> struct Row { static constexpr int n() { return K; } int a[n()]; }; struct S { Row<4> row; };`,
    expected: [16, 4],
  },
  {
    name: "the integers of `float.h`",
    text: `#include <float.h>\n#if DBL_MANT_DIG == 53 && FLT_RADIX == 2\ntypedef char unit;\n#else\ntypedef int unit;\n#endif
      struct S { unit a[FLT_DIG + LDBL_MANT_DIG]; };`,
    expected: [70, 1],
  },
  {
    name: "a struct after `#pragma options align=reset`",
    text: "#pragma options align=packed\n#pragma options align=reset\nstruct S { char c; int a; };",
    expected: [8, 4],
  },
  {
    name: "attributes that only an earlier declaration has",
    text: "struct __attribute__((packed, aligned(2))) S; struct S { char c; int a; };",
    expected: [6, 2],
  },
  {
    name: "an alignment on both a declaration and the definition",
    text: "struct __attribute__((aligned(16))) S; typedef struct __attribute__((aligned(16))) S { int a; } S;",
    language: "c",
    expected: [16, 16],
  },
];
