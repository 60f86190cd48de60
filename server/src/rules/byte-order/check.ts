// A buffer whose values cross the boundary in big-endian order.
import { textAt } from "../../base/source";
import { bufferElementOf, parameterAt } from "../../facts/calls/bound-parameters";
import type { CallWording } from "../../languages/call-editing";
import type { BigEndianBuffer, Binding, DeviceBuffer, HostCalls } from "../../model/bindings";
import type { Violation } from "../../model/finding";
import { regionOn } from "../faults";
import type { HostCodeContext } from "../rule";

/** Big-endian integers in such a buffer may be the very format that the kernel expects, as in a hash's input. */
function buffersReadAsBytes({ bindings }: HostCalls, { resolve, deviceAt }: HostCodeContext): Set<DeviceBuffer> {
  const readsBytes = ({ site, handle, index }: Binding): boolean =>
    resolve(handle).kernels.some((kernel) => {
      const parameter = parameterAt(kernel, index);
      const element = parameter && bufferElementOf(parameter);
      return element !== undefined && regionOn(element, deviceAt(site.place))?.lane?.size === 1;
    });
  return new Set(
    bindings.filter(readsBytes).flatMap(({ argument }) => (argument.kind === "buffer" ? argument.buffers : [])),
  );
}

function violationsOf(
  buffer: BigEndianBuffer,
  wording: CallWording,
  readAsBytes: ReadonlySet<DeviceBuffer>,
): Violation[] {
  const { place, access, transfer, deviceBuffer, isUpload, isFloating } = buffer;
  const { byteOrder } = wording;
  if (!byteOrder || (!isFloating && deviceBuffer && readAsBytes.has(deviceBuffer))) return [];
  const method = `\`${textAt(access)}\``;
  const effect = isUpload
    ? `The kernel gets each value that goes through ${method} with its bytes reversed`
    : `Each value from the kernel comes through ${method} with its bytes reversed`;
  return [
    {
      severity: "error",
      message: `${effect}, because ${byteOrder.cause(place)} and devices are little-endian. ${byteOrder.advice}.`,
      place,
      targets: [],
      related: [
        { place: access, message: `${method} uses the buffer's byte order` },
        { place: transfer, message: `The bytes ${isUpload ? "go to" : "come from"} the device here` },
      ],
    },
  ];
}

export function checkByteOrder(calls: HostCalls, context: HostCodeContext): Violation[] {
  if (calls.bigEndianBuffers.length === 0) return [];
  const readAsBytes = buffersReadAsBytes(calls, context);
  return calls.bigEndianBuffers.flatMap((buffer) => violationsOf(buffer, context.wordingAt(buffer.place), readAsBytes));
}
