// Runs inside VS Code's extension host, under either runner. See suite.test.ts.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { header } from "./fixture";

const { commands, languages, window, workspace } = vscode;

async function eventually(check: () => unknown) {
  for (const deadline = Date.now() + 60_000; ; await setTimeout(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

function squiggles(uri: vscode.Uri) {
  return languages.getDiagnostics(uri).filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning);
}

/** Among a thousand kernels an edit is answered twice, by a draft and by a scan. Each must put the squiggle in its place. */
async function typeAmongManyKernels(kernelUri: vscode.Uri) {
  const manyUri = vscode.Uri.joinPath(kernelUri, "../many.cl");
  const many = Array.from({ length: 1000 }, (_, at) => `__kernel void step${at}(int by) {}\n`).join("");
  await workspace.fs.writeFile(manyUri, Buffer.from(`${many}__kernel void last(float by) { printf("%d", by); }`));
  await eventually(() => assert.equal(squiggles(manyUri).length, 1));
  const { document } = await window.showTextDocument(kernelUri);
  const shown: string[] = [];
  const listener = languages.onDidChangeDiagnostics(({ uris }) => {
    if (uris.some(({ path }) => path === kernelUri.path))
      shown.push(
        squiggles(kernelUri)
          .map(({ range }) => document.getText(range))
          .join(),
      );
  });
  const edit = new vscode.WorkspaceEdit();
  edit.insert(kernelUri, new vscode.Position(0, 0), "// A thin lens.\n\n");
  assert.ok(await workspace.applyEdit(edit));
  await eventually(() => assert.notEqual(shown.length, 0));
  // A request for code lenses waits for the scan.
  await commands.executeCommand("vscode.executeCodeLensProvider", kernelUri);
  listener.dispose();
  assert.deepEqual([...new Set(shown)], ["origin"]);
  await commands.executeCommand("workbench.action.files.revert");
  await workspace.fs.delete(manyUri);
  await eventually(() => assert.equal(squiggles(kernelUri)[0]?.range.start.line, 2));
}

export async function run() {
  const [folder] = workspace.workspaceFolders ?? [];
  const [kernelUri, headerUri] = ["trace.cl", "lens.hpp"].map((name) => vscode.Uri.joinPath(folder.uri, name));
  const bothHave = (count: number) =>
    eventually(() => assert.deepEqual([squiggles(kernelUri).length, squiggles(headerUri).length], [count, count]));
  const origin = new vscode.Position(2, 12);
  const at = new vscode.Range(origin, origin);

  const editor = await window.showTextDocument(kernelUri, { selection: at });
  assert.equal(editor.document.languageId, "opencl");
  await bothHave(1);
  const [squiggle] = squiggles(kernelUri);
  assert.equal(editor.document.getText(squiggle.range), "origin");
  assert.equal(squiggle.relatedInformation?.[0].location.uri.path, headerUri.path);
  const page = await workspace.openTextDocument((squiggle.code as { target: vscode.Uri }).target);
  assert.match(page.getText(), /layout-mismatch/);

  const [hover] = await commands.executeCommand<vscode.Hover[]>("vscode.executeHoverProvider", kernelUri, origin);
  assert.match((hover.contents[0] as vscode.MarkdownString).value, /differs on windows-x64/);

  await commands.executeCommand("openclLayout.goToTwin");
  await eventually(() =>
    assert.equal(window.activeTextEditor?.document.getText(window.activeTextEditor.selection), "origin"),
  );
  assert.equal(window.activeTextEditor?.document.uri.path, headerUri.path);

  const settings = workspace.getConfiguration("openclLayout");
  await settings.update("hosts", ["linux-x64"]);
  await bothHave(0);
  await settings.update("hosts", undefined);
  await bothHave(1);

  // The header is open and unchanged, so the editor reloads it; the scene's files are closed, so the watcher must tell.
  await workspace.fs.writeFile(
    headerUri,
    Buffer.from(header.replace("cl_float3 origin", "alignas(16) cl_float3 origin")),
  );
  await bothHave(0);
  await workspace.fs.writeFile(headerUri, Buffer.from(header));
  await bothHave(1);
  await typeAmongManyKernels(kernelUri);
  const shadeUri = vscode.Uri.joinPath(folder.uri, "shade.cl");
  assert.notEqual(squiggles(shadeUri).length, 0);
  await workspace.fs.delete(vscode.Uri.joinPath(folder.uri, "scene.hpp"));
  await eventually(() => assert.equal(squiggles(shadeUri).length, 0));

  const [fixAll] = await commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    kernelUri,
    at,
    "source.fixAll",
  );
  assert.ok(fixAll.edit && (await workspace.applyEdit(fixAll.edit)));
  await bothHave(0);

  await window.showTextDocument(shadeUri);
  const refactorings = await commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    shadeUri,
    at,
    "refactor",
  );
  const { edit, command } = refactorings.find(({ title }) => title.includes("C++")) ?? {};
  assert.ok(edit && command && (await workspace.applyEdit(edit)));
  await commands.executeCommand(command.command, ...(command.arguments ?? []));
  assert.match(window.activeTextEditor?.document.getText() ?? "", /cl_float3 colour/);

  await commands.executeCommand("openclLayout.restart");
  await commands.executeCommand("openclLayout.openExample");
  await eventually(() => {
    assert.match(window.activeTextEditor?.document.uri.path ?? "", /lights\/shade\.cl$/);
    assert.equal(squiggles(window.activeTextEditor?.document.uri ?? kernelUri).length, 1);
  });
}
