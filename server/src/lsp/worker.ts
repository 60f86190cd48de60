// The worker that runs the language server, with all the analysis in one bundle.
import { parentPort } from "node:worker_threads";
import { prepareRuntime } from "../platform/runtime";
import { startLanguageServer } from "./server";

prepareRuntime();

if (parentPort) {
  const logFault = startLanguageServer(parentPort);
  // Node would print a stack trace and exit.
  process.on("uncaughtException", logFault);
}
