import { describe, expect, test } from "vitest";
import { readUnit } from "../../server/src/languages/c/standalone";
import type { Pair } from "../../server/src/model/pair";
import { textAt } from "../../server/src/base/source";
import { comparePair } from "../../server/src/layout/comparison/pair";
import { pairFindings as findingsWith, unpairedFindings } from "../../server/src/engine/struct-findings";
import { generateStructs } from "../support/struct-generator";
import { structS, twins } from "../support/twins";
import { openWorkspace } from "../support/workspace";

const pairFindings = (pair: Pair) =>
  findingsWith(pair, {
    usesSvm: () => false,
    sizeMatters: ({ isInArray }) => isInArray === true,
    isUnread: () => false,
    isCounted: () => false,
    memberUse: () => "read",
  });

const summary = (pair: Pair) =>
  pairFindings(pair).map(({ severity, rule, field }) => [severity, rule, field].filter(Boolean).join(" "));

describe("layout-mismatch", () => {
  test("gives the effect, the cause and the remedy, on both twins", () => {
    const [finding] = pairFindings(
      twins("float a; float3 origin, up, right;", "float a; cl_float3 origin, up, right;"),
    );
    expect(finding).toMatchObject({ severity: "warning", struct: "S", field: "origin", targets: ["windows-x64"] });
    expect(finding.message).toBe(
      "`origin` is at byte 16 in the kernel but at byte 4 on windows-x64, because MSVC aligns `cl_float3` to 4 bytes. " +
        "The 2 members after it move too. Align the host's member with `alignas(16)`, or pad it.",
    );
    const places = [finding.place, ...finding.related.filter(({ isTwin }) => isTwin).map(({ place }) => place)];
    expect(places.map((place) => `${place.source.path} ${textAt(place)}`)).toEqual([
      "/kernel.cl origin",
      "/host.cpp origin",
    ]);
  });

  test("blames the width of `long`, not the alignment that follows from it", () => {
    expect(pairFindings(twins("int a; long b;", "int a; long b;"))[0].message).toContain(
      "`long` has only 32 bits there. Use `cl_long`",
    );
  });

  test.each([
    [
      "float3 pos; float mass;",
      "float x, y, z, mass;",
      "`float3` takes 16 bytes, as four lanes do, and the host has only `x`, `y` and `z`",
    ],
    ["float x, y, z, mass;", "cl_float3 pos; float mass;", "the kernel has only `x`, `y` and `z`"],
    ["int id; float4 c;", "int id; float r, g, b, a;", "to byte 16, while the host goes on with `r` at byte 4"],
    ["union { int i; long l; } u; int n;", "union { int i; long l; } u; int n;", "the two unions differ"],
  ])("explains %s against %s", (device, host, words) => {
    expect(pairFindings(twins(device, host))[0].message).toContain(words);
  });

  test("tells hosts apart that differ in different ways", () => {
    const [finding] = pairFindings(twins("long a; float4 b;", "long a; float b[4];"));
    expect(finding).toMatchObject({ severity: "error", field: "a" });
    expect(finding.message).toMatch(/^`a` is 8 bytes .* on windows-x64, .* at byte 8 on linux-x64 and macos-arm64\./);
  });

  test("tail padding matters only where the size does", () => {
    const [device, host] = ["float4 a; float b;", "float a[4]; float b;"];
    expect(summary(twins(device, host))).toEqual(["error layout-mismatch"]);
    expect(summary(twins(device, host, undefined, false))).toEqual(["info layout-mismatch"]);
  });

  test("a member past the host's end is misread even in a single struct", () => {
    expect(summary(twins("int a, b;", "int a;", undefined, false))).toEqual(["error layout-mismatch b"]);
  });

  test("a struct that is not shared gets nothing", () => {
    expect(summary({ ...twins("int a;", "char a;"), sharing: undefined })).toEqual([]);
  });
});

test.each([
  ["float a, b;", "float a; int b;", ["error field-mismatch b"]],
  ["int4 a;", "float x, y, z, w;", ["error field-mismatch a"]],
  ["float a, b;", "float b, a;", ["error field-mismatch a"]],
  ["int a; float b;", "float b; int a;", ["error field-mismatch a"]],
  ["double a; int b, c;", "double a; int b;", ["warning field-mismatch c"]],
  ["float4 a;", "float x, y, z; int id;", []],
  ["float x, y, z; int id;", "cl_float4 a;", []],
  ["int a;", "unsigned a;", []],
  ["__global float *p;", "float *p;", ["warning nonportable-field p"]],
  ["__global float *p;", "cl_mem p;", ["warning nonportable-field p"]],
  ["__global float *p; int n;", "std::vector<float> p; int n;", ["warning nonportable-field p"]],
  ["long id; long pad;", "cl_long id; void *owner;", ["info nonportable-field owner"]],
  ["uint flags;", "unsigned a : 1, b : 2;", ["warning nonportable-field a"]],
  ["uchar a, b;", "unsigned char a : 1, b : 2;", ["error layout-mismatch a"]],
  ["long a;", "struct S { virtual ~S(); cl_long a; };", ["error layout-mismatch a"]],
  ["long pad, a;", "struct S { virtual ~S(); cl_long a; };", ["warning nonportable-field"]],
  ["bool a;", "bool a;", ["info nonportable-field a"]],
  ["bool a;", "cl_bool a;", ["error layout-mismatch a"]],
  ["ulong a, b;", "size_t a, b;", ["info nonportable-field a", "info nonportable-field b"]],
  ["char a; int b; char c;", "char a; int b; char c;", ["hint wasted-padding"]],
  ["char a; int b;", "char a; int b;", []],
  ["char a, pad[3]; int b; char c; long d; char e;", "char a, pad[3]; int b; char c; cl_long d; char e;", []],
])("{%s} and {%s} give one finding for each fault", (device, host, expected) => {
  expect(summary(twins(device, host))).toEqual(expected);
});

test("a pointer is no alarm while the project allocates shared virtual memory", async () => {
  const workspace = await openWorkspace({
    "list.cl":
      "typedef struct Node { __global struct Node *next; } Node; __kernel void walk(__global Node *head) { head->next = head->next->next; }",
    "list.h": "typedef struct Node { struct Node *next; } Node;",
  });
  expect(workspace.findings()).toMatchObject([{ rule: "nonportable-field", severity: "warning" }]);
  await workspace.write("main.c", "void *make(cl_context context) { return clSVMAlloc(context, 0, 64, 0); }");
  expect(workspace.findings()).toMatchObject([{ rule: "nonportable-field", severity: "info" }]);
});

describe("not-checked", () => {
  test.each([
    ["int a[N];", "int a[4];", /For the kernel, `N` is not defined.*`defines`/],
    ["float3 a;", "Vec3 a;", /For the host, .*`Vec3`.*`includePaths`.*`prelude`/],
  ])("says what is missing from {%s} or {%s}", (device, host, message) => {
    expect(pairFindings(twins(device, host))).toMatchObject([
      { rule: "not-checked", severity: "info", message: expect.stringMatching(message) },
    ]);
  });

  test("points at rival twins", () => {
    const { device, deviceTarget } = twins("int a;", "int a;");
    const rivals = ["int a;", "char a;"].map((text) => structS(text, "c++", "linux-x64"));
    const [finding] = unpairedFindings({
      device,
      deviceTarget,
      rivals,
      sharing: { isDirect: true },
    });
    expect(finding.message).toMatch(/2 host structs .*`pairs`/);
    expect(finding.related.map(({ place }) => place)).toEqual(rivals.map(({ place }) => place));
  });
});

test("any two structs get a whole message, and agree only if their sizes and shared names do", () => {
  const recordsOf = (language: "opencl" | "c++", target: "opencl64" | "windows-x64", seed: number) =>
    readUnit({ "/a": generateStructs(language, seed, 25).text }, "/a", language, target).parts.flatMap(
      (part) => part.records,
    );
  const model = twins("int a;", "int a;");
  let differing = 0;
  for (let seed = 1; seed <= 2; seed++) {
    const hosts = recordsOf("c++", "windows-x64", seed);
    for (const device of recordsOf("opencl", "opencl64", seed)) {
      for (const host of hosts) {
        const pair: Pair = { ...model, device, host, readings: [{ target: "windows-x64", record: host }] };
        for (const { message } of pairFindings(pair))
          expect(message).not.toMatch(/undefined|NaN|Infinity|``|-\d+ bytes/);
        const { verdict, details } = comparePair(pair).hosts[0];
        if (verdict === "differs") differing++;
        if (verdict !== "agrees" || !details) continue;
        expect(details.host.size).toBe(details.device.size);
        for (const [member, hostMember] of details.counterparts) expect(hostMember.offset).toBe(member.offset);
      }
    }
  }
  expect(differing).toBeGreaterThan(500);
});

describe("host declarations", () => {
  const device = "typedef struct { int when; float4 c; } S; __kernel void run(__global S *s) { s[1] = s[0]; }";
  const alarmsFor = async (host: string) => (await openWorkspace({ "k.cl": device, "main.cpp": host })).alarms();

  test("a virtual base is a hidden pointer", async () => {
    const alarms = await alarmsFor("struct B { }; struct S : virtual B { int when; cl_float4 c; };");
    expect(alarms).toMatchObject([{ rule: "nonportable-field", message: expect.stringContaining("a virtual base") }]);
    const findings = pairFindings(twins("int a;", "struct B {}; struct S : virtual B { int a; };"));
    expect(findings.find(({ rule }) => rule === "not-checked")?.message).toContain("`B` is a virtual base");
  });

  test("`time_t` has 8 bytes on 64-bit hosts", async () => {
    const alarms = await alarmsFor("struct S { time_t when; alignas(16) cl_float4 c; };");
    expect(alarms).toMatchObject([{ rule: "layout-mismatch", field: "when", severity: "error" }]);
  });

  test.each([
    ["true", ["when"]],
    ["false", []],
  ])("`std::conditional_t` chooses by %s", async (isWide, fields) => {
    const alarms = await alarmsFor(`constexpr bool isWide = ${isWide};
      struct S { std::conditional_t<isWide, int64_t, int> when; alignas(16) cl_float4 c; };`);
    expect(alarms.map(({ field }) => field)).toEqual(fields);
  });

  test("an unnamed struct is the twin of the parameter that it is bound to", async () => {
    const alarms = await alarmsFor(`void run(cl_context ctx, cl_program program) {
      struct { int when; float c[4]; } value = { 1 };
      cl_mem buffer = clCreateBuffer(ctx, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
      clSetKernelArg(clCreateKernel(program, "run", NULL), 0, sizeof buffer, &buffer);
    }`);
    expect(alarms).toMatchObject([{ rule: "layout-mismatch", field: "c", severity: "error" }]);
  });
});
