import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";

import { HostReader } from "../../server/src/builds/host-reader";
import { effort, seed } from "../robustness/edits";
import { describeFinding, openWorkspace, pathOf, root } from "../support/workspace";

const api = "#include <CL/cl.h>\n";
const bystanders = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`util/u${n}.cpp`, `int u${n};`]));
const program = {
  "step.cl": "__kernel void step(__global float *data, float by, int count) {}\n__kernel void wait(double by) {}",
  "launcher.h": `${api}struct Launcher { cl_kernel kernel; int next = 0; void put(cl_mem buffer);
    template <class T> void put(T value) { clSetKernelArg(kernel, next++, sizeof value, &value); } };`,
  "launcher.cpp": `#include "launcher.h"
    void Launcher::put(cl_mem buffer) { clSetKernelArg(kernel, next++, sizeof buffer, &buffer); }`,
  "solver.h": `${api}struct Solver { cl_kernel stepper; int first; void start(cl_program p); void run(cl_context c); };`,
  "other.cpp": `#include "launcher.h"\nvoid pause(cl_program p) { Launcher l{clCreateKernel(p, "wait", 0)}; l.put(1.0); }`,
  ...bystanders,
};
const solver = (calls: string) => `#include "launcher.h"\n#include "solver.h"
  void Solver::start(cl_program p) { stepper = clCreateKernel(p, "step", 0); first = 1; }
  void Solver::run(cl_context c) { cl_mem data = clCreateBuffer(c, 0, 9 * sizeof(float), 0, 0); float by; int count;
    Launcher l{stepper}; ${calls} }`;
const wrongSize = "l.put(data); l.put((double)by); l.put(count);";

/** What a first scan shows early with solver.cpp open, the host files that it had read by then, and its report. */
async function firstScan(calls: string, others: Record<string, string> = {}) {
  const { service, texts } = await openWorkspace({ ...program, "solver.cpp": solver(calls), ...others });
  await service.setOpenText(pathOf("solver.cpp"), texts["solver.cpp"]);
  const opened = vi.spyOn(HostReader.prototype, "open");
  let [early, read] = [[], []];
  for (const { earlyFindings } of service.scan()) {
    if (!earlyFindings) continue;
    early = earlyFindings().map(describeFinding);
    read = [...new Set(opened.mock.calls.map(([path]) => path.slice(root.length + 1)))].sort();
  }
  opened.mockRestore();
  const { findings, bindings } = service.report();
  const report = findings.map(describeFinding);
  expect(bindings.resolved).toBeGreaterThan(1);
  expect(report).toEqual(expect.arrayContaining(early));
  return { early: early.map(({ message }) => message), read, report: report.map(({ rule }) => rule) };
}

describe("in a large workspace, a first scan shows early", () => {
  it("a wrong argument that the open file hands to a wrapper, having read no other user of that", async () => {
    expect(await firstScan(wrongSize)).toMatchObject({
      early: [expect.stringContaining("`by` of `step` is `float`, 4 bytes")],
      read: ["launcher.cpp", "solver.cpp"],
    });
  });

  it("arguments that their types show to be shifted", async () => {
    const { early } = await firstScan("l.put(by); l.put(count);");
    expect(early).toEqual([expect.stringContaining("`data` of `step` was added at index 0")]);
  });

  it("nothing on a kernel's variable that another file sets too", async () => {
    const setter = `#include "solver.h"\nvoid slow(Solver &s, cl_program p) { s.stepper = clCreateKernel(p, "wait", 0); }`;
    expect((await firstScan(wrongSize, { "slow.cpp": setter })).early).toEqual([]);
  });

  it("no parameter that is not bound, as another file may bind it", async () => {
    const { early, report } = await firstScan("l.put(data); l.put(by); clEnqueueTask(0, stepper, 0, 0, 0);");
    expect([early, report]).toEqual([[], expect.arrayContaining(["unset-kernel-arg"])]);
  });

  it("only what the report keeps, whatever other files set and bind", async () => {
    const argument = fc.constantFrom("data", "by", "count", "(double)by");
    const statement = fc.constantFrom(
      "",
      's.stepper = clCreateKernel(p, "wait", 0);',
      "s.first = 2;",
      "clSetKernelArg(s.stepper, 2, sizeof n, &n);",
      "Launcher l{unknown}; l.put(n);",
      'clSetKernelArg(clCreateKernel(p, "step", 0), 1, sizeof n, &n);',
    );
    const arrangement = fc.record({
      args: fc.array(argument, { minLength: 2, maxLength: 4 }),
      ending: fc.constantFrom("", "clEnqueueTask(0, stepper, 0, 0, 0);", "clSetKernelArg(stepper, first, 4, &count);"),
      statement,
    });
    let shown = 0;
    const property = fc.asyncProperty(fc.noBias(arrangement), async ({ args, ending, statement }) => {
      const other = `#include "launcher.h"\n#include "solver.h"
        void more(${statement.includes("s.") ? "Solver &s," : ""} cl_program p, cl_kernel unknown, int n) { ${statement} }`;
      const calls = args.map((one) => `l.put(${one});`).join(" ") + ending;
      shown += (await firstScan(calls, { "more.cpp": other })).early.length;
    });
    await fc.assert(property, { seed, numRuns: 30 * effort });
    expect(shown).toBeGreaterThan(2);
  });
});
