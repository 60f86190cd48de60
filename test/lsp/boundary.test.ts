// Seeing and moving across the boundary, and what the protocol asks of a server.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as lsp from "vscode-languageserver/node";
import type { OverviewItem, PanelResult } from "../../server/src/lsp/protocol";
import { program, python } from "../names/program";
import { alignedHeader, header, kernel, serverInProcess, startEditor, twins } from "./editor";

const extension = { initializationOptions: { isExtension: true } };
const wholeFile = { range: { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } } };

test("a kernel has a lens, and a parameter tells what feeds it and leads there", async () => {
  const editor = await startEditor(program);
  const lenses = await editor.ask<lsp.CodeLens[]>("textDocument/codeLens", "step.cl", "");
  expect(lenses.at(-1)?.command?.title).toBe("2 of 2 bound, 1 launch · ✓ checked");
  expect(await editor.hover("step.cl", "bodies,")).toContain(
    "`main.cpp:14` passes `&buffer`: a buffer of `Body`, made at `main.cpp:10`",
  );
  expect(await editor.hover("step.cl", "advance")).toContain("Launched at `main.cpp:16`");
  const calls = await editor.ask<lsp.Location[]>("textDocument/definition", "step.cl", "seconds");
  expect(calls.map(editor.at)).toEqual(["main.cpp clSetKernelArg(kernel, 1, sizeof dt, &dt)"]);
  const uses = await editor.ask<lsp.Location[]>("textDocument/references", "step.cl", "id;", {
    context: { includeDeclaration: false },
  });
  expect(uses.map(editor.at)).toEqual(["body.hpp id", "step.cl id"]);
});

test("a parameter's hover has its own gap, and not its neighbour's", async () => {
  const editor = await startEditor({ ...program, "main.cpp": program["main.cpp"].replace("float dt", "Seconds dt") });
  expect(await editor.hover("step.cl", "seconds")).toMatch(/partly checked.*\n\n.*Seconds/s);
  expect(await editor.hover("step.cl", "bodies,")).not.toContain("Seconds");
});

test.each([
  [program, "main.cpp", ["13:28 bodies", "14:28 seconds"]],
  [python, "main.py", ["10:31 bodies:", "10:39 seconds:"]],
])("hints name the parameters: %#", async (files, name, expected) => {
  const hints = await (await startEditor(files)).ask<lsp.InlayHint[]>("textDocument/inlayHint", name, "", wholeFile);
  expect(hints.map(({ position, label }) => `${position.line}:${position.character} ${label}`)).toEqual(expected);
});

test("each fault of one launch is at its argument, and a comment above the call silences them", async () => {
  const launch = python["main.py"].replace("buffer, np.float32(1))", "\n    np.int32(1),\n    np.float64(1))");
  const editor = await startEditor({ ...python, "main.py": launch });
  const found = await editor.sees("main.py", "kernel-arg", "kernel-arg");
  expect(found.map(({ range }) => editor.at({ uri: editor.uri("main.py"), range }))).toEqual([
    "main.py np.int32(1)",
    "main.py np.float64(1)",
  ]);
  await editor.apply((await editor.actions("main.py", "np.float64")).at(-1)!);
  await editor.sees("main.py");
});

test("the overview puts faults first, and opens a kernel into its parameters, bindings, launches and gaps", async () => {
  const editor = await startEditor({ ...program, ...twins }, extension);
  await editor.sees("trace.cl", "layout-mismatch");
  const under = async (...labels: string[]) => {
    const items = await editor.connection.sendRequest<OverviewItem[]>("openclLayout/overview", {
      path: labels.map((label) => `${label} 0`),
    });
    return items.map(({ mark = "", label, description = "" }) =>
      `${mark} ${label} | ${description}`.slice(0, 60).trim(),
    );
  };
  expect(await under()).toEqual(["Shared structs | 1 agrees, 1 differs", "Kernels | 1 of 2 checked"]);
  expect(await under("Shared structs")).toEqual([
    "warning lens_t | differs on windows-x64",
    "checked Body | layout agrees on all 3 platforms",
  ]);
  expect(await under("Kernels")).toEqual([
    "warning trace | 1 fault, not checked · trace.cl",
    "checked advance | checked · step.cl",
  ]);
  expect(await under("Kernels", "advance")).toEqual([
    "checked 0  bodies | __global Body *",
    "checked 1  seconds | float",
    expect.stringMatching(/^launch Launch at main.cpp:16/),
  ]);
  expect(await under("Kernels", "advance", "1  seconds")).toEqual([
    expect.stringMatching(/^binding main.cpp:15 \| clSetKernelArg/),
  ]);
  expect((await under("Kernels", "trace"))[1]).toMatch(/^gap No host code/);
});

test("the standard rename serves kernel files, refuses with a reason, and leaves host structs to clangd", async () => {
  const editor = await startEditor(program);
  const rename = (name: string, words: string, newName: string) =>
    editor.ask<lsp.WorkspaceEdit>("textDocument/rename", name, words, { newName });
  expect(await rename("body.hpp", "id;", "tag")).toBeNull();
  await expect(rename("step.cl", "id;", "mass")).rejects.toThrow(
    "Cannot rename `id`: `mass` is already in use (step.cl:1).",
  );
  await editor.apply({ title: "", edit: await rename("step.cl", "id;", "tag") });
  expect(editor.text("body.hpp")).toContain("tag(0)");
});

test("the panel decodes a dump, or says why it cannot", async () => {
  const editor = await startEditor({ ...program, "dump.hex": "00000000: 0000 2040 0700 0000  .. @....\n" }, extension);
  const decode = async (name: string) =>
    (await editor.ask<PanelResult>("openclLayout/panel", "step.cl", "Body", { dump: { uri: editor.uri(name) } })).dump;
  expect((await decode("dump.hex"))?.table?.elements[0].rows.map(({ cells }) => cells[0].text)).toEqual(["2.5", "7"]);
  expect((await decode("gone.bin"))?.problem).toMatch(/no such file/i);
});

test("an unnamed struct stands for the struct around it", async () => {
  const struct = "typedef struct { int n; struct { int low; } span; union { int a; float b; }; } S;";
  const editor = await startEditor({
    "a.cl": `${struct}\n__kernel void k(__global S *s) { s->span.low = 1; }`,
    "a.h": struct,
  });
  for (const words of ["low;", " } span", "low =", "union", " float b"]) {
    expect((await editor.ask<PanelResult>("openclLayout/panel", "a.cl", words)).panel.title, words).toBe("S");
  }
  expect(editor.at(await editor.ask("textDocument/implementation", "a.cl", "low;"))).toBe("a.h span");
});

test("settings that would do nothing are reported", async () => {
  const config = '{ "pairs": [{ "device": { "struct": "lens_t" }, "host": { "struct": "lense_t" } }] }';
  const editor = await startEditor({ ...twins, "opencl-layout.json": config }, { settings: { defines: ["-DX=2"] } });
  const [found] = await editor.sees("opencl-layout.json", "invalid-config");
  expect(found.message).toBe(
    "No host code declares a struct `lense_t`, so this entry does nothing. Did you mean `lens_t`?",
  );
  expect(editor.messages).toEqual([expect.stringContaining('has "-DX=2"')]);
});

test("a client that watches nothing hears of new folders and of a first compilation database", async () => {
  const editor = await startEditor({ "trace.cl": kernel, ".gitignore": "build\n" }, { capabilities: {} });
  await editor.sees("trace.cl");
  mkdirSync(join(editor.root, "build"));
  editor.write("new/deep/lens.h", `#ifdef ALIGNED\n${alignedHeader}#else\n${header}#endif\n`);
  editor.write("new/main.c", '#include "deep/lens.h"\n');
  await editor.sees("trace.cl", "layout-mismatch");
  editor.write(
    "build/compile_commands.json",
    JSON.stringify([{ directory: editor.root, file: "new/main.c", command: "cc -DALIGNED new/main.c" }]),
  );
  await editor.sees("trace.cl");
});

test("a column past the line's end stays on the line, and a client without literals gets commands", async () => {
  const editor = await startEditor(twins, { capabilities: {} });
  const position = { line: 1, character: 99 };
  await editor.type("trace.cl", kernel.replace("    float3 origin", "float3 origin"));
  expect(await editor.ask("textDocument/hover", "trace.cl", "", { position })).toBeNull();
  const [fix] = (await editor.actions("trace.cl", "origin")) as unknown as lsp.Command[];
  expect(fix.command).toBe(editor.initialized.capabilities.executeCommandProvider?.commands[0]);
  const applied = new Promise((resolve) =>
    editor.connection.onRequest("workspace/applyEdit", (params) => (resolve(params), { applied: true })),
  );
  await editor.connection.sendRequest("workspace/executeCommand", fix);
  expect(await applied).toEqual({ edit: fix.arguments?.[0] });
});

test("requests before `initialize` and after `shutdown` are refused", async () => {
  const { connection, stop } = serverInProcess();
  connection.listen();
  const hover = () =>
    connection.sendRequest("textDocument/hover", {
      textDocument: { uri: "file:///a.cl" },
      position: { line: 0, character: 0 },
    });
  await expect(hover()).rejects.toMatchObject({ code: lsp.ErrorCodes.ServerNotInitialized });
  await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });
  await connection.sendRequest("shutdown");
  await expect(hover()).rejects.toMatchObject({ code: lsp.ErrorCodes.InvalidRequest });
  connection.dispose();
  stop();
});
