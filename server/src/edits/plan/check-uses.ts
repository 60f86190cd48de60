// Whether the code around a struct survives a change to its members' types, order or number.
import { textAt } from "../../base/source";
import type { Expression } from "../../model/syntax";
import { type Field, innermostElement, type RecordType, sideOf, type Type, withoutAliases } from "../../model/types";
import { asVector } from "../../model/vectors";
import { someNode, walk, withoutParentheses } from "../../model/walk";
import { pointeeType } from "../../facts/kernel-code/residues";
import { type Code, doubtUnseenUses, fieldKey, namesField, type Use, usesOf, wordPattern } from "../editing/code";
import { takesPositions } from "../editing/list-parts";
import { fieldsOfItems, forEachList } from "../editing/lists";
import type { Rewriter } from "../editing/rewrite";
import { codeAt, codeOf } from "../editing/source-text";
import { type Draft, type Plan, type Retype } from "./plan";
import { recordKey } from "./relatives";
import { type Shape, shapeOf } from "./shapes";

/** Notes doubts, and adds the casts that C++ lists need. False if the code would no longer compile. */
export function checkUses(plan: Plan, code: Code, record: RecordType, draft: Draft): boolean {
  const side = sideOf(record.language);
  const removed = record.fields.filter((field) => draft.changes.get(fieldKey(field))?.isRemoved);
  if (usesOf(code, removed).length > 0) return false;
  doubtUnseenUses(
    code,
    removed.map((field) => field.name),
    plan.rewriter,
  );
  if (draft.order) doubtOrderDependence(code, record, plan.rewriter);

  const retypes = new Map<string, Retype>();
  for (const field of record.fields) {
    const retype = draft.changes.get(fieldKey(field))?.[side];
    if (retype && !retype.usesAreRewritten) retypes.set(fieldKey(field), retype);
  }
  const retyped = record.fields.filter((field) => retypes.has(fieldKey(field)));
  if (retypes.size > 0) followTypesInLists(plan, code, record, retypes);
  return usesOf(code, retyped).every((use) =>
    survives(use, use.field, retypes.get(fieldKey(use.field))?.type, record, plan.rewriter),
  );
}

function survives(use: Use, field: Field, type: Type | undefined, record: RecordType, rewriter: Rewriter): boolean {
  const { parent, outer, node } = use;
  if (!type || parent?.kind === "sizeof") return true;
  const [before, after] = [innermostElement(field.type), innermostElement(type)];
  const isNumber = ({ kind }: Type): boolean => kind === "scalar" || kind === "enum";
  if (!isNumber(before) || !isNumber(after)) {
    const isOneLane =
      parent?.kind === "member" && parent.object === outer && /^(?:[xyzw]|s[0-9a-fA-F]?)$/.test(parent.name);
    return before === after || (isOneLane && !isNumber(after));
  }
  if (!keepsOperatorsValid(use, field, type, record, rewriter)) return false;
  const isArray = node.type !== undefined && withoutAliases(node.type).kind === "array";
  const isWritten = parent?.kind === "assign" && parent.target === outer;
  if ((parent?.kind === "unary" && parent.operator === "&") || isArray) {
    if (before !== after) rewriter.doubt(`the address of \`${field.name}\` is taken, and the pointer's type changes`);
  } else if (
    parent?.kind === "call" &&
    (record.language === "c++" || /printf|scanf/.test(textAt(parent.callee.place)))
  ) {
    rewriter.doubt(`\`${field.name}\` is passed to \`${textAt(parent.callee.place)}\`, which may expect its old type`);
  } else if (before.kind === "scalar" && before.name === "bool" && isWritten && !isTruthValue(parent.value)) {
    rewriter.doubt(`\`${field.name}\` is given a number, which is no longer turned into 0 or 1`);
  } else if (before.kind === "enum" && record.language === "c++" && !isWritten) {
    rewriter.doubt(`\`${field.name}\` is read as an enum`);
  }
  return true;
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
  if (node.type && withoutAliases(node.type).kind === "array") return true;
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

function isTruthValue(expression: Expression): boolean {
  const value = withoutParentheses(expression);
  const type = value.type && withoutAliases(value.type);
  if (value.kind === "literal") return [true, false, 0n, 1n].some((each) => each === value.value);
  if (value.kind === "binary" || value.kind === "unary") return /^(?:[<>]=?|[=!]=|&&|\|\||!)$/.test(value.operator);
  return (
    (type?.kind === "scalar" && type.name === "bool") || (value.kind === "name" && /^(?:true|false)$/.test(value.name))
  );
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
    if (listed?.kind !== "record" || !isRecord(listed) || !takesPositions(listed) || listed.language !== "c++") return;
    for (const { item, field } of fieldsOfItems(list, listed) ?? []) {
      const retype = retypes.get(fieldKey(field));
      const to = retype && target && shapeOf(retype.type, target);
      if (retype?.name && to) convert(item.value, to, to.lanes > 1 ? retype.name.replace(/\d+$/, "") : retype.name);
    }
  });
}

function doubtOrderDependence(code: Code, record: RecordType, rewriter: Rewriter): void {
  const keys = new Set(record.fields.map(fieldKey));
  const isRecord = (type: Type | undefined): boolean => {
    const bare = type && innermostElement(type);
    return bare?.kind === "record" && recordKey(bare) === recordKey(record);
  };
  const readsMember = (value: Expression): boolean =>
    someNode(value, (node) => node.kind === "name" && namesField(node) && keys.has(fieldKey(node.field)));
  const dependent = `one member of \`${record.name}\` is initialised from another, and they are initialised in order`;
  for (const root of code.roots) {
    walk(root, (node) => {
      if (node.kind === "assign" && node.place.end <= root.place.start && readsMember(node.value))
        rewriter.doubt(dependent);
      if (node.kind !== "cast") return;
      const [from, to] = [pointeeType(node.operand.type), pointeeType(node.type)];
      if (!isRecord(from) && !isRecord(to)) return;
      const other = isRecord(from) ? to : from;
      const shape = other && shapeOf(other, "opencl64");
      if (shape && shape.size > 1) rewriter.doubt(`\`${record.name}\` is also read through a pointer to numbers`);
    });
  }
  const members = new RegExp(wordPattern(record.fields.map((field) => field.name).filter((name) => name !== "")));
  if (record.fields.some(({ initializer }) => initializer && members.test(codeAt(initializer))))
    rewriter.doubt(dependent);
  const binding = new RegExp(String.raw`\bauto\b[\s&]*\[(?:\s*\w+\s*,){${record.fields.length - 1}}\s*\w+\s*\]`);
  if (record.language === "c++" && [...code.files].some((file) => binding.test(codeOf(file)))) {
    rewriter.doubt(`a structured binding may take the members of \`${record.name}\` by position`);
  }
}
