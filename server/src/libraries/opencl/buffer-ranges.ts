// Calls that need a range of a buffer and copy nothing to or from the host: fills, copies on the device, maps and
// sub-buffers. Nothing is demanded for them.
import type { Call, Interpreter, Operand } from "../../trace/library";
import { handlesIn, isNull, optionsOf, quantityOf, type Value } from "../../trace/values";
import { descriptorAt } from "./descriptors";
import { allocate } from "./memory";
import { siteOf } from "./sites";

/** The offset and the size are in bytes. */
export function needRange(
  interpreter: Interpreter,
  call: Call,
  [memory, offset, size]: readonly (Operand | undefined)[],
): void {
  const bytes = quantityOf(size?.value);
  const keys = memory ? handlesIn(memory.value, "memory").map(({ key }) => key) : [];
  const options = memory ? optionsOf(memory.value).filter(({ value }) => !isNull(value)) : [];
  if (!bytes || keys.length === 0 || keys.length < options.length) return;
  const { site } = siteOf(call, { value: size, size }, "other");
  interpreter.record({ kind: "range", site, keys, bytes, offset: quantityOf(offset?.value) }, true);
}

/** `(source, target, source offset, target offset, size)`. */
export function needCopyRanges(interpreter: Interpreter, call: Call, args: readonly Operand[]): void {
  const [source, target, sourceOffset, targetOffset, size] = args;
  needRange(interpreter, call, [source, sourceOffset, size]);
  needRange(interpreter, call, [target, targetOffset, size]);
}

export function createSubBuffer(
  interpreter: Interpreter,
  call: Call,
  [parent, flags, origin, size]: readonly (Operand | undefined)[],
): Value {
  needRange(interpreter, call, [parent, origin, size]);
  return allocate(interpreter, call, { partOf: parent?.value, flags, size });
}

/** The origin and the size in a `cl_buffer_region`. A size that is not known is left out, so that nobody looks for it. */
export function regionAt(interpreter: Interpreter, region: Operand | undefined): (Operand | undefined)[] {
  const member = descriptorAt(interpreter, region);
  const [origin, size] = [member("origin"), member("size")];
  return [origin && { value: origin }, size?.kind === "number" ? { value: size } : undefined];
}
