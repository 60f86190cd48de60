// The size and alignment of any type on any target. Each record is laid out once for each target.
import { describeType } from "../model/describe";
import type { Measure, RecordLayout } from "../model/layout";
import { layoutLimits } from "../base/limits/layout";
import type { Place } from "../base/source";
import type { Target } from "../model/targets";
import { type Unknown, unknown } from "../base/unknown";
import {
  type AliasType,
  type ArrayType,
  type BaseClass,
  type EnumType,
  type Field,
  type LibraryType,
  type RecordType,
  type Type,
  innermostElement,
  scalar,
  withoutAliases,
} from "../model/types";
import { assemble } from "./assemble";
import { traitsOf } from "./class-traits";
import { placeItanium } from "./itanium";
import { measureLibraryType } from "./library-measure";
import { placeMicrosoft } from "./microsoft";
import { scalarAlign, scalarSize, storedLanes } from "./scalars";
import { placeSequentially } from "./sequential";
import type { BasePart, FieldPart, Footprint, Parts, Placement, Shape } from "./shape";
import { type Abi, abiOf } from "./targets";

const tooDeep: Unknown = unknown(
  `structs are nested more than ${layoutLimits.structNesting.most} deep, which is the limit`,
);
const tooLarge: Unknown = unknown(`it is larger than the limit of ${layoutLimits.typeSize.most / 2 ** 30} GiB`);

const tooWide: Unknown = unknown(`it has more than ${layoutLimits.structMembers.most} members, which is the limit`);

const shapes: Map<Abi, WeakMap<RecordType, Shape | Unknown>> = new Map();

export function measure(type: Type, target: Target): Measure | Unknown {
  return footprintOf(type, abiOf(target), 0);
}

/** Undefined where it is not known. */
export function sizeOn(type: Type | undefined, target: Target): number | undefined {
  const measured = type && measure(type, target);
  return measured?.kind === "known" ? measured.size : undefined;
}

export function layoutOf(record: RecordType, target: Target): RecordLayout | Unknown {
  return layOut(record, abiOf(target), 0);
}

/**
 * For a struct whose layout is unknown: the layout of the members before the first unknown one, if there are any.
 * Those lie where they do whatever follows, except after a vtable pointer, which MSVC pads to the struct's alignment.
 */
export function leadingLayoutOf(record: RecordType, target: Target): RecordLayout | undefined {
  const certain = record.problem ? record.fields.slice(0, record.certainFields ?? 0) : record.fields;
  if (record.keyword === "union" || certain.length > layoutLimits.structMembers.most) return undefined;
  const abi = abiOf(target);
  const firstUnknown = certain.findIndex((field) => "kind" in fieldPart(field, abi, 1));
  const fields = firstUnknown < 0 ? certain : certain.slice(0, firstUnknown);
  const leading = fields.length > 0 ? buildShape({ ...record, fields, problem: undefined }, abi, 1) : undefined;
  if (leading?.kind !== "known" || leading.traits.isDynamic) return undefined;
  const members = leading.members.map((member) =>
    member.owner === leading.record ? { ...member, owner: record } : member,
  );
  const gaps = leading.gaps.filter(({ why }) => why !== "tail");
  return { kind: "known", record, target, size: leading.size, align: leading.align, members, gaps, isPartial: true };
}

/** Whether a layout is unknown because the struct is too deep, too wide or too large. */
export function isPastLimit(layout: RecordLayout | Unknown): boolean {
  return layout.kind === "unknown" && [tooDeep, tooWide, tooLarge].some(({ reason }) => reason === layout.reason);
}

function footprintOf(type: Type, abi: Abi, depth: number): Footprint | Unknown {
  const wrappers: (AliasType | ArrayType)[] = [];
  while (type.kind === "alias" || type.kind === "array") {
    if (type.kind === "array" || type.aligned !== undefined) wrappers.push(type);
    type = type.kind === "alias" ? type.target : type.element;
  }
  return wrappers.reduceRight(wrap, coreFootprint(type, abi, depth));
}

function wrap(inner: Footprint | Unknown, wrapper: AliasType | ArrayType): Footprint | Unknown {
  if (inner.kind === "unknown") return inner;
  const { size, align, requiredAlign } = inner;
  if (wrapper.kind === "alias") {
    return { kind: "known", size, align: wrapper.aligned ?? align, requiredAlign: wrapper.aligned };
  }
  const { length = 0 } = wrapper;
  if (typeof length !== "number") return length;
  if (length < 0) return unknown("an array has a negative length");
  if (size % align !== 0) {
    const element = describeType(wrapper.element);
    return unknown(`\`${element}\` is ${size} bytes but aligned to ${align}, so an array of it does not compile`);
  }
  return size * length > layoutLimits.typeSize.most
    ? tooLarge
    : { kind: "known", size: size * length, align, requiredAlign };
}

function coreFootprint(type: Exclude<Type, AliasType | ArrayType>, abi: Abi, depth: number): Footprint | Unknown {
  switch (type.kind) {
    case "scalar":
      return { kind: "known", size: scalarSize(type.name, abi), align: scalarAlign(type.name, abi) };
    case "vector": {
      const size = scalarSize(type.element.name, abi) * storedLanes(type.lanes);
      return { kind: "known", size, align: Math.min(size, abi.maxVectorAlign) };
    }
    case "pointer":
      return { kind: "known", size: abi.pointerSize, align: abi.pointerSize };
    case "enum": {
      const underlying = underlyingType(type, abi);
      return depth > layoutLimits.structNesting.most ? tooDeep : footprintOf(underlying, abi, depth + 1);
    }
    case "library":
      return depth > layoutLimits.structNesting.most
        ? tooDeep
        : measureLibraryType(type, abi, (arg) => footprintOf(arg, abi, depth + 1));
    case "record": {
      const shape = layOut(type, abi, depth);
      if (shape.kind === "unknown") return shape;
      return { kind: "known", size: shape.size, align: shape.align, requiredAlign: type.aligned && shape.align };
    }
    case "incomplete": {
      const name = describeType(type);
      return unknown(`the type \`${name}\` is not defined`, undefined, { what: "type", name });
    }
    case "opaque":
      return unknown(`\`${type.name}\` has no size`);
    case "unknown":
      return type;
  }
}

function underlyingType(type: EnumType, abi: Abi): Type {
  if (type.underlying) return type.underlying;
  if (abi.algorithm === "microsoft") return scalar("int");
  if ("kind" in type.range) return type.range;
  const { min, max } = type.range;
  const fits = (bits: bigint): boolean =>
    min < 0n ? min >= -(1n << (bits - 1n)) && max < 1n << (bits - 1n) : max < 1n << bits;
  if (type.packed && fits(16n)) return scalar(fits(8n) ? "char" : "short");
  return scalar(fits(32n) ? "int" : "int64");
}

function layOut(record: RecordType, abi: Abi, depth: number): Shape | Unknown {
  let cache = shapes.get(abi);
  if (!cache) shapes.set(abi, (cache = new WeakMap()));
  const cached = cache.get(record);
  if (cached) return cached;
  if (depth > layoutLimits.structNesting.most) return tooDeep;
  const shape = buildShape(record, abi, depth + 1);
  // An inner record may be fine by itself when the limit is met on the way down from an outer one.
  if (shape !== tooDeep || depth === 0) cache.set(record, shape);
  if (shape === tooDeep && depth === 0) layOutParts(record, abi, cache);
  return shape;
}

/** Innermost first and without recursion, so that no link of a long chain has to descend to the limit again. */
function layOutParts(outer: RecordType, abi: Abi, done: WeakMap<RecordType, unknown>): void {
  const partsOf = ({ bases, fields }: RecordType): RecordType[] =>
    [...bases, ...fields].map(({ type }) => innermostElement(type)).filter((type) => type.kind === "record");
  const entered = new Set<RecordType>();
  const pending = partsOf(outer);
  for (let record = pending.pop(); record; record = pending.pop()) {
    if (done.has(record)) continue;
    if (entered.has(record)) {
      layOut(record, abi, 0);
    } else {
      entered.add(record);
      pending.push(record);
      for (const part of partsOf(record)) pending.push(part);
    }
  }
}

function buildShape(record: RecordType, abi: Abi, depth: number): Shape | Unknown {
  if (record.problem) return record.problem;
  if (record.fields.length > layoutLimits.structMembers.most) return at(tooWide, record.place);
  const bases: BasePart[] = [];
  for (const base of record.bases) {
    const shape = baseShape(base, record, abi, depth);
    if (shape.kind === "unknown") return at(shape, base.place);
    bases.push({ shape });
  }
  const fields: FieldPart[] = [];
  for (const field of record.fields) {
    const part = fieldPart(field, abi, depth);
    if ("kind" in part) return at(part, field.typePlace);
    fields.push(part);
  }

  const height = 1 + [...bases, ...fields].reduce((most, part) => Math.max(most, part.shape?.depth ?? 0), 0);
  if (height > layoutLimits.structNesting.most) return tooDeep;
  const flattened = [...bases, ...fields.filter(({ field }) => field.name === "")];
  const count = flattened.reduce(
    (sum, { shape }) => sum + (shape ? shape.members.length + shape.vtables.length : 0),
    0,
  );
  if (count + fields.length > layoutLimits.structMembers.most) return at(tooWide, record.place);

  const parts: Parts = { record, bases, fields, traits: traitsOf(record, bases, fields, abi) };
  const placement = place(parts, abi);
  if ("kind" in placement) return placement;
  return placement.size > layoutLimits.typeSize.most
    ? at(tooLarge, record.place)
    : assemble(parts, placement, abi, height);
}

function place(parts: Parts, abi: Abi): Placement | Unknown {
  if (parts.record.scheme?.algorithm === "sequential") return placeSequentially(parts);
  return abi.algorithm === "microsoft" ? placeMicrosoft(parts, abi) : placeItanium(parts, abi);
}

function at(problem: Unknown, place: Place): Unknown {
  return problem.place || problem === tooDeep ? problem : { ...problem, place };
}

function fieldPart(field: Field, abi: Abi, depth: number): FieldPart | Unknown {
  const footprint = footprintOf(field.type, abi, depth);
  if (footprint.kind === "unknown") return footprint;
  if (field.bitWidth !== undefined && (field.bitWidth < 0 || field.bitWidth > footprint.size * 8)) {
    return unknown(`the bit-field \`${field.name}\` does not fit its type`, field.place);
  }
  const bare = footprint.requiredAlign ? footprintOf(withoutAliases(field.type), abi, depth) : footprint;
  const element = innermostElement(field.type);
  const shape = element.kind === "record" ? layOut(element, abi, depth) : undefined;
  if (bare.kind === "unknown") return bare;
  if (shape?.kind === "unknown") return shape;
  const library = element.kind === "library" && footprint.requiredAlign ? footprintOf(element, abi, depth) : undefined;
  const innerRequiredAlign = library?.kind === "known" ? library.requiredAlign : shape?.asPart.requiredAlign;
  return { field, footprint, bareAlign: bare.align, innerRequiredAlign, shape };
}

function baseShape(base: BaseClass, derived: RecordType, abi: Abi, depth: number): Shape | Unknown {
  const type = withoutAliases(base.type);
  if (base.isVirtual) return unknown(`\`${describeType(base.type)}\` is a virtual base, and those are not modelled`);
  if (type.kind === "record") return layOut(type, abi, depth);
  const footprint = footprintOf(type, abi, depth);
  if (footprint.kind === "unknown") return footprint;
  if (type.kind !== "library" && type.kind !== "array") return unknown(`\`${describeType(base.type)}\` is not a class`);
  if (type.kind === "library" && hasTailPadding(type, footprint, abi)) {
    return unknown(`\`${describeType(type)}\` ends in padding that a derived class may reuse`);
  }
  return layOut(asOneMember(base, derived), abi, depth);
}

function hasTailPadding({ element, lanes }: LibraryType, { size }: Measure, abi: Abi): boolean {
  return !element || !lanes || scalarSize(element.name, abi) * lanes < size;
}

/** A library's class has no member list here, so as a base it counts as one member that bears its name. */
function asOneMember({ type, place }: BaseClass, { language }: RecordType): RecordType {
  const name = describeType(type);
  const fixed: Place = { source: place.source, start: place.start, end: place.end, fromMacro: true };
  const places = { place: fixed, declarationPlace: fixed };
  const field: Field = {
    name,
    type,
    spelling: name,
    access: "public",
    typePlace: fixed,
    declaratorPlace: fixed,
    ...places,
  };
  const body = { bases: [], fields: [field], keywordPlace: fixed, bodyPlace: fixed };
  return { kind: "record", keyword: "struct", language, name, aliases: [], within: "", ...body, ...places };
}
