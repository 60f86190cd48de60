// What a use of a struct relies on. The survey records these whatever the fix is, and each fix is then judged by the
// ones that it breaks.
import type { Place } from "../../base/source";
import type { Field, RecordType } from "../../model/types";

/** `bytes` is the size and the offsets together. `positions` is which member each value of a list goes to. */
export type Aspect = "anything" | "bytes" | "size" | "offsets" | "positions";

interface Use {
  /** A clause in the user's names. */
  readonly reason: string;
  readonly place?: Place;
}

export interface AspectDependence extends Use {
  readonly on: Aspect;
}

/** On the type of one member. */
export interface MemberDependence extends Use {
  readonly on: "member";
  readonly field: Field;
  /** It takes one number of the member, so a fourth lane makes no difference to it. */
  readonly isOneLane?: boolean;
}

/** `new` honours any alignment from C++17 on, and before that is no better than `malloc`. */
export type Allocator = "malloc" | "new" | { readonly alignment: number };

export interface AlignmentDependence extends Use {
  readonly on: "alignment";
  readonly place: Place;
  readonly record: RecordType;
  readonly allocator: Allocator;
}

/** A comparison of the size, or of a member's offset, with a number. */
export interface FigureDependence extends Use {
  readonly on: "figure";
  readonly record: RecordType;
  readonly member?: string;
  readonly value: number;
  /** The figure is divided by it first. */
  readonly modulus?: number;
  readonly isAssertion?: boolean;
}

export type Dependence = AspectDependence | MemberDependence | AlignmentDependence | FigureDependence;
