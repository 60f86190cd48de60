// Passes messages between the editor and the language server, and gives a provisional answer to the hovers that would wait.
import { Message, type RequestMessage, type ResponseMessage } from "vscode-jsonrpc/node";
import type { Hover, HoverParams } from "vscode-languageserver";
import type { EditCounter } from "./edit-counter";
import type { ScanNotification, ScanParams, ProvisionalHover, WorkspaceSnapshot } from "./provisional-hover";

export interface RelayEnds {
  toEditor(message: Message): void;
  toServer(message: Message): void;
  startProvisionalHover(workspace: WorkspaceSnapshot): Promise<ProvisionalHover>;
}

/** Once the server has been busy this long, in milliseconds, a provisional answer is better than waiting on. */
const patience = 400;

export class Relay {
  /** The server gives none of a small workspace. */
  private snapshot: WorkspaceSnapshot | undefined;
  private provisionalHover: Promise<ProvisionalHover | undefined> | undefined;
  /** While a scan goes on: "long" once it has outlasted our patience, and before that the timer that will tell. */
  private scan: NodeJS.Timeout | "long" | undefined;
  /** The hovers that the server has yet to answer, each with whether this thread has. */
  private readonly raced: Map<RequestMessage["id"], boolean> = new Map();

  constructor(
    private readonly ends: RelayEnds,
    private readonly edits: EditCounter,
  ) {}

  fromEditor(message: Message): void {
    this.edits.noteSent(message);
    if (!Message.isRequest(message) || message.method !== "textDocument/hover") this.ends.toServer(message);
    else if (this.scan === "long" && this.currentSnapshot) void this.answerFirst(message);
    else void this.race(message);
  }

  fromServer(message: Message): void {
    if (Message.isNotification(message) && message.method === ("openclLayout/scan" satisfies ScanNotification)) {
      this.noteScan(message.params as ScanParams);
      return;
    }
    const id = Message.isResponse(message) ? message.id : null;
    if (!this.raced.get(id)) this.ends.toEditor(message);
    this.raced.delete(id);
  }

  private noteScan({ starts }: ScanParams): void {
    this.provisionalHover = undefined;
    if (!starts) {
      clearTimeout(this.scan === "long" ? undefined : this.scan);
      this.scan = undefined;
      return;
    }
    this.snapshot = starts;
    this.scan ??= setTimeout(() => {
      this.scan = "long";
      void this.startedProvisionalHover();
    }, patience);
  }

  private get currentSnapshot(): WorkspaceSnapshot | undefined {
    return this.snapshot?.edits === this.edits.sent ? this.snapshot : undefined;
  }

  private startedProvisionalHover(): Promise<ProvisionalHover | undefined> | undefined {
    const snapshot = this.currentSnapshot;
    return snapshot && (this.provisionalHover ??= this.ends.startProvisionalHover(snapshot).catch(() => undefined));
  }

  /** Undefined leaves the hover to the server, which also reports any fault. */
  private async provisionalAnswer({ params }: RequestMessage): Promise<Hover | undefined> {
    return this.startedProvisionalHover()
      ?.then((answer) => answer?.(params as HoverParams))
      .catch(() => undefined);
  }

  private async answerFirst(request: RequestMessage): Promise<void> {
    const result = await this.provisionalAnswer(request);
    if (result) this.respond(request, result);
    else this.ends.toServer(request);
  }

  private async race(request: RequestMessage): Promise<void> {
    this.raced.set(request.id, false);
    this.ends.toServer(request);
    await new Promise((resolve) => setTimeout(resolve, patience));
    const result = this.raced.has(request.id) && (await this.provisionalAnswer(request));
    if (!result || !this.raced.has(request.id)) return;
    this.raced.set(request.id, true);
    this.respond(request, result);
  }

  private respond({ jsonrpc, id }: RequestMessage, result: Hover): void {
    const response: ResponseMessage = { jsonrpc, id, result };
    this.ends.toEditor(response);
  }
}
