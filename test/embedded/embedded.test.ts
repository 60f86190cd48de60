import { describe, expect, test } from "vitest";
import { Originals, editInHost, embeddedKernels, unwrapped } from "../../server/src/languages/embedded";
import { hostLanguages } from "../../server/src/engine/languages";
import { c } from "../../server/src/languages/c";
import { languageOf } from "../../server/src/languages/language";
import { offsetFromHost, rangeInHost } from "../../server/src/base/embedding";
import { applyEdits } from "../../server/src/base/edits";
import { holeWord } from "../../server/src/base/source";

function kernelsIn(name, text) {
  const [source, language] = [{ path: `/workspace/${name}`, text }, languageOf(hostLanguages, name)];
  return language ? embeddedKernels(source, language, () => /cl(::|\.)Program/.test(text)) : [unwrapped(source, c)];
}
/** Each program on one line, with `?` for a hole. */
const programs = (name, text) =>
  kernelsIn(name, text).map((kernel) => kernel.text.replaceAll(holeWord, "?").replace(/\s+/g, " ").trim());

/** The host's text after `old` is replaced in the embedded text. An `old` that ends in `|` inserts after it. */
function edited(name, text, old, replacement) {
  const [kernel] = kernelsIn(name, text);
  const sought = old.replace(/\|$/, "");
  const start = kernel.text.indexOf(sought);
  expect(start).toBeGreaterThanOrEqual(0);
  const end = start + sought.length;
  const edit = editInHost({ place: { source: kernel, start: old === sought ? start : end, end }, text: replacement });
  return edit && applyEdits(text, [edit]);
}

const k = "__kernel void f(__global float *a) { a[0] = 1; }";
const [head, body] = ["__kernel void f(__global float *a) ", "{ a[0] = 1; }"];

const spellings = [
  ["a raw string", "a.cpp", `auto s = R"CLC(${k})CLC";`],
  ["adjacent literals", "a.c", `const char *s = "${head}\\n" /* why */\n  "${body}";`],
  ["literals in a macro", "a.h", `#define SOURCE "${head}" \\\n  "${body}"\n#define OTHER "x;"`],
  ["a continued literal", "a.c", `const char *s = "${head}\\\n${body}";`],
  ["an array of lines", "a.c", `const char *s[] = {\n"${head}\\n",\n"${body}\\n"\n};`],
  ["Boost's macro", "a.cpp", `const char s[] = BOOST_COMPUTE_STRINGIZE_SOURCE(\n${k}\n);`],
  ["a macro from another file", "a.cpp", `const char *s = CODE(${k});`],
  ["a stream", "a.cpp", `void g() { std::ostringstream s; s << "${head}" << std::endl; s << "${body}"; }`],
  ["appends", "a.cpp", `void g() { std::string s = "${head}"; s += "${body}"; }`],
  ["a device file that is one raw string", "a.opencl", `// note\nR"(\n${k}\n)"`],
  ["Java's +", "A.java", `class A { String s = "${head}" + "\\n" +\n "${body}"; }`],
  ["a text block", "A.java", `class A { String s = """\n    ${k}\n    """; }`],
  ["a StringBuilder", "A.java", `class A { void g() { b.append("${head}").append("\\n"); b.append("${body}"); } }`],
  ["String.join", "A.java", `class A { String s = String.join("\\n", "${head}", "${body}"); }`],
  ["triple quotes", "a.py", `s = '''\n${k}'''`],
  ["Python's adjacent strings", "a.py", `s = ("${head}"  # why\n  r'${body}')`],
  ["a joined list", "a.py", `s = "\\n".join([\n"${head}",\n"${body}",\n])`],
  ["an f-string", "a.py", `s = f"""${head}{${body}}"""`],
];

describe.each(["\n", "\r\n"])("with line ends %j", (lineEnd) => {
  test.each(spellings)("%s is read, and maps back", (_, name, written) => {
    const text = `${name.endsWith(".py") ? "#" : "//"} café 🎉\n${written}\n`.replaceAll("\n", lineEnd);
    expect(programs(name, text)).toEqual([k]);
    const [{ text: code, embedding }] = kernelsIn(name, text);
    for (const word of ["__kernel", "float", "a[0]"]) {
      const start = code.indexOf(word);
      const [from, to] = rangeInHost(embedding, start, start + word.length);
      expect(text.slice(from, to)).toBe(word);
      expect(offsetFromHost(embedding, from + 1)).toBe(start + 1);
    }
    expect(offsetFromHost(embedding, 1)).toBeUndefined();
  });

  test.each(spellings)("an edit to %s reads back as it was meant", (_, name, written) => {
    const added = 'printf("%d\\n", (int2){1, 2}.x);\n  a[1]';
    const after = edited(name, written.replaceAll("\n", lineEnd) + lineEnd, "a[0]", added);
    if (written.includes("r'")) return expect(after).toBeUndefined();
    expect(programs(name, after)).toEqual([k.replace("a[0]", added).replace(/\s+/g, " ")]);
    expect(after.replaceAll(lineEnd, "")).not.toMatch(/[\r\n]/);
  });
});

describe("edits", () => {
  const lines = `s =\n  "struct S {\\n"\n  "  int a;\\n" // first\n  "  float4 b;\\n"\n  "};\\n"\n  "${k}";`;

  test("a new line gets a literal of its own", () => {
    expect(edited("a.c", lines, "float4 b;|", "\n  int c;")).toContain(`"  float4 b;\\n"\n  "  int c;\\n"\n  "};`);
  });

  test("an edit across literals keeps the comments between them", () => {
    expect(edited("a.c", lines, "int a;\n  float4 b;", "float4 b;\n  int a;")).toContain(
      `"  float4 b;\\n" // first\n  "  int a;\\n"`,
    );
  });

  test("a C array keeps its number of lines", () => {
    const after = edited("a.c", `char *s[] = {"${head}\\n",\n"{\\n",\n"}"};`, "{|", "\nint b;");
    expect(after).toContain(`"{\\nint b;\\n",`);
  });

  test("a template's signs are doubled", () => {
    expect(edited("a.py", `s = """${k} // %d""" % n`, "1", "b % 2")).toContain("= b %% 2;");
  });

  test.each([
    ["would end a raw string", "a.cpp", `s = R"(${k})";`, "1", 'g(")")'],
    ["replaces a hole", "a.py", `s = f"${head}{{ a[{n}] = 1; }}"`, holeWord, "2"],
    ["splits a macro's one argument", "a.c", `#define S(x) #x\ns = S(${k});`, "1", "{1, 2}"],
  ])("one that %s is refused", (_, name, text, old, replacement) => {
    expect(edited(name, text, old, replacement)).toBeUndefined();
  });
});

describe("holes", () => {
  const struct = (member) => `struct S { ${member}; }; ${k}`;
  const doubled = (text) => text.replace(/\{ | \}/g, (brace) => brace.replace(/\S/, "$&$&"));

  test.each([
    ["a.py", `s = f"${doubled(struct("float{n} v[{m:d}]"))}"`],
    ["a.py", `s = "${doubled(struct("{} v[{m}]"))}".format(t, m=2)`],
    ["a.py", `s = "${doubled(struct("{t} v[{m}]"))}"`],
    ["a.py", `s = "${struct("%s v[%(n)d]")}" % x`],
    ["a.py", `s = "${struct("%s v[%d]")}"`],
    ["a.py", `s = Template("${struct("${ t } v[$n]")}")`],
    ["a.py", `s = Template("${struct("{{ t }} v[{{n}}]")}")`],
    ["a.py", `s = "${struct("double v[7]")}"\nt = s.replace("double", x).replace("7", y)`],
    ["A.java", `String s = "${struct('" + t + " v[" + (n + 1) + "]')}";`],
    ["A.java", `String s = String.format("${struct("%s v[%2$d]")}", t, n);`],
    ["a.cpp", `auto s = std::string("${struct('") + (d ? "double" : "float") + " v[" + std::to_string(n) + "]')}";`],
    ["a.c", `char *s = "${struct('" REAL " v[" STR(N) "]')}";`],
    ["a.c", `snprintf(s, sizeof s, "${struct("%s v[%zu]")}", t, n);`],
    ["a.cpp", `void g() { s += "struct S { "; s += t; s += " v["; add(s); s += "]; }; ${k}"; }`],
  ])("%s: %s", (name, text) => {
    expect(programs(name, text)).toEqual([struct("? v[?]")]);
  });

  test("C's own % and braces are not holes", () => {
    const code = `__kernel void f(int i, int d) { int t[1][1] = {{d}}; printf("%d %s", i%d, "x"); }`;
    expect(programs("a.py", `s = '${code}'`)).toEqual([code]);
  });

  test("a format with a hole in it is unknown as a whole", () => {
    expect(programs("a.py", `s = f'${head}{{ printf("{x} %d", 1); }}'`)).toEqual([`${head}{ printf(?, 1); }`]);
  });

  test("other code in front of a kernel is dropped", () => {
    expect(programs("a.py", `s = header + "${k}" + footer`)).toEqual([k]);
  });

  test.each([
    ["a.py", `s = Template("""struct S {\n% if wide:\nint a;\n% endif\n}; ${k}""")`],
    ["a.py", `s = "struct S {"\nif wide:\n    s += "int a;"\ns += "}; ${k}"`],
    ["a.cpp", `void g() { s = "struct S {"; if (wide) s += "int a;"; s += "}; ${k}"; }`],
    ["a.c", `s = "struct S {"\n#ifdef WIDE\n"int a;"\n#endif\n"}; ${k}";`],
  ])("text that may be left out is in doubt: %s %j", (name, text) => {
    expect(programs(name, text)).toEqual([`struct S { #if ? int a; #endif }; ${k}`]);
  });
});

describe("pieces", () => {
  const type = "typedef struct { int a; } T;";
  const user = (name) => `__kernel void ${name}(__global T *t) { }`;

  test("a kernel sees a struct from another string, wherever it is", () => {
    expect(programs("a.py", `a = "${user("f")}"\nb = "${type}"\nc = "${user("g")}"`)).toEqual([
      `${type} ${user("f")} ${user("g")}`,
    ]);
  });

  test("programs with structs of one name stay apart", () => {
    const other = type.replace("int", "long");
    expect(programs("a.c", `char *a[] = { "${type} ${user("f")}", "${other} ${user("f")}" };`)).toEqual([
      `${type} ${user("f")}`,
      `${other} ${user("f")}`,
    ]);
  });

  test("a name with rival declarations is left unknown", () => {
    expect(programs("a.py", `a = "typedef float T;"\nb = "typedef double T;"\nc = "${user("f")}"`)).toEqual([
      user("f"),
    ]);
  });

  test("a switch that another string defines is in doubt", () => {
    const [program] = programs("a.py", `on = "#define WIDE\\n"\ns = "#ifdef WIDE\\n#endif\\n${k}"`);
    expect(program).toBe(`#if ? #define WIDE ? #endif #ifdef WIDE #endif ${k}`);
  });

  test("a struct that goes in front of a kernel file is read", () => {
    expect(programs("a.py", `cl.Program(ctx, "${type}" + open("k.cl").read())`)).toEqual([type]);
  });
});

test.each([
  ["GLSL", "a.cpp", 's = "#version 330\\nstruct L { vec3 p; }; void main() { }"; cl::Program p;'],
  ["CUDA", "a.py", 's = "struct P { float3 p; }; __global__ void f(P *p) { }"\ncl.Program'],
  ["Metal", "a.cpp", 's = "kernel void f(device float *a [[buffer(0)]]) { }";'],
  ["SQL", "a.py", 's = "SELECT __kernel FROM t; -- get_global_id"'],
  ["a docstring", "a.py", `def f():\n    """${k}"""\n`],
  ["prose", "a.c", `puts("Write a kernel, such as: ${k}");`],
  ["a comment", "a.c", `/* "${k}" */`],
  ["a kernel's head alone", "a.c", `puts("${head}");`],
  ["a part of a body", "a.cpp", 'k << "uint i = get_global_id(0); if (i) { return; }";'],
  ["a device header", "a.h", k],
])("%s is not a kernel", (_, name, text) => {
  expect(programs(name, text)).toEqual([]);
});

describe("generated copies", () => {
  const code = "__kernel void f(__global T *t) {\n  int i = get_global_id(0);\n  t[i].a = 1;\n  t[i].b = 2;\n}\n";
  const file = { path: "/workspace/f.cl", text: `#include "t.h"\n${code}` };
  const namesakes = [3, 4, 5].map((n) => ({
    path: `/workspace/${n}.cl`,
    text: code.replace(/t\[i\]/g, `t[i + ${n}]`).replace("(0)", `(${n})`),
  }));
  const types = { path: "/workspace/t.cl", text: "typedef struct { __global int *a; int b; int c; } T;" };
  const copyIn = (text, hostCode = "") =>
    new Originals([...namesakes, types, file]).of(
      kernelsIn("f.h", `const char *s = ${JSON.stringify(text)};\n${hostCode}`)[0],
      c.lexicon,
    );

  test("one with its includes inlined is a copy", () => {
    expect(copyIn(`typedef struct { int a, b; } T;\n${code}`, "int main() { }")).toBe(file);
  });

  test("a stale one is a copy only in a file that holds nothing else", () => {
    expect(copyIn(code.replace("= 2", "= 3"))).toBe(file);
    expect(copyIn(code.replace("= 2", "= 3"), "int main() { }")).toBeUndefined();
  });

  test("one without a kernel may be a copy too", () => {
    expect(copyIn(types.text, "int main() { }")).toBe(types);
    expect(copyIn(types.text.replace("int c;", "int c; int d; int e; int f;"))).toBe(types);
    expect(copyIn(types.text.replace("} T", "} U"))).toBeUndefined();
  });

  test("a namesake is not", () => {
    expect(copyIn(k)).toBeUndefined();
  });
});

test.each([
  ["a.py", `s = "${k}" + ${"(".repeat(20_000)}`],
  ["a.py", `s = f"""${k} ${"{ ".repeat(20_000)}`],
  ["a.c", `${k} ${'"x;" A '.repeat(20_000)} R"(`],
  ["A.java", `s = "${k}"${' + "int a;"'.repeat(20_000)} /*`],
])("a huge or unfinished %s is read to its end", (name, text) => {
  for (const kernel of kernelsIn(name, text)) expect(rangeInHost(kernel.embedding, 0, 1)[0]).toBeLessThan(text.length);
  expect(kernelsIn(name, text).length).toBeLessThanOrEqual(1);
});

test("a replacement does not reach into an earlier hole", () => {
  const code = 's = "__kernel void f(T x) { x = o; }".replace("T", a).replace("o;", b).replace("lay", c)';
  expect(programs("a.py", code)).toEqual(["__kernel void f(? x) { x = ? }"]);
});

test("a quote in a character literal starts no string", () => {
  expect(kernelsIn("a.cpp", `auto s = R"(int table[] = { '"' }; __kernel void g() { })";`)).toHaveLength(1);
});
