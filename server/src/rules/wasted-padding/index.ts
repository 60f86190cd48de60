// The rule `wasted-padding`.
import type { Rule } from "../rule";
import { smallerOrder } from "./check";
import { reorderFixes } from "./fix";

export const wastedPadding: Rule = {
  name: "wasted-padding",
  severity: "hint",
  summary: "Another order of members would make a struct smaller.",
  checks: {
    pair: (pair) => smallerOrder(pair.device, pair.deviceTarget, pair),
    unpaired: ({ device, deviceTarget }) => smallerOrder(device, deviceTarget),
  },
  fixes: [reorderFixes],
};
