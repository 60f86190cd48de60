import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { startTreeSitter } from "../../server/src/languages/parsing/tree-sitter";
import { expectAlarm, kernel } from "../memory/support";
import { openWorkspace } from "../support/workspace";
import { ownLayouts, randomStructs, recorded } from "./random-structs";
import { inOcl, inOpenCl3 } from "./support";

beforeAll(startTreeSitter);

test("layouts agree with rustc's recorded answers", () => {
  const answers = readFileSync(recorded.file, "utf8").trim().split(/\r?\n/);
  const own = ownLayouts(randomStructs(recorded.seed, recorded.count), "linux-x64");
  expect(own.filter(Boolean).length).toBeGreaterThan(100);
  expect(own.map((layout, at) => layout?.join(" ") ?? answers[at])).toEqual(answers);
});

const device = (members: string) => kernel("__global S *all", "all[i].a = 1;", `typedef struct { ${members} } S;`);
const bound = (top: string) =>
  inOcl('let b = pq.create_buffer::<S>()?; pq.kernel_builder("step").arg(&b).build()?;', top);

async function outcome(members: string, top: string, others = {}) {
  const workspace = await openWorkspace({ ...device(members), ...bound(top), ...others });
  return workspace.findings().flatMap(({ rule, severity }) => (rule === "wasted-padding" ? [] : `${severity} ${rule}`));
}

// The sizes and alignments are those of the crates' sources, compiled by rustc.
test.each([
  ["Float3", "float3", "error layout-mismatch"],
  ["Uint8", "struct { char s[8]; }"],
  ["glam::Vec3A", "float3"],
  ["glam::Quat", "float4"],
  ["glam::Mat4", "float16", "error layout-mismatch"],
  ["glam::Vec2", "float2", "error layout-mismatch"],
  ["nalgebra::Point3<f32>", "struct { float x, y, z; }"],
  ["other::Vec3", "float3", "info not-checked"],
  ["Vec<f32>", "float", "warning nonportable-field"],
  ["(f32, u8)", "float2", "info not-checked"],
])("a %s after a float, against %s", async (type, member, expected?) => {
  expect(await outcome(`float a; ${member} v;`, `#[repr(C)] struct S { a: f32, v: ${type} }`)).toEqual(
    expected ? [expected] : [],
  );
});

test("without `repr(C)`, it is a warning if rustc may move a field, and else the fields are still compared", async () => {
  expect(await outcome("uchar a; float b;", "struct S { a: u8, b: f32 }")).toEqual(["warning nonportable-field"]);
  expect(await outcome("float a; float b;", "struct S { a: f32, b: f32 }")).toEqual(["info nonportable-field"]);
  expect(await outcome("float a; double b;", "struct S { a: f32, b: f32 }")).toContain("error layout-mismatch");
});

test("a struct without `repr(C)` that is bound by value is a twin too", async () => {
  const host = inOpenCl3("k.set_arg(0, &Other { a: 1, b: 2.0 })?;", "struct Other { a: u8, b: f32 }");
  await expectAlarm(
    { ...kernel("S s", "float x = s.b;", "typedef struct { uchar a; float b; } S;"), ...host },
    "nonportable-field",
  );
});

test("a namesake that never leaves the host raises no alarm", async () => {
  const workspace = await openWorkspace({
    ...device("uchar a; float b;"),
    ...inOcl('pq.kernel_builder("step").arg(&pq.create_buffer::<u8>()?).build()?;', "struct S { a: u8, b: f32 }"),
  });
  expect(workspace.findings().map(({ severity, rule }) => `${severity} ${rule}`)).toContain("info not-checked");
  expect(workspace.alarms()).toEqual([]);
});

test("a layout that depends on the build is not given", async () => {
  expect(await outcome("float a;", '#[repr(C)] struct S { a: f32, #[cfg(feature = "b")] b: f32 }')).toEqual([
    "info not-checked",
  ]);
  const manifest = { "Cargo.toml": '[dependencies]\nglam = { version = "0.30", features = ["scalar-math"] }\n' };
  expect(await outcome("float a; float4 v;", "#[repr(C)] struct S { a: f32, v: glam::Vec4 }", manifest)).toEqual([
    "info not-checked",
  ]);
});

test("a length from another crate of the workspace is followed, and so is an edit to it", async () => {
  const workspace = await openWorkspace({
    ...device("float a; uint v[4];"),
    ...bound("use sizes::limits::*; #[repr(C)] struct S { a: f32, v: [u32; LANES] }"),
    "Cargo.toml": '[dependencies]\nsizes = { path = "crates/sizes" }\n',
    "crates/sizes/src/lib.rs": "pub mod limits;",
    "crates/sizes/src/limits.rs": "pub const LANES: usize = 4;",
  });
  expect([workspace.alarms(), workspace.verdicts()]).toEqual([[], { step: "checked" }]);
  await workspace.write("crates/sizes/src/limits.rs", "\uFEFFpub const LANES: usize = 3;\r\n");
  expect(workspace.alarms().map(({ rule }) => rule)).toEqual(["layout-mismatch"]);
  expect(workspace.pointAt("src/main.rs", "S {")).toBeDefined();
});
