import { isFloating } from "../layout/scalars";
import { measure } from "../layout/measure";
import type { Target } from "../model/targets";
import type { Type } from "../model/types";
import { innermostElement } from "../model/types";

export interface NumberKind {
  readonly size: number;
  readonly isFloating: boolean;
  readonly isUnsigned: boolean;
}

/** Of a number, or of each lane of a vector or array of them. */
export function numberKindOf(type: Type, target: Target): NumberKind | undefined {
  const inner = innermostElement(type);
  const lane = inner.kind === "vector" || inner.kind === "library" ? inner.element : inner;
  const measured = lane && measure(lane, target);
  if (measured?.kind !== "known" || (lane?.kind !== "scalar" && lane?.kind !== "enum")) return undefined;
  const name = lane.kind === "scalar" ? lane.name : "int";
  return { size: measured.size, isFloating: isFloating(name), isUnsigned: /^(?:u|size_t|bool)/.test(name) };
}

export function readAlike(a: NumberKind, b: NumberKind): boolean {
  return a.size === b.size && a.isFloating === b.isFloating;
}
