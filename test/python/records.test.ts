import { beforeAll, describe, expect, test } from "vitest";
import { pythonRecords } from "../../server/src/languages/python/structs/records";
import { startTreeSitter } from "../../server/src/languages/parsing/tree-sitter";
import { layoutOf } from "../../server/src/layout/measure";
import { textAt } from "../../server/src/base/source";
import { edited, fixed, loudRules } from "../support/fixes";
import { isAboutCode, openWorkspace, root } from "../support/workspace";
import { fixesForBody, mismatches, workspaceOf } from "./mismatches";

beforeAll(startTreeSitter);

const recordsIn = (code) =>
  pythonRecords({ path: "/workspace/a.py", text: `import numpy as np\nfrom ctypes import *\n${code}\n` });

test("places are on the names, types and entries", () => {
  const [record] = recordsIn('# é🎉\r\nBody = np.dtype([\r\n  ("mass", np.float32, 2),\r\n])');
  const [{ place, typePlace, declarationPlace, spelling }] = record.fields;
  expect([record.place, place, typePlace, declarationPlace].map(textAt)).toEqual([
    "Body",
    "mass",
    "np.float32",
    '("mass", np.float32, 2)',
  ]);
  expect(spelling).toBe("np.float32[2]");
});

test.each([
  ['self.body = np.dtype([("a", "f4")])', ["body"]],
  ['bodies = np.zeros(3, [("a", "f4")])', ["bodies"]],
  ['fields = [("a", "f4")]\nBody = np.dtype(fields)', ["Body"]],
  ['import pyopencl.tools as t\nd = np.dtype([("a", "f4")])\nd = t.get_or_register_dtype("body", d)', ["d", "body"]],
  [
    'import pyopencl.tools as t\nd = np.dtype([("a", "f4")])\nd, c = t.match_dtype_to_c_struct(x, "body", d)',
    ["d", "body"],
  ],
  ['class Node(Structure): pass\nNode._fields_ = [("next", POINTER(Node))]', ["Node"]],
  ['pairs = [("a", "f4")]\nt = np.dtype("f4")', []],
])("%j goes by %j", (code, names) => {
  expect(recordsIn(code).flatMap(({ name, aliases }) => [name, ...aliases])).toEqual(names);
});

test.each([
  'T = np.dtype([("a", real())])',
  'T = np.dtype([("a", "f4", n)])',
  'T = np.dtype([("a", ">f4")])',
  'T = np.dtype([("a", "f4")], align=flag)',
  'T = np.dtype([("a", "f4"), *more])',
  'fields = [("a", "f4")]\nfields.append(("b", "f4"))\nT = np.dtype(fields)',
  'real = np.float32\nif wide:\n    real = np.float64\nT = np.dtype([("a", real)])',
  'N = 3\ndef f(N):\n    return np.dtype([("a", "f4", N)])',
  'T = np.dtype([("a", T)])',
  "class T(Structure):\n    _fields_ = [(name, c_int) for name in names]",
  'class T(BigEndianStructure):\n    _fields_ = [("a", c_int)]',
  'class T(Structure):\n    _fields_ = [("a", c_int, 3)]',
])("the layout of %j is unknown", (code) => {
  expect(recordsIn(code).map((record) => layoutOf(record, "linux-x64").kind)).toEqual(["unknown"]);
});

test("a dtype that is nested very deeply, before broken code, is unknown", () => {
  const code = `T = np.dtype(${'[("a", '.repeat(100)}"f4"${")]".repeat(100)})\nU = np.dtype([("a", `;
  expect(layoutOf(recordsIn(code)[0], "linux-x64").kind).toBe("unknown");
});

describe("twins", () => {
  test.each(mismatches)("%s is found and fixed", async (_, members, python, title) => {
    const files = workspaceOf(members, python);
    const fixes = await fixesForBody(files);
    expect(fixes[0]?.title.replace(/( in)? Body$/, "")).toBe(title);
    expect(await loudRules(edited(files, fixes[0].edits))).toEqual([]);
  });

  test("a rewritten dtype keeps its comments and line ends", async () => {
    const [, members, python, title] = mismatches.find(([name]) => name === "a vector");
    const files = workspaceOf(members, python);
    files["bodies.py"] = files["bodies.py"].replaceAll("\n", "\r\n");
    expect((await fixed(files, title)).files["bodies.py"]).toContain(
      'Body = np.dtype({\r\n    # mass: kg\r\n    "names": ["mass", "at"],\r\n    "formats": [np.float32, cltypes.float3],\r\n    "offsets": [0, 16],\r\n    "itemsize": 32,\r\n})',
    );
  });

  test("a matched dtype agrees", async () => {
    const python = `import pyopencl.tools\nd = np.dtype([("mass", "f4"), ("at", cltypes.float3)])\nd, c = pyopencl.tools.match_dtype_to_c_struct(dev, "Body", d)`;
    const { service } = await openWorkspace(workspaceOf("float mass; float3 at;", python));
    const { pairs, findings } = service.check();
    expect(pairs.map(({ host }) => host.name)).toEqual(["d"]);
    expect(findings.filter(isAboutCode)).toEqual([]);
  });

  test.each([
    [
      "a helper",
      { "bodies.py": `def register(dtype):\n    return match(dev, "Body", dtype)[0]\nBody = register(Body)` },
    ],
    ["a file that imports it", { "main.py": `from bodies import Body\nmatch(dev, "Body", Body)` }],
    [
      "a helper's file",
      { "bodies.py": "import util", "util.py": `def register(dtype):\n    match(dev, "Body", dtype)` },
    ],
    [
      "a base class that a package hands on",
      {
        "bodies.py": "from gpu import Shared\nclass Bodies(Shared):\n    TYPE = Body",
        "gpu/__init__.py": "from .base import Shared",
        "gpu/base.py": `class Shared:\n    TYPE = None\n    def make(self):\n        match(dev, "Body", self.TYPE)`,
      },
    ],
  ])("a dtype that is matched in %s agrees", async (_, additions) => {
    const files = workspaceOf(mismatches[0][1], mismatches[0][2]);
    for (const [name, code] of Object.entries(additions)) {
      const matcher = code.includes("match") ? "from pyopencl.tools import match_dtype_to_c_struct as match\n" : "";
      files[name] = `${files[name] ?? ""}${matcher}${code}\n`;
    }
    expect(await loudRules(files)).toEqual([]);
  });

  test("a kernel sees the struct that matching declares", async () => {
    const text = `import numpy as np, pyopencl as cl, pyopencl.tools
d, declaration = cl.tools.match_dtype_to_c_struct(dev, "body", np.dtype([("id", "i1"), ("mass", "f8")]))
cl.Program(ctx, declaration + '__kernel void f(__global body *b) { printf("%d", b->mass); }')`;
    const { service } = await openWorkspace({ "a.py": text });
    expect(
      service
        .check()
        .findings.filter(isAboutCode)
        .map(({ rule }) => rule),
    ).toEqual(["printf-format"]);
  });

  test("a dtype of another name is paired by the call that binds it", async () => {
    const python = `import pyopencl as cl
row = np.dtype([("a", "i2"), ("b", "f4")])
prg = cl.Program(ctx, open("bodies.cl").read()).build()
prg.step(queue, (2,), None, cl.Buffer(ctx, flags, hostbuf=np.zeros(2, row)))`;
    expect(await loudRules(workspaceOf("short id; float mass;", python))).toEqual(["layout-mismatch"]);
  });

  test("a field has a hover with both sides", async () => {
    const files = workspaceOf(mismatches[0][1], mismatches[0][2]);
    const { service } = await openWorkspace(files);
    service.check();
    const { view, field } = service.layoutAt(`${root}/bodies.py`, files["bodies.py"].indexOf("mass"));
    expect(field.name).toBe("mass");
    expect(view.layouts.map(({ layout }) => layout.size)).toEqual([8, 6, 6, 6]);
  });
});
