// The rules about calls judge one host at a time. This file holds what they share, and merges their verdicts.
import { measure } from "../layout/measure";
import type { CallSite, DeviceBuffer, Elements, KernelDefinition, Platform } from "../model/bindings";
import { distinctBy, groupBy, remember } from "../base/collections";
import type { Variable } from "../model/declarations";
import { describeType } from "../model/describe";
import type { Evidence, Finding, Related, RuleName, Severity } from "../model/finding";
import { type Quantity, constantOf } from "../model/quantity";
import { placeKey } from "../base/source";
import type { HostTarget, Target } from "../model/targets";
import { type Type, withoutAliases } from "../model/types";
import { listInWords } from "../base/words";
import type { Lane, Region } from "../layout/comparison/regions";
import { regionOf } from "../layout/comparison/regions";

export interface Fault {
  readonly rule: RuleName;
  readonly site: CallSite;
  /** Tells apart the faults of one call. */
  readonly subject: string;
  /** Starts in lower case, so that the hosts can be named in front of it. */
  readonly message: string;
  readonly related: readonly Related[];
  readonly isHarmless?: boolean;
  readonly evidence?: Evidence;
}

/** Undefined if the type's size is not known there. */
export function regionOn(type: Type, target: Target): Region | undefined {
  return measure(type, target).kind === "known" ? regionOf(type, target) : undefined;
}

/** With each `sizeof` replaced by its value. */
export function evaluatedOn(quantity: Quantity | undefined, { host }: Platform): Quantity | undefined {
  const sizes = quantity?.sizes.map((type) => regionOn(type, host)?.size);
  if (!quantity || !sizes?.every((size) => size !== undefined)) return undefined;
  return { factors: [...quantity.factors, ...sizes], symbols: quantity.symbols, sizes: [] };
}

export function bytesOn(quantity: Quantity | undefined, platform: Platform): number | undefined {
  return constantOf(evaluatedOn(quantity, platform));
}

/** A host has no `half`, and keeps one in any 16-bit type. */
export function readsOtherKind(host: Lane, device: Lane): boolean {
  return host.holds !== device.holds && !(host.size === 2 && device.size === 2);
}

export function describeLane({ size, holds }: Lane): string {
  return `${size}-byte ${holds}s`;
}

export function quoted(type: Type): string {
  return `\`${describeType(type)}\``;
}

export function nameOf(parameter: Variable, kernel: KernelDefinition): string {
  const name = parameter.name ? `\`${parameter.name}\`` : `parameter ${kernel.parameters.indexOf(parameter)}`;
  return `${name} of \`${kernel.name}\``;
}

export function relatedToWrapper({ apiCall }: CallSite): Related[] {
  return apiCall ? [{ place: apiCall, message: "The wrapper makes the call here" }] : [];
}

export function relatedTo(site: CallSite, kernel: KernelDefinition, parameter?: Variable): Related[] {
  const declared = parameter
    ? { place: parameter.place, message: `The parameter \`${parameter.name}\` is declared here` }
    : { place: kernel.place, message: `The kernel \`${kernel.name}\` is declared here` };
  return [declared, ...relatedToWrapper(site)];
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

function severityOf({ isHarmless }: Fault, isOnAllHosts: boolean): Severity {
  if (isHarmless) return "info";
  return isOnAllHosts ? "error" : "warning";
}

/** One finding for each fault of each call, naming the hosts unless it is the same on all. */
export function findingsOf(faults: Iterable<readonly [HostTarget, Fault]>, hosts: readonly HostTarget[]): Finding[] {
  const groups = new Map<string, Map<HostTarget, Fault>>();
  for (const [host, fault] of faults) {
    const key = `${fault.rule} ${placeKey(fault.site.place)} ${fault.subject} ${fault.isHarmless}`;
    const group = groups.get(key) ?? new Map<HostTarget, Fault>();
    if (!group.has(host)) groups.set(key, group.set(host, fault));
  }
  return [...groups.values()].flatMap((group): Finding[] => {
    const targets = hosts.filter((host) => group.has(host));
    const fault = targets[0] && group.get(targets[0]);
    if (!fault) return [];
    const alike = targets.filter((host) => group.get(host)?.message === fault.message);
    const opening = alike.length < hosts.length ? `On ${listInWords(alike)}, ` : "";
    const message = (opening + fault.message).replace(/^[a-z]/, (letter) => letter.toUpperCase());
    const severity = severityOf(fault, targets.length === hosts.length);
    const { rule, site, related, evidence } = fault;
    return [{ rule, severity, message, place: site.place, targets, related, evidence }];
  });
}
