import { convertUploadFixes } from "../../edits/python/convert-upload";
import type { Rule } from "../rule";
import { bufferElementFault } from "./check";

export const bufferElement: Rule = {
  name: "buffer-element",
  severity: "error",
  summary: "A buffer's elements are not what the kernel's pointer steps over.",
  checks: { binding: bufferElementFault },
  fixes: [convertUploadFixes],
};
