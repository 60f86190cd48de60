// Which member each item of a brace list initialises.
import { containedType } from "../frontends/c/body/members";
import type { ConstructExpression, Expression, Item, ListExpression } from "../model/syntax";
import { type Field, innermostElement, type RecordType, type Type, withoutAliases } from "../model/types";
import { walk, withoutParentheses } from "../model/walk";
import type { Code } from "./code";

export interface Initialised {
  readonly item: Item;
  readonly field: Field;
}

/** Unnamed bit-fields take no item. */
export function initialisableFields(fields: readonly Field[]): Field[] {
  return fields.filter((field) => field.name !== "" || field.bitWidth === undefined);
}

export function isAggregate(type: Type): boolean {
  const bare = withoutAliases(type);
  return bare.kind === "record" || bare.kind === "array" || (bare.kind === "library" && bare.role === "numbers");
}

/** `{}`, `{0}` and `{{0}}` mean the same whatever the members are. */
export function isAllZero(expression: Expression): boolean {
  const value = withoutParentheses(expression);
  if (value.kind === "literal") return value.value === 0n || value.value === 0;
  return value.kind === "list" && value.items.length <= 1 && value.items.every((item) => isAllZero(item.value));
}

/** Whether the value is only the first of several that fill the type, because its braces were left out. */
export function elidesBraces(value: Expression, type: Type): boolean {
  if (value.kind === "list" || !isAggregate(type)) return false;
  if (value.kind === "literal") return typeof value.value !== "string";
  const given = value.type && withoutAliases(value.type);
  if (withoutAliases(type).kind === "array") return true;
  if (given?.kind === "record") return withoutAliases(type).kind === "record" && !isSameRecord(given, type);
  return given !== undefined && given.kind !== "library";
}

function isSameRecord(record: RecordType, type: Type): boolean {
  const other = innermostElement(type);
  return other.kind === "record" && other.name === record.name;
}

/** Undefined where items and members are not one to one: braces are left out, or bases take the first items. */
export function fieldsOfItems(list: ListExpression, record: RecordType): Initialised[] | undefined {
  const fields = initialisableFields(record.fields);
  const indexByName = new Map(fields.map((field, index) => [field.name, index]));
  const result: Initialised[] = [];
  if (isCopy(list, record)) return result;
  let next = record.bases.length > 0 ? fields.length : 0;
  for (const item of list.items) {
    const index = item.name === undefined ? next : indexByName.get(item.name);
    const field = fields[index ?? -1];
    if (index === undefined || !field || item.key) return undefined;
    if (item !== list.items.at(-1) && elidesBraces(item.value, field.type)) return undefined;
    result.push({ item, field });
    next = index + 1;
  }
  return result;
}

/** Whether a value of the type holds, at any depth, a record that passes the test. */
export function holdsRecord(type: Type, test: (record: RecordType) => boolean): boolean {
  const reached = new Set([innermostElement(type)]);
  for (const each of reached) {
    if (each.kind !== "record") continue;
    if (test(each)) return true;
    for (const part of [...each.bases, ...each.fields]) reached.add(innermostElement(part.type));
  }
  return false;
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

/** Whether a list goes to the members rather than to a constructor. */
export function takesPositions(record: RecordType): boolean {
  return !record.hasConstructor || record.specialMembers === "defaulted";
}

function isCopy({ items }: ListExpression, record: RecordType): boolean {
  const type = items.length === 1 ? items[0]?.value.type : undefined;
  return type !== undefined && withoutAliases(type).kind === "record" && isSameRecord(record, type);
}

/** For a list of unknown type: whether its items would fit the record's members. */
export function mayInitialise(list: ListExpression, record: RecordType): boolean {
  const given = takesPositions(record) && list.items.length > 0 ? fieldsOfItems(list, record) : undefined;
  return (
    (given ?? []).length > 0 &&
    !given?.some(({ item, field }) => {
      const isText = item.value.kind === "literal" && typeof item.value.value === "string";
      return (item.value.kind === "list" || isText) && !isAggregate(field.type);
    })
  );
}

/** Visits every brace list, `T{a, b}` too, outermost first, with the type that it initialises if that is known. */
export function forEachList(code: Code, visit: (list: ListExpression, type: Type | undefined) => void): void {
  const expected = new Map(code.argumentTypes);
  for (const root of code.roots) {
    walk(root, (node) => {
      const list = node.kind === "list" ? node : node.kind === "construct" ? asList(node) : undefined;
      if (!list) return;
      const known = list.type ?? expected.get(list);
      const type = known && /^(?:unknown|incomplete|opaque)$/.test(withoutAliases(known).kind) ? undefined : known;
      for (const [value, inner] of type ? typesOfItems(list, type) : []) expected.set(value, inner);
      visit(list, type);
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
  // The inner braces of `cl_float4` hold its lanes.
  const isNumbers = bare.kind === "library" && bare.role === "numbers";
  const element = bare.kind === "array" ? bare.element : (containedType(bare) ?? (isNumbers ? bare : undefined));
  return element ? list.items.map(({ value }) => [value, element]) : [];
}
