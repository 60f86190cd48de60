// What the items of a brace list go to, and where they are written.
import { lineStartAt } from "../../base/edits";
import type { Place } from "../../base/source";
import type { Expression, ListExpression } from "../../model/syntax";
import { type Field, innermostElement, type RecordType, type Type, withoutAliases } from "../../model/types";
import { between, type Rewriter } from "./rewrite";
import { codeAt, endOfCodeBefore, holdsDirective } from "./source-text";

/** A list whose items' places are known, designators included. Its own braces may have been left out. */
export interface PlacedList extends ListExpression {
  readonly slots?: readonly Place[];
  readonly lacksBraces?: boolean;
  /** Its items are arguments in parentheses. A call cannot pass on a brace list. */
  readonly forwardedBy?: "call" | "construct";
}

/** Bases take the first items, and unnamed bit-fields take none. */
export function listedFields(record: RecordType, fields: readonly Field[] = record.fields): Field[] {
  const bases = record.bases.map(({ type, place }): Field => {
    const places = { place, typePlace: place, declaratorPlace: place, declarationPlace: place };
    return { name: "", type, spelling: "", access: "public", ...places };
  });
  return [...bases, ...fields.filter((field) => field.name !== "" || field.bitWidth === undefined)];
}

/** Whether a list goes to the members rather than to a constructor. */
export function takesPositions(record: RecordType): boolean {
  return !record.hasConstructor || record.specialMembers === "defaulted";
}

/** A kernel's vector is none: one scalar fills it. */
export function isAggregate(type: Type): boolean {
  const bare = withoutAliases(type);
  return bare.kind === "record" || bare.kind === "array" || (bare.kind === "library" && bare.role === "numbers");
}

export function isStandardArray(type: Type): boolean {
  return type.kind === "alias" && (type.name.startsWith("std::array<") || isStandardArray(type.target));
}

export function isSameRecord(record: RecordType, type: Type): boolean {
  const other = innermostElement(type);
  return other.kind === "record" && other.name === record.name;
}

/** Whether the value is only the first of several that fill the type, because its braces were left out. */
export function elidesBraces(value: Expression, type: Type): boolean {
  const bare = withoutAliases(type);
  const given = value.type && withoutAliases(value.type);
  if (value.kind === "list" || !isAggregate(bare) || (bare.kind === "record" && !takesPositions(bare))) return false;
  if (value.kind === "literal" && typeof value.value === "string") return false;
  if (bare.kind === "array") return !isStandardArray(type) || (given !== undefined && given.kind !== "array");
  if (given?.kind === "record") return bare.kind === "record" && !isSameRecord(given, bare);
  return given !== undefined && (given.kind !== "library" || bare.kind === "record");
}

/** Undefined if a macro writes the list or several of its items, or a directive stands among them. */
export function slotsOf(list: PlacedList): readonly Place[] | undefined {
  const slots = list.slots ?? (list.place.fromMacro || holdsDirective(list.place) ? [] : itemPlaces(list.place));
  return slots.length === list.items.length ? slots : undefined;
}

/** The items between the brackets that end the place. */
function itemPlaces(list: Place): Place[] {
  const code = codeAt(list);
  const cuts = [code.length - 1];
  for (let index = code.length - 2, depth = 0; index >= 0 && depth >= 0; index--) {
    if (")]}".includes(code.charAt(index))) depth++;
    else if ("([{".includes(code.charAt(index))) depth--;
    if (depth < 0 || (depth === 0 && code[index] === ",")) cuts.push(index);
  }
  return cuts.reverse().flatMap((cut, index) => {
    const next = cuts[index + 1] ?? cut;
    const offset = code.slice(cut + 1, next).search(/\S/);
    const start = list.start + cut + 1 + offset;
    return offset < 0 ? [] : between(list.source, start, endOfCodeBefore(list.source, list.start + next));
  });
}

/** Adds a last item to the parentheses or braces that end the place. */
export function appendItem(place: Place, item: string, rewriter: Rewriter): void {
  const { source } = place;
  const end = endOfCodeBefore(source, place.end - 1);
  if (holdsDirective(between(source, lineStartAt(source, end), end))) {
    return rewriter.doubt("a list ends in a directive, and was given no fourth lane", place);
  }
  const separator = source.text[end - 1] === "," ? " " : ", ";
  rewriter.replace(place, between(source, place.start, end), separator + item, between(source, end, place.end));
}
