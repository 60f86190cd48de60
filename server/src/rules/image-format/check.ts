// An image whose channel type does not go with the functions that a kernel reads or writes it with.
import { parameterAt } from "../../facts/calls/bound-parameters";
import type { Binding, KernelDefinition } from "../../model/bindings";
import type { Evidence } from "../../model/finding";
import type { PixelKind } from "../../model/memory-objects";
import type { ImageCall } from "../../model/uses";
import { type CallContext, type Fault, nameOf, relatedTo } from "../faults";

export interface ImageFormatEvidence extends Evidence {
  readonly kind: "image-format";
  readonly calls: readonly ImageCall[];
  readonly pixelKind: PixelKind;
}

export function isImageFormatEvidence(evidence: Evidence | undefined): evidence is ImageFormatEvidence {
  return evidence?.kind === "image-format";
}

export const suffixes: Readonly<Record<PixelKind, string>> = { float: "f", signed: "i", unsigned: "ui" };

function kindOf({ name }: ImageCall): PixelKind {
  return name.endsWith("ui") ? "unsigned" : name.endsWith("i") ? "signed" : "float";
}

export function imageFormatFault(
  { site, index, argument }: Binding,
  kernel: KernelDefinition,
  context: CallContext,
): Fault | undefined {
  const parameter = parameterAt(kernel, index);
  const [image, ...others] = argument.kind === "image" ? (argument.images ?? []) : [];
  const pixelKind = image?.pixelKind;
  if (!parameter || !image || !pixelKind || others.some((other) => other.pixelKind !== pixelKind)) return undefined;
  const { imageCalls = [], gap } = context.useOf(kernel, index);
  // A kernel that has a call for the format may choose among its calls by an argument.
  const [call] = imageCalls;
  if (!call || gap || imageCalls.some((one) => kindOf(one) === pixelKind)) return undefined;
  const isHarmless = pixelKind !== "float" && imageCalls.every((one) => kindOf(one) !== "float");
  const right = call.name.replace(/image.*/, `image${suffixes[pixelKind]}`);
  const effect = isHarmless
    ? "which is undefined, though PoCL and NVIDIA read the same bits"
    : `so its pixels are ${call.name.startsWith("read") ? "misread" : "written as garbage"}`;
  const evidence: ImageFormatEvidence = { kind: "image-format", calls: imageCalls, pixelKind };
  return {
    site,
    subject: `${kernel.name} ${index}`,
    message: `${nameOf(parameter, kernel)} goes to \`${call.name}\`, but the image is \`${image.channelType}\`, ${effect}. Use \`${right}\`, or another channel type.`,
    related: [
      ...relatedTo(site, kernel, parameter),
      { place: call.place, message: `\`${call.name}\` is called here` },
      { place: image.place, message: "The image is created here" },
    ],
    isHarmless,
    evidence,
  };
}
