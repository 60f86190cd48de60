#!/usr/bin/env node
// The process around the command line.
import { exitCodes } from "./options";
import { reportFailure, runCommandLine } from "./program";

// A reader such as `head` may close the pipe early. That is no fault, and the exit code still tells the result.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  reportFailure(`cannot write the output: ${error.message}`);
  process.exitCode = exitCodes.couldNotRun;
});
process.stderr.on("error", () => undefined);
void runCommandLine(process.argv.slice(2)).then((code) => (process.exitCode ??= code));
