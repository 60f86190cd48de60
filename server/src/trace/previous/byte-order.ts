// Joins what Java code does to a big-endian `ByteBuffer` with the transfers of that buffer, which may be in another run.
import type { BigEndianBuffer } from "../../model/bindings";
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

/** Writes matter only if the bytes go to the device, and reads only if they come from it. */
export function bigEndianBuffers(
  events: readonly ByteEvent[],
  placeOfBuffer: (key: string) => Place | undefined,
): BigEndianBuffer[] {
  const transfers = new Map<string, ByteEvent & { kind: "transfer" }>();
  for (const event of events.toReversed()) {
    if (event.kind !== "transfer") continue;
    transfers.set(`${event.root} view`, event).set(`${event.root} ${event.isUpload ? "write" : "read"}`, event);
  }
  const found = new Map<Place, BigEndianBuffer>();
  for (const event of events) {
    const transfer = event.kind === "access" && transfers.get(`${event.root} ${event.access}`);
    if (!transfer || (found.has(event.origin) && (!event.isFloating || found.get(event.origin)?.isFloating))) continue;
    found.set(event.origin, {
      place: event.origin,
      access: event.place,
      isFloating: event.isFloating,
      transfer: transfer.place,
      isUpload: transfer.isUpload,
      deviceBuffer: placeOfBuffer(transfer.bufferKey ?? ""),
    });
  }
  return [...found.values()];
}
