import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { DeviceReader } from "../../server/src/builds/device-reader";
import { HostReader } from "../../server/src/builds/host-reader";
import { Scheduler } from "../../server/src/trace";
import { change, effort, resultOf, seed } from "../robustness/edits";
import { sample } from "../robustness/sample";
import { describeFinding, openWorkspace, pathOf } from "../support/workspace";
import { checked, memoryStore, serviceOver } from "./runs";

it("prints after any edits, creations, deletions and changes of config what a run without a cache prints", async () => {
  const run = fc.record({
    changes: fc.array(change, { maxLength: 2 }),
    settings: fc.constantFrom({}, {}, {}, { hosts: ["windows-x86"] as const }),
  });
  const first = memoryStore();
  await checked(sample, first);
  const property = fc.asyncProperty(fc.noBias(fc.array(run, { minLength: 1, maxLength: 5 })), async (runs) => {
    const [texts, store] = [{ ...sample }, memoryStore(new Map(first.entries))];
    for (const { changes, settings } of runs) {
      for (const one of changes) {
        const [name, text] = resultOf(one, texts);
        if (text === undefined) delete texts[name];
        else texts[name] = text;
      }
      expect(await checked(texts, store, settings)).toEqual(await checked(texts, undefined, settings));
    }
  });
  await fc.assert(property, { seed, numRuns: 3 * effort });
});

/** The costly work of a second run, once these texts have been added to files. */
async function workAfter(added: Record<string, string>) {
  const texts: Record<string, string> = { ...sample, "tools/notes.py": "pages = 1\n" };
  const store = memoryStore();
  await checked(texts, store);
  for (const [name, text] of Object.entries(added)) texts[name] += text;
  const traces = vi.spyOn(Scheduler.prototype, "trace");
  const kernels = vi.spyOn(DeviceReader.prototype, "openAlone");
  const hosts = vi.spyOn(HostReader.prototype, "open");
  await checked(texts, store);
  return {
    traces: traces.mock.calls.length,
    kernels: [...new Set(kernels.mock.calls.map(([{ path }]) => path))],
    hosts: hosts.mock.calls.length,
    writes: store.writes - 1,
  };
}

it("reads no unit, traces nothing and writes nothing when nothing has changed", async () => {
  expect(await workAfter({})).toEqual({ traces: 0, kernels: [], hosts: 0, writes: 0 });
});

it("does the same after an edit to a file that bears on nothing", async () => {
  expect(await workAfter({ "tools/notes.py": "lines = 2\n" })).toEqual({ traces: 0, kernels: [], hosts: 0, writes: 0 });
});

it("traces nothing after an edit to a kernel, and one language after an edit to a host", async () => {
  const { traces, kernels } = await workAfter({ "kernels/trace.cl": "int one(void) { return 1; }\n" });
  expect([traces, kernels.includes(pathOf("kernels/trace.cl"))]).toEqual([0, true]);
  vi.restoreAllMocks();
  expect((await workAfter({ "tools/Scale.java": "// The end.\n" })).traces).toBe(1);
});

it("saves nothing of a run that met a fault of ours", async () => {
  vi.spyOn(Scheduler.prototype, "trace").mockImplementation(() => {
    throw new Error("broken");
  });
  const store = memoryStore();
  expect((await checked(sample, store)).text.join()).toContain("broken");
  expect(store.writes).toBe(0);
});

function firstFindings(service: Awaited<ReturnType<typeof serviceOver>>) {
  for (const { earlyFindings } of service.scan()) if (earlyFindings) return earlyFindings();
}

it("gives a server the findings if they hold, and leaves its fixes as a cold start has them", async () => {
  const store = memoryStore();
  await checked(sample, store);
  const [warm, cold] = [await serviceOver(sample, store), (await openWorkspace(sample)).service];
  expect(firstFindings(warm)?.map(describeFinding)).toEqual(cold.check().findings.map(describeFinding));
  const titles = (service: typeof warm) =>
    service.check().findings.map((finding) => service.proposalsFor(finding).map(({ title }) => title));
  expect(titles(warm)).toEqual(titles(cold));
  expect(titles(warm).flat()).not.toEqual([]);
});

it("gives them after an edit to a kernel too, but does not trace for them", async () => {
  // The clock stands still, so no work takes too long.
  vi.spyOn(Date, "now").mockReturnValue(0);
  const store = memoryStore();
  await checked(sample, store);
  const texts = { ...sample, "kernels/trace.cl": `// Moved down.\n${sample["kernels/trace.cl"]}` };
  const expected = (await openWorkspace(texts)).service.check().findings.map(describeFinding);
  expect(firstFindings(await serviceOver(texts, store))?.map(describeFinding)).toEqual(expected);

  const edited = await serviceOver(
    { ...sample, "tools/Scale.java": `${sample["tools/Scale.java"]}// The end.\n` },
    store,
  );
  await edited.setOpenText(pathOf("kernels/trace.cl"), sample["kernels/trace.cl"]);
  const ended = vi.spyOn(Scheduler.prototype, "outcome");
  expect([firstFindings(edited), ended.mock.calls]).toEqual([[], []]);
});
