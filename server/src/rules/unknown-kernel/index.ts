// The rule `unknown-kernel`.
import type { Rule } from "../rule";
import { unknownKernelViolations } from "./check";
import { renameFixes } from "./fix";

export const unknownKernel: Rule = {
  name: "unknown-kernel",
  severity: "error",
  summary: "The host asks for a kernel that its program does not have.",
  checks: { absentKernel: unknownKernelViolations },
  fixes: [renameFixes],
};
