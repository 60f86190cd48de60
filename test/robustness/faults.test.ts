import { beforeEach, expect, it, vi } from "vitest";
import * as parser from "../../server/src/languages/c/body/parser";
import { pythonGrammar } from "../../server/src/languages/python/grammar";
import * as treeSitter from "../../server/src/languages/parsing/tree-sitter";
import { Analysis } from "../../server/src/lsp/analysis";
import { unknown } from "../../server/src/base/unknown";
import { createService } from "../../server/src/engine/service";
import type { Report } from "../../server/src/model/report";
import type { FileSystem } from "../../server/src/base/platform";
import { describeFinding, isAboutCode, openWorkspace, pathOf, root } from "../support/workspace";
import { memoryFiles } from "../support/memory-files";
import { sample } from "./sample";

/** What the parser does with a text before it reads it. */
const trouble: { onText: (text: string) => void } = { onText: () => {} };

const { withTree } = treeSitter;
const { outlineOf } = parser;
beforeEach(() => {
  trouble.onText = () => {};
  vi.spyOn(treeSitter, "withTree").mockImplementation((grammar, text, use) =>
    withTree(grammar, text, (tree) => (trouble.onText(text), use(tree))),
  );
  vi.spyOn(parser, "outlineOf").mockImplementation((pieces, ...rest) => {
    trouble.onText(pieces.map(({ text }) => text).join(" "));
    return outlineOf(pieces, ...rest);
  });
});

function abort(): never {
  throw new WebAssembly.RuntimeError("Aborted()");
}

async function start(texts: Record<string, string>, read?: FileSystem["read"]) {
  const log: string[] = [];
  const service = await createService({
    folders: [root],
    files: memoryFiles(() => Object.keys(texts).map(pathOf), read ?? ((path) => texts[path.slice(root.length + 1)])),
    log: (message) => log.push(message),
  });
  const reports: Report[] = [];
  const listener = {
    onProgress() {},
    onLargeScan() {},
    onEarlyFindings() {},
    onReport: (report: Report) => reports.push(report),
    onFault: expect.unreachable,
  };
  const analysis = new Analysis(Promise.resolve(service), listener);
  async function published(change: () => void | Promise<void> = () => {}) {
    await analysis.update(change);
    await analysis.settled();
    return reports.at(-1)!.findings.filter(isAboutCode).map(describeFinding);
  }
  return { service, analysis, log, reports, published };
}

const healthy = async (texts = sample) => (await openWorkspace(texts)).findings();
const outside = (name: string) => (finding: { file: string }) => finding.file !== name;

it("a fault in a kernel's rules is logged, leaves that file not checked, and goes with its cause", async () => {
  const texts = { ...sample, "odd.cl": 'void f(int x) { while (x) printf("%d", x); }' };
  const expected = await healthy(texts);
  trouble.onText = (text) => void (text.includes("while") && expect.unreachable("our fault"));
  const { service, log, published } = await start(texts);
  const findings = await published();
  expect(findings.filter(outside("odd.cl"))).toEqual(expected);
  expect(findings.filter(({ file }) => file === "odd.cl")).toMatchObject([
    { rule: "not-checked", message: expect.stringContaining("internal error") },
  ]);
  expect(log).toEqual([expect.stringMatching(/^Internal error in .*odd\.cl: .*our fault.*$/)]);
  expect(await published(() => service.setOpenText(pathOf("odd.cl"), "void f() {}"))).toEqual(expected);
});

it("after an abort, the work that was lost is redone before anything is published", async () => {
  const expected = await healthy(sample);
  trouble.onText = (text) => void (text.includes("pyopencl") && ((trouble.onText = () => {}), abort()));
  const { log, reports, published } = await start(sample);
  expect(await published()).toEqual(expected);
  expect(reports).toHaveLength(1);
  expect(log).toEqual([expect.stringContaining("the parser aborted")]);
});

it("a file on which the parser always aborts is not checked, and all others are", async () => {
  const texts = { ...sample, "a.py": "import numpy as np\nSwitch = np.dtype([('on', np.uint8)])\n" };
  const expected = await healthy(sample);
  trouble.onText = (text) => void (text.includes("Switch") && abort());
  const findings = await (await start(texts)).published();
  expect(findings.filter(outside("a.py"))).toEqual(expected);
  expect(findings[0]).toMatchObject({ file: "a.py", rule: "not-checked", message: expect.stringContaining("aborts") });
});

it("an edit that arrives while the parser restarts is checked", async () => {
  const { service, published } = await start({ "a.cl": "" });
  const findings = await published(async () => {
    await service.setOpenText(pathOf("a.cl"), 'void f(float x) { printf("%d", x); }');
    expect(() => withTree(pythonGrammar.grammar, "a = 1", abort)).toThrow();
    service.check();
  });
  expect(findings).toMatchObject([{ rule: "printf-format" }]);
});

it("files that are listed but then vanish or cannot be read cost only themselves", async () => {
  const texts = { ...sample, "gone.cl": "", "gone.cpp": "", "locked.cl": "" };
  const read = (path: string) =>
    path.endsWith("locked.cl") ? unknown("permission is denied") : sample[path.slice(root.length + 1)];
  const findings = await (await start(texts, read)).published();
  expect(findings.filter(outside("locked.cl"))).toEqual(await healthy());
  expect(findings).toContainEqual(expect.objectContaining({ file: "locked.cl", rule: "not-checked" }));
});

it("an editor's text is held to the limit on file size, as the disk's is", async () => {
  const { service, published } = await start({ "a.cl": "" });
  const findings = await published(() => service.setOpenText(pathOf("a.cl"), "1,".repeat(10 * 2 ** 20)));
  expect(findings).toMatchObject([{ rule: "not-checked", message: expect.stringContaining("limit on file size") }]);
});
