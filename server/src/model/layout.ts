// Where the members of one record lie on one target.
import type { Target } from "./targets";
import type { Field, RecordType } from "./types";

/** In bytes. */
export interface Measure {
  readonly kind: "known";
  readonly size: number;
  readonly align: number;
}

export interface MemberLayout {
  readonly field: Field;
  /** The record that declares it: this one, a base, or an anonymous struct or union. */
  readonly owner: RecordType;
  readonly offset: number;
  /** For a bit-field, the bytes that its bits touch. */
  readonly size: number;
  /** The alignment that placed it, after packing and attributes. */
  readonly align: number;
  readonly alignedBy: "type" | "attribute" | "packed" | "pragma-pack" | "given-offset";
  /** Counted from the start of the record. */
  readonly bits?: { readonly offset: number; readonly width: number };
}

/** Bytes that no member holds, and why. */
export interface Padding {
  readonly offset: number;
  readonly size: number;
  readonly why: "alignment" | "tail" | "vtable";
}

export interface RecordLayout extends Measure {
  readonly record: RecordType;
  readonly target: Target;
  /** The named members, inherited ones and those of anonymous structs and unions included, in declaration order. */
  readonly members: readonly MemberLayout[];
  readonly gaps: readonly Padding[];
  /** Only the members before an unknown one are here, so `size` and `align` are not the record's. Never shown. */
  readonly isPartial?: boolean;
  /** The members that are named like padding, but that a kernel reads. */
  readonly readPadding?: readonly string[];
}
