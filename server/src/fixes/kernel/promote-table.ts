// "Promote float3 to float4" for a constant table: its type, its literals and its uses.
import { distinctEdits, replace } from "../../model/edits";
import type { Finding, Fix } from "../../model/finding";
import { placeKey, textAt } from "../../model/source";
import { innermostElement, withoutAliases, type Type } from "../../model/types";
import { walk } from "../../model/walk";
import { isTableEvidence } from "../../rules/vec3-table";
import { codeMatching, wordPattern } from "../editing/code";
import type { FixContext } from "../fix";
import { promoteMembers } from "../structs/promote";
import { vectorName, widenUses, widenUsesIn } from "../editing/widen-uses";

/** A typedef of the vector gives way to the new type's name. One of an array cannot. */
function hasArrayTypedef(type: Type): boolean {
  while (type.kind === "array") type = type.element;
  return withoutAliases(type).kind === "array";
}

export function promoteTableFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isTableEvidence(evidence)) return [];
  const { table } = evidence;
  const element = innermostElement(table.type);
  if (element.kind === "record") return [promoteMembers(element, context) ?? []].flat();
  const { source, start, end } = table.typePlace;
  if (
    element.kind !== "vector" ||
    hasArrayTypedef(table.type) ||
    table.place.fromMacro ||
    !/^\w+$/.test(textAt(table.typePlace))
  )
    return [];

  const units = (): ReturnType<FixContext["unitsReading"]> => context.unitsReading(table.place.source, "device");
  const { roots } = codeMatching(units(), new RegExp(wordPattern([table.name])));
  // Others that are declared with it change their type too.
  const together = new Map([[placeKey(table.place), table.name]]);
  for (const root of roots) {
    walk(root, (node) => {
      if (node.kind !== "declare" || placeKey(node.variable.typePlace) !== placeKey(table.typePlace)) return;
      together.set(placeKey(node.variable.place), node.variable.name);
    });
  }
  const widened = { variables: new Set(together.keys()) };
  const uses = together.size === 1 ? widenUses(roots, widened) : widenUsesIn(units(), widened, [...together.values()]);
  const edits = distinctEdits([replace({ source, start, end }, vectorName(element, 4)), ...uses.edits]);
  return [
    {
      title: `Promote ${vectorName(element, 3)} to ${vectorName(element, 4)}`,
      edits,
      unsafeBecause: uses.unsafeBecause,
    },
  ];
}
