// A buffer that no copy gives a type has only the kernels to go by. This finds each that is alone in how it takes one.
import { addTo, groupBy } from "../../base/collections";
import { placeKey } from "../../base/source";
import type { BufferReading, DeviceBuffer, KernelFacts, OddReader } from "../../model/bindings";
import type { ScalarType } from "../../model/types";
import { isFloating, lanesOf } from "../../model/vectors";
import { bufferElementOf, parameterAt } from "./bound-parameters";
import { isByte } from "./buffers";

/** A call that makes a buffer gives another for each chain of calls that leads to it. Bytes are no type, nor is a size. */
function areOneUntyped([first, ...others]: readonly DeviceBuffer[]): boolean {
  const isUntyped = ({ contents }: DeviceBuffer): boolean =>
    contents.every(({ type, evidence }) => evidence === "size" || isByte(type));
  return (
    first !== undefined &&
    isUntyped(first) &&
    others.every((other) => isUntyped(other) && placeKey(other.place) === placeKey(first.place))
  );
}

/** Integers of any width count as one sort, as they are often packed into each other. */
export function sortOf(lane: ScalarType): string {
  return isFloating(lane) ? lane.name : "integer";
}

function readingsOf(facts: readonly KernelFacts[]): Map<DeviceBuffer, BufferReading[]> {
  const readings = new Map<DeviceBuffer, BufferReading[]>();
  for (const { kernel, bindings } of facts) {
    for (const binding of bindings) {
      const { argument, index, list, alternatives } = binding;
      const mayBeForOther = list !== undefined && alternatives !== undefined;
      const buffers = argument.kind === "buffer" && !mayBeForOther ? argument.buffers : [];
      const parameter = areOneUntyped(buffers) ? parameterAt(kernel, index) : undefined;
      const element = parameter && bufferElementOf(parameter);
      const lane = lanesOf(element)?.element;
      if (!parameter || !element || !lane) continue;
      const reading = { kernel, parameter, binding, element, sort: sortOf(lane) };
      for (const buffer of buffers) addTo(readings, buffer, reading);
    }
  }
  return readings;
}

export function oddReadersIn(facts: readonly KernelFacts[]): OddReader[] {
  return [...readingsOf(facts)].flatMap(([buffer, readings]) =>
    [...groupBy(readings, ({ sort }) => [sort]).values()].flatMap(([own, ...alike]) => {
      const [other, ...more] = readings.filter(({ sort }) => sort !== own?.sort);
      if (!own || !other || alike.some(({ parameter }) => parameter !== own.parameter)) return [];
      const others = [other, ...more] as const;
      return others.some(({ kernel }) => kernel.name !== own.kernel.name) ? { ...own, buffer, others } : [];
    }),
  );
}
