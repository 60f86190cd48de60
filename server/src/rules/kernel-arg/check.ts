// An argument whose index, size or kind does not fit the kernel's parameter.
import type { Gap } from "../../base/gap";
import type { Use } from "../../model/uses";
import { bindingGap } from "./gaps";
import { imageMisfit } from "./images";
import { describeParameters } from "./misplaced";
import { abiOf } from "../../layout/targets";
import type { Argument, Binding, KernelDefinition } from "../../model/bindings";
import type { Kernel, Variable } from "../../model/declarations";
import type { Evidence } from "../../model/finding";
import { type Type, innermostElement, withoutAliases } from "../../model/types";
import { deviceName, lanesOf } from "../../model/vectors";
import { bytes } from "../../base/words";
import { type CallContext, type Fault, bytesOn, nameOf, quoted, readsOtherKind, regionOn, relatedTo } from "../faults";
import { bufferElementOf, parameterAt } from "../../facts/calls/bound-parameters";
import type { CallSite } from "../../model/host-facts";
import { type Quantity, typesIn } from "../../model/quantity";

/** What would fix it in the call itself: another size, the value as the parameter's type, or an `&`. */
type Remedy = "size" | "convert" | "address";

export interface KernelArgEvidence extends Evidence {
  readonly kind: "kernel-arg";
  readonly remedy: Remedy;
  readonly site: CallSite;
  readonly kernel: Kernel;
  readonly parameter: Variable;
  /** The type of the bytes that are bound. Absent for a handle, and for a number that has no size. */
  readonly given?: Type;
  readonly size?: Quantity;
}

export function isKernelArgEvidence(evidence: Evidence | undefined): evidence is KernelArgEvidence {
  return evidence?.kind === "kernel-arg";
}

interface Misfit {
  /** Goes on from the parameter's name. */
  readonly text: string;
  readonly remedy?: Remedy;
  readonly isHarmless?: boolean;
  readonly dependsOnDriver?: boolean;
  /** All the bytes arrive, and only their meaning differs. */
  readonly isOtherKind?: boolean;
  readonly isInEveryBuild?: boolean;
  readonly isOtherShape?: boolean;
}

/** `cl_float4` for `float4`, in a language that has such names. */
function hostTypeName(type: Type, { wording }: CallContext): string | undefined {
  const lanes = lanesOf(type);
  const isNamed = lanes && /^(u?(char|short|int|long)|float|double)\d*$/.test(deviceName(lanes));
  return isNamed ? wording.typeName?.(deviceName(lanes)) : undefined;
}

function describeArgument(argument: Argument, { wording }: CallContext): string {
  if (argument.kind === "data") return `a host ${quoted(writtenType(argument.type))}`;
  if (argument.kind === "host-address" && argument.wrapper) return `a pointer to a \`${argument.wrapper}\``;
  return {
    buffer: "a buffer",
    "bare-handle": "a buffer",
    "array-object": "an array on the device",
    image: "an image",
    sampler: "a sampler",
    local: "local memory",
    null: "a null value",
    "host-address": "a pointer to the host's own memory",
    "plain-number": wording.plainNumber?.name ?? "a plain number",
    unknown: "something else",
  }[argument.kind];
}

/** A value behind a pointer of unknown reach is named by its own type. */
function writtenType(type: Type): Type {
  return type.kind === "array" && type.length === undefined ? type.element : type;
}

function handleSizeMisfit({ size, argument }: Binding, context: CallContext): Misfit | undefined {
  if (argument.kind === "bare-handle") {
    return {
      text: "gets the `cl_mem` itself where the call wants its address. Put `&` in front of it.",
      remedy: "address",
      isInEveryBuild: true,
    };
  }
  const sent = bytesOn(size, context);
  const wanted = abiOf(context.host).pointerSize;
  const isDataSize = size !== undefined && size.symbols.length > 0 && size.sizes.length > 0;
  if (sent === undefined ? !isDataSize : sent === wanted) return undefined;
  if (argument.kind === "null") {
    return { text: "is not `__local`, but it is given a size and a null value as if it were. Bind a memory object." };
  }
  const given = sent === undefined ? "the size of the data" : bytes(sent);
  const text = `takes a handle of ${bytes(wanted)}, but the call gives ${given}, so it is refused. Pass \`${context.wording.handleSize}\`.`;
  return argument.kind === "buffer" || argument.kind === "image"
    ? { text, remedy: "size", isInEveryBuild: true }
    : { text };
}

/** Bytes into which a wrapper copies an argument of any type. An array that is sent whole is the argument itself. */
function isStorage(type: Type, { size }: Binding, context: CallContext): boolean {
  return (
    type.kind === "array" &&
    regionOn(type.element, context.host)?.size === 1 &&
    (type.length === undefined || bytesOn(size, context) !== type.length)
  );
}

/** A handle may be kept in an integer or a struct of its own size. */
function mayHoldHandle(type: Type, context: CallContext): boolean {
  const bare = withoutAliases(writtenType(type));
  if (bare.kind === "library" && bare.name === "std::vector") return false;
  const region = regionOn(writtenType(type), context.host);
  return !region || (region.size === abiOf(context.host).pointerSize && region.lane?.holds !== "float");
}

function objectMisfit(
  binding: Binding,
  wanted: "buffer" | "image" | "sampler",
  context: CallContext,
): Misfit | undefined {
  const { argument } = binding;
  const fits =
    [wanted, "unknown", "null", "bare-handle"].includes(argument.kind) ||
    (wanted === "image" &&
      argument.kind === "buffer" &&
      argument.buffers.every(({ isMadeElsewhere }) => isMadeElsewhere)) ||
    (argument.kind === "data" && (isStorage(argument.type, binding, context) || mayHoldHandle(argument.type, context)));
  if (fits) return handleSizeMisfit(binding, context);
  if (argument.kind === "array-object" && wanted === "buffer") {
    return {
      text: "takes a buffer, but the call binds the array object around one, which is refused. Bind its `.data`.",
    };
  }
  const takes = wanted === "image" ? "an image" : `a ${wanted}`;
  const remedy =
    argument.kind === "host-address" && argument.wrapper
      ? "Bind the object that it points at"
      : wanted === "buffer" && argument.kind !== "local"
        ? "Put the data in a buffer and bind that"
        : `Bind ${takes}`;
  return {
    text: `takes ${takes}, but the call binds ${describeArgument(argument, context)}. ${remedy}, or check the index.`,
  };
}

function localMisfit({ argument, size }: Binding, context: CallContext): Misfit | undefined {
  if (argument.kind === "null" && bytesOn(size, context) === 0) {
    return {
      text: "is given 0 bytes of local memory, which is refused before OpenCL 3.1. Pass the number of bytes it needs.",
    };
  }
  if (argument.kind === "local" || argument.kind === "null" || argument.kind === "unknown") return undefined;
  return {
    text: `is \`__local\` and takes only a size, but the call binds ${describeArgument(argument, context)}. ${context.wording.localMemoryAdvice}.`,
  };
}

function adviceFor({ site }: Binding, parameter: Variable, context: CallContext): string {
  const name = hostTypeName(parameter.type, context);
  const wanted = name === undefined ? "a value of the kernel's type" : `a \`${name}\``;
  return site.isConverted ? `Declare it as ${wanted} where the arguments' types are given.` : `Bind ${wanted}.`;
}

function dataMisfit(binding: Binding, type: Type, parameter: Variable, context: CallContext): Misfit | undefined {
  const wanted = regionOn(parameter.type, context.device);
  const given = regionOn(writtenType(type), context.host);
  if (!wanted) return undefined;
  const sent = bytesOn(binding.size, context);
  const rebind = adviceFor(binding, parameter, context);
  const hasKnownEnd = writtenType(type) === type;
  const [device, host] = [quoted(parameter.type), quoted(writtenType(type))];
  const areStructs = withoutAliases(parameter.type).kind === "record" && innermostElement(type).kind === "record";
  // Two structs are a pair, and their layouts are compared as such.
  if (areStructs && (!given || sent === given.size)) return undefined;
  const [lane, hostLane] = [wanted.lane, given?.lane];
  const isMisread =
    !areStructs &&
    lane &&
    hostLane &&
    hostLane.size > 1 &&
    (readsOtherKind(hostLane, lane) || (lane.holds === "float" && lane.size !== hostLane.size));
  if (sent !== undefined && sent !== wanted.size) {
    const isValueRight = given?.size === wanted.size && !isMisread;
    const what = sent === given?.size ? `${host}, which is ${bytes(sent)}` : bytes(sent);
    const builds = context.sizesOf(parameter.type);
    if (builds && !builds.sizes.includes(sent) && !isValueRight) {
      const text = `is ${device}, but the call sends ${what}, and no value of \`${builds.macro}\` gives it that size. Convert the value first.`;
      return { text, isInEveryBuild: true };
    }
    const advice = isValueRight ? `Pass the size of ${host}.` : rebind;
    return {
      text: `is ${device}, ${bytes(wanted.size)}, but the call sends ${what}. ${advice}`,
      remedy: isValueRight ? "size" : "convert",
    };
  }
  if (isMisread) {
    return {
      text: `is ${device}, but the call sends the bits of ${host} unconverted. ${rebind}`,
      isOtherKind: given?.size === wanted.size,
      remedy: "convert",
    };
  }
  if (!given || !hasKnownEnd || sent === undefined || areStructs) return undefined;
  if (given.size < wanted.size) {
    const text = `is ${device}, ${bytes(sent)}, but the value is ${host}, only ${bytes(given.size)}, so the rest is whatever follows it in memory. ${rebind}`;
    return { text, remedy: "convert" };
  }
  if (given.size === wanted.size || withoutAliases(type).kind !== "scalar") return undefined;
  const text = `is ${device} and gets the first ${bytes(sent)} of ${host}, which is right only on a little-endian host. ${rebind}`;
  return { text, remedy: "convert", isHarmless: true };
}

function valueMisfit(binding: Binding, parameter: Variable, context: CallContext): Misfit | undefined {
  const { argument } = binding;
  // What converts one number may convert a sequence into an array.
  if (argument.kind === "data" && argument.mayBeMany && /vector|record/.test(withoutAliases(parameter.type).kind))
    return undefined;
  if (argument.kind === "data") return dataMisfit(binding, argument.type, parameter, context);
  const wanted = regionOn(parameter.type, context.device);
  if (!wanted) return undefined;
  const device = quoted(parameter.type);
  if (argument.kind === "plain-number") {
    return {
      text: `is ${device}, but ${describeArgument(argument, context)} has no size and is refused. ${context.wording.plainNumber?.advice ?? "Bind a value of the kernel's type"}.`,
      remedy: "convert",
    };
  }
  if (argument.kind !== "unknown") {
    return {
      text: `is ${device}, passed by value, but the call binds ${describeArgument(argument, context)}. Bind the value itself, or check the index.`,
    };
  }
  const sent = bytesOn(binding.size, context);
  const rebind = adviceFor(binding, parameter, context);
  const isOfStruct = typesIn(binding.size).some((type) => withoutAliases(type).kind === "record");
  if (sent === undefined || sent === wanted.size || isOfStruct) return undefined;
  return {
    text: `is ${device}, ${bytes(wanted.size)}, but the call sends ${bytes(sent)}. ${rebind}`,
  };
}

function misfitOf(binding: Binding, parameter: Variable, context: CallContext): Misfit | undefined {
  const type = withoutAliases(parameter.type);
  if (bufferElementOf(parameter)) {
    const misfit = objectMisfit(binding, "buffer", context);
    // A build may choose the type of its elements, but it stays a pointer.
    return misfit && !parameter.typePlace.fromMacro ? { ...misfit, isInEveryBuild: true } : misfit;
  }
  if (type.kind === "pointer") return type.space === "local" ? localMisfit(binding, context) : undefined;
  if (type.kind !== "opaque") return valueMisfit(binding, parameter, context);
  if (type.name === "sampler_t") return objectMisfit(binding, "sampler", context);
  return type.name.startsWith("image")
    ? (imageMisfit(binding.argument, parameter, type.name) ?? objectMisfit(binding, "image", context))
    : undefined;
}

function excessMessage(
  { index, argument, size, isOfTemplate }: Binding,
  kernel: KernelDefinition,
  context: CallContext,
): string | undefined {
  if (kernel.conditional) return undefined;
  // A wrapper has a template for each number of arguments. Those that nobody calls bind nothing.
  const hasType = argument.kind !== "unknown" && (argument.kind !== "data" || regionOn(argument.type, context.host));
  if (isOfTemplate && !hasType && bytesOn(size, context) === undefined) return undefined;
  return `argument ${index} is refused, because \`${kernel.name}\` has ${describeParameters(kernel)}. Remove it or add the parameter.`;
}

function isOnlyBitCast({ bits, asDeclared, gap }: Use): boolean {
  return bits !== undefined && !asDeclared && !gap;
}

export function kernelArgFault(
  binding: Binding,
  kernel: KernelDefinition,
  context: CallContext,
): Fault | Gap | undefined {
  const { site, index, argument, size } = binding;
  const parameter = parameterAt(kernel, index);
  const misfit = parameter && misfitOf(binding, parameter, context);
  const message = parameter
    ? misfit && `${nameOf(parameter, kernel)} ${misfit.text}`
    : excessMessage(binding, kernel, context);
  const isBitCast = misfit?.isOtherKind && isOnlyBitCast(context.useOf(kernel, index));
  if (message === undefined || isBitCast) return bindingGap(binding, kernel, context);
  const remedy = site.isConverted ? undefined : misfit?.remedy;
  const given = argument.kind === "data" ? argument.type : undefined;
  const evidence: KernelArgEvidence | undefined = remedy &&
    parameter && { kind: "kernel-arg", remedy, site, kernel, parameter, given, size };
  const related = relatedTo(site, kernel, parameter);
  return {
    site,
    subject: `${kernel.name} ${index}`,
    message,
    related,
    isHarmless: misfit?.isHarmless,
    dependsOnDriver: misfit?.dependsOnDriver,
    isInEveryBuild: misfit?.isInEveryBuild,
    isOtherShape: misfit?.isOtherShape,
    evidence,
  };
}
