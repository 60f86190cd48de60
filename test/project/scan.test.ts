import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";

import { DeviceReader } from "../../server/src/builds/device-reader";
import { HostReader } from "../../server/src/builds/host-reader";
import { Carriers } from "../../server/src/facts/constants/carriers";
import { Scheduler } from "../../server/src/trace";
import { effort, seed } from "../robustness/edits";
import { describeFinding, openWorkspace, pathOf, root } from "../support/workspace";

/** What a first scan shows before it has traced any call, what it had read by then, and its report. */
async function firstScan(files: Record<string, string>, open: string) {
  const { service } = await openWorkspace(files);
  await service.setOpenText(pathOf(open), files[open]);
  const traces = vi.spyOn(Scheduler.prototype, "trace");
  const kernels = vi.spyOn(DeviceReader.prototype, "openAlone");
  const hosts = vi.spyOn(HostReader.prototype, "open");
  let [early, read] = [[], []];
  for (const { earlyFindings } of service.scan()) {
    if (!earlyFindings) continue;
    early = earlyFindings().map(describeFinding);
    const paths = [...kernels.mock.calls.map(([{ path }]) => path), ...hosts.mock.calls.map(([path]) => path)];
    read = [...new Set(paths)].map((path) => path.slice(root.length + 1)).sort();
    expect(traces).not.toHaveBeenCalled();
  }
  vi.restoreAllMocks();
  const report = service.report().findings.map(describeFinding);
  expect(report).toEqual(expect.arrayContaining(early));
  return { rules: early.map(({ rule }) => rule), read, report };
}

const onDevice = "typedef struct { float gap; float3 from; } Ray;\n";
const kernel = (name: string, body = "") => `__kernel void ${name}(__global Ray *all) { all[1].gap = 0; ${body} }\n`;
const struct = (name: string, members: string) => `typedef struct { ${members} } ${name};\n`;
const members = {
  differs: "float gap, from[3];",
  agrees: "float gap, pad[3], from[4];",
  agreesByOtherNames: "float a, pad[3], b[4];",
  unrelated: "int count;",
};
const binder = (type: string) => `void bind(cl_kernel k, cl_context c, ${type} *items) {
  cl_mem buffer = clCreateBuffer(c, CL_MEM_COPY_HOST_PTR, 9 * sizeof(${type}), items, 0);
  clSetKernelArg(k, 0, sizeof buffer, &buffer);
}\n`;
const loader = (before: string, sized: string) => `#include <CL/cl.h>
${before}
const char *file = "cast.cl";
const int bytes = sizeof(${sized});
void start(cl_program p, cl_context c) { bind(clCreateKernel(p, "cast", 0), c, 0); }\n`;
const bystanders = {
  "other.cl": "typedef struct { int n; } Cell;\n__kernel void count(__global Cell *all) {}",
  "other.c": "typedef struct { int n; } Cell;",
};
const program = {
  "cast.cl": onDevice + kernel("cast"),
  "ray.h": struct("Ray", members.differs),
  "main.c": loader(`#include "ray.h"\n${binder("Ray")}`, "Ray"),
  ...bystanders,
};

describe("before any call is traced, a first scan shows", () => {
  it("an open kernel's own findings, less those that are suppressed", async () => {
    const calls = 'printf("%d", 1.f);\nprintf("%d", 1.f); // opencl-layout-ignore printf-format\n';
    const files = { "a.cl": onDevice + kernel("a", calls), "b.cl": onDevice + kernel("b", calls) };
    expect((await firstScan(files, "b.cl")).rules).toEqual(["printf-format"]);
  });

  it.each(["cast.cl", "ray.h", "main.c"])("a twin that the loader transfers, with %s open", async (open) => {
    expect(await firstScan(program, open)).toMatchObject({ rules: ["layout-mismatch"], read: ["cast.cl", "main.c"] });
  });

  it("a transferred struct that both sides read", async () => {
    const files = {
      ...program,
      "cast.cl": `#include "ray.h"\n${kernel("cast")}`,
      "ray.h": `#ifndef __OPENCL_VERSION__\n${struct("float3", "float x, y, z;")}#endif\n${onDevice}`,
    };
    expect((await firstScan(files, "ray.h")).rules).toEqual(["layout-mismatch"]);
  });

  it("the twin in a file that picks the kernel by its number", async () => {
    const files = {
      "k00500.cl": onDevice + kernel("k00500"),
      "mode_00500.c": `#define KERNEL 500\n${struct("Ray", members.differs)}`,
      "main.c": '#include <CL/cl.h>\nvoid load(char *to, int n) { sprintf(to, "k%05d.cl", n); clFinish(0); }',
      ...bystanders,
    };
    const { rules, read } = await firstScan(files, "k00500.cl");
    expect([rules, read]).toEqual([["layout-mismatch"], ["k00500.cl", "mode_00500.c"]]);
  });

  it("no twin that has only its name to go by", async () => {
    const { rules, report } = await firstScan({ ...program, "main.c": "" }, "cast.cl");
    expect([rules, report.map(({ rule }) => rule)]).toEqual([[], expect.arrayContaining(["layout-mismatch"])]);
  });

  it("no namesake that a binding will show to stay on the host", async () => {
    const before = `#include "ray.h"\n${struct("Beam", members.agreesByOtherNames)}${binder("Beam")}`;
    const { rules, report } = await firstScan({ ...program, "main.c": loader(before, "Ray") }, "cast.cl");
    expect([rules, report.filter(({ severity }) => severity !== "hint")]).toMatchObject([
      [],
      [{ rule: "not-checked" }],
    ]);
  });

  it("only what the report keeps, whatever other files declare and bind", async () => {
    const arrangement = fc.record({
      rival: fc.constantFrom("Beam", "GpuRay"),
      rivalMembers: fc.constantFrom(...Object.values(members)),
      isRivalSeen: fc.boolean(),
      isRivalBound: fc.boolean(),
      isRivalSized: fc.constantFrom(false, false, true),
      secondKernel: fc.constantFrom(
        "",
        onDevice + kernel("cast"),
        kernel("more"),
        `#include "cast.cl"\n${kernel("more")}`,
      ),
      config: fc.constantFrom("pairs", "notPairs", undefined, undefined),
      open: fc.constantFrom("cast.cl", "ray.h", "main.c"),
    });
    let shown = 0;
    const property = fc.asyncProperty(fc.noBias(arrangement), async (one) => {
      const seen = `#include "ray.h"\n${one.isRivalSeen ? '#include "rival.h"' : ""}`;
      const entry = { device: "Ray", host: one.config === "pairs" ? one.rival : "Ray" };
      const files = {
        ...program,
        "rival.h": struct(one.rival, one.rivalMembers),
        "main.c": loader(seen, one.isRivalSized ? one.rival : "Ray"),
        "bind.c": `#include <CL/cl.h>\n#include "ray.h"\n#include "rival.h"\n${binder(one.isRivalBound ? one.rival : "Ray")}`,
        "more.cl": one.secondKernel,
        "opencl-layout.json": JSON.stringify(one.config ? { [one.config]: [entry] } : {}),
      };
      shown += (await firstScan(files, one.open)).rules.length;
    });
    await fc.assert(property, { seed, numRuns: 20 * effort });
    expect(shown).toBeGreaterThan(2);
  });
});

it("a keystroke in a kernel reads no other unit, traces nothing, and works out constants and verdicts for itself alone", async () => {
  const own = (n: number) => `#define SOLID 1\n${struct(`Part${n}`, "int kind;")}`;
  const numbers = [0, 1, 2, 3, 4, 5];
  const files = Object.fromEntries(
    numbers.flatMap((n) => [
      [`part${n}.cl`, `${own(n)}__kernel void run${n}(__global Part${n} *all) { if (all->kind == SOLID) return; }`],
      [`part${n}.c`, `${own(n)}void set${n}(Part${n} *part) { part->kind = SOLID; }`],
    ]),
  );
  const { service, alarms } = await openWorkspace({ ...program, ...files });
  const before = service.report();
  const spies = [vi.spyOn(Scheduler.prototype, "trace"), vi.spyOn(HostReader.prototype, "open")];
  const kernels = vi.spyOn(DeviceReader.prototype, "openAlone");
  const scans = vi.spyOn(Carriers.prototype, "inPair");
  await service.setOpenText(pathOf("part3.cl"), files["part3.cl"].replace("SOLID 1", "SOLID 2"));
  expect(alarms().filter(({ rule }) => rule === "value-mismatch")).toHaveLength(1);
  expect(spies.map(({ mock }) => mock.calls.length)).toEqual([0, 0]);
  expect(new Set(kernels.mock.calls.map(([{ path }]) => path))).toEqual(new Set([pathOf("part3.cl")]));
  expect(scans.mock.calls.map(([{ device }]) => device.name)).toEqual(["Part3"]);
  expect(service.report().kernels.filter((one) => !before.kernels.includes(one))).toMatchObject([{ name: "run3" }]);
});
