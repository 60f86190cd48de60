// The rule `host-pointer`.
import type { Rule } from "../rule";
import { hostPointerFault } from "./check";
import { transferFixes } from "./fix";

export const hostPointer: Rule = {
  name: "host-pointer",
  severity: "error",
  summary: "A transfer copies a pointer or container instead of its data.",
  checks: { transfer: hostPointerFault },
  fixes: [transferFixes],
};
