import { afterEach, expect, test, vi } from "vitest";
import { Analysis } from "../../server/src/lsp/analysis";
import type { Report } from "../../server/src/model/report";
import type { Service } from "../../server/src/engine/service-api";

afterEach(() => vi.restoreAllMocks());

/** A service whose every step takes longer than a slice, by a clock that only the steps move. */
function scanning(total: number) {
  const events: string[] = [];
  let [now, text] = [0, "first"];
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const service = {
    *scan() {
      events.push(`scan ${text}`);
      if (text.startsWith("typed")) yield { done: 0, total, draft: [{ message: text }] };
      for (let done = 1; done <= total; done++, now += 100)
        yield { done, total, earlyFindings: done === 2 ? () => [{ message: text }] : undefined };
    },
    fileCount: () => total,
    recover: () => Promise.resolve(false),
    report: () => ({ findings: [{ message: text }] }) as unknown as Report,
  } as unknown as Service;
  const analysis = new Analysis(Promise.resolve(service), {
    onProgress: () => {},
    onLongWork: () => {},
    onEarlyFindings: ([{ message }]) => events.push(`early ${message}`),
    onDraft: ([{ message }]) => events.push(`draft ${message}`),
    onReport: ({ findings }) => events.push(`report ${findings[0].message}`),
    onFault: (error) => events.push(String(error)),
  });
  return { analysis, events, edit: (newText: string) => analysis.apply(() => void (text = newText)) };
}

test("edits that arrive together share one scan", async () => {
  const { analysis, events, edit } = scanning(3);
  ["a", "b", "c"].forEach(edit);
  await analysis.settled();
  expect(events).toEqual(["scan c", "report c"]);
});

test("a long first scan lets requests in, and an edit drops it", async () => {
  const { analysis, events, edit } = scanning(150);
  edit("old");
  await analysis.settledIfSoon();
  expect(events).toEqual(["scan old"]);
  edit("new");
  await analysis.settled();
  expect(events).toEqual(["scan old", "scan new", "early new", "report new"]);
});

test.each([
  ["the first scan of a small workspace", 20, 1, ["scan 0", "early 0", "report 0"]],
  ["a later scan of a large one", 150, 2, ["scan 1", "report 1"]],
])("%s is waited for, however long", async (_, files, scans, expected) => {
  const { analysis, events, edit } = scanning(files);
  for (let scan = 0; scan < scans; scan++) {
    if (scan > 0) await analysis.settled();
    events.length = 0;
    edit(String(scan));
  }
  await analysis.settledIfSoon();
  expect(events).toEqual(expected);
});

test("each keystroke gets its draft, and only the last a report", async () => {
  const { analysis, events, edit } = scanning(1);
  edit("typed a");
  await vi.waitFor(() => expect(events).toContain("draft typed a"), { interval: 1 });
  edit("typed ab");
  await analysis.settled();
  expect(events).toEqual(["scan typed a", "draft typed a", "scan typed ab", "draft typed ab", "report typed ab"]);
});

test("a fault in one update is told once, and the next still runs", async () => {
  const { analysis, events, edit } = scanning(1);
  analysis.apply(() => Promise.reject(new Error("broken")));
  edit("after");
  await analysis.settled();
  expect(events).toEqual(["Error: broken", "scan after", "report after"]);
});
