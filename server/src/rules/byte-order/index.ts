import type { Rule } from "../rule";
import { checkByteOrder } from "./check";
import { nativeOrderFixes } from "./fix";

export const byteOrder: Rule = {
  name: "byte-order",
  severity: "error",
  summary: "A Java ByteBuffer that reaches a kernel is left big-endian.",
  checks: { hostCode: checkByteOrder },
  fixes: [nativeOrderFixes],
};
