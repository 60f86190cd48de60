import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import * as lsp from "vscode-languageserver/node";
import type { PanelResult, Status } from "../../server/src/lsp/protocol";
import { alignedHeader, kernel, richCapabilities, startEditor, twins } from "./editor";

const extension = { initializationOptions: { isExtension: true } };
const literalsOnly = { textDocument: richCapabilities.textDocument };
const wholeFile = { range: { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } } };

async function scanned(...args: Parameters<typeof startEditor>) {
  const editor = await startEditor(...args);
  await editor.sees("trace.cl", "layout-mismatch");
  return editor;
}

describe("hover", () => {
  test("answers on a struct's name, its use and its members, on both sides, and nowhere else", async () => {
    const editor = await scanned(twins);
    for (const [name, words] of [
      ["trace.cl", "lens_t;"],
      ["trace.cl", "lens_t *"],
      ["trace.cl", "axis;"],
      ["trace.cl", "origin +"],
      ["lens.h", "lens_t"],
      ["lens.h", "focus"],
    ]) {
      const hover = await editor.hover(name, words);
      expect(hover, words).toContain("linux-x64, macos-arm64");
      expect(hover, words).toContain("data:image/svg+xml");
    }
    expect(await editor.hover("trace.cl", "get_global_id")).toBeUndefined();
  });

  test.each([
    [{ clientInfo: { name: "Neovim" } }, true],
    [{ settings: { hoverByteMap: false } }, true],
    [{ capabilities: { textDocument: { hover: { contentFormat: [lsp.MarkupKind.PlainText] } } } }, false],
  ])("is an aligned table of text for %j", async (options, isFenced) => {
    const hover = await (await scanned(twins, options)).hover("trace.cl", "lens_t;");
    expect(hover).toMatch(/> origin +float3 +16 +16 +16 +16 +4 +16\*/);
    expect(hover).not.toContain("data:image");
    expect(hover?.includes("```")).toBe(isFenced);
  });
});

test("a binding call and a kernel's name show the kernel, and lead to it", async () => {
  const main = `#include "lens.h"
void run(cl_program program, cl_mem points) {
    cl_kernel kernel = clCreateKernel(program, "trace", NULL);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &points);
}`;
  const editor = await scanned({ ...twins, "main.c": main });
  const definition = (words: string) => editor.ask<lsp.Location>("textDocument/definition", "main.c", words);
  const hover = await editor.hover("main.c", "clSetKernelArg");
  expect(hover).toContain("__global float3 *out");
  expect(hover).toContain("16 bytes apart");
  expect(editor.at(await definition("clSetKernelArg"))).toBe("trace.cl out");
  expect(editor.at(await definition('trace"'))).toBe("trace.cl trace");
  expect(await definition("run")).toBeNull();
});

describe("code actions", () => {
  test.each([
    ["Promote float3 to float4", "trace.cl", undefined],
    ["Reorder fields", "lens.h", literalsOnly],
  ])("%s, asked for in %s, edits both twins and ends the squiggles", async (title, name, capabilities) => {
    const editor = await scanned(twins, { capabilities });
    const actions = await editor.actions(name, "origin;");
    expect(actions[0]).toMatchObject({
      isPreferred: true,
      kind: "quickfix",
      diagnostics: [{ code: "layout-mismatch" }],
    });
    expect(actions.map((action) => action.title)).toContainEqual(expect.stringContaining(title));
    await editor.apply(actions.filter((action) => action.title.startsWith(title))[0]);
    expect(editor.text("trace.cl")).not.toBe(twins["trace.cl"]);
    expect(editor.text("lens.h")).not.toBe(twins["lens.h"]);
    await editor.sees("trace.cl");
    await editor.sees("lens.h");
  });

  test("the suppression comes last, goes into the file at hand, and silences both twins", async () => {
    const editor = await scanned(twins);
    const actions = await editor.actions("lens.h", "origin", { only: ["quickfix"] });
    await editor.apply(actions[actions.length - 1]);
    expect(editor.text("lens.h")).toContain("// opencl-layout-ignore layout-mismatch");
    await editor.sees("trace.cl");
  });

  test("an unsafe fix says so in its title, and needs a confirmation or else names its hazard there", async () => {
    const files = { ...twins, "lens.h": `${twins["lens.h"]}#define LENS {1, {{0}}, {{0}}}\nlens_t first = LENS;\n` };
    const confirming = await (await scanned(files)).actions("trace.cl", "origin;");
    const unsafe = confirming.filter(({ edit }) => edit?.changeAnnotations?.unsafe.needsConfirmation);
    expect(unsafe.length).toBeGreaterThan(0);
    expect(unsafe.filter(({ isPreferred }) => isPreferred)).toEqual([]);
    expect(confirming.filter(({ title }) => title.includes("(unsafe)"))).toEqual(unsafe);
    expect(unsafe[0].edit?.changeAnnotations?.unsafe.description).toMatch(/lens\.h:\d+/);
    expect(unsafe[0].edit?.documentChanges?.[0]).toHaveProperty("edits.0.annotationId", "unsafe");
    const plain = await (await scanned(files, { capabilities: {} })).actions("trace.cl", "origin;");
    expect(plain.filter(({ title }) => title.includes("(unsafe: "))).toHaveLength(unsafe.length);
  });

  test("an edit to a twin that is not UTF-8 is unsafe, and no part of fix all", async () => {
    const editor = await scanned({ ...twins, "lens.h": `// Gr\uFFFD\uFFFDe\n${twins["lens.h"]}` });
    const actions = await editor.actions("trace.cl", "origin;");
    expect(actions.find(({ title }) => title.startsWith("Align host members"))?.title).toContain("(unsafe)");
    const [all] = await editor.actions("trace.cl", "typedef", { only: ["source.fixAll"] });
    expect(JSON.stringify(all?.edit ?? {})).not.toContain("lens.h");
  });

  test("fix all resolves every finding of the file, and changes nothing until it is applied", async () => {
    const editor = await startEditor({
      ...twins,
      "trace.cl": kernel.replace("    out", '    printf("%d", 1.0f);\n    out'),
    });
    await editor.sees("trace.cl", "layout-mismatch", "printf-format");
    const [action] = await editor.actions("trace.cl", "typedef", { only: ["source.fixAll"] });
    expect(await editor.hover("trace.cl", "lens_t;")).toContain("differs on windows-x64");
    await editor.apply(action);
    await editor.sees("trace.cl");
    expect(await editor.actions("trace.cl", "typedef", { only: ["source.fixAll"] })).toEqual([]);
  });

  test("fix all gives up when the text changes, and leaves the editor's text in force", async () => {
    const editor = await startEditor(twins, { isSpawned: true });
    await editor.type("trace.cl");
    await editor.sees("trace.cl", "layout-mismatch");
    const many = Array.from({ length: 200 }, (_, index) => `void f${index}() { printf("%d", 1.0f); }\n`).join("");
    await editor.type("trace.cl", kernel + many);
    await expect.poll(() => editor.diagnostics("trace.cl")?.length, { timeout: 20_000 }).toBe(202);
    const actions = editor.actions("trace.cl", "typedef", { only: ["source.fixAll"] });
    await new Promise((resolve) => setTimeout(resolve, 20));
    await editor.type("trace.cl", `${kernel}\n`);
    expect(await actions).toEqual([]);
    await editor.sees("trace.cl", "layout-mismatch");
  });

  test("quick fixes that another document's opening interrupts are still given", async () => {
    const editor = await startEditor(twins, { isSpawned: true });
    await editor.sees("trace.cl", "layout-mismatch");
    const actions = editor.actions("trace.cl", "origin;");
    const textDocument = { uri: "git:/README.md", languageId: "markdown", version: 1, text: "" };
    await editor.connection.sendNotification("textDocument/didOpen", { textDocument });
    expect((await actions).map(({ title }) => title)).toContainEqual(expect.stringContaining("Promote"));
  });

  test("a generated twin goes into a new file if the editor can make one, which is then shown", async () => {
    const generate = async (options: Parameters<typeof startEditor>[1]) => {
      const editor = await startEditor({ "trace.cl": kernel }, options);
      const actions = await editor.actions("trace.cl", "lens_t;", { only: ["refactor"] });
      return actions.find(({ title }) => title.includes("C++"));
    };
    const action = await generate(extension);
    const uri = action?.command?.arguments?.[0];
    expect(action?.edit?.documentChanges).toMatchObject([
      { kind: "create", uri },
      { textDocument: { uri }, edits: [{ newText: expect.stringContaining("cl_float3 origin") }] },
    ]);
    expect(Object.keys((await generate({ capabilities: literalsOnly }))?.edit?.changes ?? {})).toEqual([
      expect.stringMatching(/trace.cl$/),
    ]);
  });

  test("refactorings come when asked for, not at each move of the cursor", async () => {
    const editor = await scanned(twins);
    const asked = await editor.actions("trace.cl", "lens_t;", { only: ["refactor"] });
    expect(asked.map(({ title }) => title).join()).toMatch(/assert/i);
    expect(await editor.actions("trace.cl", "lens_t;", { triggerKind: lsp.CodeActionTriggerKind.Automatic })).toEqual(
      [],
    );
  });
});

test("only a shared struct has a lens, which follows the other twin", async () => {
  const editor = await scanned({ ...twins, "trace.cl": `${kernel}struct scratch { int n; };` }, extension);
  const titles = async () =>
    (await editor.ask<lsp.CodeLens[]>("textDocument/codeLens", "trace.cl", ""))
      .slice(0, -1)
      .map(({ command }) => command?.title);
  expect(await titles()).toEqual(["48 bytes in the kernel · ≠ differs on windows-x64 (36 bytes)", "twin in lens.h"]);
  await editor.type("lens.h", alignedHeader);
  expect(await titles()).toEqual(["48 bytes · ✓ layout agrees on all 3 platforms", "twin in lens.h"]);
});

test.each([
  ["sparse", "trace.cl", ["1 +12 padding", "2 @16 ≠ @4 on windows-x64"]],
  ["sparse", "lens.h", ["3 +12 padding on linux-x64, macos-arm64", "4 @4 on windows-x64 ≠ @16 in the kernel"]],
  ["all", "trace.cl", ["1 @0", "1 +12 padding", "2 @16 ≠ @4 on windows-x64", "3 @32"]],
  ["off", "trace.cl", []],
])("%s inlay hints in %s", async (inlayHints, name, expected) => {
  const editor = await scanned(twins, { settings: { inlayHints } });
  const hints = await editor.ask<lsp.InlayHint[]>("textDocument/inlayHint", name, "", wholeFile);
  expect(hints.map(({ position, label }) => `${position.line} ${label}`)).toEqual(expected);
});

test("going to the twin reaches the struct or the matching member, both ways", async () => {
  const editor = await scanned(twins);
  const twin = async (name: string, words: string) =>
    editor.at(await editor.ask("textDocument/implementation", name, words));
  expect(await twin("trace.cl", "lens_t *")).toBe("lens.h lens_t");
  expect(await twin("trace.cl", "axis;")).toBe("lens.h axis");
  expect(await twin("lens.h", "origin")).toBe("trace.cl origin");
  expect(await twin("lens.h", "struct")).toBe("trace.cl lens_t");
});

test("the panel keeps to its struct through edits, and the status counts the pairs", async () => {
  const editor = await scanned(twins, extension);
  const first = await editor.ask<PanelResult>("openclLayout/panel", "trace.cl", "get_global_id", { orAny: true });
  expect(first.panel.title).toBe("lens_t");
  await editor.type("trace.cl", `struct scratch { int n; };\n${kernel}`);
  const again = { position: undefined, struct: first.struct };
  const second = await editor.ask<PanelResult>("openclLayout/panel", "trace.cl", "", again);
  expect(second.struct).toEqual({ name: "lens_t", index: 1 });
  expect(await editor.ask<Status>("openclLayout/status", "trace.cl", "")).toEqual({
    device: "opencl64",
    hosts: ["linux-x64", "macos-arm64", "windows-x64"],
    isScanning: false,
    errors: 0,
    warnings: 1,
    structs: "1 differs",
    kernels: "0 of 1 kernel checked",
  });
});

test("a request that waits can be cancelled, odd requests get nothing, and the server exits cleanly", async () => {
  let answer: (settings: object) => void = () => {};
  const editor = await startEditor(twins, { isSpawned: true });
  editor.connection.onRequest("workspace/configuration", () => new Promise((resolve) => (answer = resolve)));
  await editor.connection.sendNotification("workspace/didChangeConfiguration", { settings: null });
  const cancellation = new lsp.CancellationTokenSource();
  const textDocument = { uri: editor.uri("trace.cl") };
  const waiting = editor.connection.sendRequest("textDocument/codeLens", { textDocument }, cancellation.token);
  await editor.ask("openclLayout/status", "trace.cl", "");
  cancellation.cancel();
  await expect(waiting).rejects.toMatchObject({ code: lsp.LSPErrorCodes.RequestCancelled });
  answer([{}]);

  for (const uri of [editor.uri("absent.cl"), "git:/trace.cl", textDocument.uri]) {
    const params = { textDocument: { uri }, position: { line: 9999, character: 9999 } };
    expect(await editor.connection.sendRequest("textDocument/hover", params)).toBeNull();
  }
  await editor.connection.sendRequest("shutdown");
  await editor.connection.sendNotification("exit");
  expect(await editor.exited).toBe(0);
});

test.each([
  [["initialize", "shutdown"], 0],
  [["initialize"], 1],
])("input that ends after %j is still answered, and the exit code is %i", async (methods, code) => {
  const server = spawn(process.execPath, ["dist/cli.js", "lsp", "--stdio"]);
  const connection = lsp.createMessageConnection(server.stdout, server.stdin);
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });
  const answers = methods.slice(1).map((method) => connection.sendRequest(method));
  await connection.sendNotification("$/setTrace", { value: "off" });
  server.stdin.end();
  expect((await Promise.all([once(server, "exit"), ...answers]))[0][0]).toBe(code);
});
