// The rule `unused-suppression`.
import type { Rule } from "../rule";
import { reportUnused } from "./check";
import { removeSuppression } from "./fix";

export const unusedSuppression: Rule = {
  name: "unused-suppression",
  severity: "info",
  summary: "A suppression comment silences nothing.",
  isUnsuppressible: true,
  checks: { unusedSuppression: reportUnused },
  fixes: [removeSuppression],
};
