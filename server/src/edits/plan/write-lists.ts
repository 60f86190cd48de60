// Keeps each value of a positional initialiser with its member when members move, come or go.
import { type Place, textAt } from "../../base/source";
import { type Field, innermostElement, type RecordType, sideOf, withoutAliases } from "../../model/types";
import { someNode, type SyntaxNode } from "../../model/walk";
import { type Code, fieldKey } from "../editing/code";
import { isAggregate, listedFields, type PlacedList, slotsOf, takesPositions } from "../editing/list-parts";
import {
  fieldsOfItems,
  fillsWithoutBraces,
  forEachList,
  type Initialised,
  isAllZero,
  mayInitialise,
} from "../editing/lists";
import { between, type Part } from "../editing/rewrite";
import { codeAt, endsLine, newLineAt, whereIs, withComments } from "../editing/source-text";
import { changesPositions, type Draft, type Plan, sequenceOf } from "./plan";
import { recordKey } from "./relatives";

/** Any braces that hold no statement. */
export const mayHoldList: string = String.raw`\{[^;{}]*\}|=\s*\{`;

export function writeLists(plan: Plan, code: Code, moved: RecordType): void {
  const draftOf = (record: RecordType): Draft | undefined => plan.drafts.get(recordKey(record));
  const isMoved = (record: RecordType): boolean => {
    const draft = draftOf(record);
    return draft !== undefined && changesPositions(draft);
  };
  forEachList(code, plan.rewriter, isMoved, (list, type) => {
    const record = type && withoutAliases(type);
    const draft = record?.kind === "record" && isMoved(record) ? draftOf(record) : undefined;
    if (isAllZero(list) && !(record?.kind === "record" && draft?.order && isZeroSpecial(record))) return;
    if (!type) {
      if (mayInitialise(list, moved) && shifts(moved, list.items.length, draftOf(moved))) {
        plan.rewriter.doubt(
          `the brace list at ${whereIs(list.place)} has an unknown type and may be a \`${moved.name}\``,
        );
      }
    } else if (fillsWithoutBraces(list, type, isMoved)) {
      plan.rewriter.doubt(`the values at ${whereIs(list.place)} could not be matched to members, and were not moved`);
    } else if (record?.kind === "record" && draft && takesPositions(record) && record.keyword !== "union") {
      writeList(plan, list, record, draft);
    }
  });
  for (const field of [...code.records].flatMap((record) => record.fields)) {
    const type = innermostElement(field.type);
    const listsValues = field.initializer !== undefined && /\{[^]*[^\s{}0]/.test(codeAt(field.initializer));
    if (
      listsValues &&
      type.kind === "record" &&
      takesPositions(type) &&
      shifts(type, type.fields.length, draftOf(type))
    ) {
      plan.rewriter.doubt(`the default value of \`${field.name}\` may list its members by position`);
    }
  }
}

/** In C++, `{0}` overrides the first member's default value, and does not compile for a class or an enum. */
function isZeroSpecial({ language, fields }: RecordType): boolean {
  const isSpecial = ({ initializer, type }: Field): boolean => {
    const element = innermostElement(type);
    const isPlain = element.kind === "scalar" || (element.kind === "library" && element.name.startsWith("cl_"));
    return initializer !== undefined || !isPlain;
  };
  return language === "c++" && fields.some(isSpecial);
}

/** Whether any of the first members loses its position. */
function shifts(record: RecordType, count: number, draft: Draft | undefined): boolean {
  const sequence = draft ? sequenceOf(record, draft, sideOf(record.language)) : record.fields;
  return record.fields.slice(0, count).some((field, index) => sequence[index] !== field);
}

function writeList(plan: Plan, list: PlacedList, record: RecordType, draft: Draft): void {
  const given = fieldsOfItems(list, record) ?? [];
  const sequence = listedFields(record, sequenceOf(record, draft, sideOf(record.language)));
  const isDesignated = list.items.some((item) => item.name !== undefined);
  const byField = new Map(given.map((each, index) => [fieldKey(each.field), { ...each, index }]));
  const entries: (Initialised & { index: number; before: string })[] = [];
  let before = "";
  for (const field of sequence) {
    const entry = byField.get(fieldKey(field));
    if (entry) {
      const designator = isDesignated && entry.item.name === undefined ? `.${field.name} = ` : "";
      entries.push({ ...entry, before: before + designator });
      before = "";
    } else if (!isDesignated) {
      before += `${omittedValue(field, record)}, `;
    }
  }
  if (entries.length === given.length && entries.every((entry, index) => entry.index === index && entry.before === ""))
    return;
  const slots = slotsOf(list);
  if (!slots || byField.size !== given.length) {
    return plan.rewriter.doubt(
      `a macro or directive lists the members of a \`${record.name}\` by position at ${whereIs(list.place)}`,
    );
  }
  const acting = entries.filter(({ item }) => someNode(item.value, hasEffect));
  if (record.language === "c++" && acting.some((entry, index) => entry.index < (acting[index - 1]?.index ?? 0))) {
    plan.rewriter.doubt(`the calls in an initialiser of \`${record.name}\` run in another order`);
  }
  plan.rewriter.replaceWith(list.place, rearranged(list.place, slots, entries));
}

function hasEffect(node: SyntaxNode): boolean {
  return node.kind === "call" || node.kind === "assign" || (node.kind === "unary" && /\+\+|--/.test(node.operator));
}

/** What a member that the list does not reach is set to. */
function omittedValue(field: Field, record: RecordType): string {
  if (field.initializer) return textAt(field.initializer);
  if (record.language === "c++" && innermostElement(field.type).kind !== "scalar") return "{}";
  return isAggregate(field.type) ? "{0}" : "0";
}

/** Items trade places with the comments that are on their own lines. The white space between them stays. */
function rearranged(
  list: Place,
  slots: readonly Place[],
  entries: readonly { index: number; before: string }[],
): Part[] {
  const { source } = list;
  const pieces = slots.map((item, index) => {
    const comma = /^\s*,/.exec(codeAt(between(source, item.end, slots[index + 1]?.start ?? list.end)))?.[0] ?? "";
    const { start, end } = withComments(between(source, item.start, item.end + comma.length));
    const whole = between(source, Math.max(start, list.start), Math.min(end, list.end));
    return { item, whole, comma: between(source, item.end, item.end + comma.length) };
  });
  const parts: Part[] = [between(source, list.start, pieces[0]?.whole.start ?? list.start)];
  entries.forEach(({ index, before }, position) => {
    const isLast = position === entries.length - 1;
    const [piece, slot] = [pieces[index], isLast ? pieces.at(-1) : pieces[position]];
    if (!piece || !slot) return;
    const comment = between(source, piece.comma.end, piece.whole.end);
    parts.push(between(source, piece.whole.start, piece.item.start), before, piece.item, slot.comma, comment);
    if (comment.end > comment.start && !endsLine(slot.whole)) parts.push(newLineAt(slot.whole));
    if (!isLast) parts.push(between(source, slot.whole.end, pieces[position + 1]?.whole.start ?? slot.whole.end));
  });
  if (entries.length === 0) parts.push("0");
  return [...parts, between(source, pieces.at(-1)?.whole.end ?? list.end, list.end)];
}
