// The `cl::Image` classes, and the queue's copies to and from them.
import type { Call, Interpreter } from "../../trace/library";
import { handlesIn, type Value } from "../../trace/values";
import { createImage, formatAt, imageTypeOfClass, transferImage } from "../opencl";

/** `(context, flags, format, [array size,] lengths..., pitches..., host)`, or another handle to share. */
export function constructImage(call: Call, interpreter: Interpreter): Value {
  const [first, flags, format, ...rest] = call.args;
  if (first && handlesIn(first.value, "image").length > 0) return first.value;
  const type = imageTypeOfClass(call.path);
  if (!type || rest.length === 0 || rest[0]?.value.kind === "handle")
    return createImage(interpreter, call, { type, flags: call.path.endsWith("GL") ? flags : undefined });
  const axes = Number(/\d/.exec(type)?.[0]) + Number(type.includes("array"));
  const extents = rest.slice(0, axes).map(({ value }) => value);
  const host = type.includes("buffer") ? undefined : rest[2 * axes - 1];
  return createImage(interpreter, call, { type, flags, format: formatAt(interpreter, format), extents, host });
}

/** `(image, blocking, origin, region, row pitch, slice pitch, host)`. */
export function noteImageTransfer(call: Call, interpreter: Interpreter): void {
  const [image, , , region, , , host] = call.args;
  if (!/^enqueue(?:Read|Write)Image$/.test(call.name) || !region) return;
  const extents = (region.items ?? interpreter.itemsOf(region))?.map(({ value }) => value);
  transferImage(interpreter, call, image, { extents, host });
}
