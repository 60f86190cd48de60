// A laid-out struct as numbers at offsets, from which a twin can be written in any language.
import { shapeOf, type Shape, lengthsOf } from "./number-shape";
import { layoutOf } from "./measure";
import type { MemberLayout, RecordLayout } from "../model/layout";
import type { Target } from "../model/targets";
import { isUnknown } from "../base/unknown";
import { type Field, innermostElement, type RecordType } from "../model/types";

export interface Member {
  /** Empty for an anonymous struct or union. */
  readonly name: string;
  readonly offset: number;
  readonly size: number;
  readonly align: number;
  readonly lengths: readonly number[];
  readonly holds: Shape | Outline;
}

export interface Outline {
  readonly kind: "struct" | "union";
  /** A plain identifier. Empty if it has none. */
  readonly name: string;
  readonly size: number;
  readonly align: number;
  /** Inherited ones first. */
  readonly members: readonly Member[];
}

export function isOutline(held: Shape | Outline): held is Outline {
  return "members" in held;
}

/** Undefined if the struct holds something that is not numbers, such as a pointer or a bit-field. */
export function outlineOf(
  record: RecordType,
  target: Target,
  known: Map<RecordType, Outline | undefined> = new Map(),
): Outline | undefined {
  if (known.has(record)) return known.get(record);
  const layout = layoutOf(record, target);
  if (isUnknown(layout) || layout.gaps.some((gap) => gap.why === "vtable")) return undefined;
  const byField = new Map(layout.members.map((member) => [member.field, member]));
  const members = withInherited(record).map((field) => memberOf(field, byField, layout, known));
  const kind = record.keyword === "union" ? "union" : "struct";
  const name = record.name.replace(/\W+/g, "_").replace(/_$/, "");
  const isWhole = members.length > 0 && members.every((member) => member !== undefined);
  const outline: Outline | undefined = isWhole
    ? { kind, name, size: layout.size, align: layout.align, members }
    : undefined;
  known.set(record, outline);
  return outline;
}

function withInherited(record: RecordType): Field[] {
  const bases = record.bases.map(({ type }) => innermostElement(type));
  return [...bases.flatMap((base) => (base.kind === "record" ? withInherited(base) : [])), ...record.fields];
}

function memberOf(
  field: Field,
  byField: ReadonlyMap<Field, MemberLayout>,
  { target }: RecordLayout,
  known: Map<RecordType, Outline | undefined>,
): Member | undefined {
  const element = innermostElement(field.type);
  const holds = element.kind === "record" ? outlineOf(element, target, known) : shapeOf(field.type, target);
  if (!holds || field.bitWidth !== undefined) return undefined;
  const placed = byField.get(field);
  const lengths = lengthsOf(field.type);
  if (placed)
    return { name: field.name, offset: placed.offset, size: placed.size, align: placed.align, lengths, holds };
  // An anonymous struct or union starts where its first member does.
  const inner = element.kind === "record" ? layoutOf(element, target) : undefined;
  const [first] = inner && !isUnknown(inner) ? inner.members : [];
  const offset = first && byField.get(first.field)?.offset;
  return offset === undefined || !isOutline(holds)
    ? undefined
    : { name: "", offset, size: holds.size, align: holds.align, lengths, holds };
}

/** The outline and the named ones in it, each before those that need it. */
export function inDefinitionOrder(outline: Outline, ordered: Set<Outline> = new Set()): Set<Outline> {
  for (const { holds } of outline.members)
    if (isOutline(holds) && !ordered.has(holds)) inDefinitionOrder(holds, ordered);
  return ordered.add(outline);
}

/** Plain numbers over all the member's bytes. */
export function flattened({ size, lengths }: Member, shape: Shape): Shape {
  const lanes = size / lengths.reduce((total, length) => total * length, shape.size);
  return shape.lanes === 1 ? shape : { ...shape, lanes: 1, lengths: [...lengths, lanes] };
}
