import { describe, expect, test } from "vitest";
import { positionAt } from "../../server/src/base/position";
import { inRealFile, type Place } from "../../server/src/base/source";
import { safe } from "../../server/src/model/finding";
import { openWorkspace, pathOf, root } from "../support/workspace";
import { program, python } from "./program";

type Files = Record<string, string>;

function lineOf(place: Place) {
  const { source, start } = inRealFile(place);
  return `${source.path.slice(root.length + 1)}:${positionAt(source, start).line + 1}`;
}

/** The texts afterwards, or else the obstacles. `at` is a file and the text that starts with the name. */
async function renamed(files: Files, at: string, newName = "fresh") {
  const [name, words] = at.split(/ (.*)/);
  const workspace = await openWorkspace(files);
  const { edits, obstacles } = workspace.service.rename(pathOf(name), files[name].indexOf(words), newName)!;
  if (obstacles.length > 0)
    return obstacles.map(({ reason, place }) => `${place ? lineOf(place) : ""} ${reason}`).join("\n");
  await workspace.apply({ title: "", edits, safety: safe });
  return workspace.texts;
}

/** Replaces the name within each of the phrases. */
function expected(files: Files, name: string, ...phrases: string[]) {
  const edit = (text: string) => phrases.reduce((all, one) => all.replaceAll(one, one.replace(name, "fresh")), text);
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, edit(text)]));
}

const plus = (files: Files, name: string, text: string) => ({ ...files, [name]: `${files[name] ?? ""}${text}\n` });
const changed = (files: Files, name: string, from: string, to: string) => ({
  ...files,
  [name]: files[name].replace(from, to),
});
const embedded = (text: string) => text.replace(/.+/g, '"$&\\n"');
const memberUses = ["mass; int id", "].mass", "(Body){ .mass"];

describe("renames on both sides, and leaves namesakes alone:", () => {
  test.each(["step.cl advance", 'main.cpp advance"'])("a kernel, from %s", async (at) => {
    expect(await renamed(program, at)).toEqual(expected(program, "advance", "advance(__", '"advance"'));
  });

  test.each(["step.cl Body;", "main.cpp Body>"])("a struct, from %s", async (at) => {
    const files = changed(program, "body.hpp", '"Body"', '"moved"');
    expect(await renamed(files, at)).toEqual(expected(files, "Body", "Body"));
  });

  test.each(["step.cl mass;", "main.cpp mass = weigh"])("a member, from %s", async (at) => {
    const onHost = ["float mass;\n", "mass(1)", "Body, mass", "2 * mass", "body.mass ="];
    expect(await renamed(program, at)).toEqual(expected(program, "mass", ...memberUses, ...onHost));
  });

  test("in Python", async () => {
    expect(await renamed(python, "main.py advance")).toEqual(expected(python, "advance", "advance("));
    expect(await renamed(python, "step.cl Body;")).toEqual(expected(python, "Body", "Body"));
    expect(await renamed(python, "step.cl mass;")).toEqual(expected(python, "mass", ...memberUses, '"mass"', "'mass'"));
  });

  test("in C#, but for a member that the host uses", async () => {
    const main = `using Cloo;
      [StructLayout(LayoutKind.Sequential)] struct Body { public float mass; public int id; }
      class App { void Run(ComputeProgram program, ComputeBuffer<Body> all, Body one) {
        var kernel = program.CreateKernel("advance"); kernel.SetMemoryArgument(0, all); kernel.SetValueArgument(1, one.mass); } }`;
    const files = { "step.cl": program["step.cl"], "App.cs": main };
    expect(await renamed(files, "step.cl advance")).toEqual(expected(files, "advance", "advance(", '"advance"'));
    expect(await renamed(files, "step.cl Body;")).toEqual(expected(files, "Body", "Body"));
    expect(await renamed(files, "step.cl id;")).toEqual(expected(files, "id", " id;", ".id ="));
    expect(await renamed(files, "step.cl mass;")).toMatch(/^App.cs:4 .* types are not followed/);
  });

  test("in Rust, but for a member that the host uses", async () => {
    const main = `use ocl::{Buffer, ProQue};
      #[repr(C)] #[derive(Clone, Copy)] struct Body { mass: f32, id: i32 }
      fn run(queue: &ProQue, all: &Buffer<Body>, one: Body) {
        let kernel = queue.kernel_builder("advance").arg(all).arg(one.mass).build().unwrap(); }`;
    const files = { "step.cl": program["step.cl"], "main.rs": main };
    expect(await renamed(files, "step.cl advance")).toEqual(expected(files, "advance", "advance(", '"advance"'));
    expect(await renamed(files, "step.cl Body;")).toEqual(expected(files, "Body", "Body"));
    expect(await renamed(files, "step.cl mass;")).toMatch(/^main.rs:4 .* types are not followed/);
  });

  test("in a kernel that is written in strings, with CRLF", async () => {
    const main = `const char *source =\n${embedded(program["step.cl"])};\n${program["main.cpp"]}`;
    const files = { "body.hpp": program["body.hpp"], "main.cpp": main.replaceAll("\n", "\r\n") };
    expect(await renamed(files, "main.cpp advance(__")).toEqual(expected(files, "advance", "advance(__", '"advance"'));
    expect(await renamed(files, "main.cpp id; } Body")).toEqual(expected(files, "id", " id;", ".id =", " id(0)"));
  });

  test("in each copy of the struct, and in the config, but not in a twin with a name of its own", async () => {
    const copy = "typedef struct { float mass; int id; } Body;\n__kernel void count(__global Body *all) { all->id++; }";
    const config = '{ "pairs": [{ "device": { "struct": "Body" }, "host": { "struct": "Item" } }] }';
    const files = {
      "step.cl": program["step.cl"],
      "copy.cl": copy,
      "opencl-layout.json": config,
      "item.h": "struct Item { float mass; int id; };",
    };
    expect(await renamed(files, "copy.cl Body;")).toEqual(expected(files, "Body", "Body"));
    expect(await renamed(files, "item.h id")).toEqual(expected(files, "id", " id;", ".id =", "->id"));
  });

  test("beside another program's dtype, a library's header and a key in a string", async () => {
    const other = (text: string) =>
      text.replaceAll("Body", "Atom").replaceAll("advance", "bond").replace("step.cl", "bond.cl");
    const others = { "b/bond.cl": other(python["step.cl"]), "b/bond.py": other(python["main.py"]) };
    expect(await renamed({ ...python, ...others }, "step.cl mass;")).toEqual({
      ...expected(python, "mass", ...memberUses, '"mass"', "'mass'"),
      ...others,
    });
    const files = {
      ...plus(program, "main.cpp", '#include "gl.h"\nconst char *json = "{\\"id\\": 1}";'),
      "gl.h": "typedef void (*Hook)(long id);",
    };
    expect(await renamed(files, "step.cl id;")).toEqual(expected(files, "id", " id;", ".id =", " id(0)"));
  });

  test("a member of an unnamed struct", async () => {
    const files = {
      "a.cl": "typedef struct { struct { int low; } span; } S;\n__kernel void k(__global S *s) { s->span.low = 1; }",
      "a.h": "typedef struct { struct { int low; } span; } S;",
    };
    expect(await renamed(files, "a.cl low =")).toEqual(expected(files, "low", "low"));
  });
});

describe("refuses", () => {
  const making = (name: string) => changed(program, "main.cpp", '"advance"', name);

  test.each([
    [
      "a member in a macro",
      plus(program, "step.cl", "#define HEAVY(b) (b.mass > 9)"),
      "mass;",
      /^step.cl:11 `mass` is used in a macro/,
    ],
    [
      "a member in inactive code",
      plus(program, "main.cpp", "#ifdef TRACE\nfloat f(Body b) { return b.mass; }\n#endif"),
      "mass;",
      /^main.cpp:20 /,
    ],
    [
      "a member in a template",
      plus(program, "main.cpp", "template <class T> float f(T t) { return t.mass; }"),
      "mass;",
      /^main.cpp:19 /,
    ],
    [
      "a member that is pasted",
      plus(program, "step.cl", "#define GET(b, x) b.ma##x\nfloat f(Body b) { return GET(b, ss); }"),
      "mass;",
      /a macro writes `mass`/,
    ],
    [
      "a member in a string of code",
      plus(program, "main.cpp", 'const char *more = "sum += all[i].mass;";'),
      "mass;",
      /^main.cpp:19 .* in a string/,
    ],
    ["a key that may be another's", plus(python, "main.py", 'scale = load()["mass"]'), "mass;", /^main.py:13 /],
    ["a struct in a language that is not read", plus(program, "bind.go", "var b C.Body"), "Body;", /bind.go:1 /],
    [
      "a struct that is only declared",
      plus(program, "other.c", "struct Body; void f(struct Body *b);"),
      "Body;",
      /other.c:1 /,
    ],
    [
      "a struct in an excluded file",
      plus(
        plus(program, "old/use.cpp", '#include "../body.hpp"\nBody b;'),
        "opencl-layout.json",
        '{"exclude": ["old"]}',
      ),
      "Body;",
      /old\/use.cpp:2 /,
    ],
    ["a name that is put together", making('"adv" "ance"'), "advance", /puts the name `advance` together/],
    ["a name that is not known", making('getenv("KERNEL")'), "advance", /^main.cpp:11 .* not known/],
    [
      "another string with the name",
      plus(program, "main.cpp", 'bool is(const char *s) { return !strcmp(s, "advance"); }'),
      "advance",
      /^main.cpp:19 /,
    ],
    [
      "a program that was not followed",
      plus(python, "main.py", "def go(p):\n    p.advance()"),
      "advance",
      /^main.py:14 /,
    ],
  ])("%s", async (_, files, words, reason) => {
    expect(await renamed(files, `step.cl ${words}`)).toMatch(reason);
  });

  test("a string that also names the file", async () => {
    const main = python["main.py"]
      .replace('open("step.cl")', 'open(name + ".cl")')
      .replace("prg.advance", "cl.Kernel(prg, name)");
    expect(
      await renamed({ "advance.cl": python["step.cl"], "main.py": `name = "advance"\n${main}` }, "advance.cl advance"),
    ).toMatch(/a file's name/);
  });

  test.each([
    [program, "mass;", "id", /already in use/],
    [program, "mass;", "twice", /already in use/],
    [program, "mass;", "global", /reserved/],
    [program, "mass;", "2x", /not an identifier/],
    [program, "advance", "seconds", /already in use/],
    [program, "advance", "dot", /reserved/],
    [python, "advance", "lambda", /reserved/],
    [python, "Body;", "queue", /already in use/],
  ])("a new name that would clash: %#", async (files, words, newName, reason) => {
    expect(await renamed(files, `step.cl ${words}`, newName)).toMatch(reason);
  });
});

test.each([
  ["step.cl advance", "step.cl:4 main.cpp:11 main.cpp:16"],
  ["step.cl seconds)", "step.cl:4 step.cl:8 main.cpp:15"],
  ["step.cl seconds;", "step.cl:4 step.cl:8 main.cpp:15"],
  ["main.cpp 1, sizeof dt", "step.cl:4 step.cl:8 main.cpp:15"],
  ["step.cl id;", "step.cl:1 body.hpp:4 body.hpp:5 step.cl:9"],
  ["step.cl cargo =", undefined],
])("the references of %s", async (at, lines) => {
  const [name, words] = at.split(/ (.*)/) as [keyof typeof program, string];
  const { service } = await openWorkspace(program);
  const found = service.referencesAt(pathOf(name), program[name].indexOf(words));
  expect(found && [...found.declarations, ...found.uses].map(lineOf).join(" ")).toBe(lines);
});
