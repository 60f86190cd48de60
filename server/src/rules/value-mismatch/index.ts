// The rule `value-mismatch`.
import type { Rule } from "../rule";
import { valueMismatches } from "./check";
import { renumberingFixes } from "./fix";

export const valueMismatch: Rule = {
  name: "value-mismatch",
  severity: "error",
  summary: "A constant that crosses to a kernel has another value there.",
  checks: { carriers: valueMismatches },
  fixes: [renumberingFixes],
};
