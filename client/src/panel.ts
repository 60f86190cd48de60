// The "Show Layout" panel. It follows the cursor from struct to struct, and each struct through edits.
import { randomUUID } from "node:crypto";
import {
  Disposable,
  type ExtensionContext,
  languages,
  type TextEditorSelectionChangeEvent,
  TextEditorSelectionChangeKind,
  Uri,
  ViewColumn,
  type Webview,
  type WebviewPanel,
  window,
} from "vscode";
import type { PanelParams, PanelResult } from "../../server/src/lsp/protocol";
import { reveal, type Spot, spotOf } from "./commands";
import { sources } from "./languages";
import type { Server } from "./server";
import type { FromWebview, ToWebview } from "./webview/messages";

/** The cursor must rest this long before the panel follows it, in milliseconds. */
const cursorDelay = 150;

/** No user's text is ever part of the page's source: the script receives it as data. */
function pageFor(webview: Webview, dist: Uri): string {
  const nonce = randomUUID();
  const url = (name: string): string => webview.asWebviewUri(Uri.joinPath(dist, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>OpenCL Layout</title>
<link rel="stylesheet" href="${url("webview.css")}">
</head>
<body><script nonce="${nonce}" src="${url("webview.js")}"></script></body>
</html>`;
}

export class LayoutPanel {
  private panel: WebviewPanel | undefined;
  /** What to draw again after an edit. */
  private subject: PanelParams | undefined;
  private shown: PanelResult | null | undefined;
  private lastQuestion: number = 0;
  private cursorTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly context: ExtensionContext,
    private readonly server: Server,
  ) {}

  async show(spot: Spot | undefined): Promise<void> {
    if (!spot) {
      void window.showInformationMessage("Open a kernel or a host file, and put the cursor in a struct.");
      return;
    }
    if (this.panel) this.panel.reveal();
    else this.open();
    this.subject = { ...spot, orAny: true };
    await this.draw(this.subject);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private open(): void {
    const dist = Uri.joinPath(this.context.extensionUri, "dist");
    const options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    const panel = window.createWebviewPanel("openclLayout.layout", "Layout", ViewColumn.Beside, options);
    const listeners = Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromWebview) => this.onMessage(message)),
      this.server.onChange(() => this.redraw({})),
      window.onDidChangeTextEditorSelection((event) => this.onCursor(event)),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      clearTimeout(this.cursorTimer);
      this.panel = this.subject = this.shown = undefined;
    });
    panel.iconPath = Uri.joinPath(this.context.extensionUri, "media", "icon.png");
    panel.webview.html = pageFor(panel.webview, dist);
    this.panel = panel;
  }

  private async onMessage(message: FromWebview): Promise<void> {
    switch (message.kind) {
      case "ready":
        this.post();
        return this.redraw({});
      case "open":
        return this.redraw({ opened: { ...this.subject?.opened, [message.key]: message.isOpen } });
      case "second":
        return this.redraw({ showsSecond: message.isShown });
      case "choose":
        return this.redraw({ struct: message.struct, opened: undefined, showsSecond: undefined });
      case "reveal": {
        const beside = this.panel?.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
        return reveal(message.link, { viewColumn: beside });
      }
    }
  }

  /** A jump that the panel itself made is no reason to change the subject. */
  private onCursor({ kind, textEditor }: TextEditorSelectionChangeEvent): void {
    const isByHand = kind === TextEditorSelectionChangeKind.Keyboard || kind === TextEditorSelectionChangeKind.Mouse;
    if (!isByHand || !languages.match(sources, textEditor.document)) return;
    clearTimeout(this.cursorTimer);
    this.cursorTimer = setTimeout(() => void this.follow(spotOf([])), cursorDelay);
  }

  private async follow(spot: Spot | undefined): Promise<void> {
    const result = spot && this.panel?.visible && (await this.server.ask("openclLayout/panel", spot));
    if (!result || (result.uri === this.shown?.uri && result.struct.index === this.shown.struct.index)) return;
    this.lastQuestion++;
    this.accept(spot, result);
  }

  private async redraw(change: Partial<PanelParams>): Promise<void> {
    if (!this.subject) return;
    this.subject = { ...this.subject, ...change };
    if (this.panel?.visible) await this.draw(this.subject);
  }

  private async draw(params: PanelParams): Promise<void> {
    const question = ++this.lastQuestion;
    const result = await this.server.ask("openclLayout/panel", params);
    if (question === this.lastQuestion) this.accept(params, result);
  }

  private accept(params: PanelParams, result: PanelResult | null): void {
    if (!this.panel) return;
    if (result) this.subject = { ...params, uri: result.uri, struct: result.struct, position: undefined, orAny: true };
    this.panel.title = result ? `Layout of ${result.panel.title}` : "Layout";
    const isNew = JSON.stringify(result) !== JSON.stringify(this.shown);
    this.shown = result;
    if (isNew) this.post();
  }

  private post(): void {
    if (this.shown !== undefined) void this.panel?.webview.postMessage({ result: this.shown } satisfies ToWebview);
  }
}
