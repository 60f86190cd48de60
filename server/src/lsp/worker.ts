// All the analysis, as one bundle. In the worker it runs the language server; the main thread loads it for a stand-in.
import { parentPort, workerData } from "node:worker_threads";
import { EditCounter } from "./edit-counter";
import { startLanguageServer } from "./server";

export { startStandIn } from "./stand-in";

if (parentPort) startLanguageServer(parentPort, new EditCounter(workerData as SharedArrayBuffer));
