// A buffer whose elements are not what the kernel's pointer steps over.
import type { Argument, Binding, DeviceBuffer, Elements, KernelDefinition } from "../../model/bindings";
import { describeType } from "../../model/describe";
import type { Evidence } from "../../model/finding";
import { type Type, type VectorType, innermostElement, scalar, withoutAliases } from "../../model/types";
import { asVector } from "../../model/vectors";
import type { Region } from "../../layout/comparison/regions";
import type { Gap } from "../../base/gap";
import type { CallSite } from "../../model/host-facts";
import { isReinterpreted } from "../../model/uses";
import { type CallContext, type Fault, unmeasured, nameOf, quoted, regionOn, relatedTo } from "../faults";
import { bufferElementOf, isConfigurable, parameterAt, structOf } from "../../facts/calls/bound-parameters";
import type { Place } from "../../base/source";
import type { Variable } from "../../model/declarations";
import { type Reader, perWorkItem, laneFault, bufferFault, holdsTriples, isHalfAsWide } from "./misreads";
import { exchangeAgainst } from "./own-body";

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

/** One that is misread, unless another may be right. Once a copy shows the fault, a size that agrees with it is enough. */
function misreadAmong(buffers: readonly DeviceBuffer[], reader: Reader): DeviceBuffer | undefined {
  if (buffers.some(({ takesAnyArray }) => takesAnyArray)) return undefined;
  const wrong = buffers.filter((buffer) => bufferFault(buffer, reader));
  if (wrong.length === buffers.length) return wrong[0];
  const copied = wrong.find(({ contents }) => contents.some(({ evidence }) => evidence !== "size"));
  const isSizedAlike = ({ contents }: DeviceBuffer): boolean =>
    contents.length > 0 &&
    contents.every(({ evidence, type }) => evidence === "size" && type === copied?.contents[0]?.type);
  return buffers.every((buffer) => wrong.includes(buffer) || isSizedAlike(buffer)) ? copied : undefined;
}

/** Why the elements of a buffer that has no fault are still not judged in full. */
function elementGap(site: CallSite, { buffers, gap }: BufferArgument, name: string, reader: Reader): Gap | undefined {
  const untraced = (reason: string): Gap => ({ cause: "untraced-call", reason, place: site.value ?? site.place });
  if (gap && reader.region.size === 1) return undefined;
  if (gap)
    return { ...untraced(`the elements of ${name} were not traced, as ${gap.reason}`), cause: "untraced-buffer" };
  // A program whose element type is chosen by the build has buffers for each choice, and sizes some for the widest.
  const hasBuilds = reader.type.kind === "alias" && reader.type.place !== undefined;
  const isNarrow = ({ type }: Elements): boolean => {
    const host = regionOn(type, reader.platform.host);
    return host !== undefined && isHalfAsWide(host, reader);
  };
  const mayFit = (buffer: DeviceBuffer): boolean => !bufferFault(buffer, reader) && !buffer.contents.some(isNarrow);
  if (hasBuilds && buffers.some(mayFit)) return undefined;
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

function faultInBody(
  { site, index, argument }: Binding,
  kernel: KernelDefinition,
  parameter: Variable,
  reader: Reader,
  context: CallContext,
): Fault | Gap | undefined {
  const buffers = argument.kind === "buffer" && !isConfigurable(parameter) ? argument.buffers : [];
  const exchange = exchangeAgainst(buffers, reader, () => context.useOf(kernel, index));
  const elements = buffers[0]?.contents[0];
  if (!exchange || !elements) return undefined;
  const difference = `${nameOf(parameter, kernel)} points at ${quoted(reader.type)}, but the buffer is ${verbs[elements.evidence]} ${quoted(elements.type)}`;
  const { place, type } = exchange;
  // Correct kernels fill every lane from one number, keep the low byte of a word, and hand a pointer on as another.
  if (exchange.kind !== "invalid") {
    const use = exchange.kind === "pointer" ? "hands it on as that" : "converts each element to or from that";
    return { cause: "untraced-call", reason: `${difference}, and the kernel ${use}`, place };
  }
  return {
    site,
    subject: `${kernel.name} ${index}`,
    message: `${difference}, which is also what the kernel's code takes each element for. Use one element type on both sides.`,
    related: [
      ...relatedTo(site, kernel, parameter),
      { place, message: `An element is taken for ${quoted(type)} here` },
    ],
  };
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
  const misread = misreadAmong(argument.buffers, reader);
  const buffer = misread ?? argument.buffers[0];
  const fault = misread && bufferFault(misread, reader);
  const isWrong = fault && buffer;
  const gap = isWrong ? undefined : elementGap(site, argument, nameOf(parameter, kernel), reader);
  const use = buffer && (isWrong || gap) ? platform.useOf(kernel, index) : undefined;
  if (use && isReinterpreted(use)) {
    const reason = `${nameOf(parameter, kernel)} points at ${quoted(type)}, which is not what the buffer holds, and the kernel reinterprets only some of its elements`;
    return isWrong && use.asDeclared ? { cause: "untraced-call", reason, place: use.asDeclared } : undefined;
  }
  if (isWrong && use?.compared && !use.asDeclared && !use.gap) {
    const reason = `${nameOf(parameter, kernel)} points at ${quoted(type)}, which is not what the buffer holds, and the kernel only tests its elements for equality`;
    return { cause: "untraced-call", reason, place: use.compared };
  }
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
  if (!isWrong) return faultInBody(binding, kernel, parameter, reader, platform) ?? gap;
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
