import { expect, test } from "vitest";
import { builtinType, isBuiltinHeader } from "../../server/src/layout/library-types";
import { layoutOf, measure } from "../../server/src/layout/measure";
import type { Target } from "../../server/src/model/targets";
import { structS } from "../support/twins";

function sizeOrReason(text: string, target: Target = "linux-x64") {
  const layout = layoutOf(structS(text, "c++", target), target);
  return layout.kind === "known" ? layout.size : layout.reason;
}

const tower = (floors: number, members: string) =>
  Array.from({ length: floors }, (_, n) => `struct T${n + 1} { T${n} ${members}; };`).join("\n") +
  `struct S { T${floors} top; };`;

test.each([
  ["a virtual base", "struct B { int a; }; struct S : virtual B {};", /virtual base/],
  [
    "an array of over-aligned elements",
    "typedef int T __attribute__((aligned(16))); struct S { T a[2]; };",
    /does not compile/,
  ],
  ["a huge array", "char a[1ULL << 50];", /limit of 1024 GiB/],
  ["exponential growth", `struct T0 { int a; }; ${tower(80, "a, b")}`, /limit of 1024 GiB/],
  ["deep nesting", `struct T0 { int a; }; ${tower(5000, "a")}`, /nested more than 200 deep/],
  ["a container of unmeasured size", "std::map<int, int> m;", /depends on the library/],
  [
    "tail padding that gcc reuses only from C++20",
    "struct B { B() = default; int a; char b; }; struct S : B { char c; };",
    /C\+\+ version/,
  ],
])("%s is unknown, with the reason", (_, text, reason) => {
  expect(sizeOrReason(text)).toMatch(reason);
});

test("the inner links of a chain that is too deep keep their layouts, up to the limit", () => {
  const links = [structS(`struct T0 { int a; }; ${tower(1000, "a")}`, "c++", "linux-x64")];
  for (const { fields } of links) if (fields[0].type.kind === "record") links.push(fields[0].type);
  expect(links.map((link) => layoutOf(link, "linux-x64").kind).indexOf("known")).toBe(links.length - 200);
});

test("an unsettled base is no obstacle where both readings agree", () => {
  expect(sizeOrReason("struct B { B() = default; int a; char b; }; struct S : B { int c; };")).toBe(12);
});

test("exponentially nested structs are measured once each", () => {
  expect(sizeOrReason(`struct T0 { int a; }; ${tower(36, "a, b")}`)).toBe(4 * 2 ** 36);
});

test("glm's aligned defaults act on MSVC alone, unless SIMD is on", () => {
  const text = "#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES\nstruct S { glm::vec3 v; };";
  expect([sizeOrReason(text), sizeOrReason(text, "windows-x64")]).toEqual([12, 16]);
});

test("a host's bare float3 is CUDA's only with a CUDA header", () => {
  expect(builtinType("float3", "c++", [], () => false)).toBeUndefined();
  const type = builtinType("float3", "c++", [], (macro) => macro === "<cuda>");
  expect(type && measure(type, "linux-x64")).toMatchObject({ size: 12, align: 4 });
});

test("vendored SDK headers yield to the tables, and a project's own do not", () => {
  expect(
    ["CL/cl.h", "CL/cl_gl_ext.h", "..\\ext\\CL\\cl_platform.h", "glm/vec3.hpp", "stdint.h"].every(isBuiltinHeader),
  ).toBe(true);
  expect(["opencl.h", "OpenCL/cl_types.h", "CL/cl_globals.h", "OpenCL/common.h", "math.h"].some(isBuiltinHeader)).toBe(
    false,
  );
});
