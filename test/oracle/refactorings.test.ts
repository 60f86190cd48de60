// Generated twins and assertions, checked by clang and numpy.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { hostTargets } from "../../server/src/model/targets";
import { host, kernel } from "../fixes/scenarios";
import { compileErrors, evaluate } from "../support/clang";
import { edited, refactoringsAt } from "../support/fixes";

const inner =
  "typedef struct { char c; double2 d; } Inner;\ntypedef struct __attribute__((packed)) { char c; float4 v; } Tight;\n";
const questions = ["sizeof(S)", "__builtin_offsetof(S, b)", "__builtin_offsetof(S, z)"];

test.each([
  "bool a; float3 b; long n; Inner inner[2]; size_t count; uchar3 z;",
  "short a; union { int b; float8 wide; }; struct { char x; int2 y; } pair; int z __attribute__((aligned(64)));",
  "char a; Tight b; float4 z;",
])("the host twins of { %s }", async (members) => {
  const files = { "k.cl": kernel(members, "", inner) };
  const expected = evaluate({ files, root: "k.cl", target: "opencl64" }, questions);
  const twins = (await refactoringsAt(files, "k.cl", "S;")).map((fix) => fix.withNewFile?.text ?? "");
  const [[c, cpp], numpy] = [twins, twins.find((text) => text.includes("numpy"))];
  for (const target of hostTargets)
    expect(evaluate({ files: { "s.h": c }, root: "s.h", target }, questions), target).toEqual(expected);
  expect(evaluate({ files: { "s.hpp": cpp }, root: "s.hpp", target: "windows-x64" }, questions)).toEqual(expected);
  const script = `${numpy}\nprint([S.itemsize, S.fields["b"][1], S.fields["z"][1]])`;
  expect(JSON.parse(execFileSync(process.env.PYTHON ?? "python3", ["-c", script], { encoding: "utf8" }))).toEqual(
    expected,
  );
});

test.each([
  host("cl_float a; cl_float3 b; long n; bool z;"),
  "struct Base { short a; };\nstruct Vec3 { float x, y, z; };\ntypedef struct : Base { Vec3 b; alignas(32) double z[3]; } S;\n",
  host("char a; cl_float4 b; double z;", "#pragma pack(pop)\n", "#include <CL/cl_platform.h>\n#pragma pack(push, 1)\n"),
])("the kernel twin of %s", async (text) => {
  const files = { "main.cpp": text };
  const [{ withNewFile }] = await refactoringsAt(files, "main.cpp", "S;");
  const after = { ...edited(files, withNewFile?.edits ?? []), "k.cl": withNewFile?.text ?? "" };
  const expected = evaluate({ files: after, root: "k.cl", target: "opencl64" }, questions);
  for (const target of ["linux-x64", "macos-arm64", "windows-x64"] as const) {
    expect(evaluate({ files: after, root: "main.cpp", target }, questions), target).toEqual(expected);
  }
});

const header = "#pragma once\nstruct S { int n; float x; };\n";
const usesStruct = "__kernel void run(__global struct S *s) { s[1].n = 0; }\n";

test.each<[string, Record<string, string>, string]>([
  ["C", { "k.cl": header + usesStruct, "main.c": header }, "main.c"],
  ["C++", { "k.cl": header + usesStruct, "main.cpp": `namespace app {\n${header}}\n` }, "main.cpp"],
  [
    "a shared header",
    { "s.h": header, "k.cl": `#include "s.h"\n${usesStruct}`, "main.c": '#include "s.h"\n' },
    "main.c",
  ],
])("assertions in %s compile until a member changes", async (_, files, root) => {
  const fix = (await refactoringsAt(files, "s.h" in files ? "s.h" : "k.cl", "S {")).at(-1);
  const after = edited(files, fix?.edits ?? []);
  const broken = Object.fromEntries(
    Object.entries(after).map(([path, text]) => [path, text.replace("int n;", "char n[6];")]),
  );
  for (const side of [
    { root: "k.cl", target: "opencl64" },
    { root, target: "windows-x64" },
  ] as const) {
    expect(compileErrors({ files: after, ...side })).toEqual([]);
    expect(compileErrors({ files: broken, ...side }).join()).toContain("x must be at byte 4");
  }
});
