import { expect, it } from "vitest";
import { openWorkspace, pathOf } from "../support/workspace";

const files = {
  "k.cl": `typedef struct lens { float gap; union { float3 from; int raw; }; } Lens;
typedef Lens Optic;
__kernel void run(__global struct lens *all) { Lens one = all[0]; one.gap = 1; }`,
  "main.cpp": `struct Lens { cl_float gap; cl_float3 from; };
struct Rig { Lens left; };
void aim(Lens &lens) { lens.from.x = 0; }`,
};

it.each([
  ["k.cl", "lens {", "Lens", undefined],
  ["k.cl", "Lens;", "Lens", undefined],
  ["k.cl", "gap;", "Lens", "gap"],
  ["k.cl", "from;", "Lens", "from"],
  ["k.cl", "Optic", "Lens", undefined],
  ["k.cl", "lens *all", "Lens", undefined],
  ["k.cl", "Lens one", "Lens", undefined],
  ["k.cl", "gap = 1", "Lens", "gap"],
  ["main.cpp", "Lens {", "Lens", undefined],
  ["main.cpp", "Lens left", "Lens", undefined],
  ["main.cpp", "Lens &lens", "Lens", undefined],
  ["main.cpp", "from.x", "Lens", "from"],
])("%s at `%s` shows both twins", async (file, needle, name, field) => {
  const pointed = (await openWorkspace(files)).pointAt(file, needle);
  expect([pointed?.view.record.name, pointed?.field?.name]).toEqual([name, field]);
  expect(pointed?.view.layouts.map(({ target }) => target)).toEqual([
    "opencl64",
    "linux-x64",
    "macos-arm64",
    "windows-x64",
  ]);
});

it("shows a struct without a twin on its own side, and nothing for other words", async () => {
  const workspace = await openWorkspace(files);
  expect(workspace.pointAt("main.cpp", "Rig")?.view.layouts.map(({ side }) => side)).toEqual(["host", "host", "host"]);
  expect(workspace.pointAt("k.cl", "run")).toBeUndefined();
});

it("a provisional answer claims nothing that the host could change", async () => {
  const kernel =
    "#ifndef N\n#define N 2\n#endif\ntypedef struct { int a[N]; } Sized;\ntypedef struct { int b; } Plain;";
  const workspace = await openWorkspace({ "k.cl": kernel });
  const glance = (name: string) => workspace.service.provisionalLayoutAt(pathOf("k.cl"), kernel.indexOf(name))?.view;
  expect(glance("Plain")).toMatchObject({ isProvisional: true, layouts: [{ layout: { size: 4 } }] });
  expect(glance("Sized")?.layouts).toMatchObject([{ layout: { kind: "unknown" } }]);
  expect(workspace.pointAt("k.cl", "Sized")?.view.layouts).toMatchObject([{ layout: { size: 8 } }]);
});
