// The rule `buffer-access`.
import type { Rule } from "../rule";
import { bufferAccessFaults } from "./check";
import { accessFixes } from "./fix";

export const bufferAccess: Rule = {
  name: "buffer-access",
  severity: "warning",
  summary: "A kernel writes a read-only buffer, or reads a write-only one.",
  checks: { memory: bufferAccessFaults },
  fixes: [accessFixes],
};
