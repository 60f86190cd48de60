// Runs the rules about calls over the facts of one reading of the host code.
import type { Binding, HostFacts, KernelDefinition, KernelHandle, Platform } from "../model/bindings";
import type { Variable } from "../model/declarations";
import type { Place } from "../base/source";
import type { DeviceTarget } from "../model/targets";
import { type RecordType, type Type, innermostElement, withoutAliases } from "../model/types";
import { bufferElementFault } from "./buffer-element/check";
import { type Fault, bufferElementOf, distinctContentsOf, parameterAt, regionOn } from "./faults";
import { hostPointerFault } from "./host-pointer/check";
import { kernelArgFault } from "./kernel-arg/check";
import { unsetKernelArgFault } from "./unset-kernel-arg/check";

/** The kernels that a handle may be. Empty if none was found. */
export type KernelResolver = (handle: KernelHandle) => readonly KernelDefinition[];

export interface BoundTwins {
  readonly device: RecordType;
  readonly host: RecordType;
  readonly kernel: string;
  readonly parameter: string;
}

/** Empty unless each handle that it may be was traced. */
export function kernelsOf({ kernels }: Pick<Binding, "kernels">, resolve: KernelResolver): KernelDefinition[] {
  const found = kernels.map(resolve);
  return found.every(({ length }) => length > 0) ? [...new Set(found.flat())] : [];
}

/** Where it may be one of several kernels, only what is wrong for all of them is wrong. */
function forAll(
  kernels: readonly KernelDefinition[],
  judge: (kernel: KernelDefinition) => Fault | undefined,
): Fault | undefined {
  const faults = kernels.map(judge);
  return faults.includes(undefined) ? undefined : (faults.find((fault) => fault?.isHarmless) ?? faults[0]);
}

/** A type such as `real`, which a build option may change. */
function isConfigurable(parameter: Variable | undefined): boolean {
  const type = parameter && (bufferElementOf(parameter) ?? parameter.type);
  return parameter?.typePlace.fromMacro === true || (type?.kind === "alias" && type.place !== undefined);
}

function bindingFaults(bindings: readonly Binding[], resolve: KernelResolver, platform: Platform): Fault[] {
  const judged = bindings
    .filter(({ isDoubtful }) => !isDoubtful)
    .map((binding) => {
      const kernels = kernelsOf(binding, resolve);
      const fault = forAll(
        kernels,
        (kernel) => kernelArgFault(binding, kernel, platform) ?? bufferElementFault(binding, kernel, platform),
      );
      const parameter = kernels[0] && parameterAt(kernels[0], binding.index);
      return { fault, parameter, slot: `${binding.kernels[0]?.key} ${binding.index}` };
    });
  // Code that binds a float or a double to one parameter chooses by the options that it builds the kernel with.
  const fitted = new Set(judged.filter(({ fault }) => !fault).map(({ slot }) => slot));
  return judged.flatMap(({ fault, parameter, slot }) =>
    fault && !(fitted.has(slot) && isConfigurable(parameter)) ? [fault] : [],
  );
}

export function faultsOn(facts: HostFacts, resolve: KernelResolver, platform: Platform): Fault[] {
  return [
    ...bindingFaults(facts.bindings, resolve, platform),
    ...facts.launches.flatMap(
      (launch) => forAll(resolve(launch.kernel), (kernel) => unsetKernelArgFault(launch, kernel)) ?? [],
    ),
    ...facts.transfers.flatMap((transfer) => hostPointerFault(transfer, platform) ?? []),
  ];
}

/** Where the buffers are made that some kernel takes as plain bytes. */
export function buffersReadAsBytes({ bindings }: HostFacts, resolve: KernelResolver, device: DeviceTarget): Set<Place> {
  const readsBytes = (binding: Binding): boolean =>
    kernelsOf(binding, resolve).some((kernel) => {
      const parameter = parameterAt(kernel, binding.index);
      const element = parameter && bufferElementOf(parameter);
      return element !== undefined && regionOn(element, device)?.lane?.size === 1;
    });
  const buffers = bindings
    .filter(readsBytes)
    .flatMap(({ argument }) => (argument.kind === "buffer" ? argument.buffers : []));
  return new Set(buffers.map(({ place }) => place));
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
