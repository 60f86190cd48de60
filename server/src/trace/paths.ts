// An access path names a location by the way to it, as in `app.passes[2].kernel`. Functions that are traced apart share
// no objects, so paths are how one finds what another stored. Following a pointer is the step to element 0.
import { remember } from "../base/collections";
import { shortHash } from "../base/short-hash";
import type { Global } from "../model/ir";
import type { Holder } from "../model/program";
import type { Type } from "../model/types";

/** An inexact key is a run-time value, which may equal any other. */
export interface ElementStep {
  readonly kind: "element";
  readonly key: string;
  readonly isExact: boolean;
}

/** An attribute is a library's own note on an object, such as a container's length. */
export type Step = Holder | ElementStep | { readonly kind: "attribute"; readonly name: string };

export interface AccessPath {
  readonly parent?: AccessPath;
  readonly step?: Step;
  /** Whose object it starts from: the caller's, everyone's, or the running function's own. */
  readonly origin: "caller" | "global" | "local";
  readonly key: string;
}

/** A holder, with the elements and attributes that follow it. */
export interface Segment {
  readonly holder: Holder;
  readonly inner: readonly Step[];
}

export const firstElement: ElementStep = { kind: "element", key: "0", isExact: true };

const globalKeys: WeakMap<Global, string> = new WeakMap();

function globalKey(global: Global): string {
  return remember(globalKeys, global, () => shortHash(global.id));
}

export function stepKey(step: Step): string {
  switch (step.kind) {
    case "global":
      return globalKey(step.global);
    case "field":
      return `.${step.name}`;
    case "attribute":
      return `#${step.name}`;
    case "element":
      return `[${step.key}]`;
  }
}

/** As `stepKey`, but equal for all unknown indices. */
export function looseStepKey(step: Step): string {
  return step.kind === "element" && !step.isExact ? "[?]" : stepKey(step);
}

export function extend(parent: AccessPath, step: Step): AccessPath {
  return { parent, step, origin: parent.origin, key: parent.key + stepKey(step) };
}

export function globalPath(global: Global): AccessPath {
  return { step: { kind: "global", global }, origin: "global", key: globalKey(global) };
}

export function fieldStep(name: string, owner: Type | undefined): Step {
  return { kind: "field", name, owner };
}

export function holderName(holder: Holder): string {
  return holder.kind === "global" ? holder.global.name : holder.name;
}

export function segmentKey({ holder, inner }: Segment): string {
  return stepKey(holder) + inner.map(stepKey).join("");
}

/** Innermost first. */
export function segmentsOf(path: AccessPath): Segment[] {
  const segments: Segment[] = [];
  let inner: Step[] = [];
  for (let rest: AccessPath | undefined = path; rest?.step; rest = rest.parent) {
    const { step } = rest;
    if (step.kind === "field" || step.kind === "global") {
      segments.push({ holder: step, inner });
      inner = [];
    } else inner.unshift(step);
  }
  return segments;
}
