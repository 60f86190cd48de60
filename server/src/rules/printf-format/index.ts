// The rule `printf-format`.
import type { Rule } from "../rule";
import { printfFindings } from "./check";
import { printfConversionFixes } from "./fix";

export const printfFormat: Rule = {
  name: "printf-format",
  severity: "warning",
  summary: "A kernel's printf format does not fit its arguments.",
  checks: { body: printfFindings },
  fixes: [printfConversionFixes],
};
