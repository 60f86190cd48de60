// The rule `not-checked`.
import type { Rule } from "../rule";
import { fileNotChecked, pairNotChecked, unpairedNotChecked } from "./check";
import { kernelsNotChecked } from "./kernels";
import { unreadInput } from "./unread-input";

export const notChecked: Rule = {
  name: "not-checked",
  severity: "info",
  summary: "A kernel, a shared struct or a file could not be checked.",
  checks: {
    verdicts: kernelsNotChecked,
    pair: pairNotChecked,
    unpaired: unpairedNotChecked,
    unreadFile: fileNotChecked,
    unreadInput,
  },
};
