import { hazardsOf } from "../../server/src/model/finding";
import { expect, test } from "vitest";
import { edited, loudRules, refactoringsAt } from "../support/fixes";
import { host, kernel } from "./scenarios";

const device = kernel("float a; float3 v; Inner inner[2];", "", "typedef struct { char c; long n; } Inner;\n");

async function refactored(files: Record<string, string>, path: string, title: string) {
  const fix = (await refactoringsAt(files, path, "S;")).find((each) => each.title === `${title} for S`);
  if (!fix) throw new Error(`"${title}" is not offered`);
  return fix;
}

test.each([
  ["in C", "S_host.h", "    _Alignas(16) cl_float3 v;\n    Inner inner[2];\n} S;"],
  ["in C++", "S_host.hpp", "struct Inner {\n    cl_char c;\n    alignas(8) cl_long n;\n};"],
  [
    "as a numpy dtype",
    "S_dtype.py",
    '"formats": [np.float32, (np.float32, (4,)), (Inner, (2,))],\n    "offsets": [0, 16, 32],',
  ],
])("the host twin %s goes in a new file", async (language, fileName, text) => {
  const { withNewFile, edits } = await refactored({ "k.cl": device }, "k.cl", `Generate the host twin ${language}`);
  expect(withNewFile?.path.endsWith(`/${fileName}`)).toBe(true);
  expect(withNewFile?.text).toContain(text);
  expect(edited({ "k.cl": device }, edits)["k.cl"]).toContain("} S;\n\n#if 0");
});

test("the kernel twin of a struct that the hosts disagree on comes with the host's alignment", async () => {
  const files = { "main.c": host("cl_float a; cl_float4 v; float triple[3];") };
  const { withNewFile } = await refactored(files, "main.c", "Generate the kernel twin in OpenCL C");
  expect(withNewFile?.text).toBe("typedef struct {\n    float a;\n    float4 v;\n    float triple[3];\n} S;\n");
  const after = edited(files, withNewFile?.edits ?? []);
  expect(after["main.c"]).toContain("_Alignas(16) cl_float4 v;");
  expect(await loudRules({ ...after, "k.cl": kernel("float a; float4 v; float triple[3];") })).toEqual([]);
});

test("a struct that holds a pointer has no twin to generate", async () => {
  const offered = await refactoringsAt({ "main.c": host("float *values;") }, "main.c", "S;");
  expect(offered.map((fix) => fix.title)).toEqual(["Insert size and offset assertions for S"]);
});

test("assertions go after both twins, once", async () => {
  const files = { "k.cl": kernel("int n; float x;"), "main.cpp": host("int n; float x;", "", "") };
  const fix = await refactored(files, "k.cl", "Insert size and offset assertions");
  const after = edited(files, fix.edits);
  expect(fix.safety).toEqual({ kind: "safe" });
  expect(after["k.cl"]).toContain('} S;\n_Static_assert(sizeof(S) == 8, "S must be 8 bytes");');
  expect(after["main.cpp"]).toContain('static_assert(offsetof(S, x) == 4, "x must be at byte 4");');
  expect(after["main.cpp"]).toContain("#include <stddef.h>");
  expect((await refactoringsAt(after, "k.cl", "S;")).map((each) => each.title)).not.toContain(fix.title);
});

test("assertions that will fail say so", async () => {
  const files = { "k.cl": kernel("float a; float4 v;"), "main.c": host("cl_float a; cl_float4 v;") };
  expect(hazardsOf(await refactored(files, "k.cl", "Insert size and offset assertions"))[0]?.reason).toContain(
    "windows-x64",
  );
});
