// The worker that runs the language server, with all the analysis in one bundle.
import { setFlagsFromString } from "node:v8";
import { parentPort } from "node:worker_threads";
import { prepareRuntime } from "../platform/runtime";
import { startLanguageServer } from "./server";

prepareRuntime();

if (parentPort) {
  // By default V8 lets the heap grow to several times what is live. In a large workspace this saves a third of the
  // server's memory, and costs a first scan a third more CPU time. Set any earlier, it would void Node's code cache.
  setFlagsFromString("--heap-growing-percent=15");
  const logFault = startLanguageServer(parentPort);
  // Node would print a stack trace and exit.
  process.on("uncaughtException", logFault);
}
