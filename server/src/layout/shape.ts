// What the record layout algorithms take and give. Only layout/ sees these.
import type { Measure, MemberLayout, RecordLayout } from "../model/layout";
import type { Field, RecordType } from "../model/types";

export interface Footprint extends Measure {
  /** The alignment that attributes demand, which packing does not lower under MSVC. */
  readonly requiredAlign?: number;
}

/** `unsettled` where the compilers or language versions of one target disagree. */
export type Answer = boolean | "unsettled";

export interface ClassTraits {
  readonly isEmpty: boolean;
  readonly isDynamic: boolean;
  readonly hasData: boolean;
  /** Plain old data, by C++03's definition. */
  readonly isPod: Answer;
  readonly isTrivial: boolean;
  readonly isStandardLayout: boolean;
  /** Whether the Itanium ABI keeps a derived class out of its tail padding. */
  readonly keepsTail: Answer;
}

/** What a record brings to one that holds it or derives from it. */
export interface AsPart {
  /** The bytes that it takes as a base class. */
  readonly baseSize: number;
  /** The same, should the unsettled classes in it not be plain old data. */
  readonly tightBaseSize?: number;
  readonly requiredAlign?: number;
  /** The offsets of the empty classes near its start, by class. */
  readonly empties?: ReadonlyMap<RecordType, ReadonlySet<number>>;
  readonly leadsWithEmpty?: boolean;
  readonly endsWithEmpty?: boolean;
}

export interface Shape extends RecordLayout {
  readonly depth: number;
  readonly vtables: readonly number[];
  readonly traits: ClassTraits;
  readonly asPart: AsPart;
}

export interface BasePart {
  readonly shape: Shape;
}

export interface FieldPart {
  readonly field: Field;
  readonly footprint: Footprint;
  /** The type's alignment without that of the typedefs which name it. */
  readonly bareAlign: number;
  /** What attributes inside its class demand, which no typedef lowers. */
  readonly innerRequiredAlign?: number;
  /** Of the record that it is, or is an array of. */
  readonly shape?: Shape;
}

export interface Parts {
  readonly record: RecordType;
  readonly traits: ClassTraits;
  readonly bases: readonly BasePart[];
  readonly fields: readonly FieldPart[];
}

export interface Slot extends Pick<MemberLayout, "align" | "alignedBy"> {
  readonly part: FieldPart;
  readonly bitOffset: number;
}

export interface Placement {
  readonly size: number;
  readonly align: number;
  readonly hasOwnVtable: boolean;
  readonly baseOffsets: ReadonlyMap<BasePart, number>;
  readonly slots: readonly Slot[];
  readonly asPart: AsPart;
}

/** Names what moved a member's alignment away from its type's. */
export function slotFor(part: FieldPart, bitOffset: number, align: number, isPacked: boolean): Slot {
  const natural = part.footprint.align;
  const lowered = isPacked ? "packed" : "pragma-pack";
  const otherwise = align > natural && part.field.aligned ? "attribute" : "type";
  const alignedBy = align < natural ? lowered : otherwise;
  return { part, bitOffset, align, alignedBy };
}
