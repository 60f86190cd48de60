// The rule `byte-order`.
import type { Rule } from "../rule";
import { checkByteOrder } from "./check";
import { byteOrderFixes } from "./fix";

export const byteOrder: Rule = {
  name: "byte-order",
  severity: "error",
  summary: "A byte buffer that reaches a kernel is left big-endian.",
  checks: { hostCode: checkByteOrder },
  fixes: [byteOrderFixes],
};
