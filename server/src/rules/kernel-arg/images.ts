// An image that is not of the dimensions or the access that its parameter declares, or none at all.
import type { Argument } from "../../model/bindings";
import type { Variable } from "../../model/declarations";
import type { Image } from "../../model/memory-objects";

export interface ImageMisfit {
  /** Goes on from the parameter's name. */
  readonly text: string;
  readonly dependsOnDriver?: boolean;
  readonly isOtherShape?: boolean;
}

/** `declared` is the parameter's type, such as `image2d_t`. */
export function imageMisfit(argument: Argument, { access }: Variable, declared: string): ImageMisfit | undefined {
  if (argument.kind === "null" || (argument.kind === "buffer" && argument.isNull))
    return {
      text: "takes an image, but the call binds null, which only a buffer may be, so it is refused. Bind an image, however small.",
    };
  if (argument.kind !== "image") return undefined;
  const { images = [] } = argument;
  const common = <Trait>(traitOf: (image: Image) => Trait): Trait | undefined =>
    new Set(images.map(traitOf)).size === 1 ? images.map(traitOf)[0] : undefined;
  const [type, given] = [common((image) => image.type) ?? argument.type, common((image) => image.access)];
  if (type !== undefined && type !== declared.replace(/_(?:msaa|depth)/g, "")) {
    const text = `is an \`${declared}\`, but the call binds an \`${type}\`. That is undefined, and on NVIDIA the kernel reads zeros. Use the same dimensions on both sides.`;
    return { text, dependsOnDriver: true, isOtherShape: true };
  }
  if (!access || !given || given === "read-write" || given === access) return undefined;
  const qualifier = access === "read-write" ? "read_write" : `${access}_only`;
  const text = `is \`${qualifier}\`, but the image is made ${given}-only, and NVIDIA refuses the launch. Make the image read-write.`;
  return { text, dependsOnDriver: true };
}
