// Each input goes through the built command with a small heap, beside a pair of twins that must still be compared.
// A second run, from the cache, must print the same.
import { symlinkSync } from "node:fs";
import { expect, it } from "vitest";
import { header, kernel, run } from "../cli/run";
import { folderWith } from "../support/folder";

const many = 50_000;
const nested = (open: string, inside: string, close: string) => open.repeat(many) + inside + close.repeat(many);
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
const doubling = (text: string) => `#define A0 ${text}\n${lines(40, (i) => `#define A${i + 1} A${i} A${i}`)}`;
const selfIncluding = (text: string) => `${text}\n#include "bad.cl"\n`;
const building = (strings: string) =>
  `void f() { char *all[] = { ${strings} }; clBuildProgram(p, 0, 0, "-DX", 0, 0); }`;
const inKernel = (code: string) => `__kernel void k(int x) { ${code} }\n`;
const numbers = (megabytes: number) => "0x12345678, 0x9abcdef0,\n".repeat((megabytes * 2 ** 20) / 24);
const shared = (members: string, before = "") => before + kernel("Bad", members);

function check(files: Record<string, string | Uint8Array>, prepare?: (folder: string) => void) {
  const folder = folderWith({
    ...files,
    "good/tile.cl": kernel("Tile", "int x; int y;"),
    "good/tile.hpp": header("Tile", "short x; int y;"),
    "bad.hpp": header("Bad", "int a;"),
  });
  prepare?.(folder);
  const cache = { OPENCL_LAYOUT_NO_CACHE: "", OPENCL_LAYOUT_CACHE_DIR: folderWith({}) };
  const [cold, warm] = [1, 2].map(() =>
    run(folder, ["check", "--format", "json"], { NODE_OPTIONS: "--max-old-space-size=512", ...cache }),
  );
  const { stdout, stderr } = cold!;
  expect([stderr, warm]).toEqual(["", cold]);
  const findings: { rule: string; message: string; struct?: string }[] = JSON.parse(stdout).findings;
  expect(findings.filter(({ struct }) => struct === "Tile")).not.toEqual([]);
  return findings.filter(({ struct, message }) => struct !== "Tile" && !message.includes("no host code"));
}

it.each<[string, string, () => string | Uint8Array]>([
  ["tokens made by macros", "bad.cl", () => shared("A40", doubling("int x;"))],
  ["100,000 declarations", "bad.cl", () => `${doubling("int x;")}A40`],
  [
    "tokens in a body or initialiser",
    "bad.cl",
    () => doubling('printf("%d", 1);') + lines(300, (i) => `void f${i}() { A40 }`),
  ],
  ["nested includes", "bad.cl", () => '#include "bad.cl"\n#include "bad.cl"\n'],
  ["macro definitions", "bad.cl", () => selfIncluding(lines(5000, (i) => `#define A${i} 1`))],
  ["32,000,000 characters", "bad.cl", () => selfIncluding(`int x; /*${" ".repeat(4 * many)}*/`)],
  ["nested conditionals", "bad.cl", () => nested("#if 1\n", "", "#endif\n")],
  ["50,000 structs", "bad.cl", () => lines(2 * many, (i) => `struct S${i} { int a; };`)],
  ["5,000 parameters", "bad.cl", () => `__kernel void k(${lines(many, (i) => `int a${i},`)} int z) {}`],
  ["1,000 bases", "bad.cpp", () => lines(9000, (i) => `struct B${i + 1} : B${i} { cl_int m${i}; };`)],
  ["namespaces in use", "bad.cpp", () => lines(9000, (i) => `using namespace n${i}; T x${i};`)],
  ["nested declarations", "bad.cl", () => shared(`int ${"*".repeat(many)}a;`)],
  ["nested declarations", "bad.cl", () => shared(`int a${"[1]".repeat(many)};`)],
  ["200,000 strings", "bad.c", () => `const char *names[] = { ${lines(5 * many, (i) => `"n${i}",`)} };`],
  ["statement with build options", "bad.c", () => building(lines(many, (i) => `"-DA${i}",`))],
  ["nested or chained code", "bad.cl", () => inKernel(`printf("%d", 1); ${"x?x:".repeat(2 * many)}x;`)],
  ["contains itself", "bad.cl", () => shared("struct Loop loop;", "struct Loop { struct Loop again; };")],
  [
    "larger than the limit of",
    "bad.cl",
    () => shared("T60 a;", `typedef int T0;${lines(60, (i) => `typedef struct { T${i} a, b; } T${i + 1};`)}`),
  ],
  ["larger than the limit of", "bad.cl", () => shared("int a[4000000000][4000000000];")],
  [
    "structs are nested more than",
    "bad.cl",
    () => shared("T9000 a;", `typedef int T0;${lines(9000, (i) => `typedef struct { T${i} a; } T${i + 1};`)}`),
  ],
  [
    "typedefs are nested more than",
    "bad.cl",
    () => shared("T9000 a;", `typedef int T0;${lines(9000, (i) => `typedef T${i} T${i + 1};`)}`),
  ],
  ["more than 50000 members", "bad.cl", () => shared(`int a; ${lines(100_000, (i) => `int m${i};`)}`)],
  ["divides by zero", "bad.cl", () => shared("int a[1 / 0];")],
  ["divides by zero", "bad.cl", () => shared("#if 1 % 0\nchar b;\n#endif\nint a;")],
  ["nested parentheses", "bad.cl", () => shared(`int a[${nested("(", "1", ")")}];`)],
  ["nested parentheses or operators", "bad.cl", () => `#if ${nested("(", "1", ")")}\n#endif\n`],
  ["nested brackets", "bad.cl", () => inKernel(`printf("%d", ${nested("(", "1.0f", ")")});`)],
  ["nested brackets", "bad.c", () => `void f() { clSetKernelArg(k, ${nested("(", "1", ")")}, 4, &x); }`],
  ["nested or chained code", "bad.cl", () => inKernel(`printf("%d", 1.0f${" + x".repeat(many)});`)],
  ["nested declarations", "bad.cl", () => shared(nested("struct {", "int a;", "} a;"))],
  ["nested declarations", "bad.cpp", () => nested("namespace a {", "", "}")],
  ["pushes by", "bad.cpp", () => `#include <CL/cl.h>\n${"#pragma pack(push, 1)\n".repeat(many)}`],
  ["limit on file size", "bad.cl", () => `__constant uint table[] = { ${numbers(20)} };`],
  ["limit on file size", "table.h", () => `const unsigned table[] = { ${numbers(20)} };`],
  ["tokens in a body or initialiser", "bad.cl", () => `__constant uint4 table[] = { ${numbers(15)} };`],
  [
    "characters",
    "bad.py",
    () => `import numpy, pyopencl\nBad = numpy.dtype([("a", "i4")])\ntable = [${numbers(15)}]\n`,
  ],
  ["comment is not closed", "bad.cl", () => shared("int a; /* a").replace("typedef", "/* b */ typedef")],
  ["is binary", "bad.cl", () => Uint8Array.from({ length: many }, (_, index) => (index * index) % 251)],
])("names the limit: %s, in %s", (limit, name, content) => {
  const message = expect.stringContaining(limit);
  expect(check({ [name]: content() })).toContainEqual(expect.objectContaining({ rule: "not-checked", message }));
});

it.each([
  [
    "1,000 types in a template argument",
    `template <class T, class U> struct Q { T a; U b; }; template <class T> using A0 = Q<T, T>;
    ${lines(40, (i) => `template <class T> using A${i + 1} = A${i}<A${i}<T>>;`)} struct Odd { A40<int> a; };`,
  ],
  [
    "more template instances than the limit",
    `template <int N> struct V { ${lines(5000, (i) => `int a${i};`)} };
    ${lines(200, (i) => `typedef V<${i}> T${i};`)} struct Odd { T199 a; };`,
  ],
])("names the limit on templates: %s", (limit, code) => {
  const findings = check({ "odd.cl": kernel("Odd", "int a;"), "odd.hpp": code });
  expect(findings).toMatchObject([{ rule: "not-checked", message: expect.stringContaining(limit) }]);
});

const inRust = (members: string, top = "", code = "") => ({
  "odd.rs": `use opencl3::{kernel::*, memory::*, program::Program};\n${top}\n#[repr(C)] struct Odd { ${members} }
unsafe fn run(p: &Program, b: Buffer<Odd>) { let k = Kernel::create(p, "k").unwrap(); ${code} k.set_arg(0, &b); }\n`,
});
const inCSharp = (members: string, top = "", code = "") => ({
  "Odd.cs": `using OpenCL.Net;\n${top}\nunsafe struct Odd { ${members} }
class Host { void Run(Program p, IMem<Odd> b) { var k = Cl.CreateKernel(p, "k", out _); ${code} Cl.SetKernelArg(k, 0, b); } }\n`,
});
const squares = (declare: (name: string, value: string) => string) =>
  declare("A0", "9") + lines(60, (i) => declare(`A${i + 1}`, `A${i} * A${i}`));

it.each<[string, () => Record<string, string>]>([
  ["nested or chained code", () => inRust("a: i32", "", `let x = ${nested("(", "1", ")")};`)],
  ["not a power of two", () => inRust("a: In", "#[repr(C, align(1 / 0))] struct In(i32);")],
  ["holds itself", () => inRust("a: Odd")],
  ["defined by each other", () => inRust("a: [i32; A]", "const A: usize = B; const B: usize = A;")],
  [
    "length of an array",
    () =>
      inRust(
        "a: [i32; A60]",
        squares((name, value) => `const ${name}: usize = ${value};`),
      ),
  ],
  ["parts of one type", () => inRust("a: G<i32>", "#[repr(C)] struct G<T> { a: G<(T, T)>, b: G<[T; 2]> }")],
  ["nested or chained code", () => inCSharp("int A;", "", `var x = ${nested("(", "1", ")")};`)],
  ["contains itself", () => inCSharp("G<int> A;", "struct G<T> { G<G<T>> A; }")],
  ["is not known", () => inCSharp(`${squares((name, value) => `const long ${name} = ${value};`)} fixed int A[A60];`)],
  [
    "structs are nested more than",
    () => inCSharp("T5000 A;", `struct T0 { int A; }${lines(5000, (i) => `struct T${i + 1} { T${i} A; }`)}`),
  ],
])("names the limit in Rust or C#: %s", (limit, host) => {
  const files = { "odd.cl": "typedef struct { int a; } Odd;\n__kernel void k(__global Odd *b) { }\n", ...host() };
  const message = expect.stringContaining(limit);
  expect(check(files)).toContainEqual(expect.objectContaining({ rule: "not-checked", message }));
});

it("still checks code with long chains of macros, redefinitions and overloads", () => {
  const chain = lines(2000, (i) => `#define M${i} M${i + 1}`);
  const files = {
    "chain.cl": `${chain}#define M2000 printf("%d", 1.0f)\n${inKernel("M0;")}`,
    "again.cl": lines(300, (i) => `#undef A\n#define A ${i === 123 ? "1.0f" : "1"}\nvoid f${i}() { printf("%d", A); }`),
    "open.cl": `${lines(200, (i) => `#define OPEN${i} {`)}void f() { OPEN150 } }\n${inKernel('printf("%d", 1.0f);')}`,
    "over.cl": lines(300, (i) => `int f(int a${i});`) + inKernel('printf("%f", f(1)); printf("%d", 1.0f);'),
  };
  expect(check(files).map(({ rule }) => rule)).toEqual(Array(4).fill("printf-format"));
});

it("a real abort of the parser, for want of memory, costs only that file", () => {
  const folder = folderWith({
    "B.java": `import org.jocl.*; class B { void f() { clSetKernelArg(k, 0, 4, x); ${"a<".repeat(75_000)} }`,
    "tile.cl": `${kernel("Tile", "int x;")} void f(float x) { printf("%d", x); }`,
  });
  const { stdout } = run(folder, ["check", "--format", "json"]);
  expect(JSON.parse(stdout).findings).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ file: "B.java", rule: "not-checked" }),
      expect.objectContaining({ file: "tile.cl", rule: "printf-format" }),
    ]),
  );
});

it("passes over large tables, huge lines, Lisp and a link to the folder above, and names links that lead nowhere", () => {
  const files = {
    "table.cl": `__constant uint table[] = { ${numbers(15)} };`,
    "lisp.cl": "(defun struct (x) '(typedef { x)) ; it's /* no C\n",
    "blob.cpp": `const char *blob = "${"\\x12".repeat(3_000_000)}";`,
    "quotes.cpp": `"${'\\"'.repeat(4 * many)}\n#include ${"a ".repeat(many)}\n`,
    "spaces.cl": `// opencl-layout-ignored\nvoid f() {}\n${" ".repeat(4 * many)}\n${"a".repeat(4 * many)}\n`,
    "strings.c": building('"a",\n'.repeat(many)),
    "strings.py": `import pyopencl\nall = [${'"a",'.repeat(many)}]\nprogram.build("-DX")\n`,
    "typedefs.cl": `__kernel void k(Lacking a) {}\n${"typedef enum ".repeat(many)}`,
    "continued.cl": `//${"\\\n".repeat(3_000_000)}`,
    "qualified.cpp": `void ${"a<int>::".repeat(many)}f() {}`,
    "angles.cpp": `int x = ${"a < ".repeat(many)} 1;`,
  };
  const findings = check(files, (folder) => {
    symlinkSync(folder, `${folder}/good/up`);
    symlinkSync("loop.cl", `${folder}/loop.cl`);
    symlinkSync("gone.cl", `${folder}/dangling.cl`);
  });
  expect(findings.map(({ message }) => message).filter((message) => !message.includes("no host code"))).toEqual([
    expect.stringContaining("`dangling.cl` is a link to `gone.cl`"),
    expect.stringContaining("`loop.cl` is a link to `loop.cl`"),
  ]);
});
