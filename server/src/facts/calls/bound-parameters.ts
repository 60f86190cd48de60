// Which kernel parameter a binding feeds, and with what.
import { distinctBy, groupBy, remember } from "../../base/collections";
import type { Binding, DeviceBuffer, Elements, HostFacts, KernelDefinition, KernelHandle } from "../../model/bindings";
import type { BoundTwins } from "../../model/pair";
import type { Variable } from "../../model/declarations";
import { type RecordType, type Type, innermostElement, withoutAliases } from "../../model/types";

/** The kernels that a handle may be. Empty if none was found. */
export type KernelResolver = (handle: KernelHandle) => readonly KernelDefinition[];

/** Empty unless each handle that it may be was traced. */
export function kernelsOf({ kernels }: Pick<Binding, "kernels">, resolve: KernelResolver): KernelDefinition[] {
  const found = kernels.map(resolve);
  return found.every(({ length }) => length > 0) ? [...new Set(found.flat())] : [];
}

/** Undefined where another build may have another parameter at that index. */
export function parameterAt(kernel: KernelDefinition, index: number | undefined): Variable | undefined {
  return index === undefined || index >= (kernel.firstConditional ?? Infinity) ? undefined : kernel.parameters[index];
}

/** What a pointer into global or constant memory points at. */
export function bufferElementOf(parameter: Variable): Type | undefined {
  const type = withoutAliases(parameter.type);
  return type.kind === "pointer" && (type.space === "global" || type.space === "constant") ? type.to : undefined;
}

const distinctContents: WeakMap<DeviceBuffer, readonly Elements[]> = new WeakMap();

/** A buffer may be filled in many places alike, and is judged at each of its bindings. */
export function distinctContentsOf(buffer: DeviceBuffer): readonly Elements[] {
  return remember(distinctContents, buffer, () =>
    [...groupBy(buffer.contents, ({ type }) => [type]).values()].flatMap((ofType) =>
      distinctBy(ofType, ({ count, evidence }) =>
        count?.sizes.length ? count : `${evidence} ${count?.factors.join()} ${count?.symbols.join()}`,
      ),
    ),
  );
}

function recordIn(type: Type | undefined): RecordType | undefined {
  const element = type && innermostElement(type);
  return element?.kind === "record" ? element : undefined;
}

function boundRecords({ argument }: Binding, parameter: Variable): (RecordType | undefined)[] {
  if (argument.kind === "data")
    return withoutAliases(parameter.type).kind === "record" ? [recordIn(argument.type)] : [];
  if (argument.kind !== "buffer" || !bufferElementOf(parameter)) return [];
  return argument.buffers.flatMap((buffer) =>
    distinctContentsOf(buffer)
      .map(({ type }) => recordIn(type))
      .filter(Boolean),
  );
}

/** The host structs that are bound to struct parameters. A buffer that holds several kinds proves nothing. */
export function twinsIn({ bindings }: HostFacts, resolve: KernelResolver): BoundTwins[] {
  return bindings.flatMap((binding): BoundTwins[] => {
    const [kernel, rival] = binding.isDoubtful ? [] : kernelsOf(binding, resolve);
    const parameter = kernel && !rival ? parameterAt(kernel, binding.index) : undefined;
    const device = parameter && recordIn(bufferElementOf(parameter) ?? parameter.type);
    const [host, ...others] = parameter && device ? boundRecords(binding, parameter) : [];
    if (!kernel || !parameter || !device || !host || others.some((other) => other?.name !== host.name)) return [];
    return [{ device, host, kernel: kernel.name, parameter: parameter.name }];
  });
}
