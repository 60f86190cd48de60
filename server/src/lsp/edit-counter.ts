// Tells the server that an edit is waiting.
import type { Message } from "vscode-jsonrpc/node";

const slots = { sent: 0, read: 1 } as const;

/**
 * Counts the edits that the relay has sent and that the server has read, in memory that both threads share. So even in
 * the midst of a long step the server can tell that its work is stale.
 */
export class EditCounter {
  private readonly counts: Int32Array;

  constructor(readonly memory: SharedArrayBuffer = new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT)) {
    this.counts = new Int32Array(memory);
  }

  get sent(): number {
    return Atomics.load(this.counts, slots.sent);
  }

  get read(): number {
    return Atomics.load(this.counts, slots.read);
  }

  get hasUnread(): boolean {
    return this.sent !== this.read;
  }

  noteSent(message: Message): void {
    if (isEdit(message)) Atomics.add(this.counts, slots.sent, 1);
  }

  noteRead(message: Message): void {
    if (isEdit(message)) Atomics.add(this.counts, slots.read, 1);
  }
}

function isEdit(message: Message): boolean {
  return "method" in message && /^textDocument\/did(?:Open|Change|Close)$/.test(String(message.method));
}
