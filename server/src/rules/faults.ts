// The rules about calls judge one host at a time. This file holds what they share.
import { measure } from "../layout/measure";
import type { KernelDefinition, Platform } from "../model/bindings";
import type { CallSite } from "../model/host-facts";
import type { BuildSizes, Use } from "../model/uses";
import type { Gap } from "../base/gap";
import type { Place } from "../base/source";
import type { Variable } from "../model/declarations";
import { describeType } from "../model/describe";
import type { Evidence, Related } from "../model/finding";
import { type Quantity, type Sum, constantOf } from "../model/quantity";
import type { Target } from "../model/targets";
import type { Type } from "../model/types";
import type { Lane, Region } from "../layout/comparison/regions";
import { regionOf } from "../layout/comparison/regions";
import type { CallWording } from "../languages/call-editing";

/** The platform on which a call is judged, and how its language words advice. */
export interface CallContext extends Platform {
  readonly wording: CallWording;
  /** What the kernel does with a parameter. It parses the body, so ask last. */
  readonly useOf: (kernel: KernelDefinition, index: number) => Use;
  /** It reads a program several times, so ask last too. */
  readonly sizesOf: (type: Type) => BuildSizes | undefined;
}

export interface Fault {
  readonly site: CallSite;
  /** Tells apart the faults of one call. */
  readonly subject: string;
  /** Starts in lower case, so that the hosts can be named in front of it. */
  readonly message: string;
  readonly related: readonly Related[];
  /** Further places whose suppression comments cover it. */
  readonly suppressibleAt?: readonly Place[];
  readonly isHarmless?: boolean;
  /** Some drivers let it pass, so it is a warning at most. */
  readonly dependsOnDriver?: boolean;
  /** No build option makes the call right. */
  readonly isInEveryBuild?: boolean;
  /** An image has other dimensions. A host that also binds the right ones means a kernel of its own for each. */
  readonly isOtherShape?: boolean;
  readonly evidence?: Evidence;
}

/** Undefined if the type's size is not known there. */
export function regionOn(type: Type, target: Target): Region | undefined {
  return measure(type, target).kind === "known" ? regionOf(type, target) : undefined;
}

/** Why the type's size is not known there, if it is not. `place` is where the type matters. */
export function unmeasured(type: Type, target: Target, place: Place): Gap | undefined {
  const measured = measure(type, target);
  return measured.kind === "known"
    ? undefined
    : { cause: "unknown-type", reason: measured.reason, place: measured.place ?? place };
}

function totalOn({ terms }: Sum, platform: Platform): number | undefined {
  const total = terms.reduce((sum, term) => sum + (bytesOn(term, platform) ?? NaN), 0);
  return Number.isNaN(total) ? undefined : total;
}

/** With each `sizeof` replaced by its value. */
export function evaluatedOn(quantity: Quantity | undefined, platform: Platform): Quantity | undefined {
  const sizes = quantity?.sizes.map((size) =>
    size.kind === "sum" ? totalOn(size, platform) : regionOn(size, platform.host)?.size,
  );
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
