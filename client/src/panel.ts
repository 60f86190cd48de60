// The "Show Layout" panel. It follows the cursor from struct to struct, and each struct through edits.
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  commands,
  Disposable,
  type ExtensionContext,
  languages,
  type TextEditor,
  Uri,
  ViewColumn,
  type Webview,
  type WebviewPanel,
  window,
} from "vscode";
import type { DumpParams, PanelParams, PanelResult } from "../../server/src/lsp/protocol";
import { reveal, type Spot, spotOf } from "./commands";
import { sources } from "./languages";
import type { Server } from "./server";
import type { FromWebview, ToWebview } from "./webview/messages";

const viewType = "openclLayout.layout";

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
  /** Where the panel itself last put the cursor, which is no reason to change the subject. */
  private jump: Spot | undefined;

  constructor(
    private readonly context: ExtensionContext,
    private readonly server: Server,
  ) {
    const deserializeWebviewPanel = (panel: WebviewPanel, subject: PanelParams | undefined): Promise<void> => {
      this.adopt(panel);
      this.subject = subject;
      if (!subject) this.shown = null;
      return Promise.resolve();
    };
    context.subscriptions.push(window.registerWebviewPanelSerializer(viewType, { deserializeWebviewPanel }));
  }

  async show(spot: Spot | undefined, dump?: DumpParams): Promise<void> {
    if (!spot) {
      void window.showInformationMessage("Open a kernel or a host file, and put the cursor in a struct.");
      return;
    }
    // Beside the code, which need not be in the active group.
    const code = window.visibleTextEditors.find(({ document }) => document.uri.toString() === spot.uri)?.viewColumn;
    const column = code === undefined ? ViewColumn.Beside : code + 1;
    if (this.panel) this.panel.reveal(this.panel.viewColumn === code ? column : undefined);
    else this.adopt(window.createWebviewPanel(viewType, "Layout", column));
    this.subject = { ...spot, orAny: true, dump };
    await this.draw(this.subject);
    if (this.shown) await commands.executeCommand("setContext", "openclLayout.hasShownLayout", true);
  }

  /** For the panel's struct if the panel is in sight, and otherwise for the one at the cursor. */
  async decode(spot: Spot | undefined, file?: Uri): Promise<void> {
    const isInSight = this.panel?.visible === true && Boolean(this.shown);
    if (!isInSight && !spot) return this.show(spot);
    const [picked] = file
      ? [file]
      : ((await window.showOpenDialog({ title: "A binary or hex dump", openLabel: "Decode" })) ?? []);
    const dump = picked && { uri: picked.toString() };
    if (dump) await (isInSight ? this.redraw({ dump }) : this.show(spot, dump));
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private adopt(panel: WebviewPanel): void {
    const dist = Uri.joinPath(this.context.extensionUri, "dist");
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    const listeners = Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromWebview) => this.onMessage(message)),
      this.server.onChange(() => this.redraw({})),
      window.onDidChangeTextEditorSelection(({ textEditor }) => this.onCursor(textEditor)),
      window.onDidChangeActiveTextEditor((editor) => this.onCursor(editor)),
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
      case "pick-dump":
        return this.decode(undefined);
      case "dump":
        return this.redraw({ dump: message.dump });
      case "reveal": {
        this.jump = { uri: message.link.uri, position: message.link.range.end };
        const beside = this.panel?.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
        return reveal(message.link, { viewColumn: beside });
      }
    }
  }

  private onCursor(editor: TextEditor | undefined): void {
    if (!editor || !languages.match(sources, editor.document)) return;
    clearTimeout(this.cursorTimer);
    this.cursorTimer = setTimeout(() => void this.follow(spotOf([])), cursorDelay);
  }

  /** In another file, a cursor that is in no struct means the most telling one that is shared. A dump keeps its struct. */
  private async follow(spot: Spot | undefined): Promise<void> {
    if (!spot || !this.panel?.visible || this.subject?.dump || isDeepStrictEqual(spot, this.jump)) return;
    const isOtherFile = spot.uri !== (this.jump ?? this.shown)?.uri && spot.uri !== this.shown?.uri;
    this.jump = undefined;
    const pointed = await this.server.ask("openclLayout/panel", spot);
    const result =
      pointed ?? (isOtherFile ? await this.server.ask("openclLayout/panel", { ...spot, orAny: true }) : null);
    if (!result || !(pointed ?? result.isShared)) return;
    if (result.uri === this.shown?.uri && result.struct.index === this.shown.struct.index) return;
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
    void this.panel?.webview.postMessage({ result: this.shown, subject: this.subject } satisfies ToWebview);
  }
}
