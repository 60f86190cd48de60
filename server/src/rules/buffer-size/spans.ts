// A call that needs more of a buffer or of the host's memory than there is, or that copies a count as if it were bytes.
import type { Place } from "../../base/source";
import { bytes } from "../../base/words";
import type { MemoryObject, Span } from "../../model/memory";
import { exceeds, numberIn, type Polynomial, sum } from "../../model/polynomial";
import { coefficientOf, constantOf, over, type Quantity, soleSizeIn } from "../../model/quantity";
import { type Type, withoutAliases } from "../../model/types";
import { bytesOn, type CallContext, evaluatedOn, type Fault, quoted, regionOn, relatedToWrapper } from "../faults";
import { polynomialOn } from "../memory";
import { type BufferSizeEvidence, describeShortfall, judgedAmong, type Shortfall, shortfallOf } from "./shared";

function shortfallIn(held: Quantity | undefined, needed: Polynomial, context: CallContext): Shortfall | undefined {
  const has = polynomialOn(held, context);
  // An empty list may have room reserved.
  return has && numberIn(has) !== 0 && exceeds(needed, has) ? shortfallOf(needed, has) : undefined;
}

function sizeOn(type: Type | undefined, { host }: CallContext): number | undefined {
  return type && regionOn(type, host)?.size;
}

function hostFault(span: Span, needed: Polynomial, context: CallContext): Fault | undefined {
  const { site, direction, pointee, pixelSize } = span;
  const shortfall = shortfallIn(span.room, needed, context);
  if (!shortfall) return undefined;
  const effect = direction === "download" ? "overwrites what follows it" : "runs past its end";
  const [named, own] = [soleSizeIn(span.bytes), sizeOn(pointee, context)];
  const unit = sizeOn(named, context);
  const isByWiderType = named && pointee && unit && own && shortfall.needed * own === shortfall.held * unit;
  const advice = pixelSize
    ? `Each pixel of this format has ${bytes(pixelSize)}.`
    : isByWiderType
      ? `The size counts ${quoted(named)}, but the memory holds ${quoted(pointee)}. Use one type for both.`
      : "Allocate more, or copy less.";
  const message = `the host's memory has ${describeShortfall(shortfall, "this call", "copies")}, so the driver ${effect}. ${advice}`;
  return { site, subject: "", message, related: relatedToWrapper(site) };
}

function madeHere({ site }: MemoryObject): Fault["related"][number] {
  return { place: site.place, message: "The buffer is created here" };
}

function bufferFault(span: Span, needed: Polynomial, context: CallContext): Fault | undefined {
  const objects = span.isCreation ? [] : judgedAmong(span);
  const end = sum(needed, polynomialOn(span.offset, context) ?? []);
  const shortfalls = objects.map((object) => shortfallIn(object.bytes, end, context));
  const [[shortfall], [object]] = [shortfalls, objects];
  if (!shortfall || !object || shortfalls.includes(undefined)) return undefined;
  const [named, element] = [soleSizeIn(object.bytes), soleSizeIn(span.bytes) ?? span.pointee];
  const [given = 1, wanted = 0] = [sizeOn(named, context), sizeOn(element, context)];
  const isByOtherUnit = element !== undefined && shortfall.needed * given === shortfall.held * wanted;
  const cause = named ? `The buffer is sized by ${quoted(named)}` : "The buffer's size is a count of elements";
  const advice = isByOtherUnit
    ? `${cause}: size it by ${quoted(element)}.`
    : "Make the buffer larger, or ask for less.";
  const sizes = objects.flatMap(({ site }) => site.size ?? []);
  const evidence: BufferSizeEvidence | undefined = isByOtherUnit
    ? { kind: "buffer-size", sizes, given, wanted, element, site: object.site }
    : undefined;
  const message = `the buffer has ${describeShortfall(shortfall, "this call", "needs")}, so the call fails with \`CL_INVALID_VALUE\`. ${advice}`;
  return {
    site: span.site,
    subject: "",
    message,
    related: [...objects.map(madeHere), ...relatedToWrapper(span.site)],
    evidence,
  };
}

/** Whether two sizes are the same number of their units. */
function countsAlike(a: Quantity, b: Quantity): boolean {
  return constantOf(over({ ...a, sizes: [] }, { ...b, sizes: [] })) === 1;
}

/** A copy of a part is no fault, unless it counts all the elements, in bytes or in a narrower type. */
function countsWholeArray(span: Span, size: number, context: CallContext): boolean {
  const { bytes: copied, room, isCreation, objects } = span;
  const count = { ...copied, sizes: [] };
  const isWhole = (whole: Quantity | undefined): boolean =>
    whole !== undefined && sizeOn(soleSizeIn(whole), context) === size && countsAlike(whole, copied);
  // The first 16 bytes of 16 floats may be meant, and an array may have been given a size in bytes as its length.
  const mayBeBytes = copied.sizes.length === 0 && coefficientOf(count) % size === 0;
  if (isCreation) return isWhole(room) && !mayBeBytes && copied.sizes.length === 0 && copied.symbols.length > 0;
  const isSmall = copied.symbols.length === 0 && coefficientOf(count) <= largestVector;
  return span.isComplete && objects.every((object) => isWhole(object.bytes)) && !(mayBeBytes && isSmall);
}

const largestVector = 128;

function partialFault(span: Span, context: CallContext): Fault | undefined {
  const { site, pointee, bytes: copied, offset } = span;
  const named = soleSizeIn(copied);
  const [wanted, given] = [sizeOn(pointee, context), copied.sizes.length === 0 ? 1 : sizeOn(named, context)];
  if (!pointee || !wanted || !given || given >= wanted || !site.size || (offset && bytesOn(offset, context) !== 0))
    return undefined;
  // One member of one struct may be meant.
  const isOfOne = evaluatedOn({ ...copied, sizes: [] }, context)?.symbols.length === 0 && coefficientOf(copied) === 1;
  if (isOfOne || withoutAliases(pointee).kind === "pointer" || !countsWholeArray(span, wanted, context))
    return undefined;
  const cause = named
    ? `the size counts ${quoted(named)}, ${bytes(given)}`
    : "the size is a count of elements, but the call takes bytes";
  const message = `only ${bytes(given)} of every ${wanted} ${given === 1 ? "is" : "are"} copied, because ${cause}. Size it by ${quoted(pointee)}.`;
  const evidence: BufferSizeEvidence = {
    kind: "buffer-size",
    sizes: [site.size],
    given,
    wanted,
    element: pointee,
    site,
  };
  return {
    site,
    subject: "",
    message,
    related: [...(span.isCreation ? [] : span.objects.map(madeHere)), ...relatedToWrapper(site)],
    evidence,
  };
}

function unflippedFault({ site }: Span, filling: Place): Fault {
  const message = `the copy starts at the buffer's position, which is past the data that was put in, so none of that is sent. Call \`flip()\` first.`;
  return {
    site,
    subject: "",
    message,
    related: [{ place: filling, message: "This moves the position" }, ...relatedToWrapper(site)],
  };
}

/** With `isBufferReported`, the buffer's own size has a finding, which explains all but a fault in the host's memory. */
export function spanFault(span: Span, context: CallContext, isBufferReported: boolean): Fault | undefined {
  if (span.startsAfter) return unflippedFault(span, span.startsAfter);
  const needed = polynomialOn(span.bytes, context);
  if (!needed) return undefined;
  const onHost = hostFault(span, needed, context);
  return onHost ?? (isBufferReported ? undefined : (bufferFault(span, needed, context) ?? partialFault(span, context)));
}
