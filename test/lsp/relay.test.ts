import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { EditCounter } from "../../server/src/lsp/edit-counter";
import { Relay } from "../../server/src/lsp/relay";
import { startProvisionalHover } from "../../server/src/lsp/provisional-hover";
import { folderWith } from "../support/folder";

const uri = "file:///open.cl";
const unsaved = '#include "point.h"\ntypedef struct { char tag; Point at; } Mark;\n';
const provisional = expect.stringContaining("still looking for a twin");

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

/** A relay whose server is played by the test. */
function relayed() {
  const folder = folderWith({ "include/point.h": "typedef struct { float3 p; } Point;", "k.cl": "" });
  const [toEditor, toServer, provisionalHovers] = [[], [], []];
  const ends = {
    toEditor: (message) => toEditor.push(message),
    toServer: (message) => toServer.push(message),
    startProvisionalHover: (workspace) =>
      provisionalHovers[provisionalHovers.push(startProvisionalHover(workspace)) - 1],
  };
  const relay = new Relay(ends, new EditCounter());
  const message = (method: string, params: object) => ({ jsonrpc: "2.0", method, params });
  const workspace = {
    documents: [{ uri, path: `${folder}/k.cl`, text: unsaved }],
    listings: new Map([[folder, { files: [`${folder}/include/point.h`], links: [], gaps: [] }]]),
    ...{ folders: [folder], settings: {}, look: { style: "plain", theme: "light" } },
  };
  return {
    edit: () => relay.fromEditor(message("textDocument/didChange", {})),
    startScan: (edits = 0) => relay.fromServer(message("openclLayout/scan", { starts: { ...workspace, edits } })),
    endScan: () => relay.fromServer(message("openclLayout/scan", {})),
    hover(word: string) {
      const position = { line: 1, character: unsaved.split("\n")[1].indexOf(word) };
      relay.fromEditor({ ...message("textDocument/hover", { textDocument: { uri }, position }), id: word });
    },
    answer: (id: string) => relay.fromServer({ jsonrpc: "2.0", id, result: { contents: { value: "exact" } } }),
    async wait(milliseconds: number) {
      await vi.advanceTimersByTimeAsync(milliseconds);
      await Promise.all(provisionalHovers);
      await new Promise(setImmediate);
    },
    answers: () => toEditor.map(({ result }) => result.contents.value),
    asked: () => toServer.flatMap(({ id }) => id ?? []),
  };
}

test("during a long scan a hover is answered from the unsaved text and its includes, or else passed on", async () => {
  const { startScan, hover, wait, answers, asked } = relayed();
  startScan();
  await wait(1000);
  hover("Mark");
  hover("typedef");
  await wait(0);
  expect([answers(), asked()]).toEqual([[provisional], ["typedef"]]);
  // As clang lays it out.
  expect(answers()[0]).toMatch(/total +32/);
});

test("once the scan has ended the server answers, unless it is slow to, and the editor hears one answer", async () => {
  const { startScan, endScan, hover, answer, wait, answers } = relayed();
  startScan();
  await wait(1000);
  endScan();
  hover("tag");
  answer("tag");
  hover("Mark");
  await wait(1000);
  answer("Mark");
  expect(answers()).toEqual(["exact", provisional]);
});

test("a small workspace's server is waited for", async () => {
  const { hover, answer, wait, answers } = relayed();
  hover("Mark");
  await wait(1000);
  answer("Mark");
  expect(answers()).toEqual(["exact"]);
});

test("a snapshot of older text answers nothing", async () => {
  const { startScan, edit, hover, wait, answers, asked } = relayed();
  edit();
  startScan(0);
  await wait(1000);
  hover("tag");
  await wait(1000);
  expect([answers(), asked()]).toEqual([[], ["tag"]]);
  startScan(1);
  hover("Mark");
  await wait(0);
  expect(answers()).toEqual([provisional]);
});
