// The rule `nonportable-field`.
import { pairFixes } from "../pair-fixes";
import type { Rule } from "../rule";
import { isReordered, nonportableFields, sharesContainer, unpairedPointers } from "./check";
import { portabilityFixes } from "./fix";

export const nonportableField: Rule = {
  name: "nonportable-field",
  severity: "warning",
  summary: "A shared struct has a member with no portable layout.",
  checks: {
    pair: nonportableFields,
    claimsPair: (pair) => sharesContainer(pair) || isReordered(pair),
    unpaired: unpairedPointers,
  },
  fixes: [pairFixes(portabilityFixes)],
};
