import { describe, expect, test } from "vitest";
import { explainDifference } from "../../server/src/layout/comparison/explain";
import { comparePair, isPaddingName } from "../../server/src/layout/comparison/pair";
import { twins } from "../support/twins";

const withVec3 = (members: string) => `struct Vec3 { float x, y, z; }; struct S { ${members} };`;
const onLinux = (device: string, host: string) => comparePair(twins(device, host, ["linux-x64"])).hosts[0];

describe("twins agree", () => {
  test.each([
    ["scalars over a vector", "float4 p; int n[4];", "float x, y, z, w; int n[4];"],
    ["a triple and a spare float", "float3 a, b;", withVec3("Vec3 a; float unused0; Vec3 b; float unused1;")],
    ["a host value in the spare lane", "float3 a;", withVec3("Vec3 a; float radius;")],
    ["three lanes and a scalar for four", "float4 a, b;", withVec3("Vec3 a; float mass; Vec3 b; float pad;")],
    ["four lanes for three", "float3 a[3];", "float a[12];"],
    [
      "named padding of other names and types",
      "int a; int pad[3]; float4 b;",
      "int a; char _reserved[12]; cl_float4 b;",
    ],
    ["named padding against a gap", "char a; int b;", "char a; short padding; int b;"],
    ["bytes over anything", "float a; int b;", "unsigned char raw[8];"],
    ["bytes packed into an integer", "uint rgba;", "unsigned char r, g, b, a;"],
    ["bit-fields within an integer", "uint flags; float f;", "unsigned a : 3, b : 4; float f;"],
    ["a half in an integer", "half h[2];", "cl_half h[2];"],
    ["either alternative of a union", "float f; int n;", "union { int bits; float value; }; int n;"],
    ["flat members against a nested struct", "float x, y, z; int n;", withVec3("Vec3 p; int n;")],
    ["inherited members", "int a, b;", "struct B { int a; }; struct S : B { int b; };"],
    ["members that one side numbers from 1", "float4 v0, v1, v2; int n;", "cl_float4 v1, v2, v3; int n;"],
    ["a matrix as columns", "float4 m[4];", "glm::mat4 m;"],
    ["a flexible array", "int n; float data[];", "int n; float data[];"],
    ["huge arrays of other shapes", "float4 a[1000000000];", withVec3("struct { Vec3 v; float w; } b[1000000000];")],
  ])("%s", (_, device, host) => {
    const { verdict, details } = onLinux(device, host);
    expect([verdict, details?.misreadings[0]]).toEqual(["agrees", undefined]);
  });
});

describe("the first difference", () => {
  test.each([
    ["float a; float4 b;", "float a; float b[4];", "b", "offset", "alignment"],
    ["float a; float4 b;", "float p; float q[4];", "b", "offset", "alignment"],
    ["float a; float4 b;", "float p; float q[4]; float pad[3];", "b", "offset", "alignment"],
    ["float a; float4 ray_dir;", "float a; float m_rayDir[4];", "ray_dir", "offset", "alignment"],
    ["float3 a, b;", withVec3("Vec3 a, b;"), "b", "offset", "three-lanes"],
    ["float4 a, b;", withVec3("Vec3 a, b;"), "a", "width", "other-type"],
    ["float3 a[8];", withVec3("Vec3 a[8];"), "a", "width", "three-lanes"],
    ["float3 a;", withVec3("Vec3 a;"), undefined, "size", "three-lanes"],
    ["int a[4]; int b;", "int a[6]; int b;", "a", "width", "array-length"],
    ["bool a; int b;", "cl_bool a; int b;", "a", "width", "scalar-width"],
    ["int a; double b;", "int a; float b;", "b", "offset", "scalar-width"],
    ["char a; int b;", "#pragma pack(1)\nstruct S { char a; int b; };", "b", "offset", "packing"],
    ["char a; int b;", "int b; char a;", "a", "offset", "order"],
    ["float a, b;", "float b, a;", "a", "swap", "order"],
    ["int a, b, c;", "int a, c;", "c", "offset", "extra-member"],
    ["int v0, v1, v2;", "int v1, v2;", "v1", "offset", "extra-member"],
    ["int a, b;", "int a;", "b", "missing", "extra-member"],
    ["int a;", "int a, b;", undefined, "size", "extra-member"],
    ["double a;", "float p, q;", "a", "bytes", "other-type"],
    ["int a;", "struct S { virtual ~S(); int a; };", "a", "offset", "vtable"],
    ["uchar a, b;", "unsigned char a : 7, b : 4;", "a", "width", "bit-field"],
    ["int a; char b, c;", "struct B { int a; char b; }; struct S : B { char c; };", "c", "offset", "base-class"],
  ])("of {%s} and {%s}", (device, host, member, kind, cause) => {
    const { first } = onLinux(device, host);
    expect([first?.difference.member?.field.name, first?.difference.kind, first?.cause.kind]).toEqual([
      member,
      kind,
      cause,
    ]);
  });

  test("is followed into nested structs", () => {
    const outer = (inner: string) => `struct In { ${inner} }; struct S { long first; struct In rest[2]; };`;
    const { difference } = onLinux(outer("char a; int b;"), outer("int b; char a;")).first!;
    expect(explainDifference(difference, "on linux-x64")).toBe(
      "`rest[0].a` is at byte 8 in the kernel but at byte 12 on linux-x64, because the host declares `b` before it.",
    );
  });
});

test("each host has its own verdict", () => {
  const host = "#ifdef __APPLE__\n#define T Missing\n#else\n#define T long\n#endif\nstruct S { T n; };";
  expect(comparePair(twins("long n;", host))).toMatchObject({
    agreesOn: ["linux-x64"],
    unknownOn: ["macos-arm64"],
    differsOn: ["windows-x64"],
  });
});

test("structs in matching members are twins, even if the structs around them are unknown", () => {
  for (const extra of ["", "Missing m;"]) {
    const device = "struct A { int n; }; struct S { struct A one; struct A many[2]; };";
    const { nested } = comparePair(twins(device, `struct B { int n; }; struct S { B one; B many[2]; ${extra} };`));
    expect(nested.map(({ device, host, isInArray }) => [device.name, host.name, isInArray])).toEqual([
      ["A", "B", false],
      ["A", "B", true],
    ]);
    expect(nested[0].readings.map(({ record }) => record.kind)).toEqual(["record", "record", "record"]);
  }
});

test("exponentially nested structs are compared without unrolling, whether or not their names match", () => {
  const tower = (names: string) => {
    const floors = Array.from({ length: 35 }, (_, n) => `struct T${n + 1} { struct T${n} ${names}; };`);
    return `struct T0 { int ${names}; }; ${floors.join(" ")} struct S { struct T35 ${names}; };`;
  };
  expect(onLinux(tower("a, b"), tower("a, b")).verdict).toBe("agrees");
  expect(onLinux(tower("a, b"), tower("p, q")).verdict).toBe("agrees");
});

test("a vector of the other kind is found after a like one that has one such lane fewer", () => {
  const device = "struct V { float4 v; }; struct S { struct V first, second; };";
  const { details } = onLinux(device, "float a; int b, c, d; int e, f, g, h;");
  expect(details?.misreadings[0]?.member.field.name).toBe("second");
});

test("padding is known by its name", () => {
  const padding = ["pad", "pad0", "_pad_1", "m_padding", "mPad", "unused2", "__reserved", "tail_pad", "alignPad", "_"];
  expect(padding.filter((name) => !isPaddingName(name))).toEqual([]);
  expect(["paddle", "keypad", "pad_w", "ipad", "aligned_count", "spares"].filter(isPaddingName)).toEqual([]);
});

describe("a struct with a member of unknown size", () => {
  test.each([
    ["on the host", "long id; float3 p;", "int id; Unseen p;", "id"],
    ["in the kernel", "int a; float4 b; Unseen c;", "int a; float b[4]; float c;", "b"],
    ["of unknown length", "char a; int b; int c[N];", "short a; int b; int c[N];", "a"],
  ])("%s differs if an earlier member does", (_, device, host, member) => {
    const { verdict, first, layout } = onLinux(device, host);
    expect([verdict, first?.difference.member?.field.name]).toEqual(["differs", member]);
    expect(layout.kind === "known" && layout.isPartial).toBeFalsy();
  });

  test.each([
    ["the earlier members agree", "int a; float3 p; long z;", "int a; Unseen p; int z;"],
    ["the earlier members have other names", "int a; int b; float3 p;", "int c; Unseen p;"],
    ["a fourth lane may follow", "float4 a; int n;", "float a[3]; Unseen w; int n;"],
    ["a vtable pointer comes first", "long v; int a; float3 p;", "virtual void f(); int a; Unseen p;"],
  ])("is unknown if %s", (_, device, host) => {
    expect(onLinux(device, host)).toMatchObject({ verdict: "unknown", problem: { missing: { name: "Unseen" } } });
  });

  test("still shows an earlier integer that is read as a float", () => {
    const { verdict, details } = onLinux("float a; float3 p;", "int a; Unseen p;");
    expect([verdict, details?.misreadings[0]?.kind]).toEqual(["unknown", "integer-as-float"]);
  });
});

test("a kernel's undefined `cl_float3` and `uint32_t` have their one meaning", () => {
  expect(onLinux("uint32_t n; cl_float3 p;", "unsigned n; cl_float3 p;").verdict).toBe("agrees");
  expect(onLinux("typedef uchar uint32_t; struct S { uint32_t n; };", "unsigned n;").verdict).toBe("differs");
});

test("DirectXMath without intrinsics does not align its vectors", () => {
  const host = "struct S { float a; DirectX::XMVECTOR b; };";
  expect(onLinux("float a; float4 b;", host).verdict).toBe("agrees");
  expect(onLinux("float a; float4 b;", `#define _XM_NO_INTRINSICS_\n${host}`).verdict).toBe("differs");
});

test("a kernel's last member may lack its semicolon", () => {
  expect(onLinux("int a; int b", "int a; int b;").verdict).toBe("agrees");
});
