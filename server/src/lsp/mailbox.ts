// The server's end of its port. The analysis looks into it in the midst of a long step, when no event is delivered: to
// give the step up if an edit has come, and to answer the hovers that would have to wait for its end.
import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import {
  type Hover,
  type HoverParams,
  Message,
  PortMessageReader,
  PortMessageWriter,
  type RequestMessage,
} from "vscode-languageserver/node";

function isEdit(message: Message): boolean {
  return Message.isNotification(message) && /^textDocument\/did(?:Open|Change|Close)$/.test(message.method);
}

export class Mailbox extends PortMessageWriter {
  readonly reader: PortMessageReader;
  private unreadEdits: number = 0;
  /** Those on the latest text that have no answer, and that `answerHovers` has not tried. */
  private readonly hovers: Map<RequestMessage["id"], HoverParams> = new Map();
  /** Those whose turn is yet to come, though they have their answer. */
  private readonly answered: Set<RequestMessage["id"]> = new Set();

  constructor(private readonly editor: MessagePort) {
    super(editor);
    editor.on("message", (message: Message) => this.noteArrival(message));
    this.reader = new PortMessageReader(editor);
  }

  /** Call it when a message's turn has come. */
  noteRead(message: Message): void {
    if (isEdit(message)) this.unreadEdits--;
  }

  hasUnreadEdit(): boolean {
    for (let next; (next = receiveMessageOnPort(this.editor));) this.editor.emit("message", next.message);
    return this.unreadEdits > 0;
  }

  /** Out of turn. A hover that gets no answer here gets one in its turn. */
  answerHovers(answer: (params: HoverParams) => Hover | null): void {
    for (const [id, params] of this.hovers) {
      this.hovers.delete(id);
      const result = answer(params);
      if (!result) continue;
      this.answered.add(id);
      this.editor.postMessage({ jsonrpc: "2.0", id, result });
      this.editor.emit("message", { jsonrpc: "2.0", method: "$/cancelRequest", params: { id } });
    }
  }

  override write(message: Message): Promise<void> {
    if (!Message.isResponse(message)) return super.write(message);
    this.hovers.delete(message.id);
    return this.answered.delete(message.id) ? Promise.resolve() : super.write(message);
  }

  private noteArrival(message: Message): void {
    if (isEdit(message)) {
      this.unreadEdits++;
      this.hovers.clear();
    } else if (Message.isRequest(message) && message.method === "textDocument/hover")
      this.hovers.set(message.id, message.params as HoverParams);
  }
}
