import { afterEach, expect, test, vi } from "vitest";
import { Analysis } from "../../server/src/lsp/analysis";
import type { Report, Service } from "../../server/src/service-api";

afterEach(() => vi.restoreAllMocks());

/** A service whose every step takes longer than a slice, by a clock that only the steps move. */
function scanning(total: number) {
  const events: string[] = [];
  let [now, text] = [0, "first"];
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const service = {
    *scan() {
      events.push(`scan ${text}`);
      for (let done = 1; done <= total; done++, now += 100)
        yield { done, total, earlyFindings: done === 2 ? () => [{ message: text }] : undefined };
    },
    recover: () => Promise.resolve(false),
    check: () => ({ findings: [{ message: text }] }) as unknown as Report,
  } as unknown as Service;
  const analysis = new Analysis(Promise.resolve(service), {
    onProgress: () => {},
    onBusy: () => events.push("busy"),
    onEarlyFindings: ([{ message }]) => events.push(`early ${message}`),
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
  expect(events).toEqual(["scan old", "scan new", "busy", "early new", "report new"]);
});

test("a later scan is waited for unless it proves long, and gives no early findings", async () => {
  const { analysis, events, edit } = scanning(20);
  edit("old");
  await analysis.settled();
  events.length = 0;
  edit("new");
  await analysis.settledIfSoon();
  expect([analysis.isSettled, events]).toEqual([false, ["scan new", "busy"]]);
  await analysis.settled();
  expect(events).toEqual(["scan new", "busy", "report new"]);
});

test("a fault in one update is told once, and the next still runs", async () => {
  const { analysis, events, edit } = scanning(1);
  analysis.apply(() => Promise.reject(new Error("broken")));
  edit("after");
  await analysis.settled();
  expect(events).toEqual(["Error: broken", "scan after", "report after"]);
});
