import { expect, it } from "vitest";
import { isAboutCode, openWorkspace, pathOf } from "../support/workspace";

const kernel = (name: string) => `typedef struct { float gap; float3 from; } ${name};
__kernel void run_${name}(__global ${name} *all, float x) {
  printf("%d", x);
  printf("%d", x); // opencl-layout-ignore printf-format
}`;

it("a scan gives an open kernel's own findings before it has paired any struct, and the report keeps them", async () => {
  const files = { "a.cl": kernel("A"), "b.cl": kernel("B"), "b.h": "typedef struct { float gap, from[3]; } B;" };
  const { service } = await openWorkspace(files);
  await service.setOpenText(pathOf("b.cl"), files["b.cl"]);
  const early = [];
  for (const { earlyFindings, done, total } of service.scan())
    if (earlyFindings && done < total / 2) early.push(...earlyFindings());
  expect(early).toMatchObject([{ rule: "printf-format", place: { source: { path: pathOf("b.cl") } } }]);
  const inOpenFile = service
    .check()
    .findings.filter(isAboutCode)
    .filter(({ place }) => place.source.path === pathOf("b.cl"));
  expect(inOpenFile).toEqual([expect.objectContaining({ rule: "layout-mismatch" }), ...early]);
});
