// The rule `field-mismatch`.
import { pairFixes } from "../pair-fixes";
import type { Rule } from "../rule";
import { fieldMismatches } from "./check";
import { fieldFixes } from "./fix";

export const fieldMismatch: Rule = {
  name: "field-mismatch",
  severity: "error",
  summary: "Kernel and host read the same bytes as different things.",
  showsLayout: true,
  checks: { pair: fieldMismatches },
  fixes: [pairFixes(fieldFixes)],
};
