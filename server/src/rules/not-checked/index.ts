import type { Rule } from "../rule";
import { fileNotChecked, pairNotChecked, unpairedNotChecked } from "./check";
import { unreadInput } from "./unread-input";

export const notChecked: Rule = {
  name: "not-checked",
  severity: "info",
  summary: "A shared struct could not be checked.",
  checks: { pair: pairNotChecked, unpaired: unpairedNotChecked, unreadFile: fileNotChecked, unreadInput },
};
