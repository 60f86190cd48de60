// Which member each item of a brace list initialises.
import { pointeeOf } from "../../languages/c/body/members";
import type { CallExpression, ConstructExpression, Expression, Item, ListExpression } from "../../model/syntax";
import {
  bareKindOf,
  type Field,
  innermostElement,
  type RecordType,
  type Type,
  withoutAliases,
} from "../../model/types";
import { walk, withoutParentheses } from "../../model/walk";
import type { Code } from "./code";
import { lacksBraces, restoreBraces, withElidedLists } from "./elided-braces";
import {
  elidesBraces,
  isSameRecord,
  isStandardArray,
  listedFields,
  type PlacedList,
  slotsOf,
  takesPositions,
} from "./list-parts";
import type { Rewriter } from "./rewrite";

export interface Initialised {
  readonly item: Item;
  readonly field: Field;
}

/** `{}`, `{0}` and `{{0}}` mean the same whatever the members are. */
export function isAllZero(expression: Expression): boolean {
  const value = withoutParentheses(expression);
  if (value.kind === "literal") return value.value === 0n || value.value === 0;
  return value.kind === "list" && value.items.length <= 1 && value.items.every((item) => isAllZero(item.value));
}

/** Undefined where items and members are not one to one, as where braces are left out. */
export function fieldsOfItems(list: ListExpression, record: RecordType): Initialised[] | undefined {
  const fields = listedFields(record);
  const indexByName = new Map(fields.map((field, index) => [field.name, index]));
  const result: Initialised[] = [];
  if (isCopy(list, record)) return result;
  let next = 0;
  for (const item of list.items) {
    const index = item.name === undefined ? next : indexByName.get(item.name);
    const field = fields[index ?? -1];
    if (index === undefined || !field || item.key) return undefined;
    if (elidesBraces(item.value, field.type)) return undefined;
    result.push({ item, field });
    next = index + 1;
  }
  return result;
}

/** The records that a value of the type is or holds, at any depth. */
export function recordsIn(type: Type): RecordType[] {
  const reached = new Set([innermostElement(type)]);
  for (const each of reached) {
    if (each.kind !== "record") continue;
    for (const part of [...each.bases, ...each.fields]) reached.add(innermostElement(part.type));
  }
  return [...reached].filter((each) => each.kind === "record");
}

export function holdsRecord(type: Type, test: (record: RecordType) => boolean): boolean {
  return recordsIn(type).some(test);
}

/** Whether some of the list's values go, without braces of their own, into a record that passes the test. */
export function fillsWithoutBraces(list: ListExpression, type: Type, test: (record: RecordType) => boolean): boolean {
  const bare = withoutAliases(type);
  if (isAllZero(list)) return false;
  if (bare.kind === "array") {
    return list.items.some(({ value }) => elidesBraces(value, bare.element)) && holdsRecord(bare, test);
  }
  if (bare.kind === "record" && isCopy(list, bare)) return false;
  return bare.kind === "record" && takesPositions(bare) && !fieldsOfItems(list, bare) && holdsRecord(bare, test);
}

function isCopy({ items }: ListExpression, record: RecordType): boolean {
  const type = items.length === 1 ? items[0]?.value.type : undefined;
  return type !== undefined && bareKindOf(type) === "record" && isSameRecord(record, type);
}

/**
 * Visits every brace list, `T{a, b}` too, outermost first, with the type that it initialises if that is known.
 * A list that reaches a record that `concerns` the fix is first given the inner braces that it left out.
 */
export function forEachList(
  code: Code,
  rewriter: Rewriter,
  concerns: (record: RecordType) => boolean,
  visit: (list: PlacedList, type: Type | undefined) => void,
): void {
  const expected = new Map(code.listTypes);
  function enter(written: PlacedList): void {
    const known = expected.get(written) ?? written.type;
    const type = known && /^(?:unknown|incomplete|opaque)$/.test(withoutAliases(known).kind) ? undefined : known;
    const bare = type && withoutAliases(type);
    const isListed =
      bare?.kind === "array" || (bare?.kind === "record" && takesPositions(bare) && !isCopy(written, bare));
    const needsBraces = isListed && !written.forwardedBy && !isAllZero(written) && holdsRecord(bare, concerns);
    const list = needsBraces ? withElidedLists(written, bare) : written;
    if (type) restoreBraces(list, type, rewriter);
    for (const [value, inner] of type ? typesOfItems(list, type) : []) expected.set(value, inner);
    visit(list, type);
    for (const { value } of list.items) if (lacksBraces(value)) enter(value);
  }
  for (const root of code.roots) {
    walk(root, (node) => {
      const list = node.kind === "construct" || node.kind === "call" ? asList(node, code) : node;
      if (list?.kind === "list") enter(list);
    });
  }
}

function asList(node: CallExpression | ConstructExpression, code: Code): PlacedList | undefined {
  const { place, args } = node;
  const forwarding = code.forwardings?.get(node);
  if (forwarding) {
    const slots = slotsOf({ kind: "list", items: args, place })?.slice(-forwarding.args.length) ?? [];
    return { kind: "list", items: forwarding.args, place, type: forwarding.record, slots, forwardedBy: node.kind };
  }
  if (node.kind === "call" || !node.isBraced) return undefined;
  return { kind: "list", items: args, place, type: node.form === "new" ? pointeeOf(node.type) : node.type };
}

/** What each item initialises, where the list leaves out no braces. */
export function typesOfItems(list: ListExpression, type: Type): [Expression, Type][] {
  const bare = withoutAliases(type);
  if (bare.kind === "record") {
    const given = takesPositions(bare) ? fieldsOfItems(list, bare) : undefined;
    return (given ?? []).map(({ item, field }) => [item.value, field.type]);
  }
  // A `std::array` is a struct around an array, which a second pair of braces opens.
  const [only, second] = list.items;
  if (isStandardArray(type) && only?.value.kind === "list" && !lacksBraces(only.value) && !second)
    return [[only.value, bare]];
  if (bare.kind === "library" && bare.role !== "handle" && bare.lanes === undefined) {
    const [first, second] = bare.args.filter((each) => typeof each === "object");
    if (bare.name === "std::pair") return list.items.flatMap(({ value }, index) => zip(value, [first, second][index]));
    if (bare.name.endsWith("map")) return list.items.map(({ value }) => [value, { ...bare, name: "std::pair" }]);
    if (bare.name !== "std::optional") return list.items.flatMap(({ value }) => zip(value, first));
    return list.items.length === 1 ? list.items.flatMap(({ value }) => zip(value, first)) : [];
  }
  // The inner braces of `cl_float4` hold its lanes.
  const isNumbers = bare.kind === "library" && bare.role === "numbers";
  const element = bare.kind === "array" ? bare.element : isNumbers ? bare : undefined;
  return element ? list.items.map(({ value }) => [value, element]) : [];
}

function zip(value: Expression, type: Type | undefined): [Expression, Type][] {
  return type ? [[value, type]] : [];
}
