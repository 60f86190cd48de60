// Joins what Java code does to a big-endian `ByteBuffer` with the transfers of that buffer, which may be in another run.
import type { Place } from "../../base/source";

export type Access = "read" | "write" | "view";

/** `root` is equal for all slices and views of one allocation. */
export type ByteEvent = { readonly root: string; readonly place: Place } & (
  | { readonly kind: "transfer"; readonly isUpload: boolean; readonly bufferKey?: string }
  | {
      readonly kind: "access";
      readonly access: Access;
      readonly origin: Place;
      readonly isFloating: boolean;
    }
);
