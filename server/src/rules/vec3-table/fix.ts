// "Promote float3 to float4" for a constant table: its type, its literals and its uses.
// Rows that are written flat or with the comma operator become literals in the same step, as four lanes would regroup them.
import { distinctBy } from "../../base/collections";
import { distinctEdits, replace } from "../../base/edits";
import { type Place, placeKey, textAt } from "../../base/source";
import { type Code, codeMatching, wordPattern } from "../../edits/editing/code";
import { Rewriter } from "../../edits/editing/rewrite";
import { vectorName, Widener } from "../../edits/editing/widen-uses";
import type { FixContext } from "../../edits/fix";
import { promoteMembers } from "../../edits/structs/promote";
import { directiveHazards, writtenTypeHazards } from "../../edits/switches";
import type { Variable } from "../../model/declarations";
import { type Finding, type Fix, safeUnless } from "../../model/finding";
import type { DeclareStatement } from "../../model/syntax";
import { innermostElement, withoutAliases, type Type, type VectorType } from "../../model/types";
import { walk } from "../../model/walk";
import { isInitializerEvidence } from "../vector-initializer/check";
import { literalEdits, literalHazards, lengthEffect } from "../vector-initializer/fix";
import { isTableEvidence, type TableEvidence } from "./check";
import { unseenUses } from "./uses";

/** A typedef of the vector gives way to the new type's name. One of an array cannot. */
function hasArrayTypedef(type: Type): boolean {
  while (type.kind === "array") type = type.element;
  return withoutAliases(type).kind === "array";
}

/** The table and the others that are declared with it, which change their type too. */
function declaredWith(table: Variable, { roots }: Code): DeclareStatement[] {
  const together: DeclareStatement[] = [];
  for (const root of roots) {
    walk(root, (node) => {
      if (node.kind === "declare" && placeKey(node.variable.typePlace) === placeKey(table.typePlace))
        together.push(node);
    });
  }
  return distinctBy(together, ({ variable }) => placeKey(variable.place));
}

function isInside(inner: Place, outer: Place): boolean {
  return inner.source === outer.source && outer.start <= inner.start && inner.end <= outer.end;
}

function promoteVectors({ table, scope }: TableEvidence, vector: VectorType, context: FixContext): Fix[] {
  if (hasArrayTypedef(table.type) || table.place.fromMacro || !/^\w+$/.test(textAt(table.typePlace))) return [];
  const codeNaming = (variables: readonly Variable[]): Code =>
    codeMatching(
      context.unitsReading(table.place.source, "device"),
      new RegExp(wordPattern(variables.map(({ name }) => name))),
    );
  const aroundTable = codeNaming([table]);
  const declarations = declaredWith(table, aroundTable);
  const together = declarations.map(({ variable }) => variable);
  // The uses of a pointer to the vector are not followed.
  if (together.length === 0 || together.some(({ type }) => innermostElement(type).kind !== "vector")) return [];

  const values = declarations.flatMap(({ initializer }) => initializer?.place ?? []);
  const faulty = context.findings.filter(({ intent, place }) => intent && values.some((each) => isInside(place, each)));
  const rows = [...new Set(faulty.map(({ evidence }) => evidence))];
  if (!rows.every(isInitializerEvidence)) return [];
  // A list that is only an operand keeps three lanes, and its own fix must come first.
  if (rows.some(({ lists }) => lists.some(({ isWholeValue }) => !isWholeValue))) return [];
  const literals = rows.map((evidence) => literalEdits(evidence, vector));
  if (literals.includes(undefined)) return [];

  const code = together.length === 1 ? aroundTable : codeNaming(together);
  const rewriter = new Rewriter();
  const variables = new Set(together.map(({ place }) => placeKey(place)));
  const written = new Set(rows.flatMap(({ lists }) => lists.map(({ whole }) => placeKey(whole.place))));
  new Widener({ variables, written }, rewriter).visit(code.roots);
  const { edits, safety } = rewriter.finish();
  const { source, start, end } = table.typePlace;
  const retyped = replace({ source, start, end }, vectorName(vector, 4));
  return [
    {
      title: `Promote ${vectorName(vector, 3)} to ${vectorName(vector, 4)} in ${table.name}`,
      edits: distinctEdits([retyped, ...edits, ...literals.flatMap((each) => each ?? [])]),
      safety: safeUnless([
        ...(safety.kind === "unsafe" ? safety.hazards : []),
        ...writtenTypeHazards(table),
        ...values.flatMap((place) => directiveHazards(place, "the table")),
        ...rows.flatMap(literalHazards),
        ...together.flatMap((variable) => unseenUses(variable, scope, code, context)),
      ]),
      effect: rows.map(lengthEffect).find(Boolean) ?? "The size stays the same.",
      alsoFixes: faulty,
    },
  ];
}

export function promoteTableFixes({ evidence }: Finding, context: FixContext): Fix[] {
  if (!isTableEvidence(evidence)) return [];
  const element = innermostElement(evidence.table.type);
  if (element.kind === "vector") return promoteVectors(evidence, element, context);
  const fix = element.kind === "record" ? promoteMembers(element, context) : undefined;
  return fix ? [fix] : [];
}
