// Which kernel parameter a binding feeds, and which host structs are thereby twins of the kernel's.
import { groupBy } from "../../base/collections";
import { type Place, placeKey } from "../../base/source";
import type { Binding, DeviceBuffer, Meaning } from "../../model/bindings";
import type { Kernel, Variable } from "../../model/declarations";
import type { CallSite, KernelHandle, PartialBinding } from "../../model/host-facts";
import type { BoundTwins } from "../../model/pair";
import { type RecordType, type Type, innermostElement, withoutAliases } from "../../model/types";
import { isByte } from "./buffers";

export type KernelResolver = (handle: KernelHandle) => Meaning;

/** Undefined where another build may have another parameter at that index. */
export function parameterAt(kernel: Kernel, index: number | undefined): Variable | undefined {
  return index === undefined || index >= (kernel.conditional?.from ?? Infinity) ? undefined : kernel.parameters[index];
}

/** Whether the kernel has a parameter at that index, and one that takes a handle if and only if it is given one. */
export function couldFit({ index, takes }: PartialBinding, kernel: Kernel): boolean {
  if (index === undefined) return true;
  const parameter = parameterAt(kernel, index);
  if (!parameter) return kernel.conditional !== undefined;
  const { kind } = withoutAliases(parameter.type);
  return (
    takes === undefined || kind === "unknown" || (takes === "memory") === (kind === "pointer" || kind === "opaque")
  );
}

/** What a pointer into global or constant memory points at. */
export function bufferElementOf(parameter: Variable): Type | undefined {
  const type = withoutAliases(parameter.type);
  return type.kind === "pointer" && (type.space === "global" || type.space === "constant") ? type.to : undefined;
}

/** A type such as `real`, which a build option may change. */
export function isConfigurable(parameter: Variable | undefined): boolean {
  const type = parameter && (bufferElementOf(parameter) ?? parameter.type);
  return parameter?.typePlace.fromMacro === true || (type?.kind === "alias" && type.place !== undefined);
}

function recordIn(type: Type | undefined): RecordType | undefined {
  const element = type && innermostElement(type);
  return element?.kind === "record" ? element : undefined;
}

/** The struct that a parameter takes by value, or whose array it points at. */
export function structOf(parameter: Variable): RecordType | undefined {
  return recordIn(bufferElementOf(parameter) ?? parameter.type);
}

/** The struct of that name with which a record begins, as its first member or as one of a union's. */
function startOf(record: RecordType, name: string): RecordType | undefined {
  if (record.name === name) return record;
  const firsts = record.keyword === "union" ? record.fields : record.fields.slice(0, record.bases.length > 0 ? 0 : 1);
  const inner = firsts.map(({ type }) => withoutAliases(type)).filter((type) => type.kind === "record");
  return inner.map((one) => startOf(one, name)).find(Boolean);
}

/** It holds one struct, or the host only makes room in it. So how far the host's structs lie apart does not matter. */
function ignoresStride({ bytes, contents }: DeviceBuffer): boolean {
  const [size, ...others] = bytes?.sizes ?? [];
  const isOne = size && size.kind !== "sum" && withoutAliases(size).kind === "record";
  const isSingle = isOne && others.length === 0 && bytes?.factors.length === 0 && bytes.symbols.length === 0;
  return isSingle === true || contents.every(({ evidence }) => evidence === "size");
}

/** The host's structs that a binding would hand to that parameter. */
export function boundRecords({ argument }: Binding, parameter: Variable): RecordType[] {
  if (argument.kind === "data") return bufferElementOf(parameter) ? [] : [recordIn(argument.type) ?? []].flat();
  if (argument.kind !== "buffer" || !bufferElementOf(parameter)) return [];
  // Of several buffers that it may be, one that holds plain numbers may be the one.
  const holdsNumbers = ({ contents }: DeviceBuffer): boolean =>
    contents.length > 0 && contents.every(({ type }) => !recordIn(type) && !isByte(type));
  if (argument.buffers.some(holdsNumbers)) return [];
  const name = structOf(parameter)?.name;
  return argument.buffers.flatMap((buffer) =>
    buffer.contents.flatMap(({ type }) => {
      const record = recordIn(type);
      const inner = record && name && record.name !== name && ignoresStride(buffer) ? startOf(record, name) : undefined;
      return inner ?? record ?? [];
    }),
  );
}

/** A buffer that holds several kinds proves nothing. */
function twinsBoundBy(binding: Binding, resolve: KernelResolver): BoundTwins | undefined {
  const [kernel, ...rivals] = resolve(binding.handle).kernels;
  const isOne = kernel && rivals.every(({ place }) => placeKey(place) === placeKey(kernel.place));
  const parameter = isOne ? parameterAt(kernel, binding.index) : undefined;
  const device = parameter && structOf(parameter);
  const [host, ...others] = parameter && device ? boundRecords(binding, parameter) : [];
  if (!kernel || !parameter || !device || !host || others.some(({ name }) => name !== host.name)) return undefined;
  return { device, host, kernel: kernel.name, parameter: parameter.name };
}

/** A call that may go several ways counts only if they all bind the same structs. */
export function twinsIn(bindings: readonly Binding[], resolve: KernelResolver): BoundTwins[] {
  return [...groupBy(bindings, (binding) => [binding.alternatives ?? binding]).values()].flatMap((ways) => {
    const found = ways.flatMap((binding) => twinsBoundBy(binding, resolve) ?? []);
    const kinds = new Set(found.map(({ device, host }) => `${device.name} ${host.name}`));
    return found.length === ways.length && kinds.size === 1 ? found : [];
  });
}

/** The value, if it is written in the call and only its position there gives its index, as in `blur(queue, a, b)`. */
export function listedArgument({ place, value, index }: CallSite): Place | undefined {
  const isInCall = value?.source === place.source && place.start <= value.start && value.end <= place.end;
  return isInCall && !index && !value.fromMacro ? value : undefined;
}
