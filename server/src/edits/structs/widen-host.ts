// The host's half of a promotion. Each kind of triple is widened in the way that disturbs its uses least.
import { distinctBy } from "../../base/collections";
import { describeType } from "../../model/describe";
import type { MemberLayout } from "../../model/layout";
import { textAt } from "../../base/source";
import type { Expression } from "../../model/syntax";
import type { Target } from "../../model/targets";
import { type Field, innermostElement, type LibraryType, type RecordType, withoutAliases } from "../../model/types";
import { surveyOf } from "../audit/survey";
import { type Code, fieldKey, usesOf } from "../editing/code";
import { appendItem, isStandardArray, type PlacedList, takesPositions } from "../editing/list-parts";
import { fieldsOfItems, fillsWithoutBraces, forEachList } from "../editing/lists";
import type { Plan } from "../plan/plan";
import { recordKey } from "../plan/relatives";
import { arrayOf, lengthsOf, shapeOf } from "../../layout/number-shape";
import { hostSpelling, librarySpelling, styleOf } from "../plan/shapes";
import { includeOnHost, includes } from "../plan/spelling";
import { countValues } from "../plan/twins";
import { codeAt } from "../editing/source-text";
import { GlmWidener } from "./widen-glm";

/** The host members that stand for one 3-vector, or array of them, in the kernel. */
export interface Triple {
  readonly vector: MemberLayout;
  readonly host: readonly [MemberLayout, ...MemberLayout[]];
  /** The host member after them, if the kernel has nothing for it. */
  readonly next?: MemberLayout;
  readonly target: Target;
}

/** False if some triple cannot be widened so that its uses still compile. */
export function widenHostTriples(plan: Plan, triples: readonly Triple[]): boolean {
  const keyOf = ({ host }: Triple): string => fieldKey(host[0].field);
  const byMember = new Map(distinctBy(triples, keyOf).map((triple) => [keyOf(triple), triple]));
  const codeFor = (owner: RecordType): Code => surveyOf(plan.original(owner), plan.context).code;
  const inArrays = new Set(
    [...byMember.values()]
      .map(({ host }) => host[0].field.type)
      .filter((type) => lengthsOf(type).length > 0)
      .map(innermostElement),
  );

  function widen(triple: Triple): boolean {
    const { vector, host, target } = triple;
    const [{ owner, field }] = host;
    const element = host.length === 1 ? innermostElement(field.type) : undefined;
    const isLibraryTriple = element?.kind === "library" && element.lanes === 3;
    if (isLibraryTriple && widenLibraryVector(plan, owner, field, element, codeFor(owner))) return true;
    if (host.reduce((size, member) => size + member.size, 0) === vector.size) return true;
    if (!element) return addLane(plan, host.at(-1) ?? host[0]);
    if (element.kind === "scalar" && widenArray(plan, owner, field, codeFor(owner))) return true;
    const mayGrow = element.kind === "record" && countValues(element, target) === 3;
    if (mayGrow && (inArrays.has(element) || !isUsedElsewhere(plan, element, byMember)))
      return growRecord(plan, element, byMember);
    return countValues(field.type, target) === 3 && addSpareLane(plan, triple);
  }
  return [...byMember.values()].every(widen);
}

/** `float x, y, z` gets a `w`. */
function addLane(plan: Plan, { owner, field: last }: Pick<MemberLayout, "owner" | "field">): boolean {
  const taken = new Set(owner.fields.map((field) => field.name));
  const likeLast = last.name
    .replace(/z(?=_?$)/, "w")
    .replace(/Z$/, "W")
    .replace(/^b$/, "a");
  const retype = { type: last.type, name: codeAt(last.typePlace), lengths: [] };
  plan.add(owner, taken.has(likeLast) ? `${last.name}_pad` : likeLast, retype, {
    of: last,
    position: "after",
    isHostOnly: false,
  });
  return true;
}

/** A triple whose type has to stay is followed by a member that stands for the fourth lane. */
function addSpareLane(plan: Plan, { vector, host: [{ owner, field }], next }: Triple): boolean {
  const shape = shapeOf(vector.field.type, plan.context.device);
  const retype = shape && hostSpelling({ ...shape, lanes: 1 }, styleOf(owner));
  if (!retype || (next && next.size === shape.size)) return retype !== undefined;
  plan.add(owner, `${field.name}_pad`, retype, {
    of: field,
    position: "after",
    isHostOnly: plan.otherSideOf(owner) !== undefined,
  });
  return true;
}

/** A project's own triple takes a fourth member, so that its methods, operators and uses all stay as they are. */
function growRecord(plan: Plan, record: RecordType, triples: ReadonlyMap<string, Triple>): boolean {
  const [first, , third] = record.fields;
  const original = plan.original(record);
  if (plan.revised(original) !== original) return true;
  if (isUsedElsewhere(plan, record, triples))
    plan.rewriter.doubt(`\`${record.name}\` grows by a third in its other uses too`, record.place);
  if (third) return addLane(plan, { owner: record, field: third });
  return first !== undefined && widenArray(plan, record, first, surveyOf(original, plan.context).code);
}

/** Whether its size may matter outside the promoted members: it is in another struct, an array or a buffer. */
function isUsedElsewhere(plan: Plan, record: RecordType, triples: ReadonlyMap<string, Triple>): boolean {
  const { code, flow } = surveyOf(plan.original(record), plan.context);
  const isHeld = [...code.records]
    .flatMap((each) => each.fields)
    .some((field) => {
      const held = innermostElement(field.type);
      return held.kind === "record" && recordKey(held) === recordKey(record) && !triples.has(fieldKey(field));
    });
  return isHeld || record.name.includes("<") || flow.isInBulk;
}

function widenArray(plan: Plan, owner: RecordType, field: Field, code: Code): boolean {
  const lengths = lengthsOf(field.type);
  const element = innermostElement(field.type);
  if (lengths.at(-1) !== 3 || element.kind !== "scalar") return false;
  const wider = [...lengths.slice(0, -1), 4];
  const written = codeAt(field.typePlace);
  const isSpelledOut = /\barray\s*<[^]*,\s*3\s*>$/.test(written);
  // A `std::array` under another name would lose its methods, and one that is copied whole would no longer fit.
  const isCopied = usesOf(code, [field]).some(
    ({ node, parent }) => node.type && isStandardArray(node.type) && parent?.kind !== "member",
  );
  if (isStandardArray(field.type) && (!isSpelledOut || isCopied)) return false;
  const spelling = isSpelledOut
    ? { name: written.replace(/3(?=\s*>$)/, "4"), lengths: wider.slice(0, -1) }
    : { name: elementSpelling(field), lengths: wider };
  plan.retype(owner, field, { type: arrayOf(element, wider), ...spelling, onlyAddsLane: true });
  forEachValue(plan, code, field, (value) => addFourthItem(plan, value, lengths.length > 1));
  return true;
}

/** The name under any typedef of an array, or undefined if the member's own type name is that of its elements. */
function elementSpelling(field: Field): string | undefined {
  let [type, isHidden] = [field.type, false];
  for (let bare = withoutAliases(type); bare.kind === "array"; bare = withoutAliases(type)) {
    isHidden ||= type.kind === "alias";
    type = bare.element;
  }
  return isHidden ? describeType(type) : undefined;
}

function widenLibraryVector(plan: Plan, owner: RecordType, field: Field, triple: LibraryType, code: Code): boolean {
  const lengths = lengthsOf(field.type);
  const fourth = (name: string): string => name.replace(/3(?=\D*$)/, "4");
  const wider = triple.args.length === 0 ? librarySpelling(fourth(triple.name), lengths) : undefined;
  const written = codeAt(field.typePlace);
  const name = triple.name.endsWith(written) ? fourth(written) : fourth(triple.name);
  if (!wider) return false;
  if (!/^(?:cl_|glm::)/.test(triple.name)) {
    let isUsedWhole = usesOf(code, [field]).some(
      ({ parent }) => parent?.kind !== "member" || !/^[xyz]$/.test(parent.name),
    );
    forEachValue(plan, code, field, () => (isUsedWhole = true));
    if (isUsedWhole || field.initializer) return false;
  }
  plan.retype(owner, field, { ...wider, name, onlyAddsLane: true });
  if (triple.name.startsWith("cl_")) {
    // `cl_float3` is another name for `cl_float4`.
    forEachValue(plan, code, field, (value) => addFourthItem(plan, value, lengths.length > 0));
    return true;
  }
  if (!triple.name.startsWith("glm::")) return true;
  const widener = new GlmWidener(
    triple.name,
    fourth(triple.name),
    plan.rewriter,
    surveyOf(plan.original(owner), plan.context).flow,
  );
  if (!includes(owner.place.source, "glm/glm.hpp"))
    includeOnHost(owner.bodyPlace, "glm/vec4.hpp", plan.context, plan.rewriter);
  forEachValue(plan, code, field, (value) => widener.widenValue(value, lengths.length));
  for (const use of usesOf(code, [field])) widener.rewriteUse(use);
  return true;
}

/** Visits what each initialiser gives the member. */
function forEachValue(plan: Plan, code: Code, field: Field, visit: (value: Expression) => void): void {
  const holdsField = (record: RecordType): boolean => record.fields.some((each) => fieldKey(each) === fieldKey(field));
  const triple = innermostElement(field.type);
  const isSameType = triple.kind === "library" && triple.name.startsWith("cl_");
  forEachList(code, plan.rewriter, holdsField, (list, type) => {
    const record = type && withoutAliases(type);
    if (type && !isSameType && fillsWithoutBraces(list, type, holdsField)) {
      plan.rewriter.doubt(`an initialiser may give \`${field.name}\` three values that were not widened`, list.place);
    }
    const given = record?.kind === "record" && takesPositions(record) ? fieldsOfItems(list, record) : undefined;
    for (const each of given ?? []) if (fieldKey(each.field) === fieldKey(field)) visit(each.item.value);
  });
}

/** The lane would be zero without it, but a list of three for four lanes looks like a mistake. */
function addFourthItem(plan: Plan, value: Expression, isArray: boolean): void {
  if (value.kind !== "list" || value.place.fromMacro) return;
  const { items, place, lacksBraces }: PlacedList = value;
  if (isArray || items.length === 1) {
    for (const item of items) addFourthItem(plan, item.value, false);
  } else if (items.length === 3 && items.every((item) => item.name === undefined)) {
    const zero = /\.\d*f[\s}]*$/.test(textAt(place)) ? "0.0f" : "0";
    if (lacksBraces) plan.rewriter.replace(place, place, `, ${zero}`);
    else appendItem(place, zero, plan.rewriter);
  }
}
