// Images. All that is known of one is in its handle. Nothing is demanded for it: what a run does not know stays unknown.
import { anchorKey } from "../../base/anchors";
import type { Image } from "../../model/memory-objects";
import { constant, type Quantity, times } from "../../model/quantity";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { type Handle, isNull, optionsOf, quantityOf, type Value } from "../../trace/values";
import { flagsIn, imageTypeOf, type PixelFormat, pixelFormatOf } from "./constants";
import { descriptorAt } from "./descriptors";
import { pointeeOf, roomAt } from "./memory";
import { siteOf } from "./sites";

export interface ImageRequest {
  readonly flags?: Operand;
  readonly format?: PixelFormat;
  /** As a kernel declares it. */
  readonly type?: string;
  /** In pixels, for each dimension. */
  readonly extents?: readonly (Value | undefined)[];
  /** The memory that it starts as a copy of, unless that is null. */
  readonly host?: Operand;
  /** The size of that memory, in place of what `host` points at. */
  readonly room?: Quantity;
}

export function formatAt(interpreter: Interpreter, operand: Operand | undefined): PixelFormat {
  const member = descriptorAt(interpreter, operand);
  return pixelFormatOf(member("image_channel_order"), member("image_channel_data_type"));
}

/** From a `cl_image_desc`. */
export function shapeAt(
  interpreter: Interpreter,
  operand: Operand | undefined,
): Pick<ImageRequest, "type" | "extents"> {
  const member = descriptorAt(interpreter, operand);
  const type = imageTypeOf(member("image_type"));
  if (!type) return {};
  const axes = ["image_width", "image_height", "image_depth"].slice(0, Number(/\d/.exec(type)?.[0]));
  return { type, extents: [...axes, ...(type.includes("array") ? ["image_array_size"] : [])].map(member) };
}

/** Undefined unless it is known to be one of these. */
export function imagesIn(value: Value): Image[] | undefined {
  const options = optionsOf(value).flatMap((option) => (isNull(option.value) ? [] : option.value));
  const images = options.flatMap((one) => (one.kind === "handle" && one.sort === "image" ? (one.data as Image) : []));
  return images.length > 0 && images.length === options.length ? images : undefined;
}

/** A pitch only adds to what is copied, so this is the least. */
function copyPixels(interpreter: Interpreter, call: Call, image: Image, { extents, host, room }: ImageRequest): void {
  if (!host || isNull(host.value) || !extents || image.pixelSize === undefined) return;
  const bytes = extents.map(quantityOf).reduce((a, b) => a && b && times(a, b), constant(image.pixelSize));
  const held = room ?? roomAt(interpreter, pointeeOf(interpreter, host));
  if (!bytes || !held) return;
  const { site } = siteOf(call, { value: host }, "other");
  interpreter.record({ kind: "range", site, keys: [], bytes, room: held, pixelSize: image.pixelSize }, true);
}

export function createImage(interpreter: Interpreter, call: Call, request: ImageRequest): Handle {
  const { flags, format, type } = request;
  const image: Image = { place: call.place, type, access: flagsIn(flags)?.access, ...format };
  copyPixels(interpreter, call, image, request);
  const key = `${anchorKey(call.place)} ${type} ${image.access} ${image.channelType} ${image.pixelSize}`;
  return { kind: "handle", sort: "image", key, data: image };
}

/** A copy of a region between an image and the host. */
export function transferImage(
  interpreter: Interpreter,
  call: Call,
  memory: Operand | undefined,
  request: Pick<ImageRequest, "extents" | "host" | "room">,
): void {
  const [image, ...others] = (memory && imagesIn(memory.value)) ?? [];
  if (image && others.every(({ pixelSize }) => pixelSize === image.pixelSize))
    copyPixels(interpreter, call, image, request);
}

/** As a kernel declares the images of a class such as `cl::Image2DArray`. */
export function imageTypeOfClass(name: string): string | undefined {
  const [, dimensions, suffix] = /::image(\d)d(array|buffer)?$/.exec(name.toLowerCase()) ?? [];
  return dimensions && `image${dimensions}d${suffix ? `_${suffix}` : ""}_t`;
}
