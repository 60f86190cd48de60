// What the traced calls show of a struct's memory on the device: kernels that take it as plain numbers, and room for it
// that is counted by hand.
import { placeKey } from "../../base/source";
import { bufferElementOf } from "../../facts/calls/bound-parameters";
import { sizeOn } from "../../layout/measure";
import type { DeviceBuffer } from "../../model/bindings";
import { describeType } from "../../model/describe";
import type { Hazard } from "../../model/finding";
import type { Quantity } from "../../model/quantity";
import { innermostElement, type Type, withoutAliases } from "../../model/types";
import type { BoundParameter, FixContext } from "../fix";
import type { Subject } from "./subject";

type Struct = Pick<Subject, "name" | "isIn">;

function buffersOf({ binding: { argument } }: BoundParameter): readonly DeviceBuffer[] {
  return argument.kind === "buffer" ? argument.buffers : [];
}

function isRecord(type: Type): boolean {
  return innermostElement(type).kind === "record";
}

function pointsAt(subject: Struct, { parameter }: BoundParameter): boolean {
  const type = withoutAliases(parameter.type);
  return type.kind === "pointer" && subject.isIn(type.to);
}

/** A kernel whose elements have the struct's new size is what the fix is for. */
export function readersOfNumbers(subject: Struct, newSizes: readonly number[], context: FixContext): Hazard[] {
  const bound = context.boundParameters();
  const holders = bound.flatMap((one) =>
    buffersOf(one).filter(({ contents }) => pointsAt(subject, one) || contents.some(({ type }) => subject.isIn(type))),
  );
  const keys = new Set(holders.map(({ place }) => placeKey(place)));
  return bound.flatMap((one) => {
    const element = bufferElementOf(one.parameter);
    if (!element || isRecord(element) || !buffersOf(one).some(({ place }) => keys.has(placeKey(place)))) return [];
    if (newSizes.length > 0 && newSizes.every((size) => size === sizeOn(element, context.device))) return [];
    const reason = `\`${one.kernel.name}\` takes a buffer of ${subject.name} as \`${describeType(element)}\``;
    return { reason, place: one.binding.site.place };
  });
}

function namesStruct({ sizes }: Quantity): boolean {
  return sizes.some((size) => (size.kind === "sum" ? size.terms.some(namesStruct) : isRecord(size)));
}

/** For a kernel's struct whose size changes. */
export function countedRoom(subject: Struct, context: FixContext): Hazard[] {
  const reason = `the room for ${subject.name} is not taken from a struct's size`;
  return context.boundParameters().flatMap((one) => {
    if (!pointsAt(subject, one)) return [];
    const { argument, size, site } = one.binding;
    const isLocal = bufferElementOf(one.parameter) === undefined;
    const local = { bytes: (argument.kind === "local" && argument.bytes) || size, place: site.place };
    const rooms = isLocal
      ? [local]
      : buffersOf(one).filter(({ contents }) => !contents.some(({ type }) => isRecord(type)));
    return rooms.flatMap(({ bytes, place }) => (bytes && !namesStruct(bytes) ? { reason, place } : []));
  });
}
