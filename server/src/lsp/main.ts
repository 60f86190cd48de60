import { setFlagsFromString } from "node:v8";
import { startLanguageServer } from "./server";

// By default V8 lets the heap grow to several times what is live. In a large workspace these flags save a third of the
// server's memory, and cost a first scan a third more CPU time.
setFlagsFromString("--heap-growing-percent=15 --semi-space-growth-factor=1");
startLanguageServer();
