import type { BigEndianBuffer } from "../../model/bindings";
import type { Finding } from "../../model/finding";
import type { Place } from "../../base/source";
import { textAt } from "../../base/source";

/**
 * `isReadAsBytes` says whether a kernel takes the device buffer that was made at that place as plain bytes.
 * Big-endian integers in such a buffer may be the very format that it expects, as in a hash's input.
 */
export function byteOrderFindings(buffer: BigEndianBuffer, isReadAsBytes: (created: Place) => boolean): Finding[] {
  const { place, access, transfer, deviceBuffer, isUpload, isFloating } = buffer;
  if (!isFloating && deviceBuffer && isReadAsBytes(deviceBuffer)) return [];
  const method = `\`${textAt(access)}\``;
  const effect = isUpload
    ? `The kernel gets each value that goes through ${method} with its bytes reversed`
    : `Each value from the kernel comes through ${method} with its bytes reversed`;
  const cause = /\.\s*(?:slice|duplicate|asReadOnlyBuffer)\s*\([^()]*\)$/.test(textAt(place))
    ? "a slice or duplicate of a `ByteBuffer` is big-endian again"
    : "a `ByteBuffer` starts big-endian";
  return [
    {
      rule: "byte-order",
      severity: "error",
      message: `${effect}, because ${cause} and devices are little-endian. Add \`.order(ByteOrder.nativeOrder())\` here.`,
      place,
      targets: [],
      related: [
        { place: access, message: `${method} uses the buffer's byte order` },
        { place: transfer, message: `The bytes ${isUpload ? "go to" : "come from"} the device here` },
      ],
    },
  ];
}
