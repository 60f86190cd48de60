// What the server shares with the command line: the baseline, and one file behind several names.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FileChangeType } from "vscode-languageserver";
import { alignedHeader, header, kernel, startEditor, twins } from "./editor";

const mismatch = "layout-mismatch";
type Editor = Awaited<ReturnType<typeof startEditor>>;

function announce(editor: Editor, name: string, type: FileChangeType) {
  return editor.connection.sendNotification("workspace/didChangeWatchedFiles", {
    changes: [{ uri: editor.uri(name), type }],
  });
}

test("the config's baseline hides what it records, follows its file, and is squiggled where it is damaged", async () => {
  const editor = await startEditor({ ...twins, "opencl-layout.json": '{"baseline": "old.json"}' });
  await editor.sees("opencl-layout.json", "invalid-config");
  await editor.sees("trace.cl", mismatch);

  const entry = { rule: mismatch, file: "trace.cl", struct: "lens_t", field: "origin" };
  editor.write("old.json", JSON.stringify({ version: 1, findings: [entry], notChecked: [] }));
  await announce(editor, "old.json", FileChangeType.Created);
  await editor.sees("trace.cl");
  await editor.sees("opencl-layout.json");
  expect(await editor.actions("trace.cl", "origin", { only: ["source.fixAll"] })).toEqual([]);

  editor.write("old.json", '{"version": 2,\n<<<<<<< HEAD');
  await announce(editor, "old.json", FileChangeType.Changed);
  expect(await editor.sees("old.json", "invalid-config")).toMatchObject([{ range: { start: { line: 1 } } }]);
  await editor.sees("trace.cl", mismatch);
});

test("a header that is open under a link's name is the same file: its edits count, and fixes go to that tab", async () => {
  const editor = await startEditor({
    "trace.cl": kernel,
    "common/lens.h": header,
    "app/main.c": '#include "inc/lens.h"\n',
  });
  symlinkSync("../common", join(editor.root, "app/inc"));
  await announce(editor, "app/inc", FileChangeType.Created);
  await editor.sees("common/lens.h", mismatch);

  await editor.type("app/inc/lens.h", `// unsaved\n${header}`);
  await editor.sees("app/inc/lens.h", mismatch);
  await editor.sees("common/lens.h");
  expect(await editor.hover("app/inc/lens.h", "origin")).toContain("windows-x64");

  // The second tab shows the disk's text, to which the findings' places do not apply.
  await editor.type("common/lens.h");
  expect(await editor.hover("common/lens.h", "origin")).toBeUndefined();
  const [fix] = await editor.actions("trace.cl", "origin");
  await editor.apply(fix!);
  expect(editor.text("app/inc/lens.h")).toMatch(/^\/\/ unsaved\n.*align/is);
  await editor.sees("trace.cl");

  await editor.close("app/inc/lens.h");
  await editor.sees("common/lens.h", mismatch);
  await editor.close("common/lens.h");
  editor.write("common/lens.h", alignedHeader);
  await announce(editor, "app/inc/lens.h", FileChangeType.Changed);
  await editor.sees("trace.cl");
});

test("a workspace that is opened through a link keeps the editor's spelling", async () => {
  const editor = await startEditor({ "real/trace.cl": kernel, "real/lens.h": header }, { folders: [] });
  symlinkSync("real", join(editor.root, "link"));
  const event = { added: [editor.folder("link")], removed: [] };
  await editor.connection.sendNotification("workspace/didChangeWorkspaceFolders", { event });
  await editor.sees("link/lens.h", mismatch);
  await editor.type("real/lens.h", alignedHeader);
  await editor.sees("link/trace.cl");
  expect(editor.diagnostics("real/trace.cl")).toBeUndefined();
});
