// A brace list gives each vector one item, so a scalar fills all its lanes. This reads a list as its author meant it.
import { ListCursor } from "../../model/list-cursor";
import type { Expression, Item, ListExpression, Slot } from "../../model/syntax";
import { bareKindOf, type BareType, type VectorType } from "../../model/types";
import { asVector, lanesOf } from "../../model/vectors";

/** Scalars in a row that were meant as the lanes of one vector. */
export interface LaneRun {
  readonly vector: VectorType;
  readonly values: readonly Expression[];
}

export interface Meant {
  readonly runs: readonly LaneRun[];
  /** The value of each member and element, by its path: one for each lane of a run. */
  readonly values: ReadonlyMap<string, readonly Expression[]>;
  /** Every run has all its lanes, and no item is left over. */
  readonly isWhole: boolean;
}

export function isScalar({ type }: Expression): boolean {
  return lanesOf(type)?.lanes === 1;
}

export function slotOf({ slot }: Item): Slot | undefined {
  return typeof slot === "object" ? slot : undefined;
}

/** A scalar that is copied to all the lanes of a vector. */
export function isSplat(item: Item): boolean {
  return asVector(slotOf(item)?.type) !== undefined && isScalar(item.value);
}

function takesWhole(value: Expression, type: BareType): boolean {
  if (value.kind === "list" || (type.kind !== "array" && type.kind !== "record")) return true;
  return bareKindOf(value.type) === type.kind;
}

export function meantBy({ type, items }: ListExpression): Meant {
  const cursor = new ListCursor(type);
  const runs: LaneRun[] = [];
  const values = new Map<string, Expression[]>();
  let isWhole = true;
  for (let index = 0, item = items[0]; item; item = items[index]) {
    const { value, name, key } = item;
    if (name !== undefined || key) cursor.designate(name);
    const slot = cursor.next((bare) => takesWhole(value, bare));
    if (typeof slot !== "object") return { runs, values, isWhole: false };
    const vector = isScalar(value) ? asVector(slot.type) : undefined;
    const lanes = [value];
    for (let next = items[++index]; next && lanes.length < (vector?.lanes ?? 1); next = items[++index]) {
      if (!isScalar(next.value) || next.name !== undefined || next.key) break;
      lanes.push(next.value);
    }
    values.set(slot.path, lanes);
    if (vector && lanes.length > 1) runs.push({ vector, values: lanes });
    if (vector && lanes.length < vector.lanes && (lanes.length > 1 || index === items.length)) isWhole = false;
  }
  return { runs, values, isWhole };
}
