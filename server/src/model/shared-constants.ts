// Constants that each side defines for itself, and whose values cross in a member or an argument.
import type { Place } from "../base/source";

export interface Constant {
  readonly value: number;
  /** Its name where it is defined, and its value if one is written there. */
  readonly place: Place;
  readonly written?: Place;
}

export interface SharedConstant {
  readonly name: string;
  readonly device: Constant;
  readonly host: Constant;
  /** Where kernel code tells it from other values. Absent for an enumerator that it only declares. */
  readonly use?: Place;
}

/** One member or parameter, with the constants that both sides have for it. */
export interface Carrier {
  /** Such as "`kind` of `Material`". */
  readonly description: string;
  /** The host's member, or the call that binds the parameter. */
  readonly place: Place;
  readonly constants: readonly SharedConstant[];
}
