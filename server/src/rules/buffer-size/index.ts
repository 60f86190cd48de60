// The rule `buffer-size`.
import type { Rule } from "../rule";
import { bufferSizeFaults } from "./check";
import { sizeFixes } from "./fix";

export const bufferSize: Rule = {
  name: "buffer-size",
  severity: "error",
  summary: "A buffer, a host array or local memory is too small for what reads or writes it.",
  checks: { memory: bufferSizeFaults },
  fixes: [sizeFixes],
};
