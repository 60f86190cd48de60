// The four ways to write a structured dtype, each read into the same list of entries.
import type { Place } from "../../../base/source";
import type { Expression } from "../../../model/ir";
import type { Field, Type } from "../../../model/types";
import { integerOf, itemsOf, stringOf } from "./constants";
import type { PythonModule } from "../module";
import { assignmentsOf, valueOf } from "../module";

export interface Entry {
  readonly name: string;
  readonly format: Expression;
  readonly shape?: Expression;
  readonly offset?: number;
  /** The name, inside its quotes. */
  readonly namePlace: Place;
  /** The whole tuple, or where the entry has none, its name. */
  readonly place: Place;
}

export interface Entries {
  readonly form: "list" | "columns" | "mapping" | "string";
  /** Undefined if some entry is not written out. */
  readonly entries: readonly Entry[] | undefined;
  readonly itemSize?: Expression;
  readonly aligned?: Expression;
}

const commaEntry = /\s*((?:\([\d\s,]*\))?[^,]+)/g;

export function fieldOf(entry: Entry, type: Type, spelling: string): Field {
  const { name, offset, namePlace, format, place } = entry;
  const places = { place: namePlace, typePlace: format.place, declaratorPlace: place, declarationPlace: place };
  return { name, type, spelling, offset, access: "public", ...places };
}

function complete(entries: readonly (Entry | undefined)[] | undefined): Entry[] | undefined {
  return entries?.every((entry) => entry !== undefined) ? [...entries] : undefined;
}

function insideQuotes({ place }: Expression, name: string): Place {
  const start = place.source.text.slice(place.start, place.end).indexOf(name, 1);
  return start < 0 || name === ""
    ? place
    : { ...place, start: place.start + start, end: place.start + start + name.length };
}

interface DictPair {
  readonly key?: Expression;
  readonly name?: string;
  readonly value: Expression;
}

/** Of `{"a": x}` or `dict(a=x)`. */
function pairsOf(module: PythonModule, spec: Expression): readonly DictPair[] | undefined {
  if (spec.kind === "call") return spec.callee.kind === "symbol" && spec.callee.path === "dict" ? spec.args : undefined;
  if (spec.kind !== "aggregate" || !spec.items.some((item) => item.key)) return undefined;
  return spec.items.map(({ key, value }) => ({ key, name: stringOf(module, key), value }));
}

/** A comprehension is one too, though its items are not written out. */
function isListLiteral({ kind, place }: Expression): boolean {
  return (kind === "aggregate" || kind === "sequence") && place.source.text[place.start] === "[";
}

/** Undefined if the expression is not a structured dtype's description. `spec` is a value, not a name. */
export function entriesOf(module: PythonModule, spec: Expression): Entries | undefined {
  if (spec.kind === "constant") return typeof spec.value === "string" ? stringEntries(spec.value, spec) : undefined;
  const pairs = pairsOf(module, spec);
  if (!pairs) {
    const isList = spec.kind === "binary" ? spec.operator === "+" : isListLiteral(spec);
    return isList ? { form: "list", entries: tupleEntries(module, spec) } : undefined;
  }
  if (pairs.some(({ name }) => name === undefined)) return { form: "mapping", entries: undefined };
  const column = (wanted: string): Expression | undefined => pairs.find(({ name }) => name === wanted)?.value;
  const names = column("names");
  const formats = column("formats");
  if (names && formats) {
    const entries = columnEntries(module, names, formats, column("offsets"));
    return { form: "columns", entries, itemSize: column("itemsize"), aligned: column("aligned") };
  }
  const entries = pairs.map(({ key, name = "", value }): Entry | undefined => {
    const [format, at] = itemsOf(module, value) ?? [];
    const offset = at && integerOf(module, at);
    const namePlace = key ? insideQuotes(key, name) : value.place;
    return format && offset !== undefined ? { name, format, offset, namePlace, place: namePlace } : undefined;
  });
  return { form: "mapping", entries: complete(entries)?.sort((a, b) => (a.offset ?? 0) - (b.offset ?? 0)) };
}

/** A variable that starts as a description and is then changed describes some structured dtype. */
export function changingEntries(module: PythonModule, spec: Expression): Entries | undefined {
  const [first] = assignmentsOf(module, spec);
  const entries = first?.value && entriesOf(module, first.value);
  return entries && { form: entries.form, entries: undefined };
}

/** `[(name, format, shape), ...]`, which is also how ctypes lists its fields. */
export function tupleEntries(module: PythonModule, list: Expression): Entry[] | undefined {
  const entries = itemsOf(module, list)?.map((tuple, index): Entry | undefined => {
    const [titled, format, shape] = itemsOf(module, tuple) ?? [];
    const written = titled && (itemsOf(module, titled)?.[1] ?? titled);
    const name = stringOf(module, written);
    if (!written || !format || name === undefined) return undefined;
    const { place } = valueOf(module, tuple);
    return { name: name || `f${index}`, format, shape, namePlace: insideQuotes(written, name), place };
  });
  return complete(entries);
}

function columnEntries(
  module: PythonModule,
  names: Expression,
  formats: Expression,
  offsets: Expression | undefined,
): Entry[] | undefined {
  const allFormats = itemsOf(module, formats);
  const allOffsets = offsets && itemsOf(module, offsets);
  const entries = itemsOf(module, names)?.map((written, index): Entry | undefined => {
    const name = stringOf(module, written);
    const format = allFormats?.[index];
    const at = allOffsets?.[index];
    const offset = at && integerOf(module, at);
    if (name === undefined || !format || (offsets && offset === undefined)) return undefined;
    return { name, format, offset, namePlace: insideQuotes(written, name), place: written.place };
  });
  return complete(entries);
}

function stringEntries(text: string, spec: Expression): Entries | undefined {
  if (!text.replace(/\([^)]*\)/g, "").includes(",")) return undefined;
  const { place: whole } = spec;
  const isPlain = whole.end - whole.start === text.length + 2;
  const entries = Array.from(text.trim().matchAll(commaEntry), (match, index): Entry => {
    const code = (match[1] ?? "").trim();
    const start = whole.start + 1 + text.indexOf(code, match.index);
    const place = isPlain ? { ...whole, start, end: start + code.length } : whole;
    return { name: `f${index}`, format: { kind: "constant", value: code, place }, namePlace: place, place };
  });
  return { form: "string", entries };
}
