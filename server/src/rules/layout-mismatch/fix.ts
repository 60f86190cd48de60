// The fixes that are tried for twins whose offsets differ, best first.
import type { FixContext } from "../../edits/fix";
import { alignHostMembers, insertPadding } from "../../edits/structs/align";
import { useFixedWidthTypes } from "../../edits/structs/fixed-width";
import { promoteMembers } from "../../edits/structs/promote";
import { reorderFields } from "../../edits/structs/reorder";
import { bestFirst, matchingFixes } from "../../edits/structs/proposals";
import type { Fix } from "../../model/finding";
import type { Pair } from "../../model/pair";

export function layoutFixes(pair: Pair, context: FixContext): Fix[] {
  const alignment = alignHostMembers(pair, context);
  const padding = insertPadding(pair, context);
  const changes = [
    useFixedWidthTypes(pair, context),
    reorderFields(pair, context),
    promoteMembers(pair.device, context),
  ];
  // Padding leads where an allocator could not give the alignment.
  const [move] = bestFirst([alignment, padding]);
  // Where moving members is unsafe it may hide that one is missing, which matching the twins would add.
  return move?.safety.kind !== "unsafe"
    ? bestFirst([move, alignment, ...changes, padding, ...matchingFixes(pair, context)])
    : bestFirst([...matchingFixes(pair, context), alignment, ...changes, padding]);
}
