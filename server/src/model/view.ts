// What hovers, the panel and the `layout` command show of a struct.
import type { RecordLayout } from "./layout";
import type { Pair, Sharing } from "./pair";
import type { Place, Side } from "../base/source";
import type { Target } from "./targets";
import type { Unknown } from "../base/unknown";
import type { Field, RecordType } from "./types";

export interface TargetLayout {
  readonly side: Side;
  readonly target: Target;
  readonly layout: RecordLayout | Unknown;
}

/** All that is known of one struct, for a hover, a panel or the `layout` command. */
export interface StructView {
  /** The struct that was asked about. */
  readonly record: RecordType;
  readonly pair?: Pair;
  readonly sharing?: Sharing;
  /** The device, then each chosen host. A struct without a twin has its own side only. */
  readonly layouts: readonly TargetLayout[];
  /** The first scan has not finished, so a twin may yet be found. */
  readonly isProvisional?: boolean;
}

/** What the user is pointing at. */
export interface PointedStruct {
  readonly view: StructView;
  readonly field?: Field;
  /** The member under the pointer, if `field` is an unnamed struct that holds it. */
  readonly inner?: Field;
  /** The word under the pointer. */
  readonly place: Place;
}
