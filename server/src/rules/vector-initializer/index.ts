// The rule `vector-initializer`.
import type { Rule } from "../rule";
import { initializerFindings } from "./check";
import { vectorLiteralFixes } from "./fix";

export const vectorInitializer: Rule = {
  name: "vector-initializer",
  severity: "error",
  summary: "An initialiser does not give a vector the lanes it lists.",
  checks: { body: initializerFindings },
  fixes: [vectorLiteralFixes],
};
