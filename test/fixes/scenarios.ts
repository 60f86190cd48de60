// Mismatched twins, each with one fix and the lines that it must write. The oracle suite compiles the same results.
import type { RuleName } from "../../server/src/model/finding";
import type { HostTarget } from "../../server/src/model/targets";

export interface Scenario {
  readonly name: string;
  readonly files: Record<string, string>;
  readonly hosts?: HostTarget[];
  readonly rule?: RuleName;
  readonly title: string;
  /** Part of the reason. Absent for a safe fix. */
  readonly unsafe?: string;
  /** Text that each file holds afterwards. Files that are not named stay as they are. */
  readonly writes: Record<string, string[]>;
  /** The oracle's stand-in headers do not have these libraries, so clang checks this machine only. */
  readonly needsLibraries?: boolean;
}

export const cl = "#include <CL/cl_platform.h>\n";

export function kernel(members: string, body = "", before = "") {
  return `${before}typedef struct {\n${members}\n} S;\n__kernel void run(__global S *all, __global float *out) {
    __global S *s = &all[get_global_id(0)];\n    ${body}\n}\n`;
}

export function host(members: string, after = "", before = cl) {
  return `${before}typedef struct {\n${members}\n} S;\n${after}`;
}

const lens = kernel("    float a;\n    float3 v;");
const lensMembers = "    cl_float a;\n    cl_float3 v;";
const promote = "Promote float3 to float4";
const matchKernel = "Make the host match the kernel";
const matchHost = "Make the kernel match the host";
const fixedWidth = "Use fixed-width types";

const sharedTypes = `#pragma once
#ifdef __OPENCL_VERSION__
typedef float3 triple;
#else
typedef struct { float x, y, z; } triple;
#endif
`;

function shared(members: string, body = "", main = "", before = sharedTypes) {
  return {
    "s.h": host(members, "", before),
    "k.cl": `#include "s.h"\n__kernel void run(__global S *all, __global float *out) { ${body}; all[get_global_id(0)] = all[0]; }\n`,
    "main.c": `#include "s.h"\n${main}\n`,
  };
}

const alignments: Scenario[] = [
  {
    name: "C uses _Alignas",
    files: { "k.cl": lens, "main.c": host(lensMembers) },
    title: "Align host members",
    writes: { "main.c": ["    cl_float a;\n    _Alignas(16) cl_float3 v;\n"] },
  },
  {
    name: "C++ uses alignas, once for members declared together",
    files: { "k.cl": kernel("float a; float3 u, v;"), "main.cpp": host("cl_float a; cl_float3 u, v;") },
    title: "Align host members",
    writes: { "main.cpp": ["cl_float a; alignas(16) cl_float3 u, v;"] },
  },
  {
    name: "a header of either language compiles as both",
    files: { "k.cl": lens, "s.h": host(lensMembers, "", `#ifndef S_H\n#define S_H\n${cl}\n`) + "#endif\n" },
    title: "Align host members",
    writes: { "s.h": [`${cl}#ifndef __cplusplus\n#include <stdalign.h>\n#endif\n`, "alignas(16) cl_float3 v;"] },
  },
  {
    name: "a declaration is split where its members part ways",
    files: {
      "k.cl": kernel("float a; float4 p; int id, kind;"),
      "main.c": host("\tfloat a, x, y, z, w; // all of them\n\tint id, kind;", "", "").replaceAll("\n", "\r\n"),
    },
    title: "Align host members",
    writes: { "main.c": ["\tfloat a;\r\n\t_Alignas(16) float x;\r\n\tfloat y, z, w; // all of them\r\n"] },
  },
  {
    name: "the member after a triple moves past the spare lane",
    files: {
      "k.cl": kernel("float3 p; float speed;"),
      "main.cpp": "struct Vec3 { float x, y, z; };\nstruct S {\n  Vec3 p;\n  float speed;\n};\n",
    },
    title: "Align host members",
    writes: { "main.cpp": ["  alignas(16) Vec3 p;\n  alignas(16) float speed;\n"] },
  },
  {
    name: "nested structs are taken in",
    files: {
      "k.cl": kernel("int n; Inner inner[2];", "", "typedef struct { float a; float2 b; } Inner;\n"),
      "main.c": host("int n; Inner inner[2];", "", `${cl}typedef struct { cl_float a; cl_float2 b; } Inner;\n`),
    },
    title: "Align host members",
    writes: { "main.c": ["cl_float a; _Alignas(8) cl_float2 b;", "int n; Inner inner[2];"] },
  },
  {
    name: "cl_long on 32-bit x86",
    files: { "k.cl": kernel("int id; long total;"), "main.c": host("cl_int id; cl_long total;") },
    hosts: ["linux-x64", "linux-x86"],
    title: "Align host members",
    writes: { "main.c": ["_Alignas(8) cl_long total;"] },
  },
  {
    name: "a shared header gets a macro that all compilers read",
    files: shared("    int id;\n    triple v;"),
    title: "Align host members",
    writes: { "s.h": ["#define OPENCL_ALIGNAS(bytes) __declspec(align(bytes))", "    OPENCL_ALIGNAS(16) triple v;"] },
  },
];

const paddings: Scenario[] = [
  {
    name: "padding goes between members and at the end, and lists follow",
    files: {
      "k.cl": kernel("float a; float4 v; int n;"),
      "main.c": host(
        "  cl_float a; // first\n  // the vector\n  cl_float4 v;\n  cl_int n;",
        "S s = {1, {{2, 3, 4, 5}}, 6};",
      ),
    },
    title: "Insert padding",
    writes: {
      "main.c": [
        "  cl_float a; // first\n  char pad0[12];\n  // the vector\n  cl_float4 v;\n  cl_int n;\n  char pad1[12];\n",
        "{1, {0}, {{2, 3, 4, 5}}, 6, {0}}",
      ],
    },
  },
  {
    name: "padding fixes a host under #pragma pack",
    files: {
      "k.cl": kernel("uchar kind; float mass;"),
      "main.c": host("cl_uchar kind; cl_float mass;", "#pragma pack(pop)\n", `${cl}#pragma pack(push, 1)\n`),
    },
    title: "Insert padding",
    writes: { "main.c": ["cl_uchar kind; char pad0[3]; cl_float mass;"] },
  },
  {
    name: "in a shared header the spare lane is padding for the host alone",
    files: shared("    int id;\n    triple v;\n    int n;"),
    title: "Insert padding",
    writes: { "s.h": ["    int id;\n    char pad0[12];\n    triple v;\n    #if !defined(__OPENCL_VERSION__)"] },
  },
  {
    name: "lists get the inner braces that they left out, and a base keeps the first item",
    files: {
      "k.cl": kernel("int id; float4 v; int n;"),
      "main.cpp":
        "struct Base { int id; };\nstruct S : Base { float v[4]; int n; };\nS s[] = {1, 2, 3, 4, 5, 6, 7, 8};\n",
    },
    title: "Insert padding",
    writes: { "main.cpp": ["{{{1}, {0}, {2, 3, 4, 5}, 6, {0}}, {{7}, {0}, {8}}}"] },
  },
  {
    name: "padding gets a value where a constructor is constexpr",
    files: {
      "k.cl": kernel("int id; float2 v;"),
      "main.cpp": "struct S { int id; float x, y; constexpr S() : id(0), x(1), y(2) {} };\nconstexpr S unit;\n",
    },
    title: "Insert padding",
    writes: { "main.cpp": ["int id; char pad0[4] = {}; float x, y;"] },
  },
  {
    name: "a list that a macro writes makes padding unsafe",
    files: { "k.cl": lens, "main.c": host(lensMembers, "#define START {1, {0}}\nS s = START;") },
    title: "Insert padding",
    unsafe: "a macro or directive lists the members",
    writes: { "main.c": ["char pad0[12];"] },
  },
];

const reorderings: Scenario[] = [
  {
    name: "both twins go by falling alignment, with their comments and lists",
    files: {
      "k.cl": kernel(
        "    float a; // aperture\n    /* where */\n    float3 v;",
        "S t = {1.0f, (float3)(2, 3, 4)}; *s = t;",
      ),
      "main.c": host(lensMembers, "S s[] = {\n  {1, {{2, 3, 4}}},\n  {.a = 1},\n  {5},\n};\n"),
    },
    title: "Reorder fields",
    writes: {
      "k.cl": ["    /* where */\n    float3 v;\n    float a; // aperture\n", "{(float3)(2, 3, 4), 1.0f}"],
      "main.c": ["    _Alignas(16) cl_float3 v;\n    cl_float a;\n", "{{{2, 3, 4}}, 1},\n  {.a = 1},\n  {{0}, 5},"],
    },
  },
  {
    name: "swapped members follow the kernel",
    files: {
      "k.cl": kernel("int room; float warm; float cold;"),
      "main.c": host("  int room;\n  float cold, warm;", "S s = {\n  1,\n  18, // cold\n  24 // warm\n};\n", ""),
    },
    title: "Reorder fields",
    writes: { "main.c": ["  int room;\n  float warm, cold;\n", "  1,\n  24, // warm\n  18 // cold\n}"] },
  },
  {
    name: "C++ lists are found in containers, calls and returns",
    files: {
      "k.cl": kernel("float warm; float cold;"),
      "main.cpp": `#include <vector>\nstruct S { float cold; float warm; };\nvoid show(const S &s) {}
S make() { std::vector<S> all = {{1, 2}}; all.push_back({3, 4}); show({5, 6}); S s{7, 8}; return {9, 10}; }\n`,
    },
    needsLibraries: true,
    title: "Reorder fields",
    writes: { "main.cpp": ["{{2, 1}}; all.push_back({4, 3}); show({6, 5}); S s{8, 7}; return {10, 9};"] },
  },
  {
    name: "the braces of a std::array are not taken for a struct's",
    files: {
      "k.cl": kernel("float warm; float cold;"),
      "main.cpp":
        "#include <array>\nstruct S { float cold; float warm; };\nstd::array<S, 2> a{{{1, 2}, {3, 4}}}, b = {5, 6, 7, 8};\n",
    },
    title: "Reorder fields",
    writes: { "main.cpp": ["a{{{2, 1}, {4, 3}}}, b = {{{6, 5}, {8, 7}}};"] },
  },
  {
    name: "a line comment does not swallow the rest of a one-line struct",
    files: {
      "k.cl": kernel("float warm; float cold;"),
      "main.c": "typedef struct { float cold; float warm; // degrees\n} S;\n",
    },
    title: "Reorder fields",
    writes: { "main.c": ["float warm; // degrees\n"] },
  },
  {
    name: "members that are initialised from each other make it unsafe",
    files: {
      "k.cl": kernel("float warm; float cold;"),
      "main.cpp": "struct S { float cold; float warm; S(float c) : cold(c), warm(cold + 6) {} };\n",
    },
    title: "Reorder fields",
    unsafe: "initialised from another",
    writes: { "main.cpp": ["float warm; float cold;"] },
  },
  {
    name: "continued comments, headings and blank lines stay with their members",
    files: {
      "k.cl": kernel("float r; float g; int id; int kind;"),
      "main.c": host(
        "  int id;   // an index,\n            // or -1\n  int kind;\n\n  /* Colour */\n\n  // linear\n  float r;\n  float g;",
      ),
    },
    title: "Reorder fields",
    writes: {
      "main.c": [
        "{\n  /* Colour */\n\n  // linear\n  float r;\n  float g;\n\n  int id;   // an index,\n            // or -1\n  int kind;\n}",
      ],
    },
  },
  {
    name: "a constructor's list follows the members",
    files: {
      "k.cl": kernel("float warm; float cold;"),
      "main.cpp": `struct S { float cold; float warm; S(float c) : cold(c), warm{c + 6} {} S(); };
S::S()\n  : cold(1), // night\n    warm(2) // day\n{}\n`,
    },
    title: "Reorder fields",
    writes: { "main.cpp": ["S(float c) : warm{c + 6}, cold(c) {}", ": warm(2), // day\n    cold(1) // night\n{}"] },
  },
  {
    name: "a member with a constructor that acts makes it unsafe",
    files: {
      "k.cl": kernel("Id warm; Id cold;", "", "typedef struct { int n; } Id;\n"),
      "main.cpp": "static int last;\nstruct Id { int n; Id() : n(++last) {} };\nstruct S { Id cold; Id warm; };\n",
    },
    title: "Reorder fields",
    unsafe: "constructor or destructor",
    writes: { "main.cpp": ["Id warm; Id cold;"] },
  },
  {
    name: "wasted padding",
    files: { "k.cl": kernel("char a; int b; char c;"), "main.c": host("char a; int b; char c;", "", "") },
    rule: "wasted-padding",
    title: "Reorder fields",
    writes: { "k.cl": ["int b; char a; char c;"], "main.c": ["int b; char a; char c;"] },
  },
  {
    name: "a shared header is reordered once",
    files: shared("    int id;\n    triple v;", "", "S s = {1, {2, 3, 4}};"),
    title: "Reorder fields",
    writes: { "s.h": ["triple v;\n    OPENCL_ALIGNAS(16) int id;"], "main.c": ["{{2, 3, 4}, 1}"] },
  },
];

const promotions: Scenario[] = [
  {
    name: "kernel uses keep their meaning",
    files: {
      "k.cl": kernel(
        "float a; float3 v;",
        `s->v += s->v * 2.0f; out[0] = length(s->v) + s->v.x; halve(&s->v); s->v = (float3)(1, 2, 3);
    S t = {1, s->v + 1.0f}; t.v = s->v; s->v = cross(t.v, (s->v));`,
        "void halve(__global float3 *v) { *v *= 0.5f; }\n",
      ),
      "main.c": host(lensMembers, "S s = {1, {{2, 3, 4}}};"),
    },
    title: promote,
    writes: {
      "k.cl": [
        "float a; float4 v;",
        "s->v.xyz += s->v.xyz * 2.0f; out[0] = length(s->v.xyz) + s->v.x; halve((__global float3 *)&s->v);",
        "s->v = (float4)(1, 2, 3, 0.0f);",
        "{1, (float4)(s->v.xyz + 1.0f, 0.0f)}; t.v = s->v; s->v.xyz = cross(t.v.xyz, (s->v.xyz));",
      ],
      "main.c": ["_Alignas(16) cl_float4 v;", "{{2, 3, 4, 0}}"],
    },
  },
  {
    name: "the title has the actual types, and arrays are widened",
    files: {
      "k.cl": kernel("int3 cells[2];", "out[0] = s->cells[1].x; int3 c = s->cells[0];"),
      "main.c": host("int cells[2][3];", "S s = {{{1, 2, 3}, {4, 5, 6}}};", ""),
    },
    title: "Promote int3 to int4",
    writes: {
      "k.cl": ["int4 cells[2];", "s->cells[0].xyz;"],
      "main.c": ["int cells[2][4];", "{1, 2, 3, 0}, {4, 5, 6, 0}"],
    },
  },
  {
    name: "a flat list gets braces and a fourth lane",
    files: { "k.cl": kernel("float3 v; int n;"), "main.c": host("float v[3]; int n;", "S s = {1, 2, 3, 4};", "") },
    title: promote,
    writes: { "k.cl": ["float4 v;"], "main.c": ["{{1, 2, 3, 0}, 4}"] },
  },
  {
    name: "a std::array stays one",
    files: { "k.cl": lens, "main.cpp": "#include <array>\nstruct S { float a; std::array<float, 3> v; };\n" },
    title: promote,
    writes: { "k.cl": ["float4 v;"], "main.cpp": ["alignas(16) std::array<float, 4> v;"] },
  },
  {
    name: "the project's own triple takes a fourth member",
    files: { "k.cl": lens, "main.cpp": "struct Vec3 { float x, y, z; };\nstruct S { float a; Vec3 v; };\n" },
    title: promote,
    writes: { "k.cl": ["float4 v;"], "main.cpp": ["float x, y, z; float w;", "alignas(16) Vec3 v;"] },
  },
  {
    name: "a triple that is used elsewhere keeps its size",
    files: {
      "k.cl": lens,
      "main.cpp": "struct Vec3 { float x, y, z; };\nVec3 mesh[9];\nstruct S { float a; Vec3 v; };\n",
    },
    title: promote,
    writes: { "k.cl": ["float4 v;"], "main.cpp": ["{ float x, y, z; }", "alignas(16) Vec3 v; float v_pad;"] },
  },
  {
    name: "glm uses are converted",
    files: {
      "k.cl": lens,
      "main.cpp": `#include <glm/glm.hpp>\nstruct S { float a; glm::vec3 v; S(glm::vec3 p) : a(0), v(p) {} };
float far(const glm::vec3 &p) { return p.z; }
float step(S &s, glm::vec3 d) { far(s.v); s.v += d; s.v *= 2.0f; s.v /= d; s.v = glm::vec3(1, 2, 3); return glm::length(s.v) + s.v.x; }\n`,
    },
    needsLibraries: true,
    title: promote,
    writes: {
      "k.cl": ["float4 v;"],
      "main.cpp": [
        "alignas(16) glm::vec4 v;",
        "v(p, 0)",
        "s.v += glm::vec4(d, 0); s.v *= 2.0f; s.v /= glm::vec4(d, 1); s.v = glm::vec4(1, 2, 3, 0);",
        "glm::length(glm::vec3(s.v)) + s.v.x",
      ],
    },
  },
  {
    name: "a use inside a macro's body makes it unsafe",
    files: {
      "k.cl": kernel("float a; float3 v;", "out[0] = SIZE(s);", "#define SIZE(p) length(p->v)\n"),
      "main.c": host(lensMembers),
    },
    title: promote,
    unsafe: "macro",
    writes: { "k.cl": ["float4 v;"], "main.c": ["cl_float4 v;"] },
  },
  {
    name: "a shared header gets a name for both sides",
    files: shared("    int id;\n    triple v;", "out[0] = length(all[0].v)"),
    title: promote,
    writes: {
      "s.h": [
        "typedef float4 shared_float4;\n#else\ntypedef triple shared_float4;",
        "OPENCL_ALIGNAS(16) shared_float4 v;",
      ],
      "k.cl": ["length(all[0].v.xyz)"],
    },
  },
];

const widths: Scenario[] = [
  {
    name: "long becomes int64_t, with its header",
    files: { "k.cl": kernel("int id; long cents;"), "main.c": host("int id; long cents;", "", "// Ledger.\n\n") },
    title: fixedWidth,
    writes: { "main.c": ["// Ledger.\n\n#include <stdint.h>\n", "int id; int64_t cents;"] },
  },
  {
    name: "size_t becomes cl_ulong where cl types are in use",
    files: { "k.cl": kernel("ulong n; float x;"), "main.cpp": host("size_t n; cl_float x;") },
    rule: "nonportable-field",
    title: fixedWidth,
    writes: { "main.cpp": ["cl_ulong n; cl_float x;"] },
  },
  {
    name: "bool becomes a byte on both sides",
    files: {
      "k.cl": kernel("bool lit; float x;", "s->lit = s->x > 0;"),
      "main.cpp": host("bool lit; float x;", "", ""),
    },
    rule: "nonportable-field",
    title: fixedWidth,
    writes: { "k.cl": ["uchar lit;"], "main.cpp": ["uint8_t lit;"] },
  },
  {
    name: "a bool that is given a number is unsafe to change",
    files: { "k.cl": kernel("bool lit; float x;", "s->lit = s->x;"), "main.c": host("cl_uint lit; cl_float x;") },
    title: fixedWidth,
    unsafe: "0 or 1",
    writes: { "k.cl": ["uint lit;"] },
  },
  {
    name: "the kernel takes the width of a C++ enum",
    files: {
      "k.cl": kernel("enum Kind kind; char level;", "", "enum Kind { A, B };\n"),
      "main.cpp": "enum class Kind : unsigned char { A, B };\nstruct S { Kind kind; char level; };\n",
    },
    title: fixedWidth,
    writes: { "k.cl": ["\nuchar kind; char level;"] },
  },
  {
    name: "a long that is printed is unsafe to change",
    files: {
      "k.cl": kernel("long cents;"),
      "main.c": host("long cents;", 'void show(S *s) { printf("%ld", s->cents); }', "int printf(const char *, ...);\n"),
    },
    title: fixedWidth,
    unsafe: "printf",
    writes: { "main.c": ["int64_t cents;"] },
  },
  {
    name: "long in a shared header",
    files: shared("    int id;\n    long cents;", "", "", "#pragma once\n"),
    title: fixedWidth,
    writes: {
      "s.h": [
        "#include <stdint.h>",
        "typedef long shared_long;\n#else\ntypedef int64_t shared_long;",
        "    shared_long cents;",
      ],
    },
  },
];

const lengthFiles = {
  "k.cl": kernel("int stops[MOST]; float fare;", "", "#define MOST 4\n"),
  "main.c": host("int stops[6]; float fare;", "", ""),
};

const matches: Scenario[] = [
  {
    name: "an int becomes the kernel's float, and C++ lists get casts",
    files: {
      "k.cl": kernel("float mass; float n;"),
      "main.cpp": host("float mass; int n;", "S make(int n) { return {1, n}; }", ""),
    },
    title: matchKernel,
    unsafe: "`n` changes from `int` to `float`",
    writes: { "main.cpp": ["float mass; float n;", "{1, static_cast<float>(n)}"] },
  },
  {
    name: "a float becomes the host's int",
    files: { "k.cl": kernel("float mass, n;"), "main.c": host("cl_float mass; cl_int n;") },
    title: matchHost,
    unsafe: "`n` changes",
    writes: { "k.cl": ["float mass;\nint n;"] },
  },
  {
    name: "an int that becomes a float is cast back where only an integer compiles",
    files: { "k.cl": kernel("float a; int n;", "out[s->n] = max(s->n, 1) + s->n % 2;"), "main.c": host("float a, n;") },
    title: matchHost,
    unsafe: "`n` changes",
    writes: { "k.cl": ["out[(int)s->n] = max((int)s->n, 1) + (int)s->n % 2;"] },
  },
  {
    name: "a length changes in the macro that gives it",
    files: lengthFiles,
    title: matchHost,
    unsafe: "`MOST` changes from 4 to 6",
    writes: { "k.cl": ["#define MOST 6\n", "stops[MOST]"] },
  },
  {
    name: "a length changes in place",
    files: lengthFiles,
    title: matchKernel,
    unsafe: "from 6 to 4",
    writes: { "main.c": ["int stops[4];"] },
  },
  {
    name: "bit-fields become whole integers",
    files: {
      "k.cl": kernel("uchar pitch; uchar channel; float t;"),
      "main.c": host("unsigned pitch : 7; unsigned channel : 4; float t;", "", ""),
    },
    title: matchKernel,
    unsafe: "`pitch` changes",
    writes: { "main.c": ["uint8_t pitch; uint8_t channel; float t;"] },
  },
  {
    name: "a missing member is added",
    files: { "k.cl": kernel("int a; float b; int c;"), "main.c": host("  cl_int a;\n  cl_int c;", "S s = {1, 2};") },
    title: matchKernel,
    unsafe: "`b` is new",
    writes: { "main.c": ["  cl_int a;\n  cl_float b;\n  cl_int c;", "{1, 0, 2}"] },
  },
  {
    name: "an unused member is removed, with its values",
    files: {
      "k.cl": kernel("int a; int c;"),
      "main.c": host("  int a;\n  float b;\n  int c;", "S s = {1, 2, 3};", ""),
    },
    title: matchKernel,
    unsafe: "`b` is removed",
    writes: { "main.c": ["  int a;\n  int c;", "{1, 3}"] },
  },
  {
    name: "padding after a cl_float3 is dropped",
    files: { "k.cl": kernel("float3 v; float3 w;"), "main.c": host("cl_float3 v; cl_float pad; cl_float3 w;") },
    title: matchKernel,
    writes: { "main.c": ["cl_float3 v; cl_float3 w;"] },
  },
  {
    name: "an array of the host's own triples is widened, and put in order",
    files: {
      "k.cl": kernel("int n; float3 path[2];"),
      "main.c": host("Vec3 path[2]; int n;", "", "typedef struct { float x, y, z; } Vec3;\n"),
    },
    title: matchKernel,
    writes: { "main.c": ["float x, y, z; float w;", "int n; _Alignas(16) Vec3 path[2];"] },
  },
  {
    name: "packing that only the host has is removed",
    files: {
      "k.cl": kernel("uchar kind; float mass;"),
      "main.c": host("cl_uchar kind; cl_float mass;", "#pragma pack(pop)\n", `${cl}#pragma pack(push, 1)\n`),
    },
    title: matchKernel,
    writes: { "main.c": [host("cl_uchar kind; cl_float mass;")] },
  },
  {
    name: "a class that nothing derives from loses its vtable",
    files: { "k.cl": kernel("float grams;"), "main.cpp": "struct S { float grams; virtual ~S() {} };\n" },
    title: matchKernel,
    unsafe: "no longer virtual",
    writes: { "main.cpp": ["float grams; ~S() {}"] },
  },
];

const packed =
  "typedef struct __attribute__((packed)) { int2 cell; float4 v; } S;\n__kernel void run(__global S *s) { s[1].v = 0; }\n";

const realignments: Scenario[] = [
  {
    name: "packing comes off both twins",
    files: {
      "k.cl": packed,
      "main.c": host("cl_int2 cell; cl_float4 v;", "#pragma pack(pop)\n", `${cl}#pragma pack(push, 1)\n`),
    },
    rule: "misaligned-vector",
    title: "Realign both twins",
    writes: {
      "k.cl": ["typedef struct { int2"],
      "main.c": [`${cl}typedef struct {\n_Alignas(8) cl_int2 cell; _Alignas(16) cl_float4 v;\n} S;\n`],
    },
  },
  {
    name: "packed twins can be padded instead",
    files: { "k.cl": packed, "main.c": host("int cell[2]; float v[4];", "", "") },
    rule: "misaligned-vector",
    title: "Insert padding",
    writes: { "k.cl": ["int2 cell; char pad0[8]; float4 v;"], "main.c": ["int cell[2]; char pad0[8]; float v[4];"] },
  },
  {
    name: "a struct adapted for Boost.Compute is padded in its macro too",
    files: {
      "main.cpp": `#include <boost/compute/types/fundamental.hpp>\n#include <boost/compute/types/struct.hpp>
struct S { boost::compute::int2_ cell; boost::compute::float4_ v; };
BOOST_COMPUTE_ADAPT_STRUCT(S, S, (cell, v))
std::string source = boost::compute::type_definition<S>() + BOOST_COMPUTE_STRINGIZE_SOURCE(__kernel void run(__global S *s) { s[1].v = 0; });\n`,
    },
    needsLibraries: true,
    rule: "misaligned-vector",
    title: "Realign both twins",
    writes: { "main.cpp": ["cell; char pad0[8]; boost::compute::float4_ v;", "(cell, pad0, v)"] },
  },
];

export const scenarios = [
  ...alignments,
  ...paddings,
  ...reorderings,
  ...promotions,
  ...widths,
  ...matches,
  ...realignments,
];
