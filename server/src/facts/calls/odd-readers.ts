// A buffer that the host gives no type has only the kernels to go by. One that takes it for other numbers than the rest
// do may reuse it on purpose, so that proves nothing, but it is not called checked either.
import { addTo, groupBy } from "../../base/collections";
import { placeKey } from "../../base/source";
import type { Binding, DeviceBuffer, KernelDefinition, KernelFacts, ParameterGap } from "../../model/bindings";
import type { Variable } from "../../model/declarations";
import { describeType } from "../../model/describe";
import type { Type } from "../../model/types";
import { isFloating, lanesOf } from "../../model/vectors";
import { bufferElementOf, parameterAt } from "./bound-parameters";
import { isByte } from "./buffers";

interface Reading {
  readonly kernel: KernelDefinition;
  readonly parameter: Variable;
  readonly binding: Binding;
  readonly element: Type;
  /** Integers of any width count as one sort, as they are often packed into each other. */
  readonly sort: string;
}

/** A call that makes a buffer gives another for each chain of calls that leads to it. Bytes are no type. */
function areOneUntyped([first, ...others]: readonly DeviceBuffer[]): boolean {
  const isUntyped = ({ contents }: DeviceBuffer): boolean => contents.every(({ type }) => isByte(type));
  return (
    first !== undefined &&
    isUntyped(first) &&
    others.every((other) => isUntyped(other) && placeKey(other.place) === placeKey(first.place))
  );
}

function readingsOf(facts: readonly KernelFacts[]): Map<DeviceBuffer, Reading[]> {
  const readings = new Map<DeviceBuffer, Reading[]>();
  for (const { kernel, bindings } of facts) {
    for (const binding of bindings) {
      const { argument, index, list, alternatives } = binding;
      const mayBeForOther = list !== undefined && alternatives !== undefined;
      const buffers = argument.kind === "buffer" && !mayBeForOther ? argument.buffers : [];
      const parameter = areOneUntyped(buffers) ? parameterAt(kernel, index) : undefined;
      const element = parameter && bufferElementOf(parameter);
      const lane = lanesOf(element)?.element;
      if (!parameter || !element || !lane) continue;
      const reading = { kernel, parameter, binding, element, sort: isFloating(lane) ? lane.name : "" };
      for (const buffer of buffers) addTo(readings, buffer, reading);
    }
  }
  return readings;
}

/** For each kernel that is alone in how it takes such a buffer. */
export function oddReadersIn(facts: readonly KernelFacts[]): (ParameterGap & { readonly kernel: KernelDefinition })[] {
  return [...readingsOf(facts).values()].flatMap((readings) =>
    [...groupBy(readings, ({ sort }) => [sort]).values()].flatMap((alike) => {
      const [own] = alike;
      const other = readings.find(({ sort, kernel }) => sort !== own?.sort && kernel.name !== own?.kernel.name);
      if (!own || !other || alike.some(({ parameter }) => parameter !== own.parameter)) return [];
      const { kernel, parameter, element, binding } = own;
      const reason = `\`${parameter.name}\` of \`${kernel.name}\` points at \`${describeType(element)}\`, but \`${other.kernel.name}\` takes the same buffer as \`${describeType(other.element)}\`, and no copy shows what it holds`;
      const place = binding.site.value ?? binding.site.place;
      return { kernel, index: binding.index, gap: { cause: "untraced-call", reason, place } };
    }),
  );
}
