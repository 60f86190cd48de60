import fc from "fast-check";
import { expect, it } from "vitest";
import { openWorkspace, pathOf } from "../support/workspace";
import { change, effort, resultOf, reworded, rewordings, seed } from "./edits";
import { sample } from "./sample";

type Workspace = Awaited<ReturnType<typeof openWorkspace>>;

const step = fc.noBias(
  fc.record({
    change,
    isSaved: fc.boolean(),
    then: fc.constantFrom("check", "check", "fix", "start a scan", "interrupt a scan", "interrupt a fix", "nothing"),
    polls: fc.nat(150),
  }),
);

const reportOf = (workspace: Workspace) => ({
  findings: workspace.findings(),
  pairs: workspace.pairs(),
  bindings: workspace.service.check().bindings,
});

/** Drops a scan in the midst of a step, once that many cells have started. Tells whether it had to. */
function scanUntil(service: Workspace["service"], polls: number) {
  const steps = service.scan(() => --polls < 0)[Symbol.iterator]();
  while (polls >= 0) if (steps.next().done) return false;
  return true;
}

it("a first scan that is cut short at any point loses nothing and spoils nothing", async () => {
  const expected = reportOf(await openWorkspace(sample));
  let cuts = 0;
  for (let polls = 0; ; polls += Math.ceil(23 / effort), cuts++) {
    const workspace = await openWorkspace(sample);
    if (!scanUntil(workspace.service, polls)) break;
    expect(reportOf(workspace)).toEqual(expected);
  }
  expect(cuts).toBeGreaterThan(10);
});

it("finds a fault of most kinds in the sample, and each rewording changes the report", async () => {
  const workspace = await openWorkspace(sample);
  const before = reportOf(workspace);
  expect(new Set(before.findings.map(({ rule }) => rule)).size).toBeGreaterThanOrEqual(8);
  const idle = [];
  for (const rewording of rewordings) {
    await workspace.write(rewording.name, reworded(sample[rewording.name]!, rewording));
    if (JSON.stringify(reportOf(workspace)) === JSON.stringify(before)) idle.push(rewording);
    await workspace.write(rewording.name, sample[rewording.name]);
  }
  expect(idle).toEqual([]);
});

it("reports after any edits, creations and deletions what a fresh start reports", async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 12, size: "max" }), async (steps) => {
    const workspace = await openWorkspace(sample);
    const { service } = workspace;
    const texts = { ...sample };
    service.check();
    for (const [index, { change, isSaved, then, polls }] of steps.entries()) {
      const [name, text] = resultOf(change, texts);
      if (text === undefined) delete texts[name];
      else texts[name] = text;
      await service.setOpenText(pathOf(name), isSaved ? undefined : text);
      if (isSaved || text === undefined) await workspace.write(name, text);

      if (then === "start a scan") for (const { done } of service.scan()) if (done > index % 6) break;
      if (then === "interrupt a scan") scanUntil(service, polls);
      if (then === "fix")
        for (const finding of service.check().findings.slice(index, index + 1)) service.fixesFor(finding);
      if (then === "interrupt a fix") {
        const { findings } = service.check();
        let left = polls;
        service.unlessInterrupted(
          () => findings.forEach((finding) => service.fixesFor(finding)),
          () => --left < 0,
        );
      }
      if (then === "check" || index === steps.length - 1)
        expect(reportOf(workspace)).toEqual(reportOf(await openWorkspace(texts)));
    }
  });
  await fc.assert(property, { seed, numRuns: 20 * effort });
});
