// A buffer whose values cross the boundary in big-endian order.
import type { BigEndianBuffer, Binding, HostFacts } from "../../model/bindings";
import type { Violation } from "../../model/finding";
import type { Place } from "../../base/source";
import { textAt } from "../../base/source";
import { bufferElementOf, type KernelResolver, kernelsOf, parameterAt } from "../../facts/calls/bound-parameters";
import type { DeviceTarget } from "../../model/targets";
import { regionOn } from "../faults";
import type { CallWording } from "../../languages/call-editing";
import type { HostCodeContext } from "../rule";

/** Where the buffers are made that some kernel takes as plain bytes. */
function buffersReadAsBytes({ bindings }: HostFacts, resolve: KernelResolver, device: DeviceTarget): Set<Place> {
  const readsBytes = (binding: Binding): boolean =>
    kernelsOf(binding, resolve).some((kernel) => {
      const parameter = parameterAt(kernel, binding.index);
      const element = parameter && bufferElementOf(parameter);
      return element !== undefined && regionOn(element, device)?.lane?.size === 1;
    });
  const buffers = bindings
    .filter(readsBytes)
    .flatMap(({ argument }) => (argument.kind === "buffer" ? argument.buffers : []));
  return new Set(buffers.map(({ place }) => place));
}

/**
 * `isReadAsBytes` says whether a kernel takes the device buffer that was made at that place as plain bytes.
 * Big-endian integers in such a buffer may be the very format that it expects, as in a hash's input.
 */
function violationsOf(
  buffer: BigEndianBuffer,
  wording: CallWording,
  isReadAsBytes: (created: Place) => boolean,
): Violation[] {
  const { place, access, transfer, deviceBuffer, isUpload, isFloating } = buffer;
  const { byteOrder } = wording;
  if (!byteOrder || (!isFloating && deviceBuffer && isReadAsBytes(deviceBuffer))) return [];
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

export function checkByteOrder(facts: HostFacts, context: HostCodeContext): Violation[] {
  if (facts.bigEndianBuffers.length === 0) return [];
  const readAsBytes = buffersReadAsBytes(facts, context.resolve, context.device);
  return facts.bigEndianBuffers.flatMap((buffer) =>
    violationsOf(buffer, context.wordingAt(buffer.place), (created) => readAsBytes.has(created)),
  );
}
