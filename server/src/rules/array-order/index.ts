// The rule `array-order`.
import type { Rule } from "../rule";
import { arrayOrderFaults } from "./check";
import { orderFixes } from "./fix";

export const arrayOrder: Rule = {
  name: "array-order",
  severity: "error",
  summary: "An array that lies in memory by columns is indexed by rows in a kernel.",
  checks: { memory: arrayOrderFaults },
  fixes: [orderFixes],
};
