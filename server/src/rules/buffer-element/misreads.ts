// The ways in which a kernel's pointer misreads one buffer. Each gives the rest of a sentence about that pointer.
import type { DeviceBuffer, Elements, Platform } from "../../model/bindings";
import {
  type Quantity,
  coefficientOf,
  constant,
  constantOf,
  over,
  roundedQuotient,
  soleSizeIn,
  times,
} from "../../model/quantity";
import { type Type, innermostElement, scalar, withoutAliases } from "../../model/types";
import { asVector, deviceName } from "../../model/vectors";
import { bytes } from "../../base/words";
import { type Region, sameLane } from "../../layout/comparison/regions";
import { bytesOn, describeLane, evaluatedOn, quoted, readsOtherKind, regionOn } from "../faults";

export interface Reader {
  readonly type: Type;
  readonly region: Region;
  readonly workItems: readonly Quantity[];
  readonly platform: Platform;
}

function threeVectorAdvice({ type }: Reader): string {
  const vector = asVector(type);
  const lane = vector && deviceName({ element: vector.element, lanes: 1 });
  return `Give each element a fourth lane, or take a \`${lane} *\` and read it with \`vload3\`.`;
}

/** For each launch whose size divides the quantity. */
export function perWorkItem(quantity: Quantity | undefined, { workItems, platform }: Reader): number[] {
  const total = evaluatedOn(quantity, platform);
  return workItems.flatMap((items) => {
    const divisor = evaluatedOn(items, platform);
    return (total && divisor && constantOf(over(total, divisor))) ?? [];
  });
}

/** Whether a flat run of scalars was counted in threes and not in fours. */
function isCountedInThrees(count: Quantity | undefined, reader: Reader): boolean {
  if (!count || count.sizes.length > 0) return false;
  const shares = perWorkItem(count, reader);
  if (shares.some((share) => share % 4 === 0)) return false;
  if (shares.some((share) => share % 3 === 0)) return true;
  if (count.factors.includes(4)) return false;
  const third = roundedQuotient(count, 3);
  if (reader.workItems.some((items) => constantOf(over(items, third)) === 1)) return true;
  const coefficient = coefficientOf(count);
  const isWrittenInThrees = count.factors.includes(3) && count.factors.length + count.symbols.length > 1;
  return coefficient > 0 && coefficient % 3 === 0 && (coefficient % 4 !== 0 || isWrittenInThrees);
}

function flatFault({ type, count }: Elements, host: Region, buffer: DeviceBuffer, reader: Reader): string | undefined {
  const { lane, size } = reader.region;
  if (asVector(reader.type)?.lanes !== 3 || !lane) return undefined;
  // The buffer's own size counts, since the array may be larger, or only a part of what goes in.
  const named = soleSizeIn(buffer.bytes);
  const unit = named && regionOn(named, reader.platform.host)?.size;
  const stated = evaluatedOn(buffer.bytes, reader.platform);
  const inLanes =
    unit === lane.size && buffer.bytes ? { ...buffer.bytes, sizes: [] } : stated && over(stated, constant(lane.size));
  // An array of three lanes each is at fault also when the copy, sized for four, reads past its end.
  const held = host.size === lane.size ? count : undefined;
  const isOverrun = held && inLanes && constantOf(over(times(inLanes, constant(3)), held)) === 4;
  const lanes = isOverrun ? held : (inLanes ?? held);
  if (!isCountedInThrees(lanes, reader)) return undefined;
  const holds = host.size === lane.size ? `three ${quoted(type)} values` : "three lanes";
  return `steps by ${bytes(size)}, but the buffer holds ${holds}, ${bytes(3 * lane.size)}, for each element, so all after the first are misread. ${threeVectorAdvice(reader)}`;
}

function strideFault({ type, count }: Elements, host: Region, reader: Reader): string | undefined {
  const { size, lane } = reader.region;
  const isThreeVector = asVector(reader.type)?.lanes === 3;
  const isRowOfThree = lane !== undefined && host.size === 3 * lane.size;
  const isOutOfStep = host.size % size !== 0 && size % host.size !== 0;
  // The rows of a matrix may well be read flat.
  const isMatrix = withoutAliases(type).kind === "array" && !isRowOfThree && !(isThreeVector && host.size < 4 * size);
  const isOneThatFits = constantOf(count) === 1 && host.size > size;
  if (!isOutOfStep || isMatrix || isOneThatFits) return undefined;
  const advice = isThreeVector && isRowOfThree ? threeVectorAdvice(reader) : "Use one element type on both sides.";
  return `steps by ${bytes(size)}, but the buffer holds ${quoted(type)} elements of ${bytes(host.size)}, so all after the first are misread. ${advice}`;
}

/** A few bytes that belong together, as in `cl_uchar4`, may be packed into an integer but into no floating-point number. */
function isPixelAsReal(type: Type, { size }: Region, { region }: Reader): boolean {
  return (
    size > 1 &&
    size <= 4 &&
    withoutAliases(type).kind !== "array" &&
    region.lane?.holds === "float" &&
    region.lane.size > 2
  );
}

export function laneFault({ type }: Pick<Elements, "type">, host: Region, reader: Reader): string | undefined {
  const { lane, size } = reader.region;
  const isBool = innermostElement(reader.type) === scalar("bool");
  if (!lane || !host.lane) return undefined;
  // Bytes may overlay anything, but flags are not bytes, and a wider `char` is not the kernel's.
  const areFlags = withoutAliases(type) === scalar("bool") && size === lane.size;
  const isHostBytes = host.lane.size === 1 && !areFlags && !isPixelAsReal(type, host, reader);
  const areBothChar = type.kind === "alias" && type.name === "char" && withoutAliases(reader.type) === scalar("char");
  if (isHostBytes || (lane.size === 1 && !isBool && !areBothChar)) return undefined;
  const isRepacked = lane.holds === "integer" && host.lane.holds === "integer" && host.size === size;
  if (isRepacked || (host.lane.size === lane.size && !readsOtherKind(host.lane, lane))) return undefined;
  return `reads ${describeLane(lane)}, but the buffer holds ${quoted(type)}, ${describeLane(host.lane)}. Use one element type on both sides.`;
}

/** Memory that only the device fills has no type, so only its size can be wrong. */
function shortageFault({ type }: Elements, host: Region, buffer: DeviceBuffer, reader: Reader): string | undefined {
  const shares = perWorkItem(buffer.bytes, reader);
  const isOneEach =
    shares.length > 0 &&
    shares.every((share) => share === host.size) &&
    (buffer.bytes?.symbols.length ?? 0) + (buffer.bytes?.factors.length ?? 0) > 0;
  // Four floats to a `float4` may be four work-items to an element.
  if (!isOneEach || host.size >= reader.region.size || host.size === 1 || withoutAliases(reader.type).kind !== "scalar")
    return undefined;
  return `steps by ${bytes(reader.region.size)}, but the buffer has one ${quoted(type)} of ${bytes(host.size)} for each work-item, so the kernel runs past its end. Size it by the kernel's type.`;
}

/** As `float4` is to `double4`, and `int` to `long`. */
export function isHalfAsWide({ lane, size }: Region, { region }: Reader): boolean {
  if (lane?.size !== 4 || region.lane?.size !== 8 || lane.holds !== region.lane.holds) return false;
  // Two integers are often read as one, but two floats never are.
  return region.size === 2 * size || (lane.holds === "float" && size > lane.size);
}

/** A size that counts numbers of half the kernel's width, unless it counts two for each or the build chooses. */
function widthFault({ type }: Elements, host: Region, buffer: DeviceBuffer, reader: Reader): string | undefined {
  const isChosen = [type, reader.type].some((one) => one.kind === "alias" && one.place !== undefined);
  if (!isHalfAsWide(host, reader)) return undefined;
  const hasRoom = perWorkItem(buffer.bytes, reader).some((share) => share >= 2 * host.size);
  const { factors = [] } = buffer.bytes ?? {};
  // Hashes are sized in words of 32 bits, and read in wider ones.
  const mayBePacked = host.lane?.holds === "integer" && host.size === 4 && factors.some((factor) => factor % 2 === 0);
  if (isChosen || hasRoom || mayBePacked || factors.includes(2)) return undefined;
  if (reader.region.size !== 2 * host.size) return laneFault({ type }, host, reader);
  return `steps by ${bytes(reader.region.size)}, but the buffer is sized by ${quoted(type)}, ${bytes(host.size)}, so it has room for half as many. Use one element type on both sides.`;
}

function elementFault(elements: Elements, buffer: DeviceBuffer, reader: Reader): string | undefined {
  const host = regionOn(elements.type, reader.platform.host);
  const [hostKind, deviceKind] = [innermostElement(elements.type).kind, innermostElement(reader.type).kind];
  // Two structs are a pair, and their layouts are compared as such.
  if (!host || host.size === 0 || hostKind === "pointer" || (hostKind === "record" && deviceKind === "record"))
    return undefined;
  if (elements.isScattered) return laneFault(elements, host, reader);
  const isFlat = host.size === host.lane?.size;
  // With one element there is no stride to get wrong.
  const isSingle = !isFlat && host.size < reader.region.size && bytesOn(buffer.bytes, reader.platform) === host.size;
  if (isSingle && asVector(reader.type)?.lanes === 3) return laneFault(elements, host, reader);
  if (elements.evidence === "size") {
    const isShortTriple = host.size < reader.region.size && asVector(reader.type)?.lanes === 3;
    const shortage = isFlat
      ? (flatFault(elements, host, buffer, reader) ?? shortageFault(elements, host, buffer, reader))
      : isShortTriple
        ? strideFault(elements, host, reader)
        : undefined;
    return shortage ?? widthFault(elements, host, buffer, reader);
  }
  // A lone flag lies in the first byte of any integer.
  const isLoneFlag = withoutAliases(reader.type) === scalar("bool") && host.lane?.holds === "integer";
  if (isLoneFlag && isFlat && (bytesOn(buffer.bytes, reader.platform) ?? Infinity) <= host.size) return undefined;
  const wrongLanes = laneFault(elements, host, reader);
  if (wrongLanes || isFlat) return wrongLanes ?? flatFault(elements, host, buffer, reader);
  const isScalarReader = reader.region.size === reader.region.lane?.size;
  const mayOverlay = deviceKind === "record" && !sameLane(host.lane, reader.region.lane);
  return isScalarReader || mayOverlay ? undefined : strideFault(elements, host, reader);
}

/** A buffer that is used for several types is at fault only if none of them fits. */
export function bufferFault(
  buffer: DeviceBuffer,
  reader: Reader,
): { readonly text: string; readonly elements?: Elements } | undefined {
  if (buffer.contents.length === 0) {
    const lane = asVector(reader.type)?.element;
    const region = lane && regionOn(lane, reader.platform.device);
    const text = region && flatFault({ type: lane, evidence: "size", place: buffer.place }, region, buffer, reader);
    return text ? { text } : undefined;
  }
  const texts = buffer.contents.map((elements) => elementFault(elements, buffer, reader));
  const [text] = texts;
  return text !== undefined && !texts.includes(undefined) ? { text, elements: buffer.contents[0] } : undefined;
}

/** Of a buffer that is at fault: whether the kernel's lanes are right, and only its step is wrong. */
export function holdsTriples({ contents }: DeviceBuffer, reader: Reader): boolean {
  const { lane } = reader.region;
  const isTriple = ({ type, isScattered }: Elements): boolean => {
    const host = regionOn(type, reader.platform.host);
    return !isScattered && !!lane && sameLane(host?.lane, lane) && [lane.size, 3 * lane.size].includes(host?.size ?? 0);
  };
  return asVector(reader.type)?.lanes === 3 && contents.every(isTriple);
}
