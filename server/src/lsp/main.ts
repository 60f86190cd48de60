// The server's process. The language server runs in a worker, and this thread passes its messages on, so that they
// reach it even while a long scan keeps it busy.
import { Worker } from "node:worker_threads";

const worker: Worker = new Worker(require.resolve("./worker"), {
  argv: process.argv.slice(2),
  // A larger one is no faster, and takes 40 MB more.
  resourceLimits: { maxYoungGenerationSizeMb: 12 },
});

// The rest of this thread's code loads while the worker starts.
void import("./stdio").then(({ relayStdio }) => relayStdio(worker));
