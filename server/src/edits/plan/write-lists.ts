// Keeps each value of a positional initialiser with its member when members move, come or go.
import { type Place, textAt } from "../../base/source";
import { kindOf } from "../../index/file-kinds";
import { type Field, innermostElement, type RecordType, sideOf, withoutAliases } from "../../model/types";
import { someNode } from "../../model/walk";
import { Effects } from "../audit/effects";
import { defaultValuesOf } from "../audit/order";
import type { Survey } from "../audit/survey";
import { fieldKey } from "../editing/code";
import { isAggregate, listedFields, type PlacedList, slotsOf, takesPositions } from "../editing/list-parts";
import { fieldsOfItems, fillsWithoutBraces, forEachList, type Initialised, isAllZero } from "../editing/lists";
import { between, type Part } from "../editing/rewrite";
import { codeAt, endsLine, holdsDirective, newLineAt, withComments } from "../editing/source-text";
import { changesPositions, type Draft, type Plan, sequenceOf } from "./plan";
import { recordKey } from "./relatives";

/** An item of the old list at its new position, with the text that goes around it. */
export interface Entry {
  readonly index: number;
  readonly before: string;
  readonly after?: string;
}

export function writeLists(plan: Plan, survey: Survey, draft: Draft): void {
  const { subject } = survey.flow;
  const isMoved = (record: RecordType): boolean => {
    const own = plan.drafts.get(recordKey(record));
    return own !== undefined && changesPositions(own, sideOf(record.language));
  };
  forEachList(survey.code, plan.rewriter, isMoved, (list, type) => {
    const record = type && withoutAliases(type);
    const isOwn = record?.kind === "record" && subject.is(record);
    if (!type || (isAllZero(list) && !(isOwn && isZeroSpecial(record, draft)))) return;
    if (fillsWithoutBraces(list, type, isMoved)) {
      plan.rewriter.doubt("the values of a list could not be matched to members, and were not moved", list.place);
    } else if (isOwn && takesPositions(record) && record.keyword !== "union") {
      writeList(plan, survey, list, record, draft);
    }
  });
}

/** In C++, `{0}` overrides the first member's default value, and does not compile for a class or an enum. */
function isZeroSpecial({ language, fields }: RecordType, { order }: Draft): boolean {
  const isSpecial = ({ initializer, type }: Field): boolean => {
    const element = innermostElement(type);
    const isPlain = element.kind === "scalar" || (element.kind === "library" && element.name.startsWith("cl_"));
    return initializer !== undefined || !isPlain;
  };
  return language === "c++" && fields.some((field) => (order ? isSpecial(field) : field.initializer));
}

function writeList(plan: Plan, { flow }: Survey, list: PlacedList, record: RecordType, draft: Draft): void {
  const given = fieldsOfItems(list, record) ?? [];
  const sequence = listedFields(record, sequenceOf(record, draft, sideOf(record.language)));
  const isDesignated = list.items.some((item) => item.name !== undefined);
  // C takes designators in any order. A header may be read as C++ too.
  const isInC = record.language === "opencl" || (record.language === "c" && kindOf(list.place.source.path) === "c");
  if (
    isInC &&
    list.items.every(({ name }) => name !== undefined) &&
    given.every(({ field }) => sequence.includes(field))
  )
    return;
  const byField = new Map(given.map((each, index) => [fieldKey(each.field), { ...each, index }]));
  const entries: (Initialised & Entry)[] = [];
  const filled: Field[] = [];
  let skipped: Field[] = [];
  for (const field of sequence) {
    const entry = byField.get(fieldKey(field));
    if (entry) {
      const designator = isDesignated && entry.item.name === undefined ? `.${field.name} = ` : "";
      entries.push({
        ...entry,
        before: skipped.map((each) => `${omittedValue(each, record)}, `).join("") + designator,
      });
      filled.push(...skipped);
      skipped = [];
    } else if (!isDesignated) {
      skipped.push(field);
    }
  }
  const slots = slotsOf(list);
  // A list that gave every member a value still does, or `-Wextra` would warn of it.
  const isComplete = given.length === listedFields(record).length && !list.forwardedBy && slots;
  const tail = isComplete ? skipped.map((each) => `, ${omittedValue(each, record)}`).join("") : "";
  const staysInPlace = entries.every((entry, index) => entry.index === index && entry.before === "");
  if (entries.length === given.length && staysInPlace && tail === "") return;
  if (!slots || byField.size !== given.length) {
    return plan.rewriter.doubt(
      `a macro or directive lists the members of a \`${record.name}\` by position`,
      list.place,
    );
  }
  const [first, last] = [record.fields[0]?.declarationPlace, record.fields.at(-1)?.declarationPlace];
  if (first && last && !plan.otherSideOf(record) && holdsDirective(between(first.source, first.start, last.end))) {
    plan.rewriter.doubt(
      `another build may give \`${record.name}\` other members, which this list would no longer fit`,
      list.place,
    );
  }
  const effects = new Effects(flow);
  const overtakes = (entry: Entry & Initialised, position: number): boolean =>
    entries
      .slice(position)
      .some((later) => later.index < entry.index && effects.conflict(entry.item.value, later.item.value));
  if (entries.some(overtakes)) {
    plan.rewriter.doubt(`the calls in an initialiser of \`${record.name}\` would run in another order`, list.place);
  }
  for (const { field, node } of defaultValuesOf(flow)) {
    if (
      filled.some((each) => fieldKey(each) === fieldKey(field)) &&
      someNode(node.value, ({ kind }) => kind === "name")
    ) {
      plan.rewriter.doubt(
        `the default value of \`${field.name}\` has to be repeated here, where its names may mean something else`,
        list.place,
      );
    }
  }
  const needsType = list.forwardedBy === "call" && entries.some(({ before }) => before.includes("{"));
  const [open, close] = needsType ? [`${record.within}${record.name}(`, ")"] : ["", ""];
  const written = entries.map(({ index, before }, position) => ({
    index,
    before: (position === 0 ? open : "") + before,
    after: position === entries.length - 1 ? tail + close : "",
  }));
  plan.rewriter.replaceWith(list.place, rearranged(list.place, slots, written));
}

/** What a member that the list does not reach is set to. */
function omittedValue(field: Field, record: RecordType): string {
  if (field.initializer) return textAt(field.initializer);
  if (record.language === "c++" && innermostElement(field.type).kind !== "scalar") return "{}";
  return isAggregate(field.type) ? "{0}" : "0";
}

/** Items trade places with the comments that are on their own lines. The white space between them stays. */
export function rearranged(list: Place, slots: readonly Place[], entries: readonly Entry[]): Part[] {
  const { source } = list;
  const pieces = slots.map((item, index) => {
    const comma = /^\s*,/.exec(codeAt(between(source, item.end, slots[index + 1]?.start ?? list.end)))?.[0] ?? "";
    const { start, end } = withComments(between(source, item.start, item.end + comma.length));
    const whole = between(source, Math.max(start, list.start), Math.min(end, list.end));
    return { item, whole, comma: between(source, item.end, item.end + comma.length) };
  });
  const parts: Part[] = [between(source, list.start, pieces[0]?.whole.start ?? list.start)];
  entries.forEach(({ index, before, after = "" }, position) => {
    const isLast = position === entries.length - 1;
    const [piece, slot] = [pieces[index], isLast ? pieces.at(-1) : pieces[position]];
    if (!piece || !slot) return;
    const comment = between(source, piece.comma.end, piece.whole.end);
    parts.push(between(source, piece.whole.start, piece.item.start), before, piece.item, after, slot.comma, comment);
    if (comment.end > comment.start && !endsLine(slot.whole)) parts.push(newLineAt(slot.whole));
    if (!isLast) parts.push(between(source, slot.whole.end, pieces[position + 1]?.whole.start ?? slot.whole.end));
  });
  if (entries.length === 0) parts.push("0");
  return [...parts, between(source, pieces.at(-1)?.whole.end ?? list.end, list.end)];
}
