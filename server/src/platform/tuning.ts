import { setFlagsFromString } from "node:v8";

/** The analysis is spread over so many functions that inlining costs V8 more than it gains: a sixth of a check's CPU time. */
export function tuneForAnalysis(): void {
  setFlagsFromString("--no-turbo-inlining");
}
