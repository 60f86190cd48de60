// The names that cross the boundary: their references, and renaming them on both sides.
import type { Place, TextEdit } from "../base/source";
import type { Hazard } from "./finding";

export interface Renamable {
  readonly kind: "kernel" | "struct" | "member";
  readonly name: string;
  /** The name under the pointer. */
  readonly place: Place;
}

/** The edits are in real files. There are none if there is an obstacle. */
export interface Renaming {
  readonly edits: readonly TextEdit[];
  readonly obstacles: readonly Hazard[];
}

export interface References {
  readonly declarations: readonly Place[];
  /** With a kernel's launches, and the calls that bind a parameter. */
  readonly uses: readonly Place[];
}
