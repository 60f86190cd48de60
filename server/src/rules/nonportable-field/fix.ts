// The fixes that are tried for a member with no portable layout, best first.
import type { FixContext } from "../../edits/fix";
import { useFixedWidthTypes } from "../../edits/structs/fixed-width";
import { bestFirst, matchingFixes } from "../../edits/structs/proposals";
import type { Fix } from "../../model/finding";
import type { Pair } from "../../model/pair";

export function portabilityFixes(pair: Pair, context: FixContext): Fix[] {
  return bestFirst([useFixedWidthTypes(pair, context), ...matchingFixes(pair, context)]);
}
