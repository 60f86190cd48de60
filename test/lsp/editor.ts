// A small editor: it starts a server and speaks LSP to it.
import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { MessageChannel } from "node:worker_threads";
import { expect, onTestFinished } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import * as lsp from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import { startLanguageServer } from "../../server/src/lsp/server";
import { folderWith } from "../support/folder";

export const kernel = `typedef struct {
    float focus;
    float3 origin;
    float3 axis;
} lens_t;

__kernel void trace(__global const lens_t *lenses, __global float3 *out)
{
    size_t i = get_global_id(0);
    out[i] = lenses[i].origin + lenses[i].axis * lenses[i].focus;
}
`;

/** clang gives 48 bytes with `origin` at 16 for the device, Linux and macOS, and 36 with it at 4 for MSVC. */
export const header = `#include <CL/cl.h>

typedef struct {
    cl_float focus;
    cl_float3 origin;
    cl_float3 axis;
} lens_t;
`;

export const alignedHeader = header.replace("cl_float3 origin", "_Alignas(16) cl_float3 origin");
export const twins = { "trace.cl": kernel, "lens.h": header };

export const richCapabilities: lsp.ClientCapabilities = {
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceEdit: { documentChanges: true, changeAnnotationSupport: {}, resourceOperations: ["create"] },
  },
  textDocument: {
    hover: { contentFormat: ["markdown", "plaintext"] },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } },
  },
  window: { workDoneProgress: true },
};

interface Options extends Partial<Pick<lsp.InitializeParams, "capabilities" | "initializationOptions" | "clientInfo">> {
  /** Relative. The whole temporary folder, unless given. */
  folders?: string[];
  settings?: object;
  /** Runs the built command over stdio, with its worker. That takes ten times as long. */
  isSpawned?: boolean;
}

function spawnedServer() {
  const server = spawn(process.execPath, ["dist/cli.js", "lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = new Promise((resolve) => server.on("exit", resolve));
  return { connection: lsp.createMessageConnection(server.stdout, server.stdin), exited, stop: () => server.kill() };
}

export function serverInProcess() {
  const { port1: editorEnd, port2: serverEnd } = new MessageChannel();
  startLanguageServer(serverEnd);
  const connection = lsp.createMessageConnection(
    new lsp.PortMessageReader(editorEnd),
    new lsp.PortMessageWriter(editorEnd),
  );
  // The port stays open, since the server may yet hear that its folder was deleted.
  return { connection, exited: Promise.resolve(), stop: () => [editorEnd, serverEnd].forEach((end) => end.unref()) };
}

export async function startEditor(files: Record<string, string>, options: Options = {}) {
  const root = folderWith(files);
  const uri = (name: string) => URI.file(join(root, name)).toString();
  const write = (name: string, text: string) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  };

  const { connection, exited, stop } = options.isSpawned ? spawnedServer() : serverInProcess();
  const published: lsp.PublishDiagnosticsParams[] = [];
  const messages: string[] = [];
  const faults: string[] = [];
  const open = new Map<string, TextDocument>();
  const state = { settings: options.settings ?? {} };
  connection.onNotification("textDocument/publishDiagnostics", (params) => void published.push(params));
  connection.onNotification("window/showMessage", ({ message }) => void messages.push(message));
  connection.onNotification("window/logMessage", ({ type, message }) => void (type <= 2 && faults.push(message)));
  connection.onRequest((method) => (method === "workspace/configuration" ? [state.settings] : null));
  connection.listen();
  onTestFinished(async () => {
    connection.dispose();
    stop();
    await exited;
    expect(faults).toEqual([]);
  });

  const folder = (name: string) => ({ name, uri: uri(name) });
  const { capabilities = richCapabilities, initializationOptions, clientInfo, folders = ["."] } = options;
  const initialized: lsp.InitializeResult = await connection.sendRequest("initialize", {
    ...{ processId: null, rootUri: null, capabilities, initializationOptions, clientInfo },
    workspaceFolders: folders.map(folder),
  });
  await connection.sendNotification("initialized", {});

  const text = (name: string) => open.get(uri(name))?.getText() ?? readFileSync(join(root, name), "utf8");
  const document = (name: string) => TextDocument.create(uri(name), "", 0, text(name));
  const diagnostics = (name: string) => published.findLast((params) => params.uri === uri(name))?.diagnostics;

  const editor = {
    ...{ root, uri, folder, write, text, diagnostics, connection, published, messages, state, exited, initialized },

    /** Waits until the file's latest errors and warnings are of these rules. */
    async sees(name: string, ...rules: string[]) {
      const loud = () => diagnostics(name)?.filter(({ severity = 1 }) => severity <= 2);
      await expect.poll(() => loud()?.map(({ code }) => code), { timeout: 20_000, interval: 10 }).toEqual(rules);
      return loud() ?? [];
    },

    /** Opens the file if need be, and gives it unsaved text. */
    async type(name: string, newText = text(name)) {
      const version = (open.get(uri(name))?.version ?? 0) + 1;
      const textDocument = { uri: uri(name), version };
      open.set(uri(name), TextDocument.create(uri(name), "", version, newText));
      await (version === 1
        ? connection.sendNotification("textDocument/didOpen", {
            textDocument: { ...textDocument, languageId: name.endsWith(".cl") ? "opencl" : "c", text: newText },
          })
        : connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text: newText }] }));
    },

    async close(name: string) {
      open.delete(uri(name));
      await connection.sendNotification("textDocument/didClose", { textDocument: { uri: uri(name) } });
    },

    /** Asks at the first place where the file has `words`. */
    ask<Result>(method: string, name: string, words: string, more: object = {}): Promise<Result> {
      expect(text(name)).toContain(words);
      const position = document(name).positionAt(text(name).indexOf(words));
      const where = { textDocument: { uri: uri(name) }, uri: uri(name), position };
      return connection.sendRequest(method, { ...where, range: { start: position, end: position }, ...more });
    },

    async hover(name: string, words: string) {
      const hover = await editor.ask<lsp.Hover | null>("textDocument/hover", name, words);
      return (hover?.contents as lsp.MarkupContent | undefined)?.value;
    },

    actions(name: string, words: string, context: Partial<lsp.CodeActionContext> = {}) {
      const more = { context: { diagnostics: [], ...context } };
      return editor.ask<lsp.CodeAction[]>("textDocument/codeAction", name, words, more);
    },

    async apply({ edit }: lsp.CodeAction) {
      const changes = edit?.documentChanges as lsp.TextDocumentEdit[] | undefined;
      const byUri = changes?.map(({ textDocument, edits }) => [textDocument.uri, edits] as const);
      for (const [changed, edits] of byUri ?? Object.entries(edit?.changes ?? {})) {
        const name = URI.parse(changed).fsPath.slice(root.length + 1);
        await editor.type(name, TextDocument.applyEdits(document(name), edits as lsp.TextEdit[]));
      }
    },

    /** The file's name and the text there. */
    at(location: lsp.Location) {
      const name = URI.parse(location.uri).fsPath.slice(root.length + 1);
      return `${name} ${document(name).getText(location.range)}`;
    },
  };
  return editor;
}
