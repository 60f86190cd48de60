// Starts the language server, and keeps it told of the settings and the theme.
import {
  ColorThemeKind,
  commands,
  type Event,
  EventEmitter,
  type ExtensionContext,
  type LogOutputChannel,
  window,
  workspace,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { AnalysedNotification, Requests } from "../../server/src/lsp/protocol";
import type { Theme } from "../../server/src/render/svg";
import { sources } from "./languages";
import { OpenDocuments } from "./open-documents";

const themes: Readonly<Record<ColorThemeKind, Theme>> = {
  [ColorThemeKind.Light]: "light",
  [ColorThemeKind.Dark]: "dark",
  [ColorThemeKind.HighContrast]: "high-contrast",
  [ColorThemeKind.HighContrastLight]: "high-contrast-light",
};

function settings(): object {
  return { ...workspace.getConfiguration().get<object>("openclLayout"), theme: themes[window.activeColorTheme.kind] };
}

export class Server {
  private readonly changes: EventEmitter<void> = new EventEmitter();
  /** It has started, or its answers may have changed. */
  readonly onChange: Event<void> = this.changes.event;
  private client: Promise<LanguageClient> | undefined;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {}

  get hasStarted(): boolean {
    return this.client !== undefined;
  }

  start(): Promise<LanguageClient> {
    return (this.client ??= this.launch());
  }

  async stop(): Promise<void> {
    const client = await this.client?.catch(() => undefined);
    this.client = undefined;
    if (client?.isRunning()) await client.stop();
  }

  async restart(): Promise<void> {
    const client = await this.client?.catch(() => undefined);
    if (client) return client.isRunning() ? client.restart() : client.start();
    this.client = undefined;
    await this.start();
  }

  async ask<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method]["params"],
  ): Promise<Requests[Method]["result"]> {
    return (await this.start()).sendRequest(method, params);
  }

  private async launch(): Promise<LanguageClient> {
    // Most of the bundle is this library, and a window without OpenCL never runs it.
    const { LanguageClient, TransportKind } = await import("vscode-languageclient/node");
    const documents = new OpenDocuments(() => client);
    const client: LanguageClient = new LanguageClient(
      "openclLayout",
      "OpenCL Layout",
      { module: this.context.asAbsolutePath("dist/server.js"), transport: TransportKind.stdio },
      {
        documentSelector: sources,
        middleware: documents.middleware,
        outputChannel: this.log,
        initializationOptions: () => ({ ...settings(), isExtension: true }),
      },
    );
    const sendSettings = (): void => {
      if (client.isRunning())
        void client.sendNotification("workspace/didChangeConfiguration", { settings: settings() });
    };
    this.context.subscriptions.push(
      documents.follow(),
      client.onNotification("openclLayout/analysed" satisfies AnalysedNotification, () => this.changes.fire()),
      window.onDidChangeActiveColorTheme(sendSettings),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("openclLayout") && sendSettings()),
    );
    await client.start();
    await commands.executeCommand("setContext", "openclLayout.isRunning", true);
    this.changes.fire();
    return client;
  }
}
