// Adds the casts that code needs to compile once a member is another kind of number.
import type { Expression } from "../../model/syntax";
import {
  bareKindOf,
  type Field,
  innermostElement,
  type RecordType,
  sideOf,
  type Type,
  withoutAliases,
} from "../../model/types";
import { asVector } from "../../model/vectors";
import { isBool, isTruthValue } from "../audit/retyped";
import { type Code, fieldKey, type Use, usesOf } from "../editing/code";
import { takesPositions } from "../editing/list-parts";
import { fieldsOfItems, fillsWithoutBraces, forEachList } from "../editing/lists";
import type { Rewriter } from "../editing/rewrite";
import { codeAt } from "../editing/source-text";
import { type Draft, type Plan, type Retype } from "./plan";
import { recordKey } from "./relatives";
import { type Shape, shapeOf } from "../../layout/number-shape";

/** False if the code would no longer compile. */
export function writeUses(plan: Plan, code: Code, record: RecordType, draft: Draft): boolean {
  const side = sideOf(record.language);
  const removed = record.fields.filter((field) => draft.changes.get(fieldKey(field))?.isRemoved);
  if (usesOf(code, removed).length > 0) return false;

  const retypes = new Map<string, Retype>();
  for (const field of record.fields) {
    const retype = draft.changes.get(fieldKey(field))?.[side];
    if (retype && !retype.onlyAddsLane) retypes.set(fieldKey(field), retype);
  }
  const retyped = record.fields.filter((field) => retypes.has(fieldKey(field)));
  if (retypes.size > 0) followTypesInLists(plan, code, record, retypes);
  return usesOf(code, retyped).every((use) =>
    compiles(use, use.field, retypes.get(fieldKey(use.field))?.type, record, plan.rewriter),
  );
}

function compiles(use: Use, field: Field, type: Type | undefined, record: RecordType, rewriter: Rewriter): boolean {
  const { parent, outer } = use;
  if (!type || parent?.kind === "sizeof") return true;
  const [before, after] = [innermostElement(field.type), innermostElement(type)];
  const isNumber = ({ kind }: Type): boolean => kind === "scalar" || kind === "enum";
  if (isNumber(before) && isNumber(after)) return keepsOperatorsValid(use, field, type, record, rewriter);
  const isOneLane =
    parent?.kind === "member" && parent.object === outer && /^(?:[xyzw]|s[0-9a-fA-F]?)$/.test(parent.name);
  return before === after || (isOneLane && !isNumber(after));
}

/** Where a number of another kind would not compile, it is cast back. False if it is changed in place there. */
function keepsOperatorsValid(
  { node, outer, parent }: Use,
  field: Field,
  type: Type,
  record: RecordType,
  rewriter: Rewriter,
): boolean {
  const [before, after] = [field.type, type].map((each) => shapeOf(each, "opencl64"));
  if (!before || !after || (before.kind !== "floating" && after.kind !== "floating")) return true;
  if (bareKindOf(node.type) === "array") return true;
  const isIntegral =
    (parent?.kind === "binary" || parent?.kind === "assign" || parent?.kind === "unary") &&
    /^(?:[%&|^]|<<|>>)=?$|^~$/.test(parent.operator);
  if (parent?.kind === "assign" && parent.target === outer) return !isIntegral;
  if (parent?.kind === "unary" && parent.operator !== "~") return true;
  const needsInteger =
    isIntegral || parent?.kind === "branches" || (parent?.kind === "index" && parent.index === outer);
  // A kernel's built-in functions are overloaded, and its vectors take no scalar of a higher rank.
  const meetsVector = (parent?.kind === "binary" || parent?.kind === "assign") && asVector(parent.type) !== undefined;
  const isOverloaded = sideOf(record.language) === "device" && (parent?.kind === "call" || meetsVector);
  if (needsInteger || isOverloaded) rewriter.wrap(node.place, `(${codeAt(field.typePlace)})`, "");
  return true;
}

/** Lists get their inner braces, so that a new array length moves no value. C++ needs a cast where a value narrows. */
function followTypesInLists(plan: Plan, code: Code, record: RecordType, retypes: ReadonlyMap<string, Retype>): void {
  const isRecord = (other: RecordType): boolean => recordKey(other) === recordKey(record);
  const [target] = plan.context.hosts;
  function convert(value: Expression, to: Shape, name: string): void {
    if (value.kind === "list") return value.items.forEach((item) => convert(item.value, to, name));
    const from = value.type && target && shapeOf(value.type, target);
    const fitsAsLiteral = value.kind === "literal" && (from?.kind !== "floating" || to.kind === "floating");
    const widens = from?.kind === to.kind && from.size <= to.size;
    const isNumber = from ? from.lanes === 1 && from.lengths.length === 0 : to.lanes === 1;
    if (isNumber && !fitsAsLiteral && !widens) plan.rewriter.wrap(value.place, `static_cast<${name}>(`, ")");
  }
  forEachList(code, plan.rewriter, isRecord, (list, type) => {
    const listed = type && withoutAliases(type);
    if (type && fillsWithoutBraces(list, type, isRecord)) {
      plan.rewriter.doubt("the values of a list could not be matched to members", list.place);
    }
    if (listed?.kind !== "record" || !isRecord(listed) || !takesPositions(listed)) return;
    for (const { item, field } of fieldsOfItems(list, listed) ?? []) {
      const retype = retypes.get(fieldKey(field));
      const to = retype && target && shapeOf(retype.type, target);
      if (retype && isBool(field.type) && !isTruthValue(item.value)) {
        plan.rewriter.doubt(
          `\`${field.name}\` is given a number, which is no longer turned into 0 or 1`,
          item.value.place,
        );
      }
      if (!retype?.name || !to || listed.language !== "c++" || list.forwardedBy || isBool(field.type)) continue;
      convert(item.value, to, to.lanes > 1 ? retype.name.replace(/\d+$/, "") : retype.name);
    }
  });
}
