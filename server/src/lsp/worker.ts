// All the analysis, as one bundle. In the worker it runs the language server; the main thread loads it for a stand-in.
import { parentPort } from "node:worker_threads";
import { startLanguageServer } from "./server";

export { startStandIn } from "./stand-in";

if (parentPort) startLanguageServer(parentPort);
