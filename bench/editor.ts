// The one LSP client that drives both servers.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import * as lsp from "vscode-languageserver/node";
import type { Spellings } from "./checkouts";
import { environmentOf, neededProgram, type Options } from "./row";

export interface Server {
  readonly program: string;
  readonly args: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
  readonly initializationOptions?: object;
}

/** Started as the extension starts it. */
export function ourServer(options: Options): Server {
  return { program: process.execPath, args: [join(options.dist, "server.js"), "--stdio"], env: environmentOf(options) };
}

/** Its index would be written into the checkout. */
export function clangd(options: Options, fallbackFlags: readonly string[]): Server {
  const args = ["--background-index=false", "--log=error"];
  return { program: neededProgram(options.clangd), args, initializationOptions: { fallbackFlags } };
}

const capabilities: lsp.ClientCapabilities = {
  workspace: { didChangeWatchedFiles: { dynamicRegistration: true } },
  textDocument: {
    hover: { contentFormat: ["markdown"] },
    publishDiagnostics: { relatedInformation: true, versionSupport: true },
  },
  window: { workDoneProgress: true },
};

/** A server that takes longer over one session, in milliseconds, is taken to hang. */
const patience = 300_000;

export class Editor {
  private readonly startedAt: number = performance.now();
  private readonly process: ChildProcessByStdio<Writable, Readable, null>;
  private readonly connection: lsp.MessageConnection;
  private readonly document: TextDocument;
  /** By URI. */
  private readonly shown: Map<string, lsp.Diagnostic[]> = new Map();
  private onShown: () => void = () => undefined;
  private onDiagnostics: (diagnostics: lsp.Diagnostic[]) => void = () => undefined;
  private published: Promise<lsp.Diagnostic[]> = this.nextDiagnostics();

  private constructor({ program, args, env }: Server, path: string, unsaved?: Spellings) {
    this.process = spawn(program, args, { env, stdio: ["pipe", "pipe", "ignore"], timeout: patience });
    this.connection = lsp.createMessageConnection(this.process.stdout, this.process.stdin);
    const language = extname(path) === ".cl" ? "opencl" : "cpp";
    const text = readFileSync(path, "utf8").replace(unsaved?.original ?? "", unsaved?.changed ?? "");
    this.document = TextDocument.create(pathToFileURL(path).href, language, 1, text);
    this.connection.onRequest(() => null);
    this.connection.onNotification(lsp.PublishDiagnosticsNotification.type, ({ uri, version, diagnostics }) => {
      this.shown.set(uri, diagnostics);
      this.onShown();
      if (uri === this.document.uri && version === this.document.version) this.onDiagnostics(diagnostics);
    });
    this.connection.listen();
  }

  /** Starts the server on the folder, opens the file, and stops the server once `use` is done. */
  static async session<Result>(
    server: Server,
    folder: string,
    path: string,
    use: (editor: Editor) => Promise<Result>,
    unsaved?: Spellings,
  ): Promise<Result> {
    const editor = new Editor(server, path, unsaved);
    const exited = once(editor.process, "exit");
    const failed = exited.then(() => Promise.reject(new Error(`${server.program} stopped before it had answered`)));
    try {
      return await Promise.race([editor.open(server, folder).then(() => use(editor)), failed]);
    } finally {
      editor.connection.dispose();
      // On the end of its input a server exits in good order, and clangd removes its temporary files.
      editor.process.stdin.end();
      await exited;
    }
  }

  /** Milliseconds since the server's process was started. */
  elapsed(): number {
    return performance.now() - this.startedAt;
  }

  /** Peak resident memory so far, in MB. */
  peakMemory(): number {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${this.process.pid}/status`, "utf8"))?.[1]) / 1024;
  }

  /** Those of the current text. */
  diagnostics(): Promise<lsp.Diagnostic[]> {
    return this.published;
  }

  shownInDocument(): lsp.Diagnostic[] {
    return this.shown.get(this.document.uri) ?? [];
  }

  /** In all files. */
  shownCount(): number {
    return [...this.shown.values()].flat().length;
  }

  /** The milliseconds from the start until the diagnostics pass the test. It fails if the scan ends before they do. */
  async timeUntil(passes: () => boolean): Promise<number> {
    const passed = new Promise<void>((resolve) => (this.onShown = () => (passes() ? resolve() : undefined)));
    await Promise.race([passed, this.scanned()]);
    if (!passes()) throw new Error(`the expected diagnostics did not come for ${this.document.uri}`);
    return this.elapsed();
  }

  shutDown(): Promise<void> {
    return this.connection.sendRequest(lsp.ShutdownRequest.type);
  }

  /** Our server gives lenses only once it has scanned the whole workspace. */
  async scanned(): Promise<void> {
    await this.connection.sendRequest(lsp.CodeLensRequest.type, { textDocument: { uri: this.document.uri } });
  }

  /** The milliseconds to the answer. */
  async timeHover(word: string): Promise<number> {
    const params = { textDocument: { uri: this.document.uri }, position: this.rangeOf(word).start };
    const start = performance.now();
    if (!(await this.connection.sendRequest(lsp.HoverRequest.type, params))) throw new Error(`no hover on ${word}`);
    return performance.now() - start;
  }

  /** Swaps two spellings back and forth, and gives the milliseconds from each edit to its diagnostics. */
  async timeEdits(
    original: string,
    changed: string,
    count: number,
    pause: number,
    mustShow: boolean = true,
  ): Promise<number[]> {
    const messages = async (): Promise<string> => JSON.stringify((await this.published).map(({ message }) => message));
    const times: number[] = [];
    for (let edit = 0; edit < count; edit++) {
      const before = await messages();
      await delay(pause);
      const start = performance.now();
      await (edit % 2 === 0 ? this.replace(original, changed) : this.replace(changed, original));
      if ((await messages()) === before && mustShow)
        throw new Error(`an edit of ${original} left the diagnostics as they were`);
      times.push(performance.now() - start);
    }
    return times;
  }

  private async open({ initializationOptions }: Server, folder: string): Promise<void> {
    const rootUri = pathToFileURL(folder).href;
    const params = { processId: process.pid, rootUri, capabilities, initializationOptions };
    await this.connection.sendRequest(lsp.InitializeRequest.type, params);
    await this.connection.sendNotification(lsp.InitializedNotification.type, {});
    const { uri, languageId, version } = this.document;
    const textDocument = { uri, languageId, version, text: this.document.getText() };
    await this.connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
  }

  private replace(old: string, text: string): Promise<void> {
    const contentChanges = [{ range: this.rangeOf(old), text }];
    const { uri, version } = TextDocument.update(this.document, contentChanges, this.document.version + 1);
    this.published = this.nextDiagnostics();
    const params = { textDocument: { uri, version }, contentChanges };
    return this.connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, params);
  }

  private nextDiagnostics(): Promise<lsp.Diagnostic[]> {
    return new Promise((resolve) => (this.onDiagnostics = resolve));
  }

  private rangeOf(text: string): lsp.Range {
    const start = this.document.getText().indexOf(text);
    if (start < 0) throw new Error(`${this.document.uri} does not hold ${text}`);
    return { start: this.document.positionAt(start), end: this.document.positionAt(start + text.length) };
  }
}
