// The fixes that are tried for members that are swapped or of another kind, best first.
import type { FixContext } from "../../edits/fix";
import { reorderFields } from "../../edits/structs/reorder";
import { bestFirst, matchingFixes } from "../../edits/structs/proposals";
import type { Fix } from "../../model/finding";
import type { Pair } from "../../model/pair";

export function fieldFixes(pair: Pair, context: FixContext): Fix[] {
  return bestFirst([reorderFields(pair, context), ...matchingFixes(pair, context)]);
}
