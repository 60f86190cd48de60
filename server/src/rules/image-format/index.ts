// The rule `image-format`.
import type { Rule } from "../rule";
import { imageFormatFault } from "./check";
import { functionFixes } from "./fix";

export const imageFormat: Rule = {
  name: "image-format",
  severity: "error",
  summary: "An image's channel type does not fit the function that a kernel reads or writes it with.",
  checks: { binding: imageFormatFault },
  fixes: [functionFixes],
};
