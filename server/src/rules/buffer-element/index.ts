// The rule `buffer-element`.
import type { Rule } from "../rule";
import { oddReaderFault } from "./between-kernels";
import { bufferElementFault } from "./check";
import { uploadFixes } from "./fix";
import { tripleFixes } from "./triples";

export const bufferElement: Rule = {
  name: "buffer-element",
  severity: "error",
  summary: "A buffer's elements are not what the kernel's pointer steps over.",
  checks: { binding: bufferElementFault, oddReader: oddReaderFault },
  fixes: [tripleFixes, uploadFixes],
};
