// The server's process. The language server runs in a worker, and this thread relays its messages, so that it is free
// to answer hovers while a long scan keeps the worker busy.
import { Worker } from "node:worker_threads";
import { EditCounter } from "./edit-counter";

const edits: EditCounter = new EditCounter();
const worker: Worker = new Worker(require.resolve("./worker"), {
  argv: process.argv.slice(2),
  workerData: edits.memory,
  // A larger one is no faster, and takes 40 MB more.
  resourceLimits: { maxYoungGenerationSizeMb: 12 },
});

// The rest of this thread's code loads while the worker starts.
void import("./stdio").then(({ relayStdio }) => relayStdio(worker, edits));
