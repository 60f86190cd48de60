// Which member each item of a brace list initialises.
import { containedType } from "../../languages/c/body/members";
import type { ConstructExpression, Expression, Item, ListExpression } from "../../model/syntax";
import { type Field, innermostElement, namesOf, type RecordType, type Type, withoutAliases } from "../../model/types";
import { walk, withoutParentheses } from "../../model/walk";
import type { Code } from "./code";
import { lacksBraces, restoreBraces, withElidedLists } from "./elided-braces";
import {
  elidesBraces,
  isAggregate,
  isSameRecord,
  isStandardArray,
  listedFields,
  type PlacedList,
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
  return type !== undefined && withoutAliases(type).kind === "record" && isSameRecord(record, type);
}

/** For a list of unknown type: whether its file knows the record by name, and its items would fit the members. */
export function mayInitialise(list: ListExpression, record: RecordType): boolean {
  const given = (takesPositions(record) && fieldsOfItems(list, record)) || [];
  const fits = ({ item: { value }, field }: Initialised): boolean => {
    const kind = value.type && withoutAliases(value.type).kind;
    const isComposite = value.kind === "list" || kind === "record" || kind === "library" || kind === "array";
    return !isComposite || isAggregate(field.type);
  };
  const isNamed = namesOf(record).some((name) => list.place.source.text.includes(name.replace(/<.*/, "")));
  return given.length > 1 && given.every(fits) && isNamed;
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
  const expected = new Map(code.argumentTypes);
  function enter(written: PlacedList): void {
    const known = expected.get(written) ?? written.type;
    const type = known && /^(?:unknown|incomplete|opaque)$/.test(withoutAliases(known).kind) ? undefined : known;
    const bare = type && withoutAliases(type);
    const isListed =
      bare?.kind === "array" || (bare?.kind === "record" && takesPositions(bare) && !isCopy(written, bare));
    const needsBraces = isListed && !isAllZero(written) && holdsRecord(bare, concerns);
    const list = needsBraces ? withElidedLists(written, bare) : written;
    if (type) restoreBraces(list, type, rewriter);
    for (const [value, inner] of type ? typesOfItems(list, type) : []) expected.set(value, inner);
    visit(list, type);
    for (const { value } of list.items) if (lacksBraces(value)) enter(value);
  }
  for (const root of code.roots) {
    walk(root, (node) => {
      const list = node.kind === "construct" ? asList(node) : node;
      if (list?.kind === "list") enter(list);
    });
  }
}

function asList({ isBraced, args, place, type, form }: ConstructExpression): ListExpression | undefined {
  const made = form === "new" && type?.kind === "pointer" ? type.to : type;
  const record = made && withoutAliases(made);
  const isMemberwise = record?.kind === "record" && !record.hasConstructor && args.length > 1;
  return isBraced || isMemberwise ? { kind: "list", items: args, place, type: made } : undefined;
}

function typesOfItems(list: ListExpression, type: Type): [Expression, Type][] {
  const bare = withoutAliases(type);
  if (bare.kind === "record") {
    const given = takesPositions(bare) ? fieldsOfItems(list, bare) : undefined;
    return (given ?? []).map(({ item, field }) => [item.value, field.type]);
  }
  // A `std::array` is a struct around an array, which a second pair of braces opens.
  const [only, second] = list.items;
  if (isStandardArray(type) && only?.value.kind === "list" && !lacksBraces(only.value) && !second)
    return [[only.value, bare]];
  // The inner braces of `cl_float4` hold its lanes.
  const isNumbers = bare.kind === "library" && bare.role === "numbers";
  const element = bare.kind === "array" ? bare.element : (containedType(bare) ?? (isNumbers ? bare : undefined));
  return element ? list.items.map(({ value }) => [value, element]) : [];
}
