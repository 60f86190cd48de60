// Kernels that take one buffer for different numbers. Each may use it as scratch memory of its own, so it is a fault
// only where what one of them reads can only have been written by the other.
import type { Gap } from "../../base/gap";
import { isConfigurable } from "../../facts/calls/bound-parameters";
import { isByte } from "../../facts/calls/buffers";
import { sortOf } from "../../facts/calls/odd-readers";
import type { BufferReading, OddReader } from "../../model/bindings";
import { isReinterpreted, type Use } from "../../model/uses";
import { lanesOf } from "../../model/vectors";
import { type CallContext, type Fault, nameOf, quoted, relatedTo } from "../faults";

/** The buffer's `sizeof`, or else a second kernel, must show that the others are right. */
function isOutvoted({ buffer: { contents }, others }: OddReader): boolean {
  const [{ sort, kernel }] = others;
  const sorts = contents
    .flatMap(({ type }) => (isByte(type) ? [] : lanesOf(type)))
    .map((one) => one && sortOf(one.element));
  const isSeconded = sorts.length > 0 || others.some((other) => other.kernel.name !== kernel.name);
  return isSeconded && [...sorts, ...others.map((other) => other.sort)].every((one) => one === sort);
}

/** The call may bind another buffer, a build may choose the type, or it is bytes, which may overlay anything. */
function isOpen({ binding: { alternatives }, element, parameter }: BufferReading): boolean {
  return alternatives !== undefined || isConfigurable(parameter) || isByte(element);
}

/** The other kernel that writes what this one reads, or reads what only this one writes. */
function partnerOf(odd: OddReader, { useOf }: CallContext): BufferReading | undefined {
  // Kernels that clear, move or sort take anything as integers.
  if (odd.sort === "integer" || !isOutvoted(odd) || [odd, ...odd.others].some(isOpen)) return undefined;
  const useIn = ({ kernel, binding }: BufferReading): Use => useOf(kernel, binding.index);
  const [own, others] = [useIn(odd), odd.others.map(useIn)];
  if ([own, ...others].some((use) => use.gap ?? isReinterpreted(use))) return undefined;
  if (!own.write) return own.read && odd.others.find((_, at) => others[at]?.write);
  return others.some(({ write }) => write) ? undefined : odd.others.find((_, at) => others[at]?.read);
}

export function oddReaderFault(odd: OddReader, context: CallContext): Fault | Gap | undefined {
  const { kernel, parameter, element, binding, buffer, others } = odd;
  const { site, index } = binding;
  const partner = partnerOf(odd, context);
  const other = partner ?? others.find((one) => one.kernel.name !== kernel.name) ?? others[0];
  const difference = `${nameOf(parameter, kernel)} points at ${quoted(element)}, but \`${other.kernel.name}\` takes the same buffer as ${quoted(other.element)}`;
  if (!partner) {
    // The binding's own check has compared it with a size's type.
    if (!buffer.contents.every(({ type }) => isByte(type))) return undefined;
    const reason = `${difference}, and no copy shows what it holds`;
    return { cause: "untraced-call", reason, place: site.value ?? site.place };
  }
  return {
    site,
    subject: `${kernel.name} ${index}`,
    message: `${difference}, so one misreads what the other writes. Use one element type in both.`,
    related: [...relatedTo(site, kernel, parameter), ...relatedTo(other.binding.site, other.kernel, other.parameter)],
  };
}
