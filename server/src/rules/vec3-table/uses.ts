// The uses of a table that its promotion cannot see, and so would leave with a vector of the wrong width.
import { type Place, placeKey } from "../../base/source";
import type { Code } from "../../edits/editing/code";
import type { FixContext } from "../../edits/fix";
import { macroBodiesOf, resolvedMentions, unseenMentions } from "../../edits/mentions";
import { wholeOf } from "../../facts/kernel-code/inactive-code";
import type { Variable } from "../../model/declarations";
import type { Hazard } from "../../model/finding";

/** `scope` is the body of the function that declares the table, if one does. */
export function unseenUses(table: Variable, scope: Place | undefined, code: Code, context: FixContext): Hazard[] {
  const { name } = table;
  const seen = resolvedMentions(code.roots, name);
  for (const { fields } of code.records)
    for (const field of fields) if (field.name === name) seen.add(placeKey(field.place));
  const files = [...code.files];
  if (scope) return unseenMentions(name, [scope, ...files.flatMap((source) => macroBodiesOf({ source }))], seen);
  void context;
  return unseenMentions(name, files.map(wholeOf), seen);
}
