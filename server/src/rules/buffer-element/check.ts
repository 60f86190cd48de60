// A buffer whose elements are not what the kernel's pointer steps over.
import type { Argument, Binding, DeviceBuffer, Elements, KernelDefinition, Platform } from "../../model/bindings";
import { describeType } from "../../model/describe";
import type { Evidence } from "../../model/finding";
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
import { type Type, type VectorType, innermostElement, scalar, withoutAliases } from "../../model/types";
import { asVector, deviceName } from "../../model/vectors";
import { bytes } from "../../base/words";
import { type Region, sameLane } from "../../layout/comparison/regions";
import type { Gap } from "../../base/gap";
import type { CallSite } from "../../model/host-facts";
import { isReinterpreted } from "../../model/uses";
import { type CallContext, type Fault, unmeasured, bytesOn, describeLane, evaluatedOn, nameOf } from "../faults";
import { quoted, readsOtherKind, regionOn, relatedTo } from "../faults";
import { bufferElementOf, parameterAt, structOf } from "../../facts/calls/bound-parameters";
import type { Place } from "../../base/source";
import type { Variable } from "../../model/declarations";

/** Of a buffer that is only a copy of one array of scalars, which could be converted on its way. */
export interface BufferElementEvidence extends Evidence {
  readonly kind: "buffer-element";
  readonly array: Place;
  /** The call that makes the buffer. */
  readonly creation: Place;
  readonly parameter: Variable;
  /** What the kernel's pointer steps over. */
  readonly wanted: Type;
}

export function isBufferElementEvidence(evidence: Evidence | undefined): evidence is BufferElementEvidence {
  return evidence?.kind === "buffer-element";
}

/** Of a buffer that holds just the three lanes of each 3-vector that the kernel steps over. */
export interface TriplesEvidence extends Evidence {
  readonly kind: "triples";
  readonly kernel: KernelDefinition;
  readonly index: number;
  readonly vector: VectorType;
}

export function isTriplesEvidence(evidence: Evidence | undefined): evidence is TriplesEvidence {
  return evidence?.kind === "triples";
}

type BufferArgument = Extract<Argument, { kind: "buffer" }>;

const bareHandle: BufferArgument = {
  kind: "buffer",
  buffers: [],
  gap: { cause: "untraced-call", reason: "the call is given no address" },
};

interface Reader {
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
function perWorkItem(quantity: Quantity | undefined, { workItems, platform }: Reader): number[] {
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

function laneFault({ type }: Elements, host: Region, reader: Reader): string | undefined {
  const { lane, size } = reader.region;
  const isBool = innermostElement(reader.type) === scalar("bool");
  if (!lane || !host.lane) return undefined;
  // Bytes may overlay anything, but flags are not bytes, and a wider `char` is not the kernel's.
  const isHostBytes = host.lane.size === 1 && !(withoutAliases(type) === scalar("bool") && size === lane.size);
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
    if (isFlat) return flatFault(elements, host, buffer, reader) ?? shortageFault(elements, host, buffer, reader);
    return host.size < reader.region.size && asVector(reader.type)?.lanes === 3
      ? strideFault(elements, host, reader)
      : undefined;
  }
  const wrongLanes = laneFault(elements, host, reader);
  if (wrongLanes || isFlat) return wrongLanes ?? flatFault(elements, host, buffer, reader);
  const isScalarReader = reader.region.size === reader.region.lane?.size;
  const mayOverlay = deviceKind === "record" && !sameLane(host.lane, reader.region.lane);
  return isScalarReader || mayOverlay ? undefined : strideFault(elements, host, reader);
}

/** A buffer that is used for several types is at fault only if none of them fits. */
function bufferFault(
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
function holdsTriples({ contents }: DeviceBuffer, reader: Reader): boolean {
  const { lane } = reader.region;
  const isTriple = ({ type, isScattered }: Elements): boolean => {
    const host = regionOn(type, reader.platform.host);
    return !isScattered && !!lane && sameLane(host?.lane, lane) && [lane.size, 3 * lane.size].includes(host?.size ?? 0);
  };
  return asVector(reader.type)?.lanes === 3 && contents.every(isTriple);
}

const verbs: Readonly<Record<Elements["evidence"], string>> = {
  upload: "filled with",
  download: "read back as",
  declaration: "declared to hold",
  size: "sized by",
};

/** What suggests, but does not prove, that the kernel misreads the buffer. It goes on from "but". */
function suspicionOf(buffer: DeviceBuffer, reader: Reader): string | undefined {
  const suspicions = buffer.contents.map((elements): string | undefined => {
    const host = regionOn(elements.type, reader.platform.host);
    if (!host?.lane || host.size === 1 || innermostElement(reader.type).kind === "record") return undefined;
    if (elements.evidence === "size" && laneFault(elements, host, reader)) {
      return `the buffer is sized by ${quoted(elements.type)}, and no copy shows what it holds`;
    }
    // Raw bytes are usually `uchar`, so a signed byte may well be meant as a number.
    if (withoutAliases(reader.type) === scalar("char") && host.lane.size > 1 && host.size === host.lane.size) {
      return `the buffer holds ${quoted(elements.type)}, which is right only if the kernel means to read its bytes`;
    }
    const shares = perWorkItem(buffer.bytes, reader);
    const isShort = shares.length > 0 && shares.every((share) => share === host.size) && host.size < reader.region.size;
    return isShort ? `the buffer has only one ${quoted(elements.type)} for each work-item` : undefined;
  });
  return suspicions.includes(undefined) ? undefined : suspicions[0];
}

/** Why the elements of a buffer that has no fault are still not judged in full. */
function elementGap(site: CallSite, { buffers, gap }: BufferArgument, name: string, reader: Reader): Gap | undefined {
  const untraced = (reason: string): Gap => ({ cause: "untraced-call", reason, place: site.value ?? site.place });
  if (gap && reader.region.size === 1) return undefined;
  if (gap)
    return { ...untraced(`the elements of ${name} were not traced, as ${gap.reason}`), cause: "untraced-buffer" };
  // A program whose element type is chosen by the build has buffers for each choice, and sizes some for the widest.
  const hasBuilds = reader.type.kind === "alias" && reader.type.place !== undefined;
  if (hasBuilds && buffers.some((buffer) => !bufferFault(buffer, reader))) return undefined;
  for (const buffer of buffers) {
    const doubt = bufferFault(buffer, reader)
      ? "one of the buffers that it may be given holds something else"
      : suspicionOf(buffer, reader);
    if (doubt) return untraced(`${name} points at ${quoted(reader.type)}, but ${doubt}`);
    const unknowns = buffer.contents.map(({ type, place }) =>
      innermostElement(type).kind === "record" ? undefined : unmeasured(type, reader.platform.host, place),
    );
    if (!unknowns.includes(undefined) && unknowns[0]) return unknowns[0];
  }
  return undefined;
}

/** Bytes may overlay other numbers, unless the library compares a buffer's type with the built-in one that the driver names. */
function refusalOf({ isTypeChecked, buffers }: BufferArgument, { type, region, platform }: Reader): string | undefined {
  const isBuiltIn = !(type.kind === "alias" && type.place) && /^(?:scalar|vector)$/.test(withoutAliases(type).kind);
  const held = buffers[0]?.contents[0]?.type;
  const lane = held && regionOn(held, platform.host)?.lane;
  if (
    !isTypeChecked ||
    !isBuiltIn ||
    /^(?:half|bool)/.test(describeType(type)) ||
    !lane ||
    lane.size === region.lane?.size
  )
    return undefined;
  return `but the buffer holds ${quoted(held)}, which the library refuses on drivers that report a kernel's types. Use one element type on both sides.`;
}

/** A checksum or a copy divides a length in bytes by the size of its own words, whichever integers the buffer holds. */
function takesAsWords({ type }: Elements, region: Region, kernel: KernelDefinition, context: CallContext): boolean {
  const held = regionOn(type, context.host)?.lane;
  if (region.lane?.holds !== "integer" || held?.holds !== "integer" || held.size === region.lane.size) return false;
  return kernel.parameters.some(
    (parameter, index) => !bufferElementOf(parameter) && context.useOf(kernel, index).units?.includes(region.size),
  );
}

export function bufferElementFault(
  binding: Binding,
  kernel: KernelDefinition,
  platform: CallContext,
): Fault | Gap | undefined {
  const { site, index, workItems } = binding;
  const argument: Argument = binding.argument.kind === "bare-handle" ? bareHandle : binding.argument;
  const parameter = parameterAt(kernel, index);
  const type = parameter && bufferElementOf(parameter);
  if (!parameter || !type || argument.kind !== "buffer" || withoutAliases(type).kind === "opaque") return undefined;
  const region = regionOn(type, platform.device);
  if (!region) {
    const isUntyped = !argument.gap && argument.buffers.every(({ contents }) => contents.length === 0);
    // A struct's pair has a gap of its own.
    return isUntyped || structOf(parameter) ? undefined : unmeasured(type, platform.device, parameter.place);
  }
  if (region.size === 0) return undefined;
  const reader: Reader = { type, region, workItems, platform };
  const faults = argument.buffers.map((buffer) => bufferFault(buffer, reader));
  const [[fault], [buffer]] = [faults, argument.buffers];
  const isWrong =
    fault && buffer && !faults.includes(undefined) && !argument.buffers.some(({ takesAnyArray }) => takesAnyArray);
  const gap = isWrong ? undefined : elementGap(site, argument, nameOf(parameter, kernel), reader);
  if (buffer && (isWrong || gap) && isReinterpreted(platform.useOf(kernel, index))) return undefined;
  const refusal = isWrong ? undefined : refusalOf(argument, reader);
  if (refusal) {
    const message = `${nameOf(parameter, kernel)} points at ${quoted(type)}, ${refusal}`;
    return {
      site,
      subject: `${kernel.name} ${index}`,
      message,
      related: relatedTo(site, kernel, parameter),
      dependsOnDriver: true,
    };
  }
  if (!isWrong) return gap;
  const { elements } = fault;
  if (elements && takesAsWords(elements, region, kernel, platform)) {
    const reason = `${nameOf(parameter, kernel)} points at integers of another width than the buffer's, which is right only if the kernel means to read its bytes`;
    return { cause: "untraced-call", reason, place: site.value ?? site.place };
  }
  const origin = elements
    ? { place: elements.place, message: `The buffer is ${verbs[elements.evidence]} ${quoted(elements.type)} here` }
    : { place: buffer.place, message: "The buffer is created here" };
  // A buffer that is read back, or has a size of its own, needs the array itself to change.
  const isPlainCopy =
    elements?.evidence === "upload" && buffer.contents.length === 1 && !buffer.bytes && !buffer.isMadeElsewhere;
  const evidence: BufferElementEvidence | undefined =
    isPlainCopy && innermostElement(elements.type).kind === "scalar"
      ? { kind: "buffer-element", array: elements.place, creation: buffer.place, parameter, wanted: type }
      : undefined;
  const vector = asVector(type);
  const triples: TriplesEvidence | undefined =
    vector && argument.buffers.every((one) => holdsTriples(one, reader))
      ? { kind: "triples", kernel, index, vector }
      : undefined;
  return {
    evidence: triples ?? evidence,
    site,
    subject: `${kernel.name} ${index}`,
    message: `${nameOf(parameter, kernel)} points at ${quoted(type)} and ${fault.text}`,
    related: [...relatedTo(site, kernel, parameter), origin],
  };
}
