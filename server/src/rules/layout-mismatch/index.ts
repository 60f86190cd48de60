// The rule `layout-mismatch`.
import { pairFixes } from "../pair-fixes";
import type { Rule } from "../rule";
import { layoutMismatches } from "./check";
import { layoutFixes } from "./fix";

export const layoutMismatch: Rule = {
  name: "layout-mismatch",
  severity: "error",
  summary: "A struct's offsets or size differ between kernel and host.",
  showsLayout: true,
  checks: { pair: layoutMismatches },
  fixes: [pairFixes(layoutFixes)],
};
