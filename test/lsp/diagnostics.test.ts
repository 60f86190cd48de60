import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { FileChangeType } from "vscode-languageserver";
import { folderWith } from "../support/folder";
import { alignedHeader, header, kernel, startEditor, twins } from "./editor";

const mismatch = "layout-mismatch";

test("squiggles both twins, each linked to the other and to the rule's page", async () => {
  const editor = await startEditor(twins, { isSpawned: true });
  for (const [name, other] of [
    ["trace.cl", "lens.h"],
    ["lens.h", "trace.cl"],
  ]) {
    const [found] = await editor.sees(name, mismatch);
    expect(editor.at({ uri: editor.uri(name), range: found.range })).toBe(`${name} origin`);
    expect(found.message).toContain("windows-x64");
    expect(found.relatedInformation?.map(({ location }) => editor.at(location))).toContain(`${other} origin`);
    expect(existsSync(fileURLToPath(found.codeDescription?.href ?? ""))).toBe(true);
  }
});

test("follows unsaved edits in either twin, and the disk's text again after closing", async () => {
  const editor = await startEditor(twins);
  await editor.sees("trace.cl", mismatch);
  await editor.type("lens.h", alignedHeader);
  await editor.sees("trace.cl");
  await editor.sees("lens.h");
  await editor.type("trace.cl", kernel.replace("float3 axis;", "float3 axis; int more;"));
  await editor.sees("lens.h", mismatch);
  await editor.type("trace.cl", kernel);
  await editor.sees("lens.h");
  await editor.close("lens.h");
  await editor.sees("trace.cl", mismatch);
});

test("ends a burst of edits on the last one, and says nothing again of files that did not change", async () => {
  const editor = await startEditor(
    { ...twins, "log.cl": '__kernel void log_it(float x) { printf("%d", x); }' },
    { isSpawned: true },
  );
  await editor.sees("log.cl", "printf-format");
  await Promise.all(Array.from({ length: 40 }, (_, edit) => editor.type("lens.h", edit % 2 ? alignedHeader : header)));
  await expect
    .poll(() => editor.published.findLast(({ uri }) => uri === editor.uri("lens.h"))?.version, { timeout: 20_000 })
    .toBe(40);
  expect(editor.diagnostics("lens.h")).toEqual([]);
  expect(editor.published.filter(({ uri }) => uri === editor.uri("log.cl"))).toHaveLength(1);
});

test("counts columns in UTF-16 units, in files with CRLF and a byte-order mark", async () => {
  const text = `\uFEFF${kernel.replace("    float3 origin", "/*😀*/\tfloat3 origin").replaceAll("\n", "\r\n")}`;
  const editor = await startEditor({ ...twins, "trace.cl": text });
  const [found] = await editor.sees("trace.cl", mismatch);
  expect(found.range).toEqual({ start: { line: 2, character: 14 }, end: { line: 2, character: 20 } });
});

describe.each([
  ["the editor's watcher", undefined],
  ["its own watcher", {}],
])("follows the disk by %s", (_, capabilities) => {
  test("through a change, a folder's deletion and a creation", async () => {
    const editor = await startEditor(
      { "trace.cl": kernel, "host.v2/lens.h": header },
      { isSpawned: true, capabilities },
    );
    const tell = async (name: string, type: FileChangeType) => {
      const changes = [{ uri: editor.uri(name), type }];
      if (!capabilities) await editor.connection.sendNotification("workspace/didChangeWatchedFiles", { changes });
    };
    await editor.sees("trace.cl", mismatch);
    editor.write("host.v2/lens.h", alignedHeader);
    await tell("host.v2/lens.h", FileChangeType.Changed);
    await editor.sees("trace.cl");
    editor.write("host.v2/lens.h", header);
    await tell("host.v2/lens.h", FileChangeType.Changed);
    await editor.sees("trace.cl", mismatch);
    renameSync(join(editor.root, "host.v2"), join(folderWith({}), "away"));
    await tell("host.v2", FileChangeType.Deleted);
    await editor.sees("trace.cl");
    await editor.sees("host.v2/lens.h");
    editor.write("lens.h", header);
    await tell("lens.h", FileChangeType.Created);
    await editor.sees("trace.cl", mismatch);
  });
});

test("a single file with no folder finds the twin beside it, and follows it on disk", async () => {
  const editor = await startEditor(twins, { isSpawned: true, folders: [] });
  await editor.type("trace.cl");
  await editor.sees("trace.cl", mismatch);
  editor.write("lens.h", alignedHeader);
  await editor.sees("trace.cl");
});

test("checks a kernel that was never saved", async () => {
  const editor = await startEditor({}, { folders: [] });
  const text = '__kernel void log_it(float x) { printf("%d", x); }';
  const textDocument = { uri: "untitled:Untitled-1", languageId: "opencl", version: 1, text };
  await editor.connection.sendNotification("textDocument/didOpen", { textDocument });
  await expect
    .poll(() => editor.published.at(-1), { timeout: 20_000 })
    .toMatchObject({ uri: textDocument.uri, diagnostics: [{ code: "not-checked" }, { code: "printf-format" }] });
});

test("pairs twins across folders as they come and go", async () => {
  const editor = await startEditor({ "gpu/trace.cl": kernel, "app/lens.h": header }, { folders: ["gpu"] });
  const change = (added: string[], removed: string[]) =>
    editor.connection.sendNotification("workspace/didChangeWorkspaceFolders", {
      event: { added: added.map(editor.folder), removed: removed.map(editor.folder) },
    });
  await editor.type("gpu/trace.cl");
  await editor.sees("gpu/trace.cl");
  await change(["app"], []);
  await editor.sees("app/lens.h", mismatch);
  await change([], ["app"]);
  await editor.sees("app/lens.h");
  await editor.sees("gpu/trace.cl");
});

describe("settings", () => {
  test("are asked for before the first diagnostics, and again when they change", async () => {
    const editor = await startEditor(twins, { settings: { hosts: ["linux-x64"] } });
    await editor.type("trace.cl");
    await editor.sees("trace.cl");
    expect(editor.published.flatMap(({ diagnostics }) => diagnostics.map(({ code }) => code))).not.toContain(mismatch);
    editor.state.settings = { hosts: ["windows-x86"] };
    await editor.connection.sendNotification("workspace/didChangeConfiguration", { settings: null });
    expect(await editor.sees("trace.cl", mismatch)).toMatchObject([{ severity: 1 }]);
  });

  test("come from the initialization options or a notification in a plain client", async () => {
    const files = {
      "trace.cl": `#include "count.inc"\n${kernel.replace("float focus;", "float focus[COUNT];")}`,
      "wide/count.inc": "#define COUNT (4 * SCALE)\n",
      "tall/count.inc": "#define COUNT (8 * SCALE)\n",
      "lens.h": header.replace("focus", "focus[4]"),
    };
    const initializationOptions = { defines: ["SCALE=1"], includePaths: ["tall"] };
    const editor = await startEditor(files, { capabilities: {}, initializationOptions });
    await editor.sees("lens.h", mismatch);
    const settings = { openclLayout: { includePaths: ["${workspaceFolder}/wide"] } };
    await editor.connection.sendNotification("workspace/didChangeConfiguration", { settings });
    await editor.sees("lens.h");
  });

  test("at their defaults leave opencl-layout.json in charge, whose mistakes are squiggled", async () => {
    const files = { ...twins, "opencl-layout.json": '{ "hosts": ["windows-x86"] }' };
    const editor = await startEditor(files, { settings: { hosts: [], device: "auto" } });
    expect((await editor.sees("trace.cl", mismatch))[0].message).toContain("windows-x86");
    await editor.type("opencl-layout.json", '{\n "hosts": ["amiga"] }');
    expect(await editor.sees("opencl-layout.json", "invalid-config")).toMatchObject([
      { range: { start: { line: 1 } } },
    ]);
  });

  test("with a mistake are named, and the rest still count", async () => {
    const editor = await startEditor(twins, { settings: { hosts: ["amiga", "windows-x86"], defines: "A" } });
    expect((await editor.sees("trace.cl", mismatch))[0].message).toContain("windows-x86");
    expect(editor.messages).toEqual([expect.stringContaining('"amiga"'), expect.stringContaining("defines")]);
  });
});
