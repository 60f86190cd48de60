import { describe, expect, it } from "vitest";
import { hostLanguages } from "../../server/src/engine/languages";
import { branchesAround, branchesBefore } from "../../server/src/index/file-index";
import { indexOf } from "../../server/src/index/indexer";
import { languageOf } from "../../server/src/languages/language";
import { namesOf, openProject } from "../support/project";
import { pathOf } from "../support/workspace";

const indexed = (path: string, text: string) => indexOf({ path, text }, languageOf(hostLanguages, path)!.lexicon);

describe.each(["\n", "\r\n"])("with line ends %j", (lineEnd) => {
  const index = (path: string, text: string) => indexed(path, text.replaceAll("\n", lineEnd));

  it.each([
    ["a.cpp", `one /* no */ "no" // no \\\n no\n R"x(no)" no)x" 'n' 1'000 two u8"no" größe`],
    ["a.c", `#include <no/no.h>\n#error don't no\none\n#  pragma two\ngröße`],
    ["a.py", `one # no\n'no' """no\n"no" """ rb'no\\'' f"no {two} {{no}}" größe`],
    ["A.java", `one /* no */ """\n no " no """ '"' two // no\ngröße`],
  ])("the identifiers of %s are those of its code", (path, text) => {
    expect([...index(path, text).identifiers]).toEqual(["one", "two", "größe"]);
  });

  it.each([
    [
      "a.c",
      '#include "a b.h" // "c.h"\n# include <x/y.h>\n#include STR(DIR/z.cl)\n/*\n#include "no.h" */',
      "a b.h,x/y.h,z.cl",
    ],
    ["a.py", "import a.b as no, c\nfrom d import (e,\n f)\nno = 1", "a.b,c,d,e,f"],
    ["A.java", "import a.b.C;\nclass No {}", "a.b.C"],
  ])("the includes of %s", (path, text, names) => {
    expect(
      index(path, text)
        .includes.map(({ name }) => name)
        .join(),
    ).toBe(names);
  });

  it("macros are listed with their identifiers, in any branch", () => {
    const { macros } = index("a.h", '#if 0\n#define SET(k) \\\n  bind(k, "no") /* no */\n#endif\n#define ON\nint no;');
    expect(macros).toMatchObject([
      { name: "SET", identifiers: ["k", "bind"] },
      { name: "ON", identifiers: [] },
    ]);
  });

  it("each place knows the macros that it stands behind", () => {
    const text =
      "#ifndef G\n#define G\nfree\n#ifdef A\nfirst\n#elif defined(B)\n#if C\ninner\n#endif\nsecond\n#endif\nlast\n#endif".replaceAll(
        "\n",
        lineEnd,
      );
    const around = (word: string) => {
      const file = indexed("a.h", text);
      const deciding = branchesAround(file, text.indexOf(word)).flatMap((one) => [one, ...branchesBefore(file, one)]);
      return deciding.flatMap(({ tested }) => tested).join("");
    };
    expect(["free", "first", "inner", "second", "last"].map(around)).toEqual(["", "A", "CBA", "BA", ""]);
  });
});

it("a string has its value and its place", () => {
  expect(indexed("a.c", 'f("a\\tb", R"(\\t)")').strings).toMatchObject([
    { value: "a\tb", start: 2, end: 8 },
    { value: "\\t", start: 10, end: 17 },
  ]);
});

it.each([
  ["a.c", 'printf("blur");', true],
  ["a.c", 'fprintf(stderr, "blur");', true],
  ["a.cpp", 'std::cerr << name() << "blur";', true],
  ["a.cpp", 'throw Failure(std::string("cannot load blur"));', true],
  ["a.c", 'log_warning(context, "cannot load blur");', true],
  ["a.py", 'print("{}".format("blur"))', true],
  ["a.py", 'raise ValueError("cannot load blur")', true],
  ["A.java", 'System.out.println("blur");', true],
  ["a.c", 'fprintf(header, "#define blur 1");', false],
  ["a.c", 'assert(clCreateKernel(p, "blur", 0));', false],
  ["a.c", 'build_with_log(p, "-DA -Dblur");', false],
  ["a.cpp", 'std::cout << 1; name = "blur";', false],
  ["a.cpp", 'std::cout << time(kernel("blur"));', false],
  ["a.c", '#if A\nputs("a"\n#else\nputs("b"\n#endif\n); name = "blur";', false],
  ["a.py", 'raise Stop\nname = "blur"', false],
])("in %s, whether %s is a message: %s", (path, text, isMessage) => {
  expect(indexed(path, text).strings.at(-1)).toMatchObject({ value: expect.stringContaining("blur"), isMessage });
});

describe("the workspace's index", () => {
  const files = {
    "a.c": '#include "shared.h"\nvoid start() { make("blur"); }',
    "b.py": '# start\nprint("blur")\nmake = 1',
    "k.cl": '#include "shared.h"\nvoid start() {}',
    "shared.h": "#ifdef OFF\n#define GO start()\n#endif",
  };

  it("answers across files and languages", async () => {
    const { index } = await openProject(files);
    expect(namesOf(index.filesWithIdentifier("start"))).toEqual(["a.c", "k.cl", "shared.h"]);
    expect(namesOf(index.filesWithIdentifier("make"))).toEqual(["a.c", "b.py"]);
    expect(namesOf(index.filesWithString("blur"))).toEqual(["a.c"]);
    expect(namesOf(index.includersOf(pathOf("shared.h")))).toEqual(["a.c", "k.cl"]);
    expect(namesOf(index.filesDefining("GO"))).toEqual(["shared.h"]);
    expect(index.macrosWithIdentifier("start")).toEqual(["GO"]);
  });

  it("an edit reruns only the readers whose answers change", async () => {
    const project = await openProject(files);
    const runs: string[] = [];
    const reader = project.memo.keyed((name) => (runs.push(name), namesOf(project.index.filesWithIdentifier(name))));
    const ask = () => ["start", "make", "fresh"].map((name) => reader(name).join());
    ask();
    runs.length = 0;
    await project.files.setOpenText(pathOf("a.c"), "// make\nvoid start() { fresh(); }");
    expect(ask()).toEqual(["a.c,k.cl,shared.h", "b.py", "a.c"]);
    expect(runs).toEqual(["make", "fresh"]);
  });
});

describe("hosts in languages that are not read", () => {
  it.each([
    ["Haskell", "m.hs", `import OpenCL\nf' p = clCreateKernel p "blur"`],
    ["F#", "M.fs", 'open Cloo\nlet k = program.CreateKernel("blur")'],
    ["Go", "m.go", 'import "example.org/go-opencl/cl"\nvar k = p.CreateKernel(`blur`)'],
    ["Julia", "m.jl", 'using OpenCL\nk = cl.Kernel(p, "blur")'],
    ["JavaScript", "m.js", "const k = cl.createKernel(p, 'blur'), cl = require('node-opencl');"],
    ["Fortran", "m.f90", "k = clCreateKernel(p, 'blur', e) ! it's made"],
  ])("%s", async (language, name, text) => {
    const { unreadHosts } = await openProject({
      [name]: text,
      "other.zig": '// OpenCL: "blur"\nfn f() { println("blur"); }',
    });
    const host = { language, place: { source: { path: pathOf(name) } } };
    expect(unreadHosts.usingOpenCl()).toMatchObject([host]);
    expect(unreadHosts.naming("blur")).toMatchObject([host]);
  });
});
