// What depends on the order in which a C++ struct declares its members: they are initialised, destroyed and compared so.
import type { Hazard } from "../../model/finding";
import type { AssignExpression, Expression } from "../../model/syntax";
import { type Field, innermostElement, type RecordType } from "../../model/types";
import { someNode } from "../../model/walk";
import { fieldKey, namesField } from "../editing/code";
import { methodsOf } from "./callees";
import { Effects } from "./effects";
import type { Flow } from "./flow";
import type { Routine } from "./routine";
import { lastName } from "./subject";

export interface MemberInitializer {
  readonly field: Field;
  readonly node: AssignExpression;
}

/** Those of a constructor's list, or the one default value that the routine is. */
export function memberInitializers({ roots: [root], declaration }: Routine): MemberInitializer[] {
  const statements =
    root?.kind === "block" ? root.statements.filter(({ place }) => place.end <= root.place.start) : [root];
  return statements.flatMap((statement) => {
    const node =
      statement?.kind === "expression" && (!declaration || declaration.body) ? statement.expression : undefined;
    return node?.kind === "assign" && namesField(node.target) ? { field: node.target.field, node } : [];
  });
}

export function constructorsOf({ routines, subject }: Flow): Routine[] {
  return [...routines].filter(
    ({ owner, declaration }) =>
      subject.is(owner) && declaration?.body && declaration.name === lastName(owner?.name ?? ""),
  );
}

export function defaultValuesOf({ routines, subject }: Flow): MemberInitializer[] {
  return [...routines]
    .filter(({ owner, declaration }) => subject.is(owner) && !declaration)
    .flatMap(memberInitializers);
}

/** `rank` gives a member's new position. */
export function orderHazards(flow: Flow, record: RecordType, rank: (field: Field) => number): Hazard[] {
  const effects = new Effects(flow);
  const name = `\`${record.name}\``;
  const swapped = record.fields.flatMap((first, index) =>
    record.fields.slice(index + 1).flatMap((second) => (rank(second) < rank(first) ? [[first, second] as const] : [])),
  );
  const hazards = flow.comparisons
    .filter(({ isOrdering }) => isOrdering)
    .map(({ place }): Hazard => ({ reason: `a defaulted comparison takes the members of ${name} in order`, place }));

  const reads = (value: Expression | undefined, field: Field): boolean =>
    value !== undefined &&
    someNode(value, (node) => {
      if (namesField(node))
        return fieldKey(node.field) === fieldKey(field) && (node.kind === "name" || isThis(node.object));
      if (node.kind === "other") return node.mentions.includes(field.name);
      const isMethod =
        node.kind === "call" &&
        node.callee.kind === "name" &&
        methodsOf(flow.routineOf(node), record, node.callee.name).length > 0;
      return (
        isMethod ||
        (isThis(node) && flow.parentOf(node)?.kind !== "member") ||
        (node.kind === "member" && !node.field && isThis(node.object))
      );
    });
  for (const listed of [[], ...constructorsOf(flow).map(memberInitializers)]) {
    const values = new Map(
      [...defaultValuesOf(flow), ...listed].map(({ field, node }) => [fieldKey(field), node.value]),
    );
    for (const [first, second] of swapped) {
      const [a, b] = [values.get(fieldKey(first)), values.get(fieldKey(second))];
      if (reads(a, second) || reads(b, first)) {
        const reason = `one member of ${name} is initialised from another, and they are initialised in order`;
        hazards.push({ reason, place: (reads(b, first) ? b : a)?.place });
      } else if (a && b && effects.conflict(a, b)) {
        hazards.push({
          reason: `the members of ${name} are initialised by code that would run in another order`,
          place: a.place,
        });
      }
    }
  }

  const acts = ({ type }: Field): boolean => {
    const member = innermostElement(type);
    const routines =
      member.kind === "record" && member.specialMembers === "provided" ? flow.sources.routinesIn(member) : [];
    return routines
      .flatMap(({ declaration }) =>
        declaration?.name.replace("~", "") === lastName(member.kind === "record" ? member.name : "") ? declaration : [],
      )
      .flatMap((declaration) => flow.sources.definitionsOf(declaration, false))
      .some((routine) => effects.hasEffect(routine));
  };
  for (const field of new Set(swapped.flat())) {
    if (acts(field))
      hazards.push({
        reason: `\`${field.name}\` has a constructor or destructor that would run in another order`,
        place: field.place,
      });
  }
  return hazards;
}

function isThis(node: { readonly kind: string; readonly name?: string }): boolean {
  return node.kind === "name" && node.name === "this";
}
