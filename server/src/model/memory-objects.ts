// What the host says of a memory object when it makes one: what kernels may do with it, and an image's format.
import type { Place } from "../base/source";
import type { Quantity } from "./quantity";
import type { ScalarName } from "./types";

/** What a kernel may do with a memory object, or declares that it does. */
export type Access = "read" | "write" | "read-write";

export interface MemoryFlags {
  readonly access: Access;
  /** The argument that gives them, at the outermost call that hands it on. */
  readonly place?: Place;
}

/** The kind of number that a pixel is to a kernel. Normalised integers are floats. */
export type PixelKind = "float" | "signed" | "unsigned";

/** What is absent is not known. */
export interface Image {
  /** The call that makes it. */
  readonly place: Place;
  /** As a kernel declares it, such as `image2d_t`. */
  readonly type?: string;
  readonly access?: Access;
  /** As the C API names it, such as `CL_UNORM_INT8`. */
  readonly channelType?: string;
  readonly pixelKind?: PixelKind;
  readonly pixelSize?: number;
}

/** An array of several dimensions whose first index varies fastest in memory. */
export interface ColumnOrder {
  readonly shape: readonly Quantity[];
  /** The code that gave it that order. */
  readonly place: Place;
}

/** The size of a launch in each dimension. */
export type Extents = readonly (Quantity | undefined)[];

/** The lanes of a pixel, by what follows `read_image` or `write_image`. */
export const pixelLanes: Readonly<Record<string, ScalarName>> = { f: "float", h: "half", i: "int", ui: "uint" };
