// All the analysis, as one bundle. In the worker it runs the language server; the main thread loads it for provisional hovers.
import { setFlagsFromString } from "node:v8";
import { parentPort, workerData } from "node:worker_threads";
import { prepareRuntime } from "../platform/runtime";
import { EditCounter } from "./edit-counter";
import { startLanguageServer } from "./server";

export { startProvisionalHover } from "./provisional-hover";

prepareRuntime();

if (parentPort) {
  // By default V8 lets the heap grow to several times what is live. In a large workspace this saves a third of the
  // server's memory, and costs a first scan a third more CPU time. Set any earlier, it would void Node's code cache.
  setFlagsFromString("--heap-growing-percent=15");
  const logFault = startLanguageServer(parentPort, new EditCounter(workerData as SharedArrayBuffer));
  // Node would print a stack trace and exit.
  process.on("uncaughtException", logFault);
}
