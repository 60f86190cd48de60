// Passes messages between the editor and the language server, except the hovers that a stand-in can answer.
import { Message, type RequestMessage, type ResponseMessage } from "vscode-jsonrpc/node";
import type { HoverParams, VersionedTextDocumentIdentifier } from "vscode-languageserver";
import type { BusyNotification, StandIn, WorkspaceSnapshot } from "./stand-in";

export interface RelayEnds {
  toEditor(message: Message): void;
  toServer(message: Message): void;
  startStandIn(workspace: WorkspaceSnapshot): Promise<StandIn>;
}

export class Relay {
  /** Of the texts that the editor has open, by URI. */
  private readonly versions: Map<string, number> = new Map();
  /** Present while the server is busy with a scan of the editor's present texts. */
  private standIn: Promise<StandIn | undefined> | undefined;

  constructor(private readonly ends: RelayEnds) {}

  fromEditor(message: Message): void {
    if (this.standIn && Message.isRequest(message) && message.method === "textDocument/hover") {
      void this.hover(message, this.standIn);
      return;
    }
    if (Message.isNotification(message)) this.noteVersion(message.method, message.params);
    this.ends.toServer(message);
  }

  fromServer(message: Message): void {
    if (!Message.isNotification(message) || message.method !== ("openclLayout/busy" satisfies BusyNotification)) {
      this.ends.toEditor(message);
      return;
    }
    const { workspace } = message.params as { readonly workspace?: WorkspaceSnapshot };
    // An edit may have crossed the snapshot on its way here.
    const isCurrent = workspace?.documents.every(({ uri, version }) => this.versions.get(uri) === version);
    const isUsable = workspace && isCurrent && workspace.documents.length === this.versions.size;
    this.standIn = isUsable ? this.ends.startStandIn(workspace).catch(() => undefined) : undefined;
  }

  private noteVersion(method: string, params: unknown): void {
    if (!/^textDocument\/did(?:Open|Change|Close)$/.test(method)) return;
    const document = (params as { readonly textDocument?: VersionedTextDocumentIdentifier } | undefined)?.textDocument;
    if (!document) return;
    if (method === "textDocument/didClose") this.versions.delete(document.uri);
    else this.versions.set(document.uri, document.version);
    this.standIn = undefined;
  }

  /** What the stand-in cannot answer goes to the server, which also reports any fault. */
  private async hover(request: RequestMessage, standIn: Promise<StandIn | undefined>): Promise<void> {
    const result = await standIn.then((answer) => answer?.(request.params as HoverParams)).catch(() => undefined);
    if (!result) return this.ends.toServer(request);
    const response: ResponseMessage = { jsonrpc: request.jsonrpc, id: request.id, result };
    this.ends.toEditor(response);
  }
}
