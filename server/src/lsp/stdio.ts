import type { Worker } from "node:worker_threads";
import { type Message, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import type { EditCounter } from "./edit-counter";
import { Relay, type RelayEnds } from "./relay";

/** Joins the editor, on standard input and output, to the language server. */
export function relayStdio(server: Worker, edits: EditCounter): void {
  const editor = new StreamMessageWriter(process.stdout);
  const ends: RelayEnds = {
    // A write fails only once the editor has gone, and then the input ends too.
    toEditor: (message) => void editor.write(message).catch(() => undefined),
    toServer: (message) => server.postMessage(message),
    startStandIn: async (workspace) => (await import("./worker")).startStandIn(workspace),
  };
  const relay = new Relay(ends, edits);
  server.on("message", (message: Message) => relay.fromServer(message));
  for (const event of ["end", "close"]) process.stdin.on(event, () => process.exit());
  new StreamMessageReader(process.stdin).listen((message) => relay.fromEditor(message));
}
