import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { startTreeSitter } from "../../server/src/languages/parsing/tree-sitter";
import { generatedStructs, ourAnswers } from "../support/csharp";
import { fixed } from "../support/fixes";
import { openWorkspace, pathOf } from "../support/workspace";
import { misplaced, recordedCount, recordedSeed } from "./programs";

beforeAll(startTreeSitter);

test("generated structs have the layouts that .NET gave them", () => {
  const recorded = readFileSync(new URL("dotnet-answers.txt", import.meta.url), "utf8");
  expect(ourAnswers(generatedStructs(recordedSeed, recordedCount))).toEqual(recorded.trim().split(/\r?\n/));
});

/** The size of the struct `S` in `S.cs`, or why it has none. */
async function sizeOf(text: string, others = {}) {
  const { service } = await openWorkspace({ "app/S.cs": text, ...others });
  const { layout } = service.structsIn(pathOf("app/S.cs")).find(({ record }) => record.name === "S")!.layouts[0];
  return layout.kind === "known" ? layout.size : layout.reason;
}

const project = (...groups: string[]) => ({ "app/App.csproj": `<Project>${groups.join("")}</Project>` });
const defining = (names: string, condition = "") =>
  `<PropertyGroup ${condition}><DefineConstants>${names}</DefineConstants></PropertyGroup>`;
const debug = `Condition="'$(Configuration)' == 'Debug'"`;
const switched = "struct S {\n#if WIDE // it's on\ndouble a;\n#else\nfloat a;\n#endif\n}";
const undecided = expect.stringContaining("#if WIDE");

test.each([
  ["the project defines it", project(defining("$(DefineConstants);WIDE")), 8],
  ["each configuration defines it", project(defining("TRACE;WIDE", debug), defining("WIDE", 'Condition="x"')), 8],
  ["the project does not", project(defining("OTHER")), 4],
  ["one configuration defines it", project(defining("WIDE", debug)), undecided],
  ["a file that the project imports names it", { ...project(), "Directory.Build.props": defining("WIDE") }, undecided],
  ["there is no project", {}, undecided],
])("a field under a symbol, where %s", async (_, others, size) => expect(await sizeOf(switched, others)).toEqual(size));

test("a change to the project changes the struct", async () => {
  const { service, write } = await openWorkspace({ "app/S.cs": switched, ...project() });
  const size = () => service.structsIn(pathOf("app/S.cs"))[0].layouts[0].layout;
  expect(size()).toMatchObject({ size: 4 });
  await write("app/App.csproj", defining("WIDE"));
  expect(size()).toMatchObject({ size: 8 });
});

const marshaller = (type: string) => ({
  "M.cs": `class M { void Send(${type} s) => Marshal.StructureToPtr(s, p, false); }`,
});

test.each([
  [
    "a struct and a constant of other files",
    "using A; unsafe struct S { T t; fixed byte b[B.K.N]; }",
    { "T.cs": "namespace A; struct T { long a; }", "K.cs": "namespace B { class K { public const int N = 9; } }" },
    24,
  ],
  [
    "a global using",
    "struct S { Vector3 a; Real b; }",
    { "G.cs": "global using System.Numerics;\nglobal using Real = double;" },
    24,
  ],
  [
    "its own type before a library's",
    "using System.Numerics; struct S { Vector3 a; } struct Vector3 { double x, y, z; }",
    {},
    24,
  ],
  ["OpenTK's types", "using OpenTK.Mathematics; struct S { Vector3d a; Vector2i b; Matrix3 c; Vector2h d; }", {}, 72],
  ["Silk.NET's types", "struct S { Silk.NET.Maths.Vector3D<short> a; }", {}, 6],
  ["OpenCL.Net's types", "using OpenCL.Net; struct S { float a; float3 b; }", {}, 16],
  ["a vector of no known library", "struct S { Vector3 a; }", {}, expect.stringContaining("`Vector3` is not defined")],
  [
    "a partial declaration",
    "partial struct S { int a, b; }",
    { "app/T.cs": "[StructLayout(LayoutKind.Sequential, Size = 16)] partial struct S { }" },
    16,
  ],
  [
    "fields in two parts",
    "partial struct S { int a; }",
    { "app/T.cs": "partial struct S { int b; }" },
    expect.stringContaining("several partial"),
  ],
  [
    "an order of the runtime's",
    "[StructLayout(LayoutKind.Auto)] struct S { byte a; int b; }",
    {},
    expect.stringContaining("LayoutKind.Auto"),
  ],
  ["a reference", "struct S { float[] a; }", {}, expect.stringContaining("cannot be pinned")],
  [
    "an array that is marshalled",
    "struct S { bool a; [MarshalAs(UnmanagedType.ByValArray, SizeConst = 3)] float[] b; }",
    {},
    16,
  ],
  ["a bool that is marshalled", "struct S { bool a, b; }", marshaller("S"), 8],
  [
    "a bool that may be marshalled",
    "struct S { bool a, b; }",
    marshaller("object"),
    expect.stringContaining("pinned or marshalled"),
  ],
  [
    "an alias that depends on the build",
    "#if X\nusing R = float;\n#else\nusing R = double;\n#endif\nstruct S { R a; }",
    {},
    expect.stringContaining("depends on the build"),
  ],
  ["itself", "struct S { T t; } struct T { S s; }", {}, expect.stringContaining("contains itself")],
  ["a half-typed field", "struct S { int a; float ; }", {}, expect.stringContaining("syntax error")],
])("a struct with %s", async (_, text, others, size) => expect(await sizeOf(text, others)).toEqual(size));

test.each(misplaced)("a struct of %s is given the kernel's layout", async (_, files) => {
  const workspace = await openWorkspace((await fixed(files, "Give the struct the kernel's layout")).files);
  expect(workspace.alarms()).toEqual([]);
  expect(workspace.pairs()).toMatchObject([{ host: "Body.cs Body", differsOn: [], unknownOn: [] }]);
});

const struct = "typedef struct { float3 at; } Ray;";
test.each([
  ["verbatim", `@"${struct} // a ""ray""\n__kernel void cast(__global Ray *r) { r[1].at = 0; printf(""%d"", 1.5f); }"`],
  ["raw", `"""\n${struct}\n__kernel void cast(__global Ray *r) { r[1].at = 0; printf("%d", 1.5f); }\n"""`],
  [
    "interpolated",
    `$@"typedef struct {{ float3 at; }} Ray;\n__kernel void cast(__global Ray *r) {{ r[1].at = 0; int n = {Get("n")}; printf(""%d"", 1.5f); }}"`,
  ],
  [
    "raw and interpolated",
    `$$"""\n${struct}\n__kernel void cast(__global Ray *r) { r[1].at = 0; int n = {{n}}; printf("%d", 1.5f); }\n"""`,
  ],
  ["joined", `"${struct}\\n" +\n"__kernel void cast(__global Ray *r) { r[1].at = 0; printf(\\"%d\\", 1.5f); }"`],
])("a kernel is read from a %s string", async (_, literal) => {
  const { alarms } = await openWorkspace({
    "A.cs": `using Cloo; struct Ray { public System.Numerics.Vector3 At; }\nclass A { string Source = ${literal}; }`,
  });
  expect(
    alarms()
      .map(({ rule }) => rule)
      .sort(),
  ).toEqual(["layout-mismatch", "printf-format"]);
});
