// "Promote float3 to float4" for a constant table: its type, its literals and its uses.
import { distinctBy } from "../../base/collections";
import type { Variable } from "../../model/declarations";
import { distinctEdits, replace } from "../../base/edits";
import type { Finding, Fix } from "../../model/finding";
import { placeKey, textAt } from "../../base/source";
import { innermostElement, withoutAliases, type Type, type VectorType } from "../../model/types";
import { walk } from "../../model/walk";
import { isTableEvidence } from "./check";
import { type Code, codeMatching, wordPattern } from "../../edits/editing/code";
import { Rewriter } from "../../edits/editing/rewrite";
import type { FixContext } from "../../edits/fix";
import { promoteMembers } from "../../edits/structs/promote";
import { vectorName, Widener } from "../../edits/editing/widen-uses";

/** A typedef of the vector gives way to the new type's name. One of an array cannot. */
function hasArrayTypedef(type: Type): boolean {
  while (type.kind === "array") type = type.element;
  return withoutAliases(type).kind === "array";
}

/** The table and the others that are declared with it, which change their type too. */
function declaredWith(table: Variable, { roots }: Code): Variable[] {
  const together = [table];
  for (const root of roots) {
    walk(root, (node) => {
      if (node.kind !== "declare" || placeKey(node.variable.typePlace) !== placeKey(table.typePlace)) return;
      together.push(node.variable);
    });
  }
  return distinctBy(together, ({ place }) => placeKey(place));
}

function promoteVectors(table: Variable, vector: VectorType, context: FixContext): Fix[] {
  if (hasArrayTypedef(table.type) || table.place.fromMacro || !/^\w+$/.test(textAt(table.typePlace))) return [];
  const codeNaming = (variables: readonly Variable[]): Code =>
    codeMatching(
      context.unitsReading(table.place.source, "device"),
      new RegExp(wordPattern(variables.map(({ name }) => name))),
    );
  const aroundTable = codeNaming([table]);
  const together = declaredWith(table, aroundTable);
  // The uses of a pointer to the vector are not followed.
  if (together.some(({ type }) => innermostElement(type).kind !== "vector")) return [];

  const rewriter = new Rewriter();
  const variables = new Set(together.map(({ place }) => placeKey(place)));
  new Widener({ variables }, rewriter).visit((together.length === 1 ? aroundTable : codeNaming(together)).roots);
  const { edits, safety } = rewriter.finish();
  const { source, start, end } = table.typePlace;
  const retyped = replace({ source, start, end }, vectorName(vector, 4));
  const title = `Promote ${vectorName(vector, 3)} to ${vectorName(vector, 4)}`;
  return [{ title, edits: distinctEdits([retyped, ...edits]), safety }];
}

export function promoteTableFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isTableEvidence(evidence)) return [];
  const element = innermostElement(evidence.table.type);
  if (element.kind === "vector") return promoteVectors(evidence.table, element, context);
  const fix = element.kind === "record" ? promoteMembers(element, context) : undefined;
  return fix ? [fix] : [];
}
