// The variables and kernels that code declares.
import type { Gap } from "../base/gap";
import type { Place } from "../base/source";
import type { Unknown } from "../base/unknown";
import type { Access } from "./memory-objects";
import type { AddressSpace, Type } from "./types";

/** A global, a static member, a parameter or a local. */
export interface Variable {
  readonly kind: "variable";
  readonly name: string;
  readonly type: Type;
  /** The type as written, after macros. */
  readonly spelling: string;
  /** Where the variable itself lives, on the device. */
  readonly space?: AddressSpace;
  /** The variable itself, or each element of an array, is `const` or `constexpr`. */
  readonly isConst: boolean;
  readonly isStatic: boolean;
  /** Of a kernel's parameter: an image's qualifier, or `read` for a pointer to constants. */
  readonly access?: Access;
  /** The name. */
  readonly place: Place;
  /** The type's name, without qualifiers and attributes. */
  readonly typePlace: Place;
}

export interface Kernel {
  readonly name: string;
  readonly parameters: readonly Variable[];
  /** Some of its head depends on a macro whose value is not known. */
  readonly doubt?: Unknown;
  /** Parameters from this index on depend on an `#if` or a macro, so another build may have others. */
  readonly conditional?: { readonly from: number; readonly gap: Gap; readonly missing?: Unknown["missing"] };
  /** The parameters are those of a neighbour that spells them alike, so their places lie this far before its own. */
  readonly parameterShift?: number;
  /** The name. */
  readonly place: Place;
}
