// The server's process. The language server runs in a worker, and this thread relays its messages, so that it is free
// to answer hovers while a long scan keeps the worker busy.
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { type Message, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import { EditCounter } from "./edit-counter";
import { Relay } from "./relay";

// By default V8 lets the heap grow to several times what is live. In a large workspace these flags save a third of the
// server's memory, and cost a first scan a third more CPU time.
setFlagsFromString("--heap-growing-percent=15 --semi-space-growth-factor=1");

const edits: EditCounter = new EditCounter();
const worker: Worker = new Worker(require.resolve("./worker"), {
  argv: process.argv.slice(2),
  workerData: edits.memory,
});
const editor: StreamMessageWriter = new StreamMessageWriter(process.stdout);
const relay: Relay = new Relay(
  {
    // A write fails only once the editor has gone, and then the input ends too.
    toEditor: (message) => void editor.write(message).catch(() => undefined),
    toServer: (message) => worker.postMessage(message),
    startStandIn: async (workspace) => (await import("./worker")).startStandIn(workspace),
  },
  edits,
);

worker.on("message", (message: Message) => relay.fromServer(message));
worker.on("error", ({ message }) => process.stderr.write(`opencl-layout: the language server stopped: ${message}\n`));
worker.on("exit", (code) => process.exit(code));
process.stdin.on("close", () => process.exit());
new StreamMessageReader(process.stdin).listen((message) => relay.fromEditor(message));
